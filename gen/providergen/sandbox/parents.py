"""Which resources can be probed, and which other objects each one may need."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from providergen.graph import Route
from providergen.infer.fields import descendants
from providergen.model import Operation, Resource, Type
from providergen.naming import ID_WORDS, fold, is_id, singular, words
from providergen.sandbox.inputs import Input
from providergen.sandbox.probed_resource import ProbedResource
from providergen.vocabulary.identifiers import HANDLE_FIELDS, KEY_NAMES, PERSON_NOUNS, PERSON_WORDS

Nouns = Mapping[str, list[Resource]]
"""The resources of each noun."""
_MOST_SUPPLIERS = 3


class Supplier(NamedTuple):
    """A resource whose object fills some of another's inputs."""

    resource: str
    paths: tuple[tuple[str, str], ...]
    """Each of those inputs, with the supplier's attribute that has its value."""
    is_above: bool = False
    """Whether the other's path lies under the supplier's."""
    is_switched_on: bool = False
    """Whether it is created with its switches on, as some parents need to have children."""

    @property
    def inputs(self) -> set[str]:
        return {mine for mine, _ in self.paths}


class Need(NamedTuple):
    suppliers: list[Supplier]
    """Any one of them will do. The likeliest comes first."""
    is_certain: bool
    """If not, it is met only once a create has been refused."""


def why_skipped(probed: ProbedResource) -> str:
    """Empty, or what makes it unsafe to probe unasked."""
    resource = probed.resource
    if not resource.operations["delete"]:
        return "it has no delete"
    read = resource.operations["read"]
    is_listed = read is not None and read.returns_list
    has_own = any(f.is_identifier for f in descendants(probed.root) if f.path in resource.identity)
    return "" if has_own or is_listed else "it is a singleton"


def needs_of(probed: ProbedResource, nouns: Nouns) -> list[Need]:
    others = {
        noun: sorted((r for r in found if r.name != probed.resource.name), key=_depth)
        for noun, found in nouns.items()
    }
    above = _above(probed, [resource for found in others.values() for resource in found])
    needs = [Need(above, is_certain=True)] if above else []
    supplied = above[0].inputs if above else set()
    in_path = _named_in_path(probed, others, supplied)
    needs += [in_path] if in_path else []
    supplied |= in_path.suppliers[0].inputs if in_path else set()
    for input_ in probed.all:
        if input_.given is None and not input_.is_in_sample and input_.path not in supplied:
            needs += filter(None, [_referred_to(input_, others)])
    return [need._replace(suppliers=need.suppliers[:_MOST_SUPPLIERS]) for need in needs]


def unsupplied(probed: ProbedResource) -> list[Input]:
    """The parameters that name something else, for which a made-up value would be a shot in the
    dark."""
    inputs = [probed.by_path.get(path) for path in _parameters(_create(probed.resource)).values()]
    return [
        input_
        for input_ in inputs
        if input_ and input_.given is None and not input_.field.is_identifier
    ]


def _create(resource: Resource) -> Operation:
    create = resource.operations["create"]
    assert create
    return create


def _depth(resource: Resource) -> int:
    """One that needs no parent of its own costs least."""
    return len(_parameters(_create(resource)))


def _parameters(call: Operation) -> dict[int, str]:
    """The attribute that fills each segment."""
    segments = [segment for segment in call.path.split("/") if segment]
    return {
        index: argument.attribute
        for index, segment in enumerate(segments)
        for argument in call.arguments
        if argument.attribute and argument.location == "path" and f"{{{argument.name}}}" in segment
    }


def _above(probed: ProbedResource, others: list[Resource]) -> list[Supplier]:
    """The resources whose read is the longest start of this one's create that has an open
    parameter at its end."""
    create, open_paths = _create(probed.resource), {input_.path for input_ in unsupplied(probed)}
    mine, template = _parameters(create), Route.of(create.path).template
    for end in sorted((index for index, path in mine.items() if path in open_paths), reverse=True):
        found = []
        for other in sorted(others, key=_depth):
            own = filter(None, (other.operations["read"], other.operations["delete"]))
            calls = [call for call in own if Route.of(call.path).template == template[: end + 1]]
            call = next((call for call in calls if not call.returns_list), None)
            if call:
                theirs = _parameters(call).items()
                paths = tuple((mine[index], path) for index, path in theirs if index in mine)
                found.append(Supplier(other.name, paths, is_above=True))
        if found:
            return found
    return []


def _named_in_path(probed: ProbedResource, others: Nouns, supplied: set[str]) -> Need | None:
    """What the last parameters name, as in `PUT /teams/{id}/repos/{org}/{repo}`."""
    create = _create(probed.resource)
    paths = [path for path in _parameters(create).values() if path not in supplied]
    rest = [probed.by_path[path] for path in paths if path in probed.by_path]
    rest = [input_ for input_ in rest if input_.given is None]
    if not rest:
        return None
    found: list[Supplier] = []
    for other in _of_noun(rest[-1], others):
        if len(rest) == 1:
            found += _by_one_value(rest[0], other)
        elif len(other.identity) == len(rest):
            pairs = zip((input_.path for input_ in rest), other.identity, strict=True)
            found.append(Supplier(other.name, tuple(pairs)))
    is_certain = not all(input_.field.is_identifier for input_ in rest)
    return Need(found, is_certain) if found else None


def _referred_to(input_: Input, others: Nouns) -> Need | None:
    """By a reference's id, or by a name such as `project_id`, `project` or `role_names`."""
    holder, leaf = input_.parent, input_.attribute.innermost_type
    if leaf not in (Type.STRING, Type.INTEGER) or input_.attribute.type is Type.MAP:
        return None
    if input_.field.is_identifier or input_.attribute.checks.enum or input_.attribute.deprecated:
        return None
    reference = holder.attribute.reference if holder else None
    if holder and reference and input_.field.wire_name == holder.field.referring_member:
        named = [r for found in others.values() for r in found if r.name == reference]
        is_plain = True
    else:
        named = [] if input_.field.is_in_collection else _of_noun(input_, others)
        is_plain = len(input_.field.words) > 1 and input_.field.words[-1] in (*ID_WORDS, "name")
    found = [supplier for other in named for supplier in _by_one_value(input_, other)]
    is_needed = all(part.is_needed for part in (input_, *input_.ancestors))
    return Need(found, is_certain=is_needed and is_plain) if found else None


def _of_noun(input_: Input, others: Nouns) -> list[Resource]:
    parts = [singular(word) for word in words(input_.attribute.name)]
    if len(parts) > 1 and parts[-1] in (*ID_WORDS, "name", "slug", "key"):
        parts.pop()
    for start in range(len(parts)):
        found = others.get("".join(parts[start:]))
        if found:
            return found
    is_person = not PERSON_WORDS.isdisjoint(parts[-1:])
    return [r for noun in sorted(PERSON_NOUNS) if is_person for r in others.get(noun, ())]


def _by_one_value(input_: Input, other: Resource) -> Iterator[Supplier]:
    """By the attribute that the input is named for, or else by its id or its name."""
    kind = input_.attribute.innermost_type
    own = {fold(a.name): a for a in other.attributes if a.wire_name and a.type.is_scalar}
    last = singular(words(input_.attribute.name)[-1])
    ids = [own[word].name for word in ID_WORDS if word in own][:1]
    names = [own[word].name for word in HANDLE_FIELDS if word in own][:1]
    named = [own[last].name] if last in own and last in (*ID_WORDS, *KEY_NAMES) else []
    if kind is Type.INTEGER:
        likeliest = [*named, *ids, *other.identity[-1:]][:1]
    elif is_id(last):
        likeliest = [*named, *other.identity[-1:], *ids]
    else:
        is_text = [a.name for a in own.values() if a.type is Type.STRING]
        likeliest = [*named, *other.identity[-1:], *names, *ids]
        likeliest.sort(key=lambda path: path not in is_text)
    for path in list(dict.fromkeys(likeliest))[:2]:
        yield Supplier(other.name, ((input_.path, path),))
