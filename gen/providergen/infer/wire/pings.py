"""Reads that show whether the API is answering, to tell its own 404 from a gateway's."""

from collections.abc import Iterator
from itertools import takewhile

from providergen.graph import Discovery, Lifecycle
from providergen.spec import SpecOperation


def ping_candidates(discovery: Discovery, lifecycle: Lifecycle) -> Iterator[SpecOperation]:
    """The outermost read above the resource, and then the API's nearest simple reads.

    A gateway may route by path, so a read that shares more of the path proves more.
    """
    yield from discovery.reads_above(lifecycle)[:1]
    path = (lifecycle.read or lifecycle.first).path

    def distance(read: SpecOperation) -> tuple[int, int]:
        segments = zip(path.split("/"), read.path.split("/"), strict=False)
        shared = list(takewhile(lambda pair: pair[0] == pair[1], segments))
        return -len(shared), len(read.path)

    yield from sorted(discovery.simple_reads, key=distance)
