"""Values as HCL, laid out as `tofu fmt` would."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from providergen.model import Attribute
from providergen.values.samples.nesting import JsonValue

_BARE_KEY = re.compile(r"(?!(for|null|true|false)\Z)[A-Za-z_][A-Za-z0-9_]*")
_ESCAPES = {"\\": "\\\\", '"': '\\"', "\n": "\\n", "\r": "\\r", "\t": "\\t"}


@dataclass(frozen=True)
class Variable:
    name: str


@dataclass(frozen=True)
class Expression:
    """HCL that is written as it is."""

    text: str


@dataclass(frozen=True)
class Reference:
    """An attribute of another resource."""

    type_name: str
    label: str
    attribute: str


class Line(NamedTuple):
    text: str
    keys: tuple[str, ...] = ()
    """The way to the value that is on this line."""


def block(
    heading: str,
    values: Mapping[str, Any],
    attributes: Iterable[Attribute] = (),
    keys: tuple[str, ...] = (),
) -> list[Line]:
    """`attributes` say which of the values are blocks, or objects in a collection of one."""
    if not values:
        return [Line(f"{heading} {{}}", keys)]
    blocks = {a.name: a for a in attributes if a.block and a.name in values}
    plain = _with_wrappers({k: v for k, v in values.items() if k not in blocks}, attributes)
    lines = list(_entries(plain, keys, quote_keys=False))
    for name, attribute in blocks.items():
        for element in values[name] if attribute.elements else [values[name]]:
            inner = block(name, element, attribute.attributes, (*keys, name))
            lines += [Line("", keys)] if lines else []
            lines += [line._replace(text=f"  {line.text}".rstrip()) for line in inner]
    return [Line(f"{heading} {{", keys), *lines, Line("}", keys)]


def _with_wrappers(values: Mapping[str, Any], attributes: Iterable[Attribute]) -> dict[str, Any]:
    found = dict(values)
    for a in (a for a in attributes if a.attributes and isinstance(found.get(a.name), dict | list)):
        inner = found[a.name]
        if isinstance(inner, list):
            inner = [_with_wrappers(element, a.attributes) for element in inner]
        elif a.elements:
            inner = {key: _with_wrappers(element, a.attributes) for key, element in inner.items()}
        else:
            inner = _with_wrappers(inner, a.attributes)
        found[a.name] = [inner] if a.wrapped_in else inner
    return found


def text(lines: list[Line]) -> str:
    return "".join(f"{line.text}\n" for line in lines)


def quote(value: str) -> str:
    characters = (_ESCAPES.get(c, c if c.isprintable() else rf"\U{ord(c):08x}") for c in value)
    # `$${` cannot follow a dollar sign and still be read back, but an escaped brace can.
    return '"' + re.sub(r"(?<=[$%])\{", r"\\u007b", "".join(characters)) + '"'


def _entries(
    values: Mapping[str, Any], keys: tuple[str, ...], quote_keys: bool = True
) -> Iterator[Line]:
    entries = [
        (
            quote(key) if quote_keys and not _BARE_KEY.fullmatch(key) else key,
            _value(v, (*keys, key)),
        )
        for key, v in values.items()
    ]
    for is_short, group in groupby(entries, key=lambda entry: len(entry[1]) == 1):
        run = list(group)
        width = max(len(key) for key, _ in run) if is_short else 0
        for key, (first, *rest) in run:
            yield Line(f"  {key:{width}} = {first.text}", first.keys)
            yield from (Line(f"  {line.text}", line.keys) for line in rest)


def _value(value: Any, keys: tuple[str, ...]) -> list[Line]:
    if isinstance(value, JsonValue):
        return _wrapped("jsonencode(", _value(value.value, keys), ")")
    if isinstance(value, dict) and value:
        return [Line("{", keys), *_entries(value, keys), Line("}", keys)]
    if isinstance(value, list):
        items = [_value(item, keys) for item in value]
        if all(len(item) == 1 for item in items):
            return [Line(f"[{', '.join(item[0].text for item in items)}]", keys)]
        lines = (line for item in items for line in _wrapped("", item, ","))
        return [Line("[", keys), *(Line(f"  {x.text}", x.keys) for x in lines), Line("]", keys)]
    if isinstance(value, Variable):
        return [Line(f"var.{value.name}", keys)]
    if isinstance(value, Expression):
        return [Line(value.text, keys)]
    if isinstance(value, Reference):
        return [Line(f"{value.type_name}.{value.label}.{value.attribute}", keys)]
    return [Line(quote(value) if isinstance(value, str) else json.dumps(value), keys)]


def _wrapped(before: str, lines: list[Line], after: str) -> list[Line]:
    lines[0] = lines[0]._replace(text=before + lines[0].text)
    lines[-1] = lines[-1]._replace(text=lines[-1].text + after)
    return lines
