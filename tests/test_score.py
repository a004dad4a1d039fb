"""The flags against the vendors' own providers. docs/figures.md has the method."""

import json
import shlex
import subprocess
import sys

AT_LEAST = {
    "agreement": 89.4,
    "errors_flagged": 61.2,
    "replace_precision": 77.6,
    "replace_recall": 73.2,
    "discovery": 100,
}
AT_MOST = {"blocking": 2.8, "guessed": 24.8}


def test_no_figure_falls(shared):
    command = shlex.join([sys.executable, "-m", "providergen"])
    arguments = [sys.executable, shared / "score.py", "--json", "--command", command]
    rows = json.loads(subprocess.run(arguments, capture_output=True, check=True).stdout)
    assert {k: rows["all"][k] for k, floor in AT_LEAST.items() if rows["all"][k] < floor} == {}
    assert {k: rows["all"][k] for k, most in AT_MOST.items() if rows["all"][k] > most} == {}
    assert [vendor for vendor, row in rows.items() if row["agreement"] < row["baseline"]] == []
    assert rows["equinix-fabric-4.13"]["agreement"] >= 88.5
