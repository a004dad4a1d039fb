"""The adopted config as a file, and what that file generates."""

import os
from pathlib import Path
from typing import Any

from providergen.config import Config, Settings
from providergen.document import parse
from providergen.findings import InputError
from providergen.infer import infer
from providergen.pipeline import Build, warnings_of


def relocated(
    data: dict[str, Any], config: Config, spec: str | None, overlays: tuple[str, ...], folder: Path
) -> dict[str, Any]:
    """With every input named, the command line's too, by its path from `folder`."""

    def from_folder(location: str) -> str:
        return location if "://" in location else Path(os.path.relpath(location, folder)).as_posix()

    settings = config.settings
    inputs: dict[str, Any] = {"spec": from_folder(spec or config.locate(settings.spec or ""))}
    if amendments := [*map(config.locate, settings.overlays), *overlays]:
        inputs["overlays"] = list(map(from_folder, amendments))
    if settings.observations:
        inputs["observations"] = from_folder(config.locate(settings.observations))
    return inputs | {key: value for key, value in data.items() if key not in inputs}


def rebuilt(built: Build, text: str, name: str) -> Build:
    """The same spec under the config `text`, as if that were the file `name`."""
    document = parse(text.encode(), name)
    document.relative_name = "config"
    settings = Settings.model_validate(document.data)
    # The file's folder may not exist yet, and then no path through it can be opened.
    if observations := built._inference.survey.observations:
        absolute = str(Path(observations.document.name).resolve())
        settings = settings.model_copy(update={"observations": absolute})
    inference = infer(built._inference.survey.graph.api, Config(settings, document))
    if inference.survey.unmatched:
        raise InputError(*inference.survey.unmatched)
    return Build(inference.model, warnings_of(inference), inference)
