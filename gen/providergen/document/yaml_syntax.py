"""YAML from the C parser's events, with JSON's types.

The stock loaders follow YAML 1.1, which fails on `example: =` and turns `no`, `1:30`, dates and
status codes into other types. They also keep no lines and set no limits.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import yaml

from providergen import limits
from providergen.document.numbers import Decimal
from providergen.document.place import Document
from providergen.findings import InputError, unusable

_CONSTANTS: dict[str, bool | None] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("null", "Null", "NULL", "~", ""), None),
}
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,400})(\.[0-9]+)?([eE][-+]?[0-9]+)?")
_CHARACTERS_PER_VALUE = 100
# Stands for an unquoted `<<` key. No key from a file equals it: YAML has no lone surrogates.
_MERGE = "\ud800<<"


class _Anchor(NamedTuple):
    value: Any
    size: int
    depth: int


@dataclass(slots=True)
class _Open:
    """A mapping or sequence whose end has not come yet."""

    value: Any
    anchor: str | None
    size_before: int
    lines: dict[str, int] = field(default_factory=dict)
    key: str | None = None
    depth: int = 1


def parse_yaml(content: bytes, name: str) -> Document:
    builder = _Builder(name)
    for event in iter(yaml.CSafeLoader(content).get_event, None):
        builder.take(event)
    return Document(name, content, builder.data, builder.line_of, builder.duplicates)


def _scalar(event: yaml.ScalarEvent) -> Any:
    text = event.value
    if not event.implicit[0] and not (event.tag or "").endswith(("int", "float", "bool")):
        return text
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if number := _NUMBER.fullmatch(text):
        return Decimal(text) if number.lastindex else int(text)
    return text


class _Builder:
    def __init__(self, name: str) -> None:
        self.data: Any = None
        self.duplicates: list[tuple[str, int | None]] = []
        self._name = name
        self._open: list[_Open] = []
        self._anchors: dict[str | None, _Anchor] = {}
        self._lines: dict[int, dict[str, int]] = {}
        self._size = self._aliased = self._line = 0

    def line_of(self, steps: Sequence[str]) -> int:
        line, value = 1, self.data
        for step in steps:
            lines = self._lines.get(id(value), {}) if isinstance(value, dict | list) else {}
            if step not in lines:
                break
            line, value = lines[step], value[step if isinstance(value, dict) else int(step)]
        return line

    def take(self, event: Any) -> None:
        kind = type(event)
        self._line = event.start_mark.line + 1
        if kind is yaml.ScalarEvent:
            size = 1 + len(event.value) // _CHARACTERS_PER_VALUE
            self._size += size
            if event.anchor:
                self._anchors[event.anchor] = _Anchor(_scalar(event), size, 0)
            key = _MERGE if event.value == "<<" and event.implicit[0] else event.value
            self._add(key if self._wants_key() else _scalar(event))
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            value: Any = {} if kind is yaml.MappingStartEvent else []
            self._add(value)
            self._open.append(_Open(value, event.anchor, self._size))
            self._size += 1
            self._reach(0)
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self._close(self._open.pop())
        elif kind is yaml.AliasEvent:
            self._alias(event.anchor)

    def _wants_key(self) -> bool:
        return (
            bool(self._open) and self._open[-1].key is None and type(self._open[-1].value) is dict
        )

    def _add(self, value: Any) -> None:
        if not self._open:
            if value is not None and self.data is not None:
                raise self._error("syntax", "a second YAML document starts here; keep only one.")
            self.data = self.data if value is None else value
            return
        holder = self._open[-1]
        if type(holder.value) is list:
            holder.lines[str(len(holder.value))] = self._line
            holder.value.append(value)
        elif holder.key is None:
            if isinstance(value, dict | list):
                raise self._error("syntax", "a key must be text. Put this one in quotes.")
            holder.key = str(value)
            if holder.key in holder.value and holder.key != _MERGE:
                self.duplicates.append((holder.key, self._line))
            holder.lines[holder.key] = self._line
        else:
            if holder.key == _MERGE:
                holder.value.setdefault(_MERGE, []).append(value)
            else:
                holder.value[holder.key] = value
            holder.key = None

    def _close(self, closed: _Open) -> None:
        if type(closed.value) is dict and _MERGE in closed.value:
            self._merge(closed)
        self._lines[id(closed.value)] = closed.lines
        if closed.anchor:
            size = self._size - closed.size_before
            self._anchors[closed.anchor] = _Anchor(closed.value, size, closed.depth)
        self._reach(closed.depth)

    def _merge(self, closed: _Open) -> None:
        self._line = closed.lines.pop(_MERGE)
        for entry in closed.value.pop(_MERGE):
            sources = entry if isinstance(entry, list) else [entry]
            for source in sources:
                if not isinstance(source, dict):
                    raise self._error("syntax", "only mappings can be merged with <<.")
                for key, value in source.items():
                    closed.value.setdefault(key, value)
                    closed.lines.setdefault(key, self._lines[id(source)][key])

    def _alias(self, name: str) -> None:
        if name not in self._anchors:
            raise self._error("syntax", f"*{name} names no anchor that ends before it.")
        anchor = self._anchors[name]
        self._size += anchor.size
        self._aliased += anchor.size
        if self._aliased > limits.ALIAS_VALUES:
            raise self._error(
                "limit", f"aliases expand past the limit of {limits.ALIAS_VALUES:,} values."
            )
        self._reach(anchor.depth)
        self._add(anchor.value)

    def _reach(self, depth: int) -> None:
        """Records that the innermost open container holds a value of this depth."""
        if len(self._open) + depth > limits.NESTING:
            raise self._error("limit", f"nested deeper than the limit of {limits.NESTING} levels.")
        if self._open and depth >= self._open[-1].depth:
            self._open[-1].depth = depth + 1

    def _error(self, rule: str, message: str) -> InputError:
        return unusable(rule, message, self._name, self._line)
