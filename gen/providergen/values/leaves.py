"""The scalars anywhere inside a JSON value."""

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
