"""Which old thing is which new one, for `released`, `diff` and `audit`."""

from collections.abc import Callable, Hashable, Iterable
from functools import partial
from typing import TypeVar

from providergen.graph import Lifecycle, Route
from providergen.model import Resource

Left = TypeVar("Left")
Right = TypeVar("Right")
PairingKey = tuple[Callable[[Left], Hashable], Callable[[Right], Hashable]]
"""One way to recognise a thing: a function for each side. None matches nothing."""


def pair(
    left: Iterable[Left], right: Iterable[Right], keys: Iterable[PairingKey[Left, Right]]
) -> list[tuple[Left, Right]]:
    """One to one, by each key in turn, so the surest key comes first.

    Of several that share a key, the first on each side pair, and the rest wait for a later key.
    """
    pairs = []
    free_left, free_right = dict(enumerate(left)), dict(enumerate(right))
    for left_key, right_key in keys:
        first_with = {right_key(free_right[index]): index for index in reversed(free_right)}
        first_with.pop(None, None)
        for index, item in list(free_left.items()):
            match = first_with.pop(left_key(item), None)
            if match is not None:
                pairs.append((free_left.pop(index), free_right.pop(match)))
    return pairs


def _call(step: str, form: Callable[[str], Hashable], resource: Lifecycle | Resource) -> Hashable:
    operation = resource.operations.get(step)
    return (operation.method, form(operation.path)) if operation else None


def _template(path: str) -> Hashable:
    route = Route.of(path)
    return route.template, route.step


_PATH_FORMS = (str, _template, lambda path: Route.of(path).outline)

# A resource is known by its create; else by its read, as when another operation now creates it;
# else by those paths less their parameters' names, and then less their version.
SAME_CALLS = [partial(_call, step, form) for form in _PATH_FORMS for step in ("create", "read")]
