"""Finds a create that the API takes, with as few fields as it can."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from typing import Any

from providergen.model import Type
from providergen.naming import is_id
from providergen.sandbox import suggestions
from providergen.sandbox.answers import NeedsSample, Refusal
from providergen.sandbox.inputs import PRESENT, Input, Picks, completed
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject

_ROUNDS = 12
_MOST_SINGLES = 30


@dataclass(frozen=True)
class Start:
    """Where the search for a create begins."""

    values: dict[str, Any] = field(default_factory=dict)
    """By the inputs' paths."""
    prefix: str = ""
    """That of the names among them."""
    is_thorough: bool = False
    """Whether to try one field at a time, if nothing else works."""
    is_switched_on: bool = False

    @staticmethod
    def of(picks: Picks, prefix: str) -> "Start":
        return Start({each.path: v for each, v in picks.items() if each.given is None}, prefix)


class CreateRefused(NeedsSample):
    def __init__(self, prober: Prober, refusal: Refusal, closest: Picks, start: Start) -> None:
        reachable = [e for e in _reachable(prober, closest) if e.is_leaf or e.may_be_a_reference]
        named = [each for each in reachable if refusal.names(each)]
        named = [each for each in named if each.given is None or not each.field.is_parameter]
        made_up = [each for each in closest if each.is_leaf and each.given is None]
        wanted = named or [e for e in made_up if e is not prober.probed.name_input] or made_up
        said = refusal.quoted(prober.private_values(closest))
        message = f"its create got {refusal.status}" + (f', "{said}"' if said else "")
        if refusal.status in (404, 405) and not named:
            # Something that it refers to does not exist, unless nothing does.
            wanted = [e for e in wanted if e.field.is_parameter or is_id(e.attribute.name)]
            if not prober.sandbox.has_had_a_success:
                message += ": check that --endpoint ends with the API's base path"
        super().__init__(message, [each.path for each in wanted if refusal.status != 403])
        self.suspects = [each.path for each in (*named, *made_up)]
        self.is_about_values, self.is_final = refusal.is_about_the_request, start.is_thorough


def first_create(prober: Prober, start: Start) -> RemoteObject:
    """Leaves what worked in `prober.minimal`."""
    first = _first_picks(prober, start)
    refusal, closest = _following_errors(prober, first)
    made = refusal
    for picks, more in _fallbacks(prober, first, closest, start.is_thorough):
        if isinstance(made, RemoteObject) or not made.is_about_the_request:
            break
        made = _dropping_blamed(prober, picks, more)
    if isinstance(made, RemoteObject):
        prober.minimal = completed(made.picks)
        return made
    assert isinstance(refusal, Refusal)
    raise CreateRefused(prober, refusal, closest, start)


def _first_picks(prober: Prober, start: Start) -> Picks:
    probed, inventor = prober.probed, prober.sandbox.inventor
    wanted = [each for each in probed.inputs if each.is_needed]
    wanted += [probed.name_input] if probed.name_input else []
    wanted += [each for each in probed.all if each.given is not None and not each.is_in_sample]
    wanted = [each for each in wanted if not each.is_pinned or each.parent is None]
    _check_safe(prober, [each for each in wanted if each.is_needed and is_created(each)])
    picks = prober.first_choices(each for each in wanted if is_created(each))
    for path, value in start.values.items():
        each = probed.by_path.get(path)
        if each is None or each.given is not None or value in prober.sandbox.newness.avoided(each):
            continue
        if value is not PRESENT:
            text = json.dumps(value).replace(start.prefix, inventor.prefix)
            value = json.loads(inventor.renewed(text))
        picks[each] = value
    if start.is_switched_on:
        picks |= dict.fromkeys(switches(probed), True)
    return completed(picks)


def switches(probed: ProbedResource) -> list[Input]:
    """Those that a create may turn on."""
    booleans = (each for each in probed.inputs if each.attribute.type is Type.BOOLEAN)
    return [each for each in booleans if each.may_be_invented and is_created(each)]


def _check_safe(prober: Prober, needed: list[Input]) -> None:
    references = [each for each in needed if each.may_be_a_reference]
    if references:
        message = "it refers to an object, and a made-up one might be created"
        stop = NeedsSample(message, [each.path for each in references])
        stop.suspects = [member.path for each in references for member in each.members]
        raise stop
    taken = [each.path for each in needed if prober.has_no_free_value(each)]
    if taken:
        message = "your objects have every value that it could be given, so it might replace one"
        raise NeedsSample(message, taken)


def is_created(each: Input) -> bool:
    is_carried = "create" in each.attribute.carried_by or each.field.create is not None
    return is_carried or (each.field.binding is not None and each.field.is_parameter)


def is_optional_part(prober: Prober, each: Input) -> bool:
    """An id that the server would choose is left to it."""
    return not prober.probed.is_address(each) and not each.field.is_parameter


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
        meant = [e for e in named if not e.parent or e.parent in named or e.parent in picks]
        meant = meant or named or made.blames(picks, prober.sandbox.inventor.prefix)
        for each in meant:
            prober.heed(made, each)
        changes = prober.first_choices(each for each in meant if each not in picks)
        changes = changes or _other_values(prober, made, meant, picks)
        if not changes:
            break
        picks = completed(picks | changes)
    return made, picks


def _other_values(prober: Prober, refusal: Refusal, meant: list[Input], picks: Picks) -> Picks:
    changes: Picks = {}
    for each in meant:
        if each not in picks or each.given is not None:
            continue
        if not each.is_leaf:
            if not any(member in meant for member in each.members):
                changes |= _with_members(prober, each, picks)
            continue
        value = suggestions.with_missing_keys(picks[each], refusal, prober.sandbox.inventor)
        if value == picks[each]:
            value = prober.next_choice(each, picks[each])
        if value is not None:
            changes[each] = value
    return changes


def _with_members(prober: Prober, holder: Input, picks: Picks) -> Picks:
    found = prober.first_choices(m for m in holder.members if m.is_leaf and is_created(m))
    return {each: value for each, value in found.items() if each not in picks}


def _fallbacks(
    prober: Prober, first: Picks, closest: Picks, is_thorough: bool
) -> Iterator[tuple[Picks, Picks]]:
    """For errors that name too much or nothing. Each is some picks, and what to add to them."""
    added = [{each: closest[each]} for each in closest if each not in first and each.is_leaf]
    if len(added) > 1:
        # An error may name several fields of which it wants just one.
        yield from ((first, one) for one in added[:_MOST_SINGLES])
    singles = list(_singles(prober, closest))
    everything = {each: value for single in singles for each, value in single.items()}
    examples = {each: prober.examples(each) for each in chain(closest, everything) if each.is_leaf}
    as_in_examples = {each: values[0] for each, values in examples.items() if values}
    if len(singles) > 1:
        yield closest, everything
    if as_in_examples:
        yield closest, as_in_examples
    if is_thorough:
        others = ({e: v} for e in closest if e.is_leaf for v in prober.choices(e)[1:])
        yield from ((closest, more) for more in islice(chain(singles, others), _MOST_SINGLES))


def _singles(prober: Prober, picks: Picks) -> Iterator[Picks]:
    for each in prober.probed.inputs:
        if is_created(each) and is_optional_part(prober, each) and prober.choices(each):
            own = {} if each in picks else {each: prober.choices(each)[0]}
            single = own | ({} if each.is_leaf else _with_members(prober, each, picks))
            if single:
                yield single


def _dropping_blamed(prober: Prober, picks: Picks, more: Picks) -> RemoteObject | Refusal:
    for _ in range(_ROUNDS):
        made = prober.sandbox.create(prober.renamed(picks | more))
        if isinstance(made, RemoteObject):
            break
        blamed = made.blames(more, prober.sandbox.inventor.prefix)
        more = {each: value for each, value in more.items() if each not in blamed}
        if not blamed or not more:
            break
    return made
