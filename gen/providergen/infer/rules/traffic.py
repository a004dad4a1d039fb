"""What recorded traffic shows"""

from providergen.config.observations import Fact
from providergen.document import Place
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.model import Type
from providergen.spec import Mark


def _saw(field: Field, *facts: Fact) -> Place | None:
    observations, create = field.subject.survey.observations, field.subject.lifecycle.create
    if observations is None or not field.sent or field.is_parameter:
        return None
    return next(filter(None, (observations.saw(create, field.wire_path, f) for f in facts)), None)


@rule(Question.SETTER)
def seen_accepted(field: Field) -> Evidence | None:
    """A value that was sent came back. Against `readOnly`, only an update that changed it counts,
    since a create may have sent what the server would have chosen."""
    weaker = () if field.marked(Mark.READ_ONLY) else (Fact.ACCEPTED, Fact.NORMALISED)
    if at := _saw(field, Fact.UPDATED, *weaker):
        return Evidence(
            Claim.USER_SETS, Strength.TRAFFIC, at, "The API kept a value that was sent."
        )
    return None


@rule(Question.SETTER)
def seen_ignored(field: Field) -> Evidence | None:
    """The server put its own value in a field of a shared schema, and a create can do without
    it."""
    at = _saw(field, Fact.IGNORED)
    if not at or not field.is_dual_role or _saw(field, Fact.UPDATED):
        return None
    if field.create and field.create.required and not _saw(field, Fact.OMITTED):
        return None
    message = "The API ignored the value that was sent, and returned its own."
    return Evidence(Claim.SERVER_SETS, Strength.TRAFFIC, at, message)


@rule(Question.NEED)
def seen_omitted(field: Field) -> Evidence | None:
    """A create succeeded without the field."""
    if at := _saw(field, Fact.OMITTED):
        return Evidence(Claim.OPTIONAL, Strength.TRAFFIC, at, "A create succeeded without it.")
    return None


@rule(Question.FILL)
def seen_filled_in(field: Field) -> Evidence | None:
    """A create left the field out, and it came back with a value."""
    if at := _saw(field, Fact.FILLED_IN):
        message = "A create left it out, and the API filled it in."
        return Evidence(Claim.SERVER_FILLS, Strength.TRAFFIC, at, message)
    return None


@rule(Question.FILL)
def seen_left_empty(field: Field) -> Evidence | None:
    """The field stayed empty when it was left out, or no read shows it. That says nothing of a
    boolean or a number, where `false` or 0 may be what the server fills in."""
    if field.is_identifier:
        return None
    has_zero = field.shape.type in (Type.BOOLEAN, Type.INTEGER, Type.NUMBER)
    if not has_zero and (at := _saw(field, Fact.LEFT_EMPTY)):
        message = "A create left it out, and it stayed empty."
        return Evidence(Claim.SERVER_LEAVES, Strength.TRAFFIC, at, message)
    if at := _saw(field, Fact.NEVER_RETURNED):
        return Evidence(Claim.SERVER_LEAVES, Strength.TRAFFIC, at, "The API never returned it.")
    return None


@rule(Question.CHANGE)
def seen_updated(field: Field) -> Evidence | None:
    """An update changed the field."""
    at = _saw(field, Fact.UPDATED)
    if at and (field.update or field.subject.patch):
        return Evidence(Claim.UPDATES, Strength.TRAFFIC, at, "An update changed it.")
    return None


@rule(Question.CHANGE)
def seen_fixed(field: Field) -> Evidence | None:
    """A create set the field, and a read after an update still showed the old value."""
    at = _saw(field, Fact.UPDATE_IGNORED)
    if at and _saw(field, Fact.ACCEPTED, Fact.NORMALISED):
        message = "A create sets it, but an update left it unchanged."
        return Evidence(Claim.REPLACES, Strength.TRAFFIC, at, message)
    return None
