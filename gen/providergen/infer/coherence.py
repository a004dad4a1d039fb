"""The last pass: makes each subtree one that Terraform can plan without endless changes.

The provider plans a block itself, so there the config may ask for what an attribute cannot have.
"""

from providergen.infer.blocks import is_block
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field, descendants
from providergen.model import Flag, Type


def make_coherent(root: Field) -> None:
    fields = descendants(root)
    for field in reversed(fields):
        _compute_what_has_no_input(field)
    for field in fields:
        if field.binding and field.binding.parameter.required and not field.is_parameter:
            _require_holders(field)
    for field in (field for field in fields if field.is_settable):
        if field.parent and field.parent is not root:
            _follow_holder(field, field.parent)
        if field.flag is Flag.OPTIONAL_COMPUTED:
            _leave_null_if_a_member_is_not_computed(field)
    for field in fields:
        if field.shape.type is Type.SET and field.override_at:
            _check_set(field)


def _is_configured(field: Field, question: Question) -> bool:
    return question in field.answers and field.answers[question].strength is Strength.CONFIG


def _compute_what_has_no_input(field: Field) -> None:
    if not field.members or not field.is_settable or any(m.is_settable for m in field.members):
        return
    if _is_configured(field, Question.SETTER):
        return
    weakest = min(member.answers[Question.SETTER].strength for member in field.members)
    message = "The server sets every one of its members."
    strength = min(weakest, Strength.STRUCTURE)
    evidence = Evidence(Claim.SERVER_SETS, strength, field.at, message, "no_settable_member")
    field.overrule(Question.SETTER, evidence)
    for question in (Question.NEED, Question.FILL, Question.CHANGE):
        field.answers.pop(question, None)


def _require_holders(field: Field) -> None:
    """An object that a configuration omits stays null in state, with the address inside it."""
    for holder in field.ancestors[:-1]:
        if holder.flag is Flag.OPTIONAL and not _is_configured(holder, Question.NEED):
            message = f"State must have it, since calls take its {field.name}."
            evidence = Evidence(Claim.REQUIRED, Strength.STRUCTURE, field.at, message)
            holder.overrule(Question.NEED, evidence._replace(rule="holds_the_address"))


def _follow_holder(field: Field, holder: Field) -> None:
    is_free = _is_configured(field, Question.FILL) and is_block(holder)
    if holder.flag is Flag.OPTIONAL_COMPUTED and field.flag is Flag.OPTIONAL and not is_free:
        above = holder.answers[Question.FILL].evidence[0]
        message = "The server fills in the object that holds it."
        field.overrule(Question.FILL, above._replace(message=message, rule="in_filled_object"))
    if Question.CHANGE not in holder.answers:
        return
    above = holder.answers[Question.CHANGE].evidence[0]
    if above.claim is Claim.REPLACES and not field.says(Question.CHANGE, Claim.REPLACES):
        if _is_configured(field, Question.CHANGE) and field.override_at:
            message = f"{field.path} cannot update in place while {holder.path} replaces."
            raise field.config_error(f"{message} Override that too.")
        message = "Any change to the object that holds it replaces the resource."
        field.overrule(Question.CHANGE, above._replace(message=message, rule="in_fixed_object"))


def _leave_null_if_a_member_is_not_computed(field: Field) -> None:
    """Terraform plans null for ever over an unset Optional+Computed object with such a member."""
    member = next(filter(_cannot_be_computed, descendants(field)), None)
    if member is None or (_is_configured(field, Question.FILL) and is_block(field)):
        return
    if _is_configured(field, Question.FILL) and field.override_at:
        message = f"{field.path} cannot be optional_computed while {member.path} is {member.flag}."
        raise field.config_error(message)
    message, rule = "It has a required member", "has_required_member"
    if member.flag is Flag.OPTIONAL:
        message, rule = f"The config makes its {member.name} optional", "has_optional_member"
    message += ", so it must stay null when unset."
    evidence = Evidence(Claim.SERVER_LEAVES, Strength.STRUCTURE, member.at, message, rule)
    field.overrule(Question.FILL, evidence)


def _cannot_be_computed(member: Field) -> bool:
    if member.flag is Flag.OPTIONAL and member.parent and not is_block(member.parent):
        return _is_configured(member, Question.FILL) and member.override_at is not None
    return member.flag is Flag.REQUIRED


def _check_set(field: Field) -> None:
    computed = next((m for m in descendants(field) if m.flag.is_computed), None)
    if computed and field.is_settable and not is_block(field):
        message = f"{field.path} cannot be a set while {computed.path} is {computed.flag}"
        raise field.config_error(f"{message}: its plans never settle.", "type")
