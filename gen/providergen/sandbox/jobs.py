"""Looks for a job in the answer to a create, and watches it to its end."""

import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from providergen.document import dig
from providergen.graph import Route
from providergen.model import Operation
from providergen.naming import fold, is_id, words
from providergen.observations.records import Record, WirePath
from providergen.sandbox.answers import is_call_of
from providergen.sandbox.caller import SECONDS_IN_A_STEP, Caller, Exchange
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.remote_object import RemoteObject
from providergen.traffic.jobs import is_known_to_run, is_unknown, status_words
from providergen.traffic.settings import ids_in
from providergen.values.samples.nesting import Values
from providergen.vocabulary.states import JOB_NOUNS

_MOST_VALUES = 3
_MOST_READS = 5
# A job is watched for longer only if there is a reason to think that it still runs.
_PAUSES = (0.5, 1, 2, 4)


class PossibleJob(NamedTuple):
    read: Operation
    """With its id filled in."""
    settings: dict[str, Any]
    """What would make the provider follow it. Empty if it does already."""
    named_at: WirePath = ()


class Redirect(NamedTuple):
    """A job's last answer may lead to its object, whose status is not the job's."""

    path: str


class JobWatcher:
    def __init__(self, caller: Caller, probed: ProbedResource, remote: RemoteObject) -> None:
        self._caller, self._probed, self._remote = caller, probed, remote
        self._job = probed.described.wire.job

    def known(self, write: Exchange) -> PossibleJob | None:
        """The job that the provider follows."""
        job, read = self._job, self._probed.described.job_read
        found = self._at_link(write.location) if write.status == 202 else None
        if "create" in job.steps:
            own = dig(write.body, job.id.split("."))
            by_id = _under_id(read, own) if read and own else None
            found = self._at_link(dig(write.body, job.link.split("."))) or by_id or found
        return PossibleJob(found, {}) if found else None

    def others(self, write: Exchange) -> Iterator[PossibleJob]:
        """Each link in the answer, and each of its ids under the reads that no resource has."""
        values = [(path, v) for path, v in ids_in(write.body) if v not in self._remote.names]
        links = {path: read for path, value in values if (read := self._at_link(value))}
        for path, read in list(links.items())[:_MOST_VALUES]:
            yield PossibleJob(read, {"job": {"id": "", "link": ".".join(path)}}, path)
        ids = [(path, value) for path, value in values if path not in links]
        ids.sort(key=lambda place: not is_id(place[0][-1]))
        for read in self._reads() if ids else ():
            for path, value in ids[:_MOST_VALUES]:
                job, named = {"id": ".".join(path), "link": ""}, _named(read.path)
                yield PossibleJob(_under_id(read, value), {"job": job} | named, path)

    def watch(self, job: PossibleJob) -> list[Any]:
        """Each answer that it gave, from the first to the last. Empty if it is not there."""
        polled = () if job.named_at else self._remote.stored.exchanges
        answers = [c.body for c in polled if is_call_of(job.read, c) and c.status // 100 == 2]
        return self._watched(job, answers, is_patient=False)

    def may_still_run(self, answers: list[Any]) -> bool:
        """Whether the provider would wait on, and the status is no usual word for success."""
        return (
            "create" in self._job.steps
            and not self._has_ended(answers)
            and is_unknown(self._job, answers)
        )

    def wait_on(self, job: PossibleJob, answers: list[Any]) -> list[Any]:
        """For as long as the provider would."""
        return self._watched(job, answers, is_patient=True)

    def _watched(self, job: PossibleJob, answers: list[Any], is_patient: bool) -> list[Any]:
        pauses, deadline = [0, *_PAUSES], time.monotonic() + SECONDS_IN_A_STEP
        while pauses and not self._has_ended(answers) and time.monotonic() < deadline:
            time.sleep(pauses.pop(0))
            answer = self._ask(job.read)
            if not answer:
                break
            answers.append(answer.body)
            is_running = answer.status == 202 or is_known_to_run(self._job, answers)
            if not pauses and (is_running or (is_patient and self.may_still_run(answers))):
                pauses = [_PAUSES[-1]]
        return answers

    def settings(self, job: PossibleJob, answers: list[Any], result: WirePath) -> Values:
        """For a job that has made the object. Only what the provider does not know yet."""
        found = job.settings.get("job", {}) | status_words(self._job, answers)
        if result:
            found["result"] = [".".join(result)]
        if job.named_at:
            # An update may answer with the object, so a key that it has too names no job there.
            read = self._remote.read.exchanges[0].body
            is_ambiguous = dig(read, job.named_at) is not None
            found["steps"] = ["create"] if is_ambiguous else ["create", "update", "delete"]
        return job.settings | {"job": found} if found else {}

    def _has_ended(self, answers: list[Any]) -> bool:
        """Whether the provider takes the last answer for the end."""
        last = answers[-1] if answers else None
        ends = {fold(word) for word in (*self._job.ready, *self._job.failed)}
        statuses = (dig(last, place.split(".")) for place in self._job.status)
        return isinstance(last, Redirect) or any(fold(str(status)) in ends for status in statuses)

    def _ask(self, read: Operation) -> Exchange | None:
        described = self._probed.described
        asking = replace(described, operations=described.operations | {"read": read}, states=None)
        calls = self._caller.read(asking, self._remote.address).exchanges
        answer = next((call for call in calls if call.status // 100 != 3), None)
        if not answer or answer.status // 100 != 2:
            return None
        is_object = answer is not calls[0] and is_call_of(described.operations["read"], answer)
        return answer._replace(body=Redirect(answer.path)) if is_object else answer

    def _at_link(self, link: Any) -> Operation | None:
        """None for a link that leads away from the endpoint, or to the object itself."""
        endpoint, read = self._caller.engine.endpoint, self._probed.described.operations["read"]
        if not read or not isinstance(link, str) or not link.startswith(("/", "http:", "https:")):
            return None
        base, url = f"{endpoint.rstrip('/')}/", urljoin(endpoint, link)
        path = "/" + quote(url.removeprefix(base), safe="/?&=%:,")
        if not url.startswith(base) or is_call_of(read, Exchange("GET", path, 0, None)):
            return None
        return Operation("GET", path, accept=read.accept, headers=read.headers)

    def _reads(self) -> Iterator[Operation]:
        context = self._probed.root.subject.context
        reads = [op for op in context.graph.api.operations if op.method == "GET"]
        reads = [r for r in reads if Route.of(r.path).is_item and r not in context.creates_by_read]
        with_status = set(context.job_reads.by_noun.values())
        reads.sort(key=lambda r: (JOB_NOUNS.isdisjoint(words(r.path)), r not in with_status))
        for read in reads[:_MOST_READS]:
            filled = self._probed.infer(Record(settings={(): _named(read.path)}))[1].job_read
            if filled and filled.path == read.path:
                yield filled


def _named(path: str) -> dict[str, Any]:
    return {"job_read": {"method": "GET", "path": path}}


def _under_id(read: Operation, own: Any) -> Operation:
    """The argument that nothing fills is the job's own."""
    arguments = (
        replace(a, value=str(own)) if not a.attribute and a.value is None else a
        for a in read.arguments
    )
    return replace(read, arguments=tuple(arguments))
