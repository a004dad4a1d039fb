"""Where Swagger 2.0 differs from OpenAPI 3: servers and bodies."""

from dataclasses import replace
from typing import Any

from providergen.spec.api import Body, Encoding, Example
from providergen.spec.leniency import is_true, mapping, sequence, text
from providergen.spec.openapi import OpenApi, PlacedObject, best_media_type
from providergen.spec.schema import Schema


class Swagger(OpenApi):
    def endpoint(self) -> str | None:
        host, base = text(self.root.get("host")), text(self.root.get("basePath")).rstrip("/")
        schemes = sequence(self.root.get("schemes"))
        scheme = "http" if "http" in schemes and "https" not in schemes else "https"
        return f"{scheme}://{host}{base}" if host else base or None

    def request(self, operation: PlacedObject, parameters: list[PlacedObject]) -> Body | None:
        consumes = operation[0].get("consumes") or self.root.get("consumes")
        offered = [text(media_type) for media_type in sequence(consumes)]
        for data, at in parameters:
            if data.get("in") == "body" and "schema" in data:
                schema = self.schema(data["schema"], at.child("schema"))
                media_type = best_media_type(offered or ["application/json"])
                is_required, said = is_true(data.get("required")), text(data.get("description"))
                return Body(schema, media_type, is_required=is_required, description=said)
        fields = [(data, at) for data, at in parameters if data.get("in") == "formData"]
        if not fields:
            return None
        form = {
            "properties": {text(d.get("name")): self.definitions.at(d, at) for d, at in fields},
            "required": [d.get("name") for d, _ in fields if is_true(d.get("required"))],
        }
        definition = self.definitions.at(form, operation[1].child("parameters"), synthetic=True)
        forms = [m for m in offered if Encoding.of(m) in (Encoding.FORM, Encoding.MULTIPART)]
        media_type = best_media_type(forms or ["application/x-www-form-urlencoded"])
        styles = {text(data.get("name")): self.style(data) for data, _ in fields}
        return Body(Schema.of(definition), media_type, styles=styles)

    def may_hide_a_body(self, holder: PlacedObject) -> bool:
        data, at = holder
        has_body = any(
            mapping(parameter).get("in") == "body" for parameter in sequence(data["parameters"])
        )
        return at.pointer.endswith(("/post", "/put", "/patch")) and not has_body

    def style(self, data: dict[str, Any]) -> str:
        separators = {"multi": "", "ssv": " ", "tsv": "\t", "pipes": "|"}
        is_array = data.get("type") == "array"
        return separators.get(text(data.get("collectionFormat")), ",") if is_array else ""

    def produced(self, body: Body, operation: dict[str, Any]) -> Body:
        offered = sequence(operation.get("produces") or self.root.get("produces"))
        usable = [text(media_type) for media_type in offered if "json" in text(media_type)]
        return replace(body, media_type=best_media_type(usable)) if usable else body

    def response(self, node: PlacedObject) -> Body | None:
        data, at = node
        if "schema" not in data:
            return None
        examples = tuple(
            Example(value, at.child("examples", media_type))
            for media_type, value in sorted(mapping(data.get("examples")).items())
        )
        return Body(self.schema(data["schema"], at.child("schema")), "application/json", examples)
