"""Short names for what is discovered, made longer only where two would be the same."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from providergen.graph.lifecycle import Lifecycle
from providergen.graph.routes import ANY, Route
from providergen.naming import fold, numbered, singular, snake, words

# Nearly everything in an API lives under one of these, so they tell nothing apart.
_SCOPES = frozenset(
    {"account", "location", "namespace", "region", "resource_group", "subscription", "tenant"}
    | {"version", "workspace", "zone"}
)
# Whoever calls the API, as in `/user/keys`.
_CALLERS = frozenset({"account", "admin", "me", "self", "user"})
# A name made only of these leaves the reader asking "of what?".
_VAGUE = frozenset(
    {"access", "alert", "attachment", "check", "cluster", "config", "configuration"}
    | {"credential", "data", "default", "destination", "endpoint", "entry", "execution", "instance"}
    | {"item", "key", "namespace", "option", "permission", "policy", "record", "rule", "schedule"}
    | {"schema", "secret", "setting", "source", "status", "token", "type", "value", "variable"}
    | {"client", "range", "session"}
)
_LONGEST = 100


@dataclass(eq=False)
class _Name:
    lifecycle: Lifecycle
    nouns: list[str]
    """Of its path, outermost first."""
    used: set[int]
    suffix: str = ""

    def __str__(self) -> str:
        name = ""
        for noun in (self.nouns[index] for index in sorted(self.used, reverse=True)):
            if not f"{name}_".startswith(f"{noun}_") and singular(name) != noun:
                name = f"{noun}_{name}" if name else noun
        variant = [word for word in words(self.lifecycle.route.variant) if word not in words(name)]
        return "_".join((name, *variant))[:_LONGEST].rstrip("_") + self.suffix

    @property
    def spare(self) -> list[int]:
        """The nouns that it leaves out, the nearest first."""
        return [index for index in reversed(range(len(self.nouns))) if index not in self.used]


def name_all(lifecycles: Iterable[Lifecycle], reserved: Iterable[str] = ()) -> dict[Lifecycle, str]:
    """A name depends on its own path, and on others only where they want the same name."""
    ordered = sorted(lifecycles, key=lambda one: (len(one.route.template), str(one.first)))
    taken = {fold(name) for name in reserved}
    named = _name_group([one for one in ordered if not _chooses_last(one)], taken)
    return named | _name_group(list(filter(_chooses_last, ordered)), taken)


def _chooses_last(lifecycle: Lifecycle) -> bool:
    """A search, a subgroup or a mapping never costs a plain list or resource its name."""
    if not lifecycle.create:
        return lifecycle.first.method == "POST"
    return lifecycle.is_nested or bool(lifecycle.created and lifecycle.created.array)


def _name_group(ordered: list[Lifecycle], taken: set[str]) -> dict[Lifecycle, str]:
    creates_per_read = Counter(lifecycle.read for lifecycle in ordered)
    names = [_preferred(one, creates_per_read[one.read] == 1) for one in ordered]
    while _tell_apart(names, taken):
        pass
    return {name.lifecycle: numbered(str(name), taken) for name in names}


def _preferred(lifecycle: Lifecycle, is_only_create: bool) -> _Name:
    route, home = lifecycle.route, lifecycle.item_route
    if not lifecycle.create and lifecycle.first.method == "POST":
        route = home = route.queried
    if lifecycle.first.noun or not (route.nouns or home.is_item):
        return _Name(lifecycle, [lifecycle.noun], {0})
    if not route.nouns:
        return _Name(lifecycle, [snake(home.parameters[-1][0]).removesuffix("_id")], {0})
    nouns = [singular(noun) for noun, _ in route.nouns]
    name = _Name(lifecycle, nouns, {len(nouns) - 1})
    lives_on_top = len(home.nouns) == 1 and home.noun == route.noun
    if not (lives_on_top and (is_only_create or not route.parameters)):
        while name.spare and _says_too_little(name, route):
            name.used.add(name.spare[0])
        if nouns[0] == "admin" and not is_only_create:
            name.used.add(0)
    if not lifecycle.create and lifecycle.stored and lifecycle.stored.array:
        written = route.nouns[-1][0]
        nouns[-1] = written if written != nouns[-1] else f"{written}_list"
    return name


def _says_too_little(name: _Name, route: Route) -> bool:
    above = name.spare[0]
    written_above, position = route.nouns[above]
    is_parent = route.template[position + 1] == ANY
    if route.version and position < route.template.index(route.version):
        return False  # The name of the API itself.
    if is_parent and name.nouns[above] in _SCOPES:
        return False
    so_far = [word for word in words(str(name)) if word not in words(route.variant)] or [route.noun]
    if _VAGUE.issuperset(so_far[1:] if so_far[0] == "api" and len(name.used) == 1 else so_far):
        return True
    if len(so_far) > 1:
        return False
    parents = {route.owner_of(at) for _, at in route.parameters if at < route.nouns[-1][1]}
    has_parent = bool(parents - _SCOPES - {None})
    is_plural = route.nouns[-1][0] != route.noun
    return has_parent or written_above in _CALLERS or not is_plural


def _tell_apart(names: list[_Name], taken: set[str]) -> bool:
    """Lengthens the names that clash. False once there is nothing more to add."""
    rivals: dict[str, list[_Name]] = {}
    for name in names:
        rivals.setdefault(fold(str(name)), []).append(name)
    changed = False
    for wanted, group in rivals.items():
        if len(group) > 1:
            changed |= _add_differing_noun(group) or _add_suffix(group)
        elif wanted in taken and group[0].spare:
            group[0].used.add(group[0].spare[0])
            changed = True
    return changed


def _add_differing_noun(group: list[_Name]) -> bool:
    shared = set.intersection(
        *({w for noun in n.nouns for w in (noun, *words(noun))} for n in group)
    )
    changed = False
    for name in group:
        if own := [index for index in name.spare if name.nouns[index] not in shared]:
            name.used.add(own[0])
            changed = True
    return changed


def _add_suffix(group: list[_Name]) -> bool:
    """For paths with the same nouns. The plainest keeps its name, except between versions."""
    if any(name.suffix for name in group):
        return False
    distinctions: list[Callable[[Lifecycle], str]] = [
        lambda one: one.route.version,
        lambda one: f"by_{one.route.parameters[-1][0]}" if one.route.parameters else "",
        lambda one: "" if one.item_route.is_item or not one.create else "singleton",
    ]
    for distinction in distinctions:
        suffixes = [words(distinction(name.lifecycle)[:_LONGEST]) for name in group]
        if len(set(suffixes)) > 1:
            for name, suffix in zip(group, suffixes, strict=True):
                if not (name is group[0] and suffix[:1] == ("by",)):
                    name.suffix = "".join(f"_{word}" for word in suffix)[: _LONGEST // 2]
            return True
    return False
