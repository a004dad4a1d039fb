"""One run at a time in an output folder."""

import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock

from providergen.findings import InputError
from providergen.writer.paths import in_the_way
from providergen.writer.swap import remove_empty


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Waits for any other run. A folder that was made for this one goes again if it stays empty."""
    file = folder / ".providergen.lock"
    if folder.is_file():
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR))
    if file.is_symlink():
        raise InputError(in_the_way(file))
    missing = [path for path in (*reversed(folder.parents), folder) if not path.exists()]
    try:
        with FileLock(file):
            try:
                yield
            finally:
                # A run that is waiting sees that the file has gone, and makes another.
                with suppress(OSError):
                    file.unlink()
    finally:
        remove_empty(missing)
