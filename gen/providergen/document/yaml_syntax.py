"""YAML from the C parser's events, with JSON's types.

The stock loaders follow YAML 1.1, which fails on `example: =` and turns `no`, `1:30`, dates and
status codes into other types. They also keep no lines and set no limits.
"""

import re
from collections.abc import Sequence
from sys import intern
from typing import Any, NamedTuple

import yaml
from yaml import AliasEvent, MappingEndEvent, MappingStartEvent, ScalarEvent, SequenceEndEvent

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


class _Extent(NamedTuple):
    size: int
    depth: int


def parse_yaml(content: bytes, name: str) -> Document:
    lines = _YamlLines()
    builder = _Builder(content, name, lines)
    lines.root = builder.document()
    return Document(name, content, lines.root, lines.line_of, builder.duplicates)


def _scalar(event: ScalarEvent) -> Any:
    text = intern(event.value)
    if not event.implicit[0] and not (event.tag or "").endswith(("int", "float", "bool")):
        return text
    if text in _CONSTANTS:
        return _CONSTANTS[text]
    if number := _NUMBER.fullmatch(text):
        return Decimal(text) if number.lastindex else int(text)
    return text


class _YamlLines:
    def __init__(self) -> None:
        self.root: Any = None
        self.by_id: dict[int, tuple[Any, ...]] = {}
        """For each mapping and sequence, each member's key or index and then its line, from 0.
        Dictionaries would take more memory than the data."""
        self._asked: dict[int, dict[str, int]] = {}

    def within(self, container: Any) -> dict[str, int]:
        flat = self.by_id.get(id(container), ())
        return dict(zip(map(str, flat[::2]), flat[1::2], strict=True))

    def line_of(self, steps: Sequence[str]) -> int:
        line, value = 0, self.root
        for step in steps:
            if id(value) not in self._asked:
                self._asked[id(value)] = self.within(value)
            lines = self._asked[id(value)] if isinstance(value, dict | list) else {}
            if step not in lines:
                break
            line, value = lines[step], value[step if isinstance(value, dict) else int(step)]
        return line + 1


class _Builder:
    """A method takes the event that starts a value, and the number of containers around it."""

    def __init__(self, content: bytes, name: str, lines: _YamlLines) -> None:
        self.duplicates: list[tuple[str, int | None]] = []
        self._next_event: Any = yaml.CSafeLoader(content).get_event
        self._name = name
        self._lines = lines
        self._anchors: dict[str, Any] = {}
        # It holds each container, so that no other can get its id.
        self._extents: dict[int, tuple[Any, _Extent]] = {}
        self._aliased = 0

    def document(self) -> Any:
        data = None
        for event in iter(self._next_event, None):
            if not isinstance(event, yaml.NodeEvent):
                continue
            if data is None:
                data = self._value(event, 0)
            elif type(event) is not ScalarEvent or _scalar(event) is not None:
                message = "a second YAML document starts here; keep only one."
                raise self._error("syntax", message, event)
        return data

    def _value(self, event: Any, depth: int) -> Any:
        kind = type(event)
        if kind is ScalarEvent:
            value = _scalar(event)
        elif kind is AliasEvent:
            return self._alias(event, depth)
        elif depth >= limits.NESTING:
            raise self._too_deep(event)
        elif kind is MappingStartEvent:
            value = self._mapping(depth + 1)
        else:
            value = self._sequence(depth + 1)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _sequence(self, depth: int) -> list[Any]:
        items: list[Any] = []
        lines: list[Any] = []
        event = self._next_event()
        while type(event) is not SequenceEndEvent:
            lines += len(items), event.start_mark.line
            items.append(self._value(event, depth))
            event = self._next_event()
        self._lines.by_id[id(items)] = tuple(lines)
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        members: dict[str, Any] = {}
        lines: list[Any] = []
        merges = []
        next_event = self._next_event
        event = next_event()
        while type(event) is not MappingEndEvent:
            is_usual = type(event) is ScalarEvent and not event.anchor
            key = intern(event.value) if is_usual else self._unusual_key(event, depth)
            if key == "<<" and type(event) is ScalarEvent and event.implicit[0]:
                merges.append((event, self._value(next_event(), depth)))
            else:
                if key in members:
                    self.duplicates.append((key, event.start_mark.line + 1))
                lines += key, event.start_mark.line
                members[key] = self._value(next_event(), depth)
            event = next_event()
        for event, sources in merges:
            self._merge(members, lines, sources, event)
        self._lines.by_id[id(members)] = tuple(lines)
        return members

    def _unusual_key(self, event: Any, depth: int) -> str:
        """One that is an alias, or has an anchor."""
        value = self._value(event, depth)
        if isinstance(value, dict | list):
            raise self._error("syntax", "a key must be text. Put this one in quotes.", event)
        return str(event.value if type(event) is ScalarEvent else value)

    def _merge(self, members: dict[str, Any], lines: list[Any], sources: Any, event: Any) -> None:
        for source in sources if isinstance(sources, list) else [sources]:
            if not isinstance(source, dict):
                raise self._error("syntax", "only mappings can be merged with <<.", event)
            for key, line in self._lines.within(source).items():
                if key not in members:
                    members[key] = source[key]
                    lines += key, line

    def _alias(self, event: Any, depth: int) -> Any:
        if event.anchor not in self._anchors:
            message = f"*{event.anchor} names no anchor that ends before it."
            raise self._error("syntax", message, event)
        value = self._anchors[event.anchor]
        extent = self._extent(value)
        self._aliased += extent.size
        if self._aliased > limits.ALIAS_VALUES:
            message = f"aliases expand past the limit of {limits.ALIAS_VALUES:,} values."
            raise self._error("limit", message, event)
        if depth + extent.depth > limits.NESTING:
            raise self._too_deep(event)
        return value

    def _extent(self, value: Any) -> _Extent:
        """With its aliases expanded. A long text counts as several values."""
        if not isinstance(value, dict | list):
            return _Extent(1 + len(str(value)) // _CHARACTERS_PER_VALUE, 0)
        if id(value) not in self._extents:
            size = depth = 1
            for part in (*value, *value.values()) if isinstance(value, dict) else value:
                inner = self._extent(part)
                size, depth = size + inner.size, max(depth, inner.depth + 1)
            self._extents[id(value)] = value, _Extent(size, depth)
        return self._extents[id(value)][1]

    def _too_deep(self, event: Any) -> InputError:
        message = f"nested deeper than the limit of {limits.NESTING} levels."
        return self._error("limit", message, event)

    def _error(self, rule: str, message: str, event: Any) -> InputError:
        return unusable(rule, message, self._name, event.start_mark.line + 1)
