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
        return Start(
            {input_.path: v for input_, v in picks.items() if input_.given is None}, prefix
        )


class CreateRefused(NeedsSample):
    def __init__(self, prober: Prober, refusal: Refusal, closest: Picks, start: Start) -> None:
        reachable = [e for e in _reachable(prober, closest) if e.is_leaf or e.may_be_a_reference]
        named = [input_ for input_ in reachable if refusal.names(input_)]
        named = [
            input_ for input_ in named if input_.given is None or not input_.field.is_parameter
        ]
        made_up = [input_ for input_ in closest if input_.is_leaf and input_.given is None]
        wanted = named or [e for e in made_up if e is not prober.probed.name_input] or made_up
        said = refusal.quoted(prober.private_values(closest))
        message = f"its create got {refusal.status}" + (f', "{said}"' if said else "")
        if refusal.status in (404, 405) and not named:
            # Something that it refers to does not exist, unless nothing does.
            wanted = [e for e in wanted if e.field.is_parameter or is_id(e.attribute.name)]
            if not prober.sandbox.has_had_a_success:
                message += ": check that --endpoint ends with the API's base path"
        super().__init__(message, [input_.path for input_ in wanted if refusal.status != 403])
        self.suspects = [input_.path for input_ in (*named, *made_up)]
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
    wanted = [input_ for input_ in probed.inputs if input_.is_needed]
    wanted += [probed.name_input] if probed.name_input else []
    wanted += [
        input_ for input_ in probed.all if input_.given is not None and not input_.is_in_sample
    ]
    wanted = [input_ for input_ in wanted if not input_.is_pinned or input_.parent is None]
    _check_safe(prober, [input_ for input_ in wanted if input_.is_needed and is_created(input_)])
    picks = prober.first_choices(input_ for input_ in wanted if is_created(input_))
    for path, value in start.values.items():
        input_ = probed.by_path.get(path)
        if (
            input_ is None
            or input_.given is not None
            or value in prober.sandbox.newness.avoided(input_)
        ):
            continue
        if value is not PRESENT:
            text = json.dumps(value).replace(start.prefix, inventor.prefix)
            value = json.loads(inventor.renewed(text))
        picks[input_] = value
    if start.is_switched_on:
        picks |= dict.fromkeys(switches(probed), True)
    return completed(picks)


def switches(probed: ProbedResource) -> list[Input]:
    """Those that a create may turn on."""
    booleans = (input_ for input_ in probed.inputs if input_.attribute.type is Type.BOOLEAN)
    return [input_ for input_ in booleans if input_.may_be_invented and is_created(input_)]


def _check_safe(prober: Prober, needed: list[Input]) -> None:
    references = [input_ for input_ in needed if input_.may_be_a_reference]
    if references:
        message = "it refers to an object, and a made-up one might be created"
        stop = NeedsSample(message, [reference.path for reference in references])
        stop.suspects = [member.path for reference in references for member in reference.members]
        raise stop
    taken = [input_.path for input_ in needed if prober.has_no_free_value(input_)]
    if taken:
        message = "your objects have every value that it could be given, so it might replace one"
        raise NeedsSample(message, taken)


def is_created(input_: Input) -> bool:
    is_carried = "create" in input_.attribute.carried_by or input_.field.create is not None
    return is_carried or (input_.field.binding is not None and input_.field.is_parameter)


def is_optional_part(prober: Prober, input_: Input) -> bool:
    """An id that the server would choose is left to it."""
    return not prober.probed.is_address(input_) and not input_.field.is_parameter


def _reachable(prober: Prober, picks: Picks) -> list[Input]:
    """What is not inside a list that the create lacks."""
    return [
        input_
        for input_ in prober.probed.all
        if is_created(input_)
        and all(above in picks or above.attribute.type is Type.OBJECT for above in input_.ancestors)
    ]


def _following_errors(prober: Prober, picks: Picks) -> tuple[RemoteObject | Refusal, Picks]:
    """Adds what each refusal names, or tries another value for it."""
    for _ in range(_ROUNDS):
        made = prober.sandbox.create(prober.renamed(picks))
        if isinstance(made, RemoteObject) or made.status in (403, 405):
            break
        named = [input_ for input_ in _reachable(prober, picks) if made.names(input_)]
        # Of several fields with one name, the error means the one whose holder it names too.
        meant = [e for e in named if not e.parent or e.parent in named or e.parent in picks]
        meant = meant or named or made.blames(picks, prober.sandbox.inventor.prefix)
        for input_ in meant:
            prober.heed(made, input_)
        changes = prober.first_choices(input_ for input_ in meant if input_ not in picks)
        changes = changes or _other_values(prober, made, meant, picks)
        if not changes:
            break
        picks = completed(picks | changes)
    return made, picks


def _other_values(prober: Prober, refusal: Refusal, meant: list[Input], picks: Picks) -> Picks:
    changes: Picks = {}
    for input_ in meant:
        if input_ not in picks or input_.given is not None:
            continue
        if not input_.is_leaf:
            if not any(member in meant for member in input_.members):
                changes |= _with_members(prober, input_, picks)
            continue
        value = suggestions.with_missing_keys(picks[input_], refusal, prober.sandbox.inventor)
        if value == picks[input_]:
            value = prober.next_choice(input_, picks[input_])
        if value is not None:
            changes[input_] = value
    return changes


def _with_members(prober: Prober, holder: Input, picks: Picks) -> Picks:
    found = prober.first_choices(m for m in holder.members if m.is_leaf and is_created(m))
    return {input_: value for input_, value in found.items() if input_ not in picks}


def _fallbacks(
    prober: Prober, first: Picks, closest: Picks, is_thorough: bool
) -> Iterator[tuple[Picks, Picks]]:
    """For errors that name too much or nothing. Each is some picks, and what to add to them."""
    added = [
        {input_: closest[input_]} for input_ in closest if input_ not in first and input_.is_leaf
    ]
    if len(added) > 1:
        # An error may name several fields of which it wants just one.
        yield from ((first, one) for one in added[:_MOST_SINGLES])
    singles = list(_singles(prober, closest))
    everything = {input_: value for single in singles for input_, value in single.items()}
    examples = {
        input_: prober.examples(input_) for input_ in chain(closest, everything) if input_.is_leaf
    }
    as_in_examples = {input_: values[0] for input_, values in examples.items() if values}
    if len(singles) > 1:
        yield closest, everything
    if as_in_examples:
        yield closest, as_in_examples
    if is_thorough:
        others = ({e: v} for e in closest if e.is_leaf for v in prober.choices(e)[1:])
        yield from ((closest, more) for more in islice(chain(singles, others), _MOST_SINGLES))


def _singles(prober: Prober, picks: Picks) -> Iterator[Picks]:
    for input_ in prober.probed.inputs:
        if is_created(input_) and is_optional_part(prober, input_) and prober.choices(input_):
            own = {} if input_ in picks else {input_: prober.choices(input_)[0]}
            single = own | ({} if input_.is_leaf else _with_members(prober, input_, picks))
            if single:
                yield single


def _dropping_blamed(prober: Prober, picks: Picks, more: Picks) -> RemoteObject | Refusal:
    for _ in range(_ROUNDS):
        made = prober.sandbox.create(prober.renamed(picks | more))
        if isinstance(made, RemoteObject):
            break
        blamed = made.blames(more, prober.sandbox.inventor.prefix)
        more = {input_: value for input_, value in more.items() if input_ not in blamed}
        if not blamed or not more:
            break
    return made
