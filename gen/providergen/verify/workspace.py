"""A folder in which OpenTofu manages one instance of each resource."""

import json
import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from providergen.emit.examples import hcl
from providergen.emit.examples.samples import Sampler, Values
from providergen.verify.programs import Installed
from providergen.verify.server import TOKEN_PATH

_LABEL = "verify"
# Past this, a provider that waits for what never comes is stopped.
_SECONDS = 600


class Diagnostic(NamedTuple):
    resource: str | None
    text: str
    keys: tuple[str, ...] = ()
    """The way to the value on the line that it points at."""


class Workspace:
    def __init__(self, installed: Installed, folder: Path, url: str) -> None:
        self._folder, self._provider = folder, installed.model.provider
        self._lines: dict[str, list[hcl.Line]] = {}
        self._files: dict[str, Path] = {}
        foreign = ("TF_", "TOFU_", "OTEL_", *self._provider.environment.values())
        self._environment = {
            **{k: v for k, v in os.environ.items() if not k.startswith(foreign)},
            **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), url),
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1"),
            "TF_CLI_CONFIG_FILE": str(installed.settings),
        }
        folder.mkdir()
        name = self._provider.name
        required = {"required_providers": {name: {"source": installed.model.terraform.address}}}
        (folder / "versions.tf.json").write_text(json.dumps({"terraform": required}))
        _write(folder / "provider.tf", hcl.block(f'provider "{name}"', self._settings(url)))

    def configure(self, name: str, values: Values, import_id: str | None = None) -> None:
        type_name = f"{self._provider.name}_{name}"
        lines = self._lines[name] = hcl.block(f'resource "{type_name}" "{_LABEL}"', values)
        if import_id is not None:
            body = f"  to = {type_name}.{_LABEL}\n  id = {hcl.quote(import_id)}"
            lines = [*lines, hcl.Line(f"import {{\n{body}\n}}")]
        _write(self._files.setdefault(name, self._folder / f"r{len(self._files)}.tf"), lines)

    def drop(self, name: str) -> None:
        self._files[name].unlink()
        self.forget(name)

    def forget(self, name: str) -> Values:
        """Takes a resource out of the state, and returns its attributes."""
        file = self._folder / "terraform.tfstate"
        if not file.is_file() or not file.stat().st_size:
            return {}
        state = json.loads(file.read_bytes())
        mine = [each for each in state["resources"] if self._name(each["type"]) == name]
        state["resources"] = [each for each in state["resources"] if each not in mine]
        file.write_text(json.dumps(state))
        return next((one["attributes"] for each in mine for one in each["instances"]), {})

    def plan(self, *options: str) -> list[Diagnostic]:
        return self._errors("plan", "-out=plan", *options)

    def planned(self) -> dict[str, dict[str, Any]]:
        """The last plan's change to each resource."""
        changes = json.loads(self._tofu("show", "-json", "plan").stdout).get("resource_changes", ())
        return {self._name(each["type"]): each["change"] for each in changes}

    def apply(self, *options: str) -> list[Diagnostic]:
        return self._errors("apply", "-auto-approve", *options)

    def _settings(self, url: str) -> Values:
        provider = self._provider
        values = Sampler().sample(provider.attributes)
        values |= dict.fromkeys(provider.auth[0].attributes if provider.auth else (), _LABEL)
        if any(attribute.name == "token_url" for attribute in provider.attributes):
            values["token_url"] = url + TOKEN_PATH
        return values | {"endpoint": url}

    def _name(self, address: str) -> str:
        return address.partition(".")[0].removeprefix(f"{self._provider.name}_")

    def _errors(self, command: str, *options: str) -> list[Diagnostic]:
        try:
            done = self._tofu(command, "-json", "-input=false", "-lock=false", *options)
        except subprocess.TimeoutExpired:
            return [Diagnostic(None, f"`tofu {command}` did not end in {_SECONDS} seconds.")]
        found = []
        for line in done.stdout.splitlines():
            with suppress(ValueError, KeyError):
                diagnostic = json.loads(line)["diagnostic"]
                found += [self._diagnostic(diagnostic)] if diagnostic["severity"] == "error" else []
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
        return Diagnostic(next((name for name in types if name in self._files), None), text)

    def _tofu(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            ["tofu", *arguments],
            cwd=self._folder,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS,
        )


def _write(file: Path, lines: list[hcl.Line]) -> None:
    file.write_text(hcl.text(lines), encoding="utf-8")
