"""What is required? Leaves each doubtful field out of a create that works."""

from providergen.model import Certainty, Type
from providergen.observations.file import Fact
from providergen.observations.learner import Proof
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import LEFT_OUT, PRESENT, Input, Picks
from providergen.sandbox.minimal_create import is_optional_part
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.vocabulary.fields import SCOPING_WORDS


def leave_out(prober: Prober, first: RemoteObject, inputs: list[Input]) -> None:
    """Tries each doubtful field's absence, and drops from `prober.minimal` what is not needed."""
    name, proof = prober.probed.name_input, first.calls[:1]

    def try_request(group: Picks) -> Refusal | None:
        made = prober.create(group, "leave_out")
        if isinstance(made, Refusal):
            return made
        for each in group:
            if each is not name and not _has_sample(each):
                inside = {each, *each.below()}
                prober.minimal = {e: v for e, v in prober.minimal.items() if e not in inside}
                if each.parent:
                    each.parent.minimal.pop(each, None)
        return None

    doubtful = [each for each in inputs if _is_doubtful(prober, each)]
    for depth in sorted({len(each.ancestors) for each in doubtful}):
        level = [e for e in doubtful if len(e.ancestors) == depth and e in prober.minimal]
        alone = [each for each in level if each.is_needed or _has_sample(each) or each is name]
        groups = [*([each] for each in alone), [each for each in level if each not in alone]]
        for group in groups:
            for each, refusal in prober.find_refused_fields(
                dict.fromkeys(group, LEFT_OUT), try_request
            ).items():
                # A 409 may only mean that some other object has no name either.
                if not refusal.is_about_the_request or refusal.status == 409:
                    continue
                siblings = each.parent.members if each.parent else prober.probed.inputs
                others = [s for s in siblings if s not in prober.minimal and refusal.names(s)]
                if not (others and refusal.offers_a_choice):
                    calls = (*refusal.calls, *proof)
                    prober.results.note(Fact.REQUIRED, each, Proof("leave_out", calls))


def _has_sample(each: Input) -> bool:
    return any(part.given is not None for part in (each, *each.below()))


def _is_doubtful(prober: Prober, each: Input) -> bool:
    if not is_optional_part(prober, each) or each.is_pinned or _is_of_one_variant(prober, each):
        return False
    # The server's default might be what one of the user's objects is known by.
    is_choice = bool(each.attribute.checks.enum) or each.attribute.type is Type.INTEGER
    if is_choice and prober.sandbox.newness.avoided(each):
        return False
    if _has_sample(each) and not SCOPING_WORDS.isdisjoint(each.field.words):
        return False
    is_stated = each.is_needed and each.attribute.certainty is Certainty.STATED
    # An object with no name is of no use to anybody, though the server may make it.
    is_name = each is prober.probed.name_input and is_stated and not each.field.is_dual_role
    is_configured = each.field.override is not None and each.field.override.stated_flag is not None
    return not is_configured and not is_name


def _is_of_one_variant(prober: Prober, each: Input) -> bool:
    variants = (each.parent.attribute if each.parent else prober.probed.resource).variants
    holding = [each.attribute.name in variant.members for variant in variants]
    return any(holding) and not all(holding)


def check_alternatives(prober: Prober) -> None:
    """A field is not required if some other field will do in its place."""
    others = {
        e: v for e, v in prober.largest.items() if e not in prober.minimal and v is not PRESENT
    }
    if others:
        for each in list(prober.minimal):
            if prober.results.has(each, Fact.REQUIRED):
                rest = {e: value for e, value in others.items() if each not in e.ancestors}
                prober.create(rest | {each: LEFT_OUT}, "leave_out")
