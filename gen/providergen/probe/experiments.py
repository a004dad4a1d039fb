"""The experiments on one resource, in order."""

from collections.abc import Callable

from providergen.probe import creates, least, lifetime, removals, updates
from providergen.probe.answers import Stop
from providergen.probe.bench import Bench
from providergen.probe.notebook import Notebook
from providergen.probe.sandbox import Thing


def first_object(new_bench: Callable[[Notebook], Bench], notebook: Notebook) -> tuple[Bench, Thing]:
    """A create that works, and a read that shows it."""
    bench = new_bench(notebook)
    thing = least.first_create(bench)
    if lifetime.locate(bench, thing):
        earlier, bench = bench, new_bench(notebook)
        thing = bench.adopt(earlier, thing)
    if thing.read.error:
        last = thing.read.exchanges[-1].status if thing.read.exchanges else 0
        fault = "does not hold the object" if last == 200 else f"got {last or 'no answer'}"
        raise Stop(f"its read {fault}")
    bench.start(thing)
    return bench, thing


def run_all(bench: Bench, first: Thing) -> None:
    """The cheapest and most telling come first, since the calls may run out."""
    operations = bench.subject.resource.operations
    lifetime.read_twice(bench, first)
    if operations["delete"]:
        _with_creates(bench, first)
    else:
        # Each further create would leave another object behind.
        bench.taken = bench.first_choices(e for e in bench.subject.inputs if e.is_leaf)
    if operations["read"]:
        _with_updates(bench)
    if operations["delete"]:
        creates.everything(bench, inside_lists=True)


def _with_creates(bench: Bench, first: Thing) -> None:
    name = bench.subject.name_input
    lifetime.delete_and_read(bench, first)
    least.leave_out(bench, first, [each for each in bench.least if each is not name])
    creates.everything(bench, inside_lists=False)
    overwrites = lifetime.create_twice(bench) or bench.subject.resource.wire.create_overwrites
    # Without a name, a create that overwrites might take over an object with the default one.
    if name in bench.least and name and not overwrites:
        least.leave_out(bench, first, [name])
    least.check_alternatives(bench)
    creates.try_alone(bench)
    bench.note_filled()
    creates.try_defaults(bench)
    bench.echoes_of_create = {each: set(seen) for each, seen in bench.notebook.echoes.items()}


def _with_updates(bench: Bench) -> None:
    if not (picks := updates.changeable(bench)):
        return
    may_create = bench.subject.resource.operations["delete"] is not None
    if may_create:
        updates.update_one(bench, picks)
    updated = updates.update_all(bench, picks)
    if may_create:
        updated |= updates.try_suspects(bench)
    removals.removals(bench, updated)
