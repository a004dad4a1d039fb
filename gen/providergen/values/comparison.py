"""How a value that came back compares with the one that was sent.

`includes` and `is_masked` have twins in the engine. Both languages are tested against `same.json`
and `masked.json` in its `wire/testdata`.
"""

import json
import re
from enum import Enum, auto
from typing import Any

from providergen.patterns import matches
from providergen.values.leaves import as_text
from providergen.values.spellings import have_one_meaning, is_respelt

_MASK_WORD = "(redacted|masked|hidden|filtered|encrypted|sensitive)"
_MASKED = r"(?i)\*{3}|•{3}|\.{3}|…|^\*+$|^x{4}|x{6}|^[\W_]*" + _MASK_WORD + r"[\W_]*$"
_PLAIN_MASK = (
    r"^[\w-]{0,12}(\*{3,}|•{3,})[\w-]{0,8}$|^REDACTED$|(?i)^[<\[(_*$]+"
    + _MASK_WORD
    + r"[>\])_*$]+$"
)
_MASK_RUN = re.compile(r"\*{3,}|•{3,}")


class ReadBack(Enum):
    """What a read shows of whether the server took a value."""

    KEPT = auto()
    """It has the value, or one that was plainly made from it."""
    ABSENT = auto()
    HIDDEN = auto()
    """Empty or masked."""
    OTHER = auto()


def read_back_of(sent: Any, got: Any) -> ReadBack:
    if is_kept(sent, got) or (sent is False and not got):
        return ReadBack.KEPT
    if got is None:
        return ReadBack.ABSENT
    return ReadBack.HIDDEN if is_blank(got) or is_masked(got) else ReadBack.OTHER


def is_blank(value: Any) -> bool:
    return value in (None, "", [], {})


def is_zero(value: Any) -> bool:
    """What servers swap for null: blank, 0, false, or an object of these."""
    return all(map(is_zero, value.values())) if isinstance(value, dict) else not value


def is_masked(value: Any) -> bool:
    return isinstance(value, str) and matches(_MASKED, value)


def is_equal(sent: Any, got: Any) -> bool:
    """A form carries only text, so 5 equals "5"."""
    return bool(sent == got) or (isinstance(sent, str) and sent == json.dumps(got))


def includes(got: Any, sent: Any) -> bool:
    """Whether a provider takes `got` for what it sent: in another spelling or order, masked, or
    with additions."""
    if isinstance(sent, dict):
        members = got if isinstance(got, dict) else {}
        return all(includes(members.get(key), member) for key, member in sent.items())
    if isinstance(sent, list):
        others = got if isinstance(got, list) else []
        return all(any(includes(other, element) for other in others) for element in sent)
    if sent is None or got is None:
        return got is None and is_zero(sent)
    ours, theirs = as_text(sent), as_text(got)
    return is_respelt(ours, theirs) or have_one_meaning(ours, theirs) or _is_mask_of(got, sent)


def is_kept(sent: Any, got: Any) -> bool:
    """Whether `got` shows that the server listened. Unlike with `includes`, a mask or an empty
    value shows nothing, and a part of the value is enough."""
    if is_equal(sent, got):
        return True
    if isinstance(sent, dict) and isinstance(got, dict):
        return any(key in got and is_kept(member, got[key]) for key, member in sent.items())
    if isinstance(sent, list) and isinstance(got, list):
        return any(is_kept(element, other) for element in sent for other in got)
    if isinstance(sent, dict | list | None) or isinstance(got, dict | list | None):
        return False
    if is_blank(sent) or is_blank(got) or is_masked(got):
        return False
    return includes(got, sent) or _is_reworded(as_text(sent), as_text(got))


def has_additions(sent: Any, got: Any) -> bool:
    """Whether a collection came back with what was sent, and more."""
    if isinstance(sent, dict) and isinstance(got, dict):
        added = [member for key, member in got.items() if key not in sent]
        return sent.keys() <= got.keys() and not all(map(is_blank, added))
    if isinstance(sent, list) and isinstance(got, list) and sent:
        return len(got) > len(sent) and all(element in got for element in sent)
    return False


def paired(sent: list[Any], got: list[Any]) -> list[tuple[Any, Any]]:
    """Each object with the one that is most like it, since servers reorder lists."""
    free, pairs = [other for other in got if isinstance(other, dict)], []
    for item in sent:
        if isinstance(item, dict) and free:
            scores = [sum(is_kept(v, other.get(k)) for k, v in item.items()) for other in free]
            pairs.append((item, free.pop(scores.index(max(scores)))))
    return pairs


def _is_mask_of(got: Any, sent: Any) -> bool:
    """A mask may stand for the whole value, or for a part such as a URL's password."""
    if not isinstance(got, str):
        return False
    shown_parts = _MASK_RUN.split(got)
    if isinstance(sent, str) and len(shown_parts) > 1:
        pattern = ".+".join(map(re.escape, shown_parts))
        if matches(f"(?s)^{pattern}$", sent):
            return True
    return matches(_PLAIN_MASK, got)


def _is_reworded(sent: str, got: str) -> bool:
    """With other punctuation, as a slug has, or with whole words added or cut at its ends."""
    if not any(map(str.isalpha, sent + got)) and "/" not in sent + got:
        # 1.5 is not 15, and 1000 is no part of 1000.5.
        return False
    words = (" ".join(re.findall(r"[^\W_]+", text.casefold())) for text in (sent, got))
    short, long = sorted(words, key=len)
    if short.replace(" ", "") == long.replace(" ", ""):
        return True
    return len(short) > 3 and f" {short} " in f" {long} "
