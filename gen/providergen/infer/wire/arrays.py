"""An object that is sent as an element of an array."""

from providergen.graph import Payload, arrays, intent, markers
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.settings import OperationDraft, ResourceDraft, infers
from providergen.model import Operation, Wire


def element_sent(call: OperationDraft) -> Payload | None:
    lifecycle = call.draft.root.subject.lifecycle
    sent = {"create": lifecycle.created, "update": lifecycle.updated, "delete": lifecycle.deleted}
    payload = sent.get(call.step)
    return payload if payload and payload.array else None


@infers(Operation)
def array_at(call: OperationDraft) -> Decision | None:
    sent = element_sent(call)
    if not sent or not sent.array:
        return None
    return Decision(sent.envelope, "The body has an array of such objects here.", sent.array.at)


@infers(Operation)
def whole_list(call: OperationDraft) -> Decision | None:
    sent, write, subject = element_sent(call), call.operation, call.draft.root.subject
    lifecycle = subject.lifecycle
    if not sent:
        return None
    if lifecycle.is_written_by_parent:
        is_whole = markers.list_at(write, sent.envelope) is None
        said = call.draft.stated("whole_list")
        return said or Decision(is_whole, "The call sets the list that the object is in.", write.at)
    if call.step == "delete" or write.method != "PUT":
        return None
    listing = subject.context.discovery.listing(lifecycle)
    is_safe = arrays.needs_siblings(write) and arrays.is_usable(
        write, sent, listing, lifecycle.noun
    )
    why = "A PUT replaces the collection, and this one does not say otherwise."
    return guess(is_safe or intent.says_whole(write), why, write.at, [False])


def marks(call: OperationDraft) -> Decision | None:
    """The constant by which an element says that it is to be written, or deleted."""
    sent = element_sent(call)
    marked = markers.list_at(call.operation, sent.envelope) if sent else None
    if not marked:
        return None
    value = marked.deletes if call.step == "delete" else marked.writes
    fields = {} if value is None else {marked.marker.name: value}
    return Decision(fields, "It says what becomes of the element.", marked.marker.at)


@infers(Wire)
def shared_list(draft: ResourceDraft) -> Decision | None:
    lifecycle = draft.root.subject.lifecycle
    names = [field.name for field in draft.root.members if field.key == (lifecycle.shared_list,)]
    why = "The create only changes elements of this list in another object."
    return Decision(names[0], why, lifecycle.first.at) if names else None


def fix_keys(draft: ResourceDraft) -> None:
    """In an array, an element with another key is another object."""
    updated = draft.root.subject.lifecycle.updated
    if not updated or not updated.array:
        return
    for field in draft.identity:
        if field.is_settable and not field.says(Question.CHANGE, Claim.REPLACES):
            message = "It says which element of the update's array is meant."
            evidence = Evidence(Claim.REPLACES, Strength.STRUCTURE, field.at, message, "array_key")
            field.overrule(Question.CHANGE, evidence)
