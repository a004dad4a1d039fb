"""Gives the learner each field of a recording's creates and updates."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import jsonpath

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.model import Type
from providergen.observations.learner import FieldResult, FieldTraits, Learner, Proof
from providergen.observations.records import Fact
from providergen.traffic.histories import RecordedWrite
from providergen.values.comparison import (
    ReadBack,
    is_blank,
    is_equal,
    is_kept,
    is_masked,
    is_zero,
    paired,
)

RECORDING = "recording"


def traits_of(field: Field) -> FieldTraits:
    holders = [holder.wire_path for holder in field.ancestors if _is_in_body(holder)]
    return FieldTraits(
        path=field.wire_path,
        is_in_body=_is_in_body(field),
        holders=tuple(holders),
        is_in_create=bool(field.create),
        is_in_read=bool(field.returned),
        has_members=bool(field.members),
        has_zero=field.shape.type.has_zero,
        is_in_union=bool(field.holder and field.holder.variants),
    )


def learn_from(root: Field, writes: list[RecordedWrite]) -> Learner[Field]:
    learner, sent = Learner(traits_of), []
    for write in writes:
        shown = write.read or (None if write.is_deferred else write.reply)
        if write.step != "create" or not isinstance(write.sent, dict):
            continue
        # After a read, what is not there will not come later.
        is_final = bool(write.read) or root.subject.lifecycle.read is None
        for result in _results(root, write.sent, shown):
            if result.sent is None:
                _left_out(learner, result, Proof(RECORDING, write.calls), is_final)
            elif result.is_holder_shown and (is_final or _is_visible(result.shown)):
                sent.append((result, Proof(RECORDING, write.calls)))
    # Only now is it known what the server chooses by itself.
    for result, proof in sent:
        read_back = learner.sent(result, proof, Fact.ACCEPTED)
        if read_back is ReadBack.OTHER and _is_a_choice(result.sent):
            learner.note(Fact.IGNORED, result.field, proof)
    for write in writes:
        shown = write.read or (None if write.is_deferred else write.reply)
        if write.step == "update" and isinstance(write.before, dict) and shown:
            is_patch = isinstance(write.sent, list)
            wanted = _patched(write.before, write.sent) if is_patch else write.sent
            _updated(learner, write, root, wanted, write.before, shown)
    for result, proof in sent:
        _check_returned(learner, result, proof)
    return learner


def _is_in_body(field: Field) -> bool:
    return bool(field.sides) and not field.is_parameter


def _is_visible(value: Any) -> bool:
    return not is_blank(value) and not is_masked(value)


def _is_a_choice(value: Any) -> bool:
    """Clients send an empty value or 0 for what nobody has set."""
    return not is_zero(value) or value is False


def _results(holder: Field, sent: Any, shown: Any) -> Iterator[FieldResult[Field]]:
    for field in filter(_is_in_body, holder.members):
        value, got = _sent(field, "create", sent), returned(field, shown)
        if value is not None or field.sent:
            yield FieldResult(field, value, got, shown is not None)
        for ours, theirs in _objects(field, value, got):
            yield from _results(field, ours, theirs)


def _left_out(
    learner: Learner[Field], result: FieldResult[Field], proof: Proof, is_final: bool
) -> None:
    field = result.field
    is_known = result.is_holder_shown and (is_final or not is_zero(result.shown))
    learner.created([result._replace(is_holder_shown=is_known)], proof, is_read=is_final)
    default = field.create.schema.default if field.create else None
    if is_known and default is not None:
        learner.check_default(field, default, proof)


def _updated(
    learner: Learner[Field], write: RecordedWrite, holder: Field, sent: Any, before: Any, after: Any
) -> None:
    proof = Proof(RECORDING, write.calls)
    side = "read" if isinstance(write.sent, list) else "update"
    is_final = bool(write.read) and not write.is_deferred
    for field in holder.members:
        value, old, new = _sent(field, side, sent), returned(field, before), returned(field, after)
        # Clients send back what they read, which shows nothing.
        if value is None or is_equal(value, old):
            continue
        is_unchanged = new == old and not is_kept(value, old)
        if field.members and field.shape.type is Type.OBJECT:
            _updated(learner, write, field, value, old, new)
        elif new != old and is_kept(value, new):
            learner.note_with_holders(Fact.UPDATED, field, proof)
        elif is_final and _is_visible(old) and _is_a_choice(value) and is_unchanged:
            learner.note(Fact.UPDATE_IGNORED, field, proof)


def _check_returned(learner: Learner[Field], result: FieldResult[Field], proof: Proof) -> None:
    field, read_backs = result.field, learner.read_backs[result.field].keys()
    if learner.has(field, Fact.ACCEPTED, Fact.UPDATED, Fact.IGNORED):
        return
    if _is_visible(result.shown) or _is_visible(learner.when_omitted.get(field)):
        return
    # Servers drop an empty value, so that shows something only if the spec's read lacks it too.
    if is_zero(result.sent) and (result.shown is not None or field.returned):
        return
    learner.note(Fact.NEVER_RETURNED, field, proof)
    if read_backs == {ReadBack.ABSENT} and field.returned and not field.binding:
        learner.set(field.wire_path, "may_be_absent", True, proof)


def _sent(field: Field, side: str, holder: Any) -> Any:
    if side == "read":
        return returned(field, holder)
    return dig(holder, field.sides[side].key if side in field.sides else field.key)


def returned(field: Field, holder: Any) -> Any:
    value = dig(holder, field.read_key)
    member = field.shape.read_from
    if member and isinstance(value, dict | list):
        return value.get(member) if isinstance(value, dict) else [dig(v, [member]) for v in value]
    return value


def _objects(field: Field, value: Any, got: Any) -> list[tuple[Any, Any]]:
    if not field.members:
        return []
    if isinstance(value, list):
        found = paired(value, got) if isinstance(got, list) else []
        return found or [(item, None) for item in value if isinstance(item, dict)]
    if not isinstance(value, dict):
        return []
    if field.shape.is_map:
        return [(item, dig(got, [key])) for key, item in value.items() if isinstance(item, dict)]
    return [(value, got)]


def _patched(before: Any, steps: list[Any]) -> Any:
    """What a JSON Patch asks for. Servers take `replace` for `add`, and paths with no slash."""
    wanted = deepcopy(before)
    for step in steps:
        if isinstance(step, dict) and step.get("op") in ("add", "replace") and "value" in step:
            path = "/" + str(step.get("path")).removeprefix("/")
            for op in (step["op"], "add"):
                try:
                    wanted = jsonpath.patch.apply([step | {"op": op, "path": path}], wanted)
                    break
                except (jsonpath.JSONPatchError, jsonpath.JSONPointerError, ValueError):
                    continue
    return wanted
