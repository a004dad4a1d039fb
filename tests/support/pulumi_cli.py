"""The real Pulumi CLI on a local backend, and the SDKs that Pulumi's own generators write.

`nox -s pulumi` builds the CLI and the YAML language host. A Python program needs no host when it
runs inline, through the Automation API.
"""

import importlib
import json
import os
import shutil
import sys
from functools import cache
from pathlib import Path

from pulumi import automation

import tofu

BINDER = Path(__file__).with_name("pulumi_bind")


@cache
def binder(base):
    binary = base / "pulumi_bind"
    tofu.go("build", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".", cwd=BINDER)
    return binary


@cache
def python_sdk(base, schema):
    """Generates and imports the SDK. A process can load only one of each name."""
    folder = schema.parents[1] / "sdk"
    tofu.run(binder(base), schema, folder, cwd=base)
    name = "pulumi_" + json.loads(schema.read_bytes())["name"]
    # The SDK asks for its own installed version as it loads.
    metadata = folder / f"{name}-0.0.0.dist-info/METADATA"
    metadata.parent.mkdir()
    metadata.write_text(f"Name: {name}\nVersion: 0.0.0\n")
    sys.path.insert(0, str(folder))
    return importlib.import_module(name)


def environment(home, plugin):
    """Nothing leaves the machine: the plugin is on PATH, and its endpoint is refused until set."""
    tofu.require("pulumi")
    (home / "backend").mkdir(parents=True)
    name = plugin.stem.removeprefix("pulumi-resource-")
    return {
        "PATH": f"{plugin.parent}{os.pathsep}{os.environ['PATH']}",
        "PULUMI_HOME": str(home / "home"),
        "PULUMI_BACKEND_URL": (home / "backend").as_uri(),
        "PULUMI_CONFIG_PASSPHRASE": "test",
        "PULUMI_SKIP_UPDATE_CHECK": "true",
        "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION": "true",
        f"{name}_endpoint".upper().replace("-", "_"): "none",
    }


class Stack:
    def __init__(self, home, plugin, variables=None, **config):
        self.env, self.home = environment(home, plugin) | (variables or {}), home
        project = automation.ProjectSettings("test", "yaml")
        options = automation.LocalWorkspaceOptions(
            work_dir=str(home), env_vars=self.env, project_settings=project
        )
        self.stack = automation.create_stack("test", "test", lambda: None, opts=options)
        # The Automation API has pointed the project at the working directory.
        (home / "Pulumi.yaml").write_text("name: test\nruntime: yaml\n")
        name = plugin.stem.removeprefix("pulumi-resource-")
        for key, value in config.items():
            is_secret = key != "endpoint"
            self.stack.set_config(f"{name}:{key}", automation.ConfigValue(value, is_secret))

    def _steps(self, command, **options):
        """What was done to each of the provider's resources, apart from nothing."""
        events = []
        self.last = command(on_event=events.append, **options)
        done = (e.res_outputs_event or e.resource_pre_event for e in events)
        steps = {}
        for step in (event.metadata for event in done if event):
            if not step.type.startswith("pulumi:"):
                steps.setdefault(step.urn.rpartition("::")[2], []).append(step.op.value)
        idle = "same", "refresh", "read"
        return {name: ops[-1] for name, ops in steps.items() if ops[-1] not in idle}

    def up(self, program):
        return self._steps(self.stack.up, program=program)

    def preview(self, program):
        return self._steps(self.stack.preview, program=program)

    def settle(self, program):
        """After the up, a preview must be empty."""
        done = self.up(program)
        assert self.preview(program) == {}, self.last.stdout
        return done

    def refresh(self):
        return self._steps(self.stack.refresh)

    def destroy(self):
        return self._steps(self.stack.destroy)

    def pulumi(self, *arguments):
        command = shutil.which("pulumi"), *arguments, "--stack", "test", "--non-interactive"
        return tofu.run(*command, cwd=self.home, env=self.env).stdout

    def preview_yaml(self, program, *options):
        """Previews a program in Pulumi YAML, given as data, in place of the inline one."""
        (self.home / "Pulumi.yaml").write_text(json.dumps(program | {"name": "test"}))
        return self.pulumi("preview", *options)

    def exported(self):
        """As `pulumi stack export` prints it, with its secrets encrypted."""
        return self.pulumi("stack", "export")

    def resources(self):
        """By name, with their secrets shown."""
        stored = self.stack.export_stack().deployment.get("resources", [])
        return {r["urn"].rpartition("::")[2]: r for r in stored if r["type"][:7] != "pulumi:"}

    def forget(self):
        """Takes every resource out of the state, and leaves it on the server."""
        for resource in reversed(self.resources().values()):
            self.pulumi("state", "delete", resource["urn"], "--yes", "--force")
