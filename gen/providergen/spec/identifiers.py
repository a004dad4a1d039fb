"""The names that documents and schemas give themselves with `$self`, `$id` and `$anchor`."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from providergen.document import Document, Place
from providergen.spec.leniency import mapping, text

# What these hold is data, in which `$id` is just a key.
_DATA = frozenset({"example", "examples", "default", "const", "enum"})
# Their keys are names, which may be any of those words.
_BY_NAME = frozenset({"properties", "schemas", "definitions", "$defs", "responses"})
# In UTF-16, the first letter has to do.
_KEYWORD = re.compile(rb"\$(?:id|anchor|dynamicAnchor|\0[iad]\0)")


class Identifiers:
    """Those of one document, as URIs. Where no `$id` is absolute, they are relative to it."""

    def __init__(self, document: Document) -> None:
        self.named: dict[str, tuple[Any, Place]] = {}
        self._bases: dict[str, str] = {}
        base = text(mapping(document.data).get("$self"))
        if base:
            self._bases[""], self.named[base] = base, (document.data, document.root)
        # Hardly any spec has one, and visiting all of a large one is slow.
        if document.amended or _KEYWORD.search(document.content):
            self._visit(document.data, document.root, base)

    def base(self, at: Place) -> str:
        """The `$id` of the nearest schema around the place that has one."""
        pointer = at.pointer if self._bases else ""
        while pointer and pointer not in self._bases:
            pointer = pointer.rpartition("/")[0]
        return self._bases.get(pointer, "")

    def _visit(self, value: Any, at: Place, base: str, is_by_name: bool = False) -> None:
        if isinstance(value, dict):
            if isinstance(value.get("$id"), str):
                # Before JSON Schema 2019-09, an anchor was written `$id: "#name"`.
                uri, _, anchor = value["$id"].partition("#")
                if uri:
                    base = self._bases[at.pointer] = joined(base, uri)
                    self.named.setdefault(base, (value, at))
                if anchor:
                    self.named.setdefault(f"{base}#{anchor}", (value, at))
            for keyword in ("$anchor", "$dynamicAnchor"):
                if isinstance(value.get(keyword), str):
                    self.named.setdefault(f"{base}#{value[keyword]}", (value, at))
        for key, inner in _containers(value):
            if is_by_name or key not in _DATA:
                self._visit(inner, at.child(key), base, not is_by_name and key in _BY_NAME)


def joined(base: str, reference: str) -> str:
    with suppress(ValueError):
        return urljoin(base, reference)
    return reference


def _containers(value: Any) -> Iterator[tuple[str | int, Any]]:
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        yield from ((key, inner) for key, inner in members if isinstance(inner, dict | list))
