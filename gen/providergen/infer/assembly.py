"""An API and a config to a model. One troublesome resource never stops the others."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from providergen import progress
from providergen.config import Config
from providergen.document import Document, Place
from providergen.findings import InputError
from providergen.graph import Discovery, Lifecycle, OperationGraph, References
from providergen.infer.context import ApiContext
from providergen.infer.examples import ExamplePool
from providergen.infer.importing import with_importing
from providergen.infer.lookup_by_name import with_lookups_by_name
from providergen.infer.provider import go_module, provider_of
from providergen.infer.provider_name import provider_name
from providergen.infer.pulumi_modules import in_modules
from providergen.infer.pulumi_types import without_clashes
from providergen.infer.release.holding import hold_decisions
from providergen.infer.release.loading import Release, load_release
from providergen.infer.release.naming import lost_resources, released_entries
from providergen.infer.resources import resource_of
from providergen.infer.selection import (
    SelectedResource,
    choose_data_sources,
    choose_resources,
    doubts_of,
)
from providergen.infer.stateless import (
    as_action,
    as_ephemeral,
    choose_actions,
    choose_ephemeral_resources,
)
from providergen.model import FORMAT, Model, PulumiPackage, Reason, Resource, walk
from providergen.observations.file import load_observations
from providergen.spec import Api, BrokenPart
from providergen.version import VERSION


@dataclass(frozen=True)
class Inference:
    model: Model
    context: ApiContext
    resources: list[SelectedResource]
    data_sources: list[SelectedResource]
    config: Config
    ephemeral_resources: list[SelectedResource]
    actions: list[SelectedResource]

    @property
    def documents(self) -> list[Document]:
        """Every file that a reason may cite."""
        observed = [self.context.observations.document] if self.context.observations else []
        return [*self.context.graph.api.files.documents, self.config.document, *observed]

    def place_of(self, reason: Reason) -> Place | None:
        """None for a reason from another run, which cites a file that this one has not read."""
        document = next((d for d in self.documents if d.relative_name == reason.file), None)
        return Place(document, reason.pointer) if document else None


def infer(api: Api, config: Config, name: str | None = None) -> Inference:
    release = load_release(config)
    name, unnamed = provider_name(api, config, name, release)
    if _has_wrapper(config, release):
        api.definitions.flattens_json_api = False
    graph = OperationGraph(api)
    discovery = Discovery(graph)
    context = ApiContext(
        discovery,
        References(graph, discovery.resources),
        ExamplePool(api),
        load_observations(config),
        config,
        release,
    )
    context.findings += unnamed
    resources, lookups = _chosen(context, config)
    context.findings += [finding for choice in resources for finding in doubts_of(choice)]
    by_create = {choice.lifecycle.create: choice.name for choice in reversed(resources)}
    names = {c: by_create[c.create] for c in discovery.resources if c.create in by_create}
    built = tuple(_built(resources, context, names)), tuple(_built(lookups, context, names))
    built = (
        tuple(with_importing(built[0], resources, context, name)),
        tuple(with_lookups_by_name(built[1], lookups, built[0], context)),
    )
    if config.settings.discovers and not resources and lookups:
        message = (
            "no resource was found, so the provider has only data sources. `providergen init` "
            "shows the operations left over; name one as a resource's `create` in the config."
        )
        context.findings.append(
            api.files.entry.root.child("paths").warning("no-resources", message)
        )
    opened, invoked = _chosen_stateless(context, config, [*resources, *lookups])
    ephemeral_resources = tuple(map(as_ephemeral, _built(opened, context, names), opened))
    actions = tuple(map(as_action, _built(invoked, context, names), invoked))
    every_type = (*built[0], *built[1], *ephemeral_resources, *actions)
    provider = provider_of(name, context, config, every_type)
    entry = config.settings.provider
    provider = replace(
        provider, description=entry.description or "", example_text=entry.example or ""
    )
    pulumi = config.settings.pulumi
    placed = in_modules([(built[0], resources), (built[1], lookups)], context)
    if pulumi.shared_types:
        placed = without_clashes(placed)
    context.forget()
    model = Model(
        format=FORMAT,
        generator_version=VERSION,
        # Last, since the files of a spec are read as they are needed.
        spec_digest=api.files.digest(),
        config_digest=config.digest(),
        provider=provider,
        terraform=go_module(name, config),
        pulumi=PulumiPackage(pulumi.schema_only, pulumi.package, api.title),
        resources=placed[0],
        data_sources=placed[1],
        ephemeral_resources=ephemeral_resources,
        actions=actions,
    )
    return Inference(model, context, resources, lookups, config, opened, invoked)


def _has_wrapper(config: Config, release: Release | None) -> bool:
    """Whether the config or the last release has JSON:API's `attributes` as an attribute."""
    entries = (*config.settings.resources.values(), *config.settings.data_sources.values())
    schemas = [entry.schema_ for entry in entries]
    paths = [path for schema in schemas for path in (*schema.ignores, *schema.attributes.overrides)]
    if any("attributes" in path.split(".") for path in paths):
        return True
    released = (*release.model.resources, *release.model.data_sources) if release else ()
    levels = [one.attributes for one in released]
    levels += [attribute.attributes for one in released for _, attribute in walk(one.attributes)]
    return any({"attributes", "type"} <= {a.wire_name for a in level} for level in levels)


def _chosen(
    context: ApiContext, config: Config
) -> tuple[list[SelectedResource], list[SelectedResource]]:
    """The resources and the data sources."""
    discovery, release = context.discovery, context.release
    released = (release.model.resources, release.model.data_sources) if release else ((), ())
    resources = choose_resources(discovery, config, released[0])
    lookups = choose_data_sources(discovery, config, resources, released[1])
    if release:
        for choices, section in zip((resources, lookups), released, strict=True):
            release.entries |= released_entries({c.name: c.lifecycle for c in choices}, section)
        if config.settings.discovers:
            context.findings += lost_resources(release, set(map(str, context.graph.api.operations)))
    return resources, lookups


def _chosen_stateless(
    context: ApiContext, config: Config, namesakes: list[SelectedResource]
) -> tuple[list[SelectedResource], list[SelectedResource]]:
    """The ephemeral resources and the actions."""
    opened = choose_ephemeral_resources(context.discovery, config, namesakes)
    invoked = choose_actions(context.discovery, config)
    if release := context.release:
        released = release.model.ephemeral_resources, release.model.actions
        for choices, section in zip((opened, invoked), released, strict=True):
            entries = released_entries({c.name: c.lifecycle for c in choices}, section)
            release.entries = entries | release.entries
    return opened, invoked


def _built(
    choices: list[SelectedResource], context: ApiContext, names: Mapping[Lifecycle, str]
) -> Iterator[Resource]:
    for choice in progress.counting("Inferring", choices, lambda choice: choice.name):
        try:
            hold_decisions(choice, context)
            yield resource_of(choice, context, names)
        except BrokenPart as broken:
            finding = broken.finding("What needs it is left out.")
            if choice.is_configured:
                raise _refusal(broken, choice) from broken
            context.findings.append(replace(finding, resource=choice.name))


def _refusal(broken: BrokenPart, choice: SelectedResource) -> InputError:
    """To drop what the config asks for would delete it from a released provider."""
    (finding,) = broken.at.error(broken.rule, broken.message).findings
    return InputError(replace(finding, resource=choice.name))
