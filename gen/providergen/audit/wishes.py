"""The overrides that would bring one of our resources nearer to the published one."""

from collections.abc import Iterator
from typing import NamedTuple

from providergen.audit.counterparts import (
    Counterparts,
    differ_in_order,
    layers,
    possible_flags,
)
from providergen.audit.declarations import declaration, wire_name
from providergen.audit.published import Member
from providergen.model import Attribute, Certainty, Flag, Resource, Type
from providergen.naming import fold, numbered

Wish = tuple[tuple[str, str, str | bool], ...]
"""Keys that hold only together, each as an override's path, its key and a value."""


class Comparison(NamedTuple):
    ours: Resource
    counterparts: list[Counterparts]
    keys: dict[str, str]
    """The path by which an override reaches each attribute that one can reach."""
    collapsed: dict[str, Type]
    """The type that the spec gives each output which inference has made a JSON string."""
    has_id: bool
    """Whether the published one has an `id`, even if only the SDK's."""


def wishes_of(comparison: Comparison) -> Iterator[Wish]:
    ours, compared, keys, collapsed, _ = comparison
    is_lookup = "create" not in ours.operations
    if is_lookup and comparison.has_id and "id" not in keys:
        yield _lookups_id(ours)
    for both in (both for both in compared if both.theirs):
        assert both.theirs
        if not both.ours:
            path = f"{both.our_holder}.{wire_name(both.theirs, ours)}".lstrip(".")
            yield tuple((path, key, value) for key, value in declaration(both.theirs).items())
        elif path := keys.get(both.our_path, ""):
            if both.theirs.name != both.ours.name:
                yield (path, "name", both.theirs.name), *_making_way(both, comparison)
            flag = _flag(both.theirs, both.ours)
            # A lookup that took a filter and ignored it would return the wrong object.
            if flag and not (is_lookup and flag.is_settable and not both.ours.flag.is_settable):
                yield ((path, "flag", flag.value),)
            if both.our_path in collapsed and both.theirs.members:
                yield ((path, "type", collapsed[both.our_path].value),)
            yield from (((path, key, value),) for key, value in _form(both.theirs, both.ours))


def _lookups_id(ours: Resource) -> Wish:
    """Configurations refer to `data.TYPE.NAME.id`, which is usually what the object is read by."""
    keys: dict[str, str | bool] = {"declare": "string", "flag": "computed", "name": "id"}
    own = next((a for a in ours.attributes if (a.name,) == ours.identity[-1:]), None)
    if own and own.wire_name and "read" in own.carried_by:
        keys["read_path"] = own.wire_name
    return tuple(("lookup_id", key, value) for key, value in keys.items())


def _making_way(both: Counterparts, comparison: Comparison) -> Wish:
    """Renames the attribute of ours, if any, that has the name which a parameter is to get."""
    ours, compared, keys, *_ = comparison
    wanted = both.theirs.name if both.theirs and not both.our_holder else None
    if wanted not in keys or wanted is None:
        return ()
    name = next(
        (b.theirs.name for b in compared if b.theirs and b.ours and b.our_path == wanted), ""
    )
    if not name and ours.identity[-1:] == (wanted,) and "id" not in keys:
        name = "id"
    name = name or numbered(f"{ours.name}_{wanted}", {fold(key) for key in keys})
    return ((keys[wanted], "name", name),)


def _flag(theirs: Member, ours: Attribute) -> Flag | None:
    flags = possible_flags(theirs)
    is_filled = theirs.members and all(m.flag and m.flag.is_computed for m in theirs.members)
    # References to such a block work only if it is in the state whether or not it is configured.
    if theirs.is_block and is_filled and theirs.flag is Flag.OPTIONAL:
        is_kept = ours.flag.is_computed and ours.flag in flags
        return None if is_kept else Flag.OPTIONAL_COMPUTED
    # A guess that agrees today is pinned too, or the next version of the spec could move it.
    if ours.flag not in flags or (ours.certainty is Certainty.GUESSED and len(flags) == 1):
        return theirs.flag or Flag.OPTIONAL
    return None


def _form(theirs: Member, ours: Attribute) -> Iterator[tuple[str, str | bool]]:
    if theirs.sensitive and not ours.sensitive:
        yield "sensitive", True
    outer, is_object = theirs.layers[0], theirs.layers[-1] == "object"
    if theirs.is_block != ours.block and layers(ours)[-1] == "object":
        yield "block", theirs.is_block
    if ours.type is Type.OBJECT and is_object and outer in ("list", "set"):
        yield from [("wrapped_in", outer)] if ours.wrapped_in != outer else []
    elif differ_in_order(theirs, ours):
        yield "type", outer
