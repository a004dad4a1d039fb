"""The first delete of a resource's object: what it waits for, and what a read then shows."""

import time
from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.model import Type
from providergen.naming import fold
from providergen.observations.learner import Proof
from providergen.sandbox.answers import Stop, calls_in
from providergen.sandbox.caller import Reply
from providergen.sandbox.cleanup import is_deleted, status_of, why_not_deleted
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.traffic.settings import gone_answer, in_use_answer, is_state_value
from providergen.vocabulary.states import (
    JOB_STATUS_FIELDS,
    PROGRESS_VALUE,
    READY_STATES,
    STATE_FIELDS,
)

_PAUSES = (0.5, 1.0, 2.0)


def wait_for_progress(prober: Prober, remote: RemoteObject) -> bool:
    """Whether a status has moved on by itself since the create, as when the server is at work."""
    probed = prober.probed
    if probed.described.states or not probed.resource.operations["read"]:
        return False
    names = {*STATE_FIELDS, *JOB_STATUS_FIELDS}
    outputs = [f for f in _outputs(prober) if not names.isdisjoint(f.words[-1:])]
    first = {field: (remote.shown | remote.address).get(field.name) for field in outputs}
    first = {f: v for f, v in first.items() if isinstance(v, str) and is_state_value(v)}
    first = {field: value for field, value in first.items() if fold(value) not in READY_STATES}
    if not first:
        return False
    for pause in _PAUSES:
        time.sleep(pause)
        again = prober.sandbox.read(remote)
        for field, value in first.items():
            if not again.error and remote.shown.get(field.name) not in (value, None):
                calls = calls_in(probed.resource, again.exchanges[-1:]) * 2
                _note_state(prober, field, {"pending": [value]}, Proof("read_twice", calls))
                return True
    return False


def delete_and_read(prober: Prober, remote: RemoteObject) -> bool:
    """Returns whether the delete took another id, with which the spec must be read anew."""
    sandbox, operations = prober.sandbox, prober.probed.resource.operations
    if not operations["delete"]:
        sandbox.delete(remote)
        return False
    before, reply = remote.shown, sandbox.try_delete(remote)
    if not is_deleted(prober.probed.described, reply) and status_of(reply) >= 400:
        if _takes_another_id(prober, remote, reply):
            return True
        reply = _after_a_while(prober, remote, reply)
    deleted = calls_in(prober.probed.resource, [reply.write] if reply.write else [])
    if operations["read"] and status_of(reply) // 100 == 2:
        _read_after(prober, remote, before, deleted)
    if remote in sandbox.objects:
        reply = sandbox.try_delete(remote) if status_of(reply) // 100 == 2 else reply
    if remote in sandbox.objects:
        raise Stop(why_not_deleted(reply))
    return False


def _takes_another_id(prober: Prober, remote: RemoteObject, refused: Reply) -> bool:
    key = prober.sandbox.delete_under_another_id(remote, refused)
    field = next((f for f in prober.probed.root.members if f.wire_name == key), None)
    if key and not field:
        raise Stop(f"its delete takes `{key}`, which the spec lacks. See `declare` and aliases")
    if field:
        calls = calls_in(prober.probed.resource, refused.writes)
        prober.results.set((), "aliases", prober.probed.aliases_to(field), Proof("delete", calls))
    return field is not None


def _after_a_while(prober: Prober, remote: RemoteObject, refused: Reply) -> Reply:
    """A refusal that passes by itself is one to wait through."""
    reply, write = refused, refused.write
    answer = in_use_answer(write.status, write.body, remote.names) if write else None
    if not answer:
        return refused
    for pause in _PAUSES:
        time.sleep(pause)
        reply = prober.sandbox.try_delete(remote)
        if status_of(reply) // 100 == 2:
            calls = calls_in(prober.probed.resource, (*refused.writes[-1:], *reply.writes[-1:]))
            prober.learn((), "in_use", [answer], Proof("delete", calls))
            break
    return reply


def _read_after(
    prober: Prober, remote: RemoteObject, before: Any, deleted: tuple[str, ...]
) -> None:
    after = prober.sandbox.read(remote)
    # It may only be on its way out.
    for pause in (*_PAUSES, 4.0):
        if after.error or remote in prober.sandbox.objects:
            break
        time.sleep(pause)
        after = prober.sandbox.read(remote)
    if not after.exchanges:
        return
    answer = after.exchanges[0]
    proof = Proof("delete", (*deleted, *calls_in(prober.probed.resource, [answer])))
    if not after.error:
        _note_soft_delete(prober, before, after.state, proof)
    elif not after.is_gone or (answer.status not in (404, 410) and answer.status >= 400):
        found = gone_answer(answer.status, answer.body, remote.names)
        if found:
            prober.learn((), "gone", [found], proof)
        elif not after.is_gone:
            prober.remarks.append(f"a read after its delete gets {answer.status}. See `gone`")


def _note_soft_delete(prober: Prober, before: Any, after: Any, proof: Proof) -> None:
    changed = {field: dig(after, [field.name]) for field in _outputs(prober)}
    changed = {f: value for f, value in changed.items() if value != dig(before, [f.name])}
    for field, value in changed.items():
        if value is True:
            prober.learn((), "deleted_mark", field.name, proof)
            return
    for field, value in changed.items():
        if value is False or (is_state_value(value) and not PROGRESS_VALUE.search(value.lower())):
            _note_state(prober, field, {"gone": [value]}, proof)
            return
    prober.remarks.append("a read still shows it after its delete. `state` says what that means")


def _outputs(prober: Prober) -> list[Field]:
    """What users set says what should be, and not what is."""
    fields = (f for f in prober.probed.root.members if f.returned and not f.is_settable)
    return [f for f in fields if f.shape.type in (Type.STRING, Type.BOOLEAN) and not f.binding]


def _note_state(prober: Prober, field: Field, values: dict[str, Any], proof: Proof) -> None:
    """The provider watches one attribute, so what was known of another gives way."""
    known = prober.probed.described.states
    entry: dict[str, Any] = {"attribute": field.wire_name}
    if known and known.attribute == field.path:
        meanings = {key: getattr(known, key) for key in ("pending", "ready", "failed", "gone")}
        new = {str(value).lower() for listed in values.values() for value in listed}
        for key, listed in meanings.items():
            entry[key] = [value for value in listed if value.lower() not in new]
    for key, listed in values.items():
        entry[key] = [*entry.get(key, ()), *listed]
    prober.learn((), "state", {key: given for key, given in entry.items() if given}, proof)
