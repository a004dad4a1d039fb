"""Values that fit a schema of the spec."""

from itertools import islice
from typing import Any

from providergen.model import Checks, Type
from providergen.spec import Kind, Mark, Schema
from providergen.spec.wire import declared
from providergen.values.samples.nesting import in_collections
from providergen.values.samples.scalars import scalars

# Past the turns that samples take, so that a value of the server's is never taken for one sent.
SERVERS_TURN = 5
_DEPTH = 3
_DEPTH_OF_REQUIRED = 8


def checks_of(schema: Schema) -> Checks:
    return Checks(schema.enum, schema.bounds.least, schema.bounds.most, schema.pattern)


def invent(schema: Schema, name: str, turn: int, as_input: bool = False, depth: int = 0) -> Any:
    """Another `turn` gives another value, if there is one. None if nothing fits."""
    if len(schema.kinds) > 1:
        schema = schema.narrowed(min(schema.kinds))
    if schema.broken or depth > _DEPTH_OF_REQUIRED:
        return None
    if schema.kind.is_scalar:
        found = scalars(Type(schema.kind.value), checks_of(schema), name, schema.format)
        values = list(islice(found, turn + 1))
        return values[turn % len(values)] if values else None
    if schema.kind is Kind.OBJECT:
        return _object(schema, turn, as_input, depth)
    if schema.kind is Kind.ANY:
        return {"key": f"value{turn}"}
    turns = range(turn, turn + min(int(schema.bounds.least or 1), 100))
    element = schema.element
    items = [invent(element, name, t, as_input, depth + 1) if element else t for t in turns]
    items = [item for item in items if item is not None]
    return in_collections([Type.LIST if schema.kind is Kind.ARRAY else Type.MAP], items)


def _object(schema: Schema, turn: int, as_input: bool, depth: int) -> dict[str, Any]:
    variant = next(iter(schema.variants), None)
    required = {key[0] for key, member in schema.properties.items() if member.required}
    required |= {key[0] for key in variant.required} if variant else set()
    found = {}
    for name, member in declared(schema).items():
        if variant and all(key[0] != name for key in variant.members):
            continue
        is_wanted = member.kind.is_scalar or (not as_input and depth < _DEPTH)
        if member.marked(Mark.READ_ONLY if as_input else Mark.WRITE_ONLY):
            continue
        if variant and (name,) in variant.values:
            found[name] = variant.values[name,][0]
        elif is_wanted or name in required:
            found[name] = invent(member, name, turn, as_input, depth + 1)
    return {name: value for name, value in found.items() if value is not None}
