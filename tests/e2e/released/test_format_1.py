"""What commit 45cae93 wrote, and hooks written for it, through today's code."""

import json
import shutil
from pathlib import Path

import pytest

import providergen
import tofu
from mock_api import MockApi
from providergen.model import Flag, dumps, load, walk

STORED = Path(__file__).with_name("format_1")
CONFIG = STORED / "config.yaml"


def test_model_json_opens_whole():
    stored = json.loads((STORED / "model.json").read_bytes())
    assert json.loads(dumps(load(STORED / "model.json"))) == stored


def test_the_config_and_observations_give_every_attribute_its_old_name():
    def names(model):
        everything = (model.provider, *model.resources, *model.data_sources)
        return {(each.name, path) for each in everything for path, _ in walk(each.attributes)}

    model = providergen.build(config=CONFIG).model
    assert names(load(STORED / "model.json")) <= names(model)
    note = dict(walk(next(r for r in model.resources if r.name == "note").attributes))
    assert note["weight"].flag is Flag.OPTIONAL_COMPUTED
    assert "traffic" in {reason.strength for reason in note["weight"].reasons}


def test_the_baseline_still_holds_its_findings(cli, save):
    def findings(config):
        return json.loads(cli("lint", "-c", config, "--format", "json").stdout)["findings"]

    without = CONFIG.read_text().replace("baseline: baseline.json, ", "")
    for name in ("spec.yaml", "observations.yaml"):
        save((STORED / name).read_text(), name)
    assert findings(save(without, "config.yaml")) and findings(CONFIG) == []


def test_diff_takes_the_old_model(cli):
    providergen.generate(config=CONFIG, out="new", targets=["model"])
    report = json.loads(cli("diff", STORED / "model.json", "new", "--format", "json").stdout)
    assert "attribute-removed" not in {finding["rule"] for finding in report["findings"]}


@pytest.mark.targets
def test_the_hooks_compile_and_the_state_plans_nothing(tmp_path):
    providergen.generate(config=CONFIG, out=tmp_path, targets=["model", "terraform"])
    shutil.copy(STORED / "hooks.go", tmp_path / "terraform/internal/provider")
    with MockApi() as api:
        api.objects |= json.loads((STORED / "objects.json").read_bytes())
        space = tofu.build(tmp_path).workspace(
            (STORED / "main.tf").read_text(), DEMO_ENDPOINT=api.url
        )
        shutil.copy(STORED / "terraform.tfstate", space.folder)
        before = space.instances()
        assert space.settle((STORED / "main.tf").read_text()) == {}
        for address, instance in space.instances().items():
            assert instance["attributes"] == before[address]["attributes"]
        assert {request.headers["Signature"] for request in api.requests} == {"GET"}
