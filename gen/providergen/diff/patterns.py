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
from providergen.patterns.samples import _TOKEN

_MAX_STATES = 20_000
_MAX_STEPS = 500_000
# The plainest first, then one of each kind that a Unicode class or case folding may tell apart.
_ALPHABET = (
    f"{ascii_lowercase}{digits}{ascii_uppercase}-_.{punctuation} "
    + "éÉßяЯαΩ中あ한אع٣½€©«—\u0301😀\xa0\u212a"
    + "".join(map(chr, (9, 10, 13, *range(32), 127)))
)
_COUNTS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}
_START, _END = ("^", r"\A"), ("$", r"\z")


class Refusal(NamedTuple):
    value: str | None
    is_certain: bool = True
    """False if no value was found and the search could not cover them all."""


class _Repeat(NamedTuple):
    part: "_Part"
    least: int
    most: int | None


class _Anchor(NamedTuple):
    written: str


_Part = str | _Anchor | _Repeat | list[list["_Part"]]
"""A character or class, an anchor, a repetition, or a group's branches."""


class _TooLarge(Exception):
    pass


@lru_cache(maxsize=1024)
def newly_refused(old: Checks, pattern: str) -> Refusal:
    """A value that passed the checks `old`, and that `pattern` refuses."""
    if not can_run(old.pattern) or not can_run(pattern):
        return Refusal(None, is_certain=False)
    if old.enum:
        return Refusal(next((v for v in map(str, old.enum) if not matches(pattern, v)), None))
    try:
        before, after = _Automaton(old.pattern), _Automaton(pattern)
        for value in _candidates(before, after, int(old.minimum or 0), old.maximum):
            if matches(old.pattern, value) and not matches(pattern, value):
                return Refusal(value)
    except (_TooLarge, RecursionError):
        return Refusal(None, is_certain=False)
    return Refusal(None, before.is_exact and after.is_exact)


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
            if (key := (*states, min(len(value) + 1, shortest))) not in seen:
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
    return {character: holding for holding, character in found.items()}


class _Automaton:
    """Matches anywhere in a value, as a spec's pattern does. State 0 accepts."""

    _ANY = "(?s:.)"

    def __init__(self, pattern: str) -> None:
        self.is_exact = True
        self._edges: list[list[tuple[str | _Anchor | None, int]]] = [[(self._ANY, 0)]]
        self.classes = {self._ANY}
        self.start = self._state((None, self._built(self._parsed(pattern), 0)))
        self._edges[self.start].append((self._ANY, self.start))

    def _parsed(self, pattern: str) -> _Part:
        groups: list[list[list[_Part]]] = [[[]]]
        flags = [""]
        for token in _TOKEN.finditer(pattern):
            parts, text = groups[-1][-1], token[0]
            match token.lastgroup:
                case "open":
                    groups.append([[]])
                    flags.append(
                        flags[-1] + (f"{text[:-1]})" if text[2:-1] and ":" in text else "")
                    )
                case "close":
                    closed, _ = groups.pop(), flags.pop()
                    groups[-1][-1].append(closed)
                case "bar":
                    groups[-1].append([])
                case "repeat" if parts:
                    counts = _COUNTS.get(token["repeat"], token["repeat"])[1:-1].split(",")
                    most = int(counts[-1]) if counts[-1] else None
                    parts[-1] = _Repeat(parts[-1], int(counts[0]), most)
                case "quoted":
                    parts += [rf"{flags[-1]}\x{{{ord(c):x}}}" for c in token["quoted"]]
                case "character":
                    parts.append(flags[-1] + text)
                case "empty" if text.startswith("("):
                    flags[-1] += text
                case "empty":
                    is_plain = text in (*_START, *_END) and "m" not in flags[-1]
                    self.is_exact &= is_plain
                    parts.append(_Anchor(text) if is_plain else [[]])
        return groups[0]

    def _state(self, *edges: tuple[str | _Anchor | None, int]) -> int:
        if len(self._edges) > _MAX_STATES:
            raise _TooLarge
        self._edges.append(list(edges))
        return len(self._edges) - 1

    def _built(self, part: _Part, then: int) -> int:
        """The state that reads `part` and goes on to `then`."""
        if isinstance(part, list):
            starts = []
            for branch in part:
                starts.append(then)
                for each in reversed(branch):
                    starts[-1] = self._built(each, starts[-1])
            return self._state(*((None, start) for start in starts))
        if not isinstance(part, _Repeat):
            if isinstance(part, str):
                self.classes.add(part)
            return self._state((part, then))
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
        holding = (*(_START if at_start else ()), *(_END if at_end else ()))
        found, waiting = set(states), list(states)
        while waiting:
            for on, target in self._edges[waiting.pop()]:
                is_open = on is None or (isinstance(on, _Anchor) and on.written in holding)
                if is_open and target not in found:
                    found.add(target)
                    waiting.append(target)
        return found

    def after(self, states: set[int], classes: frozenset[str]) -> frozenset[int]:
        found = frozenset(to for state in states for on, to in self._edges[state] if on in classes)
        return frozenset({0}) if 0 in found else found

    def accepts(self, states: frozenset[int], value: str) -> bool:
        return 0 in self.reachable(states, not value, at_end=True)
