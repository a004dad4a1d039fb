"""What does a create accept, ignore, rewrite or never return?"""

from functools import partial

from providergen.infer.rules.names import is_free_text, is_server_owned
from providergen.model import Type
from providergen.observations.file import Fact
from providergen.observations.learner import Proof
from providergen.probe.updated_object import UpdatedObject
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import LEFT_OUT, PRESENT, Input, Picks, is_taken_by_update
from providergen.sandbox.journal import is_name
from providergen.sandbox.minimal_create import is_created, is_optional_part
from providergen.sandbox.prober import Prober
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
    for depth in sorted({len(each.ancestors) for each in inputs}):
        level = [each for each in inputs if len(each.ancestors) == depth and _is_due(prober, each)]
        enlarged: set[Input] = set()
        picks = prober.first_choices(level)
        while picks:
            refused = _refused_among(prober, picks)
            prober.refused |= refused
            level = [each for each in refused if _has_another_choice(prober, each, refused[each])]
            enlarged |= {each for each in level if not each.is_leaf}
            picks = prober.first_choices(level)
        for holder in (each for each in inputs if each in enlarged and each in prober.taken):
            _drop_unneeded_members(prober, holder)


def _refused_among(prober: Prober, picks: Picks) -> dict[Input, Refusal]:
    try_request = partial(_try_request, prober, len(picks))
    # What no read shows can only be an input, so it is not worth a search.
    unshown = {e: v for e, v in picks.items() if any(_is_unshown(prober, a) for a in e.ancestors)}
    for top in dict.fromkeys(each.top for each in unshown):
        try_request({each: value for each, value in unshown.items() if each.top is top})
    picks = {each: value for each, value in picks.items() if each not in unshown}
    if len(picks) < _MANY:
        return prober.find_refused_fields(picks, try_request)
    doubtful = _refused_by_updates(prober, picks)
    rest = {each: value for each, value in picks.items() if each not in doubtful}
    refused = prober.find_refused_fields(rest, try_request)
    for each in doubtful:
        refused |= prober.find_refused_fields({each: picks[each]}, try_request)
    return refused


def _is_unshown(prober: Prober, holder: Input) -> bool:
    return prober.results.read_backs.get(holder, {}).keys() == {ReadBack.ABSENT}


def _refused_by_updates(prober: Prober, picks: Picks) -> list[Input]:
    """An update costs a server less than a create and a delete, so updates look for the bad values
    among many. A create still has the last word on each."""
    resource = prober.probed.resource
    plain = {e: v for e, v in picks.items() if e.is_leaf and not e.field.is_in_collection}
    plain = {e: value for e, value in plain.items() if is_taken_by_update(e, resource)}
    texts = [each for each in plain if is_free_text(each.field) or is_name(each.path)]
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
        prober.taken |= {each: holder.minimal.pop(each) for each in group}
        return None

    spare = [each for each in holder.minimal if not each.is_needed and each.given is None]
    prober.find_refused_fields(dict.fromkeys(spare, LEFT_OUT), try_request)


def _is_due(prober: Prober, each: Input) -> bool:
    holder = each.parent
    if each in prober.minimal or not is_created(each) or not is_optional_part(prober, each):
        return False
    if each.is_in_sample or (each.field.is_top and is_server_owned(each.field)):
        return False
    if holder and each in holder.minimal:
        if holder in prober.taken:
            prober.taken[each] = holder.minimal[each]
        return False
    return holder is None or holder in prober.minimal or holder in prober.taken


def _try_request(prober: Prober, total: int, group: Picks) -> Refusal | None:
    made = prober.create(group, "everything" if len(group) == total else "part")
    if isinstance(made, Refusal):
        return made
    prober.taken |= group
    for each in group:
        prober.refused.pop(each, None)
    if len(group) > len(prober.largest):
        prober.largest = group
    return None


def _has_another_choice(prober: Prober, each: Input, refusal: Refusal) -> bool:
    if each.is_leaf:
        prober.heed(refusal, each)
        return prober.next_choice(each, prober.choices(each)[0]) is not None
    more = [m for m in each.members if m not in each.minimal and is_created(m) and m.is_leaf]
    texts = [m for m in more if m.attribute.type is Type.STRING]
    added = prober.first_choices([m for m in more if refusal.names(m)] or texts)
    each.minimal |= added
    return bool(added)


def try_alone(prober: Prober) -> None:
    """What did not come back may have been overruled by another field, so it gets a create of its
    own, with a new value."""
    results, read_backs = prober.results, prober.results.read_backs
    unseen = [
        e
        for e in (*prober.minimal, *prober.taken)
        if read_backs[e] and ReadBack.KEPT not in read_backs[e]
    ]
    unseen = [each for each in unseen if each.is_leaf and not each.field.is_in_collection]
    unseen = [e for e in unseen if e.may_be_invented and e.attribute.type is not Type.BOOLEAN]
    replaced = [each for each in unseen if read_backs[each].keys() != {ReadBack.ABSENT}]
    for each in replaced[:_MOST_TRIED_ALONE]:
        before = prober.taken.get(each, prober.minimal.get(each))
        others = [v for v in prober.invented(each, before) if v != results.when_omitted.get(each)]
        # A free-form value may come back only in one of its forms.
        others.sort(key=lambda value: type(value) is type(before))
        made = prober.create({each: others[0] if others else before}, "part")
        if isinstance(made, Refusal):
            continue
        proof, (_, sent, shown, _) = Proof("part", made.calls), prober.seen(made)[each]
        if read_back_of(sent, shown) is ReadBack.KEPT:
            (prober.minimal if each in prober.minimal else prober.taken)[each] = sent
        is_usual = shown == results.when_omitted.get(each)
        if read_back_of(sent, shown) is ReadBack.OTHER and is_usual:
            # A list of names that the server does not know comes back without them.
            if each.attribute.type.is_scalar:
                results.note(Fact.IGNORED, each, proof)
            # The value was valid and is an input, so the read's field means something else.
            if each.attribute.checks.enum and not each.field.is_dual_role:
                results.note(Fact.NEVER_RETURNED, each, proof)
        elif read_back_of(sent, shown) is ReadBack.HIDDEN and each.attribute.type is Type.STRING:
            prober.hidden[each] = proof


def try_defaults(prober: Prober) -> None:
    """The provider sends a spec's default whenever the user gives no value."""
    results, picks = prober.results, {}
    for each in prober.probed.all:
        default = each.field.create.schema.default if each.field.create else None
        is_sent = each.attribute.default is not None or each in prober.probed.filled
        if (
            default is None
            or not is_sent
            or each not in results.when_omitted
            or each in prober.minimal
        ):
            continue
        if results.check_default(each, default, prober.first) and not each.field.is_in_collection:
            picks[each] = default

    def try_request(group: Picks) -> Refusal | None:
        made = prober.sandbox.create(prober.renamed(prober.minimal) | group)
        if isinstance(made, Refusal):
            return made
        for each, result in prober.seen(made).items():
            if each in group and not is_equal(result.shown, results.when_omitted[each]):
                results.note(Fact.WRONG_DEFAULT, each, Proof("defaults", made.calls))
        return None

    for each, refusal in prober.find_refused_fields(picks, try_request).items():
        results.note(Fact.WRONG_DEFAULT, each, Proof("defaults", refusal.calls))


def note_unreturned(prober: Prober) -> None:
    """A server may drop a made-up value and return a real one, so what was merely absent is still
    read whenever a response has it."""
    results = prober.results
    for each, read_backs in results.read_backs.items():
        if not is_blank(results.when_omitted.get(each)) or results.has(each, Fact.FILLED_IN):
            continue
        if prober.taken.get(each) is PRESENT and results.has(each, Fact.ACCEPTED):
            continue
        holders = [results.read_backs.get(above, {}).keys() for above in each.ancestors]
        # An output may just be empty, unless what holds it never comes back either.
        if not each.attribute.flag.is_settable and {ReadBack.ABSENT} not in holders:
            continue
        if read_backs.keys() == {ReadBack.ABSENT} and not each.field.binding:
            results.note(Fact.NEVER_RETURNED, each, read_backs[ReadBack.ABSENT])
            if "read" in each.attribute.carried_by and not prober.is_mistyped(each):
                results.set(
                    each.field.wire_path, "may_be_absent", True, read_backs[ReadBack.ABSENT]
                )
        elif each in prober.hidden and ReadBack.KEPT not in read_backs:
            results.note(Fact.NEVER_RETURNED, each, prober.hidden[each])
