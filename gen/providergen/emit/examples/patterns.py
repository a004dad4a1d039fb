"""Strings that a regular expression matches: short, plain, and the same on every run."""

import re
import warnings
from collections.abc import Iterator
from re import _parser  # type: ignore[attr-defined]
from string import ascii_lowercase, ascii_uppercase, punctuation
from typing import Any

_ALPHABET = f"{ascii_lowercase}1234567890{ascii_uppercase}-_.{punctuation} "
_CLASSES = {"DIGIT": r"\d", "WORD": r"\w", "SPACE": r"\s"}
_LONGEST = 4096


def compiled(pattern: str) -> re.Pattern[str] | None:
    """Reads Go's spellings too. None if Python cannot run it."""
    pattern = re.sub(r"\\x\{(\w+)\}", lambda found: rf"\U{found[1]:0>8}", pattern)
    try:
        with warnings.catch_warnings(action="error"):
            return re.compile(pattern.replace(r"\z", r"\Z"), re.ASCII)
    except (re.error, OverflowError, RecursionError, Warning):
        return None


def matching(pattern: re.Pattern[str], shortest: int) -> Iterator[str]:
    """Candidates, which the caller must check: look-around and anchors are passed over."""
    tree = _parser.parse(pattern.pattern)
    for repeats in (3, 1, 0, *range(max(shortest - 8, 2), shortest + 2), shortest // 2):
        for turn in range(3):
            yield _spell(tree, repeats, turn)


def _spell(nodes: Any, repeats: int, turn: int) -> str:
    return "".join(_node(kind.name, value, repeats, turn) for kind, value in nodes)[:_LONGEST]


def _node(kind: str, value: Any, repeats: int, turn: int) -> str:
    if kind.endswith("_REPEAT"):
        least, most, inner = value
        once = _spell(inner, repeats, turn)
        return once * min(max(least, min(most, repeats)), _LONGEST // (len(once) or 1))
    if kind == "SUBPATTERN":
        return _spell(value[-1], repeats, turn)
    if kind == "BRANCH":
        return _spell(value[1][turn % len(value[1])], repeats, turn)
    if kind == "LITERAL":
        return chr(value)
    if kind == "ANY":
        return _ALPHABET[turn]
    if kind not in ("IN", "NOT_LITERAL"):
        return ""
    items: list[tuple[str, Any]] = [("NEGATE", None), ("LITERAL", value)]
    if kind == "IN":
        items = [(k.name, v) for k, v in value]
    is_negated = items[0][0] == "NEGATE"
    own = "".join(chr(v[0] if k == "RANGE" else v) for k, v in items if k in ("RANGE", "LITERAL"))
    allowed = [c for c in _ALPHABET + own if any(_holds(*item, c) for item in items) != is_negated]
    return allowed[turn % len(allowed)] if allowed else ""


def _holds(kind: str, value: Any, character: str) -> bool:
    if kind == "CATEGORY":
        is_in = re.match(_CLASSES[value.name.rpartition("_")[2]], character)
        return bool(is_in) != ("_NOT_" in value.name)
    if kind == "RANGE":
        return bool(value[0] <= ord(character) <= value[1])
    return kind == "LITERAL" and ord(character) == value
