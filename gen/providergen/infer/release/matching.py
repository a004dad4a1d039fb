"""Finds today's resources and fields in the model of the last release."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from providergen.graph import Lifecycle, Route
from providergen.infer.fields import Field
from providergen.model import Attribute, Resource
from providergen.naming import fold

Today = TypeVar("Today")
Released = TypeVar("Released")


def _paired(
    today: Iterable[Today],
    released: Iterable[Released],
    keys: Iterable[tuple[Callable[[Today], Hashable], Callable[[Released], Hashable]]],
) -> dict[Today, Released]:
    """One to one, by each key in turn. A key of None matches nothing."""
    found: dict[Today, Released] = {}
    new, left = list(today), dict(enumerate(released))
    for of_today, of_released in keys:
        by_key = {of_released(left[index]): index for index in reversed(left)}
        by_key.pop(None, None)
        for one in new:
            if one not in found and (index := by_key.pop(of_today(one), None)) is not None:
                found[one] = left.pop(index)
    return found


def match_resources(
    lifecycles: Iterable[Lifecycle], released: Sequence[Resource]
) -> dict[Lifecycle, Resource]:
    """By the create; else by the read, as when another operation now creates it; else by the path
    less its version. A data source has only its read."""

    def by(
        step: str, part: Callable[[str], Hashable]
    ) -> tuple[Callable[[Lifecycle], Hashable], Callable[[Resource], Hashable]]:
        def key(one: Lifecycle | Resource) -> Hashable:
            operation = one.operations.get(step)
            return (operation.method, part(operation.path)) if operation else None

        return key, key

    parts: list[Callable[[str], Hashable]] = [
        str,
        lambda path: Route.of(path).template,
        lambda path: Route.of(path).outline,
    ]
    return _paired(lifecycles, released, [by(s, p) for p in parts for s in ("create", "read")])


def match_fields(holder: Field, fields: list[Field]) -> dict[Field, Attribute]:
    """By the name on the wire, in any of its spellings, and a path parameter by its position."""
    resource = holder.subject.released
    if resource is None:
        return {}

    def on_wire(one: Field) -> Hashable:
        return not one.sides and one.slot is not None, one.key

    def was_on_wire(one: Attribute) -> Hashable:
        name = one.name if one.wire_name is None else one.wire_name
        return one.location != "body", (*one.wire_parents, name)

    def position(one: Field) -> Hashable:
        if not one.slot or one.sides or one.slot.parameter.location != "path":
            return None
        step, parameter = one.slot.uses[0]
        route = Route.of(holder.subject.lifecycle.operations[step].path)
        return step, dict(route.parameters).get(parameter.name)

    def old_position(one: Attribute) -> Hashable:
        for step, operation in resource.operations.items():
            for argument in operation.arguments if operation and one.location == "path" else ():
                if operation and argument.attribute == one.name:
                    return step, dict(Route.of(operation.path).parameters).get(argument.name)
        return None

    def sent_as(one: Field) -> Hashable:
        return fold(one.sent.name) if one.sent else None

    # What the provider adds, such as an import's `id`, is no field, except for a list's `items`.
    declared = [
        one for one in holder.released_members if one.wire_name is not None or one.attributes
    ]
    return _paired(
        fields,
        declared,
        [
            (on_wire, was_on_wire),
            (position, old_position),
            (lambda one: fold(one.wire_name), lambda one: fold(one.wire_name or "")),
            (sent_as, lambda one: fold(one.wire_names.get("create") or one.wire_name or "")),
        ],
    )
