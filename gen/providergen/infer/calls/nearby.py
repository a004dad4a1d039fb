"""The writes at an object's path and just below it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from providergen.document import Place
from providergen.graph import Lifecycle
from providergen.model import ListPart
from providergen.naming import words
from providergen.spec import PATH_PARAMETER, Mark, Property, SpecOperation

_DEEPEST = 3


class FieldCall(NamedTuple):
    """How one call changes one field. A part's `attribute` is still empty."""

    operation: SpecOperation
    at: Place
    why: str
    sets: str | None = None
    adds: ListPart | None = None
    removes: ListPart | None = None
    fields: tuple[tuple[str, Any], ...] = ()
    """Constant members of the body, such as the kind of action."""


FieldCalls = dict[str, list[FieldCall]]
"""By the field's folded name, in the order in which they are made."""


class NearbyWrite(NamedTuple):
    operation: SpecOperation
    words: tuple[str, ...]
    """Those of its path after the object's."""
    parameters: tuple[str, ...]
    """Those that its path has after the object's."""

    @property
    def required_members(self) -> list[Property]:
        return [m for m in self.operation.required_members if not m.marked(Mark.READ_ONLY)]


class NearbyWrites:
    def __init__(self, operations: Iterable[SpecOperation]) -> None:
        self._by_item: dict[tuple[str, ...], list[NearbyWrite]] = {}
        for operation in operations:
            is_write = operation.method in ("POST", "PUT", "PATCH", "DELETE")
            if is_write and not operation.is_ignored and not operation.deprecated:
                self._add(operation)

    def _add(self, operation: SpecOperation) -> None:
        segments = _segments(operation.path)
        for end in range(max(1, len(segments) - _DEEPEST), len(segments) + 1):
            if PATH_PARAMETER.fullmatch(segments[end - 1]):
                tail = "/".join(segments[end:])
                said = tuple(words(PATH_PARAMETER.sub("", tail)))
                write = NearbyWrite(operation, said, tuple(PATH_PARAMETER.findall(tail)))
                self._by_item.setdefault(_unnamed(segments[:end]), []).append(write)

    def of(self, lifecycle: Lifecycle) -> list[NearbyWrite]:
        """Nothing for a resource that has no path of its own."""
        own = lifecycle.own_read or lifecycle.delete
        if not lifecycle.create or not own or not lifecycle.item_route.is_item:
            return []
        segments = _segments(own.path)
        ends = [i + 1 for i, segment in enumerate(segments) if PATH_PARAMETER.fullmatch(segment)]
        if not ends or len(ends) != len(lifecycle.item_route.parameters):
            return []
        found = self._by_item.get(_unnamed(segments[: ends[-1]]), [])
        return [write for write in found if _is_usable(write.operation)]


def _is_usable(operation: SpecOperation) -> bool:
    return not operation.broken and not (operation.request and operation.request.schema.broken)


def _segments(path: str) -> list[str]:
    """`{id}:stop` is two."""
    plain = path.partition("#")[0].removesuffix(".json").replace("}:", "}/")
    return [segment for segment in plain.split("/") if segment] or [""]


def _unnamed(segments: list[str]) -> tuple[str, ...]:
    return tuple(PATH_PARAMETER.sub("{}", segment) for segment in segments)
