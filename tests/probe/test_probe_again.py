"""A second probe of a resource, which may go worse than the first."""

import subprocess
import sys

import pytest

from probing import Refusal, Store
from small_specs import STRING, widgets

pytestmark = pytest.mark.targets


class Failing(Store):
    """After so many calls of one method, it refuses the rest."""

    method, status, allowed = "", 0, 0

    def answer(self, method, path, query, body):
        if method == self.method:
            self.allowed -= 1
            if self.allowed < 0:
                raise Refusal(self.status, "Not now")
        return super().answer(method, path, query, body)


@pytest.mark.parametrize(
    ("method", "status", "allowed"),
    [("POST", 401, 2), ("POST", 403, 2), ("PATCH", 503, 0), ("PATCH", 400, 0), ("PATCH", 500, 2)],
)
def test_a_probe_that_goes_wrong_loses_no_observation(probe, method, status, allowed):
    api = Failing()
    run = probe(widgets(note=STRING), api)
    before = run().seen
    api.method, api.status, api.allowed = method, status, allowed
    after = run("--again").seen
    assert (after["resources"], after["settings"]) == (before["resources"], before["settings"])


def test_a_probe_that_runs_out_of_calls_loses_no_observation(probe):
    run = probe(widgets(note=STRING), Store())
    assert run().seen["resources"] == run("--again", "--max-calls", "6").seen["resources"]


def test_a_whole_probe_replaces_what_no_longer_holds(probe):
    api = Store()
    run = probe(widgets(note=STRING, size=STRING), api)
    assert "updated" in run().seen["resources"]["POST /widgets"]["/note"]
    api.updated = lambda held, body: held | {k: v for k, v in body.items() if k != "note"}
    assert "updated" not in run("--again").seen["resources"]["POST /widgets"]["/note"]


def test_a_second_probe_leaves_the_first_ones_objects_alone(probe):
    class Watched(Store):
        def updated(self, held, body):
            if not seconds:
                seconds.append(subprocess.run(command, capture_output=True, text=True))
            return super().updated(held, body)

    seconds, run = [], probe(widgets(note=STRING), Watched())
    command = [sys.executable, "-m", "providergen", *run.words, "--yes", "--clean"]
    assert run().exit_code == 0
    assert seconds[0].returncode == 2 and "another run" in seconds[0].stderr


def test_a_second_probe_asks_only_about_what_has_changed(probe):
    api = Store()
    first = probe(widgets(note=STRING), api)()
    assert first.seen["verdicts"]["POST /widgets"]["result"] == "works"
    api.calls.clear()
    assert probe(widgets(note=STRING), api)().seen == first.seen
    assert {method for method, _, _ in api.calls} <= {"GET"}
    assert "/size" in probe(widgets(size=STRING), api)().seen["resources"]["POST /widgets"]
