"""Examples"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength, rule
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.spec import Example

# Fewer than this show what an author happened to type, not what the API does.
_ENOUGH = 2


def _pooled(field: Field) -> list[Example]:
    """Every object of the field's schema that any request's example sends."""
    pool = field.subject.survey.examples.sent
    return pool.get(field.sent.declared_in, []) if field.sent else []


@rule(Question.SETTER)
def sent_in_example(field: Field) -> Evidence | None:
    """An example of a request sends the field."""
    if not field.is_dual_role or not field.parent:
        return None
    if found := holding(field.parent.instances, field.key) or holding(_pooled(field), field.key):
        at = found[0].at.child(*field.key)
        return Evidence(Claim.USER_SETS, Strength.CONVENTION, at, "A request's example sends it.")
    return None


@rule(Question.SETTER)
def never_sent(field: Field) -> Evidence | None:
    """Requests' examples never send a field of a shared schema."""
    if not field.is_dual_role or not field.sent:
        return None
    sent = _pooled(field)
    if len(sent) < _ENOUGH or holding(sent, field.key):
        return None
    returned = holding(
        field.subject.survey.examples.returned.get(field.sent.declared_in, []), field.key
    )
    if not returned:
        return None
    message = f"Responses' examples show it, and none of {len(sent)} requests' examples does."
    return Evidence(Claim.SERVER_SETS, Strength.HINT, returned[0].at.child(*field.key), message)


@rule(Question.NEED)
def always_sent(field: Field) -> Evidence | None:
    """A request has no `required` list, and all its examples send the field."""
    if not field.create or not field.holder or field.holder.lists_required:
        return None
    sent = _pooled(field)
    if len(sent) < _ENOUGH or len(holding(sent, field.key)) < len(sent):
        return None
    message = f"The request has no required list, and all {len(sent)} of its examples send this."
    return Evidence(Claim.REQUIRED, Strength.HINT, sent[0].at.child(*field.key), message)


@rule(Question.NEED)
def omitted_in_example(field: Field) -> Evidence | None:
    """An example of the create leaves the field out."""
    if not field.create or not field.parent:
        return None
    instances = field.parent.instances
    without = next((e for e in instances if not holding([e], field.key)), None)
    if without and not field.create.required:
        message = "An example of the create leaves it out."
        return Evidence(Claim.OPTIONAL, Strength.CONVENTION, without.at, message)
    return None
