"""The values that schema.go.j2 prints."""

from dataclasses import dataclass, replace

from providergen.emit.deprecation import deprecation_message
from providergen.emit.reuse import once_each
from providergen.emit.terraform import planning
from providergen.emit.terraform.framework import (
    ACTION,
    JSON_TYPE,
    RESOURCE,
    VALUES,
    attr_type,
    is_nested,
)
from providergen.emit.terraform.packages import Package
from providergen.emit.terraform.syntax import quote
from providergen.emit.terraform.validators import is_single_block, of_presence, validators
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
    is_block: bool
    kind: str
    value: str
    description: str | None
    deprecation: str | None
    custom_type: str | None
    element_type: str | None
    flags: tuple[str, ...]
    default: str | None
    validators: list[str]
    variants: tuple[Variant, ...]
    modifiers: list[str]
    members: list["SchemaAttribute"] | None


def members(package: Package) -> list[SchemaAttribute]:
    position = planning.Position() if package.kind is RESOURCE else None
    found = [_member(attribute, position) for attribute in package.attributes]
    return list(map(_in_action, found)) if package.kind is ACTION else found


def blocks(members: list[SchemaAttribute]) -> list[SchemaAttribute]:
    return [member for member in members if member.is_block]


def _in_action(attribute: SchemaAttribute, is_in_secret: bool = False) -> SchemaAttribute:
    """An action has nothing computed or sensitive. A write-only value stays out of the plan."""
    is_secret = is_in_secret or "Sensitive" in attribute.flags
    flags = attribute.flags[:1]
    if attribute.members is None:
        return replace(attribute, flags=(*flags, "WriteOnly") if is_secret else flags)
    inner = [_in_action(member, is_secret) for member in attribute.members]
    return replace(attribute, flags=flags, members=inner)


def _member(
    a: Attribute, position: planning.Position | None, holder: Attribute | None = None
) -> SchemaAttribute:
    depends_on_place = position or (holder and holder.block)
    return _prepared(a, position, holder) if depends_on_place else _unplanned(a)


@once_each
def _unplanned(attribute: Attribute) -> SchemaAttribute:
    return _prepared(attribute, None)


def _prepared(
    a: Attribute, position: planning.Position | None, holder: Attribute | None = None
) -> SchemaAttribute:
    """Only a resource is planned, so only its attributes have a position."""
    # A block cannot be sensitive, so its members are.
    if holder and holder.block and holder.sensitive:
        a = replace(a, sensitive=True)
    flag = (
        Flag.OPTIONAL if a.flag is Flag.REQUIRED and holder and is_single_block(holder) else a.flag
    )
    marks = (("Sensitive",) if a.sensitive else ()) + (("WriteOnly",) if a.write_only_for else ())
    checks = validators(a) if flag.is_settable else []
    if flag.is_settable and (a.block or a.wrapped_in):
        checks += of_presence(a, flag is Flag.REQUIRED)
    inner = position.inside(a) if position and is_nested(a) else None
    return SchemaAttribute(
        name=quote(a.name),
        is_block=a.block,
        kind=_kind(a),
        value=VALUES[a.wrapped_in or a.type],
        description=quote(a.description) if a.description else None,
        deprecation=quote(deprecation_message(a)) if a.deprecated else None,
        custom_type=JSON_TYPE if a.type is Type.JSON else None,
        element_type=attr_type(a.elements) if a.elements and not is_nested(a) else None,
        flags=() if a.block else _FLAGS[flag] + marks,
        # In a set, the framework can put a default in the place of a configured value.
        default=planning.default(a) if position and not position.in_set else None,
        validators=checks,
        variants=a.variants if flag.is_settable else (),
        modifiers=planning.modifiers(a, position) if position else [],
        members=[_member(m, inner, a) for m in a.attributes] if is_nested(a) else None,
    )


def _kind(attribute: Attribute) -> str:
    outer = attribute.wrapped_in or attribute.type
    if outer is Type.OBJECT:
        return "SingleNested"
    return VALUES[outer] + ("Nested" if is_nested(attribute) else "")
