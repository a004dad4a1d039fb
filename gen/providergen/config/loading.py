"""Reads a config file, and says where it is wrong."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, get_args, get_origin

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from providergen.config.keys import GeneralSettings
from providergen.config.section import Section
from providergen.document import Document, Place, parse, read
from providergen.findings import Finding, InputError, suggestion, unusable

_EXPECTED = {
    "model_type": "expected keys with values",
    "dict_type": "expected keys with values",
    "list_type": "expected a list, such as [a, b]",
    "string_type": "expected text. Put the value in quotes",
    "bool_type": "expected true or false",
    "bool_parsing": "expected true or false",
}


@dataclass(frozen=True)
class Config:
    settings: GeneralSettings
    document: Document

    def at(self, *keys: str | int) -> Place:
        return self.document.root.child(*keys)

    def locate(self, written: str) -> str:
        """A path in the config is relative to the config, not to the working folder."""
        if "://" in written:
            return written
        return str(Path(self.document.name).parent / written.replace("\\", "/"))

    @property
    def out(self) -> str:
        """The output folder, where a command is given none."""
        return self.locate(self.settings.out) if self.settings.out else "out"

    def digest(self) -> str:
        """Of what shapes the output. Where the inputs are kept is no part of that."""
        apart = {"spec", "out", "overlays", "observations", "released", "accept", "lint"}
        content = {}
        if self.settings.model_fields_set:
            content = self.settings.model_dump(mode="json", exclude_unset=True, exclude=apart)
        return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()


def load_config(path: str | Path | None) -> Config:
    document = parse(b"", "") if path is None else read(path)
    document.relative_name = "config"
    if path is None:
        return Config(GeneralSettings.empty(), document)
    for key, line in document.duplicates:
        message = f'the key "{key}" appears twice in one mapping. Merge the two entries.'
        raise unusable("config", message, document.name, line)
    if isinstance(document.data, dict) and document.data.keys() & {"openapi", "swagger"}:
        raise document.root.error("config", "this is a spec, not a config. Pass it without -c.")
    try:
        return Config(GeneralSettings.model_validate(document.data), document)
    except ValidationError as error:
        details = error.errors()
        # A misspelt key also leaves the right one missing; that is one mistake.
        misspelt = {d["loc"][:-1] for d in details if d["type"] == "extra_forbidden"}
        details = [d for d in details if d["type"] != "missing" or d["loc"][:-1] not in misspelt]
        findings = sorted((_finding(d, document) for d in details), key=lambda f: f.line or 0)
        raise InputError(*findings) from error


def _finding(detail: ErrorDetails, document: Document) -> Finding:
    keys = [key for key in detail["loc"] if key != "[key]"]
    *above, key = ["config", *(key for key in keys if isinstance(key, str))]
    if detail["type"] == "extra_forbidden":
        known = _keys_at(keys[:-1])
        hint = _deeper(key, keys[:-1]) or suggestion(key, known)
        hint = hint or f" The keys here are: {', '.join(known)}."
        message = f'unknown key "{key}".{hint}'
    elif detail["type"] == "missing":
        message = f'{above[-1]} needs the key "{key}".'
    elif detail["type"] in ("enum", "literal_error"):
        allowed = detail["ctx"]["expected"].replace("'", "")
        hint = suggestion(str(detail["input"]), allowed.replace(" or ", ", ").split(", "))
        message = f'{key} is "{detail["input"]}", but must be {allowed}.{hint}'
    else:
        cause = _EXPECTED.get(detail["type"]) or detail["msg"].removeprefix("Value error, ")
        message = f"{key}: {cause}."
    return document.root.child(*keys).error("config", message).findings[0]


def _deeper(key: str, path: list[str | int]) -> str:
    """Overrides and aliases sit two levels down, which is easy to miss."""
    for steps in (["schema"], ["attributes"], ["schema", "attributes"]):
        if steps[0] in _keys_at(path) and key in _keys_at([*path, *steps]):
            return f" It belongs under {'.'.join(steps)}."
    return ""


def _keys_at(path: list[str | int]) -> list[str]:
    section: Any = GeneralSettings
    for key in path:
        if isinstance(section, type) and issubclass(section, Section):
            section = _fields(section)[str(key)]
            if type(None) in get_args(section):
                section = get_args(section)[0]
        else:
            section = get_args(section)[-1]
        if get_origin(section) is Annotated:
            section = get_args(section)[0]
    return list(_fields(section))


def _fields(section: type[Section]) -> dict[str, Any]:
    return {field.alias or name: field.annotation for name, field in section.model_fields.items()}
