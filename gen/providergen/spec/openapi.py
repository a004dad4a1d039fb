"""Operations from OpenAPI 3.0, 3.1 and 3.2."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from providergen.document import Place, dig, pointer_steps
from providergen.findings import Finding
from providergen.spec.api import Api, Body, Encoding, Example, Link, Parameter, SpecOperation
from providergen.spec.definition import Definitions
from providergen.spec.extensions import entity_steps, is_ignored
from providergen.spec.files import BrokenPart, Files
from providergen.spec.leniency import is_true, mapping, sequence, text
from providergen.spec.schema import Schema
from providergen.spec.security import auth_schemes

PlacedObject = tuple[dict[str, Any], Place]
METHODS = ("delete", "get", "patch", "post", "put")
PATH_PARAMETER = re.compile(r"\{([^{}]+)\}")
_ROUTER_PARAMETER = re.compile(
    r"(?<=/)(?::(\w+(?:-\w+)*)(?:\([^/()]*\))?\??|<(?:\w+:)?(\w+)>)(?=/|$|\.\w+$)"
)
_JSON_CONTENT = ("content", "application/json", "schema")
_KEEPS_SLASHES = ("allowReserved", "x-ms-skip-url-encoding", "x-multi-segment")


class OpenApi:
    def __init__(self, files: Files) -> None:
        self.files = files
        self.root: dict[str, Any] = files.entry.data
        self.definitions = Definitions(files)
        self.findings: list[Finding] = []
        self._version = text(mapping(self.root.get("info")).get("version"))
        self._endpoint = self.endpoint()
        tags = map(mapping, reversed(sequence(self.root.get("tags"))))
        self._tag_names = {text(tag.get("name")): text(tag.get("x-displayName")) for tag in tags}
        self._failures: dict[tuple[Place, int], tuple[PlacedObject, Body | None]] = {}

    def read(self) -> Api:
        return Api(
            title=text(mapping(self.root.get("info")).get("title")),
            operations=tuple(self._operations()),
            definitions=self.definitions,
            endpoint=self._endpoint,
            auth=auth_schemes(self.files, self.findings),
            findings=self.findings,
        )

    def endpoint(self) -> str | None:
        return _server(self.root)

    def follow(self, value: Any, at: Place) -> PlacedObject:
        value, at = self.files.follow(value, at)
        return mapping(value), at

    def schema(self, data: Any, at: Place) -> Schema:
        return Schema.of(self.definitions.at(data, at))

    def _operations(self) -> Iterator[SpecOperation]:
        for section in ("paths", "x-ms-paths"):
            for path, value, at in self._entries(
                self.root.get(section), self.files.entry.root.child(section)
            ):
                if path.startswith("x-"):
                    continue
                try:
                    item = self.follow(value, at)
                except BrokenPart as broken:
                    self.findings.append(broken.finding(f"{path} is left out."))
                    continue
                path = with_braces(path)
                yield from (self._operation(m, path, item) for m in METHODS if m in item[0])
                for key in ("query", "additionalOperations"):
                    if item[0].get(key):
                        cause = "a provider calls only GET, POST, PUT, PATCH and DELETE"
                        self._leave_out(item[1].child(key), cause)

    def _leave_out(self, at: Place, cause: str) -> None:
        self.findings.append(at.warning("unrepresented", f"{cause}, so this is left out."))

    def _entries(self, value: Any, at: Place) -> list[tuple[str, Any, Place]]:
        try:
            entries, at = self.follow(value, at)
        except BrokenPart as broken:
            self.findings.append(broken.finding())
            return []
        return [(text(key), entries[key], at.child(text(key))) for key in sorted(entries)]

    def _operation(self, method: str, path: str, item: PlacedObject) -> SpecOperation:
        at = item[1].child(method)
        try:
            data, at = operation = self.follow(item[0][method], at)
            declared = self._declared_parameters(item) | self._declared_parameters(operation)
            request = self.request(operation, list(declared.values()))
            responses = self._responses(operation)
        except BrokenPart as broken:
            in_path = self._parameters(path, {}, at)
            return SpecOperation(method.upper(), path, at, parameters=in_path, broken=broken)
        codes = _successes(responses)
        successes = [node for code, node in responses.items() if code in codes]
        failures = [node for code, node in responses.items() if code not in codes]
        bodies = [body for node in successes if (body := self.response(node))]
        headers = {name.lower() for node, _ in successes for name in mapping(node.get("headers"))}
        answers = {code: answer for code, (answer, _) in responses.items()}
        server = _server(data) or _server(item[0])
        return SpecOperation(
            method=method.upper(),
            path=path,
            at=at,
            id=text(data.get("operationId")),
            description=(text(data.get("description")) or text(data.get("summary"))).strip(),
            summary=text(data.get("summary")).strip(),
            tag=self._tag(data),
            deprecated=is_true(data.get("deprecated")),
            parameters=self._parameters(path, declared, at),
            request=request,
            response=self.produced(bodies[0], data) if bodies else None,
            other_responses=(*bodies[1:], *filter(None, map(self._failure, failures))),
            returns_location="location" in headers,
            answers_created="201" in mapping(data.get("responses")),
            links=tuple(link for node in successes for link in self._links(node)),
            polling=_polling(data),
            statuses={code: text(answer.get("description")) for code, answer in answers.items()},
            statuses_with_body=frozenset(
                code for code, a in answers.items() if a.get("content") or a.get("schema")
            ),
            server=server if server != self._endpoint else None,
            scopes=_scopes(data.get("security", self.root.get("security"))),
            entities=entity_steps(data),
            is_ignored=is_ignored(data),
        )

    def _tag(self, operation: dict[str, Any]) -> str:
        name = text(next(iter(sequence(operation.get("tags"))), ""))
        return self._tag_names.get(name) or name

    def _failure(self, node: PlacedObject) -> Body | None:
        """Read once, since most operations refer to the same few."""
        key = node[1], id(node[0])
        if key not in self._failures:
            self._failures[key] = node, self.response(node)
        return self._failures[key][1]

    def produced(self, body: Body, operation: dict[str, Any]) -> Body:
        """A response with the media type that its operation gives it."""
        return body

    def style(self, data: dict[str, Any]) -> str:
        """Of a query parameter, or of a form's field that states one."""
        style = text(data.get("style")) or "form"
        if style == "deepObject":
            return "brackets"
        if is_true(data.get("explode", style == "form")):
            return ""
        return {"spaceDelimited": " ", "pipeDelimited": "|"}.get(style, ",")

    def _field_style(self, encoding: dict[str, Any]) -> str | None:
        """None if an Encoding Object leaves it to the field's type."""
        if not encoding.keys().isdisjoint(("style", "explode", "allowReserved")):
            return self.style(encoding) or "flat"
        return "json" if "json" in text(encoding.get("contentType")).lower() else None

    def _declared_parameters(self, holder: PlacedObject) -> dict[tuple[str, str], PlacedObject]:
        nodes = []
        for index, value in enumerate(sequence(holder[0].get("parameters"))):
            try:
                nodes.append(self.follow(value, holder[1].child("parameters", index)))
            except BrokenPart as broken:
                if self.may_hide_a_body(holder):
                    raise
                self.findings.append(broken.finding("The parameter is left out."))
        return {(text(data.get("in")), text(data.get("name"))): (data, at) for data, at in nodes}

    def may_hide_a_body(self, holder: PlacedObject) -> bool:
        """Whether a parameter that cannot be read may be the request's body."""
        return False

    def _query_members(self, node: PlacedObject) -> Iterator[Parameter]:
        """The parameters that `in: querystring` describes as one form."""
        body = self.response(node)
        if not body or body.encoding is not Encoding.FORM:
            self._leave_out(node[1], "this query string is not a form")
            return
        for member in body.schema.properties.values():
            name, schema = member.name, member.schema
            is_required = bool(member.required) and is_true(node[0].get("required"))
            yield Parameter(name, "query", is_required, schema, schema.description, member.at)

    def _parameters(
        self, path: str, declared: dict[tuple[str, str], PlacedObject], at: Place
    ) -> tuple[Parameter, ...]:
        """Those of the path in its own order, declared or not, then the others by name."""
        parameters = []
        for name in dict.fromkeys(PATH_PARAMETER.findall(path)):
            if node := declared.get(("path", name)):
                parameters.append(self.parameter(node))
            else:
                schema = Schema.of(self.definitions.at({"type": "string"}, at, synthetic=True))
                parameters.append(Parameter(name, "path", True, schema, "", at))
        others = (key for key in sorted(declared) if key[0] in ("query", "header", "cookie"))
        for node in (declared[key] for key in others):
            if is_true(node[0].get("required")) or not is_ignored(node[0]):
                parameters.append(self.parameter(node))
        for (location, _), node in declared.items():
            if location == "querystring":
                with suppress(BrokenPart):
                    parameters += self._query_members(node)
        return tuple(parameters)

    def parameter(self, node: PlacedObject) -> Parameter:
        data, at = node
        name, location = text(data.get("name")), text(data.get("in"))
        schema = self.schema(*((data["schema"], at.child("schema")) if "schema" in data else node))
        style = ""
        if location in ("query", "path"):
            style = self.style(data) if location == "query" else _path_style(data)
        in_json = dig(data, _JSON_CONTENT)
        return Parameter(
            name=name,
            location=location,
            required=location == "path" or is_true(data.get("required")),
            schema=schema,
            description=text(data.get("description")).strip(),
            at=at,
            # By convention, this parameter carries the version of the spec that the caller follows.
            fixed=self._version if name == "api-version" and self._version else None,
            style=style,
            spans_segments=location == "path" and any(map(is_true, map(data.get, _KEEPS_SLASHES))),
            json_content=(self.schema(in_json, at.child(*_JSON_CONTENT)) if in_json else None),
            filled_by=text(data.get("x-speakeasy-match")),
            stated_name=text(data.get("x-speakeasy-name-override")),
            deprecated=is_true(data.get("deprecated")),
        )

    def _responses(self, operation: PlacedObject) -> dict[str, PlacedObject]:
        """By status. A failure that cannot be read is empty, and a success raises BrokenPart."""
        entries = self._entries(operation[0].get("responses"), operation[1].child("responses"))
        responses = {}
        for code, value, at in entries:
            try:
                responses[code] = self.follow(value, at)
            except BrokenPart:
                if code in _successes(status for status, _, _ in entries):
                    raise
                responses[code] = {}, at
        return responses

    def request(self, operation: PlacedObject, parameters: list[PlacedObject]) -> Body | None:
        data, at = operation
        if "requestBody" not in data:
            return None
        node = self.follow(data["requestBody"], at.child("requestBody"))
        body = self.response(node)
        content = mapping(node[0].get("content"))
        forms = [name for name in content if Encoding.of(text(name)) is Encoding.MULTIPART]
        if body and forms and _needs_a_file(body):
            # Frameworks offer one schema under every media type, but JSON cannot carry a file.
            body = self.response(({"content": {forms[0]: content[forms[0]]}}, node[1])) or body
        if not body and content and all(Encoding.of(text(n)) is Encoding.OTHER for n in content):
            # Since OpenAPI 3.1, raw bytes need no schema.
            media_type = best_media_type(list(map(text, content)))
            body = Body(self.schema({}, node[1].child("content", media_type)), media_type)
        is_required, said = is_true(node[0].get("required")), text(node[0].get("description"))
        return body and replace(body, is_required=is_required, description=said)

    def response(self, node: PlacedObject) -> Body | None:
        content = {}
        for name, media in mapping(node[0].get("content")).items():
            content[name] = self.follow(media, node[1].child("content", name))
        described = [name for name, (media, _) in content.items() if "schema" in media]
        if not described:
            for media, at in content.values():
                if "itemSchema" in media:
                    self._leave_out(at.child("itemSchema"), "a provider cannot use a stream")
            return None
        media_type = best_media_type(described)
        media, at = content[media_type]
        examples = [Example(media["example"], at.child("example"))] if "example" in media else []
        for name in sorted(mapping(media.get("examples"))):
            with suppress(BrokenPart):
                example, place = self.follow(media["examples"][name], at.child("examples", name))
                if key := next((k for k in ("dataValue", "value") if k in example), None):
                    examples.append(Example(example[key], place.child(key)))
        schema = self.schema(media["schema"], at.child("schema"))
        styles = {}
        for name, encoding in mapping(media.get("encoding")).items():
            if style := self._field_style(mapping(encoding)):
                styles[text(name)] = style
        return Body(schema, text(media_type), tuple(examples), styles=styles)

    def _links(self, response: PlacedObject) -> Iterator[Link]:
        links = mapping(response[0].get("links"))
        for name in sorted(links):
            with suppress(BrokenPart):
                link, _ = self.follow(links[name], response[1].child("links", name))
                steps = pointer_steps(unquote(text(link.get("operationRef")).partition("#")[2]))
                by_path = f"{steps[2].upper()} {steps[1]}" if len(steps) == 3 else ""
                fields = {
                    parameter.removeprefix("path."): text(source).partition("#")[2]
                    for parameter, source in mapping(link.get("parameters")).items()
                    if text(source).startswith("$response.body#/")
                }
                yield Link(text(link.get("operationId")) or by_path, fields)


def _successes(codes: Iterable[str]) -> list[str]:
    return [code for code in codes if code.startswith("2")] or ["default"]


def _needs_a_file(body: Body) -> bool:
    members = body.schema.properties.values()
    return any(member.required and member.schema.holds_files for member in members)


def with_braces(path: str) -> str:
    """Specs made from a router's table may have `/users/:id` or `/users/<int:id>`."""
    return _ROUTER_PARAMETER.sub(r"{\1\2}", path)


def best_media_type(offered: list[str]) -> str:
    if len(offered) == 1:
        return offered[0]
    order = list(Encoding)
    return min(offered, key=lambda m: (order.index(Encoding.of(m)), m != "application/json", m))


def _path_style(parameter: dict[str, Any]) -> str:
    style = text(parameter.get("style"))
    style = style if style in ("label", "matrix") else ""
    return f"{style or 'simple'}*" if is_true(parameter.get("explode")) else style


def _polling(operation: dict[str, Any]) -> str | None:
    if not is_true(operation.get("x-ms-long-running-operation")):
        return None
    options = mapping(operation.get("x-ms-long-running-operation-options"))
    return text(options.get("final-state-via")) or "original-uri"


def _server(holder: dict[str, Any]) -> str | None:
    """The first, unless that would send credentials in the clear where another would not."""
    if "servers" not in holder:
        return None
    urls = list(filter(None, (_url(mapping(server)) for server in sequence(holder.get("servers")))))
    if urls and urls[0].startswith("http://"):
        return next((url for url in urls if url.startswith("https://")), urls[0])
    return urls[0] if urls else None


def _url(server: dict[str, Any]) -> str:
    variables = mapping(server.get("variables"))
    url = PATH_PARAMETER.sub(
        lambda found: text(mapping(variables.get(found[1])).get("default")) or found[0],
        text(server.get("url")),
    )
    return url.rstrip("/")


def _scopes(requirements: Any) -> dict[str, tuple[str, ...]]:
    """Each requirement is an alternative, so a scheme's first is enough."""
    entries = (
        entry
        for requirement in reversed(sequence(requirements))
        for entry in mapping(requirement).items()
    )
    return {text(name): tuple(map(text, sequence(scopes))) for name, scopes in entries}
