"""A field's type, from what each operation declares."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from providergen import limits
from providergen.graph import identifier_of
from providergen.infer.unions import as_plain, unquoted_kinds
from providergen.model import Type
from providergen.spec import BrokenPart, Kind, Schema

_SCALARS = {kind: Type(kind.value) for kind in Kind if kind.is_scalar}


class Shape(NamedTuple):
    schema: Schema
    """The declaration that gives the type: a request's, if there is one."""
    type: Type
    elements: tuple[Type, ...] = ()
    objects: Mapping[str, Schema] = MappingProxyType({})
    """For each step, the object whose members the field has."""
    read_from: str | None = None
    conflicts: tuple[str, ...] = ()
    """The steps that declare a type which this one cannot stand for."""
    unquoted: tuple[Kind, ...] = ()
    """The other scalars that its string stands for."""

    @property
    def is_map(self) -> bool:
        return self.type is Type.MAP

    @property
    def innermost_type(self) -> Type:
        return self.elements[-1] if self.elements else self.type

    def as_json(self) -> "Shape":
        return Shape(self.schema, Type.JSON)


def shape_of(*schemas: tuple[str, Schema]) -> Shape:
    """`schemas` has each step's declaration, requests first. Raises BrokenPart."""
    (step, schema), *rest = schemas
    chain, leaf = _layers(schema)
    others = {s: _layers_or_none(other) for s, other in rest}
    alike = {s: found[1] for s, found in others.items() if found and _same(found[0], chain)}
    returned = next((alike[s] for s in ("read", "reply") if s in alike), None)
    read_from = None
    if step in ("create", "update") and returned and returned.kind is Kind.OBJECT:
        leaf, read_from = _as_identifier(leaf, returned)
        schema = schema if chain else leaf

    unquoted = unquoted_kinds(leaf)
    plain = as_plain(leaf) if leaf.kind is Kind.ANY else None
    if plain:
        leaf, read_from = plain[0], read_from or plain[1]
        schema = schema if chain else leaf
    if leaf.kind is Kind.OBJECT and len(chain) <= 1:
        objects = {step: leaf} | {s: o for s, o in alike.items() if o.kind is Kind.OBJECT}
        conflicts = tuple(s for s in others if s not in objects and not _is_open(others[s]))
        if not chain:
            return Shape(schema, Type.OBJECT, (), objects, conflicts=conflicts)
        # Terraform cannot match a set's objects with their prior state.
        holder = Type.MAP if chain == [Type.MAP] else Type.LIST
        return Shape(schema, holder, (Type.OBJECT,), objects, conflicts=conflicts)
    if not leaf.kind.is_scalar:
        return Shape(schema, Type.JSON)
    fits = {s for s, other in alike.items() if other.kind is not Kind.OBJECT or read_from}
    conflicts = tuple(s for s in others if s not in fits and not _is_open(others[s]))
    kind, *elements = [*chain, _SCALARS[leaf.kind]]
    return Shape(
        schema, kind, tuple(elements), read_from=read_from, conflicts=conflicts, unquoted=unquoted
    )


def _layers(schema: Schema) -> tuple[list[Type], Schema]:
    """The collections around a value, outermost first, and that value."""
    chain: list[Type] = []
    while True:
        if schema.broken:
            raise schema.broken
        inner = schema.element if schema.kind in (Kind.ARRAY, Kind.MAP) else None
        if inner is None or len(chain) == limits.ATTRIBUTE_DEPTH:
            return chain, schema
        if schema.kind is Kind.MAP:
            chain.append(Type.MAP)
        else:
            chain.append(Type.SET if schema.is_unordered else Type.LIST)
        schema = inner


def _layers_or_none(schema: Schema) -> tuple[list[Type], Schema] | None:
    try:
        return _layers(schema)
    except BrokenPart:
        return None


def _same(a: list[Type], b: list[Type]) -> bool:
    return [t is Type.MAP for t in a] == [t is Type.MAP for t in b]


def _is_open(layers: tuple[list[Type], Schema] | None) -> bool:
    """A declaration that names no one type contradicts none."""
    return layers is None or layers[1].kind in (Kind.ANY, Kind.ARRAY, Kind.MAP)


def _as_identifier(sent: Schema, returned: Schema) -> tuple[Schema, str | None]:
    """An id is sent, perhaps as one of several spellings, and an object comes back."""
    for kind in (Kind.INTEGER, Kind.STRING, Kind.NUMBER, Kind.BOOLEAN):
        member = identifier_of(returned, kind) if kind in sent.kinds else None
        if member:
            is_either = len(member.schema.kinds & sent.kinds) > 1
            return (sent if sent.kind is kind or is_either else sent.narrowed(kind)), member.name
    return sent, None
