"""The cases of checks/lifecycle.py, with the plugin where it would have OpenTofu."""

import argparse
import importlib.util
import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

import pulumi_rpc
from providergen.emit.pulumi.names import resource_name

ROOT = Path(__file__).parents[3]
CONFIGS = ROOT / "specs/servers"


def inputs_of(attributes, values):
    """Pulumi's names for Terraform's, and an object for each free-form value."""
    by_name, found = {attribute["name"]: attribute for attribute in attributes}, {}
    for name, value in values.items():
        attribute = by_name[name]
        kind, members = attribute["type"], attribute.get("attributes")
        if kind == "json":
            value = json.loads(value)
        elif members and kind == "object":
            value = inputs_of(members, value)
        elif members and kind == "map":
            value = {key: inputs_of(members, element) for key, element in value.items()}
        elif members:
            value = [inputs_of(members, element) for element in value]
        found[attribute["pulumi_name"]] = value
    return found


def outputs_at(attributes, outputs, wire_name):
    """The values that have this name in the API, outside any collection."""
    for attribute in attributes:
        value = outputs.get(attribute["pulumi_name"])
        if value and attribute.get("wire_name") == wire_name:
            yield value
        elif value and attribute["type"] == "object":
            yield from outputs_at(attribute.get("attributes", []), value, wire_name)


def under_pulumi(judge):
    class Trial(judge.Trial):
        """The judge swaps and deletes the state file, so each command starts from that."""

        def __init__(self, server, case, model, work, programs):
            super().__init__(server, case, model, work, programs)
            self.binary = programs.parent / "out/bin/pulumi-resource-acme"

        def write(self, resource=None, data=None, **_):
            values = (resource or data)[self.kind]["it"]
            self.inputs = inputs_of(self.model["attributes"], values)

        def identity(self):
            """Pulumi lets no update change an id, so this is the one that a refresh would give."""
            identifier = self.tofu("identify")
            several = len(self.model.get("identity", [])) > 1
            parts = identifier.split("/") if several else [identifier]
            return [p.replace("%2F", "/").replace("%25", "%") if several else p for p in parts]

        def kept_secrets(self):
            self.step = "secrets"
            outputs = json.loads(self.state.read_text())["outputs"]
            for key in self.case.get("secrets", []):
                found = list(outputs_at(self.model["attributes"], outputs, key))
                if not found:
                    raise judge.Failed(f"state lacks {key}")
                if any(pulumi_rpc.in_the_clear(value) != "null" for value in found):
                    raise judge.Failed(f"{key} is not secret")

        def tofu(self, verb, *words):
            with ExitStack() as stack:
                plugin = stack.enter_context(
                    pulumi_rpc.running(self.binary, **self.server.environment())
                )
                try:
                    if "create" not in self.case:
                        return self.look_up(plugin)
                    return self.run(plugin.resource(resource_name(self.model["name"])), verb, words)
                except pulumi_rpc.Refused as refusal:
                    raise judge.Failed(judge.brief(refusal.args[0])) from None

        def look_up(self, plugin):
            found = plugin.invoke(f"get{resource_name(self.model['name'])}", self.inputs)
            count = {"value": len(pulumi_rpc.revealed(found["return"])["items"])}
            self.state.write_text(json.dumps({"outputs": {"count": count}}))

        def run(self, it, verb, words):
            if self.state.exists():
                vars(it).update(json.loads(self.state.read_text()))
            if verb == "identify":
                stored = it.id
                it.refresh()
                return it.id or stored
            if verb == "plan":
                # Pulumi does not refresh unless asked, so both have to agree that nothing is to do.
                stale = it.action(self.inputs)
                it.refresh()
                return [a for a in [it.action(self.inputs), stale] if a != "same"][:1]
            try:
                if verb == "apply":
                    return [it.up(self.inputs)]
                if verb == "import":
                    it = it.imported(words[-1])
                else:
                    it.destroy()
            finally:
                stored = {"id": it.id, "inputs": it.inputs, "outputs": it.outputs}
                self.state.write_text(json.dumps(stored))

    return Trial


def verdicts(server, work, through_the_plugin=True):
    source = importlib.util.spec_from_file_location("lifecycle", ROOT / "checks/lifecycle.py")
    judge = importlib.util.module_from_spec(source)
    source.loader.exec_module(judge)
    usual = judge.run

    def run(*command, **options):
        if command[0] != "go":
            return usual(*command, **options)
        pulumi_rpc.build(options["cwd"].parent)
        return subprocess.CompletedProcess(command, 0)

    if through_the_plugin:
        judge.Trial, judge.run = under_pulumi(judge), run
    command = Path(sys.executable).with_name("providergen")
    options = argparse.Namespace(
        command=command, case=None, configs=CONFIGS, probe=False, verify=False
    )
    work.mkdir(exist_ok=True)
    return judge.judge(ROOT / "checks/servers" / server, options, work)["results"]


@pytest.mark.parametrize(
    "server",
    [
        pytest.param("habits", marks=pytest.mark.slow),
        pytest.param("habits-2", marks=pytest.mark.slow),
        pytest.param("gitea", marks=pytest.mark.servers),
        pytest.param("vault", marks=pytest.mark.servers),
    ],
)
@pytest.mark.usefixtures("shared")
def test_each_case_has_the_same_verdict_as_under_opentofu(server, tmp_path):
    """A failure must come at the same step. The two word it differently."""
    ours, theirs = (
        {name: verdict.partition(":")[0] for name, verdict in found.items()}
        for found in (
            verdicts(server, tmp_path / "pulumi"),
            verdicts(server, tmp_path / "tofu", through_the_plugin=False),
        )
    )
    assert ours == theirs and "pass" in ours.values()
    if server in ("habits", "vault"):
        assert {verdict[:4] for verdict in ours.values()} == {"pass"}


@pytest.mark.servers
@pytest.mark.usefixtures("shared")
@pytest.mark.parametrize("server", ["keycloak", "prefect"])
def test_the_real_servers_pass_with_their_configs(server, tmp_path):
    results = verdicts(server, tmp_path)
    assert results and {name: r for name, r in results.items() if not r.startswith("pass")} == {}
