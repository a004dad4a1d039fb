"""The answers that mean "gone", "not now" and "failed", where the spec describes them."""

from collections.abc import Iterable, Iterator

from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.jobs import named_job
from providergen.infer.wire.settings import ResourceDraft, infers
from providergen.model import Answer, Failure, Wire
from providergen.naming import fold, words
from providergen.spec import Kind, Property
from providergen.vocabulary.envelopes import (
    ERROR_CODE_FIELDS,
    FAILURE_FLAGS,
    OUTCOME_FIELDS,
    SUCCESS_FLAGS,
)
from providergen.vocabulary.errors import BUSY, NOT_FOUND, TAKEN
from providergen.vocabulary.states import FAILED_OUTCOMES

_USUAL = Wire()


def _says(description: str, phrases: Iterable[str]) -> bool:
    if not description:
        return False
    text = f" {' '.join(words(description))} "
    return any(f" {' '.join(words(phrase))} " in text for phrase in phrases)


@infers(Wire)
def gone(draft: ResourceDraft) -> Decision | None:
    read = draft.root.subject.lifecycle.read
    if not read:
        return None
    for status in ("400", "422"):
        if _says(read.statuses.get(status, ""), NOT_FOUND):
            answers = (Answer((int(status),), confirm=True), *_USUAL.gone)
            why = f"The spec describes {status} as the answer for a missing object."
            return guess(answers, why, read.at.child("responses", status))
    return None


@infers(Wire)
def retry(draft: ResourceDraft) -> Decision | None:
    busy = [
        (operation, status)
        for operation in draft.root.subject.lifecycle.operations.values()
        for status in ("409", "423")
        if _can_only_mean_busy(operation.statuses.get(status, ""))
    ]
    if not busy:
        return None
    answers = dict.fromkeys(Answer((int(s),), (), TAKEN, (op.method,)) for op, s in busy)
    at = busy[0][0].at.child("responses", busy[0][1])
    return guess((*answers, *_USUAL.retry), "The spec describes this status as busy.", at)


def _can_only_mean_busy(description: str) -> bool:
    return _says(description, (*BUSY, "not yet")) and not _says(description, (*TAKEN, "or"))


@infers(Wire)
def error_when(draft: ResourceDraft) -> Decision | None:
    lifecycle = draft.root.subject.lifecycle
    shown = [p for p in (lifecycle.stored, lifecycle.reply, lifecycle.created) if p and not p.array]
    # The object's own `status` or `error` is no word on the call.
    own = {name for payload in shown[:1] if not payload.envelope for name in payload.names}
    found = {usual.field: usual for usual in _USUAL.error_when if fold(usual.field) not in own}
    at = draft.root.at
    for operation in lifecycle.operations.values():
        if operation.response and not named_job(draft, operation):
            members = operation.response.schema.properties.values()
            for member in (m for m in members if len(m.key) == 1 and fold(m.name) not in own):
                for failure in _failure(member, bool(shown and shown[0].envelope)):
                    at = at if failure.field in found else member.at
                    found[failure.field] = failure
    failures = tuple(found.values())
    usual = tuple(failure for failure in failures if failure in _USUAL.error_when)
    if failures == usual:
        return Decision(failures, "The object has a field of its own with a usual name.", at)
    return guess(failures, "These members of a response are about the call.", at, [usual])


def _failure(member: Property, is_beside_envelope: bool) -> Iterator[Failure]:
    name, schema = fold(member.name), member.schema
    failing = tuple(str(value) for value in schema.enum if fold(str(value)) in FAILED_OUTCOMES)
    if schema.kind is Kind.BOOLEAN and name in SUCCESS_FLAGS | FAILURE_FLAGS:
        yield Failure(member.name, ("false" if name in SUCCESS_FLAGS else "true",))
    elif name in OUTCOME_FIELDS and schema.kind is Kind.STRING and (failing or is_beside_envelope):
        yield Failure(member.name, failing or tuple(sorted(FAILED_OUTCOMES)))
    elif name in ERROR_CODE_FIELDS and {"0", "zero"} & set(words(schema.description)):
        yield Failure(member.name, not_equals=("0", "200"))
    elif name in ("error", "errors") and is_beside_envelope:
        yield Failure(member.name)
