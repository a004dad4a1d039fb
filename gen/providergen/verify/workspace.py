"""A folder in which OpenTofu manages one instance of each resource."""

import json
import re
import subprocess
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from providergen.document import dig
from providergen.emit.examples import hcl
from providergen.values.samples.nesting import Values
from providergen.verify.programs import Installed

Query = tuple[str, str]
"""A resource, and a data source that is to show it."""
_LABEL = "verify"
_STATE = "terraform.tfstate"
_SECONDS_TO_STOP = 30


class Diagnostic(NamedTuple):
    resource: str | None
    text: str
    keys: tuple[str, ...] = ()
    """The way to the value on the line that it points at."""
    file: str = ""


class Instance(NamedTuple):
    """A resource's entry in the state file."""

    entry: dict[str, Any]

    @property
    def attributes(self) -> Values:
        return dict(self.entry["instances"][0]["attributes"])


class Workspace:
    def __init__(
        self,
        installed: Installed,
        folder: Path,
        settings: Values,
        environment: Mapping[str, str],
        seconds: int = 600,
    ) -> None:
        """`settings` configure the provider, and `environment` is all that it is started with.
        After `seconds`, a command that waits for what never comes is stopped."""
        self._seconds = seconds
        self._folder, self._provider = folder, installed.model.provider
        self._attributes = {
            resource.name: resource.attributes for resource in installed.model.resources
        }
        self._lines: dict[str, list[hcl.Line]] = {}
        self._files: dict[str, Path] = {}
        self._actions: dict[str, str] = {}
        self._shown: dict[str, Any] | None = None
        self._environment = {
            **{k: v for k, v in environment.items() if not k.startswith(("TF_", "TOFU_", "OTEL_"))},
            "TF_CLI_CONFIG_FILE": str(installed.settings),
        }
        folder.mkdir()
        name = self._provider.name
        required = {"required_providers": {name: {"source": installed.model.terraform.address}}}
        (folder / "versions.tf.json").write_text(json.dumps({"terraform": required}))
        _write(folder / "provider.tf", hcl.block(f'provider "{name}"', settings))

    def configure(self, name: str, values: Values, import_id: str | None = None) -> None:
        type_name = f"{self._provider.name}_{name}"
        heading, attributes = f'resource "{type_name}" "{_LABEL}"', self._attributes[name]
        lines = self._lines[name] = hcl.block(heading, values, attributes)
        if import_id is not None:
            body = f"  to = {type_name}.{_LABEL}\n  id = {hcl.quote(import_id)}"
            lines = [*lines, hcl.Line(f"import {{\n{body}\n}}")]
        _write(self._files.setdefault(name, self._folder / f"r{len(self._files)}.tf"), lines)

    def drop(self, name: str) -> None:
        self._files[name].unlink()
        self.restore(name, None)

    def instances(self) -> dict[str, Instance]:
        entries = self._state().get("resources", ())
        return {
            self._name(entry["type"]): Instance(entry) for entry in entries if entry["instances"]
        }

    def restore(self, name: str, instance: Instance | None) -> None:
        """Puts an earlier instance in the state or, with None, takes the resource out of it."""
        state = self._state()
        if state:
            others = [
                resource for resource in state["resources"] if self._name(resource["type"]) != name
            ]
            state["resources"] = [*others, instance.entry] if instance else others
            (self._folder / _STATE).write_text(json.dumps(state))

    def plan(self, *options: str) -> list[Diagnostic]:
        self._actions, self._shown = {}, None
        return self._errors("plan", "-out=plan", *options)

    def action(self, name: str) -> str:
        """What the last plan does to a resource, such as `update` or `noop`."""
        return self._actions.get(name, "noop")

    def planned(self, name: str) -> dict[str, Any]:
        """The same in full, which takes another run of OpenTofu."""
        changes = self._show()["resource_changes"]
        return next(
            dict(change["change"]) for change in changes if self._name(change["type"]) == name
        )

    def apply(self, *options: str) -> list[Diagnostic]:
        return self._errors("apply", "-auto-approve", *options)

    def look_up(self, queries: Mapping[Query, Values]) -> dict[Query, Values | Diagnostic]:
        """Reads data sources, and leaves the state and the configuration as they were."""
        results: dict[Query, Values | Diagnostic] = {}
        files = {self._folder / f"d{number}.tf": query for number, query in enumerate(queries)}
        for file, query in files.items():
            heading = f'data "{self._provider.name}_{query[1]}" "{file.stem}"'
            _write(file, hcl.block(heading, queries[query]))
        while files:
            errors = self.plan("-refresh=false")
            if not errors:
                break
            own = {file: error for error in errors for file in files if error.file == file.name}
            for file, error in (own or dict.fromkeys(files, errors[0])).items():
                results[files.pop(file)] = error
                file.unlink()
        read = self._show()["prior_state"]["values"]["root_module"]["resources"] if files else ()
        for file, query in files.items():
            results[query] = next(entry["values"] for entry in read if entry["name"] == file.stem)
            file.unlink()
        return results

    def _state(self) -> dict[str, Any]:
        file = self._folder / _STATE
        return dict(json.loads(file.read_bytes() or "{}")) if file.is_file() else {}

    def _show(self) -> dict[str, Any]:
        self._shown = self._shown or json.loads(self._tofu("show", "-json", "plan").stdout)
        return self._shown or {}

    def _name(self, address: str) -> str:
        return address.partition(".")[0].removeprefix(f"{self._provider.name}_")

    def _errors(self, command: str, *options: str) -> list[Diagnostic]:
        try:
            done = self._tofu(command, "-json", "-input=false", "-lock=false", *options)
        except subprocess.TimeoutExpired:
            return [Diagnostic(None, f"`tofu {command}` did not end in {self._seconds} seconds.")]
        found = []
        for line in done.stdout.split("\n"):
            event = json.loads(line) if line.startswith("{") else {}
            if event.get("type") == "planned_change":
                change = event["change"]
                self._actions[self._name(change["resource"]["resource_type"])] = change["action"]
            elif dig(event, ["diagnostic", "severity"]) == "error":
                found.append(self._diagnostic(event["diagnostic"]))
        if done.returncode and not found:
            return [Diagnostic(None, f"`tofu {command}` failed: {done.stderr.strip()[:1000]}")]
        return found

    def _diagnostic(self, given: dict[str, Any]) -> Diagnostic:
        text = " ".join(f"{given['summary']}: {given.get('detail', '')}".split())
        place = given.get("range") or {}
        for name, file in self._files.items():
            if place.get("filename") == file.name:
                on_line = self._lines[name][place["start"]["line"] - 1 :][:1]
                return Diagnostic(name, text, on_line[0].keys if on_line else ())
        about = f"{given.get('address', '')} {text}"
        types = re.findall(rf"\b{self._provider.name}_(\w+)", about)
        named = next((name for name in types if name in self._files), None)
        return Diagnostic(named, text, file=place.get("filename", ""))

    def _tofu(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        with subprocess.Popen(
            ["tofu", *arguments],
            cwd=self._folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
            errors="replace",
        ) as process:
            try:
                printed = process.communicate(timeout=self._seconds)
            except BaseException:
                # Given the time, it stops the provider and saves the ids that it has.
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.communicate(timeout=_SECONDS_TO_STOP)
                process.kill()
                raise
        return subprocess.CompletedProcess(arguments, process.returncode, *printed)


def _write(file: Path, lines: list[hcl.Line]) -> None:
    file.write_text(hcl.text(lines), encoding="utf-8")
