"""The values under which a new object may be found, where the engine's own choice fails."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from providergen.naming import fold, is_id
from providergen.observations.file import WirePath
from providergen.sandbox.caller import Exchange
from providergen.sandbox.journal import has_prefix
from providergen.sandbox.newness import Newness
from providergen.sandbox.probed_resource import ProbedResource
from providergen.traffic.settings import places_in
from providergen.values.samples.nesting import Values

_MOST_TRIED = 10


class FoundId(NamedTuple):
    value: str | int
    place: WirePath = ()
    """Where the create's answer has it, if it does."""


def id_candidates(
    probed: ProbedResource, newness: Newness, sent: Values, write: Exchange
) -> Iterator[FoundId]:
    """The likeliest first. Without a made-up name to know the object by, only a member of the
    answer that is called like the id counts."""
    described, tried = probed.described, set[str | int]()
    own = described.identity[-1] if described.identity else ""
    create = described.operations["create"]
    if not own or "." in own or (create and any(a.attribute == own for a in create.arguments)):
        return
    if has_prefix(probed.name_in(sent), newness.prefix):
        candidates = _of_a_named_object(probed, newness, sent, write)
    else:
        places = places_in(write.body) if own not in sent else ()
        candidates = (FoundId(value, path) for path, value in places if fold(path[-1]) == fold(own))
    for found in candidates:
        if _may_be_an_id(found.value) and found.value not in tried and len(tried) < _MOST_TRIED:
            tried.add(found.value)
            yield found


def _of_a_named_object(
    probed: ProbedResource, newness: Newness, sent: Values, write: Exchange
) -> Iterator[FoundId]:
    name = probed.name_in(sent)
    yield from (FoundId(value, path) for path, value in _likeliest_first(write.body, name))
    yield FoundId(unquote(urlsplit(write.location).path.rstrip("/").rpartition("/")[2]))
    yield FoundId(name)
    listed = newness.in_list(sent)
    if listed:
        yield from (FoundId(value) for _, value in _likeliest_first(listed[1], name))


def _likeliest_first(body: Any, name: str) -> list[tuple[WirePath, Any]]:
    places = [(path, value) for path, value in places_in(body) if _may_be_an_id(value)]
    places.sort(key=lambda place: (not is_id(place[0][-1]), place[1] != name, len(place[0])))
    return places[: _MOST_TRIED - 2]


def _may_be_an_id(value: Any) -> bool:
    return type(value) is int or (isinstance(value, str) and 0 < len(value) <= 200)


def shows_name(body: Any, name: Any, prefix: str) -> bool:
    """True too if the name is not one that the run made up."""
    return not has_prefix(name, prefix) or name.lower() in json.dumps(body).lower()
