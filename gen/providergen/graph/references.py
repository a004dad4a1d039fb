"""Recognises one resource inside another, whole or as a cut-down copy."""

from collections.abc import Iterator
from dataclasses import dataclass

from providergen.graph.identity import identify
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.operation_graph import OperationGraph
from providergen.graph.payloads import Payload
from providergen.naming import singular, snake
from providergen.spec import Schema

_COPIED_SHARE = 0.8


@dataclass(frozen=True, eq=False)
class ReferableResource:
    lifecycle: Lifecycle
    payload: Payload
    identifier: str
    names: frozenset[str]


class References:
    """Knows every resource of the spec, so that a config's choice of them changes no shape."""

    def __init__(self, graph: OperationGraph, resources: list[Lifecycle]) -> None:
        self._graph = graph
        self._by_schema: dict[object, list[Lifecycle]] = {}
        self._by_last_word: dict[str, list[Lifecycle]] = {}
        self._referable: dict[Lifecycle, ReferableResource | None] = {}
        for lifecycle in resources:
            if payload := lifecycle.returned:
                self._by_schema.setdefault(payload.schema.identity, []).append(lifecycle)
                last_word = lifecycle.noun.rpartition("_")[2]
                self._by_last_word.setdefault(last_word, []).append(lifecycle)

    def find(self, schema: Schema, field_name: str) -> ReferableResource | None:
        if whole := next(self._among(self._by_schema.get(schema.identity, [])), None):
            return whole
        names = schema.by_fold.keys()
        labels = (singular(snake(label)) for label in (field_name, schema.name) if label)
        for word in (word for label in labels for word in reversed(label.split("_"))):
            for reference in self._among(self._by_last_word.get(word, [])):
                copied = len(names & reference.names) >= _COPIED_SHARE * len(names)
                if copied and schema.member(reference.identifier):
                    return reference
        return None

    def _among(self, resources: list[Lifecycle]) -> Iterator[ReferableResource]:
        """A resource's identifier is worked out only once a field may refer to it."""
        for lifecycle in resources:
            if lifecycle not in self._referable:
                self._referable[lifecycle] = _as_referable(lifecycle, self._graph)
            if reference := self._referable[lifecycle]:
                yield reference


def _as_referable(lifecycle: Lifecycle, graph: OperationGraph) -> ReferableResource | None:
    bindings, payload = identify(lifecycle, graph, {}).bindings, lifecycle.returned
    own = [binding.members for binding in bindings if binding.is_own and binding.members]
    # A name deep inside, as in `metadata.name`, is what an embedded template has too.
    if not payload or not own or len(own[0]) > 1:
        return None
    return ReferableResource(lifecycle, payload, own[0][0].name, frozenset(payload.names))
