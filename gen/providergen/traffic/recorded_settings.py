"""The wire settings that a recording shows, where it happens to hold the right calls."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from providergen.document import dig
from providergen.infer.fields import Field, descendants
from providergen.naming import words
from providergen.observations.learner import Learner, Proof
from providergen.observations.records import Fact, WirePath
from providergen.spec.wire import is_declared
from providergen.traffic.facts import RECORDING, returned
from providergen.traffic.histories import RecordedWrite, call_of, read_envelope
from providergen.traffic.routing import Match
from providergen.traffic.settings import (
    envelope_in,
    gone_answer,
    places_of,
    settled_place,
)
from providergen.values.comparison import (
    is_blank,
    is_kept,
    is_zero,
)
from providergen.values.leaves import texts_in


class SeenSetting(NamedTuple):
    path: WirePath
    key: str
    value: Any
    calls: tuple[str, ...]


def envelope_of(root: Field, matches: list[Match]) -> SeenSetting | None:
    """If every read has the object in one place that the spec does not."""
    lifecycle = root.subject.lifecycle
    if lifecycle.stored and lifecycle.stored.array:
        return None
    reads = [m for m in matches if m.operation is lifecycle.read and m.call.succeeded]
    reads = [match for match in reads if match.call.returned]
    found = {envelope_in(m.call.returned, root, read_envelope(lifecycle)) for m in reads}
    envelope = found.pop() if len(found) == 1 else None
    if envelope is not None:
        # An object may be filed under its own name.
        values = json.dumps([[m.arguments, dig(m.call.returned, envelope)] for m in reads]).lower()
        if not any(f': "{key.lower()}"' in values for key in envelope):
            return SeenSetting((), "response_envelope", list(envelope), (call_of(reads[0]),))
    return None


def add_settings(learner: Learner[Field], root: Field, changes: list[RecordedWrite]) -> None:
    """A setting counts only if no other call shows another value for it."""
    seen = defaultdict(list)
    for setting in (
        *_of_lifetime(changes),
        *_of_updates(root, changes),
        *_of_reads(root, changes),
    ):
        seen[setting.path, setting.key].append(setting)
    for (path, key), alike in seen.items():
        if key == "whole_body" and any(setting.value for setting in alike):
            alike = [setting for setting in alike if setting.value]
        if key == "clear" or all(setting.value == alike[0].value for setting in alike):
            proof = Proof(RECORDING, alike[0].calls)
            learner.set(path, key, alike[0].value, proof)
            if key == "read_path":
                learner.found_elsewhere(path, proof)


def _of_lifetime(changes: list[RecordedWrite]) -> Iterator[SeenSetting]:
    for change in changes:
        if change.is_takeover:
            yield SeenSetting((), "create_overwrites", True, change.calls)
        match = change.read_after_delete
        if match and match.call.status not in (404, 410):
            call, names = match.call, match.arguments.values()
            answer = gone_answer(call.status, call.returned, names)
            if answer:
                yield SeenSetting((), "gone", [answer], (*change.calls, call_of(match)))


def _inputs(root: Field) -> list[Field]:
    return [f for f in root.members if f.sent and f.is_settable and not f.binding]


def _of_updates(root: Field, changes: list[RecordedWrite]) -> Iterator[SeenSetting]:
    update = root.subject.lifecycle.update
    is_put = update is not None and update.method == "PUT"
    for change in changes:
        is_whole = all(isinstance(side, dict) for side in (change.sent, change.before, change.read))
        if change.step != "update" or change.is_deferred or not is_whole:
            continue
        for field in _inputs(root):
            old, new = returned(field, change.before), returned(field, change.read)
            if not field.update or is_zero(old):
                continue
            *above, key = field.update.key
            holder, is_gone = dig(change.sent, above), is_blank(new)
            if isinstance(holder, dict) and key in holder:
                if is_gone and is_blank(holder[key]):
                    way = "null" if holder[key] is None else "empty"
                    yield SeenSetting(field.wire_path, "clear", [way], change.calls)
            elif is_put and is_gone:
                yield SeenSetting(field.wire_path, "clear", ["omit"], change.calls)
            elif (
                not is_put
                and (is_gone or old == new)
                and update is not root.subject.lifecycle.create
            ):
                yield SeenSetting((), "whole_body", is_gone, change.calls)


def _of_reads(root: Field, changes: list[RecordedWrite]) -> Iterator[SeenSetting]:
    stored = root.subject.lifecycle.stored
    writes = [c for c in changes if isinstance(c.sent, dict) and isinstance(c.read, dict)]
    for field in _inputs(root):
        pairs = [(dig(c.sent, (field.sides.get(c.step) or field).key), c) for c in writes]
        pairs = [(sent, change) for sent, change in pairs if not is_zero(sent)]
        if not pairs or any(is_kept(sent, returned(field, c.read)) for sent, c in pairs):
            continue
        # A key that the spec lacks might be somebody's data.
        tries = [
            (
                sent,
                {
                    p
                    for p in places_of(sent, c.read, root)
                    if stored and is_declared(stored.schema, p)
                },
            )
            for sent, c in pairs
        ]
        place = settled_place(field.key, tries)
        if place:
            yield SeenSetting(field.wire_path, "read_path", list(place), pairs[0][1].calls)


def note_required(learner: Learner[Field], root: Field, matches: list[Match]) -> None:
    """A refused create, and a successful one with just one more field. Either their other values
    are the same, or the refusal names that field."""
    lifecycle = root.subject.lifecycle
    envelope = lifecycle.created.envelope if lifecycle.created else ()
    creates = [match for match in matches if match.operation is lifecycle.create]
    fields = {field.wire_path: field for field in descendants(root) if field.create}
    successes = [match for match in creates if match.call.succeeded]
    for refused in (match for match in creates if match.call.status in (400, 422)):
        message = " ".join(texts_in(refused.call.returned))[:2000]
        said = f" {' '.join(words(message))} "
        for success in successes:
            less, more = dig(refused.call.sent, envelope), dig(success.call.sent, envelope)
            differences = list(_differences(less, more))
            one_sided = [p for p in differences if None in (dig(less, p), dig(more, p))]
            if len(one_sided) != 1 or one_sided[0] not in fields:
                continue
            field = fields[one_sided[0]]
            is_only_change = len(differences) == 1 and refused.arguments == success.arguments
            is_named = f" {' '.join(field.words)} " in said
            if dig(less, field.wire_path) is None and (is_only_change or is_named):
                calls = (call_of(refused), call_of(success))
                learner.note(Fact.REQUIRED, field, Proof(RECORDING, calls))


def _differences(one: Any, other: Any, above: WirePath = ()) -> Iterator[WirePath]:
    if isinstance(one, dict) and isinstance(other, dict):
        for key in one | other:
            yield from _differences(one.get(key), other.get(key), (*above, key))
    elif one != other:
        yield above
