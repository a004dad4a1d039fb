"""JSON through the standard parser, with lines found only when a message needs one."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain
from typing import Any

from providergen import limits
from providergen.document.numbers import Decimal
from providergen.document.place import Document, text_of
from providergen.findings import unusable

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_CONTAINERS = frozenset({dict, list})
_BLOCK = 16_384
# Only the end of a value is wanted, so no object is kept.
_SKIPPING = json.JSONDecoder(strict=False, object_pairs_hook=len)
_JSON_ESCAPES = "providergen.json"


def _escaped(error: Any) -> tuple[str, int]:
    return json.dumps(error.object[error.start : error.end])[1:-1], error.end


codecs.register_error(_JSON_ESCAPES, _escaped)


def parse_json(content: bytes, name: str) -> Document:
    duplicates: list[tuple[str, int | None]] = []

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            duplicates.extend((key, None) for key, count in counts.items() if count > 1)
        return result

    too_deep = unusable("limit", f"nested deeper than the limit of {limits.NESTING} levels.", name)
    try:
        data = json.loads(content, object_pairs_hook=mapping, parse_float=Decimal, strict=False)
    except RecursionError:
        raise too_deep from None
    if _depth(data) > limits.NESTING:
        raise too_deep
    return Document(name, content, data, _Lines(content).line_of, duplicates)


def _depth(data: Any) -> int:
    depth, level = 0, [data] if type(data) in _CONTAINERS else []
    while level:
        depth += 1
        members = chain.from_iterable(c.values() if type(c) is dict else c for c in level)
        level = [member for member in members if type(member) in _CONTAINERS]
    return depth


class _Lines:
    def __init__(self, content: bytes) -> None:
        self._content = content
        self._members: dict[int, dict[str, tuple[int, int]]] = {}

    @cached_property
    def _text(self) -> str:
        """In ASCII, since one emoji would make Python store every character in four bytes."""
        return text_of(self._content).encode("ascii", _JSON_ESCAPES).decode()

    def line_of(self, steps: Sequence[str]) -> int:
        key = value = self._skip(0)
        for step in steps:
            if value not in self._members:
                self._members[value] = self._scan(value)
            if step not in self._members[value]:
                break
            key, value = self._members[value][step]
        block = key // _BLOCK
        return self._lines_before[block] + self._text.count("\n", block * _BLOCK, key) + 1

    @cached_property
    def _lines_before(self) -> list[int]:
        """For each block of the text, so that no message has to count from the top."""
        starts = range(0, len(self._text), _BLOCK)
        return [0, *accumulate(self._text.count("\n", s, s + _BLOCK) for s in starts)]

    def _scan(self, start: int) -> dict[str, tuple[int, int]]:
        """The offsets of each member's key and value, in the container that opens at `start`."""
        text, decode = self._text, _SKIPPING.raw_decode
        members: dict[str, tuple[int, int]] = {}
        if text[start] not in "{[":
            return members
        offset = self._skip(start + 1)
        while text[offset] not in "}]":
            key, end = decode(text, offset) if text[start] == "{" else (str(len(members)), offset)
            members[key] = offset, self._skip(end)
            offset = self._skip(decode(text, self._skip(end))[1])
        return members

    def _skip(self, offset: int) -> int:
        gap = _BETWEEN_VALUES.match(self._text, offset)
        return gap.end() if gap else offset
