"""What the lint rules look at: the spec's schemas, and the attributes that come from each."""

from collections.abc import Callable, Hashable, Iterable, Set
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

import networkx as nx

from providergen.document import Place
from providergen.graph import Role
from providergen.infer.context import ApiContext
from providergen.infer.fields import Field, descendants
from providergen.infer.resources import decided_fields
from providergen.infer.selection import SelectedResource
from providergen.spec import BrokenPart, Definition, Property, Schema, SpecOperation

if TYPE_CHECKING:
    from providergen.lint.validation import Validation

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")
_COMPOSING = ("$ref", "allOf", "oneOf", "anyOf", "discriminator")


def grouped(items: Iterable[V], key: Callable[[V], K]) -> dict[K, list[V]]:
    groups: dict[K, list[V]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def with_members(fields: Iterable[Field]) -> list[Field]:
    return [part for field in fields for part in (field, *descendants(field))]


def created(field: Field) -> Property:
    """For a field that the create is known to take."""
    assert field.create
    return field.create


class Inspection:
    def __init__(self, context: ApiContext, resources: list[SelectedResource]) -> None:
        self.context = context
        self.graph = context.graph
        self.api = self.graph.api
        self.roots: list[Field] = []
        """One for each resource; its members are the resource's attributes."""
        for choice in resources:
            with suppress(BrokenPart):
                self.roots.append(decided_fields(choice, self.context))
        self.fields = [field for root in self.roots for field in descendants(root)]

    @cached_property
    def is_swagger(self) -> bool:
        return "swagger" in (self.api.files.entry.data or {})

    @cached_property
    def ignores_ref_siblings(self) -> bool:
        """Before OpenAPI 3.1, a keyword beside `$ref` has no effect."""
        version = str((self.api.files.entry.data or {}).get("openapi"))
        return self.is_swagger or version.startswith("3.0")

    @cached_property
    def _contents(self) -> dict[Definition, list[tuple[str, Definition]]]:
        waiting = [node for role in Role for node in self.graph.graph.succ[role]]
        found: dict[Definition, list[tuple[str, Definition]]] = {}
        while waiting:
            definition = waiting.pop()
            if isinstance(definition, Definition) and definition not in found:
                found[definition] = list(definition.contents())
                waiting += [inner for _, inner in found[definition]]
        return found

    @property
    def definitions(self) -> Iterable[Definition]:
        """Every schema object that an operation reaches."""
        return self._contents.keys()

    @cached_property
    def validation(self) -> "Validation":
        from providergen.lint.validation import Validation  # jsonschema is slow to import

        return Validation(self.api, self.definitions)

    @cached_property
    def _composition(self) -> "nx.DiGraph[Definition]":
        edges = ((d, p) for d, inner in self._contents.items() for r, p in inner if r in _COMPOSING)
        return nx.DiGraph(list(edges))

    def parts(self, definition: Definition) -> set[Definition]:
        """Itself and what it is built from."""
        is_composed = definition in self._composition
        return {definition} | (
            nx.descendants(self._composition, definition) if is_composed else set()
        )

    def wholes(self, definition: Definition) -> set[Definition]:
        """Itself and what is built from it."""
        is_composed = definition in self._composition
        return {definition} | (
            nx.ancestors(self._composition, definition) if is_composed else set()
        )

    def reaching(self, definition: Definition) -> Set[object]:
        """Itself, and whatever holds it or is built from it at any depth."""
        return nx.ancestors(self.graph.graph, definition) | {definition}

    def operations_sending(self, definition: Definition) -> set[SpecOperation]:
        reaching = self.reaching(definition)
        return {
            operation
            for operation in self.api.operations
            for taken in (operation.request, *operation.parameters)
            if taken and taken.schema.definition in reaching
        }

    @cached_property
    def _described(self) -> dict[Definition, list[Field]]:
        index: dict[Definition, list[Field]] = {}
        for field in (*self.roots, *self.fields):
            schemas: list[Schema] = [side.schema for side in field.sides.values()]
            schemas += [*field.shape.objects.values(), *(s.element for s in schemas if s.element)]
            for definition in {schema.definition for schema in schemas}:
                index.setdefault(definition, []).append(field)
        return index

    def described_by(self, definition: Definition) -> list[Field]:
        """The attributes, and the resources' roots, whose value this schema describes."""
        found = (f for whole in self.wholes(definition) for f in self._described.get(whole, ()))
        return sorted(set(found), key=lambda field: (field.subject.name, field.path))

    @cached_property
    def _sent(self) -> dict[Place, list[Field]]:
        index: dict[Place, list[Field]] = {}
        for field in self.fields:
            for at in {side.at for side in (field.create, field.update) if side}:
                index.setdefault(at, []).append(field)
        return index

    def sent_as(self, at: Place) -> list[Field]:
        """The attributes that a request carries in the property declared at this place."""
        return self._sent.get(at, [])
