"""Operations and schemas as a graph. Reachability gives roles; strong components give cycles."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property

import networkx as nx

from providergen.spec import Api, Definition, Encoding, Schema, SpecOperation


class Role(StrEnum):
    REQUEST = "request"
    RESPONSE = "response"
    PARAMETER = "parameter"
    PATCH = "patch"
    OTHER_RESPONSE = "other_response"


Node = SpecOperation | Definition | Role
SUPPLIES = "supplies"


class OperationGraph:
    """Edges carry a `relation`:

    - operation to schema: the Role in which the operation uses it;
    - schema to schema: the keyword by which one holds the other, such as `properties`;
    - operation to operation: `supplies`, where a response fills the other's path parameter.

    Each Role is a node too, above the schemas used in it, so one search finds all that have it.
    """

    def __init__(self, api: Api) -> None:
        self.api = api
        self.graph: nx.DiGraph[Node] = nx.DiGraph()
        self.graph.add_nodes_from((*Role, *api.operations))
        self._by_name = {name: op for op in api.operations for name in (op.id, str(op)) if name}
        for operation in api.operations:
            for role, schema in _uses(operation):
                self._add(schema.definition)
                self.graph.add_edge(operation, schema.definition, relation=role)
                self.graph.add_edge(role, schema.definition, relation=role)
            for link in operation.links:
                if target := self._by_name.get(link.operation):
                    self.add_supply(operation, target, link.fields)

    def _add(self, root: Definition) -> None:
        if root in self.graph:
            return
        waiting = [root]
        self.graph.add_node(root)
        while waiting:
            holder = waiting.pop()
            for relation, part in holder.contents():
                # An inline scalar has its holder's roles, and leaving it out halves the graph.
                if part.holds_others or relation == "$ref":
                    if part not in self.graph:
                        waiting.append(part)
                    self.graph.add_edge(holder, part, relation=relation)

    def add_supply(
        self, source: SpecOperation, target: SpecOperation, fields: dict[str, str]
    ) -> None:
        """`fields` maps the target's parameters to JSON Pointers into the source's response."""
        self.graph.add_edge(source, target, relation=SUPPLIES, fields=fields)

    def supplied_by(self, source: SpecOperation) -> dict[SpecOperation, dict[str, str]]:
        edges = self.graph.succ[source].items()
        return {node: edge["fields"] for node, edge in edges if isinstance(node, SpecOperation)}

    @cached_property
    def _reached(self) -> dict[Role, set[Node]]:
        return {role: nx.descendants(self.graph, role) for role in Role}

    def held_by(self, root: Definition) -> list[Definition]:
        reached = nx.descendants(self.graph, root) if root in self.graph else ()
        return [node for node in reached if isinstance(node, Definition)]

    def roles(self, definition: Definition) -> set[Role]:
        return {role for role, reached in self._reached.items() if definition in reached}

    @cached_property
    def _cycles(self) -> dict[Node, int]:
        components = (c for c in nx.strongly_connected_components(self.graph) if len(c) > 1)
        return {node: number for number, component in enumerate(components) for node in component}

    def cycles(self, schema: Schema) -> set[int]:
        """The groups of schemas that lead to one another, which this one is part of."""
        return {self._cycles[part] for part in schema.identity if part in self._cycles}


def _uses(operation: SpecOperation) -> Iterator[tuple[Role, Schema]]:
    yield from ((Role.PARAMETER, parameter.schema) for parameter in operation.parameters)
    yield from ((Role.OTHER_RESPONSE, body.schema) for body in operation.other_responses)
    if operation.response:
        yield Role.RESPONSE, operation.response.schema
    if request := operation.request:
        yield (
            Role.PATCH if request.encoding is Encoding.JSON_PATCH else Role.REQUEST
        ), request.schema
