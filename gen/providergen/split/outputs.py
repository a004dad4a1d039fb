"""Which members of each request body the server sets, as the model decided."""

from contextlib import suppress

from providergen.infer import Inference
from providergen.infer.fields import descendants
from providergen.infer.resources import decided_fields
from providergen.spec import BrokenPart, SpecOperation

Outputs = frozenset[tuple[str, ...]]
"""Paths of wire names from one schema. Lists and maps add no step."""


def outputs_by_operation(inference: Inference) -> dict[SpecOperation, Outputs]:
    found: dict[SpecOperation, Outputs] = {}
    for choice in inference.resources:
        lifecycle = choice.lifecycle
        with suppress(BrokenPart):
            fields = list(descendants(decided_fields(choice, inference.context)))
            for step, payload in (("create", lifecycle.created), ("update", lifecycle.updated)):
                if payload is None:
                    continue
                paths = frozenset(
                    (*payload.envelope, *field.parent.wire_path, *field.sides[step].key)
                    for field in fields
                    if step in field.sides and field.parent and field.parent.is_settable
                    if not field.is_settable
                )
                # Two resources may share an operation, which must then serve them both.
                operation = lifecycle.operations[step]
                found[operation] = found.get(operation, paths) & paths
    return found


def below(outputs: Outputs, name: str) -> Outputs:
    return frozenset(path[1:] for path in outputs if len(path) > 1 and path[0] == name)
