"""How the values of an attribute nest: in collections, in objects, and in a union's variants."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from providergen.model import Attribute, Type, Variant
from providergen.naming import fold

Values = dict[str, Any]
"""By the name of each attribute."""


@dataclass(frozen=True)
class JsonValue:
    """The value of a `json` attribute."""

    value: Any


class MapValue(dict[str, Any]):
    """Its keys are not attributes."""


def _with_numbered_keys(items: list[Any]) -> MapValue:
    return MapValue({f"key{index or ''}": item for index, item in enumerate(items)})


def in_collections(
    layers: Sequence[Type],
    items: list[Any],
    as_map: Callable[[list[Any]], dict[str, Any]] = _with_numbered_keys,
) -> Any:
    """The outermost layer gets all the items, and each inner layer one. With no layer, the item."""
    if not layers:
        return items[0]
    elements = [in_collections(layers[1:], [item], as_map) for item in items]
    return as_map(elements) if layers[0] is Type.MAP else elements


def members_of_other_variants(variants: Iterable[Variant], chosen: Variant | None) -> set[str]:
    in_any = {name for variant in variants for name in variant.members}
    return in_any - set(chosen.members) if chosen else in_any


def with_attribute_names(attribute: Attribute, sample: Any) -> Any:
    """A sample from the config may have the API's names for its members."""
    if not attribute.attributes or not isinstance(sample, dict | list):
        return sample
    if isinstance(sample, list):
        return [with_attribute_names(attribute, item) for item in sample]
    if attribute.type is Type.MAP:
        return {key: _object(attribute, item) for key, item in sample.items()}
    return _object(attribute, sample)


def _object(attribute: Attribute, sample: Any) -> Any:
    if not isinstance(sample, dict):
        return sample
    members = {}
    for member in attribute.attributes:
        members[fold(member.wire_name or "")] = members[fold(member.name)] = member
    known = ((members[fold(key)], value) for key, value in sample.items() if fold(key) in members)
    return {member.name: with_attribute_names(member, value) for member, value in known}
