"""An API that does what the spec says, and knows nothing of the generated flags."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import quote

from providergen.document import dig
from providergen.graph import Payload, payloads
from providergen.spec import Encoding, Operation
from providergen.traffic.conformance import Conformance, Fault, unwrapped
from providergen.traffic.har import Call
from providergen.traffic.routing import Match, Router, as_sent
from providergen.traffic.wire import schema_at, wrapped
from providergen.verify import records
from providergen.verify.collection import Collection, Record
from providergen.verify.inventing import invent
from providergen.verify.patching import patched
from providergen.verify.subjects import Subject


class Problem(NamedTuple):
    attribute: str | None
    message: str


@dataclass(frozen=True)
class Reply:
    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)


class StandIn:
    def __init__(self, subjects: list[Subject], conformance: Conformance) -> None:
        self.collections = {subject.name: Collection(subject) for subject in subjects}
        self.refusals: dict[str, list[Problem]] = {subject.name: [] for subject in subjects}
        self._conformance = conformance
        self._router = Router({op for s in subjects for op in s.lifecycle.operations.values()})

    def answer(self, call: Call) -> Reply:
        match = self._router.match(call)
        if match is None:
            return Reply(404, {"message": "no resource under test has this operation"})
        uses = [
            (collection, step)
            for collection in self.collections.values()
            for step, operation in collection.lifecycle.operations.items()
            if operation is match.operation
        ]
        for collection, step in uses:
            if step != "create" and (found := collection.find(match, step)):
                return self._serve(collection, step, match, found)
        for collection, step in uses:
            stored = collection.lifecycle.stored
            if step == "create" or (step == "read" and stored and stored.array):
                return self._serve(collection, step, match, [])
        for collection, step in uses:
            for name, actual in collection.misaddressed(match, step).items():
                message = f'{match.operation} finds nothing: the API knows it as "{actual}".'
                subject = collection.subject
                self.refusals[subject.name].append(Problem(subject.attribute_for(name), message))
        return Reply(404, {"message": "there is no such object"})

    def _serve(self, collection: Collection, step: str, match: Match, found: list[Record]) -> Reply:
        lifecycle, operation = collection.lifecycle, match.operation
        if faults := self._faults(collection, step, match):
            return self._refuse(collection, operation, faults)
        if step == "create":
            record = collection.create(match)
            reply = _reply(collection, record, operation, lifecycle.reply)
            if operation.returns_location:
                reply.headers["Location"] = f"http://{match.call.origin}{_path(collection, record)}"
            return reply
        if step == "read" and lifecycle.stored and lifecycle.stored.array:
            listed = [collection.shown(record, lifecycle.stored) for record in found]
            page = [] if _asks_for_a_later_page(collection.subject, match.call) else listed
            return Reply(200, wrapped(page, lifecycle.stored.envelope))
        record = found[0]
        if step == "read":
            return _reply(collection, record, operation, lifecycle.stored)
        if match.call.headers.get("if-match", "*") not in ("*", _tag(record)):
            return Reply(412, {"message": "If-Match is not the object's current ETag"})
        if step == "delete":
            collection.records.remove(record)
            return Reply(204)
        if faults := self._update(collection, match, record):
            return self._refuse(collection, operation, faults)
        shown = payloads.returned(operation.response, lifecycle.noun, operation.request)
        return _reply(collection, record, operation, shown)

    def _faults(self, collection: Collection, step: str, match: Match) -> list[Fault]:
        lifecycle = collection.lifecycle
        sent = {"create": lifecycle.created, "update": lifecycle.updated}.get(step)
        faults = unwrapped(self._conformance.of_request(match), sent.envelope if sent else ())
        if step == "create" and sent and collection.schema:
            given = dig(match.call.sent, sent.envelope)
            faults += (
                Fault("readOnly", steps)
                for steps in records.differences(
                    given, records.accepted(given, sent.schema, collection.subject.root)
                )
                if schema_at(collection.schema, steps) and not schema_at(sent.schema, steps)
                if steps not in collection.named_in_path
            )
        return [
            fault
            for fault in faults
            if not (fault.is_null and match.operation.method == "PATCH" and step == "update")
            and not (fault.keyword == "required" and fault.steps in collection.assigned)
            and not (fault.keyword == "readOnly" and collection.names_another_resource(fault.steps))
        ]

    def _update(self, collection: Collection, match: Match, record: Record) -> list[Fault]:
        request, updated = match.operation.request, collection.lifecycle.updated
        encoding = request.encoding if request else None
        if encoding is Encoding.JSON_PATCH:
            body, faults = patched(record.body, match, collection, self._conformance)
            if faults:
                return faults
        else:
            kept = (
                collection.kept_by_put(record) if match.operation.method == "PUT" else record.body
            )
            schema = updated.schema if updated and encoding is not Encoding.MERGE_PATCH else None
            body = records.merged(kept, collection.taken(match, "update"), schema)
        collection.store(record, body)
        return []

    def _refuse(self, collection: Collection, operation: Operation, faults: list[Fault]) -> Reply:
        subject = collection.subject
        problems = [
            Problem(
                (
                    subject.attribute_for(fault.parameter) or fault.parameter
                    if fault.parameter
                    else subject.attribute_at(fault.steps)
                ),
                f"{operation} is refused: {_cause(fault)}.",
            )
            for fault in faults
        ]
        self.refusals[subject.name] += problems
        return Reply(400, {"message": " ".join(problem.message for problem in problems)})


def _cause(fault: Fault) -> str:
    is_sent = fault.keyword == "readOnly"
    return "it is sent, but only the server sets it" if is_sent else fault.detail[:300].rstrip(".")


def _reply(
    collection: Collection, record: Record, operation: Operation, payload: Payload | None
) -> Reply:
    body = None
    if payload:
        body = wrapped(collection.shown(record, payload), payload.envelope)
    elif operation.response:
        body = _other(collection, record, operation)
    status = 201 if operation.answers_created else 204 if body is None else 200
    return Reply(status, body, {"ETag": _tag(record)})


def _other(collection: Collection, record: Record, operation: Operation) -> Any:
    """A reply that is not the resource, such as a job. Where it has a member named like one of
    the resource's parameters, that holds the parameter's value."""
    body = invent(operation.response.schema, "", 0) if operation.response else None
    if not isinstance(body, dict):
        return body
    for slot, value in record.address.items():
        names = {slot.name, *(p.name for _, p in slot.uses), *(m.name for m in slot.members[:1])}
        body |= dict.fromkeys(names & body.keys(), value)
    return body


def _tag(record: Record) -> str:
    return f'"{record.revision}"'


def _path(collection: Collection, record: Record) -> str:
    """The object's own, which is not the read's where that is a list."""
    operations = collection.lifecycle.operations
    steps = [step for step in ("read", "delete", "update", "create") if step in operations]
    step = max(steps, key=lambda step: sum(step in slot.steps for slot in record.address))
    path = operations[step].path
    for slot, value in record.address.items():
        for parameter in (parameter for used, parameter in slot.uses if used == step):
            path = path.replace(f"{{{parameter.name}}}", quote(value, safe=""))
    return as_sent(path)


def _asks_for_a_later_page(subject: Subject, call: Call) -> bool:
    read = subject.resource.operations.get("read")
    if read is None or read.paging is None:
        return False
    first = "1" if read.paging.style == "page" else "0"
    return call.query.get(read.paging.parameter, [first]) != [first]
