"""The experiments and the life cycles of one resource, in order."""

from contextlib import suppress

from providergen.observations.verdicts import Step
from providergen.probe import creates, lifetime, places, removals, required, scenarios, updates
from providergen.probe.life_cycle import FailedStep
from providergen.probe.outputs import writable_outputs
from providergen.probe.paging import find_paging
from providergen.probe.search import Search
from providergen.probe.suspects import try_suspects
from providergen.sandbox.answers import Stop
from providergen.sandbox.first_delete import delete_and_read, wait_for_progress
from providergen.sandbox.inputs import Picks
from providergen.sandbox.object_maker import ObjectMaker
from providergen.sandbox.objects import OutOfCalls
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject


def first_life(
    maker: ObjectMaker, prober: Prober, first: RemoteObject
) -> tuple[Prober, RemoteObject]:
    """Settles what changes the resource's attributes. If anything does, it starts again."""
    name, results = prober.probed.resource.name, prober.results
    wait_for_progress(prober, first)
    lifetime.read_twice(prober, first)
    if not prober.probed.resource.operations["delete"]:
        return prober, first
    when_omitted = first.shown
    if delete_and_read(prober, first):
        prober, first = maker.first_object(name, results)
        delete_and_read(prober, first)
    results.assumed = writable_outputs(prober, when_omitted)
    if results.assumed:
        prober, first = maker.first_object(name, results)
    return prober, first


def run_all(search: Search, first: RemoteObject) -> FailedStep | None:
    """The cheapest and most telling come first, since the calls may run out. Returns the step of
    the life cycle that nothing gets past."""
    prober = search.prober
    operations = prober.probed.resource.operations
    if not operations["delete"]:
        # Each further create would leave another object behind.
        prober.taken = prober.first_choices(e for e in prober.probed.inputs if e.is_leaf)
        if operations["read"]:
            removals.removals(prober, updates.update_all(prober, updates.changeable(prober)))
        return None
    _with_creates(prober, first)
    failure, updated = _with_updates(search) if operations["read"] else (None, {})
    creates.everything(
        prober, [input_ for input_ in prober.probed.all if input_.field.is_in_collection]
    )
    creates.note_unreturned(prober)
    failure = search.settle(scenarios.least()) or failure
    failure = failure or search.settle(scenarios.whole(prober, updated))
    if not failure:
        # The life cycle has passed, whatever becomes of this.
        with suppress(OutOfCalls, Stop):
            find_paging(prober)
    return failure


def _with_creates(prober: Prober, first: RemoteObject) -> None:
    name = prober.probed.name_input
    required.leave_out(prober, first, [input_ for input_ in prober.minimal if input_ is not name])
    plain = [input_ for input_ in prober.probed.all if not input_.field.is_in_collection]
    creates.everything(prober, [input_ for input_ in plain if not input_.parent])
    moved = places.find_places(prober)
    if moved:
        prober.start_again(moved)
    creates.everything(prober, [input_ for input_ in plain if input_.parent or input_ in moved])
    overwrites = lifetime.create_twice(prober) or prober.probed.resource.wire.create_overwrites
    # Without a name, a create that overwrites might take over an object with the default one.
    if name in prober.minimal and name and not overwrites:
        required.leave_out(prober, first, [name])
    required.check_alternatives(prober)
    creates.try_alone(prober)
    prober.note_filled()
    creates.try_defaults(prober)
    prober.read_backs_of_create = {
        input_: set(seen) for input_, seen in prober.results.read_backs.items()
    }


def _with_updates(search: Search) -> tuple[FailedStep | None, Picks]:
    """Returns the failure of every update, or else the values that updates were seen to set."""
    prober, picks = search.prober, updates.changeable(search.prober)
    if not picks:
        return None, {}
    failure = updates.find_way_to_update(search, picks)
    updated = updates.update_all(prober, picks)
    updated |= updates.try_another_call_as_update(search, picks, updated)
    updated |= try_suspects(prober)
    removals.removals(prober, updated)
    if updated or not failure:
        return None, updated
    is_ignored = bool(failure.inputs) and not failure.refusal
    if failure.step is Step.UPDATE and (is_ignored or len(picks) == 1):
        # The values that users can really change may all have a form that no made-up one has.
        search.exceptions |= dict.fromkeys(failure.inputs or picks, Step.UPDATE)
        return None, updated
    return failure, updated
