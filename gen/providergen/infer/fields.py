"""A field at one place in one resource, with each operation's view of it."""

from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cache, cached_property

from providergen.config import Config, Override
from providergen.document import Place
from providergen.findings import Finding
from providergen.graph import (
    Discovery,
    Lifecycle,
    OperationGraph,
    ParameterBinding,
    ReferableResource,
    References,
    Role,
)
from providergen.graph.markers import MarkedList, list_at
from providergen.graph.routes import Template
from providergen.infer.calls.lists import list_changes_of
from providergen.infer.calls.nearby import FieldCall, FieldCalls, NearbyWrite, NearbyWrites
from providergen.infer.calls.switches import switches_of
from providergen.infer.evidence import Claim, Conclusion, Evidence, Question
from providergen.infer.examples import ExamplePool, inside
from providergen.infer.job_reads import JobReads
from providergen.infer.patches import PatchPaths
from providergen.infer.release.loading import Release
from providergen.infer.shapes import Shape, shape_of
from providergen.infer.side_updates import SideUpdates, action_topics, side_updates
from providergen.model import Attribute, Flag, Reason, Resource, Type
from providergen.naming import ID_WORDS, fold, words
from providergen.observations.file import Observations
from providergen.spec import Definition, Example, Mark, Property, Schema, SpecOperation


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

    def __post_init__(self) -> None:
        self.shape_of = cache(shape_of)
        self.reference_in = cache(self.references.find)

    @property
    def graph(self) -> OperationGraph:
        return self.discovery.graph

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
        release = self.context.release
        return release.entries.get((self.name, self.lifecycle)) if release else None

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


@dataclass(eq=False)
class Field:
    subject: Subject
    parent: "Field | None"
    """None for the root, which stands for the resource itself."""
    key: tuple[str, ...]
    at: Place
    shape: Shape
    sides: dict[str, Property] = field(default_factory=dict)
    """Its declaration in the `create` and `update` requests, in the `read` response, and in the
    create's `reply`."""
    binding: ParameterBinding | None = None
    """The parameter that it fills."""
    name: str = ""
    override: Override | None = None
    override_at: Place | None = None
    reference: ReferableResource | None = None
    may_refer_by: str | None = None
    """The id of an embedded resource, where nothing shows whether a request creates or names it."""
    released: Attribute | None = None
    """What it was in the last release."""
    members: list["Field"] = field(default_factory=list)
    is_changed_in_parts: bool = False
    """It is a list that calls add to and remove from, so nothing sets its order."""
    answers: dict[Question, Conclusion] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # Every rule reads these, for each of tens of thousands of fields.
        sides, parent = self.sides, self.parent
        self.wire_name = self.key[-1] if self.key else ""
        self.wire_path: tuple[str, ...] = (*parent.wire_path, *self.key) if parent else ()
        self.words = words(self.wire_name)
        self.ancestors: tuple[Field, ...] = (parent, *parent.ancestors) if parent else ()
        self.is_top = len(self.ancestors) == 1
        self.create, self.update = sides.get("create"), sides.get("update")
        self.sent = self.create or self.update
        self.returned = sides.get("read") or sides.get("reply")
        self.marks: dict[Mark, Place] = {}
        for side in reversed(sides.values()):
            self.marks |= side.marks
        self.is_settable = parent is None

    @property
    def path(self) -> str:
        above = self.parent.path if self.parent else ""
        return f"{above}.{self.name}" if above else self.name

    @property
    def released_members(self) -> tuple[Attribute, ...]:
        released = self.released if self.parent else self.subject.released
        return released.attributes if released else ()

    @property
    def is_in_collection(self) -> bool:
        return any(above.shape.type.is_collection for above in self.ancestors)

    @property
    def holder(self) -> Schema | None:
        """The object of the request that declares it."""
        step = "create" if self.create else "update"
        return self.parent.shape.objects.get(step) if self.parent and self.sent else None

    @property
    def description(self) -> str:
        for side in self.sides.values():
            if side.schema.description:
                return side.schema.description
        return self.binding.parameter.description if self.binding else ""

    @cached_property
    def is_dual_role(self) -> bool:
        """Whether the declaration that requests use serves this resource's responses too. What
        other operations return does not count, or a new one would change the flags here."""
        requests = [side for side in (self.create, self.update) if side]
        if not requests or not self.parent:
            return False
        returned = {side.declared_in for side in map(self.sides.get, ("read", "reply")) if side}
        returned |= self.subject.returned_schemas
        return self.parent.is_dual_role or all(side.declared_in in returned for side in requests)

    @property
    def top(self) -> "Field":
        """The top-level field that it is, or is part of."""
        return [self, *self.ancestors][-2]

    @property
    def calls(self) -> list[FieldCall]:
        """Those that change a top-level field without being sent its new value."""
        known = self.subject.field_calls if self.is_top and self.sides and not self.binding else {}
        return known.get(fold(self.wire_name), []) if known else []

    @property
    def marked_list(self) -> MarkedList | None:
        calls = self.calls
        return list_at(calls[0].operation, self.key) if calls else None

    @property
    def side_update(self) -> tuple[SpecOperation, Place] | None:
        """The operation below the resource's path that takes it, where the update does not. An
        update that only repeats the create gives way, since an API has the other for a reason."""
        top, subject = self.top, self.subject
        if top.calls:
            return top.calls[0].operation, top.calls[0].at
        is_updated = top.update and subject.lifecycle.update is not subject.lifecycle.create
        if is_updated or top.binding or subject.lacks_update_at or not subject.lifecycle.create:
            return None
        return subject.side_updates.get(fold(top.wire_name))

    @cached_property
    def referring_member(self) -> str | None:
        """The member by which a request's object names something that exists already. An object
        that has an id and only read-only members can be in a request for no other purpose."""
        if self.reference:
            return self.reference.identifier
        schema = self.shape.objects.get("create") or self.shape.objects.get("update")
        if not self.sent or not schema or len(schema.read_only_members) < len(schema.properties):
            return None
        return next((name for name in ID_WORDS if schema.member(name)), None)

    @property
    def names_another_resource(self) -> bool:
        """Whether it is the id in a reference, or the `type` that goes with the id."""
        member = self.parent.referring_member if self.parent and self.sent else None
        return member is not None and self.key in ((member,), ("type",), ("kind",))

    @property
    def may_name_another_resource(self) -> bool:
        return self.parent is not None and self.key == (self.parent.may_refer_by,)

    @property
    def is_sent_despite_read_only(self) -> bool:
        """A reference inherits the mark on the other resource's id, yet must send that id."""
        if self.subject.is_cloud_control:
            return False
        return self.names_another_resource or self.may_name_another_resource

    def read_only_in(self, side: Property) -> Place | None:
        """A config that makes it an input says that a mark which every request has is wrong."""
        is_overruled = self.is_settable and (not self.create or self.create.marked(Mark.READ_ONLY))
        return (
            None if self.is_sent_despite_read_only or is_overruled else side.marked(Mark.READ_ONLY)
        )

    @property
    def is_identifier(self) -> bool:
        return self.binding is not None and self.binding.is_own

    @property
    def is_parameter(self) -> bool:
        """Whether an operation needs it before any response could supply it."""
        if self.binding is None:
            return False
        if not self.subject.lifecycle.create or "create" in self.binding.steps:
            return True
        return not self.sides and not self.binding.is_own

    @property
    def is_for_update_alone(self) -> bool:
        """Whether the create takes the object that holds it, but only the update takes this."""
        is_created = self.is_top or (self.parent is not None and self.parent.create is not None)
        return is_created and self.update is not None and self.create is None

    @property
    def is_whole_resource(self) -> bool:
        """Whether it refers to another resource by the schema of that one's responses."""
        schema = next(iter(self.shape.objects.values()), None)
        theirs = self.reference.payload.schema if self.reference else None
        return schema is not None and theirs is not None and schema.identity == theirs.identity

    @property
    def is_read_back(self) -> bool:
        fits = self.shape.type is Type.JSON or "read" not in self.shape.conflicts
        return self.returned is not None and fits and not self.marked(Mark.WRITE_ONLY)

    def marked(self, mark: Mark) -> Place | None:
        return self.marks.get(mark)

    @cached_property
    def instances(self) -> list[Example]:
        """The objects that the create's examples send at this place."""
        if self.parent is None:
            created = self.subject.lifecycle.created
            return created.examples if created else []
        return inside(self.parent.instances, self.key, self.shape.is_map)

    @cached_property
    def shown(self) -> list[Example]:
        """The objects that the examples of the resource's responses have at this place."""
        if self.parent is None:
            payloads = self.subject.lifecycle.stored, self.subject.lifecycle.reply
            return [example for payload in payloads if payload for example in payload.examples]
        return inside(self.parent.shown, self.key, self.shape.is_map)

    @property
    def pooled(self) -> list[Example]:
        """Every object of its holder's schema that an example of any request sends."""
        pool = self.subject.context.examples
        return pool.sent(self.sent.declared_in, as_body=self.is_top) if self.sent else []

    def says(self, question: Question, claim: Claim) -> bool:
        return question in self.answers and self.answers[question].claim is claim

    def overrule(self, question: Question, evidence: Evidence) -> None:
        before = self.answers.get(question)
        self.settle(question, before.overruled_by(evidence) if before else Conclusion((evidence,)))

    def settle(self, question: Question, answer: Conclusion) -> None:
        self.answers[question] = answer
        if question is Question.SETTER:
            self.is_settable = answer.claim is Claim.USER_SETS

    @property
    def flag(self) -> Flag:
        if not self.is_settable:
            return Flag.COMPUTED
        if self.says(Question.NEED, Claim.REQUIRED):
            return Flag.REQUIRED
        filled = self.says(Question.FILL, Claim.SERVER_FILLS)
        return Flag.OPTIONAL_COMPUTED if filled else Flag.OPTIONAL

    def warn(self, rule: str, message: str, at: Place | None = None) -> None:
        self.subject.report((at or self.at).warning(rule, message), self.path)
