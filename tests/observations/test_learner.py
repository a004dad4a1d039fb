"""`probe` and `observe` draw the same conclusions from the same calls."""

import json
from copy import deepcopy
from urllib.parse import urlencode

import pytest
import yaml

from conftest import ROOT
from probing import Refusal, example

pytestmark = pytest.mark.targets


class Recorded(example.Api):
    def __init__(self):
        super().__init__()
        self.entries = []

    def answer(self, method, path, query, body):
        request = {"method": method, "url": f"http://localhost{path}?{urlencode(query)}"}
        request["postData"] = {"text": json.dumps(body)}
        try:
            status, returned = super().answer(method, path, query, deepcopy(body))
        except Refusal as refusal:
            status, returned = refusal.args[0], {"message": refusal.args[1]}
        response = {"status": status, "content": {"text": json.dumps(returned)}}
        self.entries.append({"request": request, "response": response})
        return status, returned


def test_a_probe_and_a_recording_of_it_show_the_same(probe, cli, tmp_path):
    config = yaml.safe_load((ROOT / "specs/example/sandbox.yaml").read_text())
    spec, server = (ROOT / "specs/example/spec.yaml").read_text(), Recorded()
    probed = probe(spec, server, resources=config["resources"])().seen
    (tmp_path / "probe.har").write_text(json.dumps({"log": {"entries": server.entries}}))
    cli("observe", "-c", "config.yaml", "--traffic", "probe.har", "-o", "recorded.yaml")
    recorded = yaml.safe_load((tmp_path / "recorded.yaml").read_text())
    assert len(probed["resources"]) == 4
    for create, facts in probed["resources"].items():
        # A recording also speaks of fields that the probe never sends, such as an id.
        assert {path: recorded["resources"][create].get(path) for path in facts} == facts
    for create, settings in probed["settings"].items():
        # The probe also writes down what it has ruled out.
        found = {key: value for key, value in settings.items() if value is not False}
        shown = recorded["settings"].get(create, {})
        assert {key: value for key, value in shown.items() if value is not False} == found
