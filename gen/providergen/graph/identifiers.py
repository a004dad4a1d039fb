"""Finds the field that holds an identifier, which a path seldom calls by the field's name."""

from providergen.graph.lifecycle import Lifecycle
from providergen.graph.routes import ANY
from providergen.naming import ID_WORDS, fold, is_id, words
from providergen.spec import Kind, Mark, Parameter, Property, Schema
from providergen.vocabulary.descriptions import SAYS_DEPRECATED
from providergen.vocabulary.identifiers import (
    GENERIC_IDENTIFIERS,
    IDENTIFYING_GROUPS,
    KEY_NAMES,
    SAYS_IDENTIFIES,
)

_DEEPEST_SCOPE = 3

MemberPath = tuple[Property, ...]


def dig(schemas: list[Schema], steps: list[str]) -> MemberPath:
    """The way to a scalar field, by names in any spelling."""
    way: list[Property] = []
    for step in steps:
        alike: list[Property] = []
        for schema in schemas:
            alike += schema.by_fold.get(fold(step), ())
        if not alike:
            return ()
        found = next((member for member in alike if member.name == step), alike[0])
        way.append(found)
        schemas = [found.schema]
    return tuple(way) if way and any(kind.is_scalar for kind in way[-1].schema.kinds) else ()


def own_field(
    parameter: Parameter, lifecycle: Lifecycle, schemas: list[Schema], chosen_by_user: bool
) -> MemberPath:
    """The field behind the parameter that tells a resource from its siblings."""
    endings = _endings(parameter, lifecycle.noun, schemas)
    if chosen_by_user:
        # Beside a `{thingId}` that the user picks, the server often has an `id` of its own.
        ways = [[name] for name in endings if name == endings[0] or name not in ID_WORDS]
    else:
        ways = [[name] for name in _assigned_names(parameter, lifecycle, endings, schemas)]
        ways[1:1] = _named_within(parameter, schemas)
        # Where the spec describes no response, the id may well be in it.
        is_described = not lifecycle.read or bool(lifecycle.returned and lifecycle.returned.names)
        if is_described and not (lifecycle.create and lifecycle.create.returns_location):
            ways += _last_resorts(parameter, lifecycle, schemas)
    of_parents = _names_of_parents(parameter, lifecycle)
    ways = [way for way in ways if fold("".join(way)) not in of_parents]
    known = set() if chosen_by_user else _always_known(lifecycle)

    def doubt(way: MemberPath) -> tuple[bool, bool]:
        wrong_type = parameter.schema.kind is Kind.INTEGER and way[-1].schema.kind is Kind.STRING
        return wrong_type, fold(way[0].name) not in known

    found = min(filter(None, (dig(schemas, way) for way in ways)), key=doubt, default=())
    # An id beside the reply's envelope is the one to use, whatever other id is inside.
    beside = {fold(m.name) for m in lifecycle.reply.siblings} if lifecycle.reply else set()
    is_other = found and fold(found[-1].name) not in {"id", *map(fold, endings)}
    return () if "id" in beside and is_other and found[-1].name in ID_WORDS else found


def _named_within(parameter: Parameter, schemas: list[Schema]) -> list[list[str]]:
    """`{spec.code}` says where it is, and `metadata.name` fills `{name}` better than an id does."""
    if "." in parameter.name:
        return [parameter.name.split(".")]
    if _means_an_id(parameter.name) or any(fold(parameter.name) in s.by_fold for s in schemas):
        return []
    return [[group, parameter.name] for group in IDENTIFYING_GROUPS]


def _names_of_parents(parameter: Parameter, lifecycle: Lifecycle) -> set[str]:
    """The folded names under which a body repeats what the path says of its parents."""
    route = lifecycle.item_route
    nouns = route.parents | lifecycle.route.parents
    names = {fold(noun) + word for noun in nouns for word in GENERIC_IDENTIFIERS}
    names |= {fold(name) for name, _ in route.parameters[:-1]} - GENERIC_IDENTIFIERS
    # `POST /users/{id}/friends` with a `user_id` in its body names another user.
    sent = lifecycle.created.names if lifecycle.created else set()
    return names - (sent & {fold(parameter.name), *KEY_NAMES})


def key_in_list(parameter: Parameter, known: MemberPath, lifecycle: Lifecycle) -> MemberPath:
    """For `PUT /groups/{id}/members/{user_id}`, the `id` of a user in the list of members.

    Empty where the read is no list, or its elements have the field that is already `known`.
    """
    stored = lifecycle.stored
    if not stored or not stored.array or dig([stored.schema], [member.name for member in known]):
        return ()
    schemas, parts = [stored.schema], words(parameter.name)
    # Beside `user.id`, an element's own `id` is that of the membership.
    if nested := dig(schemas, ["_".join(parts[:-1]), *parts[-1:]]):
        return nested
    ways = [[name] for name in _endings(parameter, lifecycle.noun, schemas)]
    ways += [[m.name] for m in stored.schema.properties.values() if words(m.name)[-1:] == parts]
    ways += [[name] for name in fallbacks(parameter)]
    return next(filter(None, (dig(schemas, way) for way in ways)), ())


def sent_anywhere(parameter: Parameter, lifecycle: Lifecycle) -> MemberPath:
    """The one field of the create that gives a scope, as `spec.environment.id` does."""
    if not lifecycle.created or fold(parameter.name) in GENERIC_IDENTIFIERS:
        return ()
    name = fold(parameter.name.lower().removeprefix("x-"))
    by_id = _only_field(lifecycle.created.schema, {name, *(name + word for word in ID_WORDS)})
    return by_id or _only_field(lifecycle.created.schema, {name + key for key in KEY_NAMES})


def _only_field(schema: Schema, spellings: set[str]) -> MemberPath:
    """At the least depth that has any."""
    level: list[MemberPath] = [(member,) for member in schema.properties.values()]
    for _ in range(_DEEPEST_SCOPE):
        scalars = [way for way in level if way[-1].schema.kind.is_scalar]
        found = [way for way in scalars if not spellings.isdisjoint(_tails(way))]
        if found:
            return found[0] if len(found) == 1 else ()
        objects = [way for way in level if way[-1].schema.kind is Kind.OBJECT]
        level = [(*way, m) for way in objects for m in way[-1].schema.properties.values()]
    return ()


def _tails(way: MemberPath) -> list[str]:
    return ["".join(fold(member.name) for member in way[-size:]) for size in (1, 2, 3)]


def sent_alike(parameter: Parameter, lifecycle: Lifecycle) -> MemberPath:
    """The one required field that ends as the parameter does: `entity_type` for `{link_type}`."""
    last = words(parameter.name)[-1:]
    if not lifecycle.created or not last or last[0] in GENERIC_IDENTIFIERS:
        return ()
    members = lifecycle.created.schema.properties.values()
    alike = [m for m in members if m.required and words(m.name)[-1:] == last]
    return (alike[0],) if len(alike) == 1 and alike[0].schema.kind.is_scalar else ()


def _always_known(lifecycle: Lifecycle) -> set[str]:
    """The fields that have a value after every create."""
    sent = lifecycle.created.schema.properties.values() if lifecycle.created else ()
    required = {fold(m.name) for m in sent if m.required and m.schema.format != "binary"}
    return required | (lifecycle.returned.names if lifecycle.returned else set())


def _endings(parameter: Parameter, noun: str, schemas: list[Schema]) -> list[str]:
    """`{team_slug}` gives team_slug and slug. Words may run together: `{filepath}` gives path."""
    parts, whole = words(parameter.name), fold(parameter.name)
    endings = ["_".join(parts[start:]) for start in range(len(parts))]
    members = {name for schema in schemas for name in schema.by_fold}
    for name in sorted(members - set(map(fold, endings)), key=len, reverse=True):
        is_telling = len(name) > 3 and name not in GENERIC_IDENTIFIERS
        if whole == fold(noun) + name or (is_telling and whole.endswith(name)):
            endings.append(name)
    return endings


def _assigned_names(
    parameter: Parameter, lifecycle: Lifecycle, endings: list[str], schemas: list[Schema]
) -> list[str]:
    """The likeliest first."""
    parts, described = words(parameter.name), words(parameter.description)
    names, noun = endings[:1], lifecycle.noun
    if parameter.schema.format == "uuid" or "uuid" in described:
        names.append("uuid")
    # A bare `{customer}` is the id if that is text too, unless it is described as a name
    # or follows its owner, as in `{owner}/{repo}`.
    has_text_id = any(member.schema.kind is Kind.STRING for member in dig(schemas, ["id"]))
    is_bare = fold(parameter.name) == fold(noun) and not set(described).intersection(KEY_NAMES)
    follows_owner = lifecycle.item_route.template[-2:] == (ANY, ANY)
    if parts[:2] == ("id", "or") or (is_bare and has_text_id and not follows_owner):
        names.append("id")
    # For `{external_team_id}`, a `team_id` may be any team's, and `id` is the object's own.
    names += [name for name in endings[1:] if name in ID_WORDS]
    names += [*endings[1:], *(["number"] if parts[-1:] == ("index",) else [])]
    return names + [name for bare in fallbacks(parameter) for name in (bare, f"{noun}_{bare}")]


def _last_resorts(
    parameter: Parameter, lifecycle: Lifecycle, schemas: list[Schema]
) -> list[list[str]]:
    """Where no field is named like the parameter or like an identifier."""
    names = {member.name for schema in schemas for member in schema.properties.values()}
    last = "".join(words(parameter.name)[-1:])
    ways = [[group, name] for name in (last, *fallbacks(parameter)) for group in IDENTIFYING_GROUPS]
    # `{name}` may be the one field that ends so, such as `remote_name`.
    longer = [name for name in names if words(name)[-1:] == words(parameter.name)]
    if len(longer) > 1:
        longer = [name for name in longer if not _is_deprecated(name, schemas)]
    if len(longer) == 1 and not _means_an_id(parameter.name):
        ways.append(longer)
    ways += [["ip"], ["address"]] if last in ("ip", "ipv4", "ipv6") else []
    if _means_an_id(parameter.name):
        members = (member for schema in schemas for member in schema.properties.values())
        ways += [[member.name] for member in members if _is_said_to_identify(member, lifecycle)]
    has_an_id = any(map(_means_an_id, names))
    if parameter.schema.kind is Kind.STRING and last == "id" and not has_an_id:
        # What the server makes up is likelier to be unique than what the user types.
        sent = lifecycle.created.names if lifecycle.created else set()
        ways += [[name] for name in sorted(KEY_NAMES, key=lambda name: name in sent)]
    return ways


def _is_deprecated(name: str, schemas: list[Schema]) -> bool:
    members = filter(None, (schema.member(name) for schema in schemas))
    return any(
        member.marked(Mark.DEPRECATED) or SAYS_DEPRECATED.match(member.schema.description)
        for member in members
    )


def _is_said_to_identify(member: Property, lifecycle: Lifecycle) -> bool:
    """As "Identifies the key" does, and "The id of the key's owner" does not."""
    description = member.schema.description.lower()
    said = SAYS_IDENTIFIES.match(description)
    if not said or description[said.end() :].startswith("'"):
        return False
    return words(said["what"])[-1:] in ((), words(lifecycle.noun)[-1:])


def _means_an_id(name: str) -> bool:
    return is_id(name) or words(name)[-1:] == ("identifier",)


def fallbacks(parameter: Parameter) -> tuple[str, ...]:
    if parameter.schema.kind is Kind.INTEGER or _means_an_id(parameter.name):
        return ID_WORDS
    return (*KEY_NAMES, *ID_WORDS)


def identifier_of(schema: Schema, kind: Kind) -> Property | None:
    """The member of an object that a bare value of this kind stands for."""
    names = (*ID_WORDS, "value", *KEY_NAMES)
    members = (member for name in names if (member := schema.member(name)))
    return next((member for member in members if kind in member.schema.kinds), None)
