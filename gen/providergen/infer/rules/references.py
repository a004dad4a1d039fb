"""References to other resources"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength, rule
from providergen.infer.examples import holding
from providergen.infer.fields import Field


def _is_identifier(field: Field) -> bool:
    reference = field.parent.reference if field.parent else None
    return reference is not None and field.key == (reference.identifier,)


@rule(Question.SETTER)
def member_of_reference(field: Field) -> Evidence | None:
    """Of another resource, users give the identifier and what requests require or send."""
    parent, sent = field.parent, field.sent
    if not parent or not parent.reference or not sent:
        return None
    if _is_identifier(field):
        message = "It identifies the resource that this object refers to."
        return Evidence(Claim.USER_SETS, Strength.STRUCTURE, sent.at, message)
    if sent.required or holding(parent.instances, field.key):
        return None
    message = "It describes another resource, which its identifier is enough to name."
    return Evidence(Claim.SERVER_SETS, Strength.STRUCTURE, sent.at, message)


@rule(Question.NEED)
def identifier_of_reference(field: Field) -> Evidence | None:
    """A reference needs its identifier, unless another member can name the resource."""
    if not field.parent or not _is_identifier(field):
        return None
    instances = field.parent.instances
    is_alone = not any(f.is_settable for f in field.parent.members if f is not field)
    if is_alone or (instances and len(holding(instances, field.key)) == len(instances)):
        message = "Without it the reference names nothing."
        return Evidence(Claim.REQUIRED, Strength.CONVENTION, field.at, message)
    return None
