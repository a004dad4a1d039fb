"""Where a read shows a parent that only the create's path names, so that an import recovers it."""

from providergen.graph.identifiers import MemberPath, dig
from providergen.graph.payloads import is_group_name
from providergen.naming import fold, words
from providergen.spec import Kind, Parameter, Schema
from providergen.vocabulary.identifiers import GENERIC_IDENTIFIERS
from providergen.vocabulary.paths import OWNER_NOUNS


def parent_in_read(parameter: Parameter, label: str, stored: Schema) -> MemberPath:
    """`project.id` or `metadata.project_id`, for a parameter whose `label` is `project_id`.

    The parameter must say which of the parent's keys it takes. Another would be planned as a move.
    """
    *noun, key = words(label)
    takes_either = "or" in (*words(parameter.name), *words(parameter.description))
    if not noun or key not in GENERIC_IDENTIFIERS or takes_either:
        return ()
    members = [member.name for member in stored.properties.values()]
    names = ["".join(noun), *_spelt_out(noun, members)]
    ways = [way for name in names for way in ([name, key], [name + key])]
    ways += [[group, label] for group in members if is_group_name(group)]
    for way in filter(None, (dig([stored], steps) for steps in ways)):
        if parameter.schema.kind in (Kind.STRING, way[-1].schema.kind):
            return way
    bare = dig([stored], names[:1])
    return bare if bare and key == "id" and _is_same_sort_of_id(parameter, bare) else ()


def names_an_owner(parameter: Parameter) -> bool:
    """As `{org}` and `{owner}` do, and `{org_id}` does not."""
    return fold(parameter.name) in OWNER_NOUNS and parameter.schema.kind is Kind.STRING


def _spelt_out(noun: list[str], members: list[str]) -> list[str]:
    """`organization` for `org`. A word that only adds an ending, as `owner` does, is another."""
    short = fold("".join(noun))
    firsts = {words(name)[0] for name in members if words(name)}
    return sorted(word for word in firsts if word.startswith(short) and len(word) > len(short) + 4)


def _is_same_sort_of_id(parameter: Parameter, way: MemberPath) -> bool:
    """A bare `project` may be a name or a URL, unless both are numbers or UUIDs."""
    ours, theirs = parameter.schema, way[-1].schema
    return ours.kind is theirs.kind is Kind.INTEGER or ours.format == theirs.format == "uuid"
