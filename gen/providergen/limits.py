"""Bounds on untrusted input. docs/specs.md states them for users."""

TOTAL_BYTES = 200_000_000
FILES = 10_000
NESTING = 200
ALIAS_VALUES = 2_000_000
DOWNLOAD_SECONDS = 60

ATTRIBUTES = 10_000
# Past these three, a value is kept whole as JSON.
NESTED_ATTRIBUTES = 2_000
ATTRIBUTE_DEPTH = 16
VARIANTS = 256


def too_large() -> str:
    return f"the input is larger than the limit of {TOTAL_BYTES:,} bytes."
