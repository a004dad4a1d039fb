"""Which paths in the output folder may be touched."""

# ruff: noqa: PTH113, PTH114 (for thousands of files, a Path each costs more than the system call)

import os
import re
from collections.abc import Collection
from itertools import accumulate
from pathlib import Path

from providergen.findings import Finding, Severity

MANIFEST = ".providergen.json"
# No leading dot, which rules out `..`, `.git` and the manifest; no drive or backslash either.
_PATH = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")


def is_inside(path: object) -> bool:
    return isinstance(path, str) and bool(_PATH.fullmatch(path))


def steps(path: str) -> list[str]:
    """`a/b/c` gives a, a/b, a/b/c."""
    return list(accumulate(path.split("/"), "{}/{}".format))


def is_plain_file(folder: Path, path: str) -> bool:
    """A link may lead anywhere, so nothing at or behind one counts as ours."""
    if not os.path.isfile(f"{folder}/{path}"):
        return False
    return not any(os.path.islink(f"{folder}/{step}") for step in steps(path))


def obstacle(folder: Path, path: str, stale: Collection[str] = ()) -> Path | None:
    """Whatever would have to give way to a new file, and is not ours to remove."""
    for step in steps(path):
        if not os.path.lexists(f"{folder}/{step}"):
            return None
        found = folder / step
        if found.is_symlink() or (not found.is_dir() and step not in stale):
            return found
    if found.is_dir():
        going = {folder / step for old in stale for step in steps(old)}
        if not going.issuperset([found, *found.rglob("*")]):
            return found
    return None


def in_the_way(path: Path) -> Finding:
    cause = "providergen did not write this"
    if path.is_symlink():
        cause = "providergen does not write through a symbolic link"
    message = f"{cause}, and it is in the way. Move it, or choose another output folder."
    return Finding("output", Severity.ERROR, message, file=str(path))
