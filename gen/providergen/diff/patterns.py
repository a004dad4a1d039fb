"""Looks for a value that one pattern accepts and another refuses.

Both patterns become automata, which read every string together, shortest first. RE2 says which
characters a class holds and checks the result, so a value that is shown really is refused.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase, ascii_uppercase, digits, punctuation
from typing import NamedTuple

from providergen.model import Checks
from providergen.patterns import can_run, matches
from providergen.patterns.syntax import Assertion, Character, PatternPart, parse

_MAX_STATES = 20_000
_MAX_STEPS = 500_000
# The plainest first, then one of each kind that a Unicode class or case folding may tell apart.
_ALPHABET = (
    f"{ascii_lowercase}{digits}{ascii_uppercase}-_.{punctuation} "
    + "éÉßяЯαΩ中あ한אع٣½€©«—\u0301😀\xa0\u212a"
    + "".join(map(chr, (9, 10, 13, *range(32), 127)))
)
_START, _END = ("^", r"\A"), ("$", r"\z")


class RefusedValue(NamedTuple):
    value: str | None
    is_certain: bool = True
    """False if no value was found and the search could not cover them all."""


class _TooLarge(Exception):
    pass


@lru_cache(maxsize=1024)
def newly_refused(old: Checks, pattern: str) -> RefusedValue:
    """A value that passed the checks `old`, and that `pattern` refuses."""
    if not can_run(old.pattern) or not can_run(pattern):
        return RefusedValue(None, is_certain=False)
    if old.enum:
        return RefusedValue(next((v for v in map(str, old.enum) if not matches(pattern, v)), None))
    try:
        before, after = _Automaton(old.pattern), _Automaton(pattern)
        for value in _candidates(before, after, int(old.minimum or 0), old.maximum):
            if matches(old.pattern, value) and not matches(pattern, value):
                return RefusedValue(value)
    except (_TooLarge, RecursionError):
        return RefusedValue(None, is_certain=False)
    return RefusedValue(None, before.is_exact and after.is_exact)


def _candidates(
    old: "_Automaton", new: "_Automaton", shortest: int, longest: float | None
) -> Iterator[str]:
    alphabet = _distinct_characters(old.classes | new.classes)
    start = frozenset({old.start}), frozenset({new.start})
    waiting, seen, steps = deque([("", *start)]), set(), 0
    while waiting:
        value, before, after = waiting.popleft()
        # Where a word boundary was passed over, only RE2 can tell.
        may_be_refused = not (old.is_exact and new.is_exact and new.accepts(after, value))
        if may_be_refused and len(value) >= shortest and old.accepts(before, value):
            yield value
        if len(value) == longest:
            continue
        reading = old.reachable(before, not value), new.reachable(after, not value)
        steps += (len(reading[0]) + len(reading[1])) * len(alphabet)
        if steps > _MAX_STEPS:
            raise _TooLarge
        for character, classes in alphabet.items():
            states = old.after(reading[0], classes), new.after(reading[1], classes)
            key = *states, min(len(value) + 1, shortest)
            if key not in seen:
                seen.add(key)
                waiting.append((value + character, *states))


def _distinct_characters(classes: set[str]) -> dict[str, frozenset[str]]:
    """One character for each combination of classes that holds one."""
    written = "".join(sorted(classes))
    escaped = re.findall(r"\\x\{?([0-9a-fA-F]{2,6})", written)
    codes = {*map(ord, written), *(int(code, 16) for code in escaped)}
    # A range ends at a character that the pattern names, so its neighbours are outside it.
    near = sorted({code + step for code in codes for step in (-1, 0, 1)})
    beyond_ascii = [chr(c) for c in near if 127 < c < 0xD800 or 0xDFFF < c < 0x110000]
    characters = dict.fromkeys((*_ALPHABET, *beyond_ascii))
    if len(characters) * len(classes) > _MAX_STEPS:
        raise _TooLarge
    found: dict[frozenset[str], str] = {}
    for character in characters:
        found.setdefault(frozenset(c for c in classes if matches(c, character)), character)
    return {character: its_classes for its_classes, character in found.items()}


class _Automaton:
    """Matches anywhere in a value, as a spec's pattern does. State 0 accepts."""

    _ANY = "(?s:.)"

    def __init__(self, pattern: str) -> None:
        self.is_exact = True
        self._edges: list[list[tuple[str | Assertion | None, int]]] = [[(self._ANY, 0)]]
        self.classes = {self._ANY}
        self.start = self._state((None, self._built(parse(pattern), 0)))
        self._edges[self.start].append((self._ANY, self.start))

    def _state(self, *edges: tuple[str | Assertion | None, int]) -> int:
        if len(self._edges) > _MAX_STATES:
            raise _TooLarge
        self._edges.append(list(edges))
        return len(self._edges) - 1

    def _built(self, part: PatternPart, then: int) -> int:
        """The state that reads `part` and goes on to `then`."""
        if isinstance(part, list):
            starts = []
            for branch in part:
                starts.append(then)
                for piece in reversed(branch):
                    starts[-1] = self._built(piece, starts[-1])
            return self._state(*((None, start) for start in starts))
        if isinstance(part, Character):
            self.classes.add(part.flags + part.written)
            return self._state((part.flags + part.written, then))
        if isinstance(part, Assertion):
            is_plain = part.written in (*_START, *_END) and "m" not in part.flags
            self.is_exact &= is_plain
            return self._state((part if is_plain else None, then))
        start = self._state((None, then))
        if part.most is None:
            self._edges[start].append((None, self._built(part.part, start)))
        for _ in range(part.least, part.most or 0):
            start = self._state((None, then), (None, self._built(part.part, start)))
        for _ in range(part.least):
            start = self._built(part.part, start)
        return start

    def reachable(self, states: frozenset[int], at_start: bool, at_end: bool = False) -> set[int]:
        """Without reading a character."""
        true_here = (*(_START if at_start else ()), *(_END if at_end else ()))
        found, waiting = set(states), list(states)
        while waiting:
            for on, target in self._edges[waiting.pop()]:
                is_open = on is None or (isinstance(on, Assertion) and on.written in true_here)
                if is_open and target not in found:
                    found.add(target)
                    waiting.append(target)
        return found

    def after(self, states: set[int], classes: frozenset[str]) -> frozenset[int]:
        found = frozenset(to for state in states for on, to in self._edges[state] if on in classes)
        return frozenset({0}) if 0 in found else found

    def accepts(self, states: frozenset[int], value: str) -> bool:
        return 0 in self.reachable(states, not value, at_end=True)
