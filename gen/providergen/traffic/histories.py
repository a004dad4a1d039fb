"""Follows each object through a recording: what was sent to it, and what it then looked like."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

from providergen.document import dig
from providergen.graph import Lifecycle, ParameterBinding, payloads
from providergen.infer.context import Subject
from providergen.traffic.routing import Match


@dataclass(eq=False, repr=False)
class RecordedWrite:
    """A successful create, update or delete, with its envelopes taken off."""

    step: str
    sent: Any
    before: Any = None
    reply: Any = None
    read: Any = None
    """The last read before anything else could have changed the object."""
    is_deferred: bool = False
    calls: tuple[str, ...] = ()
    """The write, and the read after it."""
    is_takeover: bool = False
    """For a create: its answer names an object that an earlier one made."""
    read_after_delete: Match | None = None


@dataclass(eq=False, repr=False)
class _Object:
    handles: dict[ParameterBinding, set[str]]
    """The values that each parameter may have in a call that addresses it."""
    change: RecordedWrite | None = None
    latest: Any = None
    is_made: bool = False


def changes_of(subject: Subject, matches: list[Match]) -> list[RecordedWrite]:
    lifecycle, changes, objects = subject.lifecycle, [], list[_Object]()
    deleted: list[_Object] = []
    for match in matches:
        call = match.call
        if not call.succeeded:
            if match.operation is lifecycle.read and not _addressed(
                subject, objects, match, "read"
            ):
                gone = _addressed(subject, deleted, match, "read")
                if gone and gone.change and not gone.change.read_after_delete:
                    gone.change.read_after_delete = match
            continue
        steps = [step for step, own in lifecycle.operations.items() if own is match.operation]
        target = _addressed(subject, objects, match, steps[-1]) if steps else None
        if steps[:1] == ["create"] and (target is None or len(steps) == 1):
            change = _change(subject, match, "create", None)
            new = _Object(_handles(subject, match, change), change, change.reply)
            is_named = any(binding.is_own and values for binding, values in new.handles.items())
            same = [other for other in objects if is_named and other.handles == new.handles]
            change.is_takeover = any(other.is_made and other.change for other in same)
            new.is_made = True
            objects.append(new)
            changes.append(change)
        elif target and "update" in steps:
            target.change = _change(subject, match, "update", target.latest)
            target.latest = target.change.reply
            _rename(subject, target)
            changes.append(target.change)
        elif target and "delete" in steps:
            objects = [
                other
                for other in objects
                if other is not target and other.handles != target.handles
            ]
            target.change = RecordedWrite("delete", None, calls=(call_of(match),))
            deleted.append(target)
            changes.append(target.change)
        elif "read" in steps and not (lifecycle.stored and lifecycle.stored.array):
            if target is None:
                target = _Object(_arguments(subject, match, "read"))
                objects.append(target)
            target.latest = dig(call.returned, read_envelope(lifecycle))
            if target.change and isinstance(target.latest, dict):
                target.change.read = target.latest
                target.change.calls = (target.change.calls[0], call_of(match))
        elif call.method != "GET":
            _disturb(objects, match)
    return changes


def call_of(match: Match) -> str:
    return f"{match.operation} {match.call.status}"


def read_envelope(lifecycle: Lifecycle) -> tuple[str, ...]:
    if lifecycle.response_envelope is not None:
        return lifecycle.response_envelope
    return lifecycle.stored.envelope if lifecycle.stored else ()


def _change(subject: Subject, match: Match, step: str, before: Any) -> RecordedWrite:
    lifecycle, call = subject.lifecycle, match.call
    sent, reply = lifecycle.created, lifecycle.reply
    if step == "update":
        sent = lifecycle.updated
        reply = payloads.returned(match.operation.response, lifecycle.noun, match.operation.request)
    # What comes with 202 is a job, or the object before the work is done.
    is_deferred = call.status == 202 or match.operation.polling is not None
    returned = dig(call.returned, reply.envelope) if reply else None
    if lifecycle.response_envelope:
        returned = dig(call.returned, lifecycle.response_envelope) or returned
    body = dig(call.sent, sent.envelope if sent else ())
    return RecordedWrite(
        step, body, before, returned, is_deferred=is_deferred, calls=(call_of(match),)
    )


def _arguments(subject: Subject, match: Match, step: str) -> dict[ParameterBinding, set[str]]:
    return {
        binding: {match.arguments[parameter.name].lower()}
        for binding in subject.bindings
        for used, parameter in binding.uses
        if used == step and parameter.name in match.arguments
    }


def _handles(
    subject: Subject, match: Match, change: RecordedWrite
) -> dict[ParameterBinding, set[str]]:
    handles = _arguments(subject, match, "create")
    for binding in subject.bindings:
        if binding not in handles and binding.parameter.location == "path":
            values = _values(binding, change.reply) or _values(binding, change.sent)
            values |= {_tail(match.call.location)} - {""} if binding.is_own else set()
            if values or binding.is_own:
                handles[binding] = values
    return handles


def _values(binding: ParameterBinding, body: Any) -> set[str]:
    ways = [[key for member in binding.members for key in member.key]]
    if not binding.members:
        ways = [["id"], ["name"]] if binding.is_own else []
    found = (dig(body, way) for way in ways)
    return {str(value).lower() for value in found if isinstance(value, str | int)}


def _rename(subject: Subject, target: _Object) -> None:
    for binding in subject.bindings:
        if binding.is_own and binding in target.handles:
            target.handles[binding] |= _values(binding, target.latest)


def _addressed(subject: Subject, objects: list[_Object], match: Match, step: str) -> _Object | None:
    given = _arguments(subject, match, step).items()
    fits = (o for o in reversed(objects) if all(v <= o.handles.get(s, v) for s, v in given))
    return next(fits, None)


def _disturb(objects: list[_Object], match: Match) -> None:
    """After another write that names the object, a read no longer shows the change alone."""
    named = {value.lower() for value in match.arguments.values()}
    for other in objects:
        if any(binding.is_own and named & values for binding, values in other.handles.items()):
            other.change = other.latest = None


def _tail(url: str) -> str:
    return unquote(url.partition("?")[0].rstrip("/").rpartition("/")[2]).lower()
