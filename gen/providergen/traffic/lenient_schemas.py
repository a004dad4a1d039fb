"""Rewrites bundled schemas so that a validator reads them as servers do."""

from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]
_HOME = "#/components/schemas/"
_CHOICES = ("oneOf", "anyOf", "discriminator")


def relax_components(schemas: dict[str, Json]) -> None:
    def rank(name: str) -> tuple[bool, bool]:
        """Unions first, and of those the ones that inherit nothing."""
        return schemas[name].keys().isdisjoint(_CHOICES), "allOf" in schemas[name]

    for name in sorted(schemas, key=rank):
        _untie(name, schemas)
    for schema in schemas.values():
        relax(schema)


def relax(schema: Json) -> Json:
    """Variants may overlap, and a tag narrows the choice."""
    for keyword in ("properties", "patternProperties"):
        for member in schema.get(keyword, {}).values():
            relax(member)
    for part in (*map(schema.get, ("items", "additionalProperties")), *_parts(schema)):
        if isinstance(part, dict):
            relax(part)
    discriminator = schema.pop("discriminator", {})
    variants = schema.pop("oneOf", None)
    if variants:
        tagged = [_tagged(variant, discriminator) for variant in variants]
        schema["allOf"] = [*schema.get("allOf", ()), {"anyOf": tagged}]
    return schema


def _parts(schema: Json) -> Iterator[Json]:
    """The schemas that apply to the same value."""
    yield from (part for key in ("allOf", "oneOf", "anyOf") for part in schema.get(key, ()))
    yield from [schema["not"]] if "not" in schema else []


def _untie(name: str, schemas: dict[str, Json]) -> None:
    """A variant often inherits from the union that lists it, which a validator would follow for
    ever. It is made to inherit from the union's own members."""
    union, base = schemas[name], f"{name}:base"
    waiting, seen = [union], set()
    while waiting:
        schema = waiting.pop()
        waiting += _parts(schema)
        target = schema.get("$ref", "").removeprefix(_HOME)
        if target == name:
            schema["$ref"] = _HOME + base
        elif target and target not in seen:
            seen.add(target)
            waiting.append(schemas[target])
        if target == name and base not in schemas:
            shared = {key: value for key, value in union.items() if key not in _CHOICES}
            schemas[base] = shared if len(shared) < len(union) else {}
            _untie(base, schemas)


def _tagged(variant: Json, discriminator: Json) -> Json:
    mapping = discriminator.get("mapping", {})
    tags = [tag for tag, ref in mapping.items() if ref == variant.get("$ref")]
    if not tags:
        return variant
    return {"allOf": [variant, {"properties": {discriminator["propertyName"]: {"enum": tags}}}]}
