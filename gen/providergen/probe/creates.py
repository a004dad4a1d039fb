"""What does a create accept, ignore, rewrite or never return?"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from providergen.infer.rules.names import is_free_text, is_server_owned
from providergen.model import Type
from providergen.observations.learner import Proof
from providergen.observations.records import Fact
from providergen.probe.updated_object import UpdatedObject
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import LEFT_OUT, PRESENT, Input, Picks, is_taken_by_update
from providergen.sandbox.journal import is_name
from providergen.sandbox.minimal_create import is_created, is_optional_part
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.values.comparison import (
    ReadBack,
    is_blank,
    is_equal,
    read_back_of,
)

_MOST_TRIED_ALONE = 15
_MANY = 40


def everything(prober: Prober, inputs: list[Input]) -> None:
    """Level by level, since a member can be tried only once its holder has been taken."""
    for depth in sorted({len(input_.ancestors) for input_ in inputs}):
        level = [
            input_
            for input_ in inputs
            if len(input_.ancestors) == depth and _is_due(prober, input_)
        ]
        enlarged: set[Input] = set()
        picks = prober.first_choices(level)
        while picks:
            refused = _refused_among(prober, picks)
            prober.refused |= refused
            level = [
                input_ for input_ in refused if _has_another_choice(prober, input_, refused[input_])
            ]
            enlarged |= {input_ for input_ in level if not input_.is_leaf}
            picks = prober.first_choices(level)
        for holder in inputs:
            if holder in enlarged and holder in prober.taken and not _is_unshown(prober, holder):
                _drop_unneeded_members(prober, holder)


def _refused_among(prober: Prober, picks: Picks) -> dict[Input, Refusal]:
    try_request = partial(_try_request, prober, len(picks))
    # What no read shows can only be an input, so it is not worth a search.
    unshown = {e: v for e, v in picks.items() if any(_is_unshown(prober, a) for a in e.ancestors)}
    for top in dict.fromkeys(input_.top for input_ in unshown):
        try_request({input_: value for input_, value in unshown.items() if input_.top is top})
    picks = {input_: value for input_, value in picks.items() if input_ not in unshown}
    if len(picks) < _MANY:
        return prober.find_refused_fields(picks, try_request)
    doubtful = _refused_by_updates(prober, picks)
    rest = {input_: value for input_, value in picks.items() if input_ not in doubtful}
    refused = prober.find_refused_fields(rest, try_request)
    for input_ in doubtful:
        refused |= prober.find_refused_fields({input_: picks[input_]}, try_request)
    return refused


def _is_unshown(prober: Prober, holder: Input) -> bool:
    return prober.results.read_backs.get(holder, {}).keys() == {ReadBack.ABSENT}


def _refused_by_updates(prober: Prober, picks: Picks) -> list[Input]:
    """An update costs a server less than a create and a delete, so updates look for the bad values
    among many. A create still has the last word on each."""
    resource = prober.probed.resource
    plain = {e: v for e, v in picks.items() if e.is_leaf and not e.field.is_in_collection}
    plain = {e: value for e, value in plain.items() if is_taken_by_update(e, resource)}
    texts = [input_ for input_ in plain if is_free_text(input_.field) or is_name(input_.path)]
    if not plain or not resource.operations["read"] or prober.id_sources:
        return []
    target = UpdatedObject(prober)
    harmless = (*texts, *plain)[0]
    if target.update({harmless: plain.pop(harmless)}):
        return []  # It is not yet known how to write an update.
    return list(prober.find_refused_fields(plain, target.update))


def _drop_unneeded_members(prober: Prober, holder: Input) -> None:
    """An object was taken only with more members. Some of those it can do without."""

    def try_request(group: Picks) -> Refusal | None:
        made = prober.create({holder: PRESENT} | group, "leave_out")
        if isinstance(made, Refusal):
            return made
        prober.taken |= {input_: holder.minimal.pop(input_) for input_ in group}
        return None

    spare = [input_ for input_ in holder.minimal if not input_.is_needed and input_.given is None]
    prober.find_refused_fields(dict.fromkeys(spare, LEFT_OUT), try_request)


def _is_due(prober: Prober, input_: Input) -> bool:
    holder = input_.parent
    if input_ in prober.minimal or not is_created(input_) or not is_optional_part(prober, input_):
        return False
    if input_.is_in_sample or (input_.field.is_top and is_server_owned(input_.field)):
        return False
    if holder and input_ in holder.minimal:
        if holder in prober.taken:
            prober.taken[input_] = holder.minimal[input_]
        return False
    return holder is None or holder in prober.minimal or holder in prober.taken


def _try_request(prober: Prober, total: int, group: Picks) -> Refusal | None:
    made = prober.create(group, "everything" if len(group) == total else "part")
    if isinstance(made, Refusal):
        return made
    prober.taken |= group
    for input_ in group:
        prober.refused.pop(input_, None)
    if len(group) > len(prober.largest):
        prober.largest = group
    return None


def _has_another_choice(prober: Prober, input_: Input, refusal: Refusal) -> bool:
    if input_.parent and refusal.status >= 500 and not refusal.names(input_):
        return False  # A crash gives no hint, and a large resource has hundreds of members.
    if input_.is_leaf:
        prober.heed(refusal, input_)
        return prober.next_choice(input_, prober.choices(input_)[0]) is not None
    more = [m for m in input_.members if m not in input_.minimal and is_created(m) and m.is_leaf]
    texts = [m for m in more if m.attribute.type is Type.STRING]
    added = prober.first_choices([m for m in more if refusal.names(m)] or texts)
    input_.minimal |= added
    return bool(added)


def try_alone(prober: Prober) -> None:
    """What did not come back may have been overruled by another field, so it gets a create of its
    own, with a new value."""
    read_backs = prober.results.read_backs
    unseen = [
        e
        for e in (*prober.minimal, *prober.taken)
        if read_backs[e] and ReadBack.KEPT not in read_backs[e]
    ]
    unseen = [input_ for input_ in unseen if input_.is_leaf and not input_.field.is_in_collection]
    unseen = [e for e in unseen if e.may_be_invented and e.attribute.type is not Type.BOOLEAN]
    replaced = [input_ for input_ in unseen if read_backs[input_].keys() != {ReadBack.ABSENT}]
    picks = {input_: _another_value(prober, input_) for input_ in replaced[:_MOST_TRIED_ALONE]}
    # Some need each other, and were sent apart when a refused request was split.
    together = prober.create(picks, "part") if len(picks) > 1 else None
    kept = _take_kept(prober, together, picks) if isinstance(together, RemoteObject) else []
    for input_ in (input_ for input_ in picks if input_ not in kept):
        made = prober.create({input_: picks[input_]}, "part")
        if isinstance(made, RemoteObject) and not _take_kept(prober, made, [input_]):
            _note_unkept(prober, made, input_)


def _another_value(prober: Prober, input_: Input) -> Any:
    before = prober.taken.get(input_, prober.minimal.get(input_))
    usual = prober.results.when_omitted.get(input_)
    others = [value for value in prober.invented(input_, before) if value != usual]
    # A free-form value may come back only in one of its forms.
    others.sort(key=lambda value: type(value) is type(before))
    return others[0] if others else before


def _take_kept(prober: Prober, made: RemoteObject, inputs: Iterable[Input]) -> list[Input]:
    """Later creates use the values that came back."""
    kept = [input_ for input_ in inputs if prober.has_kept(made, input_)]
    for input_ in kept:
        (prober.minimal if input_ in prober.minimal else prober.taken)[input_] = made.picks[input_]
    return kept


def _note_unkept(prober: Prober, made: RemoteObject, input_: Input) -> None:
    results, proof = prober.results, Proof("part", made.calls)
    _, sent, shown, _ = prober.seen(made)[input_]
    read_back = read_back_of(sent, shown)
    if read_back is ReadBack.OTHER and shown == results.when_omitted.get(input_):
        # A list of names that the server does not know comes back without them.
        if input_.attribute.type.is_scalar:
            results.note(Fact.IGNORED, input_, proof)
        # The value was valid and is an input, so the read's field means something else.
        if input_.attribute.checks.enum and not input_.field.is_dual_role:
            results.note(Fact.NEVER_RETURNED, input_, proof)
    elif read_back is ReadBack.HIDDEN and input_.attribute.type is Type.STRING:
        prober.hidden[input_] = proof


def try_defaults(prober: Prober) -> None:
    """The provider sends a spec's default whenever the user gives no value."""
    results, picks = prober.results, {}
    for input_ in prober.probed.all:
        default = input_.field.create.schema.default if input_.field.create else None
        is_sent = input_.attribute.default is not None or input_ in prober.probed.filled
        if (
            default is None
            or not is_sent
            or input_ not in results.when_omitted
            or input_ in prober.minimal
        ):
            continue
        if (
            results.check_default(input_, default, prober.first)
            and not input_.field.is_in_collection
        ):
            picks[input_] = default

    def try_request(group: Picks) -> Refusal | None:
        made = prober.sandbox.create(prober.renamed(prober.minimal) | group)
        if isinstance(made, Refusal):
            return made
        for input_, result in prober.seen(made).items():
            if input_ in group and not is_equal(result.shown, results.when_omitted[input_]):
                results.note(Fact.WRONG_DEFAULT, input_, Proof("defaults", made.calls))
        return None

    for input_, refusal in prober.find_refused_fields(picks, try_request).items():
        results.note(Fact.WRONG_DEFAULT, input_, Proof("defaults", refusal.calls))


def note_unreturned(prober: Prober) -> None:
    """A server may drop a made-up value and return a real one, so what was merely absent is still
    read whenever a response has it."""
    results = prober.results
    for input_, read_backs in results.read_backs.items():
        if not is_blank(results.when_omitted.get(input_)) or results.has(input_, Fact.FILLED_IN):
            continue
        if prober.taken.get(input_) is PRESENT and results.has(input_, Fact.ACCEPTED):
            continue
        holders = [results.read_backs.get(above, {}).keys() for above in input_.ancestors]
        # An output may just be empty, unless what holds it never comes back either.
        if not input_.attribute.flag.is_settable and {ReadBack.ABSENT} not in holders:
            continue
        if read_backs.keys() == {ReadBack.ABSENT} and not input_.field.binding:
            results.note(Fact.NEVER_RETURNED, input_, read_backs[ReadBack.ABSENT])
            if "read" in input_.attribute.carried_by and not prober.is_mistyped(input_):
                results.set(
                    input_.field.wire_path, "may_be_absent", True, read_backs[ReadBack.ABSENT]
                )
        elif input_ in prober.hidden and ReadBack.KEPT not in read_backs:
            results.note(Fact.NEVER_RETURNED, input_, prober.hidden[input_])
