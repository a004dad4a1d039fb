"""Work that is done once for an attribute, however many resources have that same one."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from providergen.model import Attribute

Result = TypeVar("Result")
_MOST_KEPT = 16_384


def once_each(work: Callable[[Attribute], Result]) -> Callable[[Attribute], Result]:
    """A cache by identity, since to hash an attribute would cost more than the work."""
    # It holds each attribute, so that no other can get its id.
    done: dict[int, tuple[Attribute, Result]] = {}

    @wraps(work)
    def reusing(attribute: Attribute) -> Result:
        found = done.get(id(attribute))
        if not found:
            if len(done) >= _MOST_KEPT:
                done.clear()
            found = done[id(attribute)] = attribute, work(attribute)
        return found[1]

    return reusing
