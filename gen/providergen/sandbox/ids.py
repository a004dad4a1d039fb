"""Finds an object after a write, also where the engine has taken the wrong value for its id."""

import json
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urlsplit

from providergen.model import Resource
from providergen.naming import fold, is_id
from providergen.observations.records import WirePath
from providergen.sandbox.answers import last_read
from providergen.sandbox.caller import Caller, Exchange, Reply
from providergen.sandbox.jobs import JobWatcher, PossibleJob, Redirect
from providergen.sandbox.journal import has_prefix
from providergen.sandbox.newness import Newness
from providergen.sandbox.ownership import belongs_to_another, identity_in, is_identified
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.remote_object import FoundId, RemoteObject
from providergen.traffic.settings import ids_in, may_be_an_id, places_in
from providergen.values.samples.nesting import Values

_MOST_TRIED = 10
# A read that trails a create by more is taken for one of another object.
_PAUSES = (1, 2, 4)


class ObjectFinder:
    def __init__(self, caller: Caller, probed: ProbedResource, newness: Newness) -> None:
        self._caller, self._probed, self._newness = caller, probed, newness
        self.is_id_sound = False
        """Whether an earlier object was found. A failed read then means that a value is bad."""

    def read(self, remote: RemoteObject) -> Reply:
        described = self._probed.described
        if described.operations["read"]:
            # Given no inputs, the engine tolerates one of another type.
            remote.read = self._caller.read(described, identity_in(described, remote.address))
        return remote.read

    def to_create(self, sent: Values) -> Resource:
        """The engine waits through a job's unknown status, which may be the API's word for success.
        For a first object it stops there, and `find_new` takes over."""
        described, wire = self._probed.described, self._probed.described.wire
        if self.is_id_sound or "create" not in wire.job.steps or not self._can_tell_ours(sent):
            return described
        return replace(described, wire=replace(wire, job=replace(wire.job, ready=())))

    def _can_tell_ours(self, sent: Values) -> bool:
        """Whether a read under some id would show if that is the object of these values."""
        described = self._probed.described
        own = "".join(described.identity[-1:])
        is_named = has_prefix(self._probed.name_in(sent), self._newness.prefix)
        return bool(described.operations["read"] and own) and "." not in own and is_named

    def find_new(self, remote: RemoteObject, write: Exchange) -> bool:
        """Reads it. An id counts only if it does not lead to another object."""
        if not self._probed.described.operations["read"]:
            return self._has_new_id(remote)
        jobs = JobWatcher(self._caller, self._probed, remote)
        job = None if self.is_id_sound else jobs.known(write)
        if job and self._is_made_by(jobs, job, remote, write):
            return True
        if self._is_at_its_address(remote) or self._is_elsewhere(remote, write):
            return True
        others = () if self.is_id_sound else jobs.others(write)
        if any(self._is_made_by(jobs, other, remote, write) for other in others):
            return True
        for pause in () if self.is_id_sound else _PAUSES:
            time.sleep(pause)
            remote.address |= self._newness.made_from(remote.sent) or {}
            if self._is_at_its_address(remote):
                self._probed.wait_longer_for_reads()
                return True
        return self._may_be_ours(remote)

    def _has_new_id(self, remote: RemoteObject) -> bool:
        is_known = is_identified(self._probed.described, remote.address)
        return is_known and not self._newness.was_there(remote.sent, remote.address)

    def _may_be_ours(self, remote: RemoteObject) -> bool:
        is_anothers = belongs_to_another(remote.entry, self._probed.described, remote.read.state)
        return self._has_new_id(remote) and not remote.read.is_gone and not is_anothers

    def _is_at_its_address(self, remote: RemoteObject) -> bool:
        if not self._has_new_id(remote):
            return False
        # A refusal or an empty answer may be how this API says that it has no such object.
        last = last_read(self._probed.described, self.read(remote))
        is_answered = last.status < 400 and (bool(last.body) or not remote.read.error)
        return self._may_be_ours(remote) and (is_answered or self.is_id_sound)

    def _is_elsewhere(self, remote: RemoteObject, write: Exchange) -> bool:
        tried = remote.address.get("".join(self._probed.described.identity[-1:]))
        ids = _id_candidates(self._probed, self._newness, remote.sent, write)
        remote.found_id = self._found_under(remote, (one for one in ids if one.value != tried))
        return remote.found_id is not None

    def _is_made_by(
        self, jobs: JobWatcher, job: PossibleJob, remote: RemoteObject, write: Exchange
    ) -> bool:
        """A job that only the probe suspects counts if it names the object, and the create's own
        answer does not. It may also be somebody else's, so the object must have the run's name."""
        answers = jobs.watch(job)
        if not answers:
            return False
        if not job.named_at and jobs.may_still_run(answers):
            # An unknown status means success if the job names the object only now.
            new = self._ids_from_job(remote, answers[-1], [write.body, answers[0]])
            if not self._found_under(replace(remote, address=dict(remote.address)), new):
                answers = jobs.wait_on(job, answers)
        result: WirePath = ()
        if job.named_at or not self._is_at_its_address(remote):
            found = self._found_under(remote, self._ids_from_job(remote, answers[-1], [write.body]))
            if not found:
                return False
            result = found.place
        remote.job_settings = jobs.settings(job, answers, result)
        return True

    def _ids_from_job(
        self, remote: RemoteObject, last: Any, earlier: list[Any]
    ) -> Iterator[FoundId]:
        """Those that no earlier answer had."""
        if not self._can_tell_ours(remote.sent):
            return
        answered = {value for body in earlier for _, value in ids_in(body)}
        job = self._probed.described.wire.job
        results = {fold(place.rpartition(".")[2]) for place in job.result}
        places = [(path, value) for path, value in ids_in(last) if fold(path[-1]) in results]
        places += _likeliest_first(last, self._probed.name_in(remote.sent))
        if isinstance(last, Redirect):
            places = [((), last.path)]
        for path, value in dict(places).items():
            if value not in answered:
                yield FoundId(_last_segment(str(value)) if "/" in str(value) else value, path)

    def _found_under(self, remote: RemoteObject, ids: Iterable[FoundId]) -> FoundId | None:
        described, name = self._probed.described, self._probed.name_in(remote.sent)
        for found in ids:
            own = described.identity[-1]
            address = identity_in(described, remote.address) | {own: found.value}
            if self._newness.was_there(remote.sent, address):
                continue
            read = self._caller.read(described, address)
            last = last_read(described, read)
            if last.status == 200 and _shows_name(last.body, name, self._newness.prefix):
                remote.address[own], remote.read = found.value, read
                return found
        return None

    def after_a_move(self, remote: RemoteObject, update: Reply) -> Values | None:
        """The id in the update's answer, or else that of the one new object like it in the list."""
        described = self._probed.described
        own = described.identity[-1]
        for path, value in places_in(update.write.body if update.write else None):
            address = identity_in(described, remote.address) | {own: value}
            is_own_id = len(path) == 1 and fold(path[0]) == fold(own)
            is_new = is_own_id and not self._newness.was_there(remote.sent, address)
            if is_new and self._caller.read(described, address).state is not None:
                return address
        return self._newness.made_from(remote.sent)


def _id_candidates(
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
        if may_be_an_id(found.value) and found.value not in tried and len(tried) < _MOST_TRIED:
            tried.add(found.value)
            yield found


def _of_a_named_object(
    probed: ProbedResource, newness: Newness, sent: Values, write: Exchange
) -> Iterator[FoundId]:
    name = probed.name_in(sent)
    yield from (FoundId(value, path) for path, value in _likeliest_first(write.body, name))
    yield FoundId(_last_segment(write.location))
    yield FoundId(name)
    listed = newness.in_list(sent)
    if listed:
        yield from (FoundId(value) for _, value in _likeliest_first(listed[1], name))


def _likeliest_first(body: Any, name: str) -> list[tuple[WirePath, Any]]:
    places = ids_in(body)
    places.sort(key=lambda place: (not is_id(place[0][-1]), place[1] != name, len(place[0])))
    return places[: _MOST_TRIED - 2]


def _last_segment(link: str) -> str:
    return unquote(urlsplit(link).path.rstrip("/").rpartition("/")[2])


def _shows_name(body: Any, name: Any, prefix: str) -> bool:
    """True too if the name is not one that the run made up."""
    return not has_prefix(name, prefix) or name.lower() in json.dumps(body).lower()
