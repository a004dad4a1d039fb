"""References to other resources"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule


def _is_identifier(field: Field) -> bool:
    reference = field.parent.reference if field.parent else None
    return reference is not None and field.key == (reference.identifier,)


@rule(Question.SETTER)
def member_of_reference(field: Field) -> Evidence | None:
    """Of another resource, users give the identifier and what requests require or send. With
    no example to show that, it is a guess."""
    parent, sent = field.parent, field.sent
    if not parent or not parent.reference or not sent:
        return None
    if _is_identifier(field):
        message = "It identifies the resource that this object refers to."
        return Evidence(Claim.USER_SETS, Strength.STRUCTURE, sent.at, message)
    if sent.required or holding([*parent.instances, *field.pooled], field.key):
        return None
    if field.words in (("type",), ("kind",)):
        message = "Many APIs name a resource by its type and its identifier."
        return Evidence(Claim.USER_SETS, Strength.HINT, sent.at, message)
    message = "It describes another resource, which its identifier is enough to name."
    is_shown = bool(parent.instances or field.pooled)
    return Evidence(
        Claim.SERVER_SETS, Strength.STRUCTURE if is_shown else Strength.HINT, sent.at, message
    )


@rule(Question.NEED)
def identifier_of_reference(field: Field) -> Evidence | None:
    """A reference needs its identifier, unless another member can name the resource. With no
    example at this place and no `required` list, that is a guess."""
    if not field.parent or not field.sent or not _is_identifier(field):
        return None
    message, here = "Without it the reference names nothing.", field.parent.instances
    if field.sent.required or (here and len(holding(here, field.key)) == len(here)):
        return Evidence(Claim.REQUIRED, Strength.CONVENTION, field.at, message)
    if not any(member.is_settable for member in field.parent.members if member is not field):
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, message)
    return None
