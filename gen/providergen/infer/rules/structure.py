"""Which operations carry the field"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength, rule
from providergen.infer.fields import Field
from providergen.infer.rules.names import is_server_owned
from providergen.model import Type
from providergen.spec import Mark

_FREE_TEXT = frozenset({"body", "comment", "comments", "description", "note", "notes", "summary"})


@rule(Question.SETTER)
def only_in_responses(field: Field) -> Evidence | None:
    """No request can carry the field, so the server sets it."""
    if field.sent or field.is_parameter:
        return None
    message = "Only responses carry it." if field.sides else "The server supplies it."
    return Evidence(Claim.SERVER_SETS, Strength.STRUCTURE, field.at, message)


@rule(Question.SETTER)
def in_request_schema(field: Field) -> Evidence | None:
    """A schema that no response uses declares the field, so it is there to be sent."""
    if field.sent and not field.is_dual_role:
        message = "A schema that only requests use declares it."
        return Evidence(Claim.USER_SETS, Strength.STRUCTURE, field.sent.at, message)
    return None


@rule(Question.SETTER)
def not_among_read_only(field: Field) -> Evidence | None:
    """A shared schema marks other members `readOnly`, and leaves this one unmarked."""
    if not field.is_dual_role or not field.holder or field.marked(Mark.READ_ONLY):
        return None
    marks = (member.marked(Mark.READ_ONLY) for member in field.holder.properties.values())
    if at := next(filter(None, marks), None):
        message = "Its schema marks other members read-only, and not this one."
        return Evidence(Claim.USER_SETS, Strength.CONVENTION, at, message)
    return None


@rule(Question.SETTER)
def required_in_shared_schema(field: Field) -> Evidence | None:
    """A shared schema requires the field, and its name is not one that servers own."""
    sent = field.sent
    if sent and sent.required and field.is_dual_role:
        if field.is_identifier or is_server_owned(field):
            message = "It is required, but in a schema that also describes responses."
            return Evidence(Claim.USER_SETS, Strength.HINT, sent.required, message)
        return Evidence(
            Claim.USER_SETS, Strength.STRUCTURE, sent.required, "The request requires it."
        )
    return None


@rule(Question.NEED)
def update_only(field: Field) -> Evidence | None:
    """The create does not take the field, so a resource can exist without it."""
    if field.update and not field.create and not field.is_parameter:
        message = "Only the update takes it."
        return Evidence(Claim.OPTIONAL, Strength.STRUCTURE, field.update.at, message)
    return None


@rule(Question.NEED)
def only_input(field: Field) -> Evidence | None:
    """An object has one settable member, so without it there is nothing to send."""
    holder = field.parent
    if (
        holder
        and holder.parent
        and field.shape.type.is_scalar
        and field.shape.type is not Type.BOOLEAN
    ):
        if [member for member in holder.members if member.is_settable] == [field]:
            message = "It is the only member of its object that users set."
            return Evidence(Claim.REQUIRED, Strength.HINT, field.at, message)
    return None


@rule(Question.FILL)
def always_returned(field: Field) -> Evidence | None:
    """A request may omit a scalar that the response requires and does not allow to be null."""
    read, sent = field.sides.get("read"), field.sent
    if not read or not sent or not read.required or read.schema.is_nullable:
        return None
    if not field.shape.type.is_scalar or _FREE_TEXT.intersection(field.words[-1:]):
        return None
    if read.marked(Mark.WRITE_ONLY) or "read" in field.shape.conflicts:
        return None
    message = "The request may omit it, yet the response always has it."
    return Evidence(Claim.SERVER_FILLS, Strength.STRUCTURE, read.required, message)


@rule(Question.FILL)
def identifier_is_filled(field: Field) -> Evidence | None:
    """Every resource has an identifier, so the server supplies one that the user omits."""
    if field.slot and field.slot.is_own and field.subject.lifecycle.create:
        message = "It identifies the resource, so it always has a value."
        return Evidence(Claim.SERVER_FILLS, Strength.STRUCTURE, field.slot.parameter.at, message)
    return None
