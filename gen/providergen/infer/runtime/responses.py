"""How a field's value comes back, by the config's word or a recording's."""

from providergen.config import Override
from providergen.config.observations import Fact
from providergen.infer.fields import Field
from providergen.infer.patterns import go_pattern
from providergen.model import Echo, Type

_EXACT = Echo()
_SUITED = {
    "normalize": ("a string, or a collection of strings", {Type.STRING}),
    "unordered": ("a list", {Type.LIST}),
    "server_adds": ("a collection or json", {Type.LIST, Type.SET, Type.MAP, Type.JSON}),
    "unread_keys": ("a map or json", {Type.MAP, Type.JSON}),
}


def observed(field: Field, fact: Fact) -> bool:
    recorded, create = field.subject.survey.observations, field.subject.lifecycle.create
    return recorded is not None and fact in recorded.facts(create, field.wire_path)


def is_read_back(field: Field) -> bool:
    if field.override and field.override.read_back is not None:
        return field.override.read_back
    return field.is_read_back and not observed(field, Fact.NEVER_RETURNED)


def is_returned_once(field: Field) -> bool:
    """Only the create's reply declares it, although the read returns what holds it."""
    holder = field.parent.shape.objects if field.parent else {}
    return "reply" in field.sides and "read" not in field.sides and "read" in holder


def echo_of(field: Field) -> Echo:
    seen = observed(field, Fact.NORMALISED)
    unordered = field.shape.type is Type.LIST and (seen or field.shape.schema.is_unordered)
    if not (field.override or seen or unordered):
        return _EXACT
    override = field.override or Override()
    _check_types(field, override)
    respelt = seen and _leaf(field) is Type.STRING
    normalize = override.normalize
    return Echo(
        any_case=normalize.case if normalize else respelt,
        any_whitespace=normalize.whitespace if normalize else respelt,
        strip=_pattern(field, normalize.strip) if normalize and normalize.strip else "",
        unordered=unordered if override.unordered is None else override.unordered,
        server_adds=bool(override.server_adds),
        unread_keys=tuple(override.unread_keys),
    )


def _leaf(field: Field) -> Type:
    return (field.shape.type, *field.shape.elements)[-1]


def _check_types(field: Field, override: Override) -> None:
    for key, (wanted, types) in _SUITED.items():
        actual = _leaf(field) if key == "normalize" else field.shape.type
        if getattr(override, key) and actual not in types and field.override_at:
            message = f"{key} is for {wanted}, and {field.path} is of type {field.shape.type}."
            raise field.override_at.child(key).error("config", message)


def _pattern(field: Field, written: str) -> str:
    if (pattern := go_pattern(written)) is None:
        at = (field.override_at or field.at).child("normalize", "strip")
        raise at.error("config", f'Go cannot run the pattern "{written}".')
    return pattern
