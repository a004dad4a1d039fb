"""A spec's names and values inside a message, where they must stay text in every format."""

import json
from collections.abc import Iterable

from providergen.emit.examples import markdown
from providergen.findings import printable

_LONGEST = 200
_LISTED = 6


def shortened(text: str) -> str:
    return text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..."


def code(text: str, in_table: bool = False) -> str:
    """Only a code span is safe: GitHub links addresses, @names and #numbers even when escaped."""
    text = printable(text) or " "
    if in_table:
        # A cell ends at a bare pipe even inside a span, and a backslash would undo its escape.
        text = text.replace("\\|", "\\ |").replace("|", "\\|")
    return markdown.code(text)


def quoted(text: object) -> str:
    """A code span with no backtick inside, so that a page in HTML can find where it ends."""
    return code(shortened(printable(str(text)).replace("`", "'").strip()) or '""')


def literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def listed(items: Iterable[str], most: int = _LISTED) -> str:
    items = list(items)
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def series(texts: Iterable[object]) -> str:
    """Such as "`a`, `b` and `c`"."""
    items = [quoted(text) for text in dict.fromkeys(texts)]
    if len(items) > _LISTED + 1:
        return listed(items)
    return " and ".join(filter(None, (", ".join(items[:-1]), *items[-1:])))
