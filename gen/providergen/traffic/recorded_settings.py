"""The wire settings that a recording shows, where it happens to hold the right calls."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import Any, NamedTuple

from providergen.document import dig
from providergen.infer.coherence import descendants
from providergen.infer.fields import Field
from providergen.observations.file import Experiment, Fact, Record, WirePath
from providergen.traffic.facts import returned, without_disproved
from providergen.traffic.histories import RecordedWrite, call_of, read_envelope
from providergen.traffic.routing import Match
from providergen.traffic.settings import envelope_in, gone_answer, places_of
from providergen.traffic.wire import is_declared
from providergen.values.comparison import (
    has_additions,
    is_blank,
    is_kept,
    is_zero,
)

# A shorter value may be somewhere else by chance.
_TELLING_LENGTH = 6


class Lesson(NamedTuple):
    path: WirePath
    key: str
    value: Any
    calls: tuple[str, ...]


def with_envelope(root: Field, matches: list[Match]) -> Record:
    """Empty, unless every read has the object in one place that the spec does not."""
    lifecycle, record = root.subject.lifecycle, Record()
    if lifecycle.stored and lifecycle.stored.array:
        return record
    reads = [m for m in matches if m.operation is lifecycle.read and m.call.succeeded]
    reads = [match for match in reads if match.call.returned]
    found = {envelope_in(m.call.returned, root, read_envelope(lifecycle)) for m in reads}
    envelope = found.pop() if len(found) == 1 else None
    if envelope is not None:
        # An object may be filed under its own name.
        values = json.dumps([[m.arguments, dig(m.call.returned, envelope)] for m in reads]).lower()
        if not any(f': "{key.lower()}"' in values for key in envelope):
            _add(record, Lesson((), "response_envelope", list(envelope), (call_of(reads[0]),)))
    return record


def add_settings(
    record: Record, root: Field, changes: list[RecordedWrite], matches: list[Match]
) -> None:
    """A setting counts only if no other call shows another value for it."""
    lessons = defaultdict(list)
    for lesson in (*_of_lifetime(changes), *_of_updates(root, changes), *_of_reads(root, changes)):
        lessons[lesson.path, lesson.key].append(lesson)
    for (path, key), alike in lessons.items():
        if key == "whole_body" and any(lesson.value for lesson in alike):
            alike = [lesson for lesson in alike if lesson.value]
        if key == "clear" or all(lesson.value == alike[0].value for lesson in alike):
            _add(record, alike[0])
        if key == "read_path" and key in record.settings.get(path, {}):
            rest = record.facts.get(path, frozenset()) - {Fact.NEVER_RETURNED, Fact.IGNORED}
            record.facts[path] = rest | {Fact.ACCEPTED}
    for field, calls in _needed(root, matches):
        facts = {*record.facts.get(field.wire_path, ()), Fact.REQUIRED}
        record.facts[field.wire_path] = without_disproved(facts)
        if Fact.REQUIRED in record.facts[field.wire_path]:
            shows = {Fact.REQUIRED.value: (field.wire_path,)}
            record.experiments.append(Experiment("recording", calls, shows))


def _add(record: Record, lesson: Lesson) -> None:
    record.settings.setdefault(lesson.path, {})[lesson.key] = lesson.value
    shows = {lesson.key: (lesson.path,) if lesson.path else ()}
    record.experiments.append(Experiment("recording", lesson.calls, shows))


def _of_lifetime(changes: list[RecordedWrite]) -> Iterator[Lesson]:
    for change in changes:
        if change.is_takeover:
            yield Lesson((), "create_overwrites", True, change.calls)
        match = change.read_after_delete
        if match and match.call.status not in (404, 410):
            call, names = match.call, match.arguments.values()
            answer = gone_answer(call.status, call.returned, names)
            if answer:
                yield Lesson((), "gone", [answer], (*change.calls, call_of(match)))


def _inputs(root: Field) -> list[Field]:
    return [f for f in root.members if f.sent and f.is_settable and not f.slot]


def _of_updates(root: Field, changes: list[RecordedWrite]) -> Iterator[Lesson]:
    update = root.subject.lifecycle.update
    is_put = update is not None and update.method == "PUT"
    for change in changes:
        is_whole = all(isinstance(each, dict) for each in (change.sent, change.before, change.read))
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
                    yield Lesson(field.wire_path, "clear", [way], change.calls)
            elif is_put and is_gone:
                yield Lesson(field.wire_path, "clear", ["omit"], change.calls)
            elif (
                not is_put
                and (is_gone or old == new)
                and update is not root.subject.lifecycle.create
            ):
                yield Lesson((), "whole_body", is_gone, change.calls)


def _of_reads(root: Field, changes: list[RecordedWrite]) -> Iterator[Lesson]:
    stored = root.subject.lifecycle.stored
    writes = [c for c in changes if isinstance(c.sent, dict) and isinstance(c.read, dict)]
    for field in _inputs(root):
        pairs = [(dig(c.sent, (field.sides.get(c.step) or field).key), c) for c in writes]
        pairs = [(sent, change) for sent, change in pairs if not is_zero(sent)]
        for sent, change in pairs:
            is_plain = change.step == "create" and not field.members
            if is_plain and has_additions(sent, returned(field, change.read)):
                yield Lesson(field.wire_path, "server_adds", True, change.calls)
        if not pairs or any(is_kept(sent, returned(field, c.read)) for sent, c in pairs):
            continue
        values = {str(sent) for sent, _ in pairs}
        is_telling = len(values) > 1 or len(min(values)) >= _TELLING_LENGTH
        places = set.intersection(*(places_of(sent, c.read, root) for sent, c in pairs))
        # A key that the spec lacks might be somebody's data.
        declared = sorted(place for place in places if stored and is_declared(stored.schema, place))
        if is_telling and declared:
            yield Lesson(field.wire_path, "read_path", list(declared[0]), pairs[0][1].calls)


def _needed(root: Field, matches: list[Match]) -> Iterator[tuple[Field, tuple[str, ...]]]:
    """A refused create, and then the same one with just one more field."""
    lifecycle = root.subject.lifecycle
    envelope = lifecycle.created.envelope if lifecycle.created else ()
    for first, second in pairwise(m for m in matches if m.operation is lifecycle.create):
        less, more = dig(first.call.sent, envelope), dig(second.call.sent, envelope)
        if first.call.status not in (400, 422) or not second.call.succeeded:
            continue
        path = _only_addition(less, more)
        if first.arguments == second.arguments and path:
            fields = (f for f in descendants(root) if f.create and f.wire_path == path)
            yield from ((field, (call_of(first), call_of(second))) for field in fields)


def _only_addition(less: Any, more: Any) -> WirePath:
    if not isinstance(less, dict) or not isinstance(more, dict):
        return ()
    differing = [key for key in {*less, *more} if less.get(key) != more.get(key)]
    if len(differing) != 1 or differing[0] not in more:
        return ()
    key = differing[0]
    if less.get(key) is None:
        return (key,)
    inner = _only_addition(less[key], more[key])
    return (key, *inner) if inner else ()
