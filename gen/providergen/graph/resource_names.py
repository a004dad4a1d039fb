"""Short names for what is discovered, made longer only where two would be the same."""

from collections.abc import Iterable

from providergen.graph.lifecycle import Lifecycle
from providergen.graph.routes import ANY
from providergen.naming import fold, numbered, singular

# Nearly everything in an API lives under one of these, so they tell nothing apart.
_SCOPES = frozenset(
    {"account", "location", "namespace", "region", "resource_group", "subscription", "tenant"}
    | {"version", "workspace", "zone"}
)


def name_all(lifecycles: Iterable[Lifecycle], reserved: Iterable[str] = ()) -> dict[Lifecycle, str]:
    """Of two that want one name, the one with fewer parents keeps it; if neither, neither."""
    waiting = {lifecycle: _candidates(lifecycle) for lifecycle in lifecycles}
    taken, names = {fold(name) for name in reserved}, {}
    while waiting:
        rivals: dict[str, list[Lifecycle]] = {}
        for lifecycle, candidates in waiting.items():
            rivals.setdefault(fold(candidates[0]), []).append(lifecycle)
        for wanted, group in sorted(rivals.items()):
            group.sort(key=lambda rival: (_depth(rival), str(rival.first)))
            clear = wanted not in taken and (len(group) == 1 or _depth(group[0]) < _depth(group[1]))
            for lifecycle in group:
                if (clear and lifecycle is group[0]) or len(waiting[lifecycle]) == 1:
                    names[lifecycle] = numbered(waiting.pop(lifecycle)[0], taken)
                else:
                    del waiting[lifecycle][0]
    return names


def _depth(lifecycle: Lifecycle) -> tuple[int, int]:
    return len(lifecycle.route.nouns), len(lifecycle.route.parameters)


def _candidates(lifecycle: Lifecycle) -> list[str]:
    route, name = lifecycle.route, lifecycle.noun
    if lifecycle.first.noun or not route.nouns:
        return [name]
    *above, (written, index) = route.nouns
    if not lifecycle.create and lifecycle.stored and lifecycle.stored.array:
        name = written if written != name else f"{name}_list"
    candidates = [name]
    for parent in (singular(noun) for noun, _ in reversed(above)):
        if not name.startswith(f"{parent}_"):
            name = f"{parent}_{name}"
            candidates.append(name)
    # A lone word under a parent, such as "rule" or "key", says too little.
    under_parent = above and route.template[index - 1] == ANY
    if under_parent and "_" not in written and singular(above[-1][0]) not in _SCOPES:
        return candidates[1:] or candidates
    return candidates
