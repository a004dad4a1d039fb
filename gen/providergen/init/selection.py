"""Which resources and data sources a new config lists."""

from dataclasses import dataclass

from providergen.model import Resource
from providergen.model.companions import companions
from providergen.pipeline import Build


@dataclass(frozen=True)
class Selection:
    resources: tuple[Resource, ...]
    data_sources: tuple[Resource, ...]
    other_data_sources: tuple[Resource, ...] = ()
    """The config has these as comments."""


def everything(built: Build) -> Selection:
    return Selection(built.model.resources, built.model.data_sources)


def for_a_repository(built: Build) -> Selection:
    """Most of an API's reads have nothing to do with a resource, and each is code to review."""
    model = built.model
    if not model.resources:
        return everything(built)
    settings = built.config.settings
    wanted = set(companions(model.resources, model.data_sources))
    # An ephemeral resource may take its call from the data source of its name.
    wanted |= {*settings.data_sources, *settings.ephemeral_resources}
    if built.released:
        wanted |= {source.name for source in built.released.data_sources}
    return Selection(
        model.resources,
        tuple(source for source in model.data_sources if source.name in wanted),
        tuple(source for source in model.data_sources if source.name not in wanted),
    )
