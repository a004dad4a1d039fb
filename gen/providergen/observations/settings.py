"""The settings that observations may hold. Each has the config's own name and shape."""

from typing import TypeVar

from pydantic import ValidationError

from providergen.config.resource_keys import StateEntry
from providergen.config.section import Section
from providergen.config.wire_keys import AttributeKeys, OperationKeys, PathSteps, Ways, WireKeys
from providergen.document import Place
from providergen.findings import suggestion
from providergen.model import Attribute, Operation, Wire
from providergen.model.settings import ObservedFor, observable

T = TypeVar("T", bound=Section)


class ObservedCall(Section):
    """One of the spec's operations, without the keys that could send the call elsewhere."""

    method: str
    path: str


class ObservedUpdate(ObservedCall):
    takes: tuple[str, ...] = ()


class ResourceSettings(OperationKeys, WireKeys):
    aliases: dict[str, str] | None = None
    job_read: ObservedCall | None = None
    list_envelope: PathSteps | None = None
    state: StateEntry | None = None
    update: ObservedUpdate | None = None
    updates: list[ObservedUpdate] | None = None


class FieldSettings(AttributeKeys):
    server_adds: bool | None = None
    unread_keys: list[str] | None = None


class Habits(OperationKeys):
    clear: Ways | None = None
    fills_zeros: bool | None = None
    """A number or a boolean that a create leaves out comes back with a value."""


_OBSERVABLE: dict[type, frozenset[str]] = {
    ResourceSettings: observable(ObservedFor.RESOURCE, Operation, Wire)
    | {"aliases", "job_read", "list_envelope", "state", "update", "updates"},
    FieldSettings: observable(ObservedFor.RESOURCE, Attribute) | {"server_adds", "unread_keys"},
    Habits: observable(ObservedFor.API, Operation, Attribute) | {"fills_zeros"},
}


def validated(kind: type[T], data: object, at: Place) -> T:
    known = sorted(_OBSERVABLE[kind])
    if data is not None and not isinstance(data, dict):
        raise at.error("observations", "expected keys with values.")
    for key in sorted((data or {}).keys() - known):
        hint = suggestion(key, known) or f" The keys here are: {', '.join(known)}."
        raise at.child(key).error("observations", f'unknown key "{key}".{hint}')
    try:
        return kind.model_validate({k: v for k, v in (data or {}).items() if v is not None})
    except ValidationError as error:
        first = error.errors()[0]
        message = f"{first['loc'][0]}: {first['msg']}."
        raise at.child(*first["loc"]).error("observations", message) from error
