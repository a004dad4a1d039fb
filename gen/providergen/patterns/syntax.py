"""A pattern as a tree. RE2 has accepted the pattern, so this need not look for mistakes."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    r"(?P<assertion>[\^$]|\\[bBAz])|(?P<flags>\(\?[-a-zA-Z]*\))"
    r"|(?P<open>\((?:\?[-a-zA-Z]*:|\?P?<\w+>)?)|(?P<close>\))|(?P<bar>\|)"
    r"|(?P<repeat>[*+?]|\{[0-9]{1,4}(?:,[0-9]{0,4})?\})\??"
    r"|\\Q(?P<quoted>.*?)(?:\\E|\Z)"
    r"|(?P<character>\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*+\]"
    r"|\\[pPx]\{[^}]*\}|\\[pP].|\\x..|\\[0-7]{1,3}|\\.|.)",
    re.DOTALL,
)
_COUNTS = {"*": "{0,}", "+": "{1,}", "?": "{0,1}"}


class Character(NamedTuple):
    """A literal, an escape or a class."""

    written: str
    flags: str
    """Those in force, such as `(?i)`."""


class Assertion(NamedTuple):
    """An anchor or a word boundary, which reads no character."""

    written: str
    flags: str


class Repetition(NamedTuple):
    part: "PatternPart"
    least: int
    most: int | None


Branches = list[list["PatternPart"]]
"""A group's alternatives, each a sequence."""
PatternPart = Character | Assertion | Repetition | Branches


def parse(pattern: str) -> Branches:
    """`pattern` is in RE2's syntax."""
    groups: list[Branches] = [[[]]]
    flags = [""]
    for token in _TOKEN.finditer(pattern):
        parts, text = groups[-1][-1], token[0]
        match token.lastgroup:
            case "open":
                own_flags = f"{text[:-1]})" if text[2:-1] and ":" in text else ""
                groups.append([[]])
                flags.append(flags[-1] + own_flags)
            case "close" if len(groups) > 1:
                closed = groups.pop()
                flags.pop()
                groups[-1][-1].append(closed)
            case "bar":
                groups[-1].append([])
            case "repeat" if parts:
                counts = _COUNTS.get(token["repeat"], token["repeat"])[1:-1].split(",")
                most = int(counts[-1]) if counts[-1] else None
                parts[-1] = Repetition(parts[-1], int(counts[0]), most)
            case "quoted":
                parts += [Character(rf"\Q{c}\E", flags[-1]) for c in token["quoted"]]
            case "character":
                parts.append(Character(text, flags[-1]))
            case "flags":
                flags[-1] += text
            case "assertion":
                parts.append(Assertion(text, flags[-1]))
    return groups[0]
