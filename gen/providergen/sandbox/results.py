"""What the calls on one resource have shown, input by input."""

from collections.abc import Iterator, Sequence
from typing import Any

from providergen.model import Type
from providergen.observations.learner import FieldResult, FieldTraits, Learner, Proof
from providergen.observations.records import Fact, WirePath
from providergen.sandbox.inputs import Input
from providergen.traffic.facts import traits_of
from providergen.values.comparison import (
    is_kept,
    paired,
)


def field_results(inputs: Sequence[Input], sent: Any, shown: Any) -> Iterator[FieldResult[Input]]:
    """One for each member of each object that was sent."""
    for input_ in inputs:
        value = sent.get(input_.attribute.name)
        got = shown.get(input_.attribute.name) if isinstance(shown, dict) else None
        yield FieldResult(input_, value, got, isinstance(shown, dict))
        if input_.members and value is not None:
            for ours, theirs in _objects(
                (input_.attribute.type, *input_.attribute.elements), value, got
            ):
                yield from field_results(input_.members, ours, theirs)


def _objects(layers: tuple[Type, ...], sent: Any, shown: Any) -> list[tuple[Any, Any]]:
    if len(layers) == 1:
        return [(sent, shown)] if isinstance(sent, dict) else []
    if isinstance(sent, dict):
        by_key = shown if isinstance(shown, dict) else {}
        pairs = [(ours, by_key.get(key)) for key, ours in sent.items()]
    else:
        listed = shown if isinstance(shown, list) else []
        # An element that has nothing of ours is one of the server's own.
        pairs = [(a, b) for a, b in paired(sent, listed) if is_kept(a, b)]
        pairs = pairs or [(ours, None) for ours in sent]
    return [pair for ours, theirs in pairs for pair in _objects(layers[1:], ours, theirs)]


class Results(Learner[Input]):
    """The learner, given the engine's values by the attributes' names."""

    def __init__(self) -> None:
        super().__init__(_traits_of)
        self.assumed: dict[WirePath, frozenset[Fact]] = {}
        """What makes inputs of the outputs that a request was seen to set."""

    def kept(self, result: FieldResult[Input], proof: Proof) -> None:
        """The engine is asked to read every input, even one that the spec's read lacks."""
        super().kept(result, proof)
        field = result.field.field
        is_known = "read" in result.field.attribute.carried_by or field.binding
        if not is_known and "read_path" not in self.settings.get(field.wire_path, {}):
            self.set(field.wire_path, "read_path", list(field.key), proof)


def _traits_of(input_: Input) -> FieldTraits:
    return traits_of(input_.field)._replace(
        is_in_read=bool(input_.field.returned) or "read" in input_.attribute.carried_by,
        has_members=bool(input_.members),
        is_in_union=input_.is_in_union,
        is_duration=input_.attribute.compare_as == "duration",
    )
