"""Strings that a pattern matches: short, plain, and the same on every run."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from string import ascii_lowercase, ascii_uppercase, punctuation

from providergen.patterns.matching import can_run, compiled, in_re2_syntax, matches

_PLAIN = "".join(dict.fromkeys(f"{ascii_lowercase}1234567890{ascii_uppercase}-_.{punctuation} "))
_LONGEST = 4096
_TURNS = 3
# It splits a pattern that RE2 has accepted, so it need not look for mistakes.
_TOKEN = re.compile(
    r"(?P<empty>[\^$]|\\[bBAz]|\(\?[-a-zA-Z]*\))"
    r"|(?P<open>\((?:\?[-a-zA-Z]*:|\?P?<\w+>)?)|(?P<close>\))|(?P<bar>\|)"
    r"|(?P<repeat>[*+?]|\{[0-9]{1,4}(?:,[0-9]{0,4})?\})\??"
    r"|\\Q(?P<quoted>.*?)(?:\\E|\Z)"
    r"|(?P<character>\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*+\]"
    r"|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\.|.)",
    re.DOTALL,
)
_COUNTS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}


def values_matching(pattern: str, shortest: int = 0) -> Iterator[str]:
    """Different values of several lengths, some near `shortest`. There may be none."""
    if not can_run(pattern):
        return
    tokens = list(_TOKEN.finditer(in_re2_syntax(pattern)))
    seen = set()
    for repeats in (3, 1, 0, *range(max(shortest - 8, 2), shortest + 2), shortest // 2):
        for turn in range(_TURNS):
            value = _spell(tokens, repeats, turn)
            # Anchors were passed over in spelling it, so it may not match.
            if value not in seen and matches(pattern, value):
                seen.add(value)
                yield value


def _spell(tokens: list[re.Match[str]], repeats: int, turn: int) -> str:
    """`turn` chooses among the branches of a group, and among the characters of a class."""

    def chosen(branches: list[list[str]]) -> str:
        return "".join(branches[turn % len(branches)])[:_LONGEST]

    groups: list[list[list[str]]] = [[[]]]
    for token in tokens:
        pieces = groups[-1][-1]
        match token.lastgroup:
            case "open":
                groups.append([[]])
            case "bar":
                groups[-1].append([])
            case "close" if len(groups) > 1:
                closed = groups.pop()
                groups[-1][-1].append(chosen(closed))
            case "repeat" if pieces:
                times = _times(token["repeat"], repeats)
                pieces[-1] *= min(times, _LONGEST // (len(pieces[-1]) or 1))
            case "quoted":
                pieces += token["quoted"]
            case "character":
                allowed = _characters(token[0])
                pieces.append(allowed[turn % len(allowed)] if allowed else "")
            case "empty":
                pieces.append("")
    return chosen(groups[0])


def _times(repeat: str, wanted: int) -> int:
    counts = _COUNTS.get(repeat, repeat)[1:-1].split(",")
    return max(int(counts[0]), min(int(counts[-1] or wanted), wanted))


@lru_cache(maxsize=1024)
def _characters(written: str) -> str:
    """Some that a literal, an escape or a class stands for. RE2 is asked which."""
    if plain := "".join(character for character in _PLAIN if matches(written, character)):
        return plain
    pattern = compiled(written)
    found = pattern and pattern.search(written.encode() + _unicode())
    return found.group().decode(errors="ignore") if found else ""


@cache
def _unicode() -> bytes:
    """The basic plane without its surrogates, and with the control characters last."""
    return "".join(map(chr, (*range(0xA1, 0xD800), *range(0xE000, 0x10000), *range(0xA1)))).encode()
