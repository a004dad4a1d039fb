"""What a recording shows that its user should hear, and the observations do not hold."""

from collections.abc import Iterator

from providergen.findings import Finding, Severity
from providergen.infer.fields import Field
from providergen.observations.records import Fact
from providergen.spec import Body, Encoding
from providergen.spec.wire import schema_at, wire_path
from providergen.traffic.conformance import UNCHECKED, Conformance
from providergen.traffic.routing import Match

_ADVICE = {
    Fact.IGNORED: "a create sent one value, and an unrelated one came back.",
    Fact.NORMALISED: "it comes back in another form. Say how with `normalize`, `unordered`, "
    "`server_adds` or `unread_keys`.",
    Fact.NEVER_RETURNED: "no read shows it, whatever the spec says. Set `read_back: false`.",
}


def missing_bodies(matches: list[Match]) -> Iterator[Finding]:
    done = [(call, operation) for call, operation, _ in matches if call.succeeded]
    bodies = {
        "requests": [call.sent for call, op in done if _is_json(op.request)],
        "responses": [
            call.returned
            for call, op in done
            if call.status in (200, 201) and _is_json(op.response)
        ],
    }
    for side, expected in bodies.items():
        missing = sum(body is None for body in expected)
        if missing:
            message = (
                f"{missing:,} of {len(expected):,} {side} have no JSON body in the recording, and "
                "show nothing. Save it with content."
            )
            yield Finding("no-content", Severity.WARNING, message)


def _is_json(body: Body | None) -> bool:
    return body is not None and body.encoding is Encoding.JSON


def refusable(matches: list[Match], conformance: Conformance) -> Iterator[Finding]:
    """The requests that the API took, and that the spec says it would not."""
    for match in (match for match in matches if match.call.succeeded):
        operation = match.operation
        body = operation.request.schema if operation.request else None
        for fault in conformance.of_request(match):
            if fault.keyword == UNCHECKED:
                yield operation.at.warning(UNCHECKED, f"{operation}: {fault.detail}.")
            if fault.is_null or fault.keyword in ("requestBody", UNCHECKED):
                continue
            path, schema = wire_path(body, fault.steps), schema_at(body, fault.steps)
            what = f'parameter "{fault.parameter}"' if fault.parameter else ".".join(path)
            message = f"{operation} succeeded, though {what or 'its body'} broke `{fault.keyword}`."
            at = schema.at if schema and not fault.parameter else operation.at
            yield at.warning("spec-too-strict", message)


def advice_on(field: Field, facts: frozenset[Fact]) -> Iterator[Finding]:
    for fact in sorted(facts & _ADVICE.keys()):
        if fact is not Fact.NEVER_RETURNED or field.is_read_back:
            name, rule = field.subject.name, fact.replace("_", "-")
            yield Finding(rule, Severity.NOTE, _ADVICE[fact], name, field.path)
