"""A spec's names and values inside a message."""

import json
from collections.abc import Iterable
from typing import Any

from providergen.findings import printable
from providergen.spec import Kind, Schema

_LONGEST = 160
_LISTED = 6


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


def type_of(schema: Schema) -> str:
    """Such as "array of string"."""
    if schema.kind is Kind.ARRAY and schema.element:
        return f"array of {' or '.join(sorted(schema.element.kinds))}"
    return " or ".join(sorted(schema.kinds))
