"""References to other resources"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule


def _is_identifier(field: Field) -> bool:
    return field.parent is not None and field.key == (field.parent.referring_member,)


@rule(Question.SETTER)
def member_of_reference(field: Field) -> Evidence | None:
    """In a reference, users set the identifier and whatever requests require or send. The rest is
    computed, as a guess if there is no example."""
    parent, sent = field.parent, field.sent
    if not parent or not parent.referring_member or not sent:
        return None
    if _is_identifier(field):
        message = "It identifies the resource that this object refers to."
        return Evidence(Claim.USER_SETS, Strength.WORDING, sent.at, message)
    if sent.required or holding([*parent.instances, *field.pooled], field.key):
        return None
    if field.names_another_resource:
        message = "Many APIs name a resource by its type and its identifier."
        return Evidence(Claim.USER_SETS, Strength.HINT, sent.at, message)
    message = "It describes another resource, which its identifier is enough to name."
    is_shown = bool(parent.instances or field.pooled)
    return Evidence(
        Claim.SERVER_SETS, Strength.WORDING if is_shown else Strength.HINT, sent.at, message
    )


@rule(Question.NEED)
def identifier_of_reference(field: Field) -> Evidence | None:
    """A reference needs its identifier, unless it has another member that users can set. With no
    `required` list, that is a guess."""
    if not field.parent or not field.sent or not _is_identifier(field):
        return None
    message = "Without it the reference names nothing."
    if field.sent.required:
        return Evidence(Claim.REQUIRED, Strength.CONVENTION, field.at, message)
    if not any(member.is_settable for member in field.parent.members if member is not field):
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, message)
    return None


@rule(Question.FILL)
def id_of_embedded_resource(field: Field) -> Evidence | None:
    """A request may either create or refer to an embedded resource, so its id is optional and
    computed."""
    if field.may_name_another_resource:
        message = "It names an existing resource, or the server assigns it to a new one."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, field.at, message)
    return None
