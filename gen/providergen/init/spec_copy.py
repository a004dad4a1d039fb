"""A spec's files, byte for byte, laid out so that the `$ref`s between them still lead somewhere."""

import os
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from providergen.spec import Api, BrokenPart
from providergen.spec.download import is_url
from providergen.spec.files import Files


class SpecCopy(NamedTuple):
    entry: str
    """What the config names. Like the keys of `files`, it is relative to the repository."""
    files: dict[str, bytes]


def spec_copy(api: Api, location: str, repository: Path) -> SpecCopy:
    """A spec that is in the repository already stays where it is."""
    files = api.files
    _open_all(files)
    is_folder = not is_url(location) and Path(location).is_dir()
    if is_url(location):
        entry = posixpath.normpath("/" + unquote(urlsplit(location).path).lstrip("/"))
        entry = "/spec" if entry == "/" else entry
    else:
        entry = Path(os.path.abspath(location)).as_posix()  # noqa: PTH100 (keeps a link's name)
    home = entry if is_folder else posixpath.dirname(entry)
    contents = {} if is_folder else {entry: files.entry.content}
    if files.archived is None:
        for document in files.documents:
            if document is not files.entry and not is_url(document.relative_name):
                contents[posixpath.normpath(f"{home}/{document.relative_name}")] = document.content
    inside = Path(os.path.abspath(repository))  # noqa: PTH100
    if not is_url(location) and all(Path(path).is_relative_to(inside) for path in contents):
        return SpecCopy(Path(entry).relative_to(inside).as_posix(), {})
    top = posixpath.commonpath([home, *map(posixpath.dirname, contents)])

    def placed(path: str) -> str:
        return posixpath.normpath(f"spec/{path.removeprefix(top)}")

    return SpecCopy(placed(entry), {placed(path): content for path, content in contents.items()})


def _open_all(files: Files) -> None:
    """Inference reads only the files that it needs, and a later config may need others."""
    seen = set()
    while unseen := [document for document in files.documents if document not in seen]:
        seen.update(unseen)
        for document in unseen:
            for file in {ref.partition("#")[0] for ref in _refs(document.data)} - {""}:
                if not is_url(file):
                    with suppress(BrokenPart):
                        files.open(file, document.root)


def _refs(data: Any) -> Iterator[str]:
    waiting = [data]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict):
            if isinstance(value.get("$ref"), str):
                yield value["$ref"]
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
