"""Inference for one side of a diff, under a config that may have been written for the other."""

from dataclasses import dataclass, replace
from typing import Any

from providergen.config import Config
from providergen.findings import Finding, InputError
from providergen.graph import Discovery, OperationGraph
from providergen.infer import Inference, infer
from providergen.infer.selection import SelectedResource, choose_data_sources, choose_resources
from providergen.infer.stateless import choose_actions, choose_ephemeral_resources
from providergen.spec import Api

ConfigPart = tuple[object, ...]
"""Names one part of the config, the same on both sides."""
_OPTIONAL_STEPS = {
    "resources": ("read", "update", "delete"),
    "data_sources": (),
    "ephemeral_resources": (),
    "actions": (),
}


@dataclass(frozen=True)
class PartialInference:
    inference: Inference
    unmatched: dict[ConfigPart, Finding | None]
    """What this spec lacks. An override has no finding of its own if its resource is lacking."""


def infer_what_matches(api: Api, config: Config, name: str | None) -> PartialInference:
    unmatched: dict[ConfigPart, Finding | None] = {}
    try:
        inference = infer(api, config, name)
    except InputError:
        fitted = _fitted(Discovery(OperationGraph(api)), config, unmatched)
        if not unmatched:
            raise
        inference = infer(api, fitted, name)
        model = replace(inference.model, config_digest=config.digest())
        inference = replace(inference, model=model)
    for finding in inference.context.unmatched:
        unmatched[finding.line, finding.message.partition(" matches nothing")[0]] = finding
    return PartialInference(inference, unmatched)


def _fitted(
    discovery: Discovery, config: Config, unmatched: dict[ConfigPart, Finding | None]
) -> Config:
    """Without the entries, and the operations in them, that this spec lacks."""
    kept: dict[str, dict[str, Any]] = {section: {} for section in _OPTIONAL_STEPS}
    resources: list[SelectedResource] = []
    fitted = config

    def fault(section: str, name: str, entry: Any) -> Finding | None:
        alone = _with(
            config, discover=False, **{key: {} for key in kept} | {section: {name: entry}}
        )
        try:
            if section == "resources":
                choose_resources(discovery, alone)
            elif section == "data_sources":
                choose_data_sources(discovery, alone, resources)
            elif section == "actions":
                choose_actions(discovery, alone)
            else:
                lookups = choose_data_sources(discovery, fitted, resources)
                choose_ephemeral_resources(discovery, alone, [*resources, *lookups])
        except InputError as error:
            return error.findings[0]
        return None

    for section, entries in kept.items():
        for name, entry in getattr(config.settings, section).items():
            for step in _OPTIONAL_STEPS[section]:
                ref = getattr(entry, step)
                if ref and not discovery.operation(ref.method, ref.path):
                    message = f'neither spec has the operation "{ref.method} {ref.path}".'
                    error = config.at(section, name, step).error("config", message)
                    unmatched[section, name, step] = error.findings[0]
                    entry = entry.model_copy(update={step: None})
            if finding := fault(section, name, entry):
                unmatched[section, name] = finding
                for path in entry.schema_.attributes.overrides:
                    at = config.at(section, name, "schema", "attributes", "overrides", path)
                    unmatched[at.position()[1], f'"{path}"'] = None
            else:
                entries[name] = entry
        fitted = _with(config, discover=config.settings.discovers, **kept)
        resources = resources or choose_resources(discovery, fitted)
    return fitted


def _with(config: Config, **settings: Any) -> Config:
    return replace(config, settings=config.settings.model_copy(update=settings))
