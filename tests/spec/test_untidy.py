import json

import pytest

import providergen
from providergen import InputError
from small_specs import (
    INTEGER,
    STRING,
    attributes,
    built,
    crud,
    listing,
    obj,
    op,
    openapi,
    ref,
    resource,
    save,
    warnings,
    widgets,
)


def test_a_broken_part_that_nothing_needs_is_ignored(tmp_path):
    spec = widgets(schemas={"Unused": obj(a=ref("Gone")), "Odd": 7})
    post = spec["paths"]["/widgets"]["post"]
    post["responses"]["404"] = {"$ref": "#/components/responses/Gone"}
    post["x-samples"] = [{"$ref": "samples/gone.yaml"}]
    result = built(tmp_path, spec)
    assert listing(result) == listing(built(tmp_path, widgets()))
    assert not result.warnings


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("#/components/schemas/Ordr", 'does not exist. Did you mean "Order"?'),
        ("#/components/schemas/Loop", "leads back to itself"),
        ("gone.yaml#/Order", "there is no such file"),
        ("broken.yaml#/Order", "not valid YAML"),
        ("#Order", "not a JSON Pointer"),
    ],
)
def test_a_broken_reference_costs_its_attribute(tmp_path, target, cause):
    save(tmp_path / "broken.yaml", "Order: [")
    spec = widgets(order={"$ref": target}, schemas={"Order": obj("number"), "Loop": ref("Loop")})
    result = built(tmp_path, spec)
    assert set(attributes(result)) == {"id", "name"}
    warning = next(found for found in result.warnings if cause in found.message)
    lines = (tmp_path / "spec.json").read_text().splitlines()
    assert warning.attribute == "order"
    assert target in lines[warning.line - 1] or "Loop" in lines[warning.line - 1]


def test_a_broken_body_costs_its_resource_alone(tmp_path):
    spec = widgets()
    spec["paths"] |= openapi(crud("/gadgets", ref("Gone")))["paths"]
    result = built(tmp_path, spec)
    assert [resource.name for resource in result.model.resources] == ["widget"]
    assert 'gadget: $ref "#/components/schemas/Gone" does not exist' in warnings(result)


def test_with_nothing_left_the_cause_is_the_error(tmp_path):
    with pytest.raises(InputError, match="Gone"):
        built(tmp_path, openapi(crud("/gadgets", ref("Gone"))))


@pytest.mark.parametrize(
    ("schema", "type_name"),
    [
        ({"properties": {"a": STRING}}, "object"),
        ({"items": INTEGER}, "list(integer)"),
        ({"additionalProperties": STRING}, "map(string)"),
        ({"enum": ["a", "b"]}, "string"),
        ({"enum": [1, 2]}, "integer"),
        ({"format": "date-time"}, "string"),
        ({"maxLength": 3}, "string"),
        ({"type": "String"}, "string"),
        ({"type": "int"}, "integer"),
        ({"type": "array"}, "json"),
        ({"type": "whatever"}, "json"),
        ({"description": "Anything."}, "json"),
        (True, "json"),
        (None, "json"),
        ({"allOf": [{"anyOf": [STRING, {"type": "object"}]}, STRING]}, "string"),
        ({"allOf": [obj("a"), {"anyOf": [STRING, {"type": "object"}]}]}, "object"),
    ],
)
def test_a_missing_or_odd_type(tmp_path, schema, type_name):
    assert attributes(built(tmp_path, widgets(field=schema)))["field"].type_name == type_name


@pytest.mark.parametrize(
    ("schema", "enum", "default"),
    [
        (STRING | {"enum": [1, 2.5, True], "default": 1}, ("1", "2.5", "true"), "1"),
        (INTEGER | {"enum": ["1", "2"], "default": "2"}, (1, 2), 2),
        ({"type": "boolean", "default": "false"}, (), False),
        (STRING | {"enum": ["a", "a", None]}, ("a",), None),
        (INTEGER | {"enum": [1, "many"], "default": "many"}, (), None),
        (STRING | {"enum": "a", "default": {}}, (), None),
    ],
)
def test_an_enum_or_default_of_the_wrong_type(tmp_path, schema, enum, default):
    found = attributes(built(tmp_path, widgets(field=schema)))["field"]
    assert (found.checks.enum, repr(found.default)) == (enum, repr(default))


def test_a_reference_in_place_of_the_members(tmp_path):
    spec = widgets(size={"type": "object", "properties": {"$ref": "#/x-members"}})
    spec["x-members"] = {"width": INTEGER}
    assert attributes(built(tmp_path, spec))["size.width"].type == "integer"


def test_required_on_the_property_itself(tmp_path):
    spec = widgets(a=STRING | {"required": True}, b=STRING | {"required": False})
    found = attributes(built(tmp_path, spec))
    assert (found["a"].flag, found["b"].flag) == ("required", "optional")


def test_the_last_of_two_equal_keys_counts_and_is_reported(tmp_path):
    text = json.dumps(widgets(size=STRING, twin=INTEGER)).replace('"twin"', '"size"')
    result = providergen.build(str(save(tmp_path / "spec.json", text)), name="demo")
    assert attributes(result)["size"].type == "integer"
    assert '"size"' in warnings(result)


def test_parameters_on_the_path_item_or_declared_nowhere(tmp_path):
    spec = openapi(crud("/sites/{site}/racks/{rack}/widgets", obj("id", "name")))
    for item in spec["paths"].values():
        item["parameters"] = [{"name": "site", "in": "path", "schema": INTEGER}]
    found = attributes(built(tmp_path, spec), "rack_widget")
    assert (found["site"].type, found["site"].flag) == ("integer", "required")
    assert (found["rack"].type, found["rack"].flag) == ("string", "required")


@pytest.mark.parametrize("status", ["2XX", "default"])
def test_a_success_without_an_exact_status(tmp_path, status):
    read = op(gives=obj("id", "name", "state"), status=status)
    spec = openapi({"POST /widgets": op(obj("name")), "GET /widgets/{id}": read})
    assert attributes(built(tmp_path, spec))["state"].flag == "computed"


def test_a_misspelt_type_is_json_with_a_warning(tmp_path):
    result = built(tmp_path, widgets(colour={"type": "strng"}))
    assert attributes(result)["colour"].type == "json"
    assert "widget.colour: this type is not known" in warnings(result)


@pytest.mark.parametrize("method", ["get", "patch", "delete"])
def test_a_broken_parameter_does_not_cost_its_operation(tmp_path, method):
    spec = openapi(crud("/widgets", obj("id", "name")) | crud("/gadgets", obj("id", "name")))
    spec["paths"]["/widgets/{id}"][method]["parameters"] = [{"$ref": "#/gone"}]
    result = built(tmp_path, spec)
    assert all(resource(result).operations.values())
    assert '$ref "#/gone" does not exist. The parameter is left out.' in warnings(result)
