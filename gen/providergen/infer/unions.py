"""Unions of scalars and of an id with its object, as the one plain type that users write."""

import re

from providergen.graph import identifier_of
from providergen.naming import ID_WORDS
from providergen.spec import Kind, Schema

_WRITTEN_AS = {
    Kind.INTEGER: "-?[0-9]+",
    Kind.NUMBER: r"-?[0-9]+(?:\.[0-9]+)?",
    Kind.BOOLEAN: "true|false",
}


def as_plain(union: Schema) -> tuple[Schema, str | None] | None:
    """The scalar that stands for a union, and the member that holds it if an object comes back."""
    scalars = {kind for kind in union.kinds if kind.is_scalar}
    others = union.kinds - scalars
    if not scalars or others - {Kind.OBJECT}:
        return None
    if not others:
        return _as_text(union), None
    members = (identifier_of(union.narrowed(Kind.OBJECT), kind) for kind in sorted(scalars))
    own_id = next((m.name for m in members if m and m.name in ID_WORDS), None)
    if own_id is None:
        return None
    return (union.narrowed(*scalars) if len(scalars) == 1 else _as_text(union)), own_id


def unquoted_kinds(union: Schema) -> tuple[Kind, ...]:
    """The scalars other than a string that a union allows."""
    if len(union.kinds) < 2:
        return ()
    scalars = [kind for kind in Kind if kind.is_scalar and kind in union.kinds]
    return tuple(kind for kind in scalars if kind is not Kind.STRING and len(scalars) > 1)


def _as_text(union: Schema) -> Schema:
    """A limit on the string's form would refuse the other scalars, so only its choices stay."""
    choices = union.narrowed(Kind.STRING).enum if Kind.STRING in union.kinds else ()
    if Kind.STRING in union.kinds and not choices:
        return union.as_any_string()
    allowed = [re.escape(str(choice)) for choice in choices]
    allowed += [_WRITTEN_AS[kind] for kind in unquoted_kinds(union)]
    return union.as_any_string(pattern=f"^(?:{'|'.join(allowed)})$")
