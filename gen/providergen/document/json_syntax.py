"""JSON through the standard parser, with lines found only when a message needs one."""

import codecs
import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, count
from typing import Any

from providergen import limits
from providergen.document.numbers import Decimal
from providergen.document.place import Document, text_of
from providergen.findings import unusable

_BETWEEN_VALUES = re.compile(r"[\s,:]*")
_CONTAINERS = frozenset({dict, list})
# After a backslash, an escape would mean something else.
_WIDE = re.compile(r"[^\0-\xff](?<=[^\\].)")
_BLOCK = 4096
# Only the end of a value is wanted, so no object is kept.
_SKIPPING = json.JSONDecoder(strict=False, object_pairs_hook=len)

_Offsets = tuple[int, int]
"""Of a member's key and of its value."""


def parse_json(content: bytes, name: str) -> Document:
    duplicates: list[tuple[str, int | None]] = []

    def mapping(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        result = dict(pairs)
        if len(result) < len(pairs):
            counts = Counter(key for key, _ in pairs)
            duplicates.extend((key, None) for key, times in counts.items() if times > 1)
        return result

    too_deep = unusable("limit", f"nested deeper than the limit of {limits.NESTING} levels.", name)
    try:
        decoder = json.JSONDecoder(object_pairs_hook=mapping, parse_float=Decimal, strict=False)
        data = decoder.decode(_narrow_text(content))
    except RecursionError:
        raise too_deep from None
    if _depth(data) > limits.NESTING:
        raise too_deep
    return Document(name, content, data, _Lines(content, bool(duplicates)).line_of, duplicates)


def _narrow_text(content: bytes) -> str:
    """With wide characters escaped, since one emoji makes Python store each in four bytes."""
    blocks = (content[start : start + _BLOCK] for start in range(0, len(content), _BLOCK))
    texts = codecs.iterdecode(blocks, json.detect_encoding(content), "surrogatepass")
    return "".join(text if text.isascii() else _WIDE.sub(_escaped, text) for text in texts)


def _escaped(found: re.Match[str]) -> str:
    return json.dumps(found[0])[1:-1]


def _depth(data: Any) -> int:
    depth, level = 0, [data] if type(data) in _CONTAINERS else []
    while level:
        depth += 1
        level = [
            member
            for container in level
            for member in (container.values() if type(container) is dict else container)
            if type(member) in _CONTAINERS
        ]
    return depth


class _Lines:
    def __init__(self, content: bytes, has_duplicates: bool) -> None:
        self._content = content
        self._has_duplicates = has_duplicates
        self._scans: dict[int, tuple[dict[str, _Offsets], Iterator[tuple[str, _Offsets]]]] = {}

    @cached_property
    def _text(self) -> str:
        """A character for each byte of UTF-8. Decoded, one emoji would make each take four."""
        is_plain = json.detect_encoding(self._content) == "utf-8"
        return (self._content if is_plain else text_of(self._content).encode()).decode("latin-1")

    def line_of(self, steps: Sequence[str]) -> int:
        key = value = self._skip(0)
        for step in steps:
            offsets = self._member(value, step)
            if not offsets:
                break
            key, value = offsets
        block = key // _BLOCK
        return self._lines_before[block] + self._text.count("\n", block * _BLOCK, key) + 1

    def _member(self, start: int, name: str) -> _Offsets | None:
        """Reads the container at `start` only as far as needed. Of two keys, the later counts."""
        found, rest = self._scans.setdefault(start, ({}, self._scan(start)))
        if name not in found:
            for key, offsets in rest:
                found[key] = offsets
                if key == name and not self._has_duplicates:
                    break
        return found.get(name)

    @cached_property
    def _lines_before(self) -> list[int]:
        """For each block of the text, so that no message has to count from the top."""
        starts = range(0, len(self._text), _BLOCK)
        return [0, *accumulate(self._text.count("\n", s, s + _BLOCK) for s in starts)]

    def _scan(self, start: int) -> Iterator[tuple[str, _Offsets]]:
        text, decode = self._text, _SKIPPING.raw_decode
        if text[start] not in "{[":
            return
        offset, indexes = self._skip(start + 1), count()
        while text[offset] not in "}]":
            if text[start] == "{":
                end = decode(text, offset)[1]
                written = text[offset:end].encode("latin-1").decode(errors="surrogatepass")
                key, value = decode(written)[0], self._skip(end)
            else:
                key, value = str(next(indexes)), offset
            yield key, (offset, value)
            offset = self._skip(decode(text, value)[1])

    def _skip(self, offset: int) -> int:
        gap = _BETWEEN_VALUES.match(self._text, offset)
        return gap.end() if gap else offset
