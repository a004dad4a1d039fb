"""Switches, list changes, deleting actions and elements of a parent, under OpenTofu."""

import copy
import json

import pytest

import providergen
import tofu
from small_specs import save
from unusual_api import CONFIG, SPEC, UnusualApi

pytestmark = [pytest.mark.targets, pytest.mark.slow]

RESOURCES = {
    "team": ('name = "t"\nuser_ids = {}', '["b", "a", "gone"]', '["c", "b", "a", "d"]'),
    "app": ('name = "a"\nstatus = {}', '"INACTIVE"', '"ACTIVE"'),
    "host": ("name = {}", '"one"', '"two"'),
    "lease": ("name = {}", '"one"', '"two"'),
    "owner": ('name = "o"\nphone = {}', '"1"', '"2"'),
    "tag": ('tag_key = "k"\ncolour = {}', '"red"', '"blue"'),
    "note": ('title = "n"\ntext = {}', '"one"', '"two"'),
    "rule": ('wall_id = "w"\nname = "ssh"\nport = {}', "22", "2222"),
    "entry": ('zone_id = "z"\nname = "www"\ntype = "A"\ntext = {}', '"one"', '"two"'),
}


def configuration(turn):
    return "".join(
        f'resource "acme_{kind}" "it" {{\n{body.format(values[turn])}\n}}\n'
        for kind, (body, *values) in RESOURCES.items()
    )


def all_of(action):
    return {f"acme_{kind}.it": action for kind in RESOURCES}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("acme")
    save(made / "spec.json", SPEC)
    config = save(made / "config.json", CONFIG | {"spec": "spec.json"})
    providergen.generate(None, made / "out", config, targets=["model", "terraform"])
    return made


def test_each_lives_its_life_and_leaves_its_neighbours(folder):
    with UnusualApi() as api:
        neighbours = copy.deepcopy(api.objects)
        space = tofu.build(folder / "out").workspace(ACME_ENDPOINT=api.url)

        def held(kind):
            return api.objects[f"/{kind}s/{space.state(f'acme_{kind}.it')['id']}"]

        assert space.settle(configuration(0)) == all_of("create")
        assert held("app")["status"] == "INACTIVE"
        assert space.settle(configuration(1)) == all_of("update")
        assert (held("team")["userIds"], held("app")["status"]) == (list("abcd"), "ACTIVE")
        assert (held("owner")["phone"], held("note")["text"]) == ("2", "two")
        assert api.objects["/tags/k"]["colour"] == "blue"
        assert api.objects["/walls/w"]["rules"][1:] == [{"name": "ssh", "port": 2222}]
        assert [each["text"] for each in api.objects["/zones/z"]["entries"]] == ["theirs", "two"]

        for kind, identifier in (("rule", "w/ssh"), ("entry", "z/www/A"), ("note", "100")):
            space.reimport(f"acme_{kind}.it", identifier)
        assert space.pending() == {}

        lease, alive = held("lease"), (space.folder / "terraform.tfstate").read_text()
        assert space.apply("-destroy") == []
        assert api.objects == neighbours | {f"/leases/{lease['id']}": lease}
        assert lease["state"] == "TERMINATED"
        (space.folder / "terraform.tfstate").write_text(alive)
        assert space.pending() == all_of("create")


def test_each_passes_verify_against_the_stand_in(folder, cli):
    done = cli("verify", folder / "out", "-c", folder / "config.json", "--format", "json")
    assert [f for f in json.loads(done.stdout)["findings"] if f["severity"] == "error"] == []
