import json
import re

import pytest
from openapi_spec_validator import validate

from corpus import SPECS
from providergen.document import pointer_steps
from providergen.spec import load
from providergen.spec.bundle import Bundle, bundle
from small_specs import STRING, crud, obj, openapi, ref, widgets


def at(document, pointer):
    for step in pointer_steps(pointer):
        document = document[int(step) if isinstance(document, list) else step]
    return document


def test_other_files_schemas_become_components_under_their_own_names(save):
    save({"Part": obj("size"), "Widget": obj("twin")}, "parts.yaml")
    spec = widgets(part={"$ref": "parts.yaml#/Part"}, twin={"$ref": "parts.yaml#/Widget"})
    document = bundle(load(str(save(spec))))
    validate(document)
    schemas = document["components"]["schemas"]
    assert schemas["Widget"]["properties"]["part"] == ref("Part")
    assert schemas["Widget"]["properties"]["twin"] == ref("Widget2")
    assert schemas["Widget2"] == obj("twin")


def test_what_is_broken_is_left_out(save):
    spec = widgets(lost=ref("Lost"), loop=ref("Loop"), schemas={"Loop": ref("Loop")})
    spec["components"]["schemas"]["Widget"]["required"].append("lost")
    spec["paths"]["/gone"] = {"get": {"requestBody": {"$ref": "#/nowhere"}}}
    document = bundle(load(str(save(spec))))
    validate(document)
    widget = document["components"]["schemas"]["Widget"]
    assert (sorted(widget["properties"]), widget["required"]) == (["id", "name"], ["name"])
    assert "/gone" not in document["paths"]


@pytest.mark.parametrize(
    ("version", "written", "expected"),
    [
        ("3.0.3", ref("Id") | {"readOnly": True}, {"readOnly": True, "allOf": [ref("Id")]}),
        ("3.1.0", ref("Id") | {"readOnly": True}, ref("Id") | {"readOnly": True}),
        ("3.0.3", {"type": ["string", "null"]}, STRING | {"nullable": True}),
        ("3.1.0", STRING | {"nullable": True}, {"type": ["string", "null"]}),
        ("3.0.3", {"type": "int", "default": "5"}, {"type": "integer", "default": 5}),
        ("3.0.3", {"exclusiveMinimum": 0}, {"minimum": 0, "exclusiveMinimum": True}),
        ("3.0.3", {"type": "array"}, {"type": "array", "items": {}}),
    ],
)
def test_keywords_are_spelt_as_the_version_needs(save, version, written, expected):
    document = bundle(load(str(save(widgets(version, {"Id": STRING}, field=written)))))
    validate(document)
    assert document["components"]["schemas"]["Widget"]["properties"]["field"] == expected


def test_swagger_is_converted(save):
    widget = {"$ref": "#/definitions/Widget"}
    body = {"in": "body", "name": "body", "required": True, "schema": widget}
    post = {"parameters": [body], "responses": {"201": {"description": "", "schema": widget}}}
    spec = {
        "swagger": "2.0",
        "host": "api.example.com",
        "securityDefinitions": {"login": {"type": "basic"}},
        "paths": {"/widgets": {"post": post}},
        "definitions": {"Widget": obj(name=STRING | {"required": True})},
    }
    document = bundle(load(str(save(spec))))
    validate(document)
    content = {"application/json": {"schema": ref("Widget")}}
    operation = document["paths"]["/widgets"]["post"]
    assert operation["requestBody"] == {"required": True, "content": content}
    assert operation["responses"]["201"]["content"] == content
    assert document["components"]["schemas"]["Widget"] == obj("name", required=["name"])


def test_a_definition_is_found_at_its_pointer(save):
    api = load(str(save(openapi(crud("/widgets", obj("name", part=ref("Part"))), Part=obj("x")))))
    bundled = Bundle(api)
    create = next(operation for operation in api.operations if operation.method == "POST")
    name = create.request.schema.member("name").schema.definition
    assert at(bundled.document, bundled.pointer(name)) == STRING
    part = create.request.schema.member("part").schema.definition.target()
    assert bundled.pointer(part) == "/components/schemas/Part"


@pytest.mark.parametrize("vendor", ["azure", "aws", "fabric"])
def test_no_reference_leaves_a_real_spec(shared, vendor):
    document = bundle(load(str(shared / SPECS[vendor])))
    refs = set(re.findall(r'"\$ref": "([^"]*)"', json.dumps(document)))
    assert refs
    assert refs <= {f"#/components/schemas/{name}" for name in document["components"]["schemas"]}
