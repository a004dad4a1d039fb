"""What is required? Leaves each doubtful field out of a create that works."""

from providergen.model import Certainty, Type
from providergen.observations.learner import Proof
from providergen.observations.records import Fact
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
        for input_ in group:
            if input_ is not name and not _has_sample(input_):
                inside = {input_, *input_.below()}
                prober.minimal = {e: v for e, v in prober.minimal.items() if e not in inside}
                if input_.parent:
                    input_.parent.minimal.pop(input_, None)
        return None

    doubtful = [input_ for input_ in inputs if _is_doubtful(prober, input_)]
    for depth in sorted({len(input_.ancestors) for input_ in doubtful}):
        level = [e for e in doubtful if len(e.ancestors) == depth and e in prober.minimal]
        alone = [
            input_ for input_ in level if input_.is_needed or _has_sample(input_) or input_ is name
        ]
        groups = [
            *([input_] for input_ in alone),
            [input_ for input_ in level if input_ not in alone],
        ]
        for group in groups:
            for input_, refusal in prober.find_refused_fields(
                dict.fromkeys(group, LEFT_OUT), try_request
            ).items():
                # A 409 may only mean that some other object has no name either.
                if not refusal.is_about_the_request or refusal.status == 409:
                    continue
                siblings = input_.parent.members if input_.parent else prober.probed.inputs
                others = [s for s in siblings if s not in prober.minimal and refusal.names(s)]
                if not (others and refusal.offers_a_choice):
                    calls = (*refusal.calls, *proof)
                    prober.results.note(Fact.REQUIRED, input_, Proof("leave_out", calls))


def _has_sample(input_: Input) -> bool:
    return any(part.given is not None for part in (input_, *input_.below()))


def _is_doubtful(prober: Prober, input_: Input) -> bool:
    if (
        not is_optional_part(prober, input_)
        or input_.is_pinned
        or _is_of_one_variant(prober, input_)
    ):
        return False
    # The server's default might be what one of the user's objects is known by.
    is_choice = bool(input_.attribute.checks.enum) or input_.attribute.type is Type.INTEGER
    if is_choice and prober.sandbox.newness.avoided(input_):
        return False
    if _has_sample(input_) and not SCOPING_WORDS.isdisjoint(input_.field.words):
        return False
    is_stated = input_.is_needed and input_.attribute.certainty is Certainty.STATED
    # An object with no name is of no use to anybody, though the server may make it.
    is_name = input_ is prober.probed.name_input and is_stated and not input_.field.is_dual_role
    is_configured = (
        input_.field.override is not None and input_.field.override.stated_flag is not None
    )
    return not is_configured and not is_name


def _is_of_one_variant(prober: Prober, input_: Input) -> bool:
    variants = (input_.parent.attribute if input_.parent else prober.probed.resource).variants
    holding = [input_.attribute.name in variant.members for variant in variants]
    return any(holding) and not all(holding)


def check_alternatives(prober: Prober) -> None:
    """A field is not required if some other field will do in its place."""
    others = {
        e: v for e, v in prober.largest.items() if e not in prober.minimal and v is not PRESENT
    }
    if others:
        for input_ in list(prober.minimal):
            if prober.results.has(input_, Fact.REQUIRED):
                rest = {e: value for e, value in others.items() if input_ not in e.ancestors}
                prober.create(rest | {input_: LEFT_OUT}, "leave_out")
