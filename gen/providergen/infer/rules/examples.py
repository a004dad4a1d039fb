"""Examples"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.infer.rules.names import is_free_text, is_named_like_an_id
from providergen.model import Type
from providergen.naming import ID_WORDS, fold, is_id

# A few examples show what an author happened to type, not what the API does.
# benchmarks/rules.py chooses these numbers from the corpus.
MIN_EXAMPLES_FOR_COMPUTED = 8
MIN_EXAMPLES_FOR_COMPUTED_OWN_ID = 3
MIN_EXAMPLES_FOR_COMPUTED_UNSEEN_ID = 100
MIN_EXAMPLES_FOR_REQUIRED = 12
MIN_EXAMPLES_FOR_REQUIRED_MEMBER = 8

_MIN_EXAMPLES_FOR_FILLED = 8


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
    """Responses' examples show the field, and none of eight or more request examples does. An
    object's own id needs three examples, and an id that no response shows needs a hundred."""
    if not field.is_dual_role or not field.sent or not field.parent:
        return None
    sent = field.pooled
    if not sent or holding(sent, field.key):
        return None
    returned = field.parent.shown if len(sent) >= MIN_EXAMPLES_FOR_COMPUTED else []
    if fold(field.wire_name) in ID_WORDS and len(sent) >= MIN_EXAMPLES_FOR_COMPUTED_OWN_ID:
        returned = field.subject.context.examples.returned(field.sent.declared_in)
    if shown := holding(returned, field.key):
        message = f"Responses' examples show it, and none of {len(sent)} in requests does."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, shown[0].at.child(*field.key), message)
    if is_id(field.wire_name) and len(sent) >= MIN_EXAMPLES_FOR_COMPUTED_UNSEEN_ID:
        message = f"It is an id that none of {len(sent)} examples in requests sends."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, sent[0].at, message)
    return None


@rule(Question.FILL)
def unsent_id_is_filled(field: Field) -> Evidence | None:
    """None of eight or more examples sends this id, so the server may fill it in."""
    if not field.is_dual_role or not is_named_like_an_id(field):
        return None
    sent = field.pooled
    if len(sent) < _MIN_EXAMPLES_FOR_FILLED or holding(sent, field.key):
        return None
    message = f"It is an id that none of {len(sent)} examples in requests sends."
    return Evidence(Claim.SERVER_FILLS, Strength.HINT, sent[0].at, message)


def _has_no_stand_in(field: Field) -> bool:
    """An enum may have a default, another member may do for an id, and an object may be empty."""
    shape = field.shape
    return not shape.schema.enum and not is_id(field.wire_name) and shape.type is not Type.OBJECT


@rule(Question.NEED)
def always_sent(field: Field) -> Evidence | None:
    """There is no `required` list, and every example sends the field: at least twelve for the body,
    or eight for a nested object. Booleans, free text and elements of optional lists do not count.
    In an optional object, nor do enums, ids and objects."""
    holder = field.parent
    # What holds for the schema elsewhere may not hold at a place with no example of its own.
    if not holder or not holder.instances or not field.holder or field.holder.lists_required:
        return None
    if field.shape.type is Type.BOOLEAN or is_free_text(field) or not field.create:
        return None
    is_in_optional = not field.is_top and not holder.says(Question.NEED, Claim.REQUIRED)
    if is_in_optional and (holder.shape.type.is_collection or not _has_no_stand_in(field)):
        return None
    sent = holder.instances if field.is_top else field.pooled
    least = MIN_EXAMPLES_FOR_REQUIRED if field.is_top else MIN_EXAMPLES_FOR_REQUIRED_MEMBER
    if len(sent) < least or len(holding(sent, field.key)) < len(sent):
        return None
    message = f"There is no required list, and all {len(sent)} examples send it."
    return Evidence(Claim.REQUIRED, Strength.HINT, sent[0].at.child(*field.key), message)


@rule(Question.NEED)
def key_of_its_object(field: Field) -> Evidence | None:
    """The member identifies its object, as `account.account_number` does, and the create's examples
    send no other."""
    holder = field.parent
    if not holder or field.is_top or not field.create or not holder.instances:
        return None
    if field.words not in [("number",), *((*holder.words, key) for key in (*ID_WORDS, "number"))]:
        return None
    if any(list(example.value) != [field.wire_name] for example in holder.instances):
        return None
    message = f"It says which {holder.name} is meant, and examples send nothing else."
    return Evidence(Claim.REQUIRED, Strength.HINT, holder.instances[0].at, message)


@rule(Question.NEED)
def omitted_in_example(field: Field) -> Evidence | None:
    """An example of the create leaves the field out."""
    if not field.create or not field.parent or field.create.required:
        return None
    if without := next((e for e in field.parent.instances if not holding([e], field.key)), None):
        message = "An example of the create leaves it out."
        return Evidence(Claim.OPTIONAL, Strength.CONVENTION, without.at, message)
    return None
