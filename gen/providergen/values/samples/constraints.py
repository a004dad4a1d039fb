"""Which attributes a sample must gain or lose to meet the config's constraints."""

from collections.abc import Iterator
from typing import Any

from providergen.model import Constraint
from providergen.values.leaves import as_text


def repairs(
    constraint: Constraint, values: dict[str, Any], barred: set[str]
) -> tuple[set[str], set[str]]:
    """The paths to set and the paths to leave out. `barred` are those already left out."""
    paths = constraint.paths_of(*constraint.attributes)
    conditions = zip(constraint.paths_of(*constraint.when), constraint.when.values(), strict=True)
    if constraint.scope and not any(True for _ in _at(values, constraint.scope)):
        return set(), set()
    given = [path for path in paths if any(True for _ in _at(values, path))]
    holds = all(
        any(as_text(value) in allowed for value in _at(values, path))
        for path, allowed in conditions
    )
    match constraint.rule, holds:
        case ("allowed", False) | ("forbidden", True):
            return set(), set(given)
        case "required", True:
            return set(paths), set()
        case "required_together", True if given:
            return (set(), set(given)) if barred & set(paths) else (set(paths), set())
        case "exactly_one_of", True if not given:
            return set([path for path in paths if path not in barred][:1]), set()
        case "exactly_one_of" | "conflicts", True:
            return set(), set(given[1:])
    return set(), set()


def _at(value: Any, path: str) -> Iterator[Any]:
    """`value` is an outline, in which every collection is a list."""
    if isinstance(value, list):
        yield from (found for item in value for found in _at(item, path))
    elif not path:
        yield value
    elif isinstance(value, dict):
        name, _, rest = path.partition(".")
        if name in value:
            yield from _at(value[name], rest)
