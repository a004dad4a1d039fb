"""What a CloudFormation schema states by leaving a property off its lists"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.spec import Mark


def _is_property(field: Field) -> bool:
    return field.subject.is_cloud_control and field.sent is not None


@rule(Question.SETTER)
def not_listed_read_only(field: Field) -> Evidence | None:
    """A property that `readOnlyProperties` does not list is an input."""
    if not _is_property(field) or field.marked(Mark.READ_ONLY):
        return None
    message = "readOnlyProperties does not list it."
    return Evidence(Claim.USER_SETS, Strength.STATED, field.at, message)


@rule(Question.NEED)
def not_listed_required(field: Field) -> Evidence | None:
    """Cloud Control checks a create against the schema, so what that does not require is optional,
    even a name."""
    if not _is_property(field) or (field.sent and field.sent.required):
        return None
    return Evidence(Claim.OPTIONAL, Strength.STATED, field.at, "The schema does not require it.")


@rule(Question.CHANGE)
def not_listed_create_only(field: Field) -> Evidence | None:
    """The update handler changes what `createOnlyProperties` does not list. It is also tried for a
    property that is create-only under conditions, which only the handler knows."""
    if not _is_property(field) or not field.subject.lifecycle.update:
        return None
    if any(holder.marked(Mark.CREATE_ONLY) for holder in (field, *field.ancestors)):
        return None
    if at := field.marked(Mark.SOMETIMES_CREATE_ONLY):
        message = "It is conditionally create-only, so an update is tried, and AWS may refuse it."
        return Evidence(Claim.UPDATES, Strength.STATED, at, message)
    message = "createOnlyProperties does not list it."
    return Evidence(Claim.UPDATES, Strength.STATED, field.at, message)
