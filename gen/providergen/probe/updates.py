"""What changes in place, and by which call?"""

from copy import deepcopy
from typing import Any

from providergen.model import Type
from providergen.observations.learner import Proof
from providergen.observations.records import Fact, Record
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
from providergen.values.comparison import (
    ReadBack,
    read_back_of,
)
from providergen.values.samples.nesting import with_attribute_names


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
        prober.sandbox.wait_for(remote, lambda: any(prober.has_kept(remote, e) for e in group))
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


def try_another_call_as_update(search: Search, picks: Picks, updated: Picks) -> Picks:
    """For an update that sets fewer values than it ignores. It may be the call for those few, and
    another the real update. Returns what that one set, if it sets more."""
    prober, results = search.prober, search.prober.results
    update, suspects = prober.probed.described.operations["update"], prober.suspects
    ignored = frozenset(e.top for e in suspects if e not in updated)
    if (
        not update
        or len(ignored) <= len(updated)
        or not prober.probed.resource.operations["delete"]
    ):
        return {}
    takes = sorted({input_.top.field.wire_name for input_ in updated})
    few = [{"method": update.method, "path": update.path, "takes": takes}] if takes else None
    rest = {input_: value for input_, value in picks.items() if input_ not in updated}
    earlier = deepcopy(results.settings)
    for call in other_calls(prober, ignored):
        proof = Proof("update_all", search.calls)
        other = {"update": {"method": call["method"], "path": call["path"]}, "updates": few}
        results.add(Record(settings={(): {key: v for key, v in other.items() if v}}), proof)
        prober.learn((), "whole_body", call["method"] == "PUT", proof)
        prober.has_updated = False
        find_way_to_update(search, rest)
        more = update_all(prober, rest)
        if len(more) > len(updated):
            return more
        results.settings, prober.suspects = deepcopy(earlier), suspects
        prober.probed.rewire(results.settings)
    return {}
