"""The reads of one item that has a status, any of which may report a job."""

from collections.abc import Iterable

from providergen.graph import Lifecycle, Route
from providergen.graph.payloads import Payload
from providergen.naming import words
from providergen.spec import Definition, SpecOperation
from providergen.vocabulary.states import JOB_STATUS_FIELDS


class JobReads:
    def __init__(self, operations: Iterable[SpecOperation]) -> None:
        self.by_response: dict[frozenset[Definition], list[tuple[SpecOperation, Payload]]] = {}
        self.by_noun: dict[str, SpecOperation] = {}
        """The first for each last word of a noun."""
        for read in (op for op in operations if op.method == "GET"):
            route = Route.of(read.path)
            job = Lifecycle(read=read).stored if route.is_item else None
            if job and job.names & JOB_STATUS_FIELDS:
                self.by_response.setdefault(job.body.schema.identity, []).append((read, job))
                for word in words(route.noun)[-1:]:
                    self.by_noun.setdefault(word, read)
