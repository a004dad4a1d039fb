"""The model's resources and values as the Go caller reads them."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from typing import Any

from providergen.emit.terraform.descriptions import ATTRIBUTE_SETTINGS, own_fields, with_text
from providergen.emit.terraform.literals import fields_in_go
from providergen.model import Argument, Attribute, Provider, Resource, Type
from providergen.values.samples.nesting import Values
from providergen.version import VERSION


def nested(by_path: Mapping[str, Any]) -> Values:
    """From values by the attributes' dotted paths."""
    values: Values = {}
    for path, value in by_path.items():
        *above, name = path.split(".")
        holder = values
        for step in above:
            holder = holder.setdefault(step, {})
        holder[name] = value
    return values


def provider_description(provider: Provider) -> dict[str, Any]:
    return {
        "Endpoint": provider.endpoint,
        "Servers": provider.servers,
        "Auth": _plain(provider.auth),
        "Settings": [{"Attribute": a, "Variable": v} for a, v in provider.environment.items()],
        "Variables": provider.further_variables,
        "UserAgent": f"providergen/{VERSION}",
    }


def description(resource: Resource) -> dict[str, Any]:
    parts = {
        **resource.operations,
        "Identity": resource.identity,
        "Updates": resource.updates,
        "BeforeDelete": resource.before_delete,
        "List": resource.listing,
        "Parent": resource.parent_read,
        "Job": resource.job_read,
        "Pings": resource.pings,
        "Wire": resource.wire,
        "States": resource.states,
        "Attributes": resource.attributes,
    }
    return {name: _plain(part) for name, part in parts.items()}


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, Attribute):
        own = {name: _plain(member) for name, member in own_fields(value).items() if member}
        return own | _struct(value, ATTRIBUTE_SETTINGS) | {"Members": _plain(value.attributes)}
    if isinstance(value, Argument):
        value = with_text(value)
    return _struct(value, None) if is_dataclass(value) else value


def _struct(value: Any, only: tuple[str, ...] | None) -> dict[str, Any]:
    kind: type = type(value)
    found = {}
    for name, declared in fields_in_go(kind, only):
        given = getattr(value, declared.name)
        if given or (given is not None and declared.default is None):
            found[name] = json.dumps(given) if declared.metadata.get("is_json") else _plain(given)
    return found


def with_json(attributes: Sequence[Attribute], values: Any, convert: Callable[[Any], Any]) -> Any:
    """The values, with `convert` applied to each one of type `json`."""
    if not isinstance(values, dict):
        return values

    def converted(attribute: Attribute, layers: tuple[Type, ...], value: Any) -> Any:
        kind, inner = layers[0], layers[1:]
        if value is None:
            return None
        if kind is Type.JSON:
            return convert(value)
        if kind is Type.OBJECT:
            return with_json(attribute.attributes, value, convert)
        if inner and isinstance(value, dict):
            return {key: converted(attribute, inner, member) for key, member in value.items()}
        if inner and isinstance(value, list):
            return [converted(attribute, inner, member) for member in value]
        return value

    known = (a for a in attributes if a.name in values)
    return {a.name: converted(a, (a.type, *a.elements), values[a.name]) for a in known}
