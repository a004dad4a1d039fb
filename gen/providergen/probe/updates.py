"""What changes in place, and by which call?"""

import time
from collections.abc import Iterator
from functools import partial
from typing import Any

from providergen.model import Type
from providergen.observations.file import Fact, Record
from providergen.observations.learner import Proof
from providergen.observations.verdicts import Step
from providergen.probe import scenarios
from providergen.probe.life_cycle import FailedStep
from providergen.probe.search import Search
from providergen.probe.update_candidates import other_calls
from providergen.probe.updated_object import UpdatedObject
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import PRESENT, Input, Picks, is_taken_by_update
from providergen.sandbox.minimal_create import is_created, is_optional_part
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.values.comparison import (
    ReadBack,
    read_back_of,
)
from providergen.values.samples.nesting import with_attribute_names

_MOST_SUSPECTS = 10


def changeable(prober: Prober) -> Picks:
    """A new value for each input that an update takes."""
    found = {}
    for input_ in prober.probed.all:
        is_object = not input_.is_leaf and input_.attribute.type is Type.OBJECT
        if input_.field.is_in_collection or input_.is_in_sample or is_object or input_.is_pinned:
            continue
        if not is_optional_part(prober, input_) or not is_taken_by_update(
            input_, prober.probed.resource
        ):
            continue
        value = None if input_ in prober.id_sources else new_value(prober, input_)
        if value is not None:
            found[input_] = value
    return found


def new_value(prober: Prober, input_: Input) -> Any:
    override = input_.field.override
    if override and override.sample_update is not None:
        return with_attribute_names(input_.attribute, override.sample_update)
    if input_ in prober.minimal:
        old = prober.minimal[input_]
        renewed = prober.sandbox.inventor.renewed(old)
        if renewed != old:
            return renewed
        return next((value for value in prober.invented(input_, old) if value != old), None)
    if input_ in prober.taken or is_created(input_):
        return prober.taken.get(input_)
    is_reachable = all(a in prober.taken or not is_created(a) for a in input_.ancestors)
    return next(iter(prober.choices(input_)), None) if is_reachable else None


def has_changed(prober: Prober, remote: RemoteObject, input_: Input) -> bool:
    result = prober.seen(remote).get(input_)
    return result is not None and read_back_of(result.sent, result.shown) is ReadBack.KEPT


def find_way_to_update(search: Search, picks: Picks) -> FailedStep | None:
    """Finds how an update must be written to change one field and lose no other."""
    prober, failure = search.prober, None
    one_changes = list(scenarios.one_change(prober, picks))
    for scenario in one_changes:
        prober.is_last_field_to_update = scenario is one_changes[-1]
        failure = search.settle(scenario)
        # The field may be the one that no update changes, or only another call does.
        search.exceptions = {e: s for e, s in search.exceptions.items() if s is not Step.UPDATE}
        if failure and failure.step is not Step.UPDATE:
            break
        described = prober.probed.described
        update = described.operations["update"]
        elsewhere = {name for other in described.updates for name in other.changes}
        if not failure and update and elsewhere.isdisjoint(e.top.path for e in scenario.changed):
            prober.has_updated = True
            search.settle(scenarios.among_others(prober, scenario))
            update = prober.probed.described.operations["update"] or update
            if not update.whole_body and not update.field_mask:
                prober.results.set((), "whole_body", False, Proof("life_cycle", search.calls))
            break
    return failure


def update_all(prober: Prober, picks: Picks) -> Picks:
    """Returns the values that an update was seen to set."""
    results, done, unchanged = prober.results, {}, {}
    target = UpdatedObject(prober)

    def try_request(group: Picks) -> Refusal | None:
        remote = target.remote
        before = {input_: prober.shown(remote, input_) for input_ in group}
        refusal = target.update(group)
        if refusal:
            return refusal
        prober.sandbox.wait_for(remote, lambda: any(has_changed(prober, remote, e) for e in group))
        seen, proof = prober.seen(remote), Proof("update_all", remote.calls)
        for input_, value in group.items():
            if seen[input_].shown != before[input_] or value is PRESENT:
                if results.sent(seen[input_], proof, Fact.UPDATED) is ReadBack.KEPT:
                    done[input_] = value
                    continue
            elif read_back_of(value, before[input_]) is not ReadBack.KEPT:
                results.sent(seen[input_], proof, Fact.UPDATED)
            unchanged[input_] = value
        return None

    # Two names for one value overrule each other.
    refused = prober.find_refused_fields(
        {e: v for e, v in picks.items() if e.attribute.deprecated}, try_request
    )
    if len(target.remote.picks) > len(prober.minimal):
        target = UpdatedObject(prober)
    refused |= prober.find_refused_fields(
        {e: v for e, v in picks.items() if not e.attribute.deprecated}, try_request
    )
    if picks and refused.keys() == picks.keys():
        prober.took_no_update = True
        prober.remarks.append("every update was refused")
    for input_, why in refused.items():
        # No read can show that a create kept a secret, so the refusal has to be believed.
        is_unshown = input_ in prober.taken and ReadBack.KEPT not in results.read_backs[input_]
        if why.says_fixed and is_unshown and input_.attribute.sensitive:
            results.note(Fact.UPDATE_REFUSED, input_, Proof("update_one", why.calls))
    prober.suspects = unchanged | {e: picks[e] for e, why in refused.items() if why.says_fixed}
    for input_ in done:
        is_dropped = is_created(input_) and ReadBack.KEPT not in prober.read_backs_of_create.get(
            input_, {}
        )
        if is_dropped and input_ in prober.taken and input_.field.is_top and input_.is_leaf:
            prober.suspects[input_] = done[input_]
    return done


def try_suspects(prober: Prober) -> Picks:
    """To replace on a wrong guess destroys data, so a create and an update each get the very same
    value, with nothing beside it. Returns those that the update set after all."""
    results, done = prober.results, {}
    suspects = [
        (input_, value)
        for input_, value in prober.suspects.items()
        if results.has(input_, Fact.ACCEPTED, Fact.UPDATED)
        and input_.is_leaf
        and is_created(input_)
    ]
    suspects.sort(key=lambda suspect: isinstance(suspect[1], bool))
    for input_, value in suspects[:_MOST_SUSPECTS]:
        made = prober.create({input_: value}, "part")
        if isinstance(made, Refusal):
            continue
        is_set, created = has_changed(prober, made, input_), made.calls
        if results.has(input_, Fact.UPDATED):
            if not is_set:
                results.note(Fact.CREATE_IGNORED, input_, Proof("part", created))
            continue
        remote = prober.working_object({})
        before = prober.shown(remote, input_)
        value = prober.sandbox.inventor.renewed(value)
        if not is_set or read_back_of(value, before) is ReadBack.KEPT:
            continue
        refusal = prober.sandbox.update(remote, {input_: value})
        if refusal:
            if _is_set_by_another_call(prober, input_, value):
                done[input_] = value
            elif refusal.says_fixed:
                results.note(Fact.UPDATE_REFUSED, input_, Proof("update_one", refusal.calls))
            continue
        if not has_changed(prober, remote, input_):
            time.sleep(1)
            prober.sandbox.read(remote)
        proof = Proof("update_one", remote.calls)
        if prober.sandbox.wait_for(remote, partial(has_changed, prober, remote, input_)):
            results.sent(prober.seen(remote)[input_], proof, Fact.UPDATED)
            done[input_] = value
        elif prober.shown(remote, input_) == before and not remote.read.error:
            if _is_set_by_another_call(prober, input_, value):
                done[input_] = value
            else:
                results.note(Fact.UPDATE_IGNORED, input_, proof)
    return done


def _ways_with_another_call(prober: Prober, input_: Input) -> Iterator[dict[str, Any]]:
    """That call is for this field alone, or it is the update, and the present one is for a few."""
    update, inputs = prober.probed.described.operations["update"], prober.probed.inputs
    changed = sorted(e.field.wire_name for e in inputs if prober.results.has(e, Fact.UPDATED))
    for call in other_calls(prober, frozenset({input_.top})):
        yield {"updates": [call]}
        if update and changed:
            present = {"method": update.method, "path": update.path, "takes": changed}
            other, is_whole = {key: call[key] for key in ("method", "path")}, call[
                "method"
            ] == "PUT"
            yield {"update": other, "whole_body": is_whole, "updates": [present]}


def _is_set_by_another_call(prober: Prober, input_: Input, value: Any) -> bool:
    """The call must change that value, and no other."""
    results = prober.results
    for way in _ways_with_another_call(prober, input_):
        known = Record(settings=results.settings)
        settings = known.amended(Record(settings={(): way})).settings
        remote = prober.working_object({e: v for e, v in prober.largest.items() if e is not input_})
        kept = [other for other in remote.picks if has_changed(prober, remote, other)]
        prober.probed.rewire(settings)
        refusal = prober.sandbox.update(remote, {input_: value})
        if not refusal and all(has_changed(prober, remote, other) for other in (input_, *kept)):
            proof = Proof("update_one", remote.calls)
            for key in way:
                results.set((), key, settings[()][key], proof)
            results.sent(prober.seen(remote)[input_], proof, Fact.UPDATED)
            return True
        prober.probed.rewire(results.settings)
    return False
