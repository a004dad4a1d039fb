"""The objects of one resource, as the stand-in keeps them."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any
from zlib import crc32

from providergen.document import dig
from providergen.graph import ParameterBinding, Payload
from providergen.infer.fields import Field
from providergen.naming import is_id
from providergen.spec import Kind, Mark, Schema
from providergen.spec.keywords import as_kind
from providergen.traffic.routing import Match
from providergen.values.samples.schemas import invent
from providergen.verify.stand_in import observed, records
from providergen.verify.stand_in.places import fields_in, pop, put
from providergen.verify.verified_resource import OperationUse, VerifiedResource

_FIRST_IDENTIFIER = 10
_NOT_TEXT = (Kind.BOOLEAN, Kind.INTEGER, Kind.NUMBER)


@dataclass(eq=False)
class StoredObject:
    body: dict[str, Any]
    address: dict[ParameterBinding, str]
    revision: int = 0

    @property
    def tag(self) -> str:
        return f'"{self.revision}"'


class Collection:
    def __init__(self, subject: VerifiedResource) -> None:
        self.subject, self.lifecycle = subject, subject.lifecycle
        self.records: list[StoredObject] = []
        self._bindings = [
            s for s in subject.root.subject.bindings if s.parameter.location == "path" or s.is_own
        ]
        # The variants of a path share its URLs, so each counts its ids from elsewhere.
        self._created = crc32(self.lifecycle.route.variant.encode()) % 100_000
        shown = self.lifecycle.returned or self.lifecycle.created
        self.schema = shown.schema if shown else None
        sent = (self.lifecycle.created, self.lifecycle.updated)
        self._inputs = [payload.schema for payload in sent if payload]

    def find(self, match: Match, use: OperationUse) -> list[StoredObject]:
        given = self._arguments(match, use).items()
        return [r for r in self.records if all(r.address.get(s, v) == v for s, v in given)]

    def misaddressed(self, match: Match, use: OperationUse) -> dict[str, str]:
        """The parameters that miss the latest object, each with the value that would not."""
        address = self.records[-1].address if self.records else {}
        given = self._arguments(match, use).items()
        return {s.parameter.name: address[s] for s, v in given if address.get(s, v) != v}

    def assigns(self, binding: ParameterBinding) -> bool:
        """Whether the server chooses this value, even if the create's schema has a place for it."""
        if not binding.is_own or "create" in binding.steps:
            return False
        created = self.lifecycle.created
        member = created.schema.properties.get(_way(binding)) if created else None
        if member is None or member.marked(Mark.READ_ONLY):
            return not binding.members or _way(binding)[0] not in self.renamed("create").values()
        is_shared = self.subject.root.subject.context.serves_responses(member)
        stored = self.lifecycle.stored
        is_attached = member.required and not self.lifecycle.reply and (not stored or stored.array)
        return is_shared and is_id(member.name) and not is_attached

    @property
    def assigned(self) -> list[tuple[str, ...]]:
        return [
            _way(binding) for binding in self._bindings if binding.members and self.assigns(binding)
        ]

    @property
    def named_in_path(self) -> list[tuple[str, ...]]:
        """The fields whose values the create takes in its path."""
        return [
            _way(binding)
            for binding in self._bindings
            if binding.members and "create" in binding.steps
        ]

    def own_identifier(self, record: StoredObject) -> str | None:
        """The last value that tells it from its siblings."""
        bindings = [binding for binding in self._bindings if binding.is_own] or self._bindings
        return record.address.get(bindings[-1]) if bindings else None

    def create(self, match: Match, use: OperationUse, sent: Any) -> StoredObject:
        record = StoredObject({}, self._arguments(match, use))
        body = self.taken(sent, "create")
        observed.after_create(self.subject.root, body)
        self._created += 1
        for binding in self._bindings:
            is_missing = not binding.members or dig(body, _way(binding)) is None
            if binding not in record.address and (self.assigns(binding) or is_missing):
                record.address[binding] = self._identifier(binding)
        # What tells it from the others in a list need not be in any path.
        for field in filter(None, map(self.subject.fields.get, self.subject.resource.identity)):
            if not field.binding and dig(body, field.wire_path) is None:
                turn = _FIRST_IDENTIFIER + self._created
                put(body, field.wire_path, invent(field.shape.schema, field.wire_name, turn))
        self.store(record, body, pinned=list(record.address))
        self.records.append(record)
        return record

    def taken(self, sent: Any, step: str) -> dict[str, Any]:
        """What a request holds, under the names that responses use."""
        payload = self.lifecycle.created if step == "create" else self.lifecycle.updated
        if not isinstance(sent, dict):
            return {}
        # A body that lists no fields may set any that the resource has.
        kept = records.accepted(sent, payload.schema if payload else self.schema, self.subject.root)
        names = self.renamed(step)
        return {names.get(key, key): value for key, value in kept.items()}

    def store(
        self,
        record: StoredObject,
        body: dict[str, Any],
        pinned: list[ParameterBinding] | None = None,
    ) -> None:
        """The values of the `pinned` parameters prevail over the body's."""
        record.revision += 1
        body = deepcopy(body)
        for binding in (binding for binding in self._bindings if binding.members):
            is_pinned = binding in pinned if pinned is not None else self._is_fixed(binding)
            if binding in record.address and (is_pinned or dig(body, _way(binding)) is None):
                value = as_kind(record.address[binding], binding.members[-1].schema.kind)
                put(body, _way(binding), record.address[binding] if value is None else value)
            record.address[binding] = str(dig(body, _way(binding)))
        if self.schema:
            body = records.completed(body, self.schema, self._inputs, record.revision)
        self._finish(body)
        record.body = records.pruned(body, self.schema)

    def shown(self, record: StoredObject, payload: Payload | None) -> Any:
        """With no payload, the spec does not describe the response, and it holds everything."""
        schema, body = payload.schema if payload else None, record.body
        if schema and self.schema and schema.identity != self.schema.identity:
            body = records.completed(body, schema, self._inputs, record.revision)
        shown = deepcopy(records.pruned(records.visible(body, schema), schema))
        observed.hide(self.subject.root, shown)
        for field, holder, inner in fields_in(self.subject.root, shown, record.body):
            value = dig(inner, field.key)
            if value is None and field.binding:
                value = record.address.get(field.binding)
            way = self._read_elsewhere(field)
            if value is not None and way:
                pop(holder, field.key)
                put(holder, way, deepcopy(value))
        return shown

    def _read_elsewhere(self, field: Field) -> tuple[str, ...]:
        """Where responses hold a field, if the settings know better than the read's schema."""
        attribute = self.subject.attributes.get(field.path)
        if not attribute or "read" not in attribute.carried_by or attribute.returned_once:
            return ()
        name = attribute.wire_names.get("read", field.wire_name)
        way = attribute.read_path or (*attribute.wire_parents, name)
        read = field.sides.get("read")
        return () if read and way == read.key and way[:-1] == field.key[:-1] else way

    def _is_fixed(self, binding: ParameterBinding) -> bool:
        return "create" in binding.steps or not binding.is_own or self.assigns(binding)

    def _finish(self, body: dict[str, Any]) -> None:
        """The stand-in does its work at once, so a state field always says that it is ready."""
        mark = self.subject.fields.get(self.subject.resource.wire.deleted_mark)
        if mark and mark.shape.schema.kind is Kind.BOOLEAN:
            put(body, mark.key, False)
        states = self.subject.resource.states
        holder = self.subject.root
        if states:
            for name in states.attribute.split("."):
                holder = next((member for member in holder.members if member.name == name), holder)
        if states and holder.parent:
            busy = (*states.pending, *states.failed, *states.gone)
            schema = holder.shape.schema
            kind = schema.kind if schema.kind in _NOT_TEXT else Kind.STRING
            values = (*states.ready, *schema.enum, "ready", False, True, 0, 1)
            typed = (as_kind(v, kind) for v in values if as_kind(v, kind) is not None)
            at_rest = (
                candidate for candidate in typed if as_kind(candidate, Kind.STRING) not in busy
            )
            put(body, holder.wire_path, next(at_rest, None))

    def renamed(self, step: str) -> dict[str, str]:
        fields = (f for f in self.subject.root.members if step in f.sides)
        return {f.sides[step].key[0]: f.key[0] for f in fields if f.sides[step].key != f.key}

    def _arguments(self, match: Match, use: OperationUse) -> dict[ParameterBinding, str]:
        names = {s: p.name for s in self._bindings for step, p in s.uses if step == use.step}
        if use.step not in self.lifecycle.operations:
            fields = (
                (self.subject.fields.get(a.attribute or ""), a) for a in use.settings.arguments
            )
            names = {field.binding: a.name for field, a in fields if field and field.binding}
        given = {name: values[0] for name, values in match.call.query.items() if values}
        if isinstance(match.call.sent, dict) and self.lifecycle.key:
            given |= {name: str(value) for name, value in match.call.sent.items()}
        given |= match.arguments
        return {binding: given[name] for binding, name in names.items() if name in given}

    def _identifier(self, binding: ParameterBinding) -> str:
        schemas: list[Schema] = [
            binding.parameter.schema,
            *(m.schema for m in binding.members[-1:]),
        ]
        # The most particular: "7" is a string too, but "seven" is no integer.
        schema = max(
            schemas,
            key=lambda s: (s.kind is Kind.INTEGER, s.kind.is_scalar, bool(s.format or s.pattern)),
        )
        turn = _FIRST_IDENTIFIER + self._created
        value = invent(schema, binding.name, turn) if schema.kind.is_scalar else None
        return str(turn if value is None else value)


def _way(binding: ParameterBinding) -> tuple[str, ...]:
    return tuple(key for member in binding.members for key in member.key)
