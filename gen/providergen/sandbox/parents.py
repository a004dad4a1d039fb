"""Which resources can be probed, and which other objects each one needs."""

from collections.abc import Sequence
from typing import NamedTuple

from providergen.graph import Route
from providergen.infer.coherence import descendants
from providergen.model import Operation, Resource, Type
from providergen.naming import fold, is_id, words
from providergen.sandbox.inputs import Input
from providergen.sandbox.probed_resource import ProbedResource


class Need(NamedTuple):
    parent: str
    paths: dict[str, str]
    """For each of the child's attributes, the parent's that has its value."""
    is_above: bool
    """Whether the child's path lies under the parent's."""


def why_skipped(probed: ProbedResource) -> str:
    """Empty, or what makes it unsafe to probe unasked."""
    resource = probed.resource
    if not resource.operations["delete"]:
        return "it has no delete"
    read = resource.operations["read"]
    is_listed = read is not None and read.returns_list
    has_own = any(f.is_identifier for f in descendants(probed.root) if f.path in resource.identity)
    return "" if has_own or is_listed else "it is a singleton"


def needs_of(probed: ProbedResource, resources: Sequence[Resource]) -> list[Need]:
    others = [other for other in resources if other.name != probed.resource.name]
    above = _above(probed, others)
    supplied = above.paths.keys() if above else ()
    found = [above] if above else []
    for each in probed.all:
        is_needed = all(part.is_needed for part in (each, *each.ancestors))
        if is_needed and each.given is None and not each.is_in_sample and each.path not in supplied:
            found += filter(None, [_referred_to(each, others)])
    return found


def unsupplied(probed: ProbedResource) -> list[Input]:
    """The parameters that name something else, for which a made-up value would be a shot in the
    dark."""
    create = probed.resource.operations["create"]
    assert create
    paths = [a.attribute for a in create.arguments if a.location == "path" and a.attribute]
    inputs = [probed.by_path[path] for path in paths if path in probed.by_path]
    return [each for each in inputs if each.given is None and not each.field.is_identifier]


def _above(probed: ProbedResource, others: Sequence[Resource]) -> Need | None:
    """The resource whose read is the start of this one's create, up to its last open parameter."""
    create, open_paths = probed.resource.operations["create"], {e.path for e in unsupplied(probed)}
    assert create
    mine = _parameters(create)
    ends = [index for index, path in mine.items() if path in open_paths]
    template = Route.of(create.path).template[: max(ends, default=-1) + 1]
    if ends:
        for other in others:
            for call in filter(None, (other.operations["read"], other.operations["delete"])):
                if Route.of(call.path).template == template and not call.returns_list:
                    theirs = _parameters(call)
                    paths = {mine[index]: path for index, path in theirs.items() if index in mine}
                    return Need(other.name, paths, is_above=True)
    return None


def _parameters(call: Operation) -> dict[int, str]:
    """The attribute that fills each segment."""
    segments = [segment for segment in call.path.split("/") if segment]
    return {
        index: argument.attribute
        for index, segment in enumerate(segments)
        for argument in call.arguments
        if argument.attribute and argument.location == "path" and f"{{{argument.name}}}" in segment
    }


def _referred_to(each: Input, others: Sequence[Resource]) -> Need | None:
    """By a reference's id, or by a name such as `project_id` or `project_name`."""
    holder, name = each.parent, ""
    if each.attribute.type not in (Type.STRING, Type.INTEGER) or each.field.is_in_collection:
        return None
    if (
        holder
        and holder.attribute.reference
        and each.field.wire_name == holder.field.referring_member
    ):
        name = holder.attribute.reference
    elif is_id(each.attribute.name) or each.field.words[1:][-1:] == ("name",):
        name = "".join(words(each.attribute.name)[:-1])
    other = next((other for other in others if name and fold(other.name) == fold(name)), None)
    if other is None or not other.identity:
        return None
    own = [a.name for a in other.attributes if fold(a.name) == each.field.words[-1]]
    return Need(other.name, {each.path: (*own, other.identity[-1])[0]}, is_above=False)
