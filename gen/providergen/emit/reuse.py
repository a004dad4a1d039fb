"""Work that is done once for an attribute or a line, however many resources have that same one."""

from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from providergen.model import Attribute

Result = TypeVar("Result")
Work = TypeVar("Work", bound=Callable[..., Any])
_MOST_KEPT = 16_384
_FORGETTERS: list[Callable[[], None]] = []


def once_each(work: Callable[[Attribute], Result]) -> Callable[[Attribute], Result]:
    """A cache by identity, since to hash an attribute would cost more than the work."""
    # It holds each attribute, so that no other can get its id.
    done: dict[int, tuple[Attribute, Result]] = {}
    _FORGETTERS.append(done.clear)

    @wraps(work)
    def reusing(attribute: Attribute) -> Result:
        found = done.get(id(attribute))
        if not found:
            if len(done) >= _MOST_KEPT:
                done.clear()
            found = done[id(attribute)] = attribute, work(attribute)
        return found[1]

    return reusing


def once_per_text(work: Work) -> Work:
    """A cache by value, for the lines that recur in many files."""
    reusing = lru_cache(maxsize=_MOST_KEPT)(work)
    _FORGETTERS.append(reusing.cache_clear)
    return cast(Work, reusing)


def forget() -> None:
    """Frees what the caches hold."""
    for forgetter in _FORGETTERS:
        forgetter()
