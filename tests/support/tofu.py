"""Builds a generated provider and hands it to OpenTofu.

    provider = tofu.build(out)          # the folder that `generate` wrote
    provider.schema()                   # what `tofu providers schema -json` says of it
    provider.errors('resource ...')     # what `tofu validate` refuses
    provider.under_terraform("1.15")    # the same, run by that Terraform, which .ci/run installs

Nothing here reaches a network but Go, for its modules.
"""

import json
import os
import shutil
import subprocess
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import pytest


def require(program):
    if shutil.which(program) is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"{program} is not on PATH")


def run(program, *arguments, cwd, env=None, check=True):
    require(program)
    result = subprocess.run(
        [program, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | (env or {}),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
    )
    if check and result.returncode:
        pytest.fail(f"{program} {arguments[0]} failed:\n{result.stdout}{result.stderr}"[:8000])
    return result


def go(*arguments, cwd):
    return run("go", *arguments, cwd=cwd, env={"GOWORK": "off"})


def assert_formatted(module):
    assert run("gofmt", "-d", ".", cwd=module, check=False).stdout[:4000] == ""


def assert_clean(module):
    """gofmt and go vet have nothing to say."""
    assert_formatted(module)
    go("vet", "./...", cwd=module)


def build(out):
    """The provider in a folder that `generate` wrote, model.json included."""
    model = json.loads((Path(out) / "model.json").read_bytes())
    name, address = model["provider"]["name"], model["terraform"]["address"]
    return build_module(Path(out) / "terraform", name, address)


def build_module(module, name, address):
    """The provider in any Go module. The binary goes in a new folder beside the module."""
    require("tofu")
    home = Path(tempfile.mkdtemp(prefix="tofu-", dir=module.parent))
    binary = home / f"terraform-provider-{name}{'.exe' if os.name == 'nt' else ''}"
    go("build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".", cwd=module)
    overrides = f"dev_overrides {{\n{json.dumps(address)} = {json.dumps(str(home))}\n}}"
    (home / "tofurc").write_text(f"provider_installation {{\n{overrides}\n}}\n")
    return Provider(name, address, home)


@dataclass(frozen=True)
class Provider:
    name: str
    address: str
    home: Path
    program: str = "tofu"

    def under_terraform(self, version="1.15"):
        """For what OpenTofu lacks. The program is on PATH as `terraform-VERSION`."""
        require(f"terraform-{version}")
        return replace(self, program=f"terraform-{version}")

    def workspace(self, configuration="", **env):
        """A new folder with no state. `env` is added to the environment of its commands."""
        workspace = Workspace(self, Path(tempfile.mkdtemp(dir=self.home)), env)
        required = {"required_providers": {self.name: {"source": self.address}}}
        (workspace.folder / "versions.tf.json").write_text(json.dumps({"terraform": required}))
        workspace.configure(configuration)
        return workspace

    def schema(self):
        """Serving this runs the framework's ValidateImplementation on every schema."""
        printed = self.workspace().tofu("providers", "schema", "-json").stdout
        return json.loads(printed)["provider_schemas"][self.address]

    def errors(self, configuration):
        """Each error of `tofu validate`, as "summary: detail"."""
        printed = self.workspace(configuration).tofu("validate", "-json", check=False).stdout
        return _errors(json.loads(printed)["diagnostics"])


@dataclass(frozen=True)
class Workspace:
    provider: Provider
    folder: Path
    env: dict

    def configure(self, configuration):
        (self.folder / "main.tf").write_text(configuration, encoding="utf-8")

    def tofu(self, *arguments, check=True):
        # Left unset, the endpoint would be the spec's own server. This one is refused unused.
        endpoint = f"{self.provider.name}_endpoint".upper().replace("-", "_")
        env = {
            "TF_CLI_CONFIG_FILE": str(self.provider.home / "tofurc"),
            "CHECKPOINT_DISABLE": "1",
            endpoint: "none",
            **self.env,
        }
        return run(self.provider.program, *arguments, cwd=self.folder, env=env, check=check)

    def apply(self, *options):
        """Each error of `tofu apply`."""
        return self.outcome("apply", "-auto-approve", *options).errors

    def outcome(self, *arguments):
        """What a plan or an apply reports."""
        result = self.tofu(*arguments, "-json", check=False)
        events = list(map(json.loads, result.stdout.splitlines()))
        diagnostics = [event["diagnostic"] for event in events if "diagnostic" in event]
        changes = [event["change"] for event in events if event["type"] == "planned_change"]
        assert bool(result.returncode) == bool(_errors(diagnostics)), result.stderr
        actions = {change["resource"]["addr"]: change["action"] for change in changes}
        return Outcome(actions, _errors(diagnostics), _errors(diagnostics, "warning"))

    def pending(self):
        """The action planned for each resource that has one. The plan must succeed."""
        planned = self.outcome("plan")
        assert planned.errors == []
        return planned.actions

    def settle(self, configuration):
        """Applies a configuration, after which the plan must be empty. Returns what was done."""
        self.configure(configuration)
        applied = self.outcome("apply", "-auto-approve")
        assert applied.errors == [], applied.errors
        assert self.pending() == {}, self.tofu("plan", "-no-color").stdout
        return applied.actions

    def instances(self):
        """Each stored instance, by its address."""
        file = self.folder / "terraform.tfstate"
        stored = json.loads(file.read_bytes())["resources"] if file.exists() else []
        prefixes = {"managed": "", "data": "data."}
        return {
            f"{prefixes[r['mode']]}{r['type']}.{r['name']}": r["instances"][0]
            for r in stored
            if r["instances"]
        }

    def state(self, address):
        return self.instances()[address]["attributes"]

    def seed(self, kind, attributes, version=0):
        """Writes state for the resource `kind.it`, as another provider might have."""
        resource = {
            "mode": "managed",
            "type": kind,
            "name": "it",
            "provider": f'provider["{self.provider.address}"]',
            "instances": [{"schema_version": version, "attributes": attributes}],
        }
        state = {"version": 4, "serial": 1, "lineage": "seeded", "resources": [resource]}
        (self.folder / "terraform.tfstate").write_text(json.dumps(state))

    def reimport(self, address, identifier):
        self.tofu("state", "rm", address)
        self.tofu("import", address, identifier)

    def plan(self):
        """The planned change of each resource, by its address."""
        self.tofu("plan", "-out=plan")
        changes = json.loads(self.tofu("show", "-json", "plan").stdout)["resource_changes"]
        return {change["address"]: change["change"] for change in changes}


@dataclass(frozen=True)
class Outcome:
    actions: dict
    errors: list
    warnings: list


def _errors(diagnostics, severity="error"):
    return [f"{d['summary']}: {d['detail']}" for d in diagnostics if d["severity"] == severity]


def assert_same_flags(schema, model):
    """OpenTofu's view of every attribute is that of model.json, given as parsed JSON."""
    name = model["provider"]["name"]
    assert _served(schema["provider"]["block"]) == _modelled(model["provider"])
    for ours, theirs in ("resources", "resource_schemas"), ("data_sources", "data_source_schemas"):
        served = schema.get(theirs, {})
        assert sorted(served) == sorted(f"{name}_{resource['name']}" for resource in model[ours])
        for resource in model[ours]:
            block = served[f"{name}_{resource['name']}"]["block"]
            assert block.get("block_types", {}).keys() <= {"timeouts"}, resource["name"]
            assert _served(block) == _modelled(resource), resource["name"]


def _served(block):
    found = {}
    for name, attribute in block.get("attributes", {}).items():
        flag = "_".join(f for f in ("required", "optional", "computed") if attribute.get(f))
        nested = attribute.get("nested_type", {})
        shape = nested.get("nesting_mode") or attribute["type"]
        found[name] = (flag, attribute.get("sensitive", False), shape, _served(nested))
    return found


def _modelled(parent):
    return {
        a["name"]: (
            a["flag"],
            a["sensitive"],
            _shape(a["type"], *a.get("elements", ())),
            _modelled(a),
        )
        for a in parent.get("attributes", ())
    }


def _shape(kind, *elements):
    if elements:
        return kind if elements == ("object",) else [kind, _shape(*elements)]
    other_names = {"integer": "number", "boolean": "bool", "json": "string", "object": "single"}
    return other_names.get(kind, kind)
