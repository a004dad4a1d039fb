"""A spec's names and values inside a message."""

import json
from collections.abc import Iterable
from typing import Any

from providergen.document import Place, pointer_steps
from providergen.findings import printable
from providergen.spec import Kind, Schema

_LONGEST = 160
_LISTED = 6
_METHODS = ("get", "put", "post", "patch", "delete")
_SECTIONS = ("definitions", "$defs", "responses", "parameters")


def quoted(text: object) -> str:
    """One line between backticks that holds none itself, so every format can keep it inert."""
    shown = printable(str(text)).replace("`", "'").strip() or '""'
    return f"`{shown if len(shown) <= _LONGEST else shown[:_LONGEST] + '...'}`"


def literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def series(texts: Iterable[object]) -> str:
    """Such as "`a`, `b` and 3 more"."""
    items = [quoted(text) for text in dict.fromkeys(texts)]
    if len(items) > _LISTED + 1:
        items[_LISTED:] = [f"{len(items) - _LISTED} more"]
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))


def label(at: Place) -> str:
    """The name that an author knows a schema by, such as `Order.id` or `POST /orders request`."""
    steps = pointer_steps(at.pointer)
    match steps:
        case ["paths" | "x-ms-paths", path, method, part, *rest] if method in _METHODS:
            side = "response" if part == "responses" else "request"
            head, joint = f"{method.upper()} {path} {side}", ": "
        case ["components", _, name, *rest]:
            head, joint = name, "."
        case [section, name, *rest] if section in _SECTIONS:
            head, joint = name, "."
        case _:
            stem = (at.document.relative_name or at.document.name).replace("\\", "/")
            stem = stem.rpartition("/")[2].partition(".")[0]
            is_named = len(steps) > 0 and steps[0] not in _INNER
            head, joint, rest = (steps[0], ".", steps[1:]) if is_named else (stem, ".", steps)
    members, keys = [], iter(rest)
    for key in keys:
        if key == "properties":
            members.append(next(keys, key))
    return head + joint + ".".join(members) if members else head


_INNER = ("properties", "items", "allOf", "oneOf", "anyOf", "requestBody", "content", "example")


def type_of(schema: Schema) -> str:
    """Such as "array of string"."""
    if schema.kind is Kind.ARRAY and schema.element:
        return f"array of {' or '.join(sorted(schema.element.kinds))}"
    return " or ".join(sorted(schema.kinds))
