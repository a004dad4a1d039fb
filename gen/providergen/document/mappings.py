"""Nested mappings, as a parsed file gives them."""

from collections.abc import Iterable
from typing import Any


def dig(value: Any, keys: Iterable[str]) -> Any:
    """What nested mappings hold under these keys, or None."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def merged(fragments: list[dict[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for fragment in fragments:
        for key, value in fragment.items():
            found[key] = merged([found.get(key) or {}, value]) if isinstance(value, dict) else value
    return found
