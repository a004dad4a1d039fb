"""Attachments"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.naming import ID_WORDS


def _names_what_is_attached(field: Field) -> bool:
    lifecycle = field.subject.lifecycle
    is_in_list = bool(lifecycle.stored and lifecycle.stored.array)
    has_no_path = is_in_list and not lifecycle.item_route.is_item and bool(lifecycle.deleted)
    is_by_array = bool(lifecycle.created and lifecycle.created.array)
    is_id = field.is_top and bool(field.create) and field.name in ID_WORDS
    return has_no_path and is_by_array and is_id


@rule(Question.SETTER)
def id_of_attached(field: Field) -> Evidence | None:
    """The resource attaches an existing object to a list, so the user gives that object's id."""
    if _names_what_is_attached(field):
        return Evidence(Claim.USER_SETS, Strength.STRUCTURE, field.at, "It says what to attach.")
    return None


@rule(Question.SETTER)
def id_that_no_response_gives(field: Field) -> Evidence | None:
    """The create requires an id and returns none, and there is no read, so the id is an attached
    object's."""
    lifecycle, sent = field.subject.lifecycle, field.create
    if not sent or not sent.required or not field.is_top or field.name not in ID_WORDS:
        return None
    has_own_read = lifecycle.stored and not lifecycle.stored.array
    if has_own_read or "reply" in field.sides or lifecycle.first.returns_location:
        return None
    return Evidence(Claim.USER_SETS, Strength.STRUCTURE, sent.required, "It says what to attach.")


@rule(Question.FILL)
def id_of_attached_is_found(field: Field) -> Evidence | None:
    """The user identifies the attached object in another way, so its id comes from the list."""
    if _names_what_is_attached(field):
        return Evidence(Claim.SERVER_FILLS, Strength.STRUCTURE, field.at, "The list always has it.")
    return None
