"""What a delete needs first, such as that the object is disabled."""

from typing import Any, NamedTuple

from providergen.config import ResourceEntry
from providergen.infer.calls.switches import actions_among
from providergen.infer.evidence import Claim, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rules.configured import UNEXPLAINED
from providergen.infer.selection import operation_at
from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.requests import requests_of
from providergen.infer.wire.settings import ResourceDraft
from providergen.infer.wire.stated_calls import stated_values
from providergen.model import Answer, Type
from providergen.naming import fold, words
from providergen.spec import Operation
from providergen.vocabulary.actions import (
    IDLE_SWITCHES,
    PROTECTED,
    SAYS_FIRST,
    STILL_WORKING,
    SWITCH_FILLER,
    VERB_OF_STATE,
    WORKING_SWITCHES,
)

_REFUSALS = (400, 403, 405, 409, 412, 422)


class FirstCall(NamedTuple):
    operation: Operation
    sets: dict[str, str]
    after: tuple[Answer, ...]
    fields: dict[str, Any]


def before_delete(draft: ResourceDraft) -> Decision | None:
    """Its value is a FirstCall. What is inferred is done only once the API has refused a delete."""
    entry, lifecycle = draft.choice.entry, draft.root.subject.lifecycle
    if isinstance(entry, ResourceEntry) and "before_delete" in entry.model_fields_set:
        return _stated(draft, entry)
    delete = lifecycle.delete
    if not delete or not lifecycle.stored or lifecycle.shared_list:
        return None
    verbs = _verbs_needed(delete)
    switches = [found for field in draft.root.members if (found := _switch_off(draft, field))]
    if len(switches) == 1 and verbs <= {"deactivate", "disable"}:
        field, operation, value = switches[0]
        after = Answer(_REFUSALS, () if verbs else STILL_WORKING, PROTECTED)
        said = "The spec says" if verbs else "A refusal may say"
        why = f"{said} that it must be switched off before it is deleted."
        return guess(FirstCall(operation, {field.name: value}, (after,), {}), why, delete.at)
    for action in actions_among(draft.root.subject.nearby_writes, lifecycle.noun):
        is_needed = len(action.words) == 1 and action.words[0] in verbs
        if is_needed and action.operation.method != "DELETE" and action.operation is not delete:
            after = Answer(_REFUSALS, (), PROTECTED)
            first = FirstCall(action.operation, {}, (after,), dict(action.fields))
            return guess(
                first, f"The spec says that a delete needs a {action.words[0]}.", delete.at
            )
    return None


def _verbs_needed(delete: Operation) -> set[str]:
    """Those of the actions that its description, or that of a refusal, says must come first."""
    refusals = (delete.statuses.get(str(status), "") for status in _REFUSALS)
    verbs: set[str] = set()
    for sentence in ". ".join((delete.summary, delete.description, *refusals)).split(". "):
        said = set(words(sentence))
        if SAYS_FIRST.search(sentence) and said.isdisjoint(PROTECTED):
            verbs |= {verb for state, verb in VERB_OF_STATE.items() if {state, verb} & said}
    return verbs


def _switch_off(draft: ResourceDraft, field: Field) -> tuple[Field, Operation, str] | None:
    """The call and the value that stop the object working, if the field says whether it does."""
    if (
        not field.is_settable
        or not field.returned
        or not field.says(Question.CHANGE, Claim.UPDATES)
    ):
        return None
    name = "".join(word for word in field.words if word not in SWITCH_FILLER)
    if field.shape.type is Type.BOOLEAN and name in WORKING_SWITCHES | IDLE_SWITCHES:
        value = "false" if name in WORKING_SWITCHES else "true"
    else:
        idle = [str(each) for each in field.shape.schema.enum if fold(str(each)) in IDLE_SWITCHES]
        if name or len(idle) != 1:
            return None
        value = idle[0]
    operation = _call_that_sets(draft, field, value)
    return (field, operation, value) if operation else None


def _call_that_sets(draft: ResourceDraft, field: Field, value: str) -> Operation | None:
    for call in draft.further_updates:
        if field in call.takes or call.sets.get(field) == value:
            return call.operation
    return field.subject.lifecycle.update if "update" in requests_of(field, draft) else None


def _stated(draft: ResourceDraft, entry: ResourceEntry) -> Decision | None:
    said, at = entry.before_delete, draft.choice.at.child("before_delete")
    subject = draft.root.subject
    if said is None:
        return None
    if not subject.lifecycle.delete:
        raise at.error("config", "before_delete needs a delete, and this resource has none.")
    if said.path and said.method:
        operation = operation_at(subject.survey.discovery, said.as_call(), at)
        first = FirstCall(operation, {}, (), {})
        return Decision(first, UNEXPLAINED, at, Strength.CONFIG, rule="configured")
    if not subject.lifecycle.read:
        raise at.error("config", "`sets` needs a read, and this resource has none.")
    values, calls = stated_values(draft.root, said.sets, at.child("sets")), []
    for field, value in values.items():
        calls.append(_call_that_sets(draft, field, value) if field.is_settable else None)
        if calls[-1] is None:
            message = f"no call sets {field.name} to {value}. Name one under `updates`."
            raise at.child("sets").error("config", message)
    if not calls or not calls[0]:
        return None
    first = FirstCall(calls[0], {field.name: value for field, value in values.items()}, (), {})
    return Decision(first, UNEXPLAINED, at, Strength.CONFIG, rule="configured")
