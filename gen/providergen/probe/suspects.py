"""Tries alone each input that only the create, or only the update, seemed to set. To replace on a
wrong guess destroys data."""

import time
from functools import partial
from typing import Any

from providergen.observations.learner import Proof
from providergen.observations.records import Fact, Record
from providergen.probe.update_candidates import other_calls
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import Input, Picks
from providergen.sandbox.journal import has_prefix
from providergen.sandbox.minimal_create import is_created
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.values.comparison import ReadBack, read_back_of

_MOST_SUSPECTS = 10


def try_suspects(prober: Prober) -> Picks:
    """Returns those that an update set after all."""
    suspects = [
        (input_, value)
        for input_, value in prober.suspects.items()
        if prober.results.has(input_, Fact.ACCEPTED, Fact.UPDATED)
        and input_.is_leaf
        and is_created(input_)
    ]
    suspects.sort(key=lambda suspect: isinstance(suspect[1], bool))
    created = {e: v for e, v in suspects[:_MOST_SUSPECTS] if _only_create_sets(prober, e, v)}
    done, remote = {}, None
    for input_, value in created.items():
        # An object serves again for as long as updates leave it without these values.
        if remote is None or remote not in prober.sandbox.objects:
            remote = prober.working_object({})
        top, value = input_.top, prober.sandbox.inventor.renewed(value)
        before = prober.shown(remote, top)
        if _update_sets(prober, remote, input_, value):
            done[input_] = value
        if prober.shown(remote, top) == before and top not in prober.minimal:
            prober.sandbox.treat_as_unconfigured(remote, {input_: value})
        else:
            remote = None
    return done


def _only_create_sets(prober: Prober, input_: Input, value: Any) -> bool:
    """Notes it if only the update does."""
    results = prober.results
    is_updated = results.has(input_, Fact.UPDATED)
    if not is_updated and has_prefix(value, prober.sandbox.inventor.prefix):
        return True  # A create has kept such a text, which no other field can have given it.
    made = prober.create({input_: value}, "part")
    if isinstance(made, Refusal):
        return False
    is_kept = prober.has_kept(made, input_)
    if is_updated and not is_kept:
        results.note(Fact.CREATE_IGNORED, input_, Proof("part", made.calls))
    return is_kept and not is_updated


def _update_sets(prober: Prober, remote: RemoteObject, input_: Input, value: Any) -> bool:
    """Notes it if the update ignores or refuses the value, and no other call sets it."""
    results, before = prober.results, prober.shown(remote, input_)
    if read_back_of(value, before) is ReadBack.KEPT:
        return False
    refusal = prober.sandbox.update(remote, {input_: value})
    if refusal:
        is_set = _another_call_sets(prober, input_, value)
        if not is_set and refusal.says_fixed:
            results.note(Fact.UPDATE_REFUSED, input_, Proof("update_one", refusal.calls))
        return is_set
    if not prober.has_kept(remote, input_):
        time.sleep(1)
        prober.sandbox.read(remote)
    proof = Proof("update_one", remote.calls)
    if prober.sandbox.wait_for(remote, partial(prober.has_kept, remote, input_)):
        results.sent(prober.seen(remote)[input_], proof, Fact.UPDATED)
        return True
    if prober.shown(remote, input_) != before or remote.read.error:
        return False
    is_set = _another_call_sets(prober, input_, value)
    if not is_set:
        results.note(Fact.UPDATE_IGNORED, input_, proof)
    return is_set


def _another_call_sets(prober: Prober, input_: Input, value: Any) -> bool:
    """The call must change that value, and no other."""
    results = prober.results
    for call in other_calls(prober, frozenset({input_.top})):
        known = Record(settings=results.settings)
        settings = known.amended(Record(settings={(): {"updates": [call]}})).settings
        remote = prober.working_object({e: v for e, v in prober.largest.items() if e is not input_})
        kept = [other for other in remote.picks if prober.has_kept(remote, other)]
        prober.probed.rewire(settings)
        refusal = prober.sandbox.update(remote, {input_: value})
        if not refusal and all(prober.has_kept(remote, other) for other in (input_, *kept)):
            proof = Proof("update_one", remote.calls)
            results.set((), "updates", settings[()]["updates"], proof)
            results.sent(prober.seen(remote)[input_], proof, Fact.UPDATED)
            return True
        prober.probed.rewire(results.settings)
    return False
