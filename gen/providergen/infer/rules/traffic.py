"""What the server was seen to do"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.infer.rules.names import is_server_owned, is_status, time_of_last_event
from providergen.naming import is_id
from providergen.observations.records import Fact
from providergen.spec import Mark


def _saw(field: Field, *facts: Fact) -> Fact | None:
    seen = field.facts
    if not seen or field.is_parameter:
        return None
    # Clients send back what they have read, so that shows nothing of an id or a status.
    is_written = bool(seen & {Fact.ACCEPTED, Fact.UPDATED}) and may_be_written(field)
    if not field.sent and not is_written:
        return None
    return next((fact for fact in facts if fact in seen), None)


def may_be_written(field: Field) -> bool:
    """For a field that no request declares."""
    if (
        not field.is_top
        or field.binding
        or "read" not in field.sides
        or field.marked(Mark.READ_ONLY)
    ):
        return False
    is_the_servers = is_server_owned(field) or is_status(field) or time_of_last_event(field)
    return not is_the_servers and not is_id(field.wire_name)


def _seen(
    field: Field, fact: Fact, claim: Claim, message: str, strength: Strength = Strength.TRAFFIC
) -> Evidence | None:
    observations, create = field.subject.context.observations, field.subject.lifecycle.create
    if not observations or not (at := observations.saw(create, field.wire_path, fact)):
        return None
    cited = observations.cited(create, field.wire_path, fact)
    return Evidence(claim, strength, at, f"{message} {cited}")


@rule(Question.SETTER)
def seen_accepted(field: Field) -> Evidence | None:
    """A value that was sent came back. To overrule `readOnly`, an update must have changed it."""
    weaker = () if field.marked(Mark.READ_ONLY) else (Fact.ACCEPTED, Fact.NORMALISED)
    if fact := _saw(field, Fact.UPDATED, *weaker):
        return _seen(field, fact, Claim.USER_SETS, "The API kept a value that was sent.")
    return None


@rule(Question.SETTER)
def seen_needed(field: Field) -> Evidence | None:
    """A create was refused without the field, so it is an input."""
    if fact := _saw(field, Fact.REQUIRED):
        return _seen(field, fact, Claim.USER_SETS, "A create needs it.")
    return None


@rule(Question.SETTER)
def seen_unreturned(field: Field) -> Evidence | None:
    """A create took the field or its holder, and no read shows that, so it is an input."""
    if not field.sent or is_server_owned(field):
        return None
    # An object in it may be another resource's, which users should not create in this way.
    holders = () if field.shape.objects else field.ancestors[:-1]
    for part in (field, *holders):
        if fact := _saw(part, Fact.NEVER_RETURNED):
            what = "it" if part is field else part.path
            message = f"The API took {what}, and never returned it."
            return _seen(part, fact, Claim.USER_SETS, message, Strength.CONVENTION)
    return None


@rule(Question.SETTER)
def seen_ignored(field: Field) -> Evidence | None:
    """The server replaced the value of a field in a shared schema, and a create does not need
    it."""
    fact = _saw(field, Fact.IGNORED)
    if not fact or not field.is_dual_role or _saw(field, Fact.UPDATED):
        return None
    if field.create and field.create.required and not _saw(field, Fact.OMITTED):
        return None
    message = "The API ignored the value that was sent, and returned its own."
    return _seen(field, fact, Claim.SERVER_SETS, message)


@rule(Question.NEED)
def seen_omitted(field: Field) -> Evidence | None:
    """A create succeeded without the field."""
    if fact := _saw(field, Fact.OMITTED):
        return _seen(field, fact, Claim.OPTIONAL, "A create succeeded without it.")
    return None


@rule(Question.NEED)
def seen_required(field: Field) -> Evidence | None:
    """A create was refused without the field, and succeeded with it."""
    if fact := _saw(field, Fact.REQUIRED):
        return _seen(field, fact, Claim.REQUIRED, "A create without it was refused.")
    return None


@rule(Question.FILL)
def seen_filled_in(field: Field) -> Evidence | None:
    """A create left the field out, and it came back with a value, even 0 or false."""
    if fact := _saw(field, Fact.FILLED_IN, Fact.FILLED_WITH_ZERO):
        message = "A create left it out, and the API filled it in."
        return _seen(field, fact, Claim.SERVER_FILLS, message)
    return None


@rule(Question.FILL)
def seen_left_empty(field: Field) -> Evidence | None:
    """The field stayed empty when it was left out, or no read shows it. For a boolean or a number,
    only null counts as empty."""
    if field.is_identifier or _saw(field, Fact.FILLED_IN, Fact.FILLED_WITH_ZERO):
        return None
    if fact := _saw(field, Fact.LEFT_NULL if field.shape.type.has_zero else Fact.LEFT_EMPTY):
        return _seen(field, fact, Claim.SERVER_LEAVES, "A create left it out, and it stayed empty.")
    if fact := _saw(field, Fact.NEVER_RETURNED):
        return _seen(field, fact, Claim.SERVER_LEAVES, "The API never returned it.")
    return None


@rule(Question.FILL)
def habit_of_zeros(field: Field) -> Evidence | None:
    """The server filled in omitted numbers and booleans on every probed resource, so it may here
    too."""
    seen = field.subject.context.observations
    if not seen or not seen.habits.fills_zeros or not field.shape.type.has_zero:
        return None
    if not field.is_top or not field.sent or not field.subject.lifecycle.create:
        return None
    message = "The resources that were tried fill in every number and boolean."
    at = seen.document.root.child("habits", "fills_zeros")
    return Evidence(Claim.SERVER_FILLS, Strength.HINT, at, message)


@rule(Question.CHANGE)
def seen_updated(field: Field) -> Evidence | None:
    """An update changed the field."""
    fact = _saw(field, Fact.UPDATED)
    holder = field.parent if field.top.update and not field.is_top else None
    is_in_free_form = holder is not None and "update" not in holder.shape.objects
    if fact and (field.update or is_in_free_form or field.subject.patch or not field.sent):
        return _seen(field, fact, Claim.UPDATES, "An update changed it.")
    return None


@rule(Question.CHANGE)
def seen_fixed(field: Field) -> Evidence | None:
    """A create set the field, and an update ignored or refused a change to it."""
    fact = _saw(field, Fact.UPDATE_IGNORED, Fact.UPDATE_REFUSED)
    is_unshown = fact is Fact.UPDATE_REFUSED and _saw(field, Fact.NEVER_RETURNED)
    if not fact or not (is_unshown or _saw(field, Fact.ACCEPTED, Fact.NORMALISED)):
        return None
    outcome = "left it unchanged" if fact is Fact.UPDATE_IGNORED else "may not change it"
    return _seen(field, fact, Claim.REPLACES, f"A create sets it, but an update {outcome}.")
