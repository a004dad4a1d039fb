"""Checks calls against the spec with openapi-core, and says where each fault is."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import urlencode

from openapi_core import OpenAPI
from openapi_core.testing import MockRequest, MockResponse

from providergen.spec import Api, Body, Encoding, Mark, Schema, SpecOperation
from providergen.spec.bundle import bundle
from providergen.spec.wire import Steps, declared, schema_at
from providergen.traffic.lenient_schemas import relax, relax_components
from providergen.traffic.routing import Match
from providergen.traffic.validators import CONFIGS

UNCHECKED = "unchecked"
_JSON, _FORM = "application/json", "application/x-www-form-urlencoded"
_HOST = "http://api.invalid"


@dataclass(frozen=True)
class Fault:
    keyword: str
    """The keyword of the schema that is not met."""
    steps: Steps = field(default=(), repr=False)
    """The way to the value in the body. It may hold a map's keys, which are data."""
    parameter: str | None = None
    detail: str = field(default="", repr=False)
    """It quotes the value."""
    is_null: bool = False


def unwrapped(faults: list[Fault], envelope: Steps) -> list[Fault]:
    return [replace(fault, steps=fault.steps[len(envelope) :]) for fault in faults]


class Conformance:
    def __init__(self, api: Api) -> None:
        self._document = bundle(api)
        self._checkers: dict[tuple[SpecOperation, Body | None], OpenAPI] = {}
        relax_components(self._document["components"].get("schemas", {}))

    def of_request(self, match: Match, is_typed: bool = False) -> list[Fault]:
        """Of a JSON Patch, only the parameters: specs describe its steps too loosely.
        With `is_typed`, a form's text has been given its schema's types already."""
        call, operation = match.call, match.operation
        body = operation.request
        is_form = body is not None and body.encoding is Encoding.FORM and not is_typed
        sent = urlencode(call.sent, True) if is_form and isinstance(call.sent, dict) else None
        request = MockRequest(
            _HOST,
            "post",
            "/",
            args=call.query,
            view_args=match.arguments,
            headers={k: v for k, v in call.headers.items() if v.isprintable()},
            data=b"" if call.sent is None else (sent or json.dumps(call.sent)).encode(),
            content_type=_FORM if is_form else _JSON,
        )
        errors = self._checker(operation, None).iter_request_errors(request)
        return _faults(errors, body.schema if body else None, Mark.READ_ONLY)

    def of_response(self, operation: SpecOperation, value: Any, absent: Mark) -> list[Fault]:
        """Against its success. A member that has the mark `absent` need not be there."""
        if operation.response is None:
            return []
        errors = self._checker(operation, operation.response).iter_response_errors(
            MockRequest(_HOST, "post", "/"), MockResponse(json.dumps(value).encode())
        )
        return _faults(errors, operation.response.schema, absent)

    def _checker(self, operation: SpecOperation, response: Body | None) -> OpenAPI:
        """A document of one operation, since the call is already matched to it."""
        if (operation, response) not in self._checkers:
            whole = self._document["paths"][operation.path][operation.method.lower()]
            part = _response(whole, response) if response else _request(whole, operation.request)
            document = {key: self._document[key] for key in ("openapi", "info", "components")}
            self._checkers[operation, response] = OpenAPI.from_dict(
                document | {"paths": {"/": {"post": part}}}, CONFIGS[document["openapi"]]
            )
        return self._checkers[operation, response]


def _request(whole: dict[str, Any], body: Body | None) -> dict[str, Any]:
    # OpenAPI says to ignore these three headers, and recordings are often stripped of cookies.
    ignored = ("accept", "authorization", "content-type")
    parameters = [
        parameter | {"schema": relax(parameter["schema"])}
        # The router has taken a style's prefix off already.
        | ({"style": "simple"} if parameter["in"] == "path" else {})
        for parameter in whole.get("parameters", ())
        if parameter["in"] != "cookie"
        and not (parameter["in"] == "header" and parameter["name"].lower() in ignored)
    ]
    part: dict[str, Any] = {"parameters": parameters, "responses": {}}
    if body and body.encoding in (Encoding.JSON, Encoding.MERGE_PATCH, Encoding.FORM):
        stated = whole["requestBody"]
        schema = relax(stated["content"].get(body.media_type, {}).get("schema", {}))
        media_types = (_FORM, _JSON) if body.encoding is Encoding.FORM else (_JSON,)
        part["requestBody"] = stated | {"content": {m: {"schema": schema} for m in media_types}}
    return part


def _response(whole: dict[str, Any], body: Body) -> dict[str, Any]:
    codes = [code for code in whole["responses"] if code.startswith("2")] or ["default"]
    media = (whole["responses"][code].get("content", {}).get(body.media_type, {}) for code in codes)
    schema: dict[str, Any] = next(
        (media_type["schema"] for media_type in media if "schema" in media_type), {}
    )
    return {"responses": {"200": {"content": {_JSON: {"schema": relax(schema)}}}}}


def _faults(errors: Iterable[Exception], schema: Schema | None, absent: Mark) -> list[Fault]:
    try:
        errors = list(errors)
    except Exception as failure:  # Its text may quote a value, so it must not escape.
        return [Fault(UNCHECKED, detail=f"openapi-core cannot check it ({type(failure).__name__})")]
    found: list[Fault] = []
    for error in errors:
        causes = getattr(error.__cause__, "schema_errors", ())
        name = getattr(error, "name", None)
        if name:
            keyword = "type" if error.__cause__ else "required"
            unread = [] if causes else [Fault(keyword, detail=str(error.__cause__ or error))]
            leaves = (fault for cause in causes for fault in _leaves(cause, None, absent))
            # A parameter often borrows the schema of a read-only identifier.
            kept = (fault for fault in (*unread, *leaves) if fault.keyword != "readOnly")
            found += (replace(fault, steps=(), parameter=name) for fault in kept)
        elif causes:
            found += (fault for cause in causes for fault in _leaves(cause, schema, absent))
        else:
            found.append(Fault("requestBody", detail=str(error.__cause__ or error)))
    return list(dict.fromkeys(found))


def _leaves(error: Any, schema: Schema | None, absent: Mark) -> Iterator[Fault]:
    """`error` is one of jsonschema's."""
    steps = tuple(error.absolute_path)
    if error.context:
        variants: dict[int, list[Fault]] = {}
        for cause in error.context:
            variants.setdefault(cause.schema_path[0], []).extend(_leaves(cause, schema, absent))
        yield from min(variants.values(), key=lambda faults: _distance(faults, steps))
    elif error.validator == "required":
        holder = schema_at(schema, steps)
        members = declared(holder) if holder else {}
        for name in error.validator_value:
            if name in members and name not in error.instance and not members[name].marked(absent):
                yield Fault("required", (*steps, name), detail="it is required, and is missing")
    else:
        yield Fault(error.validator, steps, detail=error.message, is_null=error.instance is None)


def _distance(faults: list[Fault], steps: Steps) -> tuple[int, int]:
    """A variant of another type, or with another tag, is not the one that was meant."""
    near = (fault for fault in faults if len(fault.steps) <= len(steps) + 1)
    return sum(f.keyword == "enum" or f.steps == steps for f in near), len(faults)
