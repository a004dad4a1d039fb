"""Which parameter gives the rest of a list? It is the one that can skip the first item."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

from providergen.document import dig
from providergen.infer.fields import Field
from providergen.infer.wire.paging import list_inputs
from providergen.model import Operation, Paging
from providergen.naming import fold
from providergen.spec import Kind
from providergen.traffic.har import RecordedCall
from providergen.traffic.routing import Match
from providergen.traffic.settings import handles_of, places_in

Fetch = Callable[[dict[str, Any]], Any]
"""Gives the body of the list's response to a query, or None."""
_MOST_PARAMETERS = 8
_MOST_CURSORS = 3


class _Candidate(NamedTuple):
    paging: dict[str, Any]
    """As the config would give it."""
    positions: list[Any]
    """The parameter's values that should skip one item, and two."""
    length: int = 0
    """Of the pages to ask for, if not the usual."""


def paging_location(listing: Operation) -> str:
    guess = listing.paging or Paging()
    return guess.location if guess.parameter or not listing.encoding else "body"


def paging_parameters(root: Field, listing: Operation) -> dict[str, Kind]:
    """Those that the provider does not send anyway. Empty if none could page."""
    declared = root.subject.context.discovery.operation(listing.method, listing.path)
    guess = listing.paging or Paging()
    if not declared or guess.location == "query_json":
        return {}
    sent = {*listing.parameters, *listing.fields, *(a.name for a in listing.arguments)}
    kinds: dict[str, Kind] = {
        name: schema.kind
        for name, schema, location, _ in list_inputs(declared).values()
        if location == paging_location(listing) and name not in sent
        if schema.kind in (Kind.INTEGER, Kind.STRING) and not schema.enum
    }
    is_paged = guess.parameter in kinds or guess.size in kinds or Kind.INTEGER in kinds.values()
    return kinds if is_paged else {}


def recorded_paging(root: Field, listing: Operation, matches: list[Match]) -> dict[str, Any] | None:
    """From the calls between two that ask for the first page."""
    kinds = paging_parameters(root, listing)
    calls = [m.call for m in matches if str(m.operation) == str(listing) and m.call.succeeded]
    asked = partial(_asked, kinds, paging_location(listing))
    plain = [at for at, call in enumerate(calls) if not asked(call)]
    for start, end in pairwise(plain):
        between = [call for call in calls[start : end + 1] if call.path == calls[start].path]
        if found := Pages(listing, partial(_taken, between, asked)).paging(kinds):
            return found
    return None


def _asked(kinds: dict[str, Kind], location: str, call: RecordedCall) -> dict[str, list[str]]:
    """What a call gave these parameters."""
    if location == "query":
        return {name: texts for name, texts in call.query.items() if name in kinds}
    values = {name: dig(call.sent, name.split(".")) for name in kinds}
    return {name: [str(value)] for name, value in values.items() if value is not None}


def _taken(
    calls: list[RecordedCall], asked: Callable[[RecordedCall], Any], query: dict[str, Any]
) -> Any:
    """Each recorded call answers once."""
    wanted = {name: [str(value)] for name, value in query.items()}
    for at, call in enumerate(calls):
        if asked(call) == wanted:
            return calls.pop(at).returned
    return None


class Pages:
    """Single pages of one list."""

    def __init__(self, listing: Operation, fetch: Fetch) -> None:
        self._listing, self._fetch = listing, fetch
        self.first = self._items({})

    def paging(self, kinds: dict[str, Kind]) -> dict[str, Any] | None:
        """As the config would give it, and only if it was seen to work."""
        if len(self.first) < 2:
            return None
        guess = self._listing.paging or Paging()
        names = sorted(kinds, key=lambda n: (n != guess.parameter, kinds[n] is not Kind.INTEGER))
        names = names[:_MOST_PARAMETERS]
        numbers = (name for name in names if kinds[name] is Kind.INTEGER)
        size = guess.size or next((name for name in numbers if self._limits(name)), "")
        for name in (name for name in names if name != size):
            is_number = kinds[name] is Kind.INTEGER or name == guess.parameter
            candidates = self._candidates(guess, size, is_number, kinds[name] is Kind.STRING)
            for candidate in candidates:
                is_guess = (candidate.paging["style"], name) == (guess.style, guess.parameter)
                if not is_guess and self._may_be_a_filter(candidate):
                    continue
                if self._skips(candidate, name, size):
                    # Somebody else's create or delete also moves the items up.
                    is_steady = _keys(self._items({})[:2]) == _keys(self.first[:2])
                    found = candidate.paging | {"parameter": name}
                    if paging_location(self._listing) == "body":
                        found["location"] = "body"
                    return found | ({"size": size} if size else {}) if is_steady else None
        return None

    def _candidates(
        self, guess: Paging, size: str, is_number: bool, is_text: bool
    ) -> Iterator[_Candidate]:
        if is_text and size:
            yield from self._cursors(guess, size)
        if is_number:
            # In pages of one item, an offset and a page's number are the same, so offsets go first.
            length = len(self.first) if size else 0
            yield _Candidate({"style": "offset"}, [1, 2], length)
            yield _Candidate({"style": "offset_from_one"}, [2, 3], length)
        if is_number and size:
            yield _Candidate({"style": "page_from_zero"}, [1, 2], 1)
            yield _Candidate({"style": "page"}, [2, 3], 1)
        ids = [dig(item, ["id"]) for item in self.first[:2]]
        if None not in ids and isinstance(ids[0], str) == is_text:
            yield _Candidate({"style": "last_id"}, ids)

    def _cursors(self, guess: Paging, size: str) -> Iterator[_Candidate]:
        """The texts beside the items, those with a likely name first."""
        texts = {p: v for p, v in places_in(self._fetch({size: 1})) if v and isinstance(v, str)}
        likely = {fold(name.rpartition(".")[2]) for name in guess.next or ()}
        # A page of one item has the same first and last id, and only one of those is the cursor.
        counts = Counter(texts.values())
        places = [path for path in texts if fold(path[-1]) in likely]
        places += [path for path in texts if path not in places and counts[texts[path]] == 1]
        for path in places[:_MOST_CURSORS]:
            yield _Candidate({"style": "cursor", "next": [".".join(path)]}, [texts[path]], 1)

    def _limits(self, name: str) -> bool:
        lengths = (1, 2)
        return all(_keys(self._items({name: n})) == _keys(self.first[:n]) for n in lengths)

    def _may_be_a_filter(self, candidate: _Candidate) -> bool:
        """Whether a position is also a value that tells the first two items apart."""
        one, two = (dict(places_in(item)) for item in self.first[:2])
        differing = (v for p in one if one[p] != two.get(p) for v in (one[p], two.get(p)))
        is_counted = candidate.paging["style"] not in ("cursor", "last_id")
        return is_counted and any(type(v) is int and v in candidate.positions for v in differing)

    def _skips(self, candidate: _Candidate, name: str, size: str) -> bool:
        for skipped, position in enumerate(candidate.positions, 1):
            query = {name: position} | ({size: candidate.length} if candidate.length else {})
            page, rest = _keys(self._items(query)), _keys(self.first[skipped:])
            rest = rest[: candidate.length or None]
            if page[: len(rest)] != rest or any(key in page for key in _keys(self.first[:skipped])):
                return False
        return True

    def _items(self, query: dict[str, Any]) -> list[Any]:
        items = dig(self._fetch(query), self._listing.response_envelope)
        return items if isinstance(items, list) else []


def _keys(items: list[Any]) -> list[Any]:
    """An item's other values may change from one call to the next."""
    return [handles_of(item) or item for item in items]
