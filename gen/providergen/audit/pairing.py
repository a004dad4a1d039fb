"""Which published resource or attribute is which of ours."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from providergen.audit.parameters import claimed_parameters, respelt_parameters
from providergen.audit.published import Member
from providergen.model import Attribute, Resource
from providergen.naming import fold, singular, words

# The share of the published attributes that ours must have too.
_WITH_A_LIKE_NAME = 0.3
_WITH_ANY_NAME = 0.7
_FEWEST_WITH_ANY_NAME = 5


def pair_resources(
    theirs: Sequence[Member], ours: Sequence[Resource], known: Mapping[str, Resource] = {}
) -> dict[str, Resource]:
    """By the published name. Equal names pair first, then the data sources that are named after
    `known` pairs of resources, then the likest names and attributes."""
    by_name = {fold(resource.name): resource for resource in ours}
    pairs = {t.name: by_name.pop(fold(t.name)) for t in theirs if fold(t.name) in by_name}
    for member in (member for member in theirs if member.name not in pairs):
        if key := _named_after(member.name, known, by_name):
            pairs[member.name] = by_name.pop(key)
    scored = [
        (score, member.name, key)
        for member in theirs
        if member.name not in pairs
        for key, resource in by_name.items()
        if (score := _likeness(member, resource))
    ]
    for _, name, key in sorted(scored, key=lambda found: -found[0]):
        if name not in pairs and key in by_name:
            pairs[name] = by_name.pop(key)
    return pairs


def _named_after(name: str, known: Mapping[str, Resource], free: dict[str, Resource]) -> str | None:
    if name in known:
        return next((key for key, ours in free.items() if ours.name == known[name].name), None)
    one = known.get(singular(name))
    lists = (
        key for key, ours in free.items() if one and ours.name != one.name == singular(ours.name)
    )
    return next(lists, None)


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


_SPELLINGS: tuple[Callable[[str, Attribute], bool], ...] = (
    lambda name, ours: name == ours.name,
    lambda name, ours: fold(name) == fold(ours.name),
    lambda name, ours: fold(name) == fold(ours.wire_name or ""),
    # A block that may repeat is usually named in the singular.
    lambda name, ours: ours.type.is_collection and singular(name) == singular(ours.name),
)


def pair_attributes(theirs: Sequence[Member], ours: Sequence[Attribute]) -> dict[str, Attribute]:
    """By the published name."""
    pairs: dict[str, Attribute] = {}
    free = {attribute.name: attribute for attribute in ours}
    for is_spelling in _SPELLINGS:
        for member in (member for member in theirs if member.name not in pairs):
            if found := next((a for a in free.values() if is_spelling(member.name, a)), None):
                pairs[member.name] = free.pop(found.name)
    return pairs


def pair_top_level(
    theirs: Sequence[Member], ours: Sequence[Attribute], resource: Resource
) -> dict[str, Attribute]:
    """The same, but what addresses the resource is paired by its part in the path too."""
    pairs = claimed_parameters(theirs, ours, resource)
    for more in (pair_attributes, partial(respelt_parameters, resource=resource), _items):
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
