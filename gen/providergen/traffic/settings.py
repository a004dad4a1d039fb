"""Reads wire settings off responses, for `observe` and `probe` alike. No value gets into one."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.naming import ID_WORDS, fold, words
from providergen.observations.records import Fact, Record, WirePath
from providergen.values.comparison import (
    includes,
    is_equal,
    is_kept,
)
from providergen.values.leaves import texts_in
from providergen.vocabulary.errors import DENIALS

_DEPTH = 3
_TELLING_LENGTH = 8
_MIN_RESOURCES_FOR_A_HABIT = 3
_NAME = re.compile(r"(?!.*[0-9a-f]{8})(?!.*\d{3})[A-Za-z_$@][\w.$@-]{0,63}")
# A word of prose, or a code such as NoSuchBucket. A name or an id seldom looks like either.
_PROSE = re.compile(r"[a-z]+(?:'t)?[.,:;!]?")
_STATE = re.compile(r"[A-Za-z][A-Za-z_ -]{0,29}")
_CODE = re.compile(r"[A-Za-z_-]+[.,:;!]?")


def places_in(body: Any, above: WirePath = ()) -> Iterator[tuple[WirePath, Any]]:
    """What objects hold under keys that look like names, and not like data."""
    if isinstance(body, dict) and len(above) < _DEPTH:
        for key, member in body.items():
            if _NAME.fullmatch(key):
                yield (*above, key), member
                yield from places_in(member, (*above, key))


def ids_in(body: Any) -> list[tuple[WirePath, str | int]]:
    """The values that could be an id or a link."""
    return [(path, value) for path, value in places_in(body) if may_be_an_id(value)]


def may_be_an_id(value: Any) -> bool:
    return type(value) is int or (isinstance(value, str) and 0 < len(value) <= 200)


def handles_of(wire: Any) -> dict[str, Any]:
    """The id and the name of an item that does not show the resource's identity."""
    members = wire.items() if isinstance(wire, dict) else ()
    return {k: v for k, v in members if fold(k) in (*ID_WORDS, "name") and isinstance(v, str | int)}


def envelope_in(body: Any, root: Field, usual: WirePath) -> WirePath | None:
    """Where a response has more of the resource's fields than it has at the usual place."""
    keys = {f.read_key[0] for f in root.members if f.sides}

    def count(member: Any) -> int:
        return len(keys & member.keys()) if isinstance(member, dict) else 0

    places = [((), body), *places_in(body)]
    # A field may hold an object that is like the resource, as a `parent` does.
    has_own = count(dig(body, usual)) > 1
    fits = [
        (p, member) for p, member in places if not (has_own and keys & set(p[len(usual) :][:1]))
    ]
    best, member = max(fits, key=lambda place: (count(place[1]), -len(place[0])))
    return best if count(member) > count(dig(body, usual)) else None


def places_of(value: Any, read: Any, root: Field) -> set[WirePath]:
    """Where a read has a value, other than in an input."""
    inputs = {f.read_key for f in root.members if f.sent}
    return {path for path, member in places_in(read) if _is_value(member, value)} - inputs


def _is_value(member: Any, value: Any) -> bool:
    if isinstance(value, dict | list) and isinstance(member, type(value)):
        return is_kept(value, member) and includes(member, value)
    return isinstance(member, bool) == isinstance(value, bool) and is_equal(value, member)


def settled_place(key: WirePath, tries: list[tuple[Any, set[WirePath]]]) -> WirePath | None:
    """Where reads have a field, given each value that was sent and the places that had it. A short
    value may be somewhere by chance, unless that place has the field's name or had another too."""
    common = sorted(set.intersection(*(places for _, places in tries)), key=lambda p: (len(p), p))
    named = [place for place in common if fold(place[-1]) == fold(key[-1])]
    values = {json.dumps(sent) for sent, _ in tries}
    is_telling = len(values) > 1 or min(map(len, values)) >= _TELLING_LENGTH
    return next(iter(named or (common if is_telling else [])), None)


def is_name_of_a_field(key: str) -> bool:
    """A key may also be somebody's data."""
    return bool(_NAME.fullmatch(key))


def gone_answer(status: int, body: Any, values: Iterable[str]) -> dict[str, Any] | None:
    """The `gone` entry for the answer to a read after a delete, if it can safely be one. `values`
    are those that the object was known by."""
    if status < 400 or status in (401, 408, 429) or status > 500:
        return None
    private = {word for value in values for word in words(value)} - DENIALS
    telling = [phrase for text in texts_in(body) for phrase in _denials_in(text[:500], private)]
    if telling and status != 403:
        return {"status": [status], "words": [max(telling, key=len)]}
    # The status alone may mean anything, so the list must agree.
    if status < 500:
        return {"status": [status], "confirm": True}
    phrase = _longest_phrase(body, private)
    return {"status": [status], "words": [phrase], "confirm": True} if phrase else None


def in_use_answer(status: int, body: Any, values: Iterable[str]) -> dict[str, Any] | None:
    """The `in_use` entry for a refused delete, if the refusal may pass."""
    phrase = _longest_phrase(body, {word for value in values for word in words(value)})
    if status not in (400, 409, 412, 422, 423):
        return None
    return {"status": [status]} | ({"words": [phrase]} if phrase else {})


def _longest_phrase(body: Any, private: set[str]) -> str:
    runs = [run for text in texts_in(body) for run in _plain_runs(text[:500], private)]
    longest = max(runs, key=len, default=[])
    return " ".join(longest[:6]) if len(longest) > 1 else ""


def is_state_value(value: Any) -> bool:
    """A word such as an enum has, and not somebody's data."""
    return isinstance(value, str) and bool(_STATE.fullmatch(value))


def _denials_in(text: str, private: set[str]) -> Iterator[str]:
    """Each run of plain words that says no, cut to a few round the word that does."""
    for run in _plain_runs(text, private):
        at = next((index for index, word in enumerate(run) if word in DENIALS), None)
        if at is not None and len(run) > 1:
            yield " ".join(run[max(at - 2, 0) : at + 4])


def _plain_runs(text: str, private: set[str]) -> list[list[str]]:
    runs: list[list[str]] = [[]]
    for number, token in enumerate(text.split()):
        is_code = _CODE.fullmatch(token) and (number == 0 or DENIALS.intersection(words(token)))
        is_plain = (is_code or _PROSE.fullmatch(token)) and private.isdisjoint(words(token))
        runs[-1] += words(token) if is_plain else ()
        runs += [] if is_plain and token[-1].isalpha() else [[]]
    return runs


def habits_in(records: Mapping[str, Record]) -> dict[str, Any]:
    """What several resources share, with no exception. `gone` and `create_overwrites` never count:
    a wrong guess at those could lose an object."""
    votes: dict[str, list[Any]] = {"response_envelope": [], "whole_body": [], "clear": []}
    votes["fills_zeros"] = []
    for record in records.values():
        own = record.settings.get((), {})
        top = {fact for path, facts in record.facts.items() if len(path) == 1 for fact in facts}
        if Fact.ACCEPTED in top or "response_envelope" in own:
            votes["response_envelope"].append(own.get("response_envelope"))
        if "whole_body" in own:
            votes["whole_body"].append(own["whole_body"])
        ways = [given["clear"] for given in record.settings.values() if "clear" in given]
        if ways:
            votes["clear"].append(ways[0] if all(way == ways[0] for way in ways) else None)
        if top & {Fact.FILLED_WITH_ZERO, Fact.LEFT_NULL}:
            votes["fills_zeros"].append(Fact.LEFT_NULL not in top)
    return {
        habit: cast[0]
        for habit, cast in sorted(votes.items())
        if len(cast) >= _MIN_RESOURCES_FOR_A_HABIT and cast[0] and all(v == cast[0] for v in cast)
    }
