"""What a call makes of an object by setting a value, or by changing part of a list."""

from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.model import ListPart, Operation
from providergen.spec.keywords import as_kind
from providergen.traffic.routing import Match
from providergen.verify.stand_in.places import JsonObject, put
from providergen.verify.verified_resource import VerifiedResource


def change_parts(
    body: JsonObject, match: Match, settings: Operation, subject: VerifiedResource
) -> None:
    for name, text in settings.sets.items():
        field = subject.fields[name]
        put(body, field.key, as_kind(text, field.shape.schema.kind))
    for part in (*settings.removes, *settings.adds):
        field = subject.fields[part.attribute]
        stored = list(dig(body, field.key) or [])
        key = _wire_names(field, subject.attributes[field.path].keyed_by or (part.member,))
        for sent in _elements(match, part, settings):
            stored = [element for element in stored if not _is_same(element, sent, key)]
            if part in settings.adds:
                is_typed = isinstance(sent, dict) or not field.shape.schema.element
                stored.append(_unmarked(sent, part) if is_typed else _typed(sent, field))
        put(body, field.key, stored)


def is_marked(element: Any, fields: dict[str, Any]) -> bool:
    return all(dig(element, path.split(".")) == value for path, value in fields.items())


def _elements(match: Match, part: ListPart, settings: Operation) -> list[Any]:
    if part.parameter in match.arguments:
        return [match.arguments[part.parameter]]
    if part.parameter:
        return list(match.call.query.get(part.parameter, ()))
    sent = dig(match.call.sent, (*settings.request_envelope, *filter(None, part.key.split("."))))
    elements = sent if isinstance(sent, list) else [] if sent is None else [sent]
    # Under one key, the marks tell what is added from what is removed.
    others = [other for other in settings.removes if other is not part and other.key == part.key]
    elements = [e for e in elements if not any(is_marked(e, other.fields) for other in others)]
    return [element for element in elements if is_marked(element, part.fields)]


def _wire_names(field: Field, names: tuple[str, ...]) -> list[str]:
    return [member.wire_name for member in field.members if member.name in names]


def _is_same(stored: Any, sent: Any, key: list[str]) -> bool:
    if not isinstance(stored, dict):
        return str(stored) == str(sent)
    if not isinstance(sent, dict):
        return any(str(stored.get(name)) == str(sent) for name in key)
    return all(stored.get(name) == sent.get(name) for name in key or sent)


def _unmarked(element: Any, part: ListPart) -> Any:
    if not isinstance(element, dict):
        return element
    return {name: value for name, value in element.items() if name not in part.fields}


def _typed(value: Any, field: Field) -> Any:
    """A parameter carries only text."""
    element = field.shape.schema.element
    typed = as_kind(value, element.kind) if element else None
    return value if typed is None else typed
