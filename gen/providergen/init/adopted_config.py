"""A config that the user has, with what it discovers pinned. Its comments and layout stay."""

from providergen.config import Config
from providergen.document import merged, parse
from providergen.explain.config_edit import ConfigKeys, commented_out, with_keys
from providergen.findings import InputError, unusable
from providergen.init.selection import Selection
from providergen.init.starter_config import left_out
from providergen.model import Resource
from providergen.report.layout import config_text


def adopted_config(config: Config, keys: ConfigKeys, selection: Selection) -> str:
    document = config.document
    if document.name.endswith(".json"):
        document = parse(config_text(document.data).encode(), "config.yaml")
    keys = merged([keys, _pins(config, selection)])
    dropped = {resource.name for resource, _ in selection.other_resources}
    try:
        document = commented_out(document, "resources", dropped)
        text = with_keys(document, _unlike(keys, document.data or {}))
    except InputError as error:
        message = (
            "init cannot edit this config without changing other entries, as where they share an "
            "anchor or a line. Write each entry out by itself."
        )
        raise unusable("config", message, config.document.name) from error
    newline = "\r\n" if "\r\n" in text else "\n"
    return text + "".join(line + newline for line in left_out(selection))


def _pins(config: Config, selection: Selection) -> ConfigKeys:
    """Only the operation that identifies each, so that a probe can still correct the others."""
    settings = config.settings
    if not settings.discovers:
        return {}
    pins: ConfigKeys = {
        "resources": {resource.name: _pin(resource, "create") for resource in selection.resources},
        "data_sources": {
            data_source.name: _pin(data_source, "read") for data_source in selection.data_sources
        },
    }
    return pins | {"discover": False} if settings.discover else pins


def _pin(entry: Resource, step: str) -> ConfigKeys:
    operation = entry.operations.get(step)
    return {step: {"path": operation.path, "method": operation.method}} if operation else {}


def _unlike(keys: ConfigKeys, present: ConfigKeys) -> ConfigKeys:
    """Those that would change something."""
    found = {}
    for key, value in keys.items():
        if isinstance(value, dict):
            inner = _unlike(value, present.get(key) or {})
            if inner:
                found[key] = inner
        elif value != present.get(key):
            found[key] = value
    return found
