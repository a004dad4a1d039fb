"""checks/lifecycle.py asks each server itself what the provider did."""

import json
import sys
from pathlib import Path

import pytest

import tofu
from conftest import ROOT

CONFIGS = ROOT / "specs/servers"


def judged(folder, *arguments):
    tofu.require("go"), tofu.require("tofu")
    command = Path(sys.executable).with_name("providergen")
    options = ("--json", "--command", command)
    done = tofu.run(sys.executable, ROOT / "checks/lifecycle.py", *arguments, *options, cwd=folder)
    print(done.stdout)  # `-rP` shows the figures.
    return json.loads(done.stdout)


def failures(rows):
    results = (result for row in rows.values() for result in row["results"].items())
    return {name: result for name, result in results if not result.startswith("pass")}


@pytest.mark.targets
@pytest.mark.parametrize(("mock", "cases"), [("habits", 26), ("habits-2", 20)])
def test_every_habit_passes_with_no_config(tmp_path, mock, cases):
    rows = judged(tmp_path, mock)
    assert (failures(rows), rows[mock]["cases"]) == ({}, cases)


@pytest.mark.targets
@pytest.mark.parametrize(("server", "cases"), [("gitea", 10), ("vault", 11)])
def test_a_light_real_server_passes_with_its_config(tmp_path, server, cases):
    tofu.require("micromamba")
    rows = judged(tmp_path, server, "--configs", CONFIGS)
    assert (failures(rows), rows[server]["cases"]) == ({}, cases)


@pytest.mark.servers
@pytest.mark.parametrize("options", [(), ("--configs", CONFIGS)], ids=["alone", "configured"])
def test_powerdns_passes(tmp_path, options):
    tofu.require("apt-get")
    rows = judged(tmp_path, "powerdns", *options)
    assert (failures(rows), rows["powerdns"]["cases"]) == ({}, 10)


@pytest.mark.servers
@pytest.mark.usefixtures("shared")
def test_the_real_servers_pass_with_their_configs(tmp_path):
    rows = judged(tmp_path, "keycloak", "prefect", "vault", "--configs", CONFIGS)
    assert failures(rows) == {}
    assert sum(row["clean"] for row in rows.values()) >= 39


@pytest.mark.servers
@pytest.mark.usefixtures("shared")
def test_with_no_config_most_pass_and_none_destroys_anything(tmp_path):
    rows = judged(tmp_path, "keycloak", "prefect", "vault")
    assert sum(row["passed"] for row in rows.values()) >= 20
    assert sum(row["destroyed"] for row in rows.values()) == 0


@pytest.mark.servers
@pytest.mark.usefixtures("shared")
def test_a_probe_stands_in_for_the_configs_and_leaves_nothing(tmp_path):
    rows = judged(tmp_path, "keycloak", "prefect", "vault", "--probe").values()
    before, after = map(sum, zip(*(row["guessed_before_and_after"] for row in rows), strict=True))
    assert [remark for row in rows for remark in row["remarks"]] == []
    assert sum(row["passed"] for row in rows) == 43
    assert sum(row["clean"] for row in rows) >= 40
    assert after <= 0.6 * before


@pytest.mark.servers
def test_kubernetes_passes_with_no_config(tmp_path):
    rows = judged(tmp_path, "kubernetes")
    assert (failures(rows), rows["kubernetes"]["cases"]) == ({}, 11)
    assert rows["kubernetes"]["clean"] >= 10
