"""Fields that the spec lacks, and that an override declares."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from providergen.config import Override
from providergen.config.formats import types_in
from providergen.document import Place
from providergen.infer.fields import Field
from providergen.infer.overrides import Directive
from providergen.infer.shapes import Shape
from providergen.model import Attribute, Flag, Type
from providergen.naming import fold
from providergen.spec import Property, Schema


def declared_in(holder: Field, members: list[Field], pending: list[Directive]) -> Iterator[Field]:
    """The last step of an override's path is the field's name in the API."""
    known = {fold(name) for field in members for name in _names(field)}
    for name, _, at, override in pending:
        if not override or not override.declare or "." in name:
            continue
        if fold(name) in known:
            message = f'"{name}" exists already, so `declare` has no effect.'
            holder.subject.report(at.child("declare").warning("config", message), holder.path)
        elif holder.parent is None or holder.shape.objects:
            known.add(fold(name))
            _check(holder, override, at)
            kind, *elements = types_in(override.declare)
            definitions = holder.subject.context.graph.api.definitions
            definition = definitions.at(_keywords((kind, *elements)), at, synthetic=True)
            schema, steps = Schema.of(definition), _steps(holder, override)
            sides = dict.fromkeys(steps, Property((name,), schema, definition, None))
            objects = dict.fromkeys(steps, holder.subject.context.empty_schema)
            has_members = Type.OBJECT in (kind, *elements)
            shape = Shape(schema, kind, tuple(elements), objects if has_members else {})
            yield Field(holder.subject, holder, (name,), at, shape, sides)


def with_declaration(attribute: Attribute, field: Field) -> Attribute:
    """Nothing says that responses have it, so its absence from one means nothing."""
    override = field.override
    if not override or not override.declare or field.at != field.override_at:
        return attribute
    if override.sent:
        return replace(attribute, may_be_absent=True)
    replaces = bool(override.replace)
    return replace(attribute, carried_by=(), clear=(), on_change=None, replace=replaces)


def _check(holder: Field, override: Override, at: Place) -> None:
    is_going = any(f.override and f.override.deprecated for f in (holder, *holder.ancestors))
    if not override.sent and holder.parent and not (override.deprecated or is_going):
        message = "only a top-level or a deprecated attribute can stay unsent."
        raise at.child("sent").error("config", message)
    is_input = override.sent and override.stated_flag is not Flag.COMPUTED
    if is_input and not holder.subject.lifecycle.create:
        message = "a data source cannot send it. Add `flag: computed` or `sent: false`, or give "
        raise at.child("declare").error("config", f"{message}the read a parameter in an overlay.")


def _names(field: Field) -> list[str]:
    return [field.wire_name, *(side.name for side in field.sides.values())]


def _steps(holder: Field, override: Override) -> list[str]:
    """Whatever carries its holder carries it too."""
    lifecycle = holder.subject.lifecycle
    if override.stated_flag is Flag.COMPUTED or not lifecycle.create:
        return ["read"]
    sent = holder.shape.objects if holder.parent else {"create", *holder.shape.objects}
    return [*(step for step in ("create", "update") if step in sent), "read"]


def _keywords(types: tuple[Type, ...]) -> dict[str, Any]:
    if types[0] is Type.MAP:
        return {"type": "object", "additionalProperties": _keywords(types[1:])}
    if types[0].is_collection:
        return {"type": "array", "items": _keywords(types[1:])}
    return {} if types[0] is Type.JSON else {"type": types[0].value}
