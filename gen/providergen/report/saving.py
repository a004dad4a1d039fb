"""Writes the one file that a command was asked for."""

import os
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen.findings import unusable


def save(name: str, text: str | bytes) -> None:
    """If it fails, as on a full disk, the file is as it was."""
    path, content = Path(name), text.encode(errors="replace") if isinstance(text, str) else text
    try:
        # A device or a pipe, such as /dev/stdout, must not be replaced.
        if path.exists() and not path.is_file():
            path.write_bytes(content)
            return
        path = Path(os.path.realpath(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".providergen-", dir=path.parent) as folder:
            (draft := Path(folder, path.name)).write_bytes(content)
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise unusable("output", f"cannot write this file: {error.strerror}.", name) from error


def save_new(name: str, text: str) -> None:
    if os.path.lexists(name):
        raise unusable("output", "this file exists. Name a new one.", name)
    save(name, text)
