"""What is required? Finds a create that works, and then what it can do without."""

from collections.abc import Iterator
from itertools import chain

from providergen.model import Certainty, Type
from providergen.naming import is_id
from providergen.observations.file import Fact
from providergen.probe.answers import Refusal, Stop
from providergen.probe.bench import Bench
from providergen.probe.inputs import LEFT_OUT, PRESENT, Input, Picks, completed
from providergen.probe.notebook import Proof
from providergen.probe.sandbox import Thing

_ROUNDS = 12
_MOST_SINGLES = 30
# Without one of these, the object might apply to everything in the account.
_SCOPES = frozenset(
    {"condition", "conditions", "filter", "filters", "match", "namespace", "path", "paths"}
    | {"pattern", "prefix", "scope", "selector", "target", "targets"}
)


class NeedsSample(Stop):
    def __init__(self, message: str, inputs: list[Input]) -> None:
        super().__init__(message)
        self.inputs = inputs


def first_create(bench: Bench) -> Thing:
    """Leaves what worked in `bench.least`."""
    subject = bench.subject
    wanted = [each for each in subject.inputs if each.is_needed]
    wanted += [subject.name_input] if subject.name_input else []
    wanted += [each for each in subject.all if each.given is not None and not each.is_in_sample]
    wanted = [each for each in wanted if not each.is_pinned or each.parent is None]
    _check_safe(bench, [each for each in wanted if each.is_needed and is_created(each)])
    start = completed(bench.first_choices(e for e in wanted if is_created(e)))
    made, closest = _following_errors(bench, start)
    refusal = made
    # An error may name several fields of which it wants just one.
    added = [{each: closest[each]} for each in closest if each not in start and each.is_leaf]
    tries = [(start, one) for one in added[:_MOST_SINGLES] if len(added) > 1]
    for picks, more in chain(tries, ((closest, more) for more in _fallbacks(bench, closest))):
        if isinstance(made, Thing) or not made.is_about_the_request:
            break
        made = _dropping_blamed(bench, picks, more)
    if isinstance(made, Thing):
        bench.least = completed(made.picks)
        return made
    assert isinstance(refusal, Refusal)
    open_ = [e for e in _reachable(bench, closest) if e.is_leaf or e.may_be_a_reference]
    named = [each for each in open_ if refusal.names(each)]
    named = [each for each in named if each.given is None or not each.field.is_parameter]
    made_up = [e for e in (*closest, *wanted) if e.is_leaf and e.given is None]
    suspects = named or [each for each in made_up if each is not subject.name_input] or made_up
    message = f"its create got {refusal.status}"
    if refusal.status in (404, 405) and not named:
        message += ": check that --endpoint ends with the API's base path"
        # Else something that it refers to does not exist.
        suspects = [e for e in suspects if e.field.is_parameter or is_id(e.attribute.name)]
    raise NeedsSample(message, list(dict.fromkeys(suspects)) if refusal.status != 403 else [])


def _check_safe(bench: Bench, needed: list[Input]) -> None:
    references = [each for each in needed if each.may_be_a_reference]
    if references:
        raise NeedsSample("it refers to an object, and a made-up one might be created", references)
    taken = [each for each in needed if bench.has_no_free_value(each)]
    if taken:
        message = "your objects have every value that it could be given, so it might replace one"
        raise NeedsSample(message, taken)


def is_created(each: Input) -> bool:
    is_carried = "create" in each.attribute.carried_by or each.field.create is not None
    return is_carried or (each.field.slot is not None and each.field.is_parameter)


def _reachable(bench: Bench, picks: Picks) -> list[Input]:
    """What is not inside a list that the create lacks."""
    return [
        each
        for each in bench.subject.all
        if is_created(each)
        and all(above in picks or above.attribute.type is Type.OBJECT for above in each.ancestors)
    ]


def _following_errors(bench: Bench, picks: Picks) -> tuple[Thing | Refusal, Picks]:
    """Adds what each refusal names, or tries another value for it."""
    for _ in range(_ROUNDS):
        made = bench.sandbox.create(bench.renamed(picks))
        if isinstance(made, Thing) or made.status in (403, 405):
            break
        named = [each for each in _reachable(bench, picks) if made.names(each)]
        # Of several fields with one name, the error means the one whose holder it names too.
        meant = [
            e for e in named if not e.parent or e.parent in named or e.parent in picks
        ] or named
        changes = bench.first_choices(each for each in meant if each not in picks)
        for each in () if changes else (each for each in meant if each in picks):
            if each.is_leaf and len(bench.choices(each)) > 1:
                del bench.choices(each)[0]
                changes[each] = bench.choices(each)[0]
            elif not each.is_leaf and not any(member in meant for member in each.members):
                changes |= _with_members(bench, each, picks)
        if not changes:
            break
        picks = completed(picks | changes)
    return made, picks


def _with_members(bench: Bench, holder: Input, picks: Picks) -> Picks:
    found = bench.first_choices(m for m in holder.members if m.is_leaf and is_created(m))
    return {each: value for each, value in found.items() if each not in picks}


def _fallbacks(bench: Bench, picks: Picks) -> Iterator[Picks]:
    """For an API whose errors name nothing: everything at once, and then one field at a time."""
    singles = []
    for each in bench.subject.inputs:
        if is_created(each) and is_optional_part(bench, each) and bench.choices(each):
            own = {} if each in picks else {each: bench.choices(each)[0]}
            singles.append(own | ({} if each.is_leaf else _with_members(bench, each, picks)))
    singles = [single for single in singles if single]
    if len(singles) > 1:
        yield {each: value for single in singles for each, value in single.items()}
    yield from singles[:_MOST_SINGLES]


def is_optional_part(bench: Bench, each: Input) -> bool:
    """An id that the server would choose is left to it."""
    return not bench.subject.is_address(each) and not each.field.is_parameter


def _dropping_blamed(bench: Bench, picks: Picks, more: Picks) -> Thing | Refusal:
    for _ in range(_ROUNDS):
        made = bench.sandbox.create(bench.renamed(picks | more))
        blamed = [] if isinstance(made, Thing) else made.blames(more, bench.sandbox.inventor.prefix)
        more = {each: value for each, value in more.items() if each not in blamed}
        if not blamed or not more:
            break
    return made


def leave_out(bench: Bench, first: Thing, inputs: list[Input]) -> None:
    """Tries each doubtful field's absence, and drops from `bench.least` what is not needed."""
    name, proof = bench.subject.name_input, first.calls[:1]

    def attempt(group: Picks) -> Refusal | None:
        made = bench.create(group, "leave_out")
        if isinstance(made, Refusal):
            return made
        for each in group:
            if each is not name and not _has_sample(each):
                inside = {each, *each.below()}
                bench.least = {e: v for e, v in bench.least.items() if e not in inside}
                if each.parent:
                    each.parent.least.pop(each, None)
        return None

    doubtful = [each for each in inputs if _is_doubtful(bench, each)]
    for depth in sorted({len(each.ancestors) for each in doubtful}):
        level = [e for e in doubtful if len(e.ancestors) == depth and e in bench.least]
        alone = [each for each in level if each.is_needed or _has_sample(each) or each is name]
        groups = [*([each] for each in alone), [each for each in level if each not in alone]]
        for group in groups:
            for each, refusal in bench.sift(dict.fromkeys(group, LEFT_OUT), attempt).items():
                # A 409 may only mean that some other object has no name either.
                if not refusal.is_about_the_request or refusal.status == 409:
                    continue
                siblings = each.parent.members if each.parent else bench.subject.inputs
                others = [s for s in siblings if s not in bench.least and refusal.names(s)]
                if not (others and refusal.offers_a_choice):
                    calls = (*refusal.calls, *proof)
                    bench.notebook.note(Fact.REQUIRED, each, Proof("leave_out", calls))


def _has_sample(each: Input) -> bool:
    return any(part.given is not None for part in (each, *each.below()))


def _is_doubtful(bench: Bench, each: Input) -> bool:
    if not is_optional_part(bench, each) or each.is_pinned or _is_of_one_variant(bench, each):
        return False
    # The server's default might be what one of the user's objects is known by.
    is_choice = bool(each.attribute.checks.enum) or each.attribute.type is Type.INTEGER
    if is_choice and bench.sandbox.newness.avoided(each):
        return False
    if _has_sample(each) and not _SCOPES.isdisjoint(each.field.words):
        return False
    is_stated = each.is_needed and each.attribute.certainty is Certainty.STATED
    is_configured = each.field.override is not None and each.field.override.stated_flag is not None
    return not is_configured and (not is_stated or each.field.is_dual_role)


def _is_of_one_variant(bench: Bench, each: Input) -> bool:
    variants = (each.parent.attribute if each.parent else bench.subject.resource).variants
    holding = [each.attribute.name in variant.members for variant in variants]
    return any(holding) and not all(holding)


def check_alternatives(bench: Bench) -> None:
    """A field is not required if some other field will do in its place."""
    others = {e: v for e, v in bench.largest.items() if e not in bench.least and v is not PRESENT}
    for each in list(bench.least) if others else ():
        if bench.notebook.has(each, Fact.REQUIRED):
            rest = {e: value for e, value in others.items() if each not in e.ancestors}
            bench.create(rest | {each: LEFT_OUT}, "leave_out")
