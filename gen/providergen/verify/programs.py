"""Finds Go and OpenTofu, and builds the provider."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from providergen.emit.examples import hcl
from providergen.findings import Finding, InputError, Severity, unusable
from providergen.model import Model

_HOW_TO_GET = {
    "go": "Go is not on PATH. Install Go 1.25 or later: https://go.dev/doc/install",
    "tofu": "OpenTofu (`tofu`) is not on PATH. Install it: https://opentofu.org/docs/intro/install",
}


@dataclass(frozen=True)
class Installed:
    """A built provider, where OpenTofu finds it without a registry."""

    model: Model
    settings: Path


def require_programs() -> None:
    missing = [advice for name, advice in _HOW_TO_GET.items() if shutil.which(name) is None]
    if missing:
        raise InputError(*(Finding("missing-program", Severity.ERROR, text) for text in missing))


def install(
    model: Model, module: Path, home: Path, added: Mapping[str, str] | None = None
) -> Installed:
    """The build takes the `added` files to be in the module, which stays as it is."""
    for name, text in (added or {}).items():
        (home / name).write_text(text, encoding="utf-8")
    places = {str(module.resolve() / name): str(home / name) for name in added or ()}
    (overlay := home / "overlay.json").write_text(json.dumps({"Replace": places}))
    options = "-buildvcs=false", "-ldflags=-s -w", f"-overlay={overlay}"
    binary = home / f"terraform-provider-{model.provider.name}{'.exe' if os.name == 'nt' else ''}"
    built = subprocess.run(
        ["go", "build", *options, "-o", str(binary), "."],
        cwd=module.resolve(),
        env=os.environ | {"GOWORK": "off"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
    )
    if built.returncode:
        said = [line for line in built.stderr.splitlines() if "go: downloading" not in line]
        opening = unusable("build", "`go build` failed.", str(module)).findings
        raise InputError(*opening, *(Finding("build", Severity.NOTE, x.strip()) for x in said[:20]))
    address, folder = hcl.quote(model.terraform.address), hcl.quote(str(home))
    settings = home / "tofurc"
    settings.write_text(
        f"provider_installation {{\n  dev_overrides {{\n    {address} = {folder}\n  }}\n}}\n",
        encoding="utf-8",
    )
    return Installed(model, settings)
