"""A field at one place in one resource, with each operation's view of it."""

from dataclasses import dataclass, field

from providergen.caching import cached_property
from providergen.config import Override
from providergen.document import Place, pointer_steps
from providergen.findings import InputError
from providergen.graph import (
    ParameterBinding,
    ReferableResource,
)
from providergen.graph.markers import MarkedList, list_at
from providergen.infer.calls.nearby import FieldCall
from providergen.infer.context import Subject
from providergen.infer.evidence import Claim, Conclusion, Evidence, Question
from providergen.infer.examples import inside
from providergen.infer.shapes import Shape
from providergen.model import Attribute, Flag, Type
from providergen.naming import ID_WORDS, fold, words
from providergen.observations.records import Fact
from providergen.spec import Example, Mark, Property, Schema, SpecOperation

_NO_FACTS = frozenset[Fact]()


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
        seen, create = self.subject.context.observations, self.subject.lifecycle.create
        self.facts = seen.facts(create, self.wire_path) if seen else _NO_FACTS
        """What the server was seen to do with it."""

    @property
    def path(self) -> str:
        above = self.parent.path if self.parent else ""
        return f"{above}.{self.name}" if above else self.name

    @property
    def path_in_config(self) -> str:
        """An override that is there already may spell the path another way."""
        return pointer_steps(self.override_at.pointer)[-1] if self.override_at else self.path

    @property
    def read_key(self) -> tuple[str, ...]:
        return self.returned.key if self.returned else self.key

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
        if not self.sent or not self.parent:
            return False
        if self.parent.is_dual_role:
            return True
        requests = [side for side in (self.create, self.update) if side]
        returned = {side.declared_in for side in map(self.sides.get, ("read", "reply")) if side}
        returned |= self.subject.returned_schemas
        return all(side.declared_in in returned for side in requests)

    @property
    def top(self) -> "Field":
        """The top-level field that it is, or is part of."""
        return self if self.is_top else self.ancestors[-2]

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
        answer = self.answers.get(question)
        return answer is not None and answer.evidence[0].claim is claim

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

    def config_error(self, message: str, *keys: str) -> InputError:
        """At these keys of its override."""
        return (self.override_at or self.at).child(*keys).error("config", message)


def descendants(holder: Field) -> list[Field]:
    """Each before its members."""
    found = []
    for member in holder.members:
        found.append(member)
        if member.members:
            found += descendants(member)
    return found


def fields_by_path(root: Field) -> dict[str, Field]:
    """The root's path is empty."""
    return {field.path: field for field in (root, *descendants(root))}
