"""Which old resource or attribute is which new one."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import TypeVar

from providergen.diff.change import Difference
from providergen.model import Attribute, Resource
from providergen.report.sentence import say
from providergen.values.pairing import pair

Named = TypeVar("Named", Attribute, Resource)


def paired(
    old: Sequence[Named], new: Sequence[Named], origins: Sequence[Callable[[Named], Hashable]]
) -> Iterator[tuple[Named | None, Named | None]]:
    """The pairs, then what was removed, then what was added.

    What a thing stands for in the API counts before its name, which another may have taken.
    """
    keys: list[Callable[[Named], Hashable]] = []
    for origin in origins:
        keys += [partial(_with_name, origin), origin]
    keys.append(attrgetter("name"))
    removed, added = {item.name: item for item in old}, {item.name: item for item in new}
    for before, after in pair(old, new, [(key, key) for key in keys]):
        yield removed.pop(before.name), added.pop(after.name)
    yield from ((before, None) for before in removed.values())
    yield from ((None, after) for after in added.values())


def _with_name(origin: Callable[[Named], Hashable], item: Named) -> Hashable:
    found = origin(item)
    return None if found is None else (item.name, found)


def reused_names(pairs: Sequence[tuple[Named | None, Named | None]]) -> dict[str, Named]:
    """Maps each reused name to what had it before, as that is now."""
    moved = {old.name: new for old, new in pairs if old and new and old.name != new.name}
    return {new.name: moved[new.name] for _, new in pairs if new and new.name in moved}


def name_taken(new: Named, moved: Named) -> Difference:
    if isinstance(new, Attribute):
        meaning = new.wire_name or new.name
    else:
        meaning = str(new.first or new.name)
    message = "The name now stands for {}. What it stood for is now {}."
    return Difference("name-taken", say(message, meaning, moved.name))


def on_the_wire(attribute: Attribute) -> Hashable:
    if attribute.wire_name is None:
        return attribute.name
    return attribute.location, attribute.wire_parents, attribute.wire_name
