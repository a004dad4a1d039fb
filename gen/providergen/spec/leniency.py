"""Reads values from a spec that may hold any type anywhere."""

from typing import Any


def mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def sequence(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def text(value: Any) -> str:
    """A string as it is, a number as it was written, and anything else as empty."""
    if isinstance(value, str):
        # JSON can spell half a surrogate pair, which no output could encode.
        return value if value.isascii() else value.encode(errors="replace").decode()
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(getattr(value, "written", value))
    return ""


def is_true(value: Any) -> bool:
    """Also reads the spellings of YAML 1.1, and a boolean in quotes."""
    return value is True or (isinstance(value, str) and value.lower() in ("true", "yes", "on"))
