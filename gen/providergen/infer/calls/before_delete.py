"""What a delete needs first, such as that the object is disabled."""

from typing import Any, NamedTuple

from providergen.config import ResourceEntry
from providergen.infer.calls.switches import actions_among
from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field
from providergen.infer.selection import operation_at
from providergen.infer.wire.decision import Decision, configured, guess
from providergen.infer.wire.requests import requests_of
from providergen.infer.wire.settings import ResourceDraft
from providergen.infer.wire.stated_calls import stated_values
from providergen.model import Answer, Type
from providergen.naming import fold, words
from providergen.spec import SpecOperation
from providergen.vocabulary.actions import (
    ASKING_PHRASES,
    IDLE_SWITCHES,
    IDLING_VERBS,
    PROTECTED,
    SAYS_FIRST,
    SAYS_NOT_FIRST,
    STILL_WORKING,
    SWITCH_FILLER,
    VERB_OF_STATE,
    WORKING_SWITCHES,
)

_REFUSALS = (400, 403, 405, 409, 412, 422)


class FirstCall(NamedTuple):
    operation: SpecOperation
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
    said = _verbs_needed(delete)
    for verb in sorted(said) or dict.fromkeys(VERB_OF_STATE.values()):
        first = _by_switch(draft, verb) or _by_action(draft, verb)
        if first:
            # Where the spec is silent, the refusal itself has to ask for it.
            after = Answer(_REFUSALS, () if said else _asking(verb, first), PROTECTED)
            source = "The spec says" if said else "A refusal may say"
            why = f"{source} that the object must be {_states(verb)[0]} before it is deleted."
            return guess(first._replace(after=(after,)), why, delete.at)
    return None


def _states(verb: str) -> list[str]:
    return [state for state, leading in VERB_OF_STATE.items() if leading == verb]


def _asking(verb: str, first: FirstCall) -> tuple[str, ...]:
    if first.sets and verb in IDLING_VERBS:
        return STILL_WORKING  # These may be looser, since a switch is set back.
    phrases = (p.format(verb=verb, state=state) for p in ASKING_PHRASES for state in _states(verb))
    return tuple(dict.fromkeys(phrases))


def _by_switch(draft: ResourceDraft, verb: str) -> FirstCall | None:
    found = []
    for field in draft.root.members:
        value = _value_after(field, verb)
        operation = _call_that_sets(draft, field, value) if value else None
        if value and operation:
            found.append(FirstCall(operation, {field.name: value}, (), {}))
    return found[0] if len(found) == 1 else None


def _by_action(draft: ResourceDraft, verb: str) -> FirstCall | None:
    subject = draft.root.subject
    for action in actions_among(subject.nearby_writes, subject.noun):
        is_other = (
            action.operation.method != "DELETE" and action.operation is not subject.lifecycle.delete
        )
        if is_other and action.words == (verb,):
            return FirstCall(action.operation, {}, (), dict(action.fields))
    return None


def _verbs_needed(delete: SpecOperation) -> set[str]:
    """Those of the actions that its description, or that of a refusal, says must come first."""
    refusals = (delete.statuses.get(str(status), "") for status in _REFUSALS)
    verbs: set[str] = set()
    for sentence in ". ".join((delete.summary, delete.description, *refusals)).split(". "):
        said = set(words(sentence))
        if SAYS_FIRST.search(sentence) and said.isdisjoint((*PROTECTED, *SAYS_NOT_FIRST)):
            verbs |= {verb for state, verb in VERB_OF_STATE.items() if {state, verb} & said}
    return verbs


def _value_after(field: Field, verb: str) -> str | None:
    """The text of the field's value once the verb has been done, if the field tells that."""
    if (
        not field.returned
        or not field.is_settable
        or not field.says(Question.CHANGE, Claim.UPDATES)
    ):
        return None
    name = "".join(word for word in field.words if word not in SWITCH_FILLER)
    states = IDLE_SWITCHES if verb in IDLING_VERBS else _states(verb)
    if field.shape.type is Type.BOOLEAN and name in states:
        return "true"
    if field.shape.type is Type.BOOLEAN:
        return "false" if verb in IDLING_VERBS and name in WORKING_SWITCHES else None
    values = [str(choice) for choice in field.shape.schema.enum if fold(str(choice)) in states]
    return values[0] if len(values) == 1 and not name else None


def _call_that_sets(draft: ResourceDraft, field: Field, value: str) -> SpecOperation | None:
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
        operation = operation_at(subject.context.discovery, said.as_call(), at)
        first = FirstCall(operation, {}, (), {})
        return configured(first, at)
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
    return configured(first, at)
