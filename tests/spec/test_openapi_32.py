"""What OpenAPI 3.2 adds is read, or else named in a warning."""

import pytest

from small_specs import STRING, attributes, built, obj, op, resource, warnings, widgets


def test_a_query_string_gives_its_members_as_parameters(tmp_path):
    spec = widgets("3.2.0")
    form = {"application/x-www-form-urlencoded": {"schema": obj("zone", required=["zone"])}}
    parameter = {"name": "all", "in": "querystring", "required": True, "content": form}
    spec["paths"]["/widgets"]["post"]["parameters"] = [parameter]
    (argument,) = resource(built(tmp_path, spec)).operations["create"].arguments
    assert (argument.name, argument.location, argument.attribute) == ("zone", "query", "zone")


STREAM = {"200": {"content": {"application/jsonl": {"itemSchema": obj("line")}}}}
AS_JSON = {"name": "q", "in": "querystring", "content": {"application/json": {"schema": STRING}}}


@pytest.mark.parametrize(
    "item",
    [
        {"query": op(obj("name"))},
        {"additionalOperations": {"MERGE": op(obj("name"))}},
        {"get": {"responses": STREAM}},
        {"get": op(parameters=[AS_JSON])},
    ],
)
def test_what_a_provider_cannot_use_is_named(tmp_path, item):
    spec = widgets("3.2.0")
    spec["paths"]["/other"] = item
    assert "so this is left out" in warnings(built(tmp_path, spec))


def test_an_example_may_be_a_data_value(tmp_path):
    spec = widgets("3.2.0")
    media = spec["paths"]["/widgets"]["post"]["requestBody"]["content"]["application/json"]
    media["examples"] = {"one": {"dataValue": {"name": "first"}}}
    assert resource(built(tmp_path, spec)).example == {"name": "first"}


@pytest.mark.parametrize("file", ["https://acme.example/specs/api", "api", ""])
def test_a_reference_may_name_the_document_itself(tmp_path, file):
    size = {"$ref": f"{file}#/components/schemas/Size"}
    spec = widgets("3.2.0", {"Size": STRING}, size=size) | {
        "$self": "https://acme.example/specs/api"
    }
    assert attributes(built(tmp_path, spec))["size"].type == "string"
