"""The values that schema.go.j2 prints."""

from collections.abc import Iterable
from dataclasses import dataclass

from providergen.emit.terraform import planning
from providergen.emit.terraform.framework import JSON_TYPE, RESOURCE, VALUES, attr_type, is_nested
from providergen.emit.terraform.packages import Package
from providergen.emit.terraform.syntax import quote
from providergen.emit.terraform.validators import validators
from providergen.model import Attribute, Flag, Type, Variant

_FLAGS = {
    Flag.REQUIRED: ("Required",),
    Flag.OPTIONAL: ("Optional",),
    Flag.OPTIONAL_COMPUTED: ("Optional", "Computed"),
    Flag.COMPUTED: ("Computed",),
}


@dataclass(slots=True, kw_only=True)
class SchemaAttribute:
    """Every string is Go."""

    name: str
    kind: str
    value: str
    description: str | None
    deprecated: bool
    custom_type: str | None
    element_type: str | None
    flags: tuple[str, ...]
    default: str | None
    validators: list[str]
    variants: tuple[Variant, ...]
    modifiers: list[str]
    members: list["SchemaAttribute"] | None


def members(package: Package) -> list[SchemaAttribute]:
    return _prepared(package.attributes, planning.Position() if package.kind is RESOURCE else None)


def _prepared(
    attributes: Iterable[Attribute], position: planning.Position | None
) -> list[SchemaAttribute]:
    """Only a resource is planned, so only its attributes have a position."""
    return [
        SchemaAttribute(
            name=quote(a.name),
            kind=_kind(a),
            value=VALUES[a.type],
            description=quote(a.description) if a.description else None,
            deprecated=a.deprecated,
            custom_type=JSON_TYPE if a.type is Type.JSON else None,
            element_type=attr_type(a.elements) if a.elements and not is_nested(a) else None,
            flags=_FLAGS[a.flag]
            + (("Sensitive",) if a.sensitive else ())
            + (("WriteOnly",) if a.write_only_for else ()),
            default=planning.default(a) if position else None,
            validators=validators(a) if a.flag.is_settable else [],
            variants=a.variants if a.flag.is_settable else (),
            modifiers=planning.modifiers(a, position) if position else [],
            members=_members(a, position) if is_nested(a) else None,
        )
        for a in attributes
    ]


def _members(holder: Attribute, position: planning.Position | None) -> list[SchemaAttribute]:
    return _prepared(holder.attributes, position.inside(holder) if position else None)


def _kind(attribute: Attribute) -> str:
    if attribute.type is Type.OBJECT:
        return "SingleNested"
    return VALUES[attribute.type] + ("Nested" if is_nested(attribute) else "")
