"""The spec and config behind an output folder, which records their digests and not their paths."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from providergen import pipeline
from providergen.config import load_config
from providergen.findings import InputError, unusable
from providergen.model import Model

_SUFFIXES = (".yaml", ".yml", ".json")
_LARGEST_CONFIG = 1_000_000


def inputs_of(
    model: Model,
    folder: Path,
    spec: str | None,
    config: str | None,
    overlays: Sequence[str],
    allow_remote_refs: bool,
) -> pipeline.Build:
    def build(spec: str | None, config: str | None) -> pipeline.Build:
        name = model.provider.name
        return pipeline.build(
            spec, config, name, overlays=overlays, allow_remote_refs=allow_remote_refs
        )

    if config and (spec or load_config(config).settings.spec):
        return build(spec, config)
    nearby = _nearby(folder)
    configs = [config] if config else list(_configs(model, nearby))
    if spec:
        return build(spec, next(iter(configs), None))
    specs = list(map(str, nearby))
    for found in configs:
        named = load_config(found).settings.spec if found else None
        # A spec is downloaded only when the user names it or its config.
        locations = [None, *specs] if named and "://" not in named else specs
        for location in locations:
            with suppress(InputError):
                built = build(location, found)
                if built.model.spec_digest == model.spec_digest:
                    return built
    message = (
        "verify needs the spec that this was generated from, and finds none that matches here "
        "or beside it. Pass what `generate` was given: --spec SPEC, -c CONFIG, --overlay FILE."
    )
    raise unusable("usage", message, str(folder))


def _nearby(folder: Path) -> list[Path]:
    homes = dict.fromkeys((Path.cwd().resolve(), folder.resolve().parent))
    files = (path for home in homes for path in sorted(home.glob("*")))
    return [path for path in files if path.suffix.lower() in _SUFFIXES and path.is_file()]


def _configs(model: Model, files: list[Path]) -> Iterator[str | None]:
    for path in files:
        with suppress(InputError):
            is_small = path.stat().st_size < _LARGEST_CONFIG
            if is_small and load_config(path).digest() == model.config_digest:
                yield str(path)
    if load_config(None).digest() == model.config_digest:
        yield None
