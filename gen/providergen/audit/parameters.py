"""Which published attribute fills which parameter. A wrong pair would address another object, so
where the names leave a doubt there is no pair."""

from collections.abc import Sequence

from providergen.audit.published import Member
from providergen.model import Attribute, Flag, Resource
from providergen.naming import fold, singular, words
from providergen.vocabulary.identifiers import KIND_OF_IDENTIFIER

_SHORTEST_ABBREVIATION = 3


def given_parameters(resource: Resource) -> dict[str, str]:
    """The attributes that users must give before any response exists, each with its parameter."""
    arguments = resource.first.arguments if resource.first else ()
    return {a.attribute: a.name for a in arguments if a.attribute and a.location == "path"}


def claimed_parameters(
    theirs: Sequence[Member], ours: Sequence[Attribute], resource: Resource
) -> dict[str, Attribute]:
    """A required attribute with a parameter's name fills that, even where the id that the server
    assigns has the name too: in `/zones/{id}/records`, the `id` that users set is the zone's."""
    by_name, required = {a.name: a for a in ours}, [m for m in theirs if m.flag is Flag.REQUIRED]
    pairs = {}
    for name, parameter in given_parameters(resource).items():
        if name not in by_name or any(member.name == name for member in theirs):
            continue
        for member in (member for member in required if fold(member.name) == fold(parameter)):
            rival = by_name.get(member.name)
            is_assigned = rival and rival.name in resource.identity and rival.flag != Flag.REQUIRED
            if not rival or not rival.flag.is_settable or is_assigned:
                pairs[member.name] = by_name[name]
    return pairs


def renamed_parameters(
    theirs: Sequence[Member], ours: Sequence[Attribute], resource: Resource
) -> dict[str, Attribute]:
    """Such as `connection_uuid` for `connectionId`, and `repository` for `repo`."""
    given = given_parameters(resource)
    arguments = [argument for call in resource.calls for argument in call.arguments]
    fits = {}
    for attribute in (a for a in ours if a.name in given or a.name in resource.identity):
        names = {attribute.name, *(a.name for a in arguments if a.attribute == attribute.name)}
        is_own = (attribute.name,) == resource.identity[-1:] and (
            attribute.name not in given or "create" not in resource.operations
        )
        fits[attribute.name] = attribute, [
            member
            for member in theirs
            if member.layers in (("string",), ("number",))
            and (member.is_input if attribute.name in given else member.flag is not Flag.REQUIRED)
            and any(_is_same(member.name, name, resource.name if is_own else "") for name in names)
        ]
    wanted = [member.name for _, members in fits.values() for member in members]
    return {
        members[0].name: attribute
        for attribute, members in fits.values()
        if len(members) == 1 and wanted.count(members[0].name) == 1
    }


def _is_same(published: str, ours: str, own_noun: str) -> bool:
    """A name never stands for an id. With an `own_noun`, `uuid` is as good as `router_uuid`."""
    (a, a_kind), (b, b_kind) = _parts(published), _parts(ours)
    if a_kind and b_kind and a_kind != b_kind:
        return False
    own = {"", singular(fold(own_noun)), *words(own_noun)[-1:]} if own_noun else set()
    if a in own and b in own:
        return a_kind == b_kind
    short, long = sorted((a, b), key=len)
    is_one_word = len(words(published)) - bool(a_kind) == len(words(ours)) - bool(b_kind) == 1
    is_abbreviated = is_one_word and len(short) >= _SHORTEST_ABBREVIATION and long.startswith(short)
    return bool(short) and (short == long or is_abbreviated)


def _parts(name: str) -> tuple[str, str]:
    """What it names, and by what kind of value if it says."""
    *head, last = words(name) or ("",)
    return (
        ("".join(head), KIND_OF_IDENTIFIER[last])
        if last in KIND_OF_IDENTIFIER
        else (fold(name), "")
    )
