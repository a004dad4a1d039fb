"""A request as the spec would have it, and what is wrong with it."""

import json
import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from typing import Any

from providergen.document import dig
from providergen.graph import Payload, payloads
from providergen.spec import Encoding, Kind, Schema
from providergen.spec.keywords import as_kind
from providergen.spec.wire import Steps, declared, inner, schema_at, wrapped
from providergen.traffic.conformance import Conformance, Fault, unwrapped
from providergen.traffic.routing import Match
from providergen.verify.stand_in import observed, records
from providergen.verify.stand_in.collection import Collection
from providergen.verify.stand_in.places import fields_in, pop, put
from providergen.verify.verified_resource import OperationUse, VerifiedResource


class Request:
    def __init__(self, match: Match, use: OperationUse, collection: Collection) -> None:
        self.use, self._collection, self._subject = use, collection, collection.subject
        lifecycle = collection.lifecycle
        self.payload = {"create": lifecycle.created, "update": lifecycle.updated}.get(use.step)
        sent = _as_specified(deepcopy(match.call.sent), use, self.payload, collection.subject)
        self.match = match._replace(call=replace(match.call, sent=sent))
        self._way: Steps = self.payload.envelope if self.payload else ()
        if use.settings.array_at or use.settings.array_body:
            # The stand-in has one object at a time, and a whole list ends with the new one.
            last = len(_at(sent, use.settings.array_at) or [None]) - 1
            within = () if self.payload and self.payload.array else self._way
            self._way = (*use.settings.array_at, last, *within)
        self.object = _at(sent, self._way)
        """What it sends, without any array or envelope."""

    def faults(self, conformance: Conformance) -> list[Fault]:
        body = self.use.operation.request
        found = unwrapped(conformance.of_request(self.match, is_typed=True), self._way)
        if body and (body.is_file or payloads.is_undescribed(body)):
            found = [fault for fault in found if fault.parameter]
        if self.use.step == "create":
            found += self._set_by_the_server()
            found += observed.create_faults(self._subject.root, self.object)
        return [fault for fault in found if not self._is_excused(fault)]

    def _set_by_the_server(self) -> list[Fault]:
        collection, sent = self._collection, self.payload
        if not sent or not collection.schema:
            return []
        kept = records.accepted(self.object, sent.schema, self._subject.root)
        return [
            Fault("readOnly", steps)
            for steps in records.differences(self.object, kept)
            if schema_at(collection.schema, steps) and not schema_at(sent.schema, steps)
            if steps not in collection.named_in_path
        ]

    def _has_only_declared(self, steps: Steps) -> bool:
        """A full configuration sets the members of every branch of an `anyOf` at once."""
        schema = schema_at(self.payload.schema, steps) if self.payload else None
        return schema is not None and set(_at(self.object, steps) or ()) <= declared(schema).keys()

    def _is_excused(self, fault: Fault) -> bool:
        subject, step, settings = self._subject, self.use.step, self.use.settings
        if fault.parameter:
            return False
        marks = [part.fields for part in settings.removes]
        if fault.keyword == "required" and any(marks) and len(fault.steps) > 1:
            return True  # An element that is marked for deletion has only its key.
        taken = {key: name for name, key in settings.takes.items()}
        path = taken.get("") or taken.get(str(next(iter(fault.steps), "")))
        path = path or subject.attribute_at(fault.steps) or ""
        field, attribute = subject.fields.get(path), subject.attributes.get(path)
        if step in ("update", "updates"):
            # Few specs say how a value is removed, so each way that the provider has is taken.
            value = _at(self.object, fault.steps)
            if fault.is_null and (settings.method == "PATCH" or (attribute and attribute.merges)):
                return True
            clears = attribute and attribute.clear and (not value or value == attribute.clear_with)
            if clears and fault.keyword != "required":
                return True
            if attribute and attribute.in_every_update and fault.keyword == "readOnly":
                return True
        if fault.keyword == "required" and fault.steps in self._collection.assigned:
            return True
        if fault.keyword == "additionalProperties" and self._has_only_declared(fault.steps):
            return True
        if field is None:
            return False
        if fault.keyword == "readOnly" and field.is_sent_despite_read_only:
            return True
        is_retyped = fault.keyword == "type" and field.override and field.override.type
        return bool(is_retyped) or observed.excuses(field, fault)


def _as_specified(
    sent: Any, use: OperationUse, payload: Payload | None, subject: VerifiedResource
) -> Any:
    """Undoes what the config and the observations add to the spec."""
    body, settings = use.operation.request, use.settings
    if body and settings.encoding in (Encoding.FORM, Encoding.MULTIPART) and sent:
        sent = _typed(_nested(sent, settings.styles, body.schema), body.schema)
    if not payload or settings.array_body or settings.array_at:
        return sent
    for way in (tuple(path.split(".")) for path in settings.fields):
        if not schema_at(payload.body.schema, way):
            pop(sent, way)
    if settings.request_envelope != payload.envelope:
        sent = wrapped(dig(sent, settings.request_envelope), payload.envelope)
    for field, holder, _ in fields_in(subject.root, dig(sent, payload.envelope)):
        stated = (field.override.wire_names or {}).get(use.step) if field.override else None
        if stated and stated in holder and not schema_at(field.holder, (stated,)):
            put(holder, field.sides.get(use.step, field).key, holder.pop(stated))
    return sent


def _nested(fields: dict[str, Any], styles: dict[str, str], schema: Schema) -> dict[str, Any]:
    """A form's `a[b]=x` and `a=x,y`, and `b=x` for a member of a flat `a`."""
    result: dict[str, Any] = {}
    flat = [name for name, style in styles.items() if style == "flat" and inner(schema, name)]
    for name, value in fields.items():
        style = styles.get(name, "flat")
        is_joined = style not in ("brackets", "flat", "json", "json_items")
        way = re.findall(r"[^][]+", name) or [name]
        if not schema.member(way[0]):
            way = [holder for holder in flat if schema_at(schema, (holder, way[0]))][:1] + way
        is_split = is_joined and isinstance(value, str) and value
        put(result, way, value.split(style) if is_split else value)
    return result


def _typed(value: Any, schema: Schema | None) -> Any:
    """A form carries only text."""
    if schema is None:
        return value
    if isinstance(value, str) and value.startswith(("{", "[")) and not schema.kind.is_scalar:
        with suppress(ValueError):
            return _typed(json.loads(value), schema)
    if schema.kind is Kind.ARRAY:
        items = [*value.values()] if isinstance(value, dict) else value or []
        items = items if isinstance(items, list) else [items]
        return [_typed(item, schema.element) for item in items]
    if isinstance(value, dict):
        return {key: _typed(content, inner(schema, key)) for key, content in value.items()}
    if value == "" and schema.kind is not Kind.STRING:
        return None
    converted = as_kind(value, schema.kind)
    return value if converted is None else converted


def _at(value: Any, steps: Steps) -> Any:
    for step in steps:
        if isinstance(value, list):
            value = value[step] if isinstance(step, int) and step < len(value) else None
        else:
            value = dig(value, [str(step)])
    return value
