"""Finds a create that the API takes, with as few fields as it can."""

from collections.abc import Iterator
from itertools import chain

from providergen.model import Type
from providergen.naming import is_id
from providergen.sandbox.answers import Refusal, Stop
from providergen.sandbox.inputs import Input, Picks, completed
from providergen.sandbox.objects import RemoteObject
from providergen.sandbox.prober import Prober

_ROUNDS = 12
_MOST_SINGLES = 30


class NeedsSample(Stop):
    def __init__(self, message: str, inputs: list[Input]) -> None:
        super().__init__(message)
        self.inputs = inputs


def first_create(prober: Prober) -> RemoteObject:
    """Leaves what worked in `prober.minimal`."""
    probed = prober.probed
    wanted = [each for each in probed.inputs if each.is_needed]
    wanted += [probed.name_input] if probed.name_input else []
    wanted += [each for each in probed.all if each.given is not None and not each.is_in_sample]
    wanted = [each for each in wanted if not each.is_pinned or each.parent is None]
    _check_safe(prober, [each for each in wanted if each.is_needed and is_created(each)])
    start = completed(prober.first_choices(e for e in wanted if is_created(e)))
    made, closest = _following_errors(prober, start)
    refusal = made
    # An error may name several fields of which it wants just one.
    added = [{each: closest[each]} for each in closest if each not in start and each.is_leaf]
    tries = [(start, one) for one in added[:_MOST_SINGLES] if len(added) > 1]
    for picks, more in chain(tries, ((closest, more) for more in _fallbacks(prober, closest))):
        if isinstance(made, RemoteObject) or not made.is_about_the_request:
            break
        made = _dropping_blamed(prober, picks, more)
    if isinstance(made, RemoteObject):
        prober.minimal = completed(made.picks)
        return made
    assert isinstance(refusal, Refusal)
    open_ = [e for e in _reachable(prober, closest) if e.is_leaf or e.may_be_a_reference]
    named = [each for each in open_ if refusal.names(each)]
    named = [each for each in named if each.given is None or not each.field.is_parameter]
    made_up = [e for e in (*closest, *wanted) if e.is_leaf and e.given is None]
    suspects = named or [each for each in made_up if each is not probed.name_input] or made_up
    message = f"its create got {refusal.status}"
    if refusal.status in (404, 405) and not named:
        message += ": check that --endpoint ends with the API's base path"
        # Else something that it refers to does not exist.
        suspects = [e for e in suspects if e.field.is_parameter or is_id(e.attribute.name)]
    raise NeedsSample(message, list(dict.fromkeys(suspects)) if refusal.status != 403 else [])


def _check_safe(prober: Prober, needed: list[Input]) -> None:
    references = [each for each in needed if each.may_be_a_reference]
    if references:
        raise NeedsSample("it refers to an object, and a made-up one might be created", references)
    taken = [each for each in needed if prober.has_no_free_value(each)]
    if taken:
        message = "your objects have every value that it could be given, so it might replace one"
        raise NeedsSample(message, taken)


def is_created(each: Input) -> bool:
    is_carried = "create" in each.attribute.carried_by or each.field.create is not None
    return is_carried or (each.field.slot is not None and each.field.is_parameter)


def _reachable(prober: Prober, picks: Picks) -> list[Input]:
    """What is not inside a list that the create lacks."""
    return [
        each
        for each in prober.probed.all
        if is_created(each)
        and all(above in picks or above.attribute.type is Type.OBJECT for above in each.ancestors)
    ]


def _following_errors(prober: Prober, picks: Picks) -> tuple[RemoteObject | Refusal, Picks]:
    """Adds what each refusal names, or tries another value for it."""
    for _ in range(_ROUNDS):
        made = prober.sandbox.create(prober.renamed(picks))
        if isinstance(made, RemoteObject) or made.status in (403, 405):
            break
        named = [each for each in _reachable(prober, picks) if made.names(each)]
        # Of several fields with one name, the error means the one whose holder it names too.
        meant = [
            e for e in named if not e.parent or e.parent in named or e.parent in picks
        ] or named
        changes = prober.first_choices(each for each in meant if each not in picks)
        if not changes:
            for each in (each for each in meant if each in picks):
                if each.is_leaf and len(prober.choices(each)) > 1:
                    del prober.choices(each)[0]
                    changes[each] = prober.choices(each)[0]
                elif not each.is_leaf and not any(member in meant for member in each.members):
                    changes |= _with_members(prober, each, picks)
        if not changes:
            break
        picks = completed(picks | changes)
    return made, picks


def _with_members(prober: Prober, holder: Input, picks: Picks) -> Picks:
    found = prober.first_choices(m for m in holder.members if m.is_leaf and is_created(m))
    return {each: value for each, value in found.items() if each not in picks}


def _fallbacks(prober: Prober, picks: Picks) -> Iterator[Picks]:
    """For an API whose errors name nothing: everything at once, and then one field at a time."""
    singles = []
    for each in prober.probed.inputs:
        if is_created(each) and is_optional_part(prober, each) and prober.choices(each):
            own = {} if each in picks else {each: prober.choices(each)[0]}
            singles.append(own | ({} if each.is_leaf else _with_members(prober, each, picks)))
    singles = [single for single in singles if single]
    if len(singles) > 1:
        yield {each: value for single in singles for each, value in single.items()}
    yield from singles[:_MOST_SINGLES]


def is_optional_part(prober: Prober, each: Input) -> bool:
    """An id that the server would choose is left to it."""
    return not prober.probed.is_address(each) and not each.field.is_parameter


def _dropping_blamed(prober: Prober, picks: Picks, more: Picks) -> RemoteObject | Refusal:
    for _ in range(_ROUNDS):
        made = prober.sandbox.create(prober.renamed(picks | more))
        blamed = (
            []
            if isinstance(made, RemoteObject)
            else made.blames(more, prober.sandbox.inventor.prefix)
        )
        more = {each: value for each, value in more.items() if each not in blamed}
        if not blamed or not more:
            break
    return made
