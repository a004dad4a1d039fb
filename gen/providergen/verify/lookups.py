"""The data sources that show a resource: what to ask them, and whether they found it."""

from providergen.document import dig
from providergen.model import Resource, Type, walk
from providergen.values.leaves import leaves
from providergen.values.samples.nesting import Values
from providergen.values.samples.sampler import Sampler
from providergen.verify.trials import StepProblem
from providergen.verify.verified_resource import VerifiedResource


def arguments(subject: VerifiedResource, source: Resource, state: Values) -> Values:
    """Each parameter gets the value that the resource gives it in the same call."""
    read, values = source.calls[0], Sampler().sample(source.attributes)
    for call in subject.resource.calls:
        if (call.method, call.path) == (read.method, read.path):
            own = {a.name: a.attribute for a in call.arguments if a.attribute}
            for theirs in (a for a in read.arguments if a.attribute and a.name in own):
                value = dig(state, own[theirs.name].split("."))
                if value is not None:
                    values[str(theirs.attribute)] = value
    return values


def must_find(
    subject: VerifiedResource, source: Resource, asked: Values, result: Values, state: Values
) -> list[StepProblem]:
    """The result has to hold a string or an id of the resource, if it has a place for one."""
    found = [value for name, value in result.items() if name not in asked]
    if source.calls[0].returns_list and not any(isinstance(v, list | str) and v for v in found):
        return [StepProblem(None, f"it lists nothing, though there is a {subject.name}.")]
    shown = {a.wire_name for _, a in walk(source.attributes) if a.flag.is_computed}
    telling = {
        str(state[a.name])
        for a in subject.resource.attributes
        if a.wire_name in shown and "read" in a.carried_by and state.get(a.name) not in (None, "")
        if a.name in subject.resource.identity or (a.type is Type.STRING and not a.flag.is_computed)
        if not a.sensitive and not a.checks.enum
    } - set(map(str, asked.values()))
    if telling and telling.isdisjoint(map(str, leaves(found))):
        return [StepProblem(None, f"its result does not hold the {subject.name} that was created.")]
    return []
