"""What the schema says. test_pulumi_binding.py hands it to Pulumi."""

import itertools
import json
from dataclasses import replace

import pytest

from hand_built import attribute, model, resource
from providergen.emit import emit
from providergen.model import Checks
from small_specs import array, built, op, ref, widgets


def schema(*resources, **rest):
    return json.loads(emit(model(*resources, **rest), "pulumi")["pulumi/schema.json"])


def thing(*attributes):
    """The resource `thing`, and the types by their bare names."""
    package = schema(resource("thing", *attributes))
    types = {token.removeprefix("demo:index:"): t for token, t in package["types"].items()}
    return package["resources"]["demo:index:Thing"], types


def test_only_a_required_input_is_a_required_output_at_every_depth():
    flags = ["required", "optional", "optional_computed", "computed"]
    members = [attribute(name, flag=flag) for name, flag in zip("abcd", flags, strict=True)]
    root, _ = thing(*members, attribute("id", flag="computed", pulumi_name=None))
    _, types = thing(attribute("part", "list object", "optional", *members))
    function = schema(data_sources=[resource("x", *members)])["functions"]["demo:index:getX"]
    for inputs, outputs in [
        ({"properties": root["inputProperties"], "required": root["requiredInputs"]}, root),
        (types["Thing_Part"], types["Thing_Part_Result"]),
        (function["inputs"], function["outputs"]),
    ]:
        assert (list(inputs["properties"]), inputs["required"]) == (list("abc"), ["a"])
        assert (list(outputs["properties"]), outputs["required"]) == (list("abcd"), ["a"])


def test_the_identity_and_a_lists_items_are_always_present(tmp_path):
    spec = widgets(seen={"type": "string", "readOnly": True})
    spec["paths"]["/widgets"]["get"] = op(gives=array(ref("Widget")))
    package = json.loads(emit(built(tmp_path, spec).model, "pulumi")["pulumi/schema.json"])
    assert package["functions"]["demo:index:getWidgets"]["outputs"]["required"] == ["items"]
    key = attribute("key", "object", "computed", *(attribute(n, flag="computed") for n in "ab"))
    package = schema(replace(resource("thing", key), identity=("key.a",)))
    assert package["resources"]["demo:index:Thing"]["required"] == ["key"]
    assert package["types"]["demo:index:Thing_Key_Result"]["required"] == ["a"]


@pytest.mark.parametrize("is_secret", [True, False])
def test_a_function_that_returns_a_secret_has_no_plain_form(is_secret):
    login = attribute("login", "object", "computed", attribute("key", sensitive=is_secret))
    function = schema(data_sources=[resource("x", login)])["functions"]["demo:index:getX"]
    assert function.get("plain", True) is not is_secret


def test_a_computed_object_has_no_input_type():
    _, types = thing(attribute("log", "object", "computed", attribute("at", flag="computed")))
    assert list(types) == ["Thing_Log_Result"]


def test_collections_nest_outermost_first():
    root, _ = thing(attribute("a", "map set integer"), attribute("b", "json"))
    assert root["properties"] == {
        "a": {
            "type": "object",
            "additionalProperties": {"type": "array", "items": {"type": "integer"}},
        },
        "b": {"$ref": "pulumi.json#/Any"},
    }


def test_secret_and_replace_are_on_both_sides():
    root, _ = thing(attribute("a", sensitive=True), attribute("b", replace=True))
    expected = {
        "a": {"type": "string", "secret": True},
        "b": {"type": "string", "replaceOnChanges": True, "willReplaceOnChanges": True},
    }
    assert root["inputProperties"] == root["properties"] == expected


def test_enums_are_on_inputs_only():
    root, types = thing(attribute("a", "list string", element_checks=Checks(enum=("in-use",))))
    assert root["inputProperties"]["a"]["items"] == {"$ref": "#/types/demo:index:Thing_A"}
    assert root["properties"]["a"]["items"] == {"type": "string"}
    assert types == {"Thing_A": {"type": "string", "enum": [{"name": "InUse", "value": "in-use"}]}}


@pytest.mark.parametrize(
    ("kind", "names"),
    [
        ("string", {"a": "A_e8b7be43", "A": "A_d3d99e8b", "b": "B", "+": "Unnamed", "2x": "N2x"}),
        ("string", {"input": "Input_", "basic": "Basic_", "basic_two": "BasicTwo_", "key": "Key"}),
        ("number", {1.5: "N1Point5", 15: "N15", -1: "Minus1"}),
    ],
)
def test_enum_values_have_distinct_names(kind, names):
    enum = attribute("auth", kind, checks=Checks(enum=tuple(names)))
    _, types = thing(enum, attribute("auth_basic", "object"))
    assert {member["value"]: member["name"] for member in types["Thing_Auth"]["enum"]} == names


@pytest.mark.parametrize(
    ("kind", "value"), [("integer", 2**31), ("integer", -(2**31) - 1), ("boolean", True)]
)
def test_enums_that_pulumi_cannot_carry_are_left_out(kind, value):
    root, types = thing(attribute("a", kind, checks=Checks(enum=(type(value)(0), value))))
    assert (root["inputProperties"]["a"], types) == ({"type": kind}, {})


@pytest.mark.parametrize("value", [2**64, -(2**63) - 1, 1e300, 0.1])
def test_a_number_of_any_size_reaches_the_schema(tmp_path, value):
    size = {"type": "number", "enum": [value], "default": value}
    text = emit(built(tmp_path, widgets(size=size)).model, "pulumi")["pulumi/schema.json"]
    package = json.loads(text)
    assert package["resources"]["demo:index:Widget"]["inputProperties"]["size"]["default"] == float(
        value
    )
    assert package["types"]["demo:index:Widget_Size"]["enum"][0]["value"] == float(value)


@pytest.mark.parametrize(
    ("kind", "value", "kept"),
    [
        ("integer", 2**31 - 1, True),
        ("integer", 2**31, False),
        ("number", 2**40, True),
        ("boolean", False, True),
        ("string", "", True),
        ("string", "it's", False),
        ("string", "C:\\new", False),
        ("string", "two\nlines", False),
    ],
)
def test_defaults(kind, value, kept):
    root, _ = thing(attribute("a", kind, "optional_computed", default=value))
    assert root["inputProperties"]["a"].get("default") == (value if kept else None)
    assert "default" not in root["properties"]["a"]


def test_descriptions_stay_text():
    root, _ = thing(attribute("a", description="{{% ref #/x %}}\r\nb\0c", deprecated=True))
    assert root["properties"]["a"]["description"] == "{{ % ref #/x %}}\nb c"
    assert "deprecated" in root["properties"]["a"]["deprecationMessage"]


def test_a_property_named_like_its_class_is_renamed_in_csharp():
    root, _ = thing(attribute("thing"), attribute("other"))
    for side in (root["inputProperties"], root["properties"]):
        assert side["thing"]["language"] == {"csharp": {"name": "Thing_"}}
        assert "language" not in side["other"]


def test_config():
    package = schema(
        attributes=(attribute("api_key", sensitive=True), attribute("url", flag="required")),
        environment={"api_key": "DEMO_KEY"},
    )
    variables = {
        "apiKey": {"type": "string", "secret": True},
        "url": {"type": "string"},
    }
    assert package["config"] == {"variables": variables, "defaults": ["url"]}
    assert package["provider"] == {"inputProperties": variables, "requiredInputs": ["url"]}


def test_no_two_places_share_a_token_and_none_depends_on_another():
    names = ["a", "a_result", "a_args", "result", "get_a", "provider", "a_a"]
    inner = [attribute(name, "object") for name in names]
    outer = [attribute(name, "object", "optional", *inner) for name in names]
    resources = [resource(name, *outer) for name in names]
    whole = schema(*resources, data_sources=resources)
    tokens = [*whole["resources"], *whole["functions"], *whole["types"]]
    owners, places = 2 * len(names), len(names) + len(names) ** 2
    assert len({token.lower() for token in tokens}) == owners + owners * places * 2
    for name, member in itertools.product(names, outer):
        assert schema(resource(name, member))["types"].items() <= whole["types"].items()


def test_a_function_avoids_the_names_that_python_needs():
    source = resource("x", attribute("opts"), attribute("list"), attribute("name"))
    function = schema(data_sources=[source])["functions"]["demo:index:getX"]
    for side in ("inputs", "outputs"):
        assert list(function[side]["properties"]) == ["opts_", "list_", "name"]


def test_resources_and_functions_avoid_claimed_names():
    owners = [resource(name) for name in ("cloud_router", "a_args", "a_output", "get_a", "outputs")]
    package = schema(*owners, data_sources=owners[:3])
    names = [token.rpartition(":")[2] for token in [*package["resources"], *package["functions"]]]
    assert names[:5] == ["CloudRouter", "AArgs_", "AOutput", "GetA_", "Outputs_"]
    assert names[5:] == ["getCloudRouter", "getAArgs", "getAOutput_"]


def test_a_collection_of_free_form_values_keeps_its_type_on_both_sides():
    root, _ = thing(attribute("a", "list json"), attribute("b", "map json"))
    anything = {"$ref": "pulumi.json#/Any"}
    expected = {
        "a": {"type": "array", "items": anything},
        "b": {"type": "object", "additionalProperties": anything},
    }
    assert root["inputProperties"] == root["properties"] == expected
