"""Reads the file that `released` names."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from providergen.config import Config
from providergen.document import Place
from providergen.graph import Lifecycle
from providergen.infer.evidence import Question
from providergen.model import Flag, Model, Resource, load

LOOKUP_RULE = "lookup_by_name"


@dataclass(eq=False)
class Release:
    model: Model
    at: Place
    """Of `released` in the config. Reasons cite it, since the file's own lines move when it is the
    output folder's model."""
    entries: dict[tuple[str, Lifecycle], Resource] = field(default_factory=dict)
    """For each resource and data source that is generated today, the one that it was."""
    disputed: set[tuple[str, Lifecycle, str, Question]] = field(default_factory=set)
    """The decisions that would change: a resource, an attribute's path, and a question."""
    held_back: int = 0
    """How many of those stayed."""


def load_release(config: Config) -> Release | None:
    written = config.settings.released
    if written is None:
        return None
    path, at = config.locate(written), config.at("released")
    if not Path(path).is_file():
        message = (
            f"there is no file {path}. `released` names the model.json of the last release. "
            "Before the first one, generate without the key."
        )
        raise at.error("config", message)
    model = load(path)
    return Release(replace(model, data_sources=tuple(map(_as_decided, model.data_sources))), at)


def _as_decided(source: Resource) -> Resource:
    """With the flags that the rules gave it, before it gained its look-up by name."""
    attributes = []
    for attribute in source.attributes:
        if all(reason.rule != LOOKUP_RULE for reason in attribute.reasons):
            attributes.append(attribute)
        elif attribute.wire_name is not None:
            flag = Flag.REQUIRED if attribute.name in source.identity else Flag.COMPUTED
            attributes.append(replace(attribute, flag=flag))
    return replace(source, attributes=tuple(attributes))
