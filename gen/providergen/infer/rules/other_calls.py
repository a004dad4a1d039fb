"""Fields that other calls change"""

from providergen.graph import endings
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.model import Type
from providergen.naming import snake
from providergen.vocabulary.actions import DELETED_FIELD, VERSION_WORDS


@rule(Question.FILL)
def switched_by_actions(field: Field) -> Evidence | None:
    """Two actions, such as `.../activate` and `.../deactivate`, switch the field, so it always has
    one of their values."""
    if field.calls and field.calls[0].sets is not None:
        message = "It always has one of the values that its actions give it."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, field.calls[0].at, message)
    return None


@rule(Question.NEED)
def marks_an_element(field: Field) -> Evidence | None:
    """The field says whether an element of a list is written or deleted. The provider sets it."""
    marked = field.parent.marked_list if field.parent else None
    if marked and field.key == marked.marker.key:
        message = "The provider gives it, to say what becomes of the element."
        return Evidence(Claim.OPTIONAL, Strength.STATED, marked.marker.at, message)
    return None


@rule(Question.SETTER)
def reports_deletion(field: Field) -> Evidence | None:
    """In a shared schema, a switch named `deleted` is the server's. So is the field that shows a
    deleting action, such as `.../archive`, to have been done."""
    lifecycle = field.subject.lifecycle
    if not field.is_top or not field.is_dual_role:
        return None
    end = endings.end_state(lifecycle.delete, lifecycle) if lifecycle.delete else None
    is_named = field.shape.type is Type.BOOLEAN and DELETED_FIELD.fullmatch(snake(field.wire_name))
    if is_named or (end and end[0].key == field.key):
        message = "It says whether the object has been deleted."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, field.at, message)
    return None


@rule(Question.SETTER)
def quoted_version(field: Field) -> Evidence | None:
    """A write has to quote the field in a header or the query, to show that it has read the latest
    version."""
    binding = field.binding
    if not binding or binding.is_own or not field.is_top or not field.is_dual_role:
        return None
    if set(binding.steps) <= {"update", "delete"} and not VERSION_WORDS.isdisjoint(field.words):
        message = "A write quotes the value that the last read gave."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, binding.parameter.at, message)
    return None
