"""A spec of any dialect as one OpenAPI 3 document that refers to nothing outside itself.

It is 3.1 if the spec is, and 3.0 otherwise. Every `$ref` has the form `#/components/schemas/NAME`;
parameters, bodies and responses are written out in their operations. An operation or a property
that cannot be read is left out, and any other schema that cannot be read allows every value.
"""

from contextlib import suppress
from typing import Any

from providergen.document import Place
from providergen.spec.api import Api, Body, Parameter, SpecOperation
from providergen.spec.bundle_keywords import holds_ref
from providergen.spec.bundle_schemas import Components
from providergen.spec.bundle_security import security_schemes
from providergen.spec.definition import Definition
from providergen.spec.files import BrokenPart
from providergen.spec.leniency import is_true, mapping, sequence, text

Json = dict[str, Any]
_STYLES = {"ssv": "spaceDelimited", "pipes": "pipeDelimited"}


def bundle(api: Api) -> Json:
    return Bundle(api).document


class Bundle:
    def __init__(self, api: Api) -> None:
        self._api, self._top = api, api.files.entry.root
        root = self._root = mapping(api.files.entry.data)
        is_modern = text(root.get("openapi"))[:3] not in ("", "3", "3.0")
        self._components = Components(self._top, is_modern)
        self._schemes = security_schemes(api.files)
        for steps in (("components", "schemas"), ("definitions",)):
            section = self._top.child(*steps)
            for name, data in sorted(mapping(section.value).items()):
                self._components.ref(api.definitions.at(data, section.child(name)), text(name))
        paths: dict[str, Json] = {}
        for operation in api.operations:
            if not operation.broken:
                method = operation.method.lower()
                to = self._top.child("paths", operation.path, method)
                paths.setdefault(operation.path, {})[method] = self._operation(operation, to)
        version = text(mapping(root.get("info")).get("version"))
        components = {"schemas": self._components.finish(), "securitySchemes": self._schemes}
        self.document: Json = {
            "openapi": "3.1.0" if is_modern else "3.0.3",
            "info": {"title": api.title, "version": version},
            **({"servers": [{"url": api.endpoint}]} if api.endpoint else {}),
            **self._security(root),
            "paths": paths,
            "components": _filled(components),
        }

    def pointer(self, definition: Definition) -> str | None:
        """The JSON Pointer of its copy: the component if it is one, or else the first copy."""
        return self._components.pointers.get(definition)

    def _operation(self, operation: SpecOperation, to: Place) -> Json:
        data, at = self._follow(operation.at.value, operation.at)
        parameters = enumerate(operation.parameters)
        found = {
            "operationId": operation.id,
            "summary": text(data.get("summary")),
            "description": text(data.get("description")),
            "tags": [text(tag) for tag in sequence(data.get("tags"))],
            "deprecated": operation.deprecated,
            "parameters": [self._parameter(p, to.child("parameters", i)) for i, p in parameters],
            "requestBody": self._request(operation, data, at, to.child("requestBody")),
            "responses": self._responses(operation, data, at, to.child("responses")),
        }
        return _filled(found) | self._security(data)

    def _parameter(self, parameter: Parameter, to: Place) -> Json:
        data = mapping(parameter.at.value)
        found: Json = {"name": parameter.name, "in": parameter.location}
        found |= _filled({"description": parameter.description, "required": parameter.required})
        found |= {key: data[key] for key in ("style", "explode") if key in data}
        if data.get("type") == "array" and parameter.location == "query":
            separator = text(data.get("collectionFormat"))
            found |= {"style": _STYLES.get(separator, "form"), "explode": separator == "multi"}
        schema = self._components.copy(parameter.schema.definition, to.child("schema"))
        return found | {"schema": schema}

    def _request(self, operation: SpecOperation, data: Json, at: Place, to: Place) -> Json:
        body, at = self._follow(data.get("requestBody"), at.child("requestBody"))
        content = self._content(body, at, to) or self._content_of(operation.request, to)
        if not body and operation.request:
            # In Swagger 2 the schema stands in a parameter, which says whether it is required.
            home = operation.request.schema.at
            body = mapping(Place(home.document, home.pointer.removesuffix("/schema")).value)
        found = {
            "description": text(body.get("description")),
            "required": is_true(body.get("required")),
            "content": content,
        }
        return _filled(found) if content else {}

    def _responses(self, operation: SpecOperation, data: Json, at: Place, to: Place) -> Json:
        found: Json = {}
        responses, at = self._follow(data.get("responses"), at.child("responses"))
        for code in sorted(code for code in responses if not code.startswith("x-")):
            response, place = self._follow(responses[code], at.child(code))
            status = code.replace("x", "X")
            if "schema" in response:
                response = response | {"content": {"application/json": response}}
            headers: Json = {name: {"schema": {}} for name in mapping(response.get("headers"))}
            content = self._content(response, place, to.child(status))
            found[status] = {"description": text(response.get("description"))}
            found[status] |= _filled({"headers": headers, "content": content})
        if not found:
            content = self._content_of(operation.response, to.child("200"))
            found["200"] = {"description": ""} | _filled({"content": content})
        return found

    def _content(self, holder: Json, at: Place, to: Place) -> Json:
        content: Json = {}
        for media_type, media in mapping(holder.get("content")).items():
            media, found = mapping(media), content.setdefault(media_type, {})
            home = at if "schema" in holder else at.child("content", media_type)
            if "schema" in media:
                definition = self._api.definitions.at(media["schema"], home.child("schema"))
                place = to.child("content", media_type, "schema")
                found["schema"] = self._components.copy(definition, place)
            if "example" in media and not holds_ref(media["example"]):
                found["example"] = media["example"]
        return content

    def _content_of(self, body: Body | None, to: Place) -> Json:
        if body is None:
            return {}
        place = to.child("content", body.media_type, "schema")
        return {body.media_type: {"schema": self._components.copy(body.schema.definition, place)}}

    def _security(self, holder: Json) -> Json:
        if not isinstance(holder.get("security"), list):
            return {}
        choices = [mapping(choice) for choice in holder["security"]]
        known = [choice for choice in choices if choice.keys() <= self._schemes.keys()]
        return {"security": [{k: sequence(v) for k, v in choice.items()} for choice in known]}

    def _follow(self, value: Any, at: Place) -> tuple[Json, Place]:
        with suppress(BrokenPart):
            value, at = self._api.files.follow(value, at)
            return mapping(value), at
        return {}, at


def _filled(members: Json) -> Json:
    return {key: value for key, value in members.items() if value}
