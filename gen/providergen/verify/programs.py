"""Builds the provider, and puts it where OpenTofu finds it."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from providergen.emit.examples import hcl
from providergen.model import Model
from providergen.sandbox import toolchain


@dataclass(frozen=True)
class Installed:
    """A built provider, where OpenTofu finds it without a registry."""

    model: Model
    settings: Path


def install(
    model: Model, module: Path, home: Path, added: Mapping[str, str] | None = None
) -> Installed:
    """The build takes the `added` files to be in the module, which stays as it is."""
    for name, text in (added or {}).items():
        (home / name).write_text(text, encoding="utf-8")
    places = {str(module.resolve() / name): str(home / name) for name in added or ()}
    overlay = home / "overlay.json"
    overlay.write_text(json.dumps({"Replace": places}))
    binary = home / f"terraform-provider-{model.provider.name}{'.exe' if os.name == 'nt' else ''}"
    toolchain.go_build(module, binary, f"-overlay={overlay}")
    address, folder = hcl.quote(model.terraform.address), hcl.quote(str(home))
    settings = home / "tofurc"
    settings.write_text(
        f"provider_installation {{\n  dev_overrides {{\n    {address} = {folder}\n  }}\n}}\n",
        encoding="utf-8",
    )
    return Installed(model, settings)
