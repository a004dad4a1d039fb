"""Strings that a pattern matches: short, plain, and the same on every run."""

from collections.abc import Iterator
from functools import cache, lru_cache
from string import ascii_lowercase, ascii_uppercase, punctuation

from providergen.patterns.matching import can_run, compiled, in_re2_syntax, matches
from providergen.patterns.syntax import Assertion, Character, PatternPart, Repetition, parse

_PLAIN = "".join(dict.fromkeys(f"{ascii_lowercase}1234567890{ascii_uppercase}-_.{punctuation} "))
_LONGEST = 4096
_TURNS = 3


def values_matching(pattern: str, shortest: int = 0) -> Iterator[str]:
    """Different values of several lengths, some near `shortest`. There may be none."""
    if not can_run(pattern):
        return
    tree = parse(in_re2_syntax(pattern))
    seen = set()
    for repeats in (3, 1, 0, *range(max(shortest - 8, 2), shortest + 2), shortest // 2):
        for turn in range(_TURNS):
            try:
                value = _spell(tree, repeats, turn)
            except RecursionError:  # RE2 allows groups to nest deeper than Python can follow.
                return
            # Anchors were passed over in spelling it, so it may not match.
            if value not in seen and matches(pattern, value):
                seen.add(value)
                yield value


def _spell(part: PatternPart, repeats: int, turn: int) -> str:
    """`turn` chooses among the branches of a group, and among the characters of a class."""
    if isinstance(part, Character):
        allowed = _characters(part.written)
        return allowed[turn % len(allowed)] if allowed else ""
    if isinstance(part, Assertion):
        return ""
    if isinstance(part, Repetition):
        once = _spell(part.part, repeats, turn)
        times = max(part.least, repeats if part.most is None else min(part.most, repeats))
        return once * min(times, _LONGEST // (len(once) or 1))
    branch = part[turn % len(part)]
    return "".join([_spell(inner, repeats, turn) for inner in branch])[:_LONGEST]


@lru_cache(maxsize=1024)
def _characters(written: str) -> str:
    """Some that a literal, an escape or a class stands for. RE2 is asked which."""
    if written.startswith(r"\Q"):
        return written[2]
    if plain := "".join(character for character in _PLAIN if matches(written, character)):
        return plain
    pattern = compiled(written)
    found = pattern and pattern.search(written.encode() + _unicode())
    return found.group().decode(errors="ignore") if found else ""


@cache
def _unicode() -> bytes:
    """The basic plane without its surrogates, and with the control characters last."""
    return "".join(map(chr, (*range(0xA1, 0xD800), *range(0xE000, 0x10000), *range(0xA1)))).encode()
