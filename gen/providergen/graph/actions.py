"""The operations that are no part of a resource, with the names that they have as actions."""

from collections import Counter

from providergen.graph.discovery import Discovery
from providergen.graph.routes import Route
from providergen.naming import numbered, singular, snake
from providergen.spec import SpecOperation
from providergen.vocabulary.verbs import QUERY_VERBS

_USUAL_NOUNS = 2


def possible_actions(discovery: Discovery) -> dict[str, SpecOperation]:
    lifecycles = (*discovery.resources, *discovery.data_sources)
    used = {operation for lifecycle in lifecycles for operation in lifecycle.operations.values()}
    routes = {}
    for operation in discovery.graph.api.operations:
        if operation in used or operation.broken or operation.is_ignored:
            continue
        route = Route.of(operation.path)
        if operation.method in ("POST", "PUT") and route.noun not in QUERY_VERBS:
            routes[operation] = route
    short = Counter(_name(route, _USUAL_NOUNS) for route in routes.values())
    taken: set[str] = set()
    found = {}
    for operation, route in routes.items():
        name = _name(route, _USUAL_NOUNS)
        if short[name] > 1:
            name = _name(route, len(route.nouns))
        found[numbered(name, taken)] = operation
    return found


def _name(route: Route, most_nouns: int) -> str:
    """What it acts on and then the verb: `/servers/{id}/restart` gives server_restart."""
    nouns = [noun for noun, _ in route.nouns]
    last = route.template[-1] if route.template else ""
    verb = snake(last.removeprefix("{}:")) if last.startswith("{}:") else route.step or ""
    if not verb and nouns:
        verb = nouns.pop()
    name = "_".join([*map(singular, nouns[-most_nouns:]), verb]).strip("_")
    return name if name[:1].isalpha() else f"run_{name}".rstrip("_")
