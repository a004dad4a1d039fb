"""Whether a pattern can be run, and whether a value matches it."""

import re
from functools import lru_cache

import re2

_ESCAPE = re.compile(r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|\\.")
_ESCAPE_OR_CLASS = re.compile(
    r"\\Q.*?(?:\\E|\Z)|\\u[0-9a-fA-F]{4}|\\.|\[\^?\]?(?:\[:\^?[a-z]+:\]|\\.|[^\]])*+\]"
)
# In a spec, `\s` has all of Unicode's spaces. In RE2 it has only some of ASCII's.
_SPACES = r"\p{Z}\v\x{feff}\s"
_OPTIONS = re2.Options()
_OPTIONS.log_errors = False
_OPTIONS.never_capture = True
# The default is too little for a common pattern such as [\p{L}\p{N}]{1,1000}.
_OPTIONS.max_mem = 64 << 20


def in_re2_syntax(pattern: str) -> str:
    return _ESCAPE_OR_CLASS.sub(_respelt, pattern)


def _respelt(found: re.Match[str]) -> str:
    if found[0] == r"\s":
        return f"[{_SPACES}]"
    return found[0] if found[0].startswith(r"\Q") else _ESCAPE.sub(_respelt_escape, found[0])


def _respelt_escape(found: re.Match[str]) -> str:
    if found[1]:
        return rf"\x{{{found[1]}}}"
    return _SPACES if found[0] == r"\s" else found[0]


def can_run(pattern: str) -> bool:
    """RE2 has no look-around and no back-references."""
    return compiled(pattern) is not None


def matches(pattern: str, value: str) -> bool:
    """Anywhere in the value, as in JSON Schema. A pattern that cannot be run refuses nothing."""
    found = compiled(pattern)
    return found is None or found.search(value.encode(errors="replace")) is not None


@lru_cache(maxsize=1024)
def compiled(pattern: str) -> "re2._Regexp[bytes] | None":
    try:
        return re2.compile(in_re2_syntax(pattern).encode(), _OPTIONS)
    except (re2.error, UnicodeError):
        return None
