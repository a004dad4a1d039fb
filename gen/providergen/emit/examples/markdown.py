"""A spec's text on a registry page, where it must not become markup."""

import re
from functools import lru_cache

from providergen.findings import printable

_CODE = re.compile(r"(`[^`]+`(?!`))")
_MARKUP = re.compile(r"[\\`*\[\]<>&|~{}]|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"^(\d*)([#+=-]|(?<=\d)[.)])")


@lru_cache(maxsize=4096)
def prose(text: str) -> str:
    """One line. A plain code span stays one, since nothing inside it is markup."""
    pieces = _CODE.split(printable(" ".join(text.split())))
    # An escaped backtick would still close a span that it touches.
    if any("`" in piece for piece in pieces[::2]):
        pieces = ["".join(pieces)]
    pieces[::2] = [_MARKUP.sub(r"\\\g<0>", piece) for piece in pieces[::2]]
    return _BLOCK_START.sub(r"\1\\\2", "".join(pieces))


def code(text: str) -> str:
    fence = _backticks(text, 1)
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{printable(text)}{padding}{fence}"


def fenced(text: str, language: str) -> str:
    fence = _backticks(text, 3)
    return f"{fence}{language}\n{text}{fence}"


def _backticks(text: str, fewest: int) -> str:
    return "`" * max([fewest, *(len(run) + 1 for run in re.findall("`+", text))])
