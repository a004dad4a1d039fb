"""The objects of one resource, as the stand-in keeps them."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from providergen.document import dig
from providergen.graph import Payload, Slot
from providergen.infer.coherence import descendants
from providergen.naming import is_id
from providergen.spec import Kind, Mark, Schema
from providergen.spec.keywords import as_kind
from providergen.traffic.routing import Match
from providergen.traffic.wire import Steps, declared
from providergen.verify import records
from providergen.verify.inventing import invent
from providergen.verify.subjects import Subject

_FIRST_IDENTIFIER = 10


@dataclass(eq=False)
class Record:
    body: dict[str, Any] = field(default_factory=dict)
    address: dict[Slot, str] = field(default_factory=dict)
    revision: int = 0


class Collection:
    def __init__(self, subject: Subject) -> None:
        self.subject, self.lifecycle = subject, subject.lifecycle
        self.records: list[Record] = []
        self._slots = [s for s in subject.root.subject.slots if s.parameter.location == "path"]
        self._created = 0
        shown = self.lifecycle.returned or self.lifecycle.created
        self.schema = shown.schema if shown else None
        sent = (self.lifecycle.created, self.lifecycle.updated)
        self._inputs = [payload.schema for payload in sent if payload]

    def find(self, match: Match, step: str) -> list[Record]:
        given = self._arguments(match, step).items()
        return [r for r in self.records if all(r.address.get(s, v) == v for s, v in given)]

    def misaddressed(self, match: Match, step: str) -> dict[str, str]:
        """The parameters that miss the latest object, each with the value that would not."""
        address = self.records[-1].address if self.records else {}
        given = self._arguments(match, step).items()
        return {s.parameter.name: address[s] for s, v in given if address.get(s, v) != v}

    def assigns(self, slot: Slot) -> bool:
        """Whether the server chooses this value, even if the create's schema has a place for it."""
        if not slot.is_own or "create" in slot.steps:
            return False
        created = self.lifecycle.created
        member = created.schema.properties.get(_way(slot)) if created else None
        if member is None or member.marked(Mark.READ_ONLY):
            return not slot.members or _way(slot)[0] not in self._renamed("create").values()
        is_shared = self.subject.root.subject.survey.serves_responses(member)
        return is_shared and is_id(member.name)

    @property
    def assigned(self) -> list[tuple[str, ...]]:
        return [_way(slot) for slot in self._slots if slot.members and self.assigns(slot)]

    @property
    def named_in_path(self) -> list[tuple[str, ...]]:
        """The fields whose values the create takes in its path."""
        return [_way(slot) for slot in self._slots if slot.members and "create" in slot.steps]

    def names_another_resource(self, steps: Steps) -> bool:
        """Whether a request may send this member although the spec marks it read-only."""
        path = tuple(step for step in steps if isinstance(step, str))
        fields = (f for f in descendants(self.subject.root) if f.wire_path == path)
        return any(field.is_sent_despite_read_only for field in fields)

    def create(self, match: Match) -> Record:
        record = Record(address=self._arguments(match, "create"))
        body = self.taken(match, "create")
        self._created += 1
        for slot in self._slots:
            is_missing = not slot.members or dig(body, _way(slot)) is None
            if slot not in record.address and (self.assigns(slot) or is_missing):
                record.address[slot] = self._identifier(slot)
        self.store(record, body, pinned=list(record.address))
        self.records.append(record)
        return record

    def taken(self, match: Match, step: str) -> dict[str, Any]:
        """What a request holds, under the names that responses use."""
        payload = self.lifecycle.created if step == "create" else self.lifecycle.updated
        sent = dig(match.call.sent, payload.envelope if payload else ())
        if not isinstance(sent, dict):
            return {}
        # A body that lists no fields may set any that the resource has.
        kept = records.accepted(sent, payload.schema if payload else self.schema, self.subject.root)
        names = self._renamed(step)
        return {names.get(key, key): value for key, value in kept.items()}

    def kept_by_put(self, record: Record) -> dict[str, Any]:
        updated, names = self.lifecycle.updated, self._renamed("update")
        members = declared(updated.schema).items() if updated else ()
        replaced = {names.get(k, k) for k, member in members if not member.marked(Mark.READ_ONLY)}
        return {key: value for key, value in record.body.items() if key not in replaced}

    def store(self, record: Record, body: dict[str, Any], pinned: list[Slot] | None = None) -> None:
        """The values of the `pinned` parameters prevail over the body's."""
        record.revision += 1
        body = deepcopy(body)
        for slot in (slot for slot in self._slots if slot.members):
            is_pinned = slot in pinned if pinned is not None else self._is_fixed(slot)
            if slot in record.address and (is_pinned or dig(body, _way(slot)) is None):
                value = as_kind(record.address[slot], slot.members[-1].schema.kind)
                _put(body, _way(slot), record.address[slot] if value is None else value)
            record.address[slot] = str(dig(body, _way(slot)))
        if self.schema:
            body = records.completed(body, self.schema, self._inputs, record.revision)
        self._finish(body)
        record.body = records.pruned(body, self.schema)

    def shown(self, record: Record, payload: Payload) -> Any:
        schema, body = payload.schema, record.body
        if self.schema and schema.identity != self.schema.identity:
            body = records.completed(body, schema, self._inputs, record.revision)
        return records.pruned(records.visible(body, schema), schema)

    def _is_fixed(self, slot: Slot) -> bool:
        return "create" in slot.steps or not slot.is_own or self.assigns(slot)

    def _finish(self, body: dict[str, Any]) -> None:
        """The stand-in does its work at once, so a state field always says that it is ready."""
        states = self.subject.resource.states
        holder = self.subject.root
        for name in states.attribute.split(".") if states else ():
            holder = next((member for member in holder.members if member.name == name), holder)
        if states and holder.parent:
            busy = (*states.pending, *states.failed, *states.gone)
            others = (value for value in holder.shape.schema.enum if value not in busy)
            _put(body, holder.wire_path, next(iter((*states.ready, *others)), "ready"))

    def _renamed(self, step: str) -> dict[str, str]:
        fields = (f for f in self.subject.root.members if step in f.sides)
        return {f.sides[step].key[0]: f.key[0] for f in fields if f.sides[step].key != f.key}

    def _arguments(self, match: Match, step: str) -> dict[Slot, str]:
        return {
            slot: match.arguments[parameter.name]
            for slot in self._slots
            for used, parameter in slot.uses
            if used == step and parameter.name in match.arguments
        }

    def _identifier(self, slot: Slot) -> str:
        schemas: list[Schema] = [slot.parameter.schema, *(m.schema for m in slot.members[-1:])]
        # The most particular: "7" is a string too, but "seven" is no integer.
        schema = max(
            schemas,
            key=lambda s: (s.kind is Kind.INTEGER, s.kind.is_scalar, bool(s.format or s.pattern)),
        )
        turn = _FIRST_IDENTIFIER + self._created
        value = invent(schema, slot.name, turn) if schema.kind.is_scalar else None
        return str(turn if value is None else value)


def _way(slot: Slot) -> tuple[str, ...]:
    return tuple(key for member in slot.members for key in member.key)


def _put(body: dict[str, Any], way: tuple[str, ...], value: Any) -> None:
    for key in way[:-1]:
        if not isinstance(body.get(key), dict):
            body[key] = {}
        body = body[key]
    body[way[-1]] = value
