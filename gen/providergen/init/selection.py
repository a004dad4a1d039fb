"""Which resources and data sources a new config lists."""

from dataclasses import dataclass

from providergen.findings import unusable
from providergen.model import Resource
from providergen.model.companions import companions
from providergen.observations.verdicts import ProbeVerdict
from providergen.pipeline import Build


@dataclass(frozen=True)
class Selection:
    resources: tuple[Resource, ...]
    data_sources: tuple[Resource, ...]
    other_resources: tuple[tuple[Resource, str], ...]
    """Each with why it is left out. The config has these and the next as comments."""
    other_data_sources: tuple[Resource, ...]


def selection(built: Build, for_repository: bool, only_working: bool) -> Selection:
    model, settings = built.model, built.config.settings
    faults = _faults(built) if only_working else {}
    resources = tuple(resource for resource in model.resources if resource.name not in faults)
    owners = companions(model.resources, model.data_sources)
    wanted = {name for name, owner in owners.items() if owner.name not in faults}
    # Most of an API's reads have nothing to do with a resource, and each is code to review.
    if not for_repository or not resources:
        wanted |= {source.name for source in model.data_sources if source.name not in owners}
    # An ephemeral resource may take its call from the data source of its name.
    wanted |= {*settings.data_sources, *settings.ephemeral_resources}
    if built.released:
        wanted |= {source.name for source in built.released.data_sources}
    return Selection(
        resources,
        tuple(source for source in model.data_sources if source.name in wanted),
        tuple(
            (resource, faults[resource.name])
            for resource in model.resources
            if resource.name in faults
        ),
        tuple(source for source in model.data_sources if source.name not in wanted),
    )


def _faults(built: Build) -> dict[str, str]:
    """For each resource that no probe found working, what became of it."""
    verdicts = built.observations.verdicts if built.observations else {}
    found = {}
    for choice in built.choices("resources"):
        verdict = verdicts.get(str(choice.lifecycle.create))
        if verdict is None or not verdict.works:
            found[choice.name] = _fault(verdict)
    if all(resource.name in found for resource in built.model.resources):
        message = (
            "--only-working finds no resource that works. Run `providergen probe`, name its file "
            "under `observations` in a config, and pass that with -c."
        )
        raise unusable("usage", message)
    return found


def _fault(verdict: ProbeVerdict | None) -> str:
    return f"It failed at {verdict.step}." if verdict and verdict.step else "It was not tried."
