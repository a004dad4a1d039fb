"""Which resources and data sources to generate, and their names: the config's, then the found."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from providergen.config import Config, DataSourceEntry, OperationRef, ResourceEntry
from providergen.document import Place, pointer_steps
from providergen.findings import Finding, suggestion
from providergen.graph import Discovery, Lifecycle, name_all
from providergen.infer.calls.elements import as_element
from providergen.infer.release.naming import with_released_names
from providergen.model import Resource
from providergen.naming import fold
from providergen.spec import SpecOperation


@dataclass(frozen=True)
class SelectedResource:
    name: str
    lifecycle: Lifecycle
    entry: DataSourceEntry
    at: Place
    """Of its entry in the config, whether or not it has one."""
    is_configured: bool = False

    @property
    def section(self) -> str:
        """Such as `resources`."""
        return pointer_steps(self.at.pointer)[0]


def choose_resources(
    discovery: Discovery, config: Config, released: Sequence[Resource] = ()
) -> list[SelectedResource]:
    found = {}
    has_bare_names = any(not entry.create for entry in config.settings.resources.values())
    if config.settings.discovers or has_bare_names:
        found = {name: lifecycle for lifecycle, name in name_all(discovery.resources).items()}
        found = with_released_names(found, released)
    chosen = []
    for name, entry in config.settings.resources.items():
        at = config.at("resources", name)
        if entry.create:
            lifecycle = discovery.complete(
                operation_at(discovery, entry.create, at.child("create"))
            )
        else:
            lifecycle = _by_name(name, found, at, "create")
        lifecycle = as_element(lifecycle, entry, discovery, at)
        stated: dict[str, Any] = {
            step: operation_at(discovery, ref, at.child(step)) if ref else None
            for step in ("read", "update", "delete")
            if step in entry.model_fields_set
            for ref in [getattr(entry, step)]
        }
        chosen.append(
            SelectedResource(name, replace(lifecycle, **stated), entry, at, is_configured=True)
        )
    if config.settings.discovers:
        taken = {choice.lifecycle.create for choice in chosen}
        rest = [lifecycle for lifecycle in discovery.resources if lifecycle.create not in taken]
        names = _keeping(found, rest, [choice.name for choice in chosen])
        chosen += [
            SelectedResource(n, c, ResourceEntry.empty(), config.at("resources", n))
            for c, n in names.items()
        ]
    return distinct(chosen)


def choose_data_sources(
    discovery: Discovery,
    config: Config,
    resources: list[SelectedResource],
    released: Sequence[Resource] = (),
) -> list[SelectedResource]:
    """One that reads a single resource has that resource's name."""
    if not config.settings.discovers and not config.settings.data_sources:
        return []
    plainest_first = sorted(resources, key=lambda choice: choice.lifecycle.is_nested)
    by_read = {choice.lifecycle.own_read: choice.name for choice in reversed(plainest_first)}
    paired = {
        by_read[lookup.read]: lookup
        for lookup in discovery.data_sources
        if lookup.read in by_read and not (lookup.stored and lookup.stored.array)
        if not lookup.name
    }
    reserved = [choice.name for choice in resources]
    of_resources = set(paired.values())
    unpaired = [lookup for lookup in discovery.data_sources if lookup not in of_resources]
    if any(lookup.name for lookup in unpaired):
        reserved = []  # The spec itself gives a data source the name of its resource.
    found = paired | {name: lookup for lookup, name in name_all(unpaired, reserved).items()}
    found = with_released_names(found, released)
    chosen = []
    for name, entry in config.settings.data_sources.items():
        at = config.at("data_sources", name)
        if entry.read:
            lookup = Lifecycle(read=operation_at(discovery, entry.read, at.child("read")))
        else:
            lookup = _by_name(name, found, at, "read")
        chosen.append(SelectedResource(name, lookup, entry, at, is_configured=True))
    if config.settings.discovers:
        taken = {choice.lifecycle for choice in chosen}
        rest = [lookup for lookup in found.values() if lookup not in taken]
        names = _keeping(found, rest, [choice.name for choice in chosen])
        empty = DataSourceEntry.empty()
        chosen += [
            SelectedResource(n, c, empty, config.at("data_sources", n)) for c, n in names.items()
        ]
    return distinct(chosen)


def doubts_of(choice: SelectedResource) -> Iterator[Finding]:
    """A warning for each operation that pairing left out, unless the config has settled it."""
    settled = {*choice.lifecycle.operations, *choice.entry.model_fields_set}
    for step, operation, instead in choice.lifecycle.doubts:
        if step not in settled:
            settled.add(step)
            message = (
                f'it has no {step}, because "{operation}" may {instead}. If that is its '
                f'{step}, give the resource `{step}: {{method: {operation.method}, path: "'
                f'{operation.path}"}}` in the config; if it has none, `{step}: null`.'
            )
            yield replace(operation.at.warning("unpaired", message), resource=choice.name)


def _keeping(
    found: dict[str, Lifecycle], rest: list[Lifecycle], configured: list[str]
) -> dict[Lifecycle, str]:
    """A config's entry changes no other name, unless it takes that very one."""
    taken, wanted = set(map(fold, configured)), set(rest)
    kept = {c: name for name, c in found.items() if c in wanted and fold(name) not in taken}
    return kept | name_all([c for c in rest if c not in kept], [*configured, *kept.values()])


def operation_at(discovery: Discovery, ref: OperationRef, at: Place) -> SpecOperation:
    if operation := discovery.operation(ref.method, ref.path):
        return operation
    wanted = f"{ref.method} {ref.path}"
    hint = suggestion(wanted, map(str, discovery.graph.api.operations))
    raise at.error("config", f'the spec has no operation "{wanted}".{hint}')


def _by_name(name: str, found: dict[str, Lifecycle], at: Place, step: str) -> Lifecycle:
    if name in found:
        return found[name]
    message = (
        f'nothing named "{name}" is discovered, so it needs `{step}` with a path and a method.'
    )
    raise at.error("config", message + suggestion(name, found))


def distinct(chosen: list[SelectedResource]) -> list[SelectedResource]:
    seen: dict[str, str] = {}
    for choice in chosen:
        other = seen.setdefault(fold(choice.name), choice.name)
        if other != choice.name:
            message = f'"{choice.name}" and "{other}" would have the same name in Go and Pulumi.'
            raise choice.at.error("config", message)
    return sorted(chosen, key=lambda choice: choice.name)
