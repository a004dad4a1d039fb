"""Finds today's resources and fields in the model of the last release."""

from collections.abc import Hashable, Iterable, Sequence

from providergen.graph import Lifecycle, Route
from providergen.infer.fields import Field
from providergen.model import Attribute, Resource
from providergen.naming import fold
from providergen.values.pairing import SAME_CALLS, PairingKey, pair


def match_resources(
    lifecycles: Iterable[Lifecycle], released: Sequence[Resource]
) -> dict[Lifecycle, Resource]:
    return dict(pair(lifecycles, released, [(key, key) for key in SAME_CALLS]))


def match_fields(holder: Field, fields: list[Field]) -> dict[Field, Attribute]:
    """By the name on the wire, in any of its spellings, and a path parameter by its position."""
    resource = holder.subject.released
    if resource is None:
        return {}

    def on_wire(one: Field) -> Hashable:
        return not one.sides and one.binding is not None, one.key

    def was_on_wire(one: Attribute) -> Hashable:
        name = one.name if one.wire_name is None else one.wire_name
        return one.location != "body", (*one.wire_parents, name)

    def position(one: Field) -> Hashable:
        if not one.binding or one.sides or one.binding.parameter.location != "path":
            return None
        step, parameter = one.binding.uses[0]
        route = Route.of(holder.subject.lifecycle.operations[step].path)
        return step, dict(route.parameters).get(parameter.name)

    def old_position(one: Attribute) -> Hashable:
        if one.location != "path":
            return None
        for step, operation in resource.operations.items():
            if operation is None:
                continue
            for argument in operation.arguments:
                if argument.attribute == one.name:
                    return step, dict(Route.of(operation.path).parameters).get(argument.name)
        return None

    def sent_as(one: Field) -> Hashable:
        return fold(one.sent.name) if one.sent else None

    # What the provider adds, such as an import's `id`, is no field, except for a list's `items`.
    declared = [
        one for one in holder.released_members if one.wire_name is not None or one.attributes
    ]
    keys: list[PairingKey[Field, Attribute]] = [
        (on_wire, was_on_wire),
        (position, old_position),
        (lambda one: fold(one.wire_name), lambda one: fold(one.wire_name or "")),
        (sent_as, lambda one: fold(one.wire_names.get("create") or one.wire_name or "")),
    ]
    return dict(pair(fields, declared, keys))
