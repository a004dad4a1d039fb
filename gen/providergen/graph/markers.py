"""Lists that a request changes element by element, each with a mark such as `change: DELETE`."""

from typing import NamedTuple

from providergen.naming import ID_WORDS, fold, singular, words
from providergen.spec import Kind, Property, Scalar, Schema, SpecOperation
from providergen.vocabulary.actions import (
    DELETING_MARKS,
    DELETING_SWITCHES,
    MARKER_FIELD,
    NAMED_MARK,
    UPSERTING_MARKS,
    WRITING_MARKS,
)


class MarkedList(NamedTuple):
    member: Property
    """The list, in the request."""
    marker: Property
    writes: Scalar | None
    """The marker's value for an element to add or change, if it needs one."""
    deletes: Scalar
    key: tuple[str, ...]
    """The members that say which element is meant."""


def marked_lists(operation: SpecOperation) -> list[MarkedList]:
    request = operation.request
    if not request or request.schema.broken or operation.method not in ("PATCH", "POST"):
        return []
    found = (_marked(member) for member in request.schema.properties.values())
    return [marker for marker in found if marker]


def list_at(operation: SpecOperation, keys: tuple[str, ...] | None) -> MarkedList | None:
    return next(
        (marked_list for marked_list in marked_lists(operation) if marked_list.member.key == keys),
        None,
    )


def only_list_of(operation: SpecOperation, noun: str) -> MarkedList | None:
    """The marked list that a call is for, though its schema may be that of the whole object."""
    said = [singular(word) for word in words(operation.summary or operation.description)]
    for marked in marked_lists(operation):
        is_alone = operation.request and len(operation.request.schema.properties) == 1
        is_named = singular(fold(marked.member.name)) in fold("".join(said))
        if is_alone or (is_named and noun.rpartition("_")[2] not in said):
            return marked
    return None


def _marked(member: Property) -> MarkedList | None:
    if member.schema.broken or member.schema.kind is not Kind.ARRAY or len(member.key) > 1:
        return None
    element = member.schema.element
    if not element or element.broken:
        return None
    for marker in element.properties.values():
        values = _marks(marker)
        key = _key(element) if values else ()
        if values and key:
            return MarkedList(member, marker, *values, key)
    return None


def _marks(marker: Property) -> tuple[Scalar | None, Scalar] | None:
    """The values that write and delete. A rule's `action` has others too, and is no marker."""
    schema = marker.schema
    if schema.broken:
        return None
    if schema.kind is Kind.BOOLEAN:
        is_switch = marker.name[:1] in "_$" and marker.name[1:] in DELETING_SWITCHES
        return (None, True) if is_switch else None
    if schema.kind is not Kind.STRING:
        return None
    values = {str(value).lower(): value for value in schema.enum}
    if not values.keys() <= {*WRITING_MARKS, *DELETING_MARKS}:
        return None
    if not values:
        if not MARKER_FIELD.fullmatch(fold(marker.name)):
            return None
        named = (quoted or capitals for quoted, capitals in NAMED_MARK.findall(schema.description))
        values = {word.lower(): word for word in named}
    # An element that exists is sent like a new one, so the value must serve for both.
    writes = next((values[word] for word in UPSERTING_MARKS if word in values), None)
    deletes = next((values[word] for word in DELETING_MARKS if word in values), None)
    return (writes, deletes) if writes and deletes else None


def _key(element: Schema) -> tuple[str, ...]:
    def required(*names: str) -> list[str]:
        members = (member for name in names for member in element.by_fold.get(name, ()))
        return [member.name for member in members if member.required]

    name = required("name", "key", *ID_WORDS)[:1]
    return (*name, *required("type")) if name else ()
