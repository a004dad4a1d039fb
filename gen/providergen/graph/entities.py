"""The resources and data sources that a spec itself states, each with its operations."""

from collections.abc import Iterable
from dataclasses import replace

from providergen.graph import payloads
from providergen.graph.lifecycle import Doubt, Lifecycle
from providergen.graph.routes import Route
from providergen.naming import snake
from providergen.spec import SpecOperation

_OperationsByStep = dict[str, list[SpecOperation]]


def stated_resources(operations: Iterable[SpecOperation]) -> list[Lifecycle]:
    found = []
    for name, steps in _entities(operations).items():
        if "create" in steps:
            create, read, delete = (_first(steps, step) for step in ("create", "read", "delete"))
            bare = Lifecycle(create, read, None, delete, name=snake(name))
            found.append(_with_update(bare, steps.get("update", [])))
    return list(dict.fromkeys(found))


def stated_data_sources(operations: Iterable[SpecOperation]) -> list[Lifecycle]:
    entities = _entities(operations).items()
    found = (Lifecycle(read=_first(steps, "lookup"), name=snake(name)) for name, steps in entities)
    return list(dict.fromkeys(lookup for lookup in found if lookup.read))


def _entities(operations: Iterable[SpecOperation]) -> dict[str, _OperationsByStep]:
    stated = [(entity, operation) for operation in operations for entity in operation.entities]
    entities: dict[str, _OperationsByStep] = {}
    for (entity, step, _), operation in sorted(stated, key=lambda pair: pair[0]):
        entities.setdefault(entity, {}).setdefault(step, []).append(operation)
    return entities


def _first(steps: _OperationsByStep, step: str) -> SpecOperation | None:
    return steps[step][0] if step in steps else None


def _with_update(bare: Lifecycle, updates: list[SpecOperation]) -> Lifecycle:
    """Of several, the one at the object's own path. The others are found as further updates."""
    writes = [operation for operation in updates if operation.method != "GET"]
    home = bare.item_route.outline
    update = min(writes, key=lambda op: Route.of(op.path).outline != home, default=None)
    sent = replace(bare, update=update).updated
    if update and _takes_many(update, bare) and not (sent and sent.array):
        return replace(bare, doubts=(Doubt("update", update, "need a list of objects"),))
    return replace(bare, update=update)


def _takes_many(update: SpecOperation, bare: Lifecycle) -> bool:
    is_on_collection = Route.of(update.path).outline == bare.item_route.outline[:-1]
    return is_on_collection and payloads.listed(update.request, bare.noun) is not None
