"""The files of one spec, read on first use, and the `$ref`s between them."""

import hashlib
import json
import os
import posixpath
import re
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urljoin, urlsplit

from providergen import limits
from providergen.document import Document, Place, parse, pointer_steps, read_bytes
from providergen.findings import Finding, InputError, suggestion, unusable
from providergen.spec import archive
from providergen.spec.download import download, is_url, origin
from providergen.spec.identifiers import Identifiers, joined
from providergen.spec.sizing import check_total_size
from providergen.urls import shown

_QUICK_TO_PARSE = 10_000_000
_INDEX = re.compile(r"0|[1-9][0-9]{0,9}")
_ABSOLUTE = re.compile(r"[/\\]|[A-Za-z][A-Za-z0-9+.-]*:")


class BrokenPart(Exception):
    """A part of the spec cannot be read. It costs only what needs it."""

    def __init__(self, rule: str, message: str, at: Place) -> None:
        super().__init__(message)
        self.rule, self.message, self.at = rule, message, at

    def finding(self, consequence: str = "") -> Finding:
        return self.at.warning(self.rule, f"{self.message} {consequence}".strip())


class Files:
    def __init__(
        self, entry: str, allow_remote_refs: bool = False, is_folder: bool = False
    ) -> None:
        self._allow_remote_refs = allow_remote_refs
        self._home = entry if is_url(entry) else None
        self._allowance = limits.TOTAL_BYTES
        self._loaded: dict[str, Document | InputError] = {}
        self._locations: dict[Document, str] = {}
        self._targets: dict[tuple[Document, str, str], tuple[Any, Place]] = {}
        self._dangling: dict[tuple[Document, str, str], str] = {}
        self._identified: dict[Document, Identifiers] = {}
        self.archived: dict[str, bytes] | None = None
        """The files of the entry by their paths, if that is a zip."""
        if is_folder:
            # An empty file stands in for the entry, so that names are relative to the folder.
            self.entry = parse(b"", entry)
            self._locations[self.entry] = str(Path(entry, "*"))
        else:
            self.entry = self._read(entry, is_entry=True)
        self._loaded[self._locations[self.entry]] = self.entry

    @property
    def documents(self) -> list[Document]:
        return sorted(self._locations, key=lambda document: document.relative_name)

    def digest(self) -> str:
        """Of the parsed data, so that syntax, layout and the order of keys do not count."""
        content = [(document.relative_name, document.data) for document in self.documents]
        text = json.dumps(content, sort_keys=True, check_circular=False)
        return hashlib.sha256(text.encode()).hexdigest()

    def follow(self, value: Any, at: Place) -> tuple[Any, Place]:
        """The value itself or, if it is a `$ref`, what it leads to, under its sibling keys."""
        seen = set()
        while isinstance(value, dict) and isinstance(value.get("$ref"), str):
            if at in seen:
                raise BrokenPart("broken-ref", "this $ref leads back to itself.", at.child("$ref"))
            seen.add(at)
            holder, (value, at) = value, self.referred(value["$ref"], at)
            if len(holder) > 1 and isinstance(value, dict):
                value = value | {key: inner for key, inner in holder.items() if key != "$ref"}
        return value, at

    def referred(self, ref: str, holder: Place) -> tuple[Any, Place]:
        """What the `$ref` of the object at `holder` names."""
        known = self._targets.get((holder.document, self._base(holder), ref))
        return known or self.resolve(ref, holder.child("$ref"))

    def _base(self, at: Place) -> str:
        return self._identifiers(at.document).base(at)

    def resolve(self, ref: str, at: Place) -> tuple[Any, Place]:
        base = self._base(at)
        key = at.document, base, ref
        if key in self._dangling:
            raise BrokenPart("broken-ref", self._dangling[key], at)
        if key not in self._targets:
            file, _, fragment = ref.partition("#")
            identified = self._identifiers(at.document).named
            named = identified.get(joined(base, file)) if identified else None
            value, root = named or self._root(file, at)
            try:
                self._targets[key] = self._inside(value, root, unquote(fragment), ref, at)
            except BrokenPart as broken:
                self._dangling[key] = broken.message  # Finding the nearest name is slow.
                raise
        return self._targets[key]

    def _identifiers(self, document: Document) -> Identifiers:
        if document not in self._identified:
            self._identified[document] = Identifiers(document)
        return self._identified[document]

    def _root(self, file: str, at: Place) -> tuple[Any, Place]:
        """A file is looked for beside the one that refers to it, whatever that one's `$id`."""
        named = self._identifiers(self.entry).named.get(file) if ":" in file else None
        if named:
            return named
        document = self.open(file, at) if file else at.document
        return document.data, document.root

    def _inside(
        self, value: Any, root: Place, fragment: str, ref: str, at: Place
    ) -> tuple[Any, Place]:
        if fragment and not fragment.startswith("/"):
            identifiers = self._identifiers(root.document)
            if found := identifiers.named.get(f"{identifiers.base(root)}#{fragment}"):
                return found
            message = f'$ref "{ref}" names no $anchor, and is not a JSON Pointer such as "#/a/b".'
            raise BrokenPart("broken-ref", message, at)
        steps = pointer_steps(fragment)
        if ref.startswith("#") and root.pointer:
            with suppress(BrokenPart):
                return _descend(value, steps, ref, at), root.child(*steps)
            # Many specs give a schema an `$id`, and still mean the document by "#/components".
            value, root = root.document.data, root.document.root
        return _descend(value, steps, ref, at), root.child(*steps)

    def open(self, file: str, at: Place) -> Document:
        """The document that a reference at this place names."""
        location = self._locate(file, at)
        if location not in self._loaded:
            try:
                self._loaded[location] = self._read(location)
            except InputError as error:
                if error.findings[0].rule == "limit":
                    raise
                self._loaded[location] = error
        loaded = self._loaded[location]
        if isinstance(loaded, InputError):
            raise BrokenPart("broken-ref", f"$ref cannot be followed: {loaded}", at)
        return loaded

    def open_archived(self, path: str) -> Document:
        """One of `archived`. Raises InputError."""
        document = parse((self.archived or {})[path], f"{self.entry.name}/{path}")
        location = f"{self._locations[self.entry]}/{path}"
        document.relative_name = path
        self._locations[document], self._loaded[location] = location, document
        return document

    def _locate(self, file: str, at: Place) -> str:
        base = self._locations[at.document]
        try:
            location = urljoin(base, file) if is_url(base) or is_url(file) else None
        except ValueError:
            raise BrokenPart("broken-ref", f'$ref "{file}" is not a valid URL.', at) from None
        if location and is_url(location):
            return location
        if location or _ABSOLUTE.match(unquote(file)):
            message = f'$ref "{file}" is refused: only relative paths and http(s) URLs are read.'
            raise BrokenPart("refused-ref", message, at)
        return os.path.normpath(Path(base).parent / unquote(file).replace("\\", "/"))

    def _read(self, location: str, is_entry: bool = False) -> Document:
        name = shown(location) if is_url(location) else location
        if len(self._loaded) >= limits.FILES:
            raise unusable("limit", f"the spec passes the limit of {limits.FILES:,} files.", name)
        if is_url(location):
            roam = is_entry or self._allow_remote_refs
            mirror = self._locations[self.entry] if self._home and not is_entry else None
            content, location = download(
                location, self._allowance, home=self._home, roam=roam, mirror=mirror
            )
        elif is_entry or os.path.isfile(location):  # noqa: PTH113 (Path.is_file can raise)
            content, location = read_bytes(location, self._allowance), os.path.normpath(location)
        else:
            raise unusable("unreadable", "there is no such file.", name)
        before = limits.TOTAL_BYTES - self._allowance
        self._allowance -= len(content)
        if before <= _QUICK_TO_PARSE < before + len(content):
            check_total_size([f for f in (*self._locations.values(), location) if not is_url(f)])
        if is_entry and archive.is_archive(content):
            self.archived = dict(archive.members(content, name, self._allowance))
            document = parse(b"", name)
            document.content = content
        else:
            document = parse(content, name)
        self._locations[document] = location
        if not is_entry:
            document.relative_name = _relative(location, self._locations[self.entry])
        return document


def _relative(location: str, entry: str) -> str:
    if not is_url(location):
        return Path(os.path.relpath(location, Path(entry).parent)).as_posix()
    if is_url(entry) and origin(location) == origin(entry):
        folder = posixpath.dirname(urlsplit(entry).path) or "/"
        return unquote(posixpath.relpath(urlsplit(location).path or "/", folder))
    return shown(location)


def _descend(value: Any, steps: list[str], ref: str, at: Place) -> Any:
    for step in steps:
        if type(value) is list and _INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, dict) and step in value:
            value = value[step]
        else:
            hint = suggestion(step, value) if isinstance(value, dict) else ""
            raise BrokenPart("broken-ref", f'$ref "{ref}" does not exist.{hint}', at)
    return value
