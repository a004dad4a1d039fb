"""The packages inside a hand-written provider, which also shows what the plan modifiers do."""

import json
import shutil
from pathlib import Path

import pytest
from models import ADDRESS, ROUTER, model, write

import tofu

pytestmark = pytest.mark.targets

HERE = Path(__file__).parent
USUAL = {
    "name": '"edge"',
    "location": '{ metro_code = "AM" }',
    "policy": 'jsonencode({ allow = ["a", "b"] })',
    "routes": '[{ prefix = "10/8" }]',
}
UPDATE, REPLACE = ["update"], ["delete", "create"]
# What each router has at first, what it has next, and the plan between them.
EDITS = {
    "untouched": ({}, {}, ["no-op"]),
    "renamed": ({}, {"name": '"core"'}, UPDATE),
    "moved": ({}, {"location": '{ metro_code = "SV" }'}, REPLACE),
    "ordered": ({}, {"order": "{ term = 12 }"}, UPDATE),
    "rerouted": ({}, {"routes": '[{ prefix = "0/0" }, { prefix = "10/8" }]'}, UPDATE),
    "zone_changed": ({}, {"zone": '"b"'}, REPLACE),
    "zone_left_to_server": ({"zone": '"b"'}, {}, ["no-op"]),
    "project_removed": ({"project": '"p"'}, {}, REPLACE),
    "default_spelled_out": ({}, {"mtu": "1500"}, ["no-op"]),
    "back_to_default": ({"mtu": "9000"}, {}, REPLACE),
}


def routers(step):
    blocks = []
    for name, edit in EDITS.items():
        arguments = "".join(f"{key} = {value}\n" for key, value in (USUAL | edit[step]).items())
        blocks.append(f'resource "acme_router" "{name}" {{\n{arguments}}}\n')
    return "".join(blocks)


@pytest.fixture(scope="module")
def applied(tmp_path_factory):
    module = shutil.copytree(HERE / "handwritten", tmp_path_factory.mktemp("own") / "provider")
    for name in ("go.mod", "go.sum"):
        shutil.copy(HERE.parents[2] / "templates/go" / name, module)
    tofu.go("mod", "edit", "-module=example.com/handwritten", cwd=module)
    path = "example.com/handwritten/internal/terraform"
    write(model(ROUTER, import_path=path, packages_only=True), module / "internal")
    tofu.assert_clean(module)
    workspace = tofu.build_module(module, "acme", ADDRESS).workspace(routers(0))
    assert workspace.apply() == []
    return workspace


@pytest.fixture(scope="module")
def changes(applied):
    applied.configure(routers(1))
    return {address.split(".")[1]: change for address, change in applied.plan().items()}


def test_the_models_decode_a_configuration_and_encode_state(changes):
    assert changes["untouched"]["before"] == {
        "id": "edge:a,b",
        "labels": None,
        "location": {"href": "/metros/AM", "metro_code": "AM"},
        "mtu": 1500,
        "name": "edge",
        "order": None,
        "policy": json.dumps({"allow": ["a", "b"]}, separators=(",", ":")),
        "project": None,
        "routes": [{"id": "route-10/8", "prefix": "10/8"}],
        "updated_at": "as edge",
        "weight": 0.1,
        "zone": "chosen",
    }


@pytest.mark.parametrize("edit", EDITS)
def test_only_a_change_to_a_replacing_attribute_replaces(changes, edit):
    assert changes[edit]["actions"] == EDITS[edit][2]


def test_an_update_keeps_stable_values_and_no_others(changes):
    after, unknown = changes["renamed"]["after"], changes["renamed"]["after_unknown"]
    assert (after["id"], after["zone"]) == ("edge:a,b", "chosen")
    assert after["location"]["href"] == "/metros/AM"
    assert unknown["updated_at"] is True


def test_new_objects_and_elements_take_no_value_from_state(changes):
    assert changes["ordered"]["after_unknown"]["order"] == {"number": True}
    assert changes["rerouted"]["after_unknown"]["routes"] == [{"id": True}, {"id": True}]


def test_the_edits_apply_as_planned_and_then_plan_empty(applied, changes):
    assert applied.apply() == []
    assert {tuple(change["actions"]) for change in applied.plan().values()} == {("no-op",)}
