"""What does a create accept, ignore, rewrite or never return, and where does the read have it?"""

from collections.abc import Iterable
from functools import partial
from typing import Any

from providergen.infer.rules.names import is_server_owned
from providergen.model import Type
from providergen.observations.file import Fact, WirePath
from providergen.probe.answers import Refusal
from providergen.probe.bench import Bench
from providergen.probe.inputs import LEFT_OUT, PRESENT, Input, Picks
from providergen.probe.least import is_created, is_optional_part
from providergen.probe.notebook import EMPTY, Echo, Proof, echo_of
from providergen.probe.sandbox import Thing
from providergen.traffic.settings import places_of
from providergen.traffic.value_comparison import is_same

_MOST_TRIED_ALONE = 15


def everything(bench: Bench, *, inside_lists: bool) -> None:
    """Level by level, since a member can be tried only once its holder has been taken."""
    inputs = [each for each in bench.subject.all if each.field.is_in_collection == inside_lists]
    for depth in sorted({len(each.ancestors) for each in inputs}):
        level = [each for each in inputs if len(each.ancestors) == depth and _is_due(bench, each)]
        enlarged: set[Input] = set()
        while picks := bench.first_choices(level):
            refused = bench.sift(picks, partial(_attempt, bench, len(picks)))
            bench.refused |= refused
            level = [each for each in refused if _has_another_choice(bench, each, refused[each])]
            enlarged |= {each for each in level if not each.is_leaf}
        for holder in (each for each in inputs if each in enlarged and each in bench.taken):
            _slim(bench, holder)


def _slim(bench: Bench, holder: Input) -> None:
    """An object was taken only with more members. Some of those it can do without."""

    def attempt(group: Picks) -> Refusal | None:
        made = bench.create({holder: PRESENT} | group, "leave_out")
        if isinstance(made, Refusal):
            return made
        bench.taken |= {each: holder.least.pop(each) for each in group}
        return None

    spare = [each for each in holder.least if not each.is_needed and each.given is None]
    bench.sift(dict.fromkeys(spare, LEFT_OUT), attempt)


def _is_due(bench: Bench, each: Input) -> bool:
    holder = each.parent
    if each in bench.least or not is_created(each) or not is_optional_part(bench, each):
        return False
    if each.is_in_sample or (each.field.is_top and is_server_owned(each.field)):
        return False
    if holder and each in holder.least:
        if holder in bench.taken:
            bench.taken[each] = holder.least[each]
        return False
    return holder is None or holder in bench.least or holder in bench.taken


def _attempt(bench: Bench, total: int, group: Picks) -> Refusal | None:
    made = bench.create(group, "everything" if len(group) == total else "part")
    if isinstance(made, Refusal):
        return made
    bench.taken |= group
    for each in group:
        bench.refused.pop(each, None)
    if len(group) > len(bench.largest):
        bench.largest = group
    _look_elsewhere(bench, made, group)
    return None


def _has_another_choice(bench: Bench, each: Input, refusal: Refusal) -> bool:
    if each.is_leaf:
        del bench.choices(each)[0]
        return bool(bench.choices(each))
    more = [m for m in each.members if m not in each.least and is_created(m) and m.is_leaf]
    texts = [m for m in more if m.attribute.type is Type.STRING]
    added = bench.first_choices([m for m in more if refusal.names(m)] or texts)
    each.least |= added
    return bool(added)


def _look_elsewhere(bench: Bench, thing: Thing, group: Iterable[Input]) -> None:
    """A number may be somewhere by chance, so a place must have had two values."""
    seen = bench.seen(thing)
    for each in group:
        sent, shown = seen[each].sent, seen[each].shown
        if each.parent or each.members or isinstance(sent, bool):
            continue
        if echo_of(sent, shown) is not Echo.KEPT:
            places = places_of(sent, thing.read.wire, bench.subject.root)
            bench.places.setdefault(each, []).append((sent, places))


def try_alone(bench: Bench) -> None:
    """What did not come back may have been overruled by another field, so it gets a create of its
    own, with a new value."""
    notebook, echoes = bench.notebook, bench.notebook.echoes
    unseen = [e for e in (*bench.least, *bench.taken) if echoes[e] and Echo.KEPT not in echoes[e]]
    unseen = [each for each in unseen if each.is_leaf and not each.field.is_in_collection]
    unseen = [e for e in unseen if e.may_be_invented and e.attribute.type is not Type.BOOLEAN]
    elsewhere = [e for e in unseen if any(places for _, places in bench.places.get(e, ()))]
    replaced = [e for e in unseen if e not in elsewhere and echoes[e].keys() != {Echo.ABSENT}]
    for each in (*elsewhere, *replaced)[:_MOST_TRIED_ALONE]:
        before = bench.taken.get(each, bench.least.get(each))
        others = [v for v in bench.invented(each, before) if v != notebook.fresh.get(each)]
        made = bench.create({each: others[0] if others else before}, "part")
        if isinstance(made, Refusal):
            continue
        _look_elsewhere(bench, made, [each])
        proof, (_, sent, shown, _) = Proof("part", made.calls), bench.seen(made)[each]
        if place := _constant_place(bench.places.get(each, [])):
            notebook.set(each.field.wire_path, "read_path", list(place), proof)
            notebook.note(Fact.ACCEPTED, each, proof)
            echoes[each][Echo.KEPT] = proof
        elif echo_of(sent, shown) is Echo.OTHER and shown == notebook.fresh.get(each):
            # A list of names that the server does not know comes back without them.
            if each.attribute.type.is_scalar:
                notebook.note(Fact.IGNORED, each, proof)
            # The value was valid and is an input, so the read's field means something else.
            if each.attribute.checks.enum and not each.field.is_dual_role:
                notebook.note(Fact.NEVER_RETURNED, each, proof)
        elif echo_of(sent, shown) is Echo.HIDDEN and each.attribute.type is Type.STRING:
            bench.hidden[each] = proof


def _constant_place(tries: list[tuple[Any, set[WirePath]]]) -> WirePath | None:
    if len({str(sent) for sent, _ in tries}) < 2:
        return None
    common = set.intersection(*(places for _, places in tries))
    return min(sorted(common), key=len, default=None)


def try_defaults(bench: Bench) -> None:
    """The provider sends a spec's default whenever the user gives no value."""
    notebook, picks = bench.notebook, {}
    for each in bench.subject.all:
        default = each.field.create.schema.default if each.field.create else None
        is_sent = each.attribute.default is not None or each in bench.subject.filled
        if default is None or not is_sent or each not in notebook.fresh or each in bench.least:
            continue
        fresh = notebook.fresh[each]
        if (fresh not in EMPTY and echo_of(default, fresh) is not Echo.KEPT) or _is_less(
            default, fresh
        ):
            notebook.note(Fact.WRONG_DEFAULT, each, bench.first)
        elif not each.field.is_in_collection:
            picks[each] = default

    def attempt(group: Picks) -> Refusal | None:
        made = bench.sandbox.create(bench.renamed(bench.least) | group)
        if isinstance(made, Refusal):
            return made
        for each, sighting in bench.seen(made).items():
            if each in group and not is_same(sighting.shown, notebook.fresh[each]):
                notebook.note(Fact.WRONG_DEFAULT, each, Proof("defaults", made.calls))
        return None

    for each, refusal in bench.sift(picks, attempt).items():
        notebook.note(Fact.WRONG_DEFAULT, each, Proof("defaults", refusal.calls))


def _is_less(default: Any, fresh: Any) -> bool:
    """One text may be part of the other, as `default-service` is of `default`."""
    return isinstance(fresh, str) and isinstance(default, str) and fresh.lower() != default.lower()


def note_unreturned(bench: Bench) -> None:
    """A server may drop a made-up value and return a real one, so what was merely absent is still
    read whenever a response has it."""
    notebook = bench.notebook
    for each, echoes in notebook.echoes.items():
        if notebook.fresh.get(each) not in EMPTY or notebook.has(each, Fact.FILLED_IN):
            continue
        if bench.taken.get(each) is PRESENT and notebook.has(each, Fact.ACCEPTED):
            continue
        holders = [notebook.echoes.get(above, {}).keys() for above in each.ancestors]
        # An output may just be empty, unless what holds it never comes back either.
        if not each.attribute.flag.is_settable and {Echo.ABSENT} not in holders:
            continue
        if echoes.keys() == {Echo.ABSENT} and not each.field.slot:
            notebook.note(Fact.NEVER_RETURNED, each, echoes[Echo.ABSENT])
            if "read" in each.attribute.carried_by and not bench.is_mistyped(each):
                notebook.set(each.field.wire_path, "may_be_absent", True, echoes[Echo.ABSENT])
        elif each in bench.hidden and Echo.KEPT not in echoes:
            notebook.note(Fact.NEVER_RETURNED, each, bench.hidden[each])
