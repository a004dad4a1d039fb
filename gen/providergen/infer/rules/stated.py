"""What the spec states"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.spec import Mark


@rule(Question.SETTER)
def read_only(field: Field) -> Evidence | None:
    """`readOnly` makes a field computed, unless a request's own schema has it without the mark, it
    is the id of a reference, or actions change it."""
    requests = [side for side in (field.create, field.update) if side] or field.sides.values()
    places = [field.read_only_in(side) for side in requests]
    if places and all(places) and places[0] and not field.calls:
        return Evidence(Claim.SERVER_SETS, Strength.STATED, places[0], "It is marked read-only.")
    return None


@rule(Question.SETTER)
def marked_as_input(field: Field) -> Evidence | None:
    """A field that is write-only or create-only is an input."""
    if field.sent and not field.sent.marked(Mark.READ_ONLY):
        for mark, label in ((Mark.WRITE_ONLY, "write-only"), (Mark.CREATE_ONLY, "create-only")):
            if at := field.sent.marked(mark):
                return Evidence(Claim.USER_SETS, Strength.STATED, at, f"It is marked {label}.")
    return None


@rule(Question.SETTER)
def parameter(field: Field) -> Evidence | None:
    """The field is a parameter that is needed before any response could supply it."""
    if field.binding and field.is_parameter:
        taken = field.binding.parameter
        message = f'It fills the {taken.location} parameter "{taken.name}".'
        return Evidence(Claim.USER_SETS, Strength.STATED, taken.at, message)
    return None


@rule(Question.NEED)
def required_parameter(field: Field) -> Evidence | None:
    """A parameter is required unless it has a default or the spec lets callers leave it out."""
    if not field.binding or not field.is_parameter:
        return None
    taken = field.binding.parameter
    if not taken.required:
        return Evidence(Claim.OPTIONAL, Strength.STATED, taken.at, "The parameter is optional.")
    return Evidence(Claim.REQUIRED, Strength.STATED, taken.at, "The parameter is required.")


@rule(Question.NEED)
def required_list(field: Field) -> Evidence | None:
    """The request's `required` list decides. A response's list never makes an input required."""
    sent, holder = field.sent, field.holder
    if not sent or not holder or field.is_parameter or field.is_for_update_alone:
        return None
    if (
        sent.required
        and field.parent
        and (field.parent.is_whole_resource or field.parent.may_refer_by)
    ):
        return None
    if sent.required and sent.schema.default is not None:
        message = "It is required but has a default, which is sent when it is unset."
        return Evidence(Claim.OPTIONAL, Strength.STATED, sent.schema.place_of("default"), message)
    if sent.required and sent.schema.is_nullable:
        return Evidence(Claim.OPTIONAL, Strength.STATED, sent.at, "It is required but may be null.")
    if sent.required:
        return Evidence(Claim.REQUIRED, Strength.STATED, sent.required, "The request requires it.")
    if holder.lists_required:
        message = "The request lists what it requires, and does not always require this."
        return Evidence(Claim.OPTIONAL, Strength.STATED, holder.place_of("required"), message)
    return None


@rule(Question.NEED)
def default_makes_optional(field: Field) -> Evidence | None:
    """A field with a default, or that may be null, need not be set."""
    sent = field.sent
    if sent and not sent.required and not field.is_parameter:
        if sent.schema.has_default:
            at = sent.schema.place_of("default")
            return Evidence(Claim.OPTIONAL, Strength.STATED, at, "It has a default.")
        if sent.schema.is_nullable:
            return Evidence(Claim.OPTIONAL, Strength.STRUCTURE, sent.at, "It may be null.")
    return None


@rule(Question.FILL)
def default(field: Field) -> Evidence | None:
    """The create states a default that is not just an empty value."""
    schema = field.create.schema if field.create else None
    if schema and schema.has_default and not schema.has_empty_default:
        at = schema.place_of("default")
        return Evidence(Claim.SERVER_FILLS, Strength.STATED, at, "It has a default.")
    return None


@rule(Question.FILL)
def marked_as_filled(field: Field) -> Evidence | None:
    """The spec marks an input as one that the server fills in."""
    if at := field.marked(Mark.FILLED_IN):
        return Evidence(Claim.SERVER_FILLS, Strength.STATED, at, "It is marked as computed.")
    return None


@rule(Question.CHANGE)
def create_only(field: Field) -> Evidence | None:
    """The spec marks the field as settable only at creation."""
    if at := field.marked(Mark.CREATE_ONLY):
        return Evidence(Claim.REPLACES, Strength.STATED, at, "It is marked create-only.")
    return None


@rule(Question.SECRECY)
def marked_secret(field: Field) -> Evidence | None:
    """The spec marks the field as a secret, or gives it the format `password`."""
    at = field.marked(Mark.SECRET)
    element = field.shape.schema.element if not at and field.shape.elements else None
    if element:
        at = element.marked(Mark.SECRET)
    return Evidence(Claim.SECRET, Strength.STATED, at, "It is marked secret.") if at else None
