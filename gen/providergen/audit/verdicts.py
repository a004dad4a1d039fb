"""Whether the provider or the spec is at odds with the API, going by recorded traffic."""

from dataclasses import dataclass
from enum import StrEnum

from providergen.audit.counterparts import possible_flags
from providergen.audit.published import Member
from providergen.infer.fields import Field
from providergen.model import Flag
from providergen.naming import fold
from providergen.observations.records import Departure, Fact, Observations


class AtOdds(StrEnum):
    PROVIDER = "provider"
    SPEC = "spec"
    BOTH = "both"
    UNKNOWN = "unknown"


@dataclass(frozen=True)
class Verdict:
    at_odds: AtOdds = AtOdds.UNKNOWN
    seen: str = "the recording does not show"


# The flags that each fact rules out.
_REFUTES = {
    Fact.ACCEPTED: ({Flag.COMPUTED}, "the API accepted it"),
    Fact.NORMALISED: ({Flag.COMPUTED}, "the API accepted it"),
    Fact.UPDATED: ({Flag.COMPUTED}, "an update changed it"),
    Fact.IGNORED: (set(Flag) - {Flag.COMPUTED}, "the API ignored it"),
    Fact.OMITTED: ({Flag.REQUIRED}, "a create succeeded without it"),
    Fact.FILLED_IN: ({Flag.REQUIRED, Flag.OPTIONAL}, "the API filled it in"),
    Fact.LEFT_EMPTY: ({Flag.OPTIONAL_COMPUTED}, "the API left it empty"),
}


def _facts(field: Field) -> frozenset[Fact]:
    facts = field.facts
    # What a create ignores may still be set by an update.
    return facts - {Fact.IGNORED} if facts & {Fact.UPDATED, Fact.ACCEPTED} else facts


def on_flag(theirs: Member, field: Field, from_spec: Flag) -> Verdict:
    """`from_spec` is the flag that the field has without the observations."""
    refutals = [_REFUTES[fact] for fact in sorted(_facts(field) & _REFUTES.keys())]
    refuted = {flag for flags, _ in refutals for flag in flags}
    by_provider = set(possible_flags(theirs)) if refuted >= set(possible_flags(theirs)) else set()
    by_spec = refuted & {from_spec}
    if not by_provider and not by_spec:
        return Verdict()
    at_odds = AtOdds.SPEC if not by_provider else AtOdds.BOTH if by_spec else AtOdds.PROVIDER
    seen = (text for flags, text in refutals if flags & (by_provider | by_spec))
    return Verdict(at_odds, " and ".join(dict.fromkeys(seen)))


def on_missing(field: Field) -> Verdict:
    if _facts(field) & {Fact.ACCEPTED, Fact.NORMALISED, Fact.FILLED_IN, Fact.UPDATED}:
        return Verdict(AtOdds.PROVIDER, "the API returned it")
    return Verdict()


def on_surplus(theirs: Member, holder: Field) -> Verdict:
    wanted = (*map(fold, holder.wire_path), fold(theirs.name))
    if wanted in _departures(holder, Departure.UNDECLARED):
        return Verdict(AtOdds.SPEC, "the API returned it")
    return Verdict()


def on_type(field: Field) -> Verdict:
    if tuple(map(fold, field.wire_path)) in _departures(field, Departure.WRONG_TYPE):
        return Verdict(AtOdds.SPEC, "the API returned another type than the spec's")
    if Fact.ACCEPTED in _facts(field):
        return Verdict(AtOdds.PROVIDER, "the API took and returned the spec's type")
    return Verdict()


def _departures(field: Field, wanted: Departure) -> set[tuple[str, ...]]:
    """The folded wire paths, inside any envelope, where this resource's responses depart so."""
    observations: Observations | None = field.subject.context.observations
    lifecycle = field.subject.lifecycle
    replies = (lifecycle.read, lifecycle.stored), (lifecycle.create, lifecycle.reply)
    return {
        tuple(map(fold, path[len(payload.envelope) :]))
        for operation, payload in replies
        if observations and payload
        for path, departures in observations.responses.get(str(operation), {}).items()
        if wanted in departures and path[: len(payload.envelope)] == payload.envelope
    }
