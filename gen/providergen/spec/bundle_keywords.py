"""The keywords of one schema that hold no other schema, as a version of OpenAPI spells them."""

import json
from typing import Any

from providergen.spec import keywords
from providergen.spec.definition import Definition
from providergen.spec.forms import Form
from providergen.spec.keywords import Kind, Mark
from providergen.spec.leniency import is_true, sequence, text

_TEXTS = ("title", "description", "format", "pattern")
_COUNTS = ("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties")
_MARKS = (Mark.READ_ONLY, Mark.WRITE_ONLY, Mark.DEPRECATED, Mark.UNIQUE)


def plain_keywords(definition: Definition, is_modern: bool) -> dict[str, Any]:
    """`is_modern` asks for OpenAPI 3.1. A keyword whose value is of no use is left out."""
    data, form = definition.data, Form((definition,))
    kinds = keywords.kinds(form)
    named = sorted(kinds - {Kind.NULL})
    kind = named[0] if len(named) == 1 else Kind.ANY
    nullable = keywords.allows_null(form)
    found = _type(data, named, nullable, is_modern)
    found |= {key: text(data[key]) for key in _TEXTS if text(data.get(key))}
    if data.get("type") == "file":
        found["format"] = "binary"
    found |= {mark.value: True for mark in _MARKS if mark in keywords.marks(form)}
    for key in _COUNTS:
        count = keywords.as_kind(data.get(key), Kind.INTEGER)
        if isinstance(count, int) and count >= 0:
            found[key] = count
    found |= _limits(data, is_modern)
    listed = keywords.enum(form)
    values = [keywords.as_kind(value, kind) for value in listed] if kind.is_scalar else listed
    if values and None not in values and kind not in (Kind.ARRAY, Kind.OBJECT):
        found["enum"] = _unique(values) + ([None] if nullable else [])
    default = keywords.as_kind(data.get("default"), kind) if kind.is_scalar else data.get("default")
    if _fits(default, kind) and default in found.get("enum", [default]):
        found["default"] = default
    kept = ("example", "examples") if is_modern else ("example",)
    extras = (key for key in data if key in kept or key.startswith("x-"))
    return found | {key: data[key] for key in extras if not holds_ref(data[key])}


def holds_ref(value: Any) -> bool:
    if isinstance(value, dict):
        return "$ref" in value or any(map(holds_ref, value.values()))
    return any(map(holds_ref, sequence(value)))


def _unique(values: list[Any]) -> list[Any]:
    found: dict[object, Any] = {}
    for value in values:
        is_scalar = not isinstance(value, dict | list)
        found.setdefault((value,) if is_scalar else json.dumps(value, sort_keys=True), value)
    return list(found.values())


def _type(
    data: dict[str, Any], named: list[Kind], nullable: bool, is_modern: bool
) -> dict[str, Any]:
    names = [kind.value for kind in named] if "type" in data and Kind.ANY not in named else []
    if is_modern:
        names += ["null"] if nullable and (names or not named) else []
        return {"type": names[0] if len(names) == 1 else names} if names else {}
    found: dict[str, Any] = {"type": names[0]} if len(names) == 1 else {}
    return found | ({"nullable": True} if nullable else {})


def _limits(data: dict[str, Any], is_modern: bool) -> dict[str, Any]:
    found: dict[str, Any] = {}
    step = keywords.as_kind(data.get("multipleOf"), Kind.NUMBER)
    if isinstance(step, int | float) and step > 0:
        found["multipleOf"] = step
    for plain, exclusive in (("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")):
        limit, beyond = (keywords.as_kind(data.get(k), Kind.NUMBER) for k in (plain, exclusive))
        beyond = limit if is_true(data.get(exclusive)) else beyond
        if beyond is not None:
            found |= {exclusive: beyond} if is_modern else {plain: beyond, exclusive: True}
        elif limit is not None:
            found[plain] = limit
    return found


def _fits(default: Any, kind: Kind) -> bool:
    holder = {Kind.ARRAY: list, Kind.OBJECT: dict}.get(kind, object)
    return default is not None and isinstance(default, holder) and not holds_ref(default)
