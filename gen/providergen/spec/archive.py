"""A zip of schemas, which is read in memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from providergen import limits
from providergen.findings import unusable

SUFFIXES = (".json", ".yaml", ".yml")
_DAMAGED = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_archive(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def members(content: bytes, name: str, allowance: int) -> Iterator[tuple[str, bytes]]:
    """Each JSON or YAML file with its path, at any depth, less the hidden ones."""
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            paths = sorted(set(filter(_is_wanted, archive.namelist())))
            if len(paths) > limits.FILES:
                message = f"the spec passes the limit of {limits.FILES:,} files."
                raise unusable("limit", message, name)
            # No member is unpacked beyond the size that it states.
            if sum(archive.getinfo(path).file_size for path in paths) > allowance:
                raise unusable("limit", limits.too_large(), name)
            for path in paths:
                with archive.open(path) as member:
                    yield path, member.read(archive.getinfo(path).file_size + 1)
    except _DAMAGED as error:
        raise unusable("unreadable", f"cannot read this zip file: {error}.", name) from error


def _is_wanted(path: str) -> bool:
    file = PurePosixPath(path)
    return file.suffix.lower() in SUFFIXES and not file.name.startswith(".")
