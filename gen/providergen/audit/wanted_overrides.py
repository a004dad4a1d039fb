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

WantedOverride = tuple[tuple[str, str, str | bool], ...]
"""Config keys that work only together, each as an attribute's path, a key and its value."""


class ComparedResource(NamedTuple):
    ours: Resource
    counterparts: list[Counterparts]
    keys: dict[str, str]
    """The path by which an override reaches each attribute that one can reach."""
    collapsed: dict[str, Type]
    """The type that the spec gives each output which inference has made a JSON string."""
    has_id: bool
    """Whether the published one has an `id`, even if only the SDK's."""


def wanted_overrides(comparison: ComparedResource) -> Iterator[WantedOverride]:
    ours, compared, keys, collapsed, _ = comparison
    is_lookup = "create" not in ours.operations
    if is_lookup and comparison.has_id and "id" not in keys:
        yield _data_source_id(ours)
    for both in compared:
        if both.theirs and not both.ours:
            path = f"{both.our_holder}.{wire_name(both.theirs, ours)}".lstrip(".")
            yield tuple((path, key, value) for key, value in declaration(both.theirs).items())
        elif both.theirs and both.ours and both.our_path in keys:
            path = keys[both.our_path]
            if both.theirs.name != both.ours.name:
                yield (path, "name", both.theirs.name), *_free_the_name(both, comparison)
            flag = _flag(both.theirs, both.ours)
            # A lookup that took a filter and ignored it would return the wrong object.
            if flag and not (is_lookup and flag.is_settable and not both.ours.flag.is_settable):
                yield ((path, "flag", flag.value),)
            if both.our_path in collapsed and both.theirs.members:
                yield ((path, "type", collapsed[both.our_path].value),)
            for key, value in _form(both.theirs, both.ours):
                yield ((path, key, value),)


def _data_source_id(ours: Resource) -> WantedOverride:
    """Configurations refer to `data.TYPE.NAME.id`, which is usually what the object is read by."""
    keys: dict[str, str | bool] = {"declare": "string", "flag": "computed", "name": "id"}
    own = next((a for a in ours.attributes if (a.name,) == ours.identity[-1:]), None)
    if own and own.wire_name and "read" in own.carried_by:
        keys["read_path"] = own.wire_name
    return tuple(("lookup_id", key, value) for key, value in keys.items())


def _free_the_name(both: Counterparts, comparison: ComparedResource) -> WantedOverride:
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
        if ours.wrapped_in != outer:
            yield "wrapped_in", outer
    elif differ_in_order(theirs, ours):
        yield "type", outer
