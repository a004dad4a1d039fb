"""What the changes to a resource's objects show about each of its fields."""

from collections import defaultdict
from copy import deepcopy
from typing import Any

import jsonpath

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.model import Type
from providergen.observations.file import Fact, WirePath
from providergen.traffic.histories import RecordedWrite
from providergen.values.comparison import (
    is_blank,
    is_equal,
    is_kept,
    is_masked,
    is_zero,
    paired,
)

# One sight of the second disproves the first.
_DISPROVED_BY = {
    Fact.IGNORED: {Fact.ACCEPTED, Fact.NORMALISED},
    Fact.LEFT_EMPTY: {Fact.FILLED_IN},
    Fact.LEFT_NULL: {Fact.FILLED_IN, Fact.FILLED_WITH_ZERO},
    Fact.REQUIRED: {Fact.OMITTED},
    Fact.UPDATE_IGNORED: {Fact.UPDATED},
}


def without_disproved(facts: set[Fact]) -> frozenset[Fact]:
    return frozenset(fact for fact in facts if not facts & _DISPROVED_BY.get(fact, set()))


def facts_of(root: Field, changes: list[RecordedWrite]) -> dict[WirePath, frozenset[Fact]]:
    ledger = _Ledger()
    is_readable = root.subject.lifecycle.read is not None
    for change in changes:
        shown = change.read or (None if change.is_deferred else change.reply)
        if change.step == "create" and isinstance(change.sent, dict):
            ledger.created(root, change.sent, shown, bool(change.read) or not is_readable)
        elif change.step == "update" and isinstance(change.before, dict) and shown:
            sent, side = change.sent, "update"
            if isinstance(sent, list):
                sent, side = _patched(change.before, sent), "read"
            is_final = bool(change.read) and not change.is_deferred
            ledger.updated(root, side, sent, change.before, shown, is_final)
    return ledger.settled()


class _Ledger:
    def __init__(self) -> None:
        self._facts: dict[WirePath, set[Fact]] = defaultdict(set)
        self._echoed: dict[WirePath, list[Any]] = defaultdict(list)
        self._unasked: dict[WirePath, list[Any]] = defaultdict(list)
        self._shown: set[WirePath] = set()

    def created(self, holder: Field, sent: Any, shown: Any, is_final: bool) -> None:
        """`is_final`: a read showed this, so what is not there will not come later."""
        for field in holder.members:
            if not field.sides or field.is_parameter:
                continue
            facts, path = self._facts[field.wire_path], field.wire_path
            value, got = _sent(field, "create", sent), returned(field, shown)
            if not is_zero(got) and not is_masked(got):
                self._shown.add(path)
            if value is None:
                facts |= {Fact.OMITTED} if field.create else set()
                if field.sent and not is_zero(got):
                    facts.add(Fact.FILLED_IN)
                    self._unasked[path].append(got)
                elif field.sent and field.returned and is_final and shown is not None:
                    facts.add(Fact.LEFT_EMPTY)
                continue
            if shown is not None:
                self._compare(field, value, got, is_final)
            for mine, theirs in _objects(field, value, got):
                self.created(field, mine, theirs, is_final)

    def _compare(self, field: Field, value: Any, got: Any, is_final: bool) -> None:
        facts = self._facts[field.wire_path]
        if is_equal(value, got) or (field.members and is_kept(value, got)):
            self._echoed[field.wire_path].append(value)
        elif is_blank(got) or is_masked(got):
            if is_final and (not is_zero(value) or (got is None and not field.returned)):
                facts.add(Fact.NEVER_RETURNED)
        elif is_kept(value, got):
            facts.add(Fact.NORMALISED)
        elif not is_zero(value) or value is False:
            facts.add(Fact.IGNORED)

    def updated(
        self, holder: Field, side: str, sent: Any, before: Any, after: Any, is_final: bool
    ) -> None:
        for field in holder.members:
            value, facts = _sent(field, side, sent), self._facts[field.wire_path]
            old, new = returned(field, before), returned(field, after)
            # Clients send back what they read, which shows nothing.
            if value is None or not field.sides or is_equal(value, old):
                continue
            if field.members and field.shape.type is Type.OBJECT:
                self.updated(field, side, value, old, new, is_final)
                if any(Fact.UPDATED in self._facts[m.wire_path] for m in field.members):
                    facts.add(Fact.UPDATED)
            elif new != old and is_kept(value, new):
                facts.add(Fact.UPDATED)
                self._shown.add(field.wire_path)
            elif new == old and is_final and not is_kept(value, old):
                is_visible = not is_blank(old) and not is_masked(old)
                if is_visible and (not is_zero(value) or value is False):
                    facts.add(Fact.UPDATE_IGNORED)

    def settled(self) -> dict[WirePath, frozenset[Fact]]:
        for path, values in self._echoed.items():
            # A value that the server would have chosen anyway does not show that it listened.
            unasked = self._unasked[path]
            if any(v not in unasked if unasked else not is_zero(v) for v in values):
                self._facts[path].add(Fact.ACCEPTED)
        for path in self._shown:
            self._facts[path].discard(Fact.NEVER_RETURNED)
        return {path: without_disproved(facts) for path, facts in self._facts.items() if facts}


def _sent(field: Field, side: str, holder: Any) -> Any:
    if side == "read":
        return returned(field, holder)
    return dig(holder, field.sides[side].key if side in field.sides else field.key)


def returned(field: Field, holder: Any) -> Any:
    value = dig(holder, field.returned.key if field.returned else field.key)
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
