"""A published resource and one of ours, walked side by side."""

from collections.abc import Iterator
from dataclasses import dataclass

from providergen.model import Attribute, Flag, Resource, Type
from providergen.review.audit.pairing import pair_attributes
from providergen.review.audit.published import Member

_IN_TERRAFORM = {Type.INTEGER: "number", Type.BOOLEAN: "bool", Type.JSON: "string"}


@dataclass(frozen=True)
class Counterparts:
    """One of the two may be absent."""

    theirs: Member | None
    ours: Attribute | None
    path: str
    """As published."""
    our_path: str
    our_holder: str


def counterparts(theirs: Member, ours: Resource) -> Iterator[Counterparts]:
    """Each before its members. `timeouts`, and an `id` that is not the API's, are left out."""
    own = {attribute.name for attribute in ours.attributes if attribute.wire_name}
    plumbing = {"timeouts"} - own
    if "id" not in own or any(m.name == "id" and _is_sdks_id(m) for m in theirs.members):
        plumbing.add("id")
    members = tuple(member for member in theirs.members if member.name not in plumbing)
    attributes = tuple(a for a in ours.attributes if a.name not in plumbing)
    return _walk(members, attributes, "", "")


def _is_sdks_id(member: Member) -> bool:
    """SDKv2 gives every resource this one, whatever its author wrote."""
    return member.flag is Flag.OPTIONAL_COMPUTED and member.layers == ("string",)


def _walk(
    members: tuple[Member, ...], attributes: tuple[Attribute, ...], prefix: str, holder: str
) -> Iterator[Counterparts]:
    pairs = pair_attributes(members, attributes)
    for member in members:
        ours = pairs.get(member.name)
        path, our_path = prefix + member.name, _joined(holder, (ours or member).name)
        yield Counterparts(member, ours, path, our_path, holder)
        if ours and ours.attributes and member.layers[-1] == "object":
            yield from _walk(member.members, ours.attributes, f"{path}.", our_path)
    paired = {attribute.name for attribute in pairs.values()}
    for ours in attributes:
        if ours.name not in paired:
            yield Counterparts(None, ours, prefix + ours.name, _joined(holder, ours.name), holder)


def _joined(holder: str, name: str) -> str:
    return f"{holder}.{name}" if holder else name


def layers(ours: Attribute) -> tuple[str, ...]:
    """Our type as Terraform's schema spells it."""
    return tuple(_IN_TERRAFORM.get(kind, kind.value) for kind in (ours.type, *ours.elements))


def differ_in_order(theirs: Member, ours: Attribute) -> bool:
    """Whether one is a list and the other a set, of the same elements."""
    outer, *inner = layers(ours)
    return {theirs.layers[0], outer} == {"list", "set"} and list(theirs.layers[1:]) == inner


def possible_flags(theirs: Member) -> tuple[Flag, ...]:
    """The schema does not say whether an optional block is Computed too."""
    if theirs.flag is None:
        return Flag.REQUIRED, Flag.OPTIONAL, Flag.OPTIONAL_COMPUTED
    if theirs.is_block and theirs.flag is Flag.OPTIONAL:
        return Flag.OPTIONAL, Flag.OPTIONAL_COMPUTED
    return (theirs.flag,)
