"""Recognises one resource inside another, whole or as a cut-down copy."""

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
        self._by_schema: dict[object, ReferableResource] = {}
        self._by_last_word: dict[str, list[ReferableResource]] = {}
        for lifecycle in resources:
            own = [s for s in identify(lifecycle, graph, {}).bindings if s.is_own and s.members]
            # A name deep inside, as in `metadata.name`, is what an embedded template has too.
            payload = lifecycle.returned if own and len(own[0].members) <= 1 else None
            if not payload:
                continue
            reference = ReferableResource(
                lifecycle, payload, own[0].members[0].name, frozenset(payload.names)
            )
            self._by_schema.setdefault(payload.schema.identity, reference)
            self._by_last_word.setdefault(lifecycle.noun.rpartition("_")[2], []).append(reference)

    def find(self, schema: Schema, field_name: str) -> ReferableResource | None:
        if whole := self._by_schema.get(schema.identity):
            return whole
        names = schema.by_fold.keys()
        labels = (singular(snake(label)) for label in (field_name, schema.name) if label)
        for word in (word for label in labels for word in reversed(label.split("_"))):
            for reference in self._by_last_word.get(word, []):
                copied = len(names & reference.names) >= _COPIED_SHARE * len(names)
                if copied and schema.member(reference.identifier):
                    return reference
        return None
