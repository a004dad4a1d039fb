"""The experiments on one resource, in order."""

from providergen.probe import creates, lifetime, removals, required, updates
from providergen.sandbox.first_object import delete_and_read
from providergen.sandbox.objects import RemoteObject
from providergen.sandbox.prober import Prober


def run_all(prober: Prober, first: RemoteObject) -> None:
    """The cheapest and most telling come first, since the calls may run out."""
    operations = prober.probed.resource.operations
    lifetime.read_twice(prober, first)
    if operations["delete"]:
        _with_creates(prober, first)
    else:
        # Each further create would leave another object behind.
        prober.taken = prober.first_choices(e for e in prober.probed.inputs if e.is_leaf)
    if operations["read"]:
        _with_updates(prober)
    if operations["delete"]:
        creates.everything(prober, inside_lists=True)


def _with_creates(prober: Prober, first: RemoteObject) -> None:
    name = prober.probed.name_input
    delete_and_read(prober, first)
    required.leave_out(prober, first, [each for each in prober.minimal if each is not name])
    creates.everything(prober, inside_lists=False)
    overwrites = lifetime.create_twice(prober) or prober.probed.resource.wire.create_overwrites
    # Without a name, a create that overwrites might take over an object with the default one.
    if name in prober.minimal and name and not overwrites:
        required.leave_out(prober, first, [name])
    required.check_alternatives(prober)
    creates.try_alone(prober)
    prober.note_filled()
    creates.try_defaults(prober)
    prober.read_backs_of_create = {
        each: set(seen) for each, seen in prober.results.read_backs.items()
    }


def _with_updates(prober: Prober) -> None:
    picks = updates.changeable(prober)
    if not picks:
        return
    may_create = prober.probed.resource.operations["delete"] is not None
    if may_create:
        updates.update_one(prober, picks)
    updated = updates.update_all(prober, picks)
    if may_create:
        updated |= updates.try_suspects(prober)
    removals.removals(prober, updated)
