"""The files that the adopted config names, by their paths from where it is saved."""

import os
from pathlib import Path
from typing import Any

from providergen.config import Config
from providergen.document import merged
from providergen.urls import storable


def relocated(
    data: dict[str, Any], config: Config, spec: str | None, overlays: tuple[str, ...], folder: Path
) -> dict[str, Any]:
    """With every input named, the command line's too, by its path from `folder`."""

    def from_folder(location: str) -> str:
        if "://" in location:
            return storable(location)
        return Path(os.path.relpath(location, folder)).as_posix()

    settings = config.settings
    inputs: dict[str, Any] = {"spec": from_folder(spec or config.locate(settings.spec or ""))}
    if amendments := [*map(config.locate, settings.overlays), *overlays]:
        inputs["overlays"] = list(map(from_folder, amendments))
    for key in ("observations", "released", "out"):
        if written := getattr(settings, key):
            inputs[key] = from_folder(config.locate(written))
    if settings.lint.baseline:
        baseline = from_folder(config.locate(settings.lint.baseline))
        data = merged([data, {"lint": {"baseline": baseline}}])
    return inputs | {key: value for key, value in data.items() if key not in inputs}
