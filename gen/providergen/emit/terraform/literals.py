"""The model's dataclasses as literals of the structs in package api, which mirror them by name."""

import json
from dataclasses import MISSING, Field, fields, is_dataclass
from functools import cache
from typing import Any

from providergen.emit.terraform.syntax import exported, quote


def struct_fields(value: Any, only: tuple[str, ...] | None = None) -> dict[str, str]:
    """The Go of each field, less those that hold Go's zero value."""
    kind: type = type(value)
    found = {}
    for name, declared in fields_in_go(kind, only):
        member = getattr(value, declared.name)
        # Where None means "as usual", an empty value says something.
        if member or (member is not None and declared.default is None and member != ""):
            found[name] = (
                quote(json.dumps(member)) if declared.metadata.get("is_json") else literal(member)
            )
    return found


@cache
def fields_in_go(kind: type, only: tuple[str, ...] | None) -> list[tuple[str, Field[Any]]]:
    named = ((field.metadata.get("go", MISSING), field) for field in fields(kind))
    return [
        (exported(declared.name) if name is MISSING else name, declared)
        for name, declared in named
        if name is not None and (only is None or declared.name in only)
    ]


def inline(named: dict[str, str]) -> str:
    return ", ".join([f"{name}: {value}" for name, value in named.items()])


def literal(value: Any) -> str:
    if isinstance(value, str):
        return quote(value)
    if isinstance(value, int):
        return str(value).lower()
    if isinstance(value, dict):
        return f"map[string]string{{{inline({quote(k): quote(value[k]) for k in sorted(value)})}}}"
    if is_dataclass(value):
        return f"api.{type(value).__name__}{{{inline(struct_fields(value))}}}"
    if value and is_dataclass(value[0]):
        items = ", ".join(f"{{{inline(struct_fields(item))}}}" for item in value)
        return f"[]api.{type(value[0]).__name__}{{{items}}}"
    kind = "int" if value and isinstance(value[0], int) else "string"
    return f"[]{kind}{{{', '.join(map(literal, value))}}}"
