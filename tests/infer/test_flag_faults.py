"""Small specs whose flags would refuse a valid configuration, each also in another spelling."""

from pathlib import Path

import pytest

import providergen
from providergen.lint import lint
from providergen.model import walk
from small_specs import STRING, array, attributes, built, crud, obj, op, openapi, ref, warnings

FAULTS = Path(__file__).parents[1] / "faults"
READ_ONLY = STRING | {"readOnly": True}


def fault(name, config=None):
    return providergen.build(FAULTS / f"{name}.yaml", config and FAULTS / config)


@pytest.mark.parametrize(
    ("name", "resource", "flags"),
    [
        ("01-reference", "server", {"network": "required", "network.id": "required"}),
        ("01-reference", "server", {"id": "computed", "network.name": "computed"}),
        ("03-example-required", "widget", {"colour": "optional"}),
        ("03-example-computed", "widget", {"project_id": "optional_computed"}),
        ("04-free-form-update", "widget", {"description": "optional_computed", "id": "computed"}),
        ("04-set-by-another-operation", "widget", {"owner": "optional_computed"}),
        ("05-postal-state", "office", {"address.state": "optional"}),
        ("10-sensitive-changes-flag", "room", {"door_code": "optional"}),
    ],
)
def test_flags(name, resource, flags):
    found = attributes(fault(name), resource)
    assert {path: found[path].flag for path in flags} == flags


def test_a_field_that_examples_omit_is_marked_as_a_guess():
    assert attributes(fault("03-example-computed"))["project_id"].certainty == "guessed"


def test_lint_does_not_call_a_reference_an_output():
    assert "missing-read-only" not in {f.rule for f in lint(fault("01-reference")).findings}


def test_a_reference_to_something_outside_the_spec_sends_its_id_and_type(tmp_path):
    team = obj(uuid=READ_ONLY, type=READ_ONLY, summary=READ_ONLY, required=["uuid", "type"])
    widget = obj("name", id=READ_ONLY, teams=array(team), author=team | {"readOnly": True})
    found = attributes(built(tmp_path, openapi(crud("/widgets", ref("W")), W=widget)))
    assert {path: a.flag for path, a in found.items() if path.startswith("teams")} == {
        "teams": "optional",
        "teams.summary": "computed",
        "teams.type": "required",
        "teams.uuid": "required",
    }
    assert not found["teams.uuid"].replace and "update" in found["teams.uuid"].carried_by
    assert found["author"].flag == "computed"


def test_a_free_form_update_carries_what_it_makes_settable():
    assert "update" in attributes(fault("04-free-form-update"))["description"].carried_by


@pytest.mark.parametrize("method", ["POST", "PUT", "PATCH"])
def test_a_side_update_is_found_where_the_update_only_repeats_the_create(build, method):
    mount = obj("type", "description")
    spec = openapi(
        {
            "POST /mounts/{path}": op(mount, status="204"),
            "GET /mounts/{path}": op(gives=mount),
            "DELETE /mounts/{path}": op(status="204"),
            f"{method} /mounts/{{path}}/tune": op(obj("description"), status="204"),
        }
    )
    write = {"path": "/mounts/{path}", "method": "POST"}
    result = build(spec, {"resources": {"mount": {"create": write, "update": dict(write)}}})
    (choice,) = result.choices("resources")
    taken = {f.name: str(f.side_update[0]) for f in result.fields(choice).members if f.side_update}
    assert taken == {"description": f"{method} /mounts/{{path}}/tune"}


def test_what_a_secret_holds_is_sensitive(tmp_path):
    found = attributes(fault("10-secret-data"), "secret")
    assert (found["data"].sensitive, found["name"].sensitive) == (True, False)
    held = obj("id", "label", stringData={"type": "object", "additionalProperties": STRING})
    found = attributes(built(tmp_path, openapi(crud("/credentials", held))), "credential")
    assert (found["string_data"].sensitive, found["label"].sensitive) == (True, False)


def test_sensitive_in_the_config_changes_nothing_else(build):
    code = attributes(
        fault("10-sensitive-changes-flag", "10-sensitive-changes-flag.config.yaml"), "room"
    )["door_code"]
    assert (code.flag, code.sensitive) == ("optional", True)
    operations = crud("/widgets", obj("id", "name")) | {
        "POST /widgets": op(obj("name", "seed"), obj("id", "name"), "201")
    }
    hidden = {"schema": {"attributes": {"overrides": {"seed": {"sensitive": True}}}}}
    assert not attributes(build(openapi(operations), {"resources": {"widget": hidden}}))[
        "seed"
    ].replace


def test_a_required_field_that_is_read_only_is_named_in_a_warning(tmp_path):
    assert "widget.region: the create requires it" in warnings(fault("11-required-and-read-only"))
    widget = obj("name", id=READ_ONLY, region=READ_ONLY, required=["region"])
    assert warnings(built(tmp_path, openapi(crud("/widgets", ref("W")), W=widget))) == ""


def test_a_default_that_its_own_schema_refuses_is_not_sent(tmp_path):
    found = attributes(fault("14-sentinel-default"))
    assert [found[name].default for name in ("port", "limit", "zone")] == [None] * 3
    coded = STRING | {"pattern": "^[A-Z]{2}$"}
    widget = obj(
        "id",
        bad=coded | {"default": "none"},
        good=coded | {"default": "DE"},
        owner=STRING | {"format": "uuid", "default": ""},
        required=["owner"],
    )
    found = attributes(built(tmp_path, openapi(crud("/widgets", widget))))
    assert [found[name].default for name in ("bad", "good", "owner")] == [None, "DE", None]


@pytest.mark.parametrize("name", ["17-new-example", "17-new-description", "17-new-endpoint"])
def test_a_hint_that_a_new_version_adds_breaks_nothing(cli, name):
    def inputs(version):
        (resource,) = fault(f"{name}.{version}").model.resources
        found = walk(resource.attributes)
        return {path: a.flag == "required" for path, a in found if a.flag.is_settable}

    assert inputs("old") == inputs("new")
    assert cli("diff", FAULTS / f"{name}.old.yaml", FAULTS / f"{name}.new.yaml").exit_code == 0
