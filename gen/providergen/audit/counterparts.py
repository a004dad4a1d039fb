"""A published resource and one of ours, walked side by side."""

from collections.abc import Container, Iterator
from dataclasses import dataclass

from providergen.audit.pairing import pair_attributes, pair_top_level
from providergen.audit.published import Member
from providergen.model import Attribute, Flag, Resource, Type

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
    own = {a.name for a in ours.attributes if a.wire_name}
    members = tuple(member for member in theirs.members if not is_plumbing(member, own))
    attributes = tuple(a for a in ours.attributes if a.name in own or a.name != "id")
    has_id = any(member.name == "id" for member in theirs.members)
    for both in side_by_side(
        members, attributes, pair_top_level(members, attributes, ours), "", ""
    ):
        if both.theirs or both.our_path != "id" or not has_id:
            yield both


def is_plumbing(member: Member, from_api: Container[str] = ()) -> bool:
    """`from_api` are the names that we give to the API's own fields."""
    is_added = member.name == "timeouts" or (member.name == "id" and not member.is_input)
    return member.is_sdks_id or (is_added and member.name not in from_api)


def side_by_side(
    members: tuple[Member, ...],
    attributes: tuple[Attribute, ...],
    pairs: dict[str, Attribute],
    prefix: str,
    holder: str,
) -> Iterator[Counterparts]:
    for member in members:
        ours = pairs.get(member.name)
        path, our_path = prefix + member.name, _joined(holder, (ours or member).name)
        yield Counterparts(member, ours, path, our_path, holder)
        if ours and layers(ours)[-1] == member.layers[-1] == "object":
            inner = pair_attributes(member.members, ours.attributes)
            yield from side_by_side(member.members, ours.attributes, inner, f"{path}.", our_path)
    paired = {attribute.name for attribute in pairs.values()}
    for ours in attributes:
        if ours.name not in paired:
            yield Counterparts(None, ours, prefix + ours.name, _joined(holder, ours.name), holder)


def _joined(holder: str, name: str) -> str:
    return f"{holder}.{name}" if holder else name


def layers(ours: Attribute) -> tuple[str, ...]:
    """Our type as Terraform's schema spells it."""
    return tuple(_IN_TERRAFORM.get(kind, kind.value) for kind in ours.terraform_types)


def differ_in_order(theirs: Member, ours: Attribute) -> bool:
    """Whether one is a list and the other a set, of the same elements."""
    outer, *inner = layers(ours)
    return {theirs.layers[0], outer} == {"list", "set"} and list(theirs.layers[1:]) == inner


def possible_flags(theirs: Member) -> tuple[Flag, ...]:
    """The schema does not say whether an optional block is Computed too."""
    if theirs.flag is None:
        return Flag.REQUIRED, Flag.OPTIONAL, Flag.OPTIONAL_COMPUTED
    if theirs.is_block and theirs.flag is Flag.OPTIONAL:
        is_output = not any(member.is_input for member in theirs.members)
        return Flag.OPTIONAL, Flag.OPTIONAL_COMPUTED, *([Flag.COMPUTED] if is_output else [])
    return (theirs.flag,)


def keeps_syntax(theirs: Member, ours: Attribute) -> bool:
    """Whether what users wrote for a published input is still taken."""
    if theirs.name != ours.name or theirs.is_block != ours.block:
        return False
    return ours.block or (
        ours.flag.is_settable and _brackets(theirs.layers) == _brackets(layers(ours))
    )


def _brackets(kinds: tuple[str, ...]) -> list[str]:
    """Terraform converts between the types that are written alike."""
    return [
        {"list": "[", "set": "[", "map": "{", "object": "{"}.get(kind, "") for kind in kinds[:2]
    ]
