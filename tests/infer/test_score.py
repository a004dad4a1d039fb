"""Flags and operations against the vendors' own providers. docs/figures.md has the method."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from conftest import ROOT

AT_LEAST = {"agreement": 89.6, "replace_precision": 74.7, "replace_recall": 70.0, "discovery": 100}
AT_MOST = {"blocking": 1.7, "guessed": 27.3}
# Points above the baseline. Harbor's provider lifts fields out of the objects that hold them.
EXTRA_BLOCKING = {"harbor": 3.2}


def test_no_figure_falls(shared):
    command = shlex.join([sys.executable, "-m", "providergen"])
    arguments = [sys.executable, ROOT / "checks/score.py", "--all", "--json", "--command", command]
    rows = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
    assert {k: rows["all"][k] for k, floor in AT_LEAST.items() if rows["all"][k] < floor} == {}
    assert {k: rows["all"][k] for k, most in AT_MOST.items() if rows["all"][k] > most} == {}
    assert [vendor for vendor, row in rows.items() if row["agreement"] < row["baseline"]] == []
    extra = {v: round(row["blocking"] - row["baseline_blocking"], 1) for v, row in rows.items()}
    assert {v: points for v, points in extra.items() if points > EXTRA_BLOCKING.get(v, 1.5)} == {}
    assert rows["equinix-fabric-4.13"]["agreement"] >= 83.6


@pytest.mark.corpus
@pytest.mark.parametrize(("options", "whole"), [([], 118), (["--annotated"], 125)])
def test_no_fewer_resources_are_whole(shared, options, whole):
    command = Path(sys.executable).with_name("providergen")
    arguments = [
        sys.executable,
        ROOT / "checks/pairing.py",
        "--json",
        "--command",
        command,
        *options,
    ]
    total = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)["all"]
    assert total["whole"] >= whole
    assert total["wrong_delete"] == 0
