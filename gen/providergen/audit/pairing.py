"""Which published resource or attribute is which of ours."""

from collections.abc import Mapping, Sequence
from functools import partial

from providergen.audit.parameters import claimed_parameters, renamed_parameters
from providergen.audit.published import Member
from providergen.model import Attribute, Resource
from providergen.naming import fold, singular, words
from providergen.values.pairing import PairingKey, pair

# The share of the published attributes that ours must have too.
_WITH_A_LIKE_NAME = 0.3
_WITH_ANY_NAME = 0.7
_FEWEST_WITH_ANY_NAME = 5


def pair_resources(
    theirs: Sequence[Member], ours: Sequence[Resource], known: Mapping[str, Resource] = {}
) -> dict[str, Resource]:
    """By the published name. Equal names pair first, then the data sources that are named after
    `known` pairs of resources, then the likest names and attributes."""
    keys: list[PairingKey[Member, Resource]] = [
        (lambda member: fold(member.name), lambda resource: fold(resource.name)),
        (lambda member: _our_name(member.name, known), lambda resource: resource.name),
        (lambda member: _our_singular(member.name, known), _singular_of_list),
    ]
    pairs = {member.name: resource for member, resource in pair(theirs, ours, keys)}
    taken = {resource.name for resource in pairs.values()}
    free = [resource for resource in ours if resource.name not in taken]
    left = [member for member in theirs if member.name not in pairs]
    scored = [(_likeness(member, one), member, one) for member in left for one in free]
    for score, member, resource in sorted(scored, key=lambda found: -found[0]):
        if score and member.name not in pairs and resource.name not in taken:
            pairs[member.name] = resource
            taken.add(resource.name)
    return pairs


def _our_name(name: str, known: Mapping[str, Resource]) -> str | None:
    return known[name].name if name in known else None


def _our_singular(name: str, known: Mapping[str, Resource]) -> str | None:
    """For a published list, our name for the resource that it lists."""
    return None if name in known else _our_name(singular(name), known)


def _singular_of_list(ours: Resource) -> str | None:
    return singular(ours.name) if singular(ours.name) != ours.name else None


def _likeness(theirs: Member, ours: Resource) -> float:
    published = {fold(member.name) for member in theirs.members} - {"id", "timeouts"}
    inferred = {fold(attribute.name) for attribute in ours.attributes} - {"id"}
    shared = len(published & inferred)
    if not shared:
        return 0
    a, b = set(words(theirs.name)), set(words(ours.name))
    if words(theirs.name)[-1:] == words(ours.name)[-1:] and (a <= b or b <= a):
        is_like = shared >= _WITH_A_LIKE_NAME * len(published)
    else:
        is_like = shared >= max(_FEWEST_WITH_ANY_NAME, _WITH_ANY_NAME * len(published | inferred))
    return len(a & b) / len(a | b) + shared / len(published | inferred) if is_like else 0


_SPELLINGS: list[PairingKey[Member, Attribute]] = [
    (lambda theirs: theirs.name, lambda ours: ours.name),
    (lambda theirs: fold(theirs.name), lambda ours: fold(ours.name)),
    (lambda theirs: fold(theirs.name), lambda ours: fold(ours.wire_name or "")),
    # A block that may repeat is usually named in the singular.
    (
        lambda theirs: singular(theirs.name),
        lambda ours: singular(ours.name) if ours.type.is_collection else None,
    ),
]


def pair_attributes(theirs: Sequence[Member], ours: Sequence[Attribute]) -> dict[str, Attribute]:
    """By the published name."""
    return {member.name: attribute for member, attribute in pair(theirs, ours, _SPELLINGS)}


def pair_top_level(
    theirs: Sequence[Member], ours: Sequence[Attribute], resource: Resource
) -> dict[str, Attribute]:
    """The same, but what addresses the resource is paired by its part in the path too."""
    pairs = claimed_parameters(theirs, ours, resource)
    for more in (pair_attributes, partial(renamed_parameters, resource=resource), _items):
        taken = {attribute.name for attribute in pairs.values()}
        left = [member for member in theirs if member.name not in pairs]
        pairs |= more(left, [attribute for attribute in ours if attribute.name not in taken])
    return pairs


def _items(theirs: Sequence[Member], ours: Sequence[Attribute]) -> dict[str, Attribute]:
    """A list's `items`, which a provider calls `data`, `results` or after what it lists."""
    items = next((a for a in ours if a.name == "items" and a.wire_name is None), None)
    lists = [m for m in theirs if m.layers[1:] == ("object",) and items and _overlaps(m, items)]
    return {lists[0].name: items} if items and len(lists) == 1 else {}


def _overlaps(theirs: Member, ours: Attribute) -> bool:
    return len(pair_attributes(theirs.members, ours.attributes)) * 2 > len(theirs.members)
