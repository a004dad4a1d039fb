"""Names and values as Go identifiers and literals. A spec's text reaches Go only through here."""

import re
import sys
from collections.abc import Iterable, Mapping
from decimal import Decimal
from functools import cache, lru_cache

from providergen.model import Type
from providergen.model.attribute import Scalar

# Hand-written code uses the names that these give, so the list can never change.
_INITIALISMS = re.compile(
    "acl|api|ascii|cpu|css|dns|eof|guid|html|http|https|id|ip|json|ram|rpc|sla|smtp|sql|ssh|tcp|tls"
    "|ttl|udp|ui|uid|uri|url|uuid|vm|xml"
)
# Spelled out, because what `str.isprintable` accepts varies with the version of Python.
_INVISIBLE = (
    r"\x00-\x1f\x7f-\xa0\xad\u061c\u200b-\u200f\u2028-\u202f\u2060-\u206f\ud800-\udfff\ufeff"
    r"\ufffe\uffff\U000e0000-\U000e007f"
)
_ESCAPED = re.compile(rf'["\\{_INVISIBLE}]')
_UNFIT_FOR_RAW = re.compile(rf"[`{_INVISIBLE}]")
_SHORT_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
INT64 = range(-(2**63), 2**63)


@cache
def exported(name: str) -> str:
    """`router_id` gives RouterID. No result has an underscore, or is a keyword."""
    if not re.fullmatch(r"[a-z][a-z0-9_]*", name):
        raise ValueError(f"the model holds {name!r}, which is not a Terraform name")
    words = name.split("_")
    return "".join(w.upper() if _INITIALISMS.fullmatch(w) else w.capitalize() for w in words)


@lru_cache(maxsize=4096)
def quote(text: str) -> str:
    """A string literal on one line."""
    return f'"{_ESCAPED.sub(_escape, text)}"'


def _escape(match: re.Match[str]) -> str:
    point = ord(match[0])
    if 0xD800 <= point <= 0xDFFF:
        return "\\ufffd"  # Half a surrogate pair has no UTF-8.
    return _SHORT_ESCAPES.get(match[0], f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}")


def raw(text: str) -> str:
    """A raw string literal where one can hold the text, which keeps a pattern readable."""
    return quote(text) if _UNFIT_FOR_RAW.search(text) else f"`{text}`"


def strings(texts: Iterable[str]) -> str:
    return "{" + ", ".join(map(quote, texts)) + "}"


def strings_by_key(texts: Mapping[str, Iterable[str]]) -> str:
    return "{" + ", ".join(f"{quote(key)}: {strings(texts[key])}" for key in sorted(texts)) + "}"


def literal(value: Scalar, kind: Type) -> str | None:
    """None if Go's type for `kind` cannot hold the value."""
    if isinstance(value, str):
        return quote(value) if kind is Type.STRING else None
    if isinstance(value, bool):
        return str(value).lower() if kind is Type.BOOLEAN else None
    if not abs(value) <= sys.float_info.max:
        return None
    if value == int(value) and int(value) in INT64:
        return str(int(value)) if kind in (Type.INTEGER, Type.NUMBER) else None
    return repr(float(value)) if kind is Type.NUMBER else None


def is_inexact(number: str) -> bool:
    """Whether a float64 differs from this literal, which Terraform holds at a higher precision."""
    return Decimal(number) != float(number)


def call(function: str, arguments: list[str]) -> str:
    """Several arguments get a line each, so that one more is one more line."""
    if len(arguments) == 1 and "\n" not in arguments[0]:
        return f"{function}({arguments[0]})"
    return "\n".join([f"{function}(", *(f"{argument}," for argument in arguments), ")"])
