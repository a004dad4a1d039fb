"""The values that description.go.j2 and provider.go.j2 print."""

import json
from collections.abc import Iterable
from dataclasses import fields, replace
from functools import cache, lru_cache
from typing import Any, NamedTuple

from providergen.emit.reuse import once_each
from providergen.emit.terraform.literals import inline, literal, struct_fields
from providergen.emit.terraform.syntax import exported
from providergen.model import Argument, Attribute, Flag, IdentitySchema, Operation, Resource, Wire
from providergen.model.settings import settings_of

# Go has a field for each step's name.
ATTRIBUTE_SETTINGS = (*(name for name in settings_of(Attribute) if name != "wire_names"), "upload")
_BESIDE_ARGUMENTS = tuple(field.name for field in fields(Operation) if field.name != "arguments")


class DescriptionLine(NamedTuple):
    fields: str
    members: list["DescriptionLine"]


class Call(NamedTuple):
    fields: dict[str, str]
    arguments: list[str]


def described(resource: Resource) -> dict[str, object]:
    operations = {exported(step): op for step, op in resource.operations.items()}
    operations |= {"List": resource.listing, "Parent": resource.parent_read}
    operations |= {"Job": resource.job_read, "BeforeDelete": resource.before_delete}
    return {
        "identity": resource.identity,
        "terraform_identity": _identity(resource.identity_schema),
        "has_list_resource": resource.list_resource,
        "former_names": resource.former_names,
        "operations": {name: _call(op) for name, op in operations.items() if op},
        "updates": list(map(_call, resource.updates)),
        "pings": list(map(_call, resource.pings)),
        "wire": _wire(resource.wire),
        "states": struct_fields(resource.states) if resource.states else None,
        "members": _lines(resource.attributes),
    }


def _identity(schema: IdentitySchema | None) -> str:
    if not schema:
        return ""
    parts = {"Parts": literal(schema.attributes)} if schema.attributes else {}
    return inline({"Version": literal(schema.version)} | parts)


@cache
def usual_wire() -> dict[str, str]:
    """Written once, since its lists of words are long and most resources share them."""
    return struct_fields(Wire())


@cache
def _wire(wire: Wire) -> dict[str, str]:
    usual = usual_wire()
    return {
        name: f"usualWireSettings.{name}" if value == usual.get(name) and "{" in value else value
        for name, value in struct_fields(wire).items()
    }


def _call(operation: Operation) -> Call:
    arguments = [inline(struct_fields(with_text(argument))) for argument in operation.arguments]
    return Call(struct_fields(operation, _BESIDE_ARGUMENTS), arguments)


def with_text(argument: Argument) -> Argument:
    is_text = argument.value is None or isinstance(argument.value, str)
    return argument if is_text else replace(argument, value=json.dumps(argument.value))


def _lines(attributes: Iterable[Attribute]) -> list[DescriptionLine]:
    return list(map(_line, attributes))


@once_each
def _line(attribute: Attribute) -> DescriptionLine:
    return DescriptionLine(_attribute(attribute), _lines(attribute.attributes))


def _attribute(a: Attribute) -> str:
    own, settings = _inline(**own_fields(a)), struct_fields(a, ATTRIBUTE_SETTINGS)
    return f"{own}, {inline(settings)}" if settings else own


def own_fields(a: Attribute) -> dict[str, str | bool | tuple[str, ...] | None]:
    """Those of an api.Attribute that are not settings. A constant is given by its name."""
    on_change = "replace" if a.replace else a.on_change
    has_default = a.default is not None and a.flag is Flag.OPTIONAL_COMPUTED
    return {
        "Name": a.name,
        "Wire": a.wire_name,
        "CreateWire": a.wire_names.get("create"),
        "UpdateWire": a.wire_names.get("update"),
        "ReadWire": a.wire_names.get("read"),
        "Parents": a.wire_parents,
        "Type": exported(a.type),
        "Elements": tuple(map(exported, a.elements)),
        "Flag": exported(a.flag),
        "In": "|".join(map(exported, a.carried_by)),
        "OnChange": exported(on_change) if on_change else None,
        "Default": json.dumps(a.default) if has_default else None,
        "ReadFrom": a.read_from,
        "WriteOnlyFor": a.write_only_for,
        "FormerNames": a.former_names,
        "Sensitive": a.sensitive,
        "Stable": a.stable,
        "IsUnion": bool(a.variants),
        "ReturnedOnce": a.returned_once,
        "AnyCase": a.echo.any_case,
        "AnyWhitespace": a.echo.any_whitespace,
        "Unordered": a.echo.unordered,
        "ServerAdds": a.echo.server_adds,
        "Strip": a.echo.strip,
        "UnreadKeys": a.echo.unread_keys,
    }


@lru_cache(maxsize=4096, typed=True)
def _inline(**values: str | bool | tuple[str, ...] | None) -> str:
    return inline({name: _in_go(name, value) for name, value in values.items() if value})


def _in_go(field: str, value: Any) -> str:
    if field == "Elements":
        return f"[]api.Type{{{', '.join(f'api.{name}' for name in value)}}}"
    if field in ("Type", "Flag", "In", "OnChange"):
        return " | ".join(f"api.{name}" for name in value.split("|"))
    return literal(value)
