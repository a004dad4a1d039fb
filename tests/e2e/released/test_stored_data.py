"""What each release wrote, in the folder of its version, through today's code.

0.1 had no probe and no Pulumi plugin.
"""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest

import providergen
import pulumi_rpc
import tofu
from mock_api import MockApi
from providergen.model import Flag, dumps, load, walk

HERE = Path(__file__).parent
# Nothing ever read these from a model.
DROPPED = {"nullable", "cleared_by_empty", "returns_location"}


@pytest.fixture(params=["0.1", "0.2"])
def stored(request):
    return HERE / request.param


@cache
def generated(base, stored):
    out = base / f"released-{stored.name}"
    providergen.generate(config=stored / "config.yaml", out=out, targets=pulumi_rpc.TARGETS)
    shutil.copy(HERE / "hooks.go", out / "terraform/internal/provider")
    return out


@cache
def built(base, stored):
    return tofu.build(generated(base, stored))


def test_model_json_opens_whole(stored):
    def kept(members):
        return {key: value for key, value in members if key not in DROPPED}

    written = json.loads((stored / "model.json").read_bytes(), object_pairs_hook=kept)
    assert json.loads(dumps(load(stored / "model.json"))) == written


def test_the_config_and_observations_give_every_attribute_its_old_name(stored):
    def names(model):
        everything = (model.provider, *model.resources, *model.data_sources)
        return {(each.name, path) for each in everything for path, _ in walk(each.attributes)}

    model = providergen.build(config=stored / "config.yaml").model
    assert names(load(stored / "model.json")) <= names(model)
    note = dict(walk(next(r for r in model.resources if r.name == "note").attributes))
    assert note["weight"].flag is Flag.OPTIONAL_COMPUTED
    assert "traffic" in {reason.strength for reason in note["weight"].reasons}


def test_the_baseline_still_holds_its_findings(stored, cli, save):
    def findings(config):
        return json.loads(cli("lint", "-c", config, "--format", "json").stdout)["findings"]

    config = stored / "config.yaml"
    without = config.read_text().replace("baseline: baseline.json, ", "")
    for name in ("spec.yaml", "observations.yaml"):
        save((stored / name).read_text(), name)
    assert findings(save(without, "config.yaml")) and findings(config) == []


def test_diff_takes_the_old_model(stored, cli):
    providergen.generate(config=stored / "config.yaml", out="new", targets=["model"])
    report = json.loads(cli("diff", stored / "model.json", "new", "--format", "json").stdout)
    assert "attribute-removed" not in {finding["rule"] for finding in report["findings"]}


@pytest.mark.targets
@pytest.mark.parametrize("terraform", [None, "1.13", "1.15"])
def test_the_hooks_compile_and_terraforms_state_plans_nothing(stored, terraform, tmp_path_factory):
    provider = built(tmp_path_factory.getbasetemp(), stored)
    provider = provider.under_terraform(terraform) if terraform else provider
    configuration = (stored / "main.tf").read_text()
    with MockApi() as api:
        api.objects |= json.loads((stored / "objects.json").read_bytes())
        space = provider.workspace(DEMO_ENDPOINT=api.url)
        if stored.name == "0.2":
            api.show = with_weight
        shutil.copy(stored / "terraform.tfstate", space.folder)
        before = space.instances()
        assert space.settle(configuration) == {}
        assert {at: space.state(at) for at in before} == {
            at: instance["attributes"] for at, instance in before.items()
        }
        assert {request.headers["Signature"] for request in api.requests} == {"GET"}


def with_weight(note):
    """The API that 0.2 saw fills in a weight, and returns no password."""
    note.pop("password", None)
    return {"weight": 1.5} | note if "title" in note else note


@pytest.mark.targets
def test_pulumis_state_previews_nothing(tmp_path_factory):
    stored = HERE / "0.2"
    out = generated(tmp_path_factory.getbasetemp(), stored)
    # The hooks import the Terraform adapter, whose modules the go.mod of that release had.
    tofu.go("get", ".", cwd=out / "pulumi")
    binary = pulumi_rpc.build(out)
    with MockApi() as api, pulumi_rpc.running(binary, DEMO_ENDPOINT=api.url) as plugin:
        api.objects, api.show = json.loads((stored / "objects.json").read_bytes()), with_weight
        for entry in json.loads((stored / "pulumi_state.json").read_bytes()):
            program = dict(entry["inputs"])
            if isinstance(program.get("layout"), str):
                program["layout"] = json.loads(program["layout"])  # The changelog's step.
            assert pulumi_rpc.Resource(plugin, **entry).settle(program) == "same"
        assert {request.method for request in api.requests} == {"GET"}
        assert plugin.warnings == []


@pytest.mark.targets
def test_the_probe_clears_what_its_journal_lists(cli, save):
    tofu.require("go")
    journal = json.loads((HERE / "0.2/observations.yaml.journal").read_bytes())
    with MockApi() as api:
        api.lists.add("/notes")
        api.objects["/notes/1"] = journal["objects"][0]["address"]
        api.objects["/notes/2"] = {"id": "2", "title": "somebody else's"}
        file = save(json.dumps(journal | {"endpoint": api.url}), "seen.yaml.journal")
        options = "--endpoint", api.url, "-o", "seen.yaml", "--clean", "--yes"
        result = cli("probe", "-c", HERE / "0.2/config.yaml", *options)
        assert result.exit_code == 0, result.output
        assert list(api.objects) == ["/notes/2"] and not file.exists()
