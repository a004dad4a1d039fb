"""The life cycles that a resource is taken through, from what the experiments have found."""

from collections.abc import Iterator
from dataclasses import replace

from providergen.infer.rules.names import is_free_text
from providergen.model import Type
from providergen.naming import is_id
from providergen.observations.records import Fact
from providergen.probe.life_cycle import Scenario
from providergen.sandbox.inputs import PRESENT, Input, Picks
from providergen.sandbox.minimal_create import is_created
from providergen.sandbox.prober import Prober

_MOST_FIELDS_TRIED = 3


def least() -> Scenario:
    """It shows what the server fills in, and whether the spec's defaults hold."""
    return Scenario(is_imported=True)


def one_change(prober: Prober, changes: Picks) -> Iterator[Scenario]:
    """Each changes one value of the least object, to show what an update needs."""
    elsewhere = {name for update in prober.probed.resource.updates for name in update.changes}
    found = [input_ for input_ in changes if input_.is_leaf and input_.top.path not in elsewhere]
    found = [e for e in found if prober.results.has(e, Fact.ACCEPTED) or not is_created(e)]
    found.sort(key=lambda input_: _least_telling_last(prober, input_))
    for changed in found[:_MOST_FIELDS_TRIED]:
        yield Scenario({}, {changed: changes[changed]}, keeps_others=True)


def among_others(prober: Prober, scenario: Scenario) -> Scenario:
    """The same change to an object with many values, to show what an update does to the rest."""
    shown = _shown(prober, prober.taken)
    return replace(scenario, created={e: v for e, v in shown.items() if e not in scenario.changed})


def whole(prober: Prober, updated: Picks) -> Scenario:
    """Every value that came back, then another value for each that an update set, then none."""
    created = _shown(prober, prober.taken)
    changed = {}
    for input_, value in updated.items():
        old = created.get(input_, prober.minimal.get(input_))
        others = [value, *(prober.invented(input_, old) if value == old else ())]
        changed[input_] = next((other for other in others if other != old), value)
    needed = {input_.top for input_ in prober.minimal}
    tops = {input_.top for input_ in changed} - needed
    removed = frozenset(top for top in tops if not prober.results.has(top, Fact.NOT_REMOVABLE))
    return Scenario(created, changed, removed)


def _least_telling_last(prober: Prober, input_: Input) -> tuple[bool, ...]:
    return (
        input_.parent is not None,
        not is_free_text(input_.field),
        input_ is prober.probed.name_input or is_id(input_.path),
        input_.attribute.type is not Type.STRING or bool(input_.attribute.checks.enum),
    )


def _shown(prober: Prober, picks: Picks) -> Picks:
    def is_shown(input_: Input) -> bool:
        return prober.results.has(input_, Fact.ACCEPTED) and not input_.attribute.deprecated

    return {
        input_: value
        for input_, value in picks.items()
        if all(map(is_shown, (input_, *input_.ancestors)))
        and (value is not PRESENT or input_.minimal)
    }
