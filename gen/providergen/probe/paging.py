"""Which parameter gives the rest of a list? It is the one that can skip the first item."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from providergen.document import dig
from providergen.model import Operation, Paging
from providergen.naming import fold
from providergen.observations.learner import Proof
from providergen.sandbox.answers import is_call_of
from providergen.sandbox.inventory import handles_of
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.spec import Kind
from providergen.traffic.settings import places_in

_MOST_PARAMETERS = 8
_MOST_CURSORS = 3


class _Candidate(NamedTuple):
    paging: dict[str, Any]
    """As the config would give it."""
    positions: list[Any]
    """The parameter's values that should skip one item, and two."""
    length: int = 0
    """Of the pages to ask for, if not the usual."""


def find_paging(prober: Prober) -> None:
    """Notes the paging only if it was seen to work. Otherwise the spec's guess stays."""
    listing, name = prober.probed.described.list_operation, prober.probed.name_input
    if not listing or listing.method != "GET" or not name or name not in prober.minimal:
        return
    guess, kinds = listing.paging or Paging(), _free_parameters(prober, listing)
    is_paged = guess.parameter in kinds or guess.size in kinds or Kind.INTEGER in kinds.values()
    if not is_paged or guess.location != "query" or name.given is not None:
        return
    sandbox = prober.sandbox
    remote = sandbox.objects[-1] if sandbox.objects else prober.working_object({})
    pages = _Pages(prober, listing, remote)
    if len(pages.first) == 1:
        second = sandbox.create(prober.renamed(remote.picks), is_twin=True)
        if isinstance(second, RemoteObject) and not second.address:
            sandbox.abandon(second, is_made=True)
        pages = _Pages(prober, listing, remote)
    found = pages.search(guess, kinds) if len(pages.first) > 1 else None
    if found:
        prober.results.set((), "paging", found, Proof("list", (f"{listing} 200",)))


def _free_parameters(prober: Prober, listing: Operation) -> dict[str, Kind]:
    """Those of the query that the provider does not send anyway."""
    declared = prober.probed.root.subject.context.discovery.operation(listing.method, listing.path)
    sent = {*listing.parameters, *(argument.name for argument in listing.arguments)}
    return {
        parameter.name: parameter.schema.kind
        for parameter in (declared.parameters if declared else ())
        if parameter.location == "query" and parameter.name not in sent
        if parameter.schema.kind in (Kind.INTEGER, Kind.STRING) and not parameter.schema.enum
    }


class _Pages:
    """Single pages of the list that holds an object."""

    def __init__(self, prober: Prober, listing: Operation, remote: RemoteObject) -> None:
        self._prober, self._listing, self._remote = prober, listing, remote
        self.first = self._items({})

    def search(self, guess: Paging, kinds: dict[str, Kind]) -> dict[str, Any] | None:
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
        texts = {p: v for p, v in places_in(self._body({size: 1})) if v and isinstance(v, str)}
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
        items = dig(self._body(query), self._listing.response_envelope)
        return items if isinstance(items, list) else []

    def _body(self, query: dict[str, Any]) -> Any:
        described = self._prober.probed.described
        parameters = self._listing.parameters | {name: str(v) for name, v in query.items()}
        listing = replace(self._listing, paging=None, parameters=parameters)
        if self._listing is described.operations["read"]:
            described = replace(described, operations=described.operations | {"read": listing})
        described = replace(described, listing=listing, wire=replace(described.wire, max_pages=1))
        calls = self._prober.sandbox.caller.list_all(described, self._remote.address).exchanges
        return next((c.body for c in calls if is_call_of(listing, c) and c.status < 300), None)


def _keys(items: list[Any]) -> list[Any]:
    """An item's other values may change from one call to the next."""
    return [handles_of(item) or item for item in items]
