"""Short names for what is discovered, made longer only where two would be the same."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import combinations, pairwise

from providergen.graph.lifecycle import Lifecycle
from providergen.graph.routes import ANY, Route
from providergen.naming import fold, numbered, singular, snake, words
from providergen.vocabulary.paths import CALLER_NOUNS, SCHEMA_ROLES, SCOPE_NOUNS, VAGUE_NOUNS
from providergen.vocabulary.verbs import BRINGING_VERBS

_LONGEST = 100
_MOST_WORDS = 20


@dataclass(eq=False)
class _ResourceName:
    lifecycle: Lifecycle
    nouns: list[str]
    """Of its path, outermost first."""
    used: set[int]
    suffix: str = ""

    def __str__(self) -> str:
        name = ""
        for noun in (self.nouns[index] for index in sorted(self.used, reverse=True)):
            if not f"{name}_".startswith(f"{noun}_") and singular(name) != noun:
                # `automation_action` before `action_team` gives automation_action_team.
                rest = f"{name}_".removeprefix(f"{noun.rpartition('_')[2]}_").rstrip("_")
                name = f"{noun}_{rest}" if rest else noun
        fragment = "" if self.lifecycle.name else self.lifecycle.route.variant
        variant = [word for word in words(fragment) if word not in words(name)]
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
    creates_per_read = Counter(lifecycle.own_read for lifecycle in ordered)
    spellings = _spellings(ordered)
    names = [_preferred(one, creates_per_read[one.read] == 1, spellings) for one in ordered]
    while _tell_apart(names, taken):
        pass
    return {name.lifecycle: numbered(str(name), taken) for name in names}


def _spellings(lifecycles: list[Lifecycle]) -> dict[str, str]:
    """For a noun as a path writes it, the singular that a schema's name shows to be right."""
    found: dict[str, str] = {}
    for one in (one for one in lifecycles if one.route.nouns):
        written = one.route.nouns[-1][0]
        for payload in filter(None, (one.returned, one.created)):
            parts = words(payload.schema.name or "")
            if apart := _with_breaks(singular(written), parts):
                found.setdefault(written, apart)
            elif written == _thing_named(parts) and _shows_no_singular(one):
                found.setdefault(written, written)
        if apart := _with_breaks(singular(written), words(one.first.id)):
            found.setdefault(written, apart)
    return found


def _thing_named(schema_name: tuple[str, ...]) -> str:
    """`db_thanos` for `CreateDbThanosRequest`."""
    return "_".join(word for word in schema_name if word not in SCHEMA_ROLES)


def _with_breaks(noun: str, parts: tuple[str, ...]) -> str | None:
    """`role_binding` for `rolebinding`, from the words of `v1.RoleBinding`."""
    for start, end in combinations(range(min(len(parts), _MOST_WORDS) + 1), 2):
        run = "_".join(parts[start:end])
        if fold(run) == fold(noun) and len(run) > len(noun) and not re.search(r"_[0-9]", run):
            return run
    return None


def _shows_no_singular(lifecycle: Lifecycle) -> bool:
    """Some specs name one object's schema in the plural. They then use the singular elsewhere."""
    operations = lifecycle.operations.values()
    texts = [text for op in operations for text in (op.path, op.id, op.summary, op.description)]
    last = lifecycle.route.noun.rpartition("_")[2]
    return lifecycle.item_route.is_item and all(last not in words(text) for text in texts)


def _preferred(
    lifecycle: Lifecycle, is_only_create: bool, spellings: dict[str, str]
) -> _ResourceName:
    route, home = lifecycle.route, lifecycle.item_route
    if not lifecycle.create and lifecycle.first.method == "POST":
        route = home = route.queried
    if lifecycle.name:
        return _ResourceName(lifecycle, [lifecycle.name], {0})
    has_verb = lifecycle.key and lifecycle.noun != route.noun
    if lifecycle.first.noun or has_verb or not (route.nouns or home.is_item):
        return _ResourceName(lifecycle, [lifecycle.noun], {0})
    if route.noun in BRINGING_VERBS and home.is_item and home.collection == route.template[:-1]:
        route = Route(home.collection, route.parameters)  # As `/agents/register` makes an agent.
    if not route.nouns:
        return _ResourceName(lifecycle, [snake(home.parameters[-1][0]).removesuffix("_id")], {0})
    nouns = [spellings.get(noun) or singular(noun) for noun, _ in route.nouns]
    name = _ResourceName(lifecycle, nouns, {len(nouns) - 1})
    lives_on_top = len(home.nouns) == 1 and home.noun == route.noun
    if not (lives_on_top and (is_only_create or not route.parameters)):
        while name.spare and _says_too_little(name, route):
            name.used.add(name.spare[0])
        areas = _areas(route)
        is_vague = bool(areas) and nouns[areas[-1]] in VAGUE_NOUNS
        name.used.update(areas[-2:] if is_vague else areas[-1:])
        if nouns[0] == "admin" and not is_only_create:
            name.used.add(0)
    if not lifecycle.create and lifecycle.stored and lifecycle.stored.array:
        written = route.nouns[-1][0]
        if fold(written) == fold(nouns[-1]):
            nouns[-1] += "_list"
        else:
            head = "".join(nouns[-1].rpartition("_")[:2])
            nouns[-1] = head + fold(written)[len(fold(head)) :]
    return name


def _areas(route: Route) -> list[int]:
    """The nouns that only group others, as `cases` does in `/cases/projects`."""
    start = route.template.index(route.version) if route.version else 0
    found = []
    for index, ((noun, at), (_, next_at)) in enumerate(pairwise(route.nouns)):
        # What comes before the version, or is written like a domain, is the name of the API.
        is_the_api = at < start or "." in route.template[at] + route.template[next_at]
        if next_at == at + 1 and not is_the_api and noun not in CALLER_NOUNS:
            found.append(index)
    return found


def _says_too_little(name: _ResourceName, route: Route) -> bool:
    above = name.spare[0]
    written_above, position = route.nouns[above]
    is_parent = route.template[position + 1] == ANY
    if route.version and position < route.template.index(route.version):
        return False  # The name of the API itself.
    if is_parent and name.nouns[above] in SCOPE_NOUNS:
        return False
    so_far = [word for word in words(str(name)) if word not in words(route.variant)] or [route.noun]
    if VAGUE_NOUNS.issuperset(so_far[1:] if so_far[0] == "api" and len(name.used) == 1 else so_far):
        return True
    if len(so_far) > 1:
        return False
    parents = {route.owner_of(at) for _, at in route.parameters if at < route.nouns[-1][1]}
    has_parent = bool(parents - SCOPE_NOUNS - {None})
    return has_parent or written_above in CALLER_NOUNS or not route.is_plural


def _tell_apart(names: list[_ResourceName], taken: set[str]) -> bool:
    """Lengthens the names that clash. False once there is nothing more to add."""
    rivals: dict[str, list[_ResourceName]] = {}
    for name in names:
        rivals.setdefault(fold(str(name)), []).append(name)
    changed = False
    for wanted, group in rivals.items():
        if len(group) > 1:
            changed |= _add_differing_noun(group) or _add_suffix(group)
        elif wanted in taken and group[0].spare:
            group[0].used.add(group[0].spare[0])
            changed = True
        elif wanted in taken and not group[0].suffix:
            group[0].suffix = _way_to_reach(group[0].lifecycle)
            changed |= bool(group[0].suffix)
    return changed


def _way_to_reach(lifecycle: Lifecycle) -> str:
    """A suffix for what is only another way to something that has the plain name."""
    route = lifecycle.route
    if not lifecycle.create and lifecycle.first.method == "POST":
        return "_search"
    if not route.parameters:
        return ""
    parameter = snake(route.parameters[-1][0]).removeprefix(f"{route.noun}_")
    return f"_by_{parameter}"[: _LONGEST // 2]


def _add_differing_noun(group: list[_ResourceName]) -> bool:
    shared = set.intersection(
        *({w for noun in n.nouns for w in (noun, *words(noun))} for n in group)
    )
    changed = False
    for name in group:
        if own := [index for index in name.spare if name.nouns[index] not in shared]:
            name.used.add(own[0])
            changed = True
    return changed


def _add_suffix(group: list[_ResourceName]) -> bool:
    """For paths with the same nouns. The plainest keeps its name, except between versions."""
    if any(name.suffix for name in group):
        return False
    shared = set.intersection(*(set(dict(name.lifecycle.route.parameters)) for name in group))
    distinctions: list[Callable[[Lifecycle], str]] = [
        lambda one: one.route.version,
        lambda one: f"by_{one.route.parameters[-1][0]}" if one.route.parameters else "",
        lambda one: "" if one.item_route.is_item or not one.create else "singleton",
        lambda one: next((f"by_{n}" for n, _ in one.route.parameters if n not in shared), ""),
        lambda one: "" if one is group[0].lifecycle else _own_word(one),
    ]
    for distinction in distinctions:
        suffixes = [words(distinction(name.lifecycle)[:_LONGEST]) for name in group]
        if len(set(suffixes)) > 1:
            for name, suffix in zip(group, suffixes, strict=True):
                if not (name is group[0] and suffix[:1] == ("by",)):
                    name.suffix = "".join(f"_{word}" for word in suffix)[: _LONGEST // 2]
            return True
    return False


def _own_word(lifecycle: Lifecycle) -> str:
    """The first word of its schema's name that its path lacks, as `legacy` of `LegacyWidget`."""
    payload = lifecycle.returned or lifecycle.created
    said = _thing_named(words(payload.schema.name or "")).split("_") if payload else []
    in_path = {singular(word) for word in words(lifecycle.first.path)}
    return next((word for word in said if word.isalpha() and singular(word) not in in_path), "")
