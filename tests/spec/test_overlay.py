from contextlib import nullcontext

import pytest
import yaml

from providergen import InputError
from small_specs import STRING, attributes, built, obj, resource, save, warnings, widgets

WIDGET = "$.components.schemas.Widget"


def overlay(folder, *actions, name="overlay.json"):
    return str(save(folder / name, {"overlay": "1.0.0", "actions": list(actions)}))


def amended(folder, *actions, spec=None):
    spec = spec or widgets(size=STRING, colour=STRING | {"x-internal": True})
    return built(folder, spec, overlays=[overlay(folder, *actions)])


def test_an_update_merges_into_what_is_there(tmp_path):
    update = {"required": ["size"], "properties": {"colour": {"readOnly": True}, "age": STRING}}
    found = attributes(amended(tmp_path, {"target": WIDGET, "update": update}))
    assert {name: (a.type, a.flag) for name, a in found.items() if name != "id"} == {
        "age": ("string", "optional"),
        "colour": ("string", "computed"),
        "name": ("string", "required"),
        "size": ("string", "required"),
    }


def test_an_update_of_an_array_appends(tmp_path):
    found = attributes(amended(tmp_path, {"target": f"{WIDGET}.required", "update": "size"}))
    assert (found["name"].flag, found["size"].flag) == ("required", "required")


@pytest.mark.parametrize(
    "target",
    [
        f"{WIDGET}.properties.colour",
        f"{WIDGET}['properties']['colour']",
        "$..properties[?@['x-internal']]",
        "$..properties[?(@.x-internal == true)]",
    ],
)
def test_a_removal(tmp_path, target):
    result = amended(tmp_path, {"target": target, "remove": True})
    assert set(attributes(result)) == {"id", "name", "size"}


def test_removing_several_items_of_one_array(tmp_path):
    spec = widgets(size=STRING | {"enum": list("abcdefghijkl")})
    action = {"target": "$..size.enum[?@ != 'c' && @ != 'k']", "remove": True}
    assert attributes(amended(tmp_path, action, spec=spec))["size"].checks.enum == ("c", "k")


def test_removing_an_operation_changes_the_resource(tmp_path):
    result = amended(tmp_path, {"target": "$.paths['/widgets/{id}'].patch", "remove": True})
    assert resource(result).operations["update"] is None
    assert attributes(result)["size"].replace


@pytest.mark.parametrize("status", ["['200']", "[200]"])
def test_a_status_code_with_or_without_quotes(tmp_path, status):
    target = f"$.paths['/widgets/{{id}}'].get.responses{status}..schema"
    result = amended(tmp_path, {"target": target, "update": obj("state")})
    assert attributes(result)["state"].flag == "computed"


def test_an_action_that_matches_nothing_is_reported_with_its_line(tmp_path):
    (warning,) = amended(tmp_path, {"target": f"{WIDGET}s", "remove": True}).warnings
    assert (warning.rule, warning.file) == ("overlay-no-match", str(tmp_path / "overlay.json"))
    assert warning.line == 5


def test_a_fault_that_an_overlay_brings_is_placed_in_the_overlay(tmp_path):
    action = {"target": f"{WIDGET}.properties", "update": {"part": {"$ref": "#/gone"}}}
    assert warnings(amended(tmp_path, action)).startswith(str(tmp_path / "overlay.json"))


def test_the_overlays_of_the_config_come_before_those_of_the_call(tmp_path):
    def describing(text):
        return {"target": f"{WIDGET}.properties.name", "update": {"description": text}}

    overlay(tmp_path / "config", describing("First."), {"target": "$..size", "remove": True})
    config = save(tmp_path / "config" / "c.yaml", "overlays: [overlay.json]\n")
    last = overlay(tmp_path, describing("Last."))
    found = attributes(built(tmp_path, widgets(size=STRING), config=str(config), overlays=[last]))
    assert (found["name"].description, "size" in found) == ("Last.", False)


def test_one_use_of_a_yaml_anchor_changes_alone(tmp_path):
    text = yaml.safe_dump(widgets(size=STRING, colour=STRING))
    assert "*id" in text
    action = {"target": f"{WIDGET}.properties.size", "update": {"type": "integer"}}
    found = attributes(amended(tmp_path, action, spec=text))
    assert (found["size"].type, found["colour"].type) == ("integer", "string")


def test_an_action_can_name_another_file_of_the_spec(tmp_path):
    save(tmp_path / "parts" / "size.json", STRING)
    spec = widgets(size={"$ref": "parts/size.json"})
    action = {"x-file": "parts/size.json", "target": "$", "update": {"type": "integer"}}
    assert attributes(amended(tmp_path, action, spec=spec))["size"].type == "integer"


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ({"target": "$.paths[", "remove": True}, "not a valid JSONPath"),
        ({"target": "$.paths[?@.a =~ /(/]", "remove": True}, "not a valid JSONPath"),
        ({"target": "$.paths"}, "needs a `target`, and `update`, `copy` or `remove: true`"),
        ({"update": {}}, "needs a `target`"),
        ({"target": "$", "remove": True}, "the whole spec cannot be removed"),
        ({"target": "$.paths.~", "remove": True}, "values, not keys"),
        ({"target": "$", "update": {}, "x-file": "gone.yaml"}, "no such file"),
    ],
)
def test_a_bad_action_is_refused_with_its_place(tmp_path, action, cause):
    with pytest.raises(InputError) as refusal:
        amended(tmp_path, action)
    (finding,) = refusal.value.findings
    assert finding.file == str(tmp_path / "overlay.json")
    assert cause in finding.message


def test_a_file_that_is_no_overlay_is_refused(tmp_path):
    with pytest.raises(InputError, match="not an OpenAPI Overlay"):
        built(tmp_path, widgets(), overlays=[str(tmp_path / "spec.json")])


def test_a_copy_merges_another_part_of_the_spec(tmp_path):
    spec = widgets(schemas={"Labelled": obj("label")})
    action = {"target": WIDGET, "copy": "$.components.schemas.Labelled"}
    assert sorted(attributes(amended(tmp_path, action, spec=spec))) == ["id", "label", "name"]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"copy": "$.nothing"}, "must select one value, and this selects 0"),
        ({"copy": "$.paths.*"}, "must select one value, and this selects 2"),
        ({"copy": "$["}, "the copy is not a valid JSONPath"),
        ({"copy": "$.info", "update": {}}, "Make it two actions"),
    ],
)
def test_a_copy_needs_one_source(tmp_path, action, message):
    with pytest.raises(InputError, match=message):
        amended(tmp_path, {"target": WIDGET} | action)


def test_remove_false_changes_nothing(tmp_path):
    assert "size" in attributes(amended(tmp_path, {"target": WIDGET, "remove": False}))


@pytest.mark.parametrize(
    ("version", "update", "is_refused"),
    [
        ("1.0.0", {"properties": None}, True),
        ("1.0.0", {"required": "size"}, False),
        ("1.1.0", {"required": "size"}, True),
        ("1.1.0", {"type": ["object"]}, True),
    ],
)
def test_unlike_kinds_are_not_merged(tmp_path, version, update, is_refused):
    actions = [{"target": WIDGET, "update": update}]
    path = save(tmp_path / "overlay.json", {"overlay": version, "actions": actions})
    with pytest.raises(InputError, match="cannot be merged") if is_refused else nullcontext():
        built(tmp_path, widgets(size=STRING), overlays=[path])
