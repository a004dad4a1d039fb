"""The spec that a command names, or else its config does."""

from collections.abc import Iterable
from pathlib import Path

from providergen import spec as specs
from providergen.config import Config
from providergen.findings import unusable


def open_spec(
    spec: str | Path | None, config: Config, overlays: Iterable[str | Path], allow_remote_refs: bool
) -> specs.Api:
    settings = config.settings
    if spec is None and settings.spec is None:
        raise unusable("usage", "name a spec, or pass a config that has `spec` with -c.")
    location = config.locate(settings.spec or "") if spec is None else str(spec)
    amendments = [*map(config.locate, settings.overlays), *overlays]
    return specs.load(location, amendments, allow_remote_refs)
