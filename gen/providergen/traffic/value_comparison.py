"""How a value that came back compares with the one that was sent."""

import json
import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from providergen.patterns import matches

# The Go runtime has the same pattern. Both are tested against its wire/testdata/masked.json.
_MASKED = (
    r"(?i)\*{3}|•{3}|\.{3}|…|^\*+$|^x{4}|x{6}"
    r"|^[\W_]*(redacted|masked|hidden|filtered|encrypted|sensitive)[\W_]*$"
)


def is_blank(value: Any) -> bool:
    """What servers write for "not set"."""
    return all(map(is_blank, value.values())) if isinstance(value, dict) else not value


def is_masked(value: Any) -> bool:
    return isinstance(value, str) and matches(_MASKED, value)


def is_same(sent: Any, got: Any) -> bool:
    """A form carries only text, so 5 is the same as "5"."""
    return bool(sent == got) or (isinstance(sent, str) and sent == json.dumps(got))


def is_respelt(sent: Any, got: Any) -> bool:
    """Whether it is recognisably the value that was sent: reordered, extended or rewritten."""
    if is_same(sent, got):
        return True
    if isinstance(sent, dict) and isinstance(got, dict):
        return any(key in got and is_respelt(member, got[key]) for key, member in sent.items())
    if isinstance(sent, list) and isinstance(got, list):
        return any(is_respelt(item, other) for item in sent for other in got)
    if isinstance(sent, dict | list | None) or isinstance(got, dict | list | None):
        return False
    for parse in (json.loads, datetime.fromisoformat):
        with suppress(ValueError, RecursionError):
            return bool(parse(str(sent)) == parse(str(got)))
    short, long = sorted((re.sub(r"[\W_]", "", str(v)).casefold() for v in (sent, got)), key=len)
    return short == long or (len(short) > 3 and short in long)


def paired(sent: list[Any], got: list[Any]) -> list[tuple[Any, Any]]:
    """Each object with the one that is most like it, since servers reorder lists."""
    free, pairs = [other for other in got if isinstance(other, dict)], []
    for item in sent:
        if isinstance(item, dict) and free:
            scores = [sum(is_respelt(v, other.get(k)) for k, v in item.items()) for other in free]
            pairs.append((item, free.pop(scores.index(max(scores)))))
    return pairs
