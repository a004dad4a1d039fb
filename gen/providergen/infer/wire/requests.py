"""Which requests carry a field, and what becomes of a change that none of them can make."""

from providergen.infer.evidence import Claim, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rules.later_inputs import set_later
from providergen.infer.wire.responses import observed
from providergen.infer.wire.settings import ResourceDraft
from providergen.model import Checks, Flag, Type
from providergen.naming import ID_WORDS
from providergen.observations.records import Fact
from providergen.spec import Mark
from providergen.spec.properties import is_json_api


def requests_of(field: Field, draft: ResourceDraft) -> tuple[str, ...]:
    """Which of `create` and `update` send it."""
    if not field.is_settable or not field.sides or not field.subject.lifecycle.create:
        return tuple(s for s in ("create", "update") if s in field.sides and field.is_settable)
    if draft.is_taken_elsewhere(field):
        return tuple(step for step in ("create", "update") if step in field.sides)
    above = requests_of(field.parent, draft) if field.parent and field.parent.sides else None
    if not field.sent and field.is_parameter:
        return ()
    # Where no request declares it, the config or a recording has made it an input.
    is_undeclared = not field.sent and not set_later(field)
    is_created = field.create or (is_undeclared and (above is None or "create" in above))
    is_updated = field.update or (_is_updated(field) and (above is None or "update" in above))
    if is_updated and observed(field, Fact.CREATE_IGNORED) and field.flag is not Flag.REQUIRED:
        # The engine sends it in an update, straight after the create.
        is_created = False
    steps = {"create": is_created, "update": is_updated and not on_change(field, draft)}
    named = field.override.wire_names or {} if field.override else {}
    return tuple(step for step, is_sent in steps.items() if is_sent or step in named)


def _is_updated(field: Field) -> bool:
    """For a field that the update's schema does not name."""
    if not field.subject.lifecycle.update or not field.says(Question.CHANGE, Claim.UPDATES):
        return field.is_in_collection and field.subject.patch is not None
    holder = field.parent.shape.objects.get("update") if field.parent else None
    return not holder or not field.sent or field.answers[Question.CHANGE].strength > Strength.STATED


def on_change(field: Field, draft: ResourceDraft) -> str | None:
    """`store` or `refuse`, for an input that neither replaces nor goes in an update."""
    if not field.subject.lifecycle.create or not field.sides or field.update:
        return None
    if not field.is_settable or not field.says(Question.CHANGE, Claim.UPDATES):
        return None
    if draft.is_taken_elsewhere(field):
        return None
    answer = field.answers[Question.CHANGE]
    if answer.evidence[0].on_change == "refuse" or not field.subject.lifecycle.update:
        return "refuse"
    proposed = {evidence.on_change for evidence in answer.evidence}
    if "refuse" in proposed and answer.strength is Strength.CONFIG:
        return "refuse"
    if "store" in proposed and not observed(field, Fact.UPDATED):
        return "store"
    return None


def is_null_when_unset(field: Field) -> bool:
    """The create requires its key, and takes null for a value."""
    create = field.create
    is_optional = field.is_settable and field.flag is not Flag.REQUIRED
    return (
        create is not None and is_optional and bool(create.required) and create.schema.is_nullable
    )


def is_in_every_update(field: Field) -> bool:
    """An update is refused without it, or cannot tell which variant is meant."""
    update = field.update
    holder = field.parent.shape.objects.get("update") if field.parent else None
    if update and holder and update.key == ("id",) and is_json_api(holder.declared):
        return True  # The standard requires it, whatever the spec says.
    updated = field.subject.lifecycle.updated
    is_own_id = field.is_top and (field.is_identifier or field.name in ID_WORDS)
    is_unaddressed = field.binding and field.binding.is_own and "update" not in field.binding.steps
    if update and is_own_id and updated and (updated.array or is_unaddressed):
        return True  # Nothing else says which object is meant.
    if not update or not holder or update.marked(Mark.READ_ONLY):
        return False
    return bool(update.required) or any(update.key in v.values for v in holder.variants)


def allows_empty(field: Field, checks: Checks) -> bool:
    update = field.update or field.create
    if not update:
        return False
    if field.shape.type is Type.OBJECT:
        return not any(member.required for member in update.schema.properties.values())
    if field.shape.type is Type.STRING and update.schema.format not in ("", "password"):
        return False
    if checks.enum:
        return "" in checks.enum or 0 in checks.enum
    return not checks.pattern and (checks.minimum or 0) <= 0 <= (checks.maximum or 0)
