"""What adoption had to guess, for the maintainer to check against the provider's old code."""

from collections.abc import Iterator
from typing import NamedTuple

from providergen.audit.counterparts import counterparts
from providergen.audit.findings import Pair, pairs
from providergen.audit.parameters import given_parameters
from providergen.audit.published import Published
from providergen.infer.fields import Field, fields_by_path
from providergen.model.sections import TYPE_KINDS
from providergen.pipeline import Build
from providergen.report.sentence import Sentence, say


class AdoptionGuess(NamedTuple):
    resource: str
    attribute: str
    message: Sentence


def checks(published: Published, adopted: Build) -> Iterator[AdoptionGuess]:
    for name, entry in adopted.config.settings.provider.attributes.items():
        if entry.declare:
            yield AdoptionGuess("provider", name, say("It has no effect until a hook reads it."))
        elif entry.sets:
            yield AdoptionGuess("provider", name, say("It is taken to be the {}.", entry.sets))
    for pair in pairs(published, adopted):
        name = TYPE_KINDS[pair.section].prefix + pair.theirs.name
        yield from (AdoptionGuess(name, "id", message) for message in _of_id(pair))
        fields = fields_by_path(adopted.fields(pair.choice))
        parameters = given_parameters(pair.ours)
        for both in counterparts(pair.theirs, pair.ours):
            field = fields.get(both.our_path) if both.theirs and both.ours else None
            message = _of_field(field, parameters) if field else None
            if message:
                yield AdoptionGuess(name, both.path, message)


def _of_field(field: Field, parameters: dict[str, str]) -> Sentence | None:
    """An override with a `reason` has been checked."""
    override = field.override
    if not override or override.reason or not override.sent:
        return None
    if override.name and field.path in parameters:
        return say("It fills the parameter {}.", parameters[field.path])
    is_inside = any(above.override and above.override.declare for above in field.ancestors)
    if not override.declare or is_inside:
        return None
    verb = "sent as" if field.is_settable else "read from"
    return say(f"The spec lacks it. It is {verb} {{}}.", field.wire_name)


def _of_id(pair: Pair) -> Iterator[Sentence]:
    """A schema does not say whether a child's id includes its parent's."""
    identity = pair.ours.identity
    is_added = any(member.is_sdks_id for member in pair.theirs.members)
    if pair.section != "resources" or len(identity) < 2 or not is_added:
        return
    if "id" in identity:
        yield say("It is taken to be the API's own id, without that of the parent.")
    else:
        yield say("Stored ids stay as they are. That of a new resource is {}.", "/".join(identity))
