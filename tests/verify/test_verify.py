"""`verify` on real providers: it passes where the flags are right, and names one that is not."""

import json
import re

import pytest
from click.testing import CliRunner

import providergen
import tofu
import wayward
from conftest import ROOT
from corpus import FABRIC
from providergen.cli import main
from providergen.observations.verdicts import Step
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref, save, widgets

ID = STRING | {"readOnly": True}
PASSED = ["ok"] * 6
"""The steps from the update on."""


def rows(result):
    """Each row of the table, by resource and configuration."""
    lines = result.stdout.split("\n\n")[0].splitlines()[1:]
    cells = [re.split(r"  +", line) for line in lines]
    return {(row[0], row[1]): row[2:] for row in cells}


def need_programs():
    tofu.require("go")
    tofu.require("tofu")


@pytest.mark.targets
def test_the_example_api_passes(cli):
    need_programs()
    config = ROOT / "specs/example/config.yaml"
    cli("generate", "-c", config)
    result = cli("verify", "-c", config)
    assert result.exit_code == 0, result.output
    table = rows(result)
    assert table["router", "minimal"] == ["ok"] * 8
    assert "FAILED" not in table["routing_protocol", "full, Static"]
    assert table["access_token", "full"][2:] == [*["skipped"] * 3, "ok", "ok", "ok"]
    assert "access_token skips update, drift, remove: the API has no update." in result.stdout
    assert "Only the spec was checked" in result.stdout.splitlines()[-1]


@pytest.mark.targets
def test_a_reference_may_send_an_id_that_is_read_only(cli, save):
    need_programs()
    config = save({"spec": str(ROOT / "tests/faults/01-reference.yaml")}, "config.yaml")
    cli("generate", "-c", config)
    result = cli("verify", "-c", config)
    assert result.exit_code == 0, result.output


@pytest.mark.slow
@pytest.mark.parametrize("number", [35, 36, 37, 39, 41, 44, 51, 53])
def test_the_shapes_of_vendors_apis_pass(cli, save, number):
    need_programs()
    (spec,) = (ROOT / "tests/faults").glob(f"{number}-*.yaml")
    config = save({"spec": str(spec)}, "config.yaml")
    cli("generate", "-c", config, "--target", "model", "--target", "terraform")
    trials = json.loads(cli("verify", "-c", config, "--format", "json").stdout)["trials"]
    # These specs have no list, so nothing can confirm that an object has gone.
    outcomes = {said for t in trials for step, said in t["steps"].items() if step != Step.GONE}
    assert outcomes - {"skipped"} == {"passed"}, trials


@pytest.mark.slow
def test_a_provider_that_follows_the_wire_settings_passes(cli, save):
    need_programs()
    config = save(wayward.CONFIG | {"spec": str(save(wayward.SPEC))}, "config.yaml")
    cli("generate", "-c", config, "--target", "model", "--target", "terraform")
    result = cli("verify", "-c", config, "--format", "json")
    report = json.loads(result.stdout)
    assert (report["findings"], report["against"], result.exit_code) == ([], "stand_in", 0)
    steps = {(t["resource"], t["configuration"]): t["steps"] for t in report["trials"]}
    assert {name for name, _ in steps} == wayward.CONFIG["resources"].keys()
    assert steps["oddity", "full"] == dict.fromkeys(Step, "passed") | {"data": "skipped"}


@pytest.mark.slow
def test_every_fabric_resource_passes(cli, shared):
    need_programs()
    config = ROOT / "specs/fabric/config.yaml"
    cli("generate", shared / FABRIC, "-c", config)
    result = cli("verify", "--spec", shared / FABRIC, "-c", config)
    assert result.exit_code == 0, result.output
    assert "11 of 11 resources passed." in result.stdout
    assert rows(result)["router", "full"][2:] == rows(result)["connection", "full"][2:] == PASSED


def _mistakes():
    """An API with one resource for each mistake, and the config that makes the mistakes."""
    place = obj("metro", "floor", required=["metro"])
    plain = obj("name", id=ID, required=["name"])
    steps = array(obj("op", value={}, path=STRING | {"enum": ["/name"]}))
    operations = {
        **crud("/rights", obj("name", id=ID, tags=array(STRING), size=INTEGER | {"default": 2})),
        **crud("/needs", obj("name", id=ID, place=place, required=["place"])),
        **crud("/hiddens", obj("name", "zone", id=ID, required=["zone"])),
        **crud("/owneds", obj("name", id=ID, serial=ID)),
        **crud("/fixeds", obj("name", "zone", id=ID)),
        "PATCH /fixeds/{id}": op(obj("name"), obj("name", "zone", id=ID)),
        **crud("/patcheds", obj("name", "zone", id=ID)),
        "PATCH /patcheds/{id}": op(steps, obj("name", "zone", id=ID)),
        **crud("/reports", obj("name", "state", id=ID)),
        "POST /reports": op(obj("name"), obj("name", "state", id=ID), "201"),
        "PATCH /reports/{id}": op(obj("name"), obj("name", "state", id=ID)),
        **crud("/misfits", obj(id=ID, code=STRING | {"pattern": "^[0-9]+$"}, required=["code"])),
        **crud("/sampleds", obj(id=ID, code=STRING | {"pattern": "^(?=.*7)..$"})),
        **crud("/chosens", ref("Chosen")),
        **crud("/nameds", plain, "name"),
        **crud("/keepers", obj("name", "note", id=ID, required=["name"])),
        **crud("/blinds", plain),
        **crud("/listeds", plain),
        "GET /listeds": op(gives=array(plain)),
    }
    overrides = {
        "need": {"place.metro": {"flag": "optional"}},
        "hidden": {"zone": {"flag": "computed"}},
        "owned": {"serial": {"flag": "optional"}},
        "fixed": {"zone": {"replace": False}},
        "patched": {"zone": {"replace": False}},
        "report": {"state": {"flag": "required"}},
        "chosen": {"id": {"flag": "required"}},
        "misfit": {"code": {"sample": "letters"}},
        "keeper": {"note": {"clear": "omit"}},
        "blind": {"name": {"normalize": {"strip": ".*"}}},
        "sampled": {"code": {"sample": "a7", "sample_update": "7b"}},
    }
    resources = {n: {"schema": {"attributes": {"overrides": o}}} for n, o in overrides.items()}
    spec = openapi(operations, Chosen=obj("name", "id"))
    flow = {"clientCredentials": {"tokenUrl": "http://127.0.0.1/unused", "scopes": {}}}
    spec["components"]["securitySchemes"] = {"login": {"type": "oauth2", "flows": flow}}
    resources |= {"right": {}, "named": {}, "listed": {}}
    sources = {"right": {}, "listeds": {"list_envelope": "rows"}}
    return spec, {"spec": "api.json", "resources": resources, "data_sources": sources}


@pytest.fixture(scope="module")
def mistaken(tmp_path_factory):
    """Given no spec or config, `verify` finds those beside the folder."""
    need_programs()
    folder, (spec, config) = tmp_path_factory.mktemp("mistaken"), _mistakes()
    save(folder / "api.json", spec)
    providergen.generate(out=folder / "out", config=save(folder / "settings.json", config))
    return CliRunner().invoke(main, ["verify", str(folder / "out")], catch_exceptions=False)


@pytest.mark.slow
@pytest.mark.parametrize(
    "line",
    [
        "need.place.metro: create (minimal): POST /needs is refused: it is required",
        "hidden.zone: create (minimal; full): POST /hiddens is refused: it is required",
        "owned.serial: create (full): POST /owneds is refused",
        "fixed.zone: update (full): Cannot update demo_fixed: the API accepted the update, but",
        "patched.zone: update (minimal; full): PATCH /patcheds/{id} is refused: it is not among",
        "report.state: create (minimal; full): POST /reports is refused: it is sent, but only",
        "chosen.id: create (minimal; full): GET /chosens/{id} finds nothing: the API knows it as",
        "misfit.code: create (minimal; full): Invalid Attribute Value",
        "keeper.note: remove (minimal; full): Cannot update demo_keeper: the API accepted the",
        "blind: drift (minimal; full): the object was changed elsewhere, and the plan is empty",
        "data.listeds: data (minimal; full): Cannot read ",
    ],
)
def test_a_mistake_fails_and_names_its_attribute(mistaken, line):
    assert mistaken.exit_code == 1
    assert f"\n{line}" in mistaken.stdout


@pytest.mark.slow
def test_a_mistake_does_not_stop_other_resources(mistaken):
    table = rows(mistaken)
    for name in ("right", "sampled", "named"):
        assert not {"FAILED", "-"} & set(table[name, "full"]), mistaken.stdout
    assert table["right", "full"] == ["ok"] * 8
    assert table["listed", "full"][:3] == ["ok", "FAILED", "ok"]
    assert table["fixed", "full"] == ["ok", "skipped", "FAILED", "-", "-", "-", "-", "-"]
    assert "4 of 14 resources passed. 1 data source failed." in mistaken.stdout


@pytest.fixture
def generated(cli, tmp_path, monkeypatch):
    """An output folder, and programs that are never run."""
    cli("generate", save(tmp_path / "far" / "spec.json", widgets()))
    monkeypatch.setattr("shutil.which", lambda name: name)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["far"], "far: there is no model.json here"),
        ([], "Pass what `generate` was given: --spec SPEC, -c CONFIG"),
        (["--resource", "widgit"], 'there is no resource "widgit". Did you mean "widget"?'),
        (["--clean"], "--dry-run and --clean need --endpoint"),
        (["--endpoint", "127.0.0.1"], "expected a URL"),
        (["--spec", "other.json"], "do not give widget the operations that it has here"),
    ],
)
def test_an_unusable_call_says_what_to_pass(generated, cli, tmp_path, arguments, message):
    save(tmp_path / "other.json", openapi(crud("/gadgets", obj("name", id=ID))))
    result = cli("verify", *arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_missing_programs_are_named_with_where_to_get_them(generated, cli, monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: None)
    result = cli("verify", "--spec", "far/spec.json")
    assert result.exit_code == 2
    assert "https://go.dev/doc/install" in result.stderr
    assert "https://opentofu.org/docs/intro/install" in result.stderr
