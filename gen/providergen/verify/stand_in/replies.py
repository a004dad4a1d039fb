"""What the stand-in answers: the spec's bodies, written as the wire settings say."""

import json
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from providergen.graph import Payload, payloads
from providergen.model import Wire
from providergen.spec import Kind
from providergen.spec.wire import schema_at, wrapped
from providergen.traffic.routing import as_sent
from providergen.values.samples.schemas import invent
from providergen.verify.stand_in.collection import Collection, StoredObject
from providergen.verify.stand_in.places import pop, put
from providergen.verify.verified_resource import OperationUse

JOBS_PATH = "/.providergen/jobs/"


@dataclass(frozen=True)
class StandInReply:
    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)


class Replies:
    def __init__(self, collection: Collection) -> None:
        self._collection, self._lifecycle = collection, collection.lifecycle
        self._resource = collection.subject.resource
        self._wire = self._resource.wire

    def created(self, use: OperationUse, record: StoredObject, origin: str) -> StandInReply:
        operation, payload = use.operation, self._lifecycle.reply
        body = self._body(use, record, payload, use.settings.response_envelope)
        headers, own = {"ETag": record.tag}, self._collection.own_identifier(record)
        paths = [source[2:].split(".") for source in self._wire.id_from if source[:2] == "$."]
        if (
            own is not None
            and paths
            and (operation.response or "location" not in self._wire.id_from)
        ):
            body = body if isinstance(body, dict) else {}
            put(body, paths[0], own)
        elif own is not None and operation.response and operation.response.schema.kind.is_scalar:
            body = own
        # A create that answers with no body has only this to name the object by.
        is_nameless = body is None and any(binding.is_own for binding in record.address)
        if operation.returns_location or is_nameless or self._wire.id_from[:1] == ("location",):
            headers["Location"] = f"http://{origin}{self._path(record)}"
        usual = 201 if operation.answers_created else 204 if body is None else 200
        return self._success(use, self._wire.created_status or usual, body, headers)

    def read(self, use: OperationUse, record: StoredObject) -> StandInReply:
        shown = self._collection.shown(record, self._lifecycle.stored)
        response, envelope = use.operation.response, use.settings.response_envelope
        described = schema_at(response.schema, envelope) if response else None
        body = wrapped([shown] if described and described.kind is Kind.ARRAY else shown, envelope)
        return self._success(use, 200, body, {"ETag": record.tag})

    def listed(self, use: OperationUse, found: list[StoredObject]) -> StandInReply:
        """Every page is the first, at which the provider stops."""
        response, envelope = use.operation.response, use.settings.response_envelope
        array = (schema_at(response.schema, envelope[n:]) for n in range(2)) if response else ()
        item = next((schema.element for schema in array if schema and schema.element), None)
        if item and item.kind.is_scalar:
            items = [self._collection.own_identifier(record) for record in found]
        else:
            payload = Payload(response, item) if response and item else None
            items = [self._collection.shown(record, payload) for record in found]
        return self._success(use, 200, wrapped(items, envelope))

    def updated(self, use: OperationUse, record: StoredObject) -> StandInReply:
        operation, read = use.operation, self._resource.operations.get("read")
        payload = payloads.returned(operation.response, self._lifecycle.noun, operation.request)
        envelope = payload.envelope if payload else ()
        if read and not read.returns_list and not envelope:
            stored = self._lifecycle.stored
            envelope = () if stored and stored.envelope else read.response_envelope
        body = self._body(use, record, payload if use.step == "update" else None, envelope)
        return self._success(use, 204 if body is None else 200, body, {"ETag": record.tag})

    def deleted(self, use: OperationUse) -> StandInReply:
        return self._success(use, 200 if use.step in self._wire.job.steps else 204, None)

    def job(self) -> StandInReply:
        """The stand-in does its work at once."""
        job, body = self._wire.job, dict[str, Any]()
        if job.result:
            for record in self._collection.records[-1:]:
                own = self._collection.own_identifier(record)
                put(body, job.result[0].split("."), self._path(record) if own is None else own)
        for status, ready in zip(job.status[:1], job.ready, strict=False):
            put(body, status.split("."), _literal(ready))
        return StandInReply(200, body)

    def gone(self, method: str) -> StandInReply:
        for answer in self._wire.gone:
            if answer not in Wire().gone and method in (answer.methods or ("GET",)):
                body = {"message": next(iter(answer.words), "gone")}
                status = next(iter(answer.status), 400)
                if status < 300:
                    for failure in self._wire.error_when[:1]:
                        failed = _literal(next(iter(failure.equals), "failed"))
                        put(body, failure.field.split("."), failed)
                return StandInReply(status, body)
        return StandInReply(404, {"message": "there is no such object"})

    def _body(
        self,
        use: OperationUse,
        record: StoredObject,
        payload: Payload | None,
        envelope: tuple[str, ...],
    ) -> Any:
        if payload:
            shown = self._collection.shown(record, payload)
            return wrapped([shown] if payload.array else shown, envelope)
        # It is not the resource. A member named like one of its parameters holds that one's value.
        response = use.operation.response
        body = invent(response.schema, "", 0) if response else None
        if not isinstance(body, dict):
            return body
        for binding, value in record.address.items():
            names = {
                binding.name,
                *(p.name for _, p in binding.uses),
                *(m.name for m in binding.members[:1]),
            }
            body |= dict.fromkeys(names & body.keys(), value)
        return body

    def _success(
        self, use: OperationUse, status: int, body: Any, headers: dict[str, str] | None = None
    ) -> StandInReply:
        job, name = self._wire.job, self._collection.subject.name
        if use.step.replace("updates", "update") in job.steps:
            body, status = body if isinstance(body, dict) else {}, 200 if status == 204 else status
            for path, value in ((job.id, name), (job.link, JOBS_PATH + name)):
                if path:
                    put(body, path.split("."), value)
        if isinstance(body, dict):
            for failure in self._wire.error_when:
                way = failure.field.split(".")
                value = pop(body, way)
                if failure.not_equals:
                    put(body, way, _literal(failure.not_equals[0]))
                elif (
                    failure.equals
                    and value is not None
                    and value not in map(_literal, failure.equals)
                ):
                    put(body, way, value)
        return StandInReply(status, body, headers or {})

    def _path(self, record: StoredObject) -> str:
        """The object's own, which is not the read's where that is a list."""
        operations = self._lifecycle.operations
        steps = [step for step in ("read", "delete", "update", "create") if step in operations]
        step = max(steps, key=lambda step: sum(step in binding.steps for binding in record.address))
        path = operations[step].path
        for binding, value in record.address.items():
            for parameter in (parameter for used, parameter in binding.uses if used == step):
                path = path.replace(f"{{{parameter.name}}}", quote(value, safe=""))
        return as_sent(path)


def _literal(text: str) -> Any:
    """Settings spell `true` and `0` as text."""
    with suppress(ValueError):
        return json.loads(text)
    return text
