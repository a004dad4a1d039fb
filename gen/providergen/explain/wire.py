"""How a resource is called: each setting for the wire that is not as usual, and why."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from typing import Any

from providergen.model import Attribute, Operation, Reason, Resource, Wire
from providergen.model.settings import settings_of
from providergen.pipeline import Build

_JSON = "application/json"


def further_calls(resource: Resource) -> Iterator[str]:
    for update in resource.updates:
        yield f"  update {update.method} {update.path} for {', '.join(update.takes)}"
    for label, operation in _others(resource).items():
        yield f"  {label.removesuffix('_read'):<7}{operation.method} {operation.path}"


def wire_settings(built: Build, resource: Resource) -> Iterator[str]:
    calls = {step: op for step, op in resource.operations.items() if op} | _others(resource)
    found = _unusual(resource.wire, Wire())
    for step, operation in calls.items():
        usual = Operation(
            operation.method, operation.path, media_type=operation.media_type and _JSON
        )
        found |= {f"{step}.{name}": value for name, value in _unusual(operation, usual).items()}
    return _with_reasons(built, found, resource.reasons)


def attribute_settings(built: Build, attribute: Attribute) -> Iterator[str]:
    stated = {name: getattr(attribute, name) for name in settings_of(Attribute)}
    stated["server_adds"] = attribute.echo.server_adds
    found = {name: _shown(value) for name, value in stated.items() if value}
    return _with_reasons(built, found, attribute.reasons)


def _with_reasons(built: Build, found: dict[str, str], reasons: Sequence[Reason]) -> Iterator[str]:
    if found:
        yield from ("", "On the wire")
    for name, value in found.items():
        yield f"  {name}: {value}"
        for reason in (reason for reason in reasons if reason.about == name):
            file, line = built.position(reason)
            yield f"    {reason.message} {file}:{line}"


def _others(resource: Resource) -> dict[str, Operation]:
    named = {"list": resource.listing, "parent_read": resource.parent_read}
    return {label: op for label, op in (named | {"job_read": resource.job_read}).items() if op}


def _unusual(settings: Any, usual: Any) -> dict[str, str]:
    kind: type = type(settings)
    pairs = ((name, getattr(settings, name), getattr(usual, name)) for name in settings_of(kind))
    return {name: _shown(value, default) for name, value, default in pairs if value != default}


def _shown(value: Any, usual: Any = None) -> str:
    """As the config would say it, less the usual entries that the config's would join."""
    if isinstance(value, tuple) and usual and is_dataclass(usual[0]) and set(usual) < set(value):
        value = tuple(entry for entry in value if entry not in usual)
    return json.dumps(value, default=_members, ensure_ascii=False)


def _members(value: Any) -> dict[str, Any]:
    held = ((each.name, getattr(value, each.name), each.default) for each in fields(value))
    return {name: member for name, member, default in held if member != default}
