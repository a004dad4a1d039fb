"""What the rules know besides a field: of the whole API, and of the resource that has the field."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

from providergen.config import Config
from providergen.document import Place
from providergen.findings import Finding
from providergen.graph import (
    Discovery,
    Lifecycle,
    OperationGraph,
    ParameterBinding,
    References,
    Role,
)
from providergen.graph.routes import Template
from providergen.infer.calls.lists import list_changes_of
from providergen.infer.calls.nearby import FieldCalls, NearbyWrite, NearbyWrites
from providergen.infer.calls.switches import switches_of
from providergen.infer.evidence import Conclusion, Evidence, Question
from providergen.infer.examples import ExamplePool
from providergen.infer.job_reads import JobReads
from providergen.infer.patches import PatchPaths
from providergen.infer.release.loading import Release
from providergen.infer.shapes import Shape, shape_of
from providergen.infer.side_updates import SideUpdates, action_topics, side_updates
from providergen.model import Attribute, Reason, Resource
from providergen.naming import fold
from providergen.observations.records import Observations
from providergen.spec import Definition, Property, Schema, SpecOperation


class KnownMember(NamedTuple):
    name: str
    read: Property
    shape: Shape
    answers: dict[Question, Conclusion]
    """Empty if they depend on its place."""


@dataclass(eq=False)
class ApiContext:
    """What is known of the whole API."""

    discovery: Discovery
    references: References
    examples: ExamplePool
    observations: Observations | None
    config: Config
    release: Release | None = None
    findings: list[Finding] = field(default_factory=list)
    unmatched: list[Finding] = field(default_factory=list)
    """An error for each override that matches nothing."""

    reasons: dict[tuple[Evidence, bool], Reason] = field(default_factory=dict)
    """One for each piece of evidence and outcome, however many places a schema is used in."""
    outputs: dict[tuple[object, ...], Attribute] = field(default_factory=dict)
    """Likewise one for equal outputs, which most attributes are. Emitters then reuse their work."""
    plain_outputs: dict[tuple[object, ...], Attribute] = field(default_factory=dict)
    """Some of those again, by a key that is known before the attribute is worked out."""
    known_members: dict[Hashable, list[KnownMember]] = field(default_factory=dict)
    """Those of each object that `repeats` can make again."""

    def __post_init__(self) -> None:
        self.shape_of = cache(shape_of)
        self.reference_in = cache(self.references.find)

    @property
    def graph(self) -> OperationGraph:
        return self.discovery.graph

    def forget(self) -> None:
        """Frees what was kept only to save work."""
        for kept in (self.reasons, self.outputs, self.plain_outputs, self.known_members):
            kept.clear()

    def quiet(self) -> "ApiContext":
        """For inferring again without adding to this one's warnings."""
        return replace(self, findings=[], unmatched=[])

    def released(self, name: str, lifecycle: Lifecycle) -> Resource | None:
        """What a resource or data source was in the last release."""
        return self.release.entries.get((name, lifecycle)) if self.release else None

    @cached_property
    def empty_schema(self) -> Schema:
        api = self.graph.api
        return Schema.of(api.definitions.at({}, api.files.entry.root, synthetic=True))

    @cached_property
    def homes(self) -> dict[Template, list[Lifecycle]]:
        """The resources of the spec, by the path of an instance."""
        homes: dict[Template, list[Lifecycle]] = {}
        for resource in self.discovery.resources:
            homes.setdefault(resource.item_route.template, []).append(resource)
        return homes

    @cached_property
    def creates_by_read(self) -> dict[SpecOperation | None, SpecOperation | None]:
        return {
            resource.own_read: resource.create for resource in reversed(self.discovery.resources)
        }

    @cached_property
    def creates_by_list(self) -> dict[SpecOperation | None, SpecOperation | None]:
        resources = reversed(self.discovery.resources)
        return {self.discovery.listing(resource): resource.create for resource in resources}

    @cached_property
    def nearby_writes(self) -> NearbyWrites:
        return NearbyWrites(self.graph.api.operations)

    @cached_property
    def owners(self) -> dict[SpecOperation | None, Lifecycle]:
        """The resource that each create and each delete belongs to."""
        resources = self.discovery.resources
        return {op: found for found in resources for op in (found.create, found.delete)}

    @cached_property
    def job_reads(self) -> JobReads:
        return JobReads(self.graph.api.operations)

    @cached_property
    def _creates_reaching(self) -> Counter[Definition]:
        """Creates with one body count once, as do the versions of one create."""
        bodies = {r.noun: r.created.schema for r in self.discovery.resources if r.created}
        roots = {schema.identity: schema.definition for schema in bodies.values()}
        return Counter(
            definition for root in roots.values() for definition in self.graph.held_by(root)
        )

    def is_shared(self, definition: Definition) -> bool:
        """Whether the creates of several kinds of resource take it."""
        return self._creates_reaching[definition] > 1

    def serves_responses(self, member: Property) -> bool:
        return Role.RESPONSE in self.graph.roles(member.declared_in)


@dataclass(eq=False)
class Subject:
    """The resource or data source whose attributes are being inferred."""

    name: str
    lifecycle: Lifecycle
    context: ApiContext
    bindings: list[ParameterBinding] = field(default_factory=list)
    lacks_update_at: Place | None = None
    """Where the config says that the API has no update."""
    has_inputs_from_read: bool = False
    has_stated_updates: bool = False

    @property
    def noun(self) -> str:
        """The provider's own settings have no operations to take one from."""
        return self.lifecycle.noun if self.lifecycle.operations else self.name

    @property
    def is_cloud_control(self) -> bool:
        return self.context.graph.api.is_cloud_control

    @cached_property
    def released(self) -> Resource | None:
        return self.context.released(self.name, self.lifecycle)

    @cached_property
    def patch(self) -> PatchPaths | None:
        return PatchPaths.of(self.lifecycle.update)

    @cached_property
    def side_updates(self) -> SideUpdates:
        return side_updates(self.lifecycle, self.context.discovery)

    @cached_property
    def nearby_writes(self) -> list[NearbyWrite]:
        return self.context.nearby_writes.of(self.lifecycle)

    @cached_property
    def field_calls(self) -> FieldCalls:
        """The actions that switch a field, and the calls that add to a list and remove from it."""
        lifecycle = self.lifecycle
        if self.lacks_update_at or lifecycle.is_written_by_parent:
            return {}
        writes = [w for w in self.nearby_writes if w.operation is not lifecycle.delete]
        if self.has_stated_updates or lifecycle.shared_list:
            writes = [write for write in self.nearby_writes if write.operation is lifecycle.update]
        if not writes:
            return {}
        lists = list_changes_of(lifecycle, writes, self.context.owners)
        inputs = {a.wire_name for a in self.released.attributes} if self.released else set()
        for name, (first, *_) in list(lists.items()):
            # A release that has `add_backends` keeps it, and one call is better than two.
            key = first.adds.key if first.adds and first.operation is lifecycle.update else name
            is_released = fold(key) != name and key in inputs
            whole = self.side_updates.get(name)
            if is_released or (whole and whole[0].method == "PUT"):
                del lists[name]
        return switches_of(lifecycle, writes) | lists

    @cached_property
    def action_topics(self) -> SideUpdates:
        return action_topics(self.lifecycle, self.context.discovery)

    @cached_property
    def returned_schemas(self) -> frozenset[Definition]:
        """The definitions that describe it in the responses of its own operations and its list."""
        lifecycle, discovery = self.lifecycle, self.context.discovery
        path = lifecycle.create.path if lifecycle.create else ""
        reads = (lifecycle.update, discovery.operation("GET", path) if path else None)
        payloads = [lifecycle.stored, lifecycle.reply]
        payloads += [Lifecycle(read=operation).stored for operation in reads if operation]
        return frozenset(part for p in payloads if p for part in p.schema.identity)

    def report(self, finding: Finding, path: str = "") -> None:
        is_lookup = self.lifecycle.read and not self.lifecycle.create
        name = f"data.{self.name}" if is_lookup else self.name
        self.context.findings.append(replace(finding, resource=name, attribute=path or None))
