"""What adoption had to guess, for the maintainer to check against the provider's old code."""

from collections.abc import Iterator
from typing import NamedTuple

from providergen.pipeline import Build
from providergen.review.audit.counterparts import counterparts
from providergen.review.audit.findings import Pair, pairs
from providergen.review.audit.parameters import given_parameters
from providergen.review.audit.published import Published
from providergen.review.sentence import Sentence, say


class Check(NamedTuple):
    resource: str
    attribute: str
    message: Sentence


def checks(published: Published, before: Build, adopted: Build) -> Iterator[Check]:
    written = before.config.settings.provider.attributes
    for name, entry in adopted.config.settings.provider.attributes.items():
        if name not in written and entry.declare:
            yield Check("provider", name, say("It has no effect until a hook reads it."))
        elif name not in written and entry.sets:
            yield Check("provider", name, say("It is taken to be the {}.", entry.sets))
    earlier = {id(pair.theirs): pair.ours for pair in pairs(published, before)}
    for pair in pairs(published, adopted):
        name = f"{'data.' if pair.section == 'data_sources' else ''}{pair.theirs.name}"
        yield from (Check(name, "id", message) for message in _of_id(pair))
        was = counterparts(pair.theirs, earlier.get(id(pair.theirs), pair.ours))
        known = {both.path: both.ours.name for both in was if both.theirs and both.ours}
        parameters = given_parameters(pair.ours)
        for both in counterparts(pair.theirs, pair.ours):
            ours, holder = both.ours, both.path.rpartition(".")[0]
            if not both.theirs or not ours or (holder and holder not in known):
                continue
            is_declared = ours.may_be_absent and both.path not in known
            if is_declared and ours.flag.is_settable:
                yield Check(
                    name, both.path, say("The spec lacks it. It is sent as {}.", ours.wire_name)
                )
            elif is_declared:
                yield Check(
                    name, both.path, say("The spec lacks it. It is read from {}.", ours.wire_name)
                )
            elif ours.name in parameters and not holder and known.get(both.path) != ours.name:
                yield Check(
                    name, both.path, say("It fills the parameter {}.", parameters[ours.name])
                )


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
