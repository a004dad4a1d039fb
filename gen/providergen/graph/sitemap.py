"""The operations of an API by where they are."""

from collections.abc import Iterable

from providergen.graph import intent
from providergen.graph.procedures import Procedures
from providergen.graph.routes import Route, Template
from providergen.spec import SpecOperation

_METHOD_OF_STEP = {"create": "POST", "read": "GET", "update": "PATCH", "delete": "DELETE"}


class Sitemap:
    def __init__(self, operations: Iterable[SpecOperation]) -> None:
        operations = list(operations)
        self.procedures = Procedures(operations)
        self.at: dict[Template, dict[str, SpecOperation]] = {}
        self._by_outline: dict[Template, dict[Template, None]] = {}
        self._by_noun: dict[tuple[str, str], list[SpecOperation]] = {}
        self._twins: dict[tuple[Template, str | None], list[SpecOperation]] = {}
        self._searches: dict[Template, list[SpecOperation]] = {}
        self._below: dict[Template, list[SpecOperation]] = {}
        for operation in sorted(operations, key=_preference):
            route, method = Route.of(operation.path), acts_as(operation)
            if method is None:
                continue
            self.at.setdefault(route.template, {}).setdefault(method, operation)
            self._by_outline.setdefault(route.outline, {})[route.template] = None
            self._by_noun.setdefault((method, route.noun), []).append(operation)
            self._twins.setdefault((route.template, method), []).append(operation)
            if operation.method in ("POST", "PUT", "PATCH") and not route.is_item:
                self._below.setdefault(route.above, []).append(operation)
            if intent.searches(operation):
                self._searches.setdefault(route.queried.outline, []).append(operation)

    def on(self, template: Template, method: str) -> SpecOperation | None:
        return self.at.get(template, {}).get(method)

    def nearest(self, operation: SpecOperation, to: SpecOperation) -> SpecOperation:
        """`/{db}/roles` and `/{queue}/roles` share a template. This is the one spelt like `to`."""
        twins = self._twins[Route.of(operation.path).template, acts_as(operation)]
        alike = (twin for twin in twins if _preference(twin) == _preference(operation))
        segments = set(enumerate(to.path.split("/")))
        return max(alike, key=lambda twin: len(segments & set(enumerate(twin.path.split("/")))))

    def below(self, home: Template) -> list[SpecOperation]:
        """The writes one segment below a path, or at a verb after its colon."""
        homes = dict.fromkeys((home, Route.at(home).without_variant))
        return [operation for home in homes for operation in self._below.get(home, [])]

    def searches(self, collection: Template) -> list[SpecOperation]:
        return self._searches.get(Route.at(collection).outline, [])

    def about(self, noun: str, method: str) -> list[SpecOperation]:
        return self._by_noun.get((method, noun), [])

    def spellings(self, template: Template) -> list[Template]:
        """The same place under any version or number of its nouns, the newest version first."""
        route = Route.at(template)
        alike = self._by_outline.get(route.outline, {})
        found = [other for other in alike if Route.at(other).variant in ("", route.variant)]

        def merit(other: Template) -> tuple[object, ...]:
            return other == template, _version(other), not Route.at(other).is_by_name, -len(other)

        return sorted(found, key=merit, reverse=True)

    def creator_of(self, item: Template) -> SpecOperation | None:
        """The POST on the collection right above an item."""
        nouns = Route.at(item).nouns
        return self.on(item[: nouns[-1][1] + 1], "POST") if nouns else None


def acts_as(operation: SpecOperation) -> str | None:
    """The method that it stands for: `POST /widgets/{id}/delete` is a DELETE."""
    step = Route.of(operation.path).step
    if step is None:
        return operation.method
    if operation.method == "GET" and step != "read":
        return None  # It serves the form for that step.
    if step == "read" and operation.method != "GET":
        return None
    return _METHOD_OF_STEP[step]


def _preference(operation: SpecOperation) -> tuple[bool, bool]:
    return Route.of(operation.path).step is not None, operation.deprecated


def _version(template: Template) -> tuple[int, str]:
    version = Route.at(template).version
    return len(version), version
