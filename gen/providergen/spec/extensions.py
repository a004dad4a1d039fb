"""What Speakeasy's and Kubernetes's extensions state about operations and parameters."""

from collections.abc import Iterator
from typing import Any

from providergen.spec.api import EntityStep
from providergen.spec.leniency import is_true, mapping, sequence, text

_STEPS = {"create": "create", "delete": "delete", "get": "read", "read": "read", "update": "update"}
_NOT_FOR_OBJECTS = ("connect", "proxy", "watch", "watchlist")


def is_ignored(data: dict[str, Any]) -> bool:
    """Of an operation or a parameter."""
    if data.get("x-kubernetes-action") in _NOT_FOR_OBJECTS:
        return True
    return is_true(data.get("x-speakeasy-ignore")) or is_true(
        data.get("x-speakeasy-terraform-ignore")
    )


def entity_steps(operation: dict[str, Any]) -> tuple[EntityStep, ...]:
    """From statements such as `Widget#create`, `Widget#create,update` and `Widget#update#2`."""
    stated = operation.get("x-speakeasy-entity-operation")
    of_resources = of_lookups = stated
    if isinstance(stated, dict) and "entityOperation" not in stated:
        of_resources = stated.get("terraform-resource")
        of_lookups = stated.get("terraform-datasource")
    reads = (entity_step for entity_step in _parsed(of_lookups) if entity_step.step == "read")
    return (*_parsed(of_resources), *(read._replace(step="lookup") for read in reads))


def _parsed(stated: Any) -> Iterator[EntityStep]:
    for statement in sequence(stated) or [stated]:
        entity, _, rest = text(mapping(statement).get("entityOperation", statement)).partition("#")
        steps, _, order = rest.partition("#")
        turn = int(order) if order.isdecimal() and len(order) < 9 else 1
        for step in map(str.strip, steps.split(",")):
            if entity and step in _STEPS:
                yield EntityStep(entity, _STEPS[step], turn)
