"""Where each field of a resource is in a body."""

from collections.abc import Iterator, Sequence
from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field

JsonObject = dict[str, Any]


def put(body: JsonObject, way: Sequence[str], value: Any) -> None:
    for key in way[:-1]:
        if not isinstance(body.get(key), dict):
            body[key] = {}
        body = body[key]
    body[way[-1]] = value


def pop(body: Any, way: Sequence[str]) -> Any:
    holder = dig(body, way[:-1])
    return holder.pop(way[-1], None) if isinstance(holder, dict) else None


def fields_in(
    holder: Field, body: Any, other: Any = None
) -> Iterator[tuple[Field, JsonObject, Any]]:
    """Each field with the object that holds it, and the object in that place of another body."""
    if isinstance(body, dict):
        for field in holder.members:
            yield field, body, other
            mine, theirs = (_objects(field, dig(side, field.key)) for side in (body, other))
            for key, member in mine.items():
                yield from fields_in(field, member, theirs.get(key))


def _objects(field: Field, value: Any) -> dict[object, Any]:
    if isinstance(value, list):
        return dict(enumerate(value))
    return dict(value) if field.shape.is_map and isinstance(value, dict) else {None: value}
