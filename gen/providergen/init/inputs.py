"""What `init` was given, and how a new config names those files."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from providergen import pipeline
from providergen.explain.config_edit import ConfigKeys
from providergen.init.adopted_config import adopted_config
from providergen.init.selection import selection
from providergen.init.starter_config import starter_config

Placer = Callable[[Path, str], str]
"""Given a file and a name for a copy of it, the path by which the new config finds it."""


@dataclass(frozen=True)
class InitInputs:
    spec: str | None
    config: str | None
    name: str | None
    overlays: Sequence[str]
    allow_remote_refs: bool
    only_working: bool

    def build(self, may_be_empty: bool = False) -> pipeline.Build:
        build = pipeline.build_even_if_empty if may_be_empty else pipeline.build
        return build(
            self.spec,
            self.config,
            self.name,
            overlays=self.overlays,
            allow_remote_refs=self.allow_remote_refs,
        )

    def spec_location(self, built: pipeline.Build) -> str:
        return self.spec or built.config.locate(built.config.settings.spec or "")

    def keys(self, built: pipeline.Build, spec: str, place: Placer) -> ConfigKeys:
        """The provider's name, and the keys that name files."""
        config, settings = built.config, built.config.settings
        keys: ConfigKeys = {"spec": spec}
        overlays = [Path(path) for path in (*map(config.locate, settings.overlays), *self.overlays)]
        if overlays:
            numbered = enumerate(overlays, start=1)
            keys["overlays"] = [place(path, f"overlays/{n}-{path.name}") for n, path in numbered]
        if settings.observations:
            observations = Path(config.locate(settings.observations))
            keys["observations"] = place(observations, "observations.yaml")
        if settings.released:
            keys["released"] = place(Path(config.locate(settings.released)), "released.json")
        if settings.lint.baseline:
            baseline = Path(config.locate(settings.lint.baseline))
            keys["lint"] = {"baseline": place(baseline, "lint-baseline.json")}
        return keys | {"provider": {"name": built.model.provider.name}}

    def config_text(self, built: pipeline.Build, keys: ConfigKeys, for_repository: bool) -> str:
        selected = selection(built, for_repository, self.only_working)
        if self.config:
            return adopted_config(built.config, keys, selected)
        return starter_config(built, keys, selected)
