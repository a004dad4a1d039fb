"""`lint --fix-overlay` states what is missing, and nothing that another use would contradict."""

import pytest
import yaml

import providergen
from providergen.lint import lint
from providergen.model import walk
from small_specs import STRING, crud, obj, op, openapi, ref, widgets

ID = STRING | {"readOnly": True}


def flags(built):
    return {(r.name, p): a.flag for r in built.model.resources for p, a in walk(r.attributes)}


@pytest.fixture
def fixed(cli, save, tmp_path):
    """The overlay's text, the schemas with it applied, and the rules that still fire."""

    def run(spec):
        path, overlay = save(spec), tmp_path / "fixes.yaml"
        cli("lint", path, "--fix-overlay", overlay)
        after = providergen.build(path, overlays=[overlay])
        assert flags(after) == flags(providergen.build(path))
        assert after.warnings == ()
        data = after.api.files.entry.data
        return overlay.read_text(), data, [finding.rule for finding in lint(after).findings]

    return run


def properties(data, name="Widget"):
    return data["components"]["schemas"][name]["properties"]


def body(data):
    return data["paths"]["/widgets"]["post"]["requestBody"]["content"]["application/json"]


def test_guesses_are_marked(fixed):
    text, data, left = fixed(
        openapi(crud("/widgets", ref("Widget")), Widget=obj("id", "name", "status"))
    )
    assert properties(data) == {"id": ID, "name": STRING, "status": ID}
    guessed = [a["target"] for a in yaml.safe_load(text)["actions"] if "GUESS" in a["description"]]
    assert (guessed, left) == (["$.components.schemas.Widget.properties.status"], [])


@pytest.mark.parametrize(
    ("version", "expected"),
    [("3.0.3", {"allOf": [ref("Log")]}), ("3.1.0", ref("Log"))],
)
def test_a_mark_never_stands_beside_a_ref_that_would_hide_it(fixed, version, expected):
    _, data, left = fixed(widgets(version, {"Log": obj("who")}, changeLog=ref("Log")))
    assert (properties(data)["changeLog"], left) == (expected | {"readOnly": True}, [])


def test_required_goes_on_the_request_where_responses_share_the_schema(fixed):
    spec = openapi(crud("/widgets", ref("Widget")), Widget=obj("name", "size", id=ID))
    body(spec)["schema"] = ref("Widget")
    body(spec)["examples"] = {n: {"value": {"name": n, "size": "s"}} for n in "abcdefghijkl"}
    _, data, left = fixed(spec)
    assert "required" not in data["components"]["schemas"]["Widget"]
    assert body(data)["schema"] == {"allOf": [ref("Widget")], "required": ["name", "size"]}
    assert left == []


def test_required_stays_off_a_schema_that_a_put_shares(cli, save, tmp_path):
    operations = crud("/widgets", ref("Widget"))
    operations["POST /widgets"] = op(ref("New"), ref("Widget"), "201")
    operations["PUT /widgets/{id}"] = op(ref("New"), ref("Widget"))
    del operations["PATCH /widgets/{id}"]
    spec = save(openapi(operations, Widget=obj("size", id=ID), New=obj("size")))
    entry = {"schema": {"attributes": {"overrides": {"size": {"flag": "required"}}}}}
    config = save({"resources": {"widget": entry}}, "config.yaml")
    cli("lint", spec, "-c", config, "--fix-overlay", "fixes.yaml")
    *_, action = yaml.safe_load((tmp_path / "fixes.yaml").read_text())["actions"]
    assert action["target"].startswith('$.paths["/widgets"].post.requestBody')
    assert action["update"] == {"required": ["size"]}
    assert action["description"] == "A provider's config has it so, and gives no reason."


def test_a_field_that_another_operation_may_send_is_left_alone(fixed):
    operations = crud("/widgets", ref("Widget")) | {"POST /widgets/{id}/move": op(ref("Widget"))}
    text, data, left = fixed(openapi(operations, Widget=obj("id", "name")))
    assert (properties(data)["id"], left) == (STRING, ["missing-read-only"])
    assert "`POST /widgets/{id}/move` may need to send it" in text


def test_a_copy_inside_what_the_server_sets_is_no_obstacle(fixed):
    operations = crud("/widgets", ref("Widget")) | crud("/gadgets", ref("Gadget"))
    widget = obj("name", "size", id=ID, note=ref("Note"))
    gadget = obj("name", id=ID, widget=ref("Widget"))
    spec = openapi(operations, Widget=widget, Gadget=gadget, Note=obj("text", "createdAt"))
    _, data, left = fixed(spec)
    assert (properties(data, "Note")["createdAt"], left) == (ID, [])


def test_an_id_that_may_be_sent_inside_a_json_string_is_left_alone(fixed):
    widget = obj("id", "name", parent=ref("Widget"))
    _, data, _ = fixed(openapi(crud("/widgets", ref("Widget")), Widget=widget))
    assert properties(data)["id"] == STRING


@pytest.mark.parametrize(
    "name", ["seed", "a.b", 'it\'s "x"', "*", "a/b~c", "\\", "größe😀", "x\ny"]
)
def test_write_only_reaches_just_the_field_whatever_its_name(fixed, name):
    operations = crud("/widgets", ref("Widget"))
    operations["POST /widgets"] = op(ref("New"), ref("Widget"), "201")
    new = obj("name", f"{name}secret_sauce", required=["name"])
    _, data, left = fixed(openapi(operations, Widget=obj("name", id=ID), New=new))
    assert [*properties(data, "New").values()] == [STRING, STRING | {"writeOnly": True}]
    assert left == []


def test_a_schema_in_another_file_is_fixed_there(fixed, save):
    save(obj("id", "name"), "parts/widget.yaml")
    text, _, left = fixed(openapi(crud("/widgets", {"$ref": "parts/widget.yaml"})))
    assert ("x-file: parts/widget.yaml" in text, left) == (True, [])


def test_a_secret_gains_its_format_and_a_shared_string_does_not(fixed):
    spec = widgets("3.0.3", {"Text": STRING}, password=ref("Text"), note=ref("Text"))
    _, data, left = fixed(spec)
    assert properties(data)["password"] == {"allOf": [ref("Text")], "format": "password"}
    assert (data["components"]["schemas"]["Text"], left) == (STRING, [])


def test_a_format_is_never_overwritten(fixed):
    text, data, _ = fixed(widgets(privateKey=STRING | {"format": "byte"}))
    assert properties(data)["privateKey"]["format"] == "byte" and "has the format `byte`" in text


TIER = STRING | {"description": "One of `basic` or `gold`."}


def test_values_in_prose_become_an_enum_where_they_are_described(fixed):
    _, data, left = fixed(widgets("3.0.3", {"Tier": TIER}, tier=ref("Tier"), next=ref("Tier")))
    assert (data["components"]["schemas"]["Tier"]["enum"], left) == (["basic", "gold"], [])


@pytest.mark.parametrize("keyword", ["default", "example"])
def test_an_enum_that_the_spec_contradicts_is_left_out(fixed, keyword):
    text, data, _ = fixed(widgets(tier=TIER | {keyword: "free"}))
    assert "enum" not in properties(data)["tier"] and 'also shows `"free"`' in text
