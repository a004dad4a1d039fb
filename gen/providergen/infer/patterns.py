"""A spec's regular expression in Go's syntax, or nothing if Go would refuse or misread it."""

import re

from providergen.patterns import can_run, in_re2_syntax

_LONGEST = 5000
# Go refuses a tree over 1,000 deep, and a group can add four levels.
_MOST_GROUPS = 249
_NOT_FOR_GO = re.compile(
    r"^/\^.*\$/[gimu]*$"  # With its slashes, it would match nothing.
    r"|\[\^?\]|\{,[0-9]"  # Go takes the bracket or the braces for plain characters.
    r"|\\C|\(\?P?<\w*[^\w>]"  # Only RE2 has one byte, and group names beyond ASCII.
    r"|(?P<escape>\\.)",
    re.ASCII,
)


def go_pattern(pattern: str) -> str | None:
    if len(pattern) > _LONGEST or pattern.count("(") > _MOST_GROUPS:
        return None
    if any(not found["escape"] for found in _NOT_FOR_GO.finditer(pattern)):
        return None
    return in_re2_syntax(pattern) if can_run(pattern) else None
