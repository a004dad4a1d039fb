"""Everything that an audit finds."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from providergen.audit import verdicts
from providergen.audit.counterparts import Counterparts, counterparts, possible_flags
from providergen.audit.mismatches import SchemaMismatch, mismatches, unstable_sets
from providergen.audit.pairing import pair_resources
from providergen.audit.provider_block import settings
from providergen.audit.published import Member, Published
from providergen.audit.verdicts import AtOdds, Verdict
from providergen.findings import Severity
from providergen.infer.fields import Field, descendants, fields_by_path
from providergen.infer.resources import decided_fields
from providergen.infer.selection import SelectedResource
from providergen.model import Flag, Resource
from providergen.pipeline import Build
from providergen.report.sentence import say


@dataclass(frozen=True)
class PlacedMismatch:
    """A mismatch at its place. `resource` is the published name, after `data.` for a lookup."""

    resource: str
    attribute: str
    mismatch: SchemaMismatch
    theirs: Member | None
    verdict: Verdict | None = None


@dataclass(frozen=True)
class Pair:
    section: str
    theirs: Member
    ours: Resource
    choice: SelectedResource


def pairs(published: Published, built: Build) -> Iterator[Pair]:
    paired: dict[str, Resource] = {}
    for section in ("resources", "data_sources"):
        choices = {choice.name: choice for choice in built.choices(section)}
        paired = pair_resources(getattr(published, section), getattr(built.model, section), paired)
        for theirs in getattr(published, section):
            if ours := paired.get(theirs.name):
                yield Pair(section, theirs, ours, choices[ours.name])


def audit(published: Published, built: Build) -> list[PlacedMismatch]:
    found = [
        PlacedMismatch("provider", both.path, mismatch, both.theirs)
        for both in settings(published, built.model.provider)
        for mismatch in mismatches(both)
        # Ours may come from the environment, so none is required.
        if mismatch.rule != "wrong-flag"
    ]
    paired = list(pairs(published, built))
    for section, prefix in (("resources", ""), ("data_sources", "data.")):
        by_name = {pair.theirs.name: pair for pair in paired if pair.section == section}
        for theirs in getattr(published, section):
            name, pair = prefix + theirs.name, by_name.get(theirs.name)
            sets = () if prefix else unstable_sets(theirs)
            found += [
                PlacedMismatch(name, path, mismatch, member) for path, member, mismatch in sets
            ]
            found += _in_pair(name, pair, built) if pair else [_surplus(name, theirs)]
        taken = {pair.ours.name for pair in by_name.values()}
        missing = SchemaMismatch("missing-resource", Severity.NOTE, say("Only the spec has it."))
        ours = (r.name for r in getattr(built.model, section) if r.name not in taken)
        found += [PlacedMismatch(prefix + name, "", missing, None) for name in ours]
    return found


def _surplus(name: str, theirs: Member) -> PlacedMismatch:
    message = say("Nothing generated matches it. If the spec has it, list it in the config.")
    edit = say("Stop using it, unless the provider keeps it as hand-written code.")
    return PlacedMismatch(
        name, "", SchemaMismatch("surplus-resource", Severity.WARNING, message, edit), theirs
    )


def _in_pair(name: str, pair: Pair, built: Build) -> Iterator[PlacedMismatch]:
    if pair.theirs.name != pair.ours.name:
        message = say("Compared with what providergen names {}.", pair.ours.name)
        edit = say("Rename it to {}.", pair.ours.name)
        yield PlacedMismatch(
            name, "", SchemaMismatch("different-name", Severity.NOTE, message, edit), pair.theirs
        )
    is_observed = built.observations and pair.section == "resources"
    traffic = _Traffic(pair.choice, built) if is_observed else None
    for both in counterparts(pair.theirs, pair.ours):
        found = list(mismatches(both))
        for mismatch in found:
            verdict = traffic.verdict(mismatch.rule, both) if traffic else None
            if verdict and verdict.at_odds in (AtOdds.PROVIDER, AtOdds.BOTH):
                is_flag = mismatch.rule == "wrong-flag"
                mismatch = mismatch._replace(severity=Severity.ERROR) if is_flag else mismatch
            yield PlacedMismatch(name, both.path, mismatch, both.theirs, verdict)
        if traffic and all(mismatch.rule != "wrong-flag" for mismatch in found):
            yield from traffic.hidden_mismatch(name, both)


@dataclass(frozen=True)
class _Traffic:
    choice: SelectedResource
    built: Build

    @cached_property
    def fields(self) -> dict[str, Field]:
        return fields_by_path(self.built.fields(self.choice))

    @cached_property
    def from_spec(self) -> dict[str, Flag]:
        context = replace(self.built.context(), observations=None)
        return {f.path: f.flag for f in descendants(decided_fields(self.choice, context))}

    def verdict(self, rule: str, both: Counterparts) -> Verdict | None:
        field = self.fields.get(both.our_path)
        if rule == "surplus-attribute" and both.theirs:
            return verdicts.on_surplus(both.theirs, self.fields[both.our_holder])
        if field and rule == "wrong-flag" and both.theirs:
            return verdicts.on_flag(both.theirs, field, self.from_spec.get(field.path, field.flag))
        if field and rule == "missing-attribute":
            return verdicts.on_missing(field)
        return verdicts.on_type(field) if field and rule == "different-type" else None

    def hidden_mismatch(self, name: str, both: Counterparts) -> Iterator[PlacedMismatch]:
        """Where the observations have already moved our flag to the published one."""
        flag, theirs = self.from_spec.get(both.our_path), both.theirs
        if theirs and both.ours and flag and flag not in possible_flags(theirs):
            message = say("Published as {}; the spec alone gives {}.", both.ours.flag, flag)
            mismatch = SchemaMismatch("misleading-spec", Severity.NOTE, message)
            yield PlacedMismatch(
                name, both.path, mismatch, theirs, self.verdict("wrong-flag", both)
            )
