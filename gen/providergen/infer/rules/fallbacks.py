"""When nothing else speaks"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule


@rule(Question.SETTER)
def assume_settable(field: Field) -> Evidence:
    """A field of a shared schema stays settable, since a wrong `computed` would block users."""
    message = "Requests and responses share its schema, and nothing says who sets it."
    return Evidence(Claim.USER_SETS, Strength.FALLBACK, field.at, message)


@rule(Question.NEED)
def assume_optional(field: Field) -> Evidence:
    """A request with no `required` list requires nothing."""
    message = "The request has no required list."
    return Evidence(Claim.OPTIONAL, Strength.FALLBACK, (field.holder or field).at, message)


@rule(Question.CHANGE)
def assume_updatable(field: Field) -> Evidence:
    """An update that lists no fields is tried, since a wrong replacement would destroy data."""
    update = field.subject.lifecycle.update
    message = "The update does not say which fields it can change."
    return Evidence(Claim.UPDATES, Strength.FALLBACK, update.at if update else field.at, message)
