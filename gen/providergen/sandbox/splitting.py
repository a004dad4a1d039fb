"""Finds the values that the API refuses, among many that were sent in one request."""

from collections.abc import Callable

from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import Input, Picks

TryRequest = Callable[[Picks], Refusal | None]
# A large resource has hundreds of nested members, and each split costs it two more requests.
_MOST_SPLITS_AFTER_A_CRASH = 4


class Splitter:
    def __init__(self, prefix: str) -> None:
        self._prefix = prefix
        self._splits_after_a_crash = 0

    def refused_among(self, picks: Picks, try_request: TryRequest) -> dict[Input, Refusal]:
        """Tries them all at once, and splits a group that is refused: first into what the refusal
        names and the rest, else by type, and else into halves."""
        refusal = try_request(picks) if picks else None
        return self._split(picks, refusal, try_request) if refusal else {}

    def _split(
        self, group: Picks, refusal: Refusal, try_request: TryRequest
    ) -> dict[Input, Refusal]:
        blamed = refusal.blames(group, self._prefix)
        if len(group) == 1 or (not blamed and self._gives_up(group, refusal)):
            return dict.fromkeys(group, refusal)
        parts = _parts(list(group), blamed)
        refused: dict[Input, Refusal] = {}
        while parts:
            part = {input_: group[input_] for input_ in parts.pop()}
            if not parts and not refused and len(part) > 1:
                # The others passed, so this one need not be asked about whole.
                return self._split(part, refusal, try_request)
            refused |= self.refused_among(part, try_request)
        return refused

    def _gives_up(self, group: Picks, refusal: Refusal) -> bool:
        """On the members of one attribute, once the server has crashed on members too often."""
        tops = {input_.top for input_ in group}
        if refusal.status < 500 or len(tops) > 1 or not tops.isdisjoint(group):
            return False
        self._splits_after_a_crash += 1
        return self._splits_after_a_crash > _MOST_SPLITS_AFTER_A_CRASH


def _parts(members: list[Input], blamed: list[Input]) -> list[list[Input]]:
    if 0 < len(blamed) <= len(members) // 2:
        return [*([input_] for input_ in blamed), [m for m in members if m not in blamed]]
    tops = list(dict.fromkeys(member.top for member in members))
    if 1 < len(tops) < len(members):
        # The members of one attribute may need each other.
        first = tops[: len(tops) // 2]
        return [[m for m in members if m.top not in first], [m for m in members if m.top in first]]
    # Servers are seldom particular about a switch or a number, and often about an object.
    easy = [member for member in members if member.attribute.type.has_zero]
    objects = [member for member in members if not member.is_leaf]
    rest = [member for member in members if member not in easy and member.is_leaf]
    parts = [part for part in (objects, rest, easy) if part]
    return parts if len(parts) > 1 else [members[len(members) // 2 :], members[: len(members) // 2]]
