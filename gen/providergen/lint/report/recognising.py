"""Tells a report that `lint` wrote, in any of its formats, from a file of the user's."""

import json
import re

_TALLY = r"(\d[\d,]* (error|warning|note)|No (new )?findings)[^\n]*"
_FLAGS = r"(The spec states \d+% of |No resource was found, so only the schemas)"
_OPENINGS = (
    rf"[^\n]*: {_TALLY}\n{_FLAGS}",
    rf"# Findings in [^\n]*\n\n{_TALLY} {_FLAGS}",
    r"\s*<!doctype html>(?s:.){0,1000}<title>[^\n]*: what to fix in the spec</title>",
)


def is_lint_report(content: bytes) -> bool:
    text = content.decode(errors="replace").replace("\r\n", "\n")
    if any(re.match(opening, text) for opening in _OPENINGS):
        return True
    try:
        data = json.loads(text)
    except (ValueError, RecursionError):
        return False
    match data:
        case {"findings": list(), "flags": dict(), "in_baseline": int()}:
            return True
        case {"runs": [{"tool": {"driver": {"name": "providergen"}}}]}:
            return True
    return False
