"""What changes in place, what does an update need, and does it keep what it omits?"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from providergen.infer.rules.names import is_free_text
from providergen.model import Type
from providergen.naming import is_id
from providergen.observations.file import Fact
from providergen.observations.learner import Proof, Settings
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import PRESENT, Input, Picks, is_taken_by_update
from providergen.sandbox.minimal_create import is_created, is_optional_part
from providergen.sandbox.objects import RemoteObject
from providergen.sandbox.prober import Prober
from providergen.values.comparison import (
    ReadBack,
    read_back_of,
)
from providergen.values.samples.nesting import with_attribute_names

_MOST_FIELDS_TRIED = 3
_MOST_SUSPECTS = 10


def changeable(prober: Prober) -> Picks:
    """A new value for each input that an update takes."""
    found = {}
    for each in prober.probed.all:
        is_object = not each.is_leaf and each.attribute.type is Type.OBJECT
        if each.field.is_in_collection or each.is_in_sample or is_object or each.is_pinned:
            continue
        if not is_optional_part(prober, each) or not is_taken_by_update(
            each, prober.probed.resource
        ):
            continue
        value = None if each in prober.id_sources else new_value(prober, each)
        if value is not None:
            found[each] = value
    return found


def new_value(prober: Prober, each: Input) -> Any:
    override = each.field.override
    if override and override.sample_update is not None:
        return with_attribute_names(each.attribute, override.sample_update)
    if each in prober.minimal:
        old = prober.minimal[each]
        renewed = prober.sandbox.inventor.renewed(old)
        if renewed != old:
            return renewed
        return next((value for value in prober.invented(each, old) if value != old), None)
    if each in prober.taken or is_created(each):
        return prober.taken.get(each)
    is_reachable = all(a in prober.taken or not is_created(a) for a in each.ancestors)
    return next(iter(prober.choices(each)), None) if is_reachable else None


def _fields_to_change(prober: Prober, picks: Picks) -> list[Input]:
    """Inputs that a read shows and that the update itself takes, free text first."""
    elsewhere = {name for update in prober.probed.resource.updates for name in update.changes}
    found = [e for e in picks if e.is_leaf and e.field.top.name not in elsewhere]
    found = [e for e in found if prober.results.has(e, Fact.ACCEPTED) or not is_created(e)]
    return sorted(
        found,
        key=lambda e: (
            not is_free_text(e.field),
            e is prober.probed.name_input or is_id(e.path),
            e.attribute.type is not Type.STRING or bool(e.attribute.checks.enum),
        ),
    )


def has_changed(prober: Prober, remote: RemoteObject, each: Input) -> bool:
    result = prober.seen(remote).get(each)
    return result is not None and read_back_of(result.sent, result.shown) is ReadBack.KEPT


def update_one(prober: Prober, picks: Picks) -> None:
    """Finds how an update must be written to change one field and lose no other."""
    if not prober.probed.resource.operations["update"]:
        return
    for changed in _fields_to_change(prober, picks)[:_MOST_FIELDS_TRIED]:
        results = []
        for settings in _ways_to_write(prober):
            lost, calls = _try_way(prober, settings, {changed: picks[changed]})
            results.append((lost, settings, calls))
            if lost == 0:
                break
        worked = [result for result in results if result[0] is not None]
        if worked:
            _, settings, calls = min(worked, key=lambda result: result[0] or 0)
            failed = results[0][2] if settings is not results[0][1] else ()
            for path, given in settings.items():
                for key, value in given.items():
                    prober.results.set(path, key, value, Proof("update_one", (*failed, *calls)))
            break
    prober.probed.rewire(prober.results.settings)


def _ways_to_write(prober: Prober) -> Iterator[Settings]:
    """The way that the spec suggests comes first."""
    probed, update = prober.probed, prober.probed.resource.operations["update"]
    assert update
    yield {} if update.whole_body else {(): {"whole_body": False}}
    if update.encoding == "json_patch" or update.field_mask:
        return
    own = [f for f in probed.root.members if f.path in probed.resource.identity and f.sides]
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


def _try_way(
    prober: Prober, settings: Settings, change: Picks
) -> tuple[int | None, tuple[str, ...]]:
    """How many other values the update loses, or None if it does not make its change."""
    known, (changed,) = prober.results.settings, change
    prober.probed.rewire(known | {path: known.get(path, {}) | settings[path] for path in settings})
    others = {e: v for e, v in prober.largest.items() if e is not changed}
    remote = prober.working_object(others)
    kept = [e for e in remote.picks if e is not changed and has_changed(prober, remote, e)]
    before = prober.seen(remote)
    # The others stand for what was set outside Terraform, or by the server.
    prober.sandbox.treat_as_unconfigured(remote, others)
    refusal = prober.sandbox.update(remote, change)
    if refusal:
        return None, refusal.calls
    if not prober.sandbox.wait_for(remote, partial(has_changed, prober, remote, changed)):
        return None, remote.calls
    lost = [
        e
        for e in kept
        if read_back_of(before[e].sent, prober.shown(remote, e)) is not ReadBack.KEPT
    ]
    return len(lost), remote.calls


def update_all(prober: Prober, picks: Picks) -> Picks:
    """Returns the values that an update was seen to set."""
    results, done, unchanged = prober.results, {}, {}
    remote = prober.working_object({})

    def try_request(group: Picks) -> Refusal | None:
        nonlocal remote
        before = {each: prober.shown(remote, each) for each in group}
        refusal = prober.sandbox.update(remote, group)
        if not refusal and remote.read.error:
            refusal, remote = Refusal(0, "", remote.calls), prober.working_object({})
        if refusal:
            return refusal
        prober.sandbox.wait_for(remote, lambda: any(has_changed(prober, remote, e) for e in group))
        seen, proof = prober.seen(remote), Proof("update_all", remote.calls)
        for each, value in group.items():
            if seen[each].shown != before[each] or value is PRESENT:
                if results.sent(seen[each], proof, Fact.UPDATED) is ReadBack.KEPT:
                    done[each] = value
                    continue
            elif read_back_of(value, before[each]) is not ReadBack.KEPT:
                results.sent(seen[each], proof, Fact.UPDATED)
            unchanged[each] = value
        return None

    # Two names for one value overrule each other.
    refused = prober.find_refused_fields(
        {e: v for e, v in picks.items() if e.attribute.deprecated}, try_request
    )
    if len(remote.picks) > len(prober.minimal):
        remote = prober.working_object({})
    refused |= prober.find_refused_fields(
        {e: v for e, v in picks.items() if not e.attribute.deprecated}, try_request
    )
    if picks and refused.keys() == picks.keys():
        prober.took_no_update = True
        prober.remarks.append("every update was refused")
    prober.suspects = unchanged | {e: picks[e] for e, why in refused.items() if why.says_fixed}
    for each in done:
        is_dropped = is_created(each) and ReadBack.KEPT not in prober.read_backs_of_create.get(
            each, {}
        )
        if is_dropped and each in prober.taken and each.field.is_top and each.is_leaf:
            prober.suspects[each] = done[each]
    return done


def try_suspects(prober: Prober) -> Picks:
    """To replace on a wrong guess destroys data, so a create and an update each get the very same
    value, with nothing beside it. Returns those that the update set after all."""
    results, done = prober.results, {}
    suspects = [
        (each, value)
        for each, value in prober.suspects.items()
        if results.has(each, Fact.ACCEPTED, Fact.UPDATED) and each.is_leaf and is_created(each)
    ]
    suspects.sort(key=lambda suspect: isinstance(suspect[1], bool))
    for each, value in suspects[:_MOST_SUSPECTS]:
        made = prober.create({each: value}, "part")
        if isinstance(made, Refusal):
            continue
        is_set, created = has_changed(prober, made, each), made.calls
        if results.has(each, Fact.UPDATED):
            if not is_set:
                results.note(Fact.CREATE_IGNORED, each, Proof("part", created))
            continue
        remote = prober.working_object({})
        before = prober.shown(remote, each)
        value = prober.sandbox.inventor.renewed(value)
        if not is_set or read_back_of(value, before) is ReadBack.KEPT:
            continue
        refusal = prober.sandbox.update(remote, {each: value})
        if refusal:
            if refusal.says_fixed:
                results.note(Fact.UPDATE_REFUSED, each, Proof("update_one", refusal.calls))
            continue
        if not has_changed(prober, remote, each):
            time.sleep(1)
            prober.sandbox.read(remote)
        proof = Proof("update_one", remote.calls)
        if prober.sandbox.wait_for(remote, partial(has_changed, prober, remote, each)):
            results.sent(prober.seen(remote)[each], proof, Fact.UPDATED)
            done[each] = value
        elif prober.shown(remote, each) == before and not remote.read.error:
            results.note(Fact.UPDATE_IGNORED, each, proof)
    return done
