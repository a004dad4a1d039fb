"""Writes the one file that a command was asked for, and never over a file of another kind."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen.findings import unusable

Recogniser = Callable[[bytes], bool]
"""Tells from a file's content whether the command may replace it."""


def save(name: str | Path, text: str | bytes, *, replaces: Recogniser | None = None) -> None:
    """Without `replaces`, the file must be new. After a failure, the file is as it was."""
    path, content = Path(name), text.encode(errors="replace") if isinstance(text, str) else text
    try:
        if is_stream(path):
            path.write_bytes(content)
            return
        check_replaceable(name, lambda old: old == content or bool(replaces and replaces(old)))
        path = Path(os.path.realpath(path))
        path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".providergen-", dir=path.parent) as folder:
            draft = Path(folder, path.name)
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            draft.replace(path)
    except OSError as error:
        raise unusable("output", f"cannot write this file: {error.strerror}.", str(name)) from error


def check_replaceable(name: str | Path, replaces: Recogniser) -> None:
    """Lets a command fail before its work. An empty file holds nothing to lose."""
    path = Path(name)
    if not path.is_file():
        return
    old = path.read_bytes()
    if old and not replaces(old):
        message = "this file exists, and is not one that this command may replace. Name another."
        raise unusable("output", message, str(name))


def is_stream(path: Path) -> bool:
    """A device or a pipe, such as /dev/stdout, is written to and not replaced."""
    return path.exists() and not path.is_file()
