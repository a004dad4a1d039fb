"""Changes to the attributes of one holder, at every depth."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from providergen.diff import decisions, validation
from providergen.diff.behaviour import other_changes
from providergen.diff.change import Change, Difference, Site, wording
from providergen.diff.counterparts import name_taken, on_the_wire, paired, reused_names
from providergen.diff.stand_ins import stand_in
from providergen.emit.pulumi.names import member_names
from providergen.emit.pulumi.values import enum_values
from providergen.model import Attribute, Flag, Type
from providergen.report.quoting import listed
from providergen.report.sentence import say

_CLASSIFIED = frozenset(
    {"name", "pulumi_name", "type", "elements", "description", "deprecated", "attributes"}
    | {"flag", "replace", "sensitive", "default", "checks", "element_checks", "variants"}
    | {"block", "wrapped_in", "pulumi_type", "deprecation"}
    | {"certainty", "replace_certainty", "sensitive_certainty", "reasons"}
)
_OF_UPDATES = frozenset({"in_every_update", "clear", "on_change"})
_OF_CHANGE = ("now-replaces", "no-longer-replaces", "now-fixed")
_IN_STATE = {Type.INTEGER: Type.NUMBER, Type.JSON: Type.STRING}


def member_changes(
    old: Sequence[Attribute],
    new: Sequence[Attribute],
    holders: tuple[Site, Site],
    was_settable: bool = True,
) -> Iterator[Change]:
    """`holders` has the holder's old and new place."""
    pairs = list(paired(old, new, [on_the_wire]))
    taken = reused_names(pairs)
    for before, after in pairs:
        if after and after.name in taken:
            site = holders[1].child(after.name)
            yield Change(site, name_taken(after, taken[after.name]), None, after, follows=site)
        if before and after:
            was, site = holders[0].child(before.name), holders[1].child(after.name)
            for difference in _differences(before, after, was_settable):
                is_displaced = difference.rule == "attribute-renamed" and before.name in taken
                cause = holders[1].child(before.name) if is_displaced else None
                yield Change(site, difference, before, after, was, cause)
            if (before.attributes and after.attributes) or before.type_name == after.type_name:
                members = before.attributes, after.attributes
                yield from member_changes(*members, (was, site), before.flag.is_settable)
        elif after:
            added = _added(after, was_settable)
            if after.name not in taken or added.about:
                yield Change(holders[1].child(after.name), added, None, after)
        elif before:
            was, site = (holder.child(before.name) for holder in holders)
            kept = stand_in(before, site.path) if site.name else {}
            removed = Difference("attribute-removed", say("It is removed."), stand_in=kept)
            yield Change(site, removed, before, None, was)


def new_names(old: Sequence[Attribute], new: Sequence[Attribute]) -> dict[str, str]:
    return {a.name: b.name for a, b in paired(old, new, [on_the_wire]) if a and b}


def _added(new: Attribute, is_in_use: bool) -> Difference:
    if new.flag is Flag.REQUIRED and is_in_use:
        message = say("It is new and required, so existing configurations are refused.")
        return Difference("required-attribute-added", message, {"flag": "optional"}, about="flag")
    message = say(f"It is a new {decisions.FLAG_WORDS[new.flag]} {{}}.", new.type_name)
    return Difference("attribute-added", message)


def _differences(old: Attribute, new: Attribute, was_reachable: bool) -> Iterator[Difference]:
    yield from _renames(old, new)
    decided = [
        *decisions.flag_changes(old, new, was_reachable),
        *decisions.secrecy_changes(old, new),
    ]
    is_input = old.flag.is_settable and new.flag.is_settable
    if is_input:
        decided += decisions.replace_changes(old, new)
    yield from decided
    if old.type_name != new.type_name:
        yield _retyped(old, new)
    else:
        yield from decisions.default_changes(old, new)
    yield from _syntax_changes(old, new)
    if is_input and _stored(old) == _stored(new):
        yield from validation.check_changes(old, new)
        yield from validation.variant_changes(old, new, new_names(old.attributes, new.attributes))
        yield from _pulumi_enum(old, new)
    # What only an input has comes and goes with the flag.
    explained = {d.about for d in decided} | (set() if is_input or not decided else {"replace"})
    yield from decisions.evidence_changes(old, new, explained)
    yield from wording(old, new)
    yield from other_changes(_with_implied_changes(old, new, decided), new, _CLASSIFIED)


def _with_implied_changes(old: Attribute, new: Attribute, decided: list[Difference]) -> Attribute:
    """With the changes that merely follow from a decision or a type, whose own entry says more."""
    names = {"stable"} if old.flag is not new.flag else set()
    if _kind_of_input(old) != _kind_of_input(new):
        names.add("has_server_default")
    if old.flag is not new.flag and Flag.REQUIRED in (old.flag, new.flag):
        names |= {"in_every_update", "null_when_unset"}
    if old.flag is not new.flag or old.in_every_update != new.in_every_update:
        names.add("clear")
    if old.type_name != new.type_name:
        names.add("clear")
    if old.flag.is_settable != new.flag.is_settable or any(d.rule in _OF_CHANGE for d in decided):
        names |= _OF_UPDATES
        # Whether it is read back follows from no decision.
        if ("read" in old.carried_by) == ("read" in new.carried_by):
            names.add("carried_by")
    following = {name: getattr(new, name) for name in names}
    return replace(old, **following) if following else old


def _renames(old: Attribute, new: Attribute) -> Iterator[Difference]:
    if old.name != new.name:
        message = say("It is renamed from {}.", old.name)
        is_lost = old.name not in new.former_names
        yield Difference("attribute-renamed", message, {"name": old.name}, needs_upgrade=is_lost)
    elif old.pulumi_name != new.pulumi_name:
        before, after = old.pulumi_name or "id", new.pulumi_name or "id"
        yield Difference(
            "pulumi-renamed", say("In Pulumi it was {}, and is now {}.", before, after)
        )
    # A change of flag or of type has its own entry.
    is_same_kind = (old.flag, old.type_name) == (new.flag, new.type_name)
    if is_same_kind and old.pulumi_type != new.pulumi_type:
        yield Difference("pulumi-renamed", say("Its Pulumi output type has a new name."))


def _syntax_changes(old: Attribute, new: Attribute) -> Iterator[Difference]:
    if old.block != new.block:
        message = say("It is now a block." if new.block else "It is no longer a block.")
        yield Difference("syntax-changed", message, {"block": old.block})
    if old.wrapped_in != new.wrapped_in and old.type is new.type:
        places = (f"in a {a.wrapped_in}" if a.wrapped_in else "alone" for a in (old, new))
        message = say("The object was {}, and is now {}.".format(*places))
        keep = {"wrapped_in": old.wrapped_in.value} if old.wrapped_in else {}
        yield Difference("syntax-changed", message, keep)


def _stored(attribute: Attribute) -> list[Type]:
    return [_IN_STATE.get(kind, kind) for kind in (attribute.type, *attribute.elements)]


def _retyped(old: Attribute, new: Attribute) -> Difference:
    message = say("The type was {}, and is now {}.", old.type_name, new.type_name)
    is_reordered = {old.type, new.type} == {Type.LIST, Type.SET} and old.elements == new.elements
    is_scalar = old.type.is_scalar and (new.type.is_scalar or new.type is Type.JSON)
    keep = {"type": old.type.value} if is_reordered or is_scalar or old.type is Type.JSON else {}
    if old.type_name.replace("integer", "number") == new.type_name:
        return Difference("pulumi-type-changed", message, keep, keywords=("type",))
    needs_upgrade = _stored(old) != _stored(new)
    return Difference("type-changed", message, keep, needs_upgrade, keywords=("type",))


def _pulumi_enum(old: Attribute, new: Attribute) -> Iterator[Difference]:
    before, after = (
        dict(zip(values, member_names("", values, ()), strict=True))
        for values in (enum_values(old), enum_values(new))
    )
    if before and not after:
        yield Difference(
            "pulumi-type-changed", say("Its Pulumi enum type is gone."), keywords=("enum",)
        )
    elif renamed := [name for value, name in before.items() if after.get(value, name) != name]:
        message = say("Its Pulumi enum's member {} has a new name.", listed(renamed))
        yield Difference("pulumi-renamed", message, keywords=("enum",))


def _kind_of_input(attribute: Attribute) -> tuple[object, ...]:
    """What the guess at a server default rests on."""
    is_read = "read" in attribute.carried_by
    return attribute.flag, attribute.type_name, attribute.sensitive, attribute.reference, is_read
