"""The scalars anywhere inside a JSON value."""

import json
from collections.abc import Iterator
from typing import Any


def leaves(data: Any) -> Iterator[Any]:
    if isinstance(data, dict):
        data = list(data.values())
    if isinstance(data, list):
        for member in data:
            yield from leaves(member)
    else:
        yield data


def texts_in(data: Any) -> Iterator[str]:
    return (leaf for leaf in leaves(data) if isinstance(leaf, str))


def as_text(value: Any) -> str:
    """A string as it is, and anything else as JSON spells it."""
    return value if isinstance(value, str) else json.dumps(value, default=str)
