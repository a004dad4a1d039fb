"""How an object shows that it has been deleted, where the API keeps it."""

from dataclasses import replace

from providergen.graph import endings
from providergen.infer.fields import Field
from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.settings import ResourceDraft, infers
from providergen.model import States, Type, Wire
from providergen.naming import fold, snake
from providergen.vocabulary.actions import DELETED_FIELD
from providergen.vocabulary.states import GONE_STATES, STATE_FIELDS
from providergen.vocabulary.verbs import ENDING_VERBS


def _end_state(draft: ResourceDraft) -> tuple[Field, str] | None:
    """What the delete leaves, if that is an action such as `.../archive`."""
    lifecycle = draft.root.subject.lifecycle
    found = endings.end_state(lifecycle.delete, lifecycle) if lifecycle.delete else None
    if not found:
        return None
    for field in draft.root.members:
        if field.sides.get("read") == found[0] and not field.is_settable:
            return field, found[1]
    return None


def _deleted_state(draft: ResourceDraft) -> tuple[Field, str] | None:
    """A status that reports no progress may still have a value such as DELETED."""
    if not draft.root.subject.lifecycle.create:
        return None
    for field in draft.root.members:
        if (
            fold(field.wire_name) in STATE_FIELDS
            and "read" in field.sides
            and not field.is_settable
        ):
            for value in map(str, field.shape.schema.enum):
                if fold(value) in GONE_STATES:
                    return field, value
    return None


@infers(Wire)
def deleted_mark(draft: ResourceDraft) -> Decision | None:
    if not draft.root.subject.lifecycle.create:
        return None
    end = _end_state(draft)
    if end and end[0].shape.type is Type.BOOLEAN:
        return guess(end[0].name, "The call that deletes it sets this.", end[0].at, [""])
    shown = [f for f in draft.root.members if "read" in f.sides and f.shape.type.is_scalar]
    shown = [field for field in shown if not field.is_settable]
    named = [field for field in shown if DELETED_FIELD.fullmatch(snake(field.wire_name))]
    best = min(named, key=lambda field: field.shape.type is not Type.BOOLEAN, default=None)
    why = "By its name, it says that the object has been deleted."
    return guess(best.name, why, best.at, [""]) if best else None


def note_deleting_action(draft: ResourceDraft) -> None:
    lifecycle = draft.root.subject.lifecycle
    delete = lifecycle.delete
    if not delete or "delete" in draft.choice.entry.model_fields_set or delete.entities:
        return
    if delete.method != "DELETE" and endings.verb_of(delete, lifecycle) in ENDING_VERBS:
        why = "There is no DELETE, and this action seems to end it, which a read has to show."
        draft.note("delete", guess(None, why, delete.at))


def with_end_state(draft: ResourceDraft, states: States | None) -> States | None:
    """An object in the state that its delete leads to has gone."""
    end = _end_state(draft) or (None if states else _deleted_state(draft))
    if (
        not end
        or end[0].shape.type is Type.BOOLEAN
        or "state" in draft.choice.entry.model_fields_set
    ):
        return states
    field, value = end
    states = states or States(field.path)
    if states.attribute != field.path or value in states.gone:
        return states
    result = replace(states, gone=(*states.gone, value))
    why = f"By its name, {value} is the state that a delete leaves."
    draft.note("state", guess(result, why, field.at, [states]), overrules=True)
    return result
