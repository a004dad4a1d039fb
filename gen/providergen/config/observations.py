"""The file of observations that `observe` writes and the config names."""

from dataclasses import dataclass

from providergen.config.loading import Config
from providergen.document import Document, read


@dataclass(frozen=True)
class Observations:
    document: Document


def load_observations(config: Config) -> Observations | None:
    if config.settings.observations is None:
        return None
    document = read(config.locate(config.settings.observations))
    document.relative_name = "observations"
    return Observations(document)
