"""A JSON value beside its schema, as both are on the wire."""

from typing import Any

from providergen.spec import Kind, Schema

Steps = tuple[str | int, ...]


def declared(schema: Schema) -> dict[str, Schema]:
    """An object's own members, with no flattening."""
    members = schema.preferring(Kind.OBJECT).properties.values()
    return {m.key[0]: m.wrappers[0] if m.wrappers else m.schema for m in members}


def inner(schema: Schema, step: str | int) -> Schema | None:
    if isinstance(step, int):
        return schema.preferring(Kind.ARRAY).element
    return declared(schema).get(step) or schema.preferring(Kind.OBJECT).element


def schema_at(schema: Schema | None, steps: Steps) -> Schema | None:
    for step in steps:
        schema = inner(schema, step) if schema else None
    return schema


def wire_path(schema: Schema | None, steps: Steps) -> tuple[str, ...]:
    """Only the names that the spec declares, so that no map's key is among them."""
    names = []
    for step in steps:
        if schema and isinstance(step, str) and step in declared(schema):
            names.append(step)
        schema = inner(schema, step) if schema else None
    return tuple(names)


def is_declared(schema: Schema, path: tuple[str, ...]) -> bool:
    return wire_path(schema, path) == path


def wrapped(value: Any, envelope: tuple[str, ...]) -> Any:
    return {envelope[0]: wrapped(value, envelope[1:])} if envelope else value
