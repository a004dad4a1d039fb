"""The values that description.go.j2 and provider.go.j2 print."""

import json
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import NamedTuple

from providergen.emit.terraform.syntax import exported, quote, strings
from providergen.model import Attribute, Auth, Flag, Operation, Resource, States
from providergen.model.attribute import Scalar


class Go(str):
    """An expression, which is printed as it is."""


class Line(NamedTuple):
    fields: str
    members: list["Line"]


class Call(NamedTuple):
    step: str
    fields: dict[str, str]
    arguments: list[str]


def described(resource: Resource) -> dict[str, object]:
    return {
        "identity": resource.identity,
        "operations": [_call(step, op) for step, op in resource.operations.items() if op],
        "states": _states(resource.states) if resource.states else None,
        "members": _lines(resource.attributes),
    }


def scheme(auth: Auth) -> str:
    return _inline(
        Kind=auth.kind,
        In=auth.location,
        Parameter=auth.parameter,
        Prefix=auth.prefix,
        TokenURL=auth.token_url,
        Scopes=auth.scopes,
        Attributes=auth.attributes,
    )


def _call(step: str, operation: Operation) -> Call:
    paging = operation.paging
    fields = _fields(
        Method=operation.method,
        Path=operation.path,
        Encoding=operation.encoding,
        MediaType=operation.media_type,
        RequestEnvelope=operation.request_envelope,
        ResponseEnvelope=operation.response_envelope,
        PatchPaths=operation.patch_paths,
        PagingStyle=paging.style if paging else None,
        PagingParameter=paging.parameter if paging else None,
        ReturnsList=operation.returns_list,
        ReturnsOther=operation.returns_other,
        IfMatch=operation.if_match,
        WholeBody=operation.whole_body,
    )
    arguments = [
        _inline(Name=a.name, In=a.location, Attribute=a.attribute, Value=_text(a.value))
        for a in operation.arguments
    ]
    return Call(exported(step), fields, arguments)


def _states(states: States) -> dict[str, str]:
    return _fields(
        Attribute=states.attribute,
        Pending=states.pending,
        Ready=states.ready,
        Failed=states.failed,
        Gone=states.gone,
    )


def _lines(attributes: Iterable[Attribute]) -> list[Line]:
    return [Line(_attribute(a), _lines(a.attributes)) for a in attributes]


def _attribute(a: Attribute) -> str:
    on_change = "replace" if a.replace else a.on_change
    has_default = a.default is not None and a.flag is Flag.OPTIONAL_COMPUTED
    return _inline(
        Name=a.name,
        Wire=a.wire_name,
        CreateWire=a.wire_names.get("create"),
        UpdateWire=a.wire_names.get("update"),
        Parents=a.wire_parents,
        Type=_constants((a.type,)),
        Elements=Go(f"[]api.Type{{{_constants(a.elements, ', ')}}}") if a.elements else None,
        Flag=_constants((a.flag,)),
        In=_constants(a.carried_by, " | "),
        OnChange=_constants((on_change,)) if on_change else None,
        Default=json.dumps(a.default) if has_default else None,
        ReadFrom=a.read_from,
        WriteOnlyFor=a.write_only_for,
        FormerNames=a.former_names,
        Sensitive=a.sensitive,
        ReturnedOnce=a.returned_once,
        InEveryUpdate=a.in_every_update,
        Nullable=a.nullable,
        ClearedByEmpty=a.cleared_by_empty,
        AnyCase=a.echo.any_case,
        AnyWhitespace=a.echo.any_whitespace,
        Unordered=a.echo.unordered,
        ServerAdds=a.echo.server_adds,
        Strip=a.echo.strip,
        UnreadKeys=a.echo.unread_keys,
    )


@cache
def _constants(names: tuple[str, ...], separator: str = "") -> Go:
    return Go(separator.join(f"api.{exported(str(name))}" for name in names))


def _text(value: Scalar | None) -> str | None:
    return value if value is None or isinstance(value, str) else json.dumps(value)


def _fields(**values: str | bool | tuple[str, ...] | None) -> dict[str, str]:
    """The fields of a struct literal, less those that hold Go's zero value."""
    return {name: _literal(value) for name, value in values.items() if value}


@lru_cache(maxsize=4096, typed=True)
def _inline(**values: str | bool | tuple[str, ...] | None) -> str:
    return ", ".join([f"{name}: {_literal(value)}" for name, value in values.items() if value])


def _literal(value: str | bool | tuple[str, ...]) -> str:
    if isinstance(value, tuple):
        return f"[]string{strings(value)}"
    if isinstance(value, bool):
        return "true"
    return value if isinstance(value, Go) else quote(value)
