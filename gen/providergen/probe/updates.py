"""What changes in place, what does an update need, and does it keep what it omits?"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from providergen.infer.rules.names import is_free_text
from providergen.model import Type
from providergen.naming import is_id
from providergen.observations.file import Fact
from providergen.probe.answers import Refusal
from providergen.probe.bench import Bench
from providergen.probe.inputs import PRESENT, Input, Picks, as_value, is_taken_by_update
from providergen.probe.least import is_created, is_optional_part
from providergen.probe.notebook import Echo, Proof, echo_of
from providergen.probe.sandbox import Thing
from providergen.probe.subject import Settings

_WITNESSES = 3
_MOST_SUSPECTS = 10


def changeable(bench: Bench) -> Picks:
    """A new value for each input that an update takes."""
    found = {}
    for each in bench.subject.all:
        is_object = not each.is_leaf and each.attribute.type is Type.OBJECT
        if each.field.is_in_collection or each.is_in_sample or is_object or each.is_pinned:
            continue
        if not is_optional_part(bench, each) or not is_taken_by_update(
            each, bench.subject.resource
        ):
            continue
        if each not in bench.id_sources and (value := new_value(bench, each)) is not None:
            found[each] = value
    return found


def new_value(bench: Bench, each: Input) -> Any:
    override = each.field.override
    if override and override.sample_update is not None:
        return as_value(each.attribute, override.sample_update)
    if each in bench.least:
        old = bench.least[each]
        if (renewed := bench.sandbox.inventor.renewed(old)) != old:
            return renewed
        return next((value for value in bench.invented(each, old) if value != old), None)
    if each in bench.taken or is_created(each):
        return bench.taken.get(each)
    is_reachable = all(a in bench.taken or not is_created(a) for a in each.ancestors)
    return next(iter(bench.choices(each)), None) if is_reachable else None


def witnesses(bench: Bench, picks: Picks) -> list[Input]:
    """Inputs that a read shows and that the update itself takes, free text first."""
    elsewhere = {name for update in bench.subject.resource.updates for name in update.takes}
    found = [e for e in picks if e.is_leaf and e.field.top.name not in elsewhere]
    found = [e for e in found if bench.notebook.has(e, Fact.ACCEPTED) or not is_created(e)]
    return sorted(
        found,
        key=lambda e: (
            not is_free_text(e.field),
            e is bench.subject.name_input or is_id(e.path),
            e.attribute.type is not Type.STRING or bool(e.attribute.checks.enum),
        ),
    )


def has_changed(bench: Bench, thing: Thing, each: Input) -> bool:
    sighting = bench.seen(thing).get(each)
    return sighting is not None and echo_of(sighting.sent, sighting.shown) is Echo.KEPT


def update_one(bench: Bench, picks: Picks) -> None:
    """Finds how an update must be written to change one field and lose no other."""
    if not bench.subject.resource.operations["update"]:
        return
    for witness in witnesses(bench, picks)[:_WITNESSES]:
        results = []
        for settings in _ways_to_write(bench):
            lost, calls = _try_way(bench, settings, {witness: picks[witness]})
            results.append((lost, settings, calls))
            if lost == 0:
                break
        if worked := [result for result in results if result[0] is not None]:
            _, settings, calls = min(worked, key=lambda result: result[0] or 0)
            failed = results[0][2] if settings is not results[0][1] else ()
            for path, given in settings.items():
                for key, value in given.items():
                    bench.notebook.set(path, key, value, Proof("update_one", (*failed, *calls)))
            break
    bench.subject.rewire(bench.notebook.settings)


def _ways_to_write(bench: Bench) -> Iterator[Settings]:
    """The way that the spec suggests comes first."""
    subject, update = bench.subject, bench.subject.resource.operations["update"]
    assert update
    yield {} if update.whole_body else {(): {"whole_body": False}}
    if update.encoding == "json_patch" or update.field_mask:
        return
    own = [f for f in subject.root.members if f.path in subject.resource.identity and f.sides]
    with_id: Settings = {f.wire_path: {"in_every_update": True} for f in own if f.is_identifier}
    if with_id:
        yield with_id
    if not update.send_back:
        yield {(): {"whole_body": True, "send_back": True}}
    if update.send_back or not update.whole_body:
        yield {(): {"whole_body": True, "send_back": False}}
    if with_id:
        yield with_id | {(): {"whole_body": True, "send_back": True}}
    if update.whole_body:
        yield {(): {"whole_body": False, "send_back": False}}


def _try_way(bench: Bench, settings: Settings, change: Picks) -> tuple[int | None, tuple[str, ...]]:
    """How many other values the update loses, or None if it does not make its change."""
    known, (witness,) = bench.notebook.settings, change
    bench.subject.rewire(known | {path: known.get(path, {}) | settings[path] for path in settings})
    others = {e: v for e, v in bench.largest.items() if e is not witness}
    thing = bench.usable(others)
    kept = [e for e in thing.picks if e is not witness and has_changed(bench, thing, e)]
    before = bench.seen(thing)
    # The others stand for what was set outside Terraform, or by the server.
    bench.sandbox.forget(thing, others)
    if refusal := bench.sandbox.update(thing, change):
        return None, refusal.calls
    if not bench.sandbox.wait_for(thing, partial(has_changed, bench, thing, witness)):
        return None, thing.calls
    lost = [e for e in kept if echo_of(before[e].sent, bench.shown(thing, e)) is not Echo.KEPT]
    return len(lost), thing.calls


def update_all(bench: Bench, picks: Picks) -> Picks:
    """Returns the values that an update was seen to set."""
    notebook, done, unchanged = bench.notebook, {}, {}
    thing = bench.usable({})

    def attempt(group: Picks) -> Refusal | None:
        nonlocal thing
        before = {each: bench.shown(thing, each) for each in group}
        refusal = bench.sandbox.update(thing, group)
        if not refusal and thing.read.error:
            refusal, thing = Refusal(0, "", thing.calls), bench.usable({})
        if refusal:
            return refusal
        bench.sandbox.wait_for(thing, lambda: any(has_changed(bench, thing, e) for e in group))
        seen, proof = bench.seen(thing), Proof("update_all", thing.calls)
        for each, value in group.items():
            if seen[each].shown != before[each] or value is PRESENT:
                if notebook.sent(seen[each], proof, Fact.UPDATED) is Echo.KEPT:
                    done[each] = value
                    continue
            elif echo_of(value, before[each]) is not Echo.KEPT:
                notebook.sent(seen[each], proof, Fact.UPDATED)
            unchanged[each] = value
        return None

    # Two names for one value overrule each other.
    refused = bench.sift({e: v for e, v in picks.items() if e.attribute.deprecated}, attempt)
    if len(thing.picks) > len(bench.least):
        thing = bench.usable({})
    refused |= bench.sift({e: v for e, v in picks.items() if not e.attribute.deprecated}, attempt)
    if picks and refused.keys() == picks.keys():
        bench.took_no_update = True
        bench.remarks.append("every update was refused")
    bench.suspects = unchanged | {e: picks[e] for e, why in refused.items() if why.says_fixed}
    for each in done:
        is_dropped = is_created(each) and Echo.KEPT not in bench.echoes_of_create.get(each, {})
        if is_dropped and each in bench.taken and each.field.is_top and each.is_leaf:
            bench.suspects[each] = done[each]
    return done


def try_suspects(bench: Bench) -> Picks:
    """To replace on a wrong guess destroys data, so a create and an update each get the very same
    value, with nothing beside it. Returns those that the update set after all."""
    notebook, done = bench.notebook, {}
    suspects = [
        (each, value)
        for each, value in bench.suspects.items()
        if notebook.has(each, Fact.ACCEPTED, Fact.UPDATED) and each.is_leaf and is_created(each)
    ]
    suspects.sort(key=lambda suspect: isinstance(suspect[1], bool))
    for each, value in suspects[:_MOST_SUSPECTS]:
        made = bench.create({each: value}, "part")
        if isinstance(made, Refusal):
            continue
        is_set, created = has_changed(bench, made, each), made.calls
        if notebook.has(each, Fact.UPDATED):
            if not is_set:
                notebook.note(Fact.CREATE_IGNORED, each, Proof("part", created))
            continue
        thing = bench.usable({})
        before = bench.shown(thing, each)
        value = bench.sandbox.inventor.renewed(value)
        if not is_set or echo_of(value, before) is Echo.KEPT:
            continue
        if refusal := bench.sandbox.update(thing, {each: value}):
            if refusal.says_fixed:
                notebook.note(Fact.UPDATE_REFUSED, each, Proof("update_one", refusal.calls))
            continue
        if not has_changed(bench, thing, each):
            time.sleep(1)
            bench.sandbox.read(thing)
        proof = Proof("update_one", thing.calls)
        if bench.sandbox.wait_for(thing, partial(has_changed, bench, thing, each)):
            notebook.sent(bench.seen(thing)[each], proof, Fact.UPDATED)
            done[each] = value
        elif bench.shown(thing, each) == before and not thing.read.error:
            notebook.note(Fact.UPDATE_IGNORED, each, proof)
    return done
