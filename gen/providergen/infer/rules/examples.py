"""Examples"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.infer.rules.names import is_free_text, is_named_like_an_id
from providergen.model import Type
from providergen.spec import Example

# A few examples show what an author happened to type, not what the API does.
_TO_DOUBT = 3
_TO_REQUIRE = 4
_PLENTY = 8
_NEARLY_ALL = 0.9


@rule(Question.SETTER)
def sent_in_example(field: Field) -> Evidence | None:
    """An example of any request sends a field of a shared schema."""
    if not field.is_dual_role or not field.parent:
        return None
    if found := holding(field.parent.instances, field.key) or holding(field.pooled, field.key):
        at = found[0].at.child(*field.key)
        return Evidence(Claim.USER_SETS, Strength.CONVENTION, at, "A request's example sends it.")
    return None


@rule(Question.SETTER)
def never_sent(field: Field) -> Evidence | None:
    """Eight or more examples send a shared schema without this field, which is an id or which
    responses' examples show."""
    if not field.is_dual_role or not field.sent or not field.parent:
        return None
    sent = field.pooled
    if len(sent) < _PLENTY or holding(sent, field.key):
        return None
    # What holds for the schema may not hold at a place that has few examples of its own.
    is_well_shown = len(field.parent.instances) >= _PLENTY
    pool = field.subject.survey.examples
    returned = pool.returned(field.sent.declared_in) if is_well_shown else field.parent.shown
    if shown := holding(returned, field.key):
        message = f"Responses' examples show it, and none of {len(sent)} in requests does."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, shown[0].at.child(*field.key), message)
    if is_named_like_an_id(field):
        message = f"It is an id that none of {len(sent)} examples in requests sends."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, sent[0].at, message)
    return None


def _is_mostly_sent(field: Field, sent: list[Example], least: int, share: float = 1) -> bool:
    if field.shape.type is Type.BOOLEAN or is_free_text(field) or not field.create:
        return False
    return len(holding(sent, field.key)) >= max(least, share * len(sent))


@rule(Question.NEED)
def always_sent(field: Field) -> Evidence | None:
    """An object has no `required` list, and all its examples send the field: two or more of the
    create's body, or four or more of a nested object. In a required object, nine in ten do. The
    elements of an optional list do not count, since one example can hold many."""
    holder = field.parent
    # What holds for the schema elsewhere may not hold at a place with no example of its own.
    if not holder or not holder.instances or not field.holder or field.holder.lists_required:
        return None
    is_required = holder.says(Question.NEED, Claim.REQUIRED)
    if holder.shape.type.is_collection and not is_required:
        return None
    sent, least = (holder.instances, 2) if field.is_top else (field.pooled, _TO_REQUIRE)
    if not _is_mostly_sent(field, sent, least, _NEARLY_ALL if is_required else 1):
        return None
    showing = holding(sent, field.key)
    message = f"There is no required list, and {len(showing)} of {len(sent)} examples send it."
    return Evidence(Claim.REQUIRED, Strength.HINT, showing[0].at.child(*field.key), message)


@rule(Question.NEED)
def unlisted_but_always_sent(field: Field) -> Evidence | None:
    """A `required` list leaves out a field that all of three or more examples send. It stays
    optional, but the list may be incomplete."""
    sent, holder = field.create, field.holder
    if not sent or not holder or not holder.lists_required or sent.required:
        return None
    if sent.schema.has_default or not _is_mostly_sent(field, field.pooled, _TO_DOUBT):
        return None
    message = f"The required list leaves it out, yet all {len(field.pooled)} examples send it."
    return Evidence(Claim.OPTIONAL, Strength.HINT, field.pooled[0].at.child(*field.key), message)


@rule(Question.NEED)
def omitted_in_example(field: Field) -> Evidence | None:
    """An example of the create leaves the field out."""
    if not field.create or not field.parent or field.create.required:
        return None
    if without := next((e for e in field.parent.instances if not holding([e], field.key)), None):
        message = "An example of the create leaves it out."
        return Evidence(Claim.OPTIONAL, Strength.CONVENTION, without.at, message)
    return None
