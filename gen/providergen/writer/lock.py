"""One run at a time in an output folder, or on an output file."""

import errno
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from providergen.findings import InputError, unusable
from providergen.writer.paths import in_the_way
from providergen.writer.single_file import is_stream
from providergen.writer.swap import remove_empty

_WAIT, _DO_NOT_WAIT = -1, 0


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Waits for any other run."""
    with _holding(folder / ".providergen.lock", _WAIT):
        yield


@contextmanager
def reserved(file: Path) -> Iterator[None]:
    """Fails if another run has the file, since that run may take an hour."""
    with ExitStack() as stack:
        if not is_stream(file):
            real = Path(os.path.realpath(file))
            lock = real.with_name(f".{real.name}.providergen.lock")
            try:
                stack.enter_context(_holding(lock, _DO_NOT_WAIT))
            except Timeout:
                message = "another run of providergen is using this file. Wait until it ends."
                raise unusable("output", message, str(file)) from None
        yield


@contextmanager
def _holding(lock: Path, timeout: int) -> Iterator[None]:
    """A folder that was made for the lock goes again if it stays empty."""
    folder = lock.parent
    if folder.is_file():
        raise NotADirectoryError(errno.ENOTDIR, os.strerror(errno.ENOTDIR), str(folder))
    if lock.is_symlink():
        raise InputError(in_the_way(lock))
    missing = [path for path in (*reversed(folder.parents), folder) if not path.exists()]
    try:
        with FileLock(lock, timeout=timeout):
            try:
                yield
            finally:
                # A run that is waiting sees that the file has gone, and makes another.
                with suppress(OSError):
                    lock.unlink()
    finally:
        remove_empty(missing)
