"""Names and formats"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.model import Type
from providergen.naming import ID_WORDS, fold, is_id
from providergen.vocabulary.fields import (
    BOOKKEEPING_FIELD,
    FREE_TEXT_FIELDS,
    OUTCOME_FIELD,
    POSTAL_FIELD,
    SELF_LINK_FIELDS,
)
from providergen.vocabulary.states import PROGRESS_VALUE


def _name(field: Field) -> str:
    return "_".join(field.words)


def is_free_text(field: Field) -> bool:
    return not FREE_TEXT_FIELDS.isdisjoint(field.words[-1:])


def is_named_like_an_id(field: Field) -> bool:
    own_number = field.parent is not None and field.words == (*field.parent.key[-1:], "number")
    return own_number or is_id(field.wire_name)


def _is_resources_name(field: Field) -> bool:
    if not field.is_top or not field.create or field.shape.type is not Type.STRING:
        return False
    kind = fold(field.wire_name).removesuffix("name")
    is_own = fold(field.subject.noun).endswith(kind)
    return field.words == ("title",) or (fold(field.wire_name).endswith("name") and is_own)


def _is_bookkeeping(field: Field) -> bool:
    """Inside an object, a URN or a required link is how users point at something else."""
    name = _name(field)
    if name in ("urn", "arn"):
        return field.is_top
    if name in SELF_LINK_FIELDS:
        return field.is_top or not (field.sent and field.sent.required)
    return field.shape.type is not Type.BOOLEAN and bool(BOOKKEEPING_FIELD.fullmatch(name))


def is_server_owned(field: Field) -> bool:
    return (field.is_top and _name(field) in ID_WORDS) or _is_bookkeeping(field)


@rule(Question.SETTER)
def assigned_identifier(field: Field) -> Evidence | None:
    """The resource's own id, in a shared schema, is assigned by the server."""
    if not field.is_dual_role or not field.is_top or field.is_parameter:
        return None
    if is_id(field.wire_name) and (field.is_identifier or len(field.words) == 1):
        message = "It is the resource's own id, in a schema that responses use too."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, field.at, message)
    return None


@rule(Question.SETTER)
def bookkeeping_name(field: Field) -> Evidence | None:
    """In a shared schema, timestamps, authors and links to itself belong to the server."""
    if field.is_dual_role and _is_bookkeeping(field) and not field.names_another_resource:
        message = "Servers own fields with this name."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, field.at, message)
    return None


@rule(Question.SETTER)
def repeated_identifier(field: Field) -> Evidence | None:
    """The update's body repeats the id in its path, which the create does not take."""
    if (
        field.is_identifier
        and field.is_for_update_alone
        and not field.is_parameter
        and is_named_like_an_id(field)
    ):
        message = "The server assigns it, and the update only repeats it."
        return Evidence(Claim.SERVER_SETS, Strength.STRUCTURE, field.at, message)
    return None


def is_status(field: Field) -> bool:
    """By its name. The `state` of a postal address is not."""
    siblings = field.parent.members if field.parent else []
    if field.words == ("state",) and any(POSTAL_FIELD.fullmatch(_name(f)) for f in siblings):
        return False
    return bool(OUTCOME_FIELD.fullmatch(_name(field)))


@rule(Question.SETTER)
def outcome_name(field: Field) -> Evidence | None:
    """In a shared schema, the server usually sets a count or the resource's status. A status enum
    must have a value such as `pending` or `failed`."""
    if not field.is_dual_role or not field.is_top or not is_status(field):
        return None
    choices = [str(value).lower() for value in field.shape.schema.enum]
    if choices and not any(map(PROGRESS_VALUE.search, choices)):
        return None
    message = "A field with this name usually reports what the server did."
    return Evidence(Claim.SERVER_SETS, Strength.HINT, field.at, message)


@rule(Question.FILL)
def status_is_filled(field: Field) -> Evidence | None:
    """In a shared schema, the server may fill in a status."""
    is_assumed = field.answers[Question.SETTER].strength is Strength.FALLBACK
    if is_assumed and field.shape.type.is_scalar and is_status(field):
        message = "A server usually gives a field with this name a value."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, field.at, message)
    return None


@rule(Question.SETTER)
def time_of_last_event(field: Field) -> Evidence | None:
    """The server sets a returned `date-time` named `last_...`, even if a request's schema has
    it."""
    sent = field.sent
    if not sent or sent.required or not field.returned or field.words[:1] != ("last",):
        return None
    if sent.schema.format == "date-time":
        message = "It records when something last happened."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, field.at, message)
    return None


@rule(Question.NEED)
def name_is_needed(field: Field) -> Evidence | None:
    """A create with no `required` list usually needs the name, unless users also give an
    identifier."""
    if not _is_resources_name(field) or not field.parent:
        return None
    own_id = fold(field.subject.noun) + "id"
    inputs = (f for f in field.parent.members if f is not field and f.create and f.is_settable)
    if any(f.is_identifier or fold(f.wire_name) == own_id for f in inputs):
        return None
    return Evidence(Claim.REQUIRED, Strength.HINT, field.at, "Most APIs need a name.")


@rule(Question.FILL)
def name_is_generated(field: Field) -> Evidence | None:
    """A server that lets users omit the resource's name usually makes one up."""
    if _is_resources_name(field) and field.returned and not field.returned.schema.is_nullable:
        message = "A server usually makes up a name that is omitted."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, field.at, message)
    return None
