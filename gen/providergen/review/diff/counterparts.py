"""Which old resource or attribute is which new one."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import TypeVar

from providergen.graph.routes import Route
from providergen.model import Attribute, Resource

Named = TypeVar("Named", Attribute, Resource)


def paired(
    old: Sequence[Named], new: Sequence[Named], origin: Callable[[Named], Hashable]
) -> Iterator[tuple[Named | None, Named | None]]:
    """What a thing stands for in the API counts before its name, which another may have taken."""
    left, right = {o.name: o for o in old}, {n.name: n for n in new}
    keys: tuple[Callable[[Named], Hashable], ...] = (
        lambda each: (each.name, origin(each)),
        origin,
        lambda each: each.name,
    )
    for key in keys:
        free = {key(each): each for each in reversed(right.values())}
        for before in list(left.values()):
            if after := free.pop(key(before), None):
                yield left.pop(before.name), right.pop(after.name)
    yield from ((before, None) for before in left.values())
    yield from ((None, after) for after in right.values())


def on_the_wire(attribute: Attribute) -> Hashable:
    if attribute.wire_name is None:
        return attribute.name
    return attribute.location, attribute.wire_parents, attribute.wire_name


def first_operation(resource: Resource) -> Hashable:
    operation = resource.operations.get("create") or resource.operations.get("read")
    if operation is None:
        return resource.name
    route = Route.of(operation.path)
    return operation.method, route.template, route.step
