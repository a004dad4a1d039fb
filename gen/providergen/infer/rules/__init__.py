"""The rules. Each looks at one field and may return evidence; docs/rules.md lists them all."""

from providergen.infer.rules import (
    configured,
    examples,
    fallbacks,
    names,
    references,
    stated,
    structure,
    updates,
    wording,
)

__all__ = [
    "configured",
    "examples",
    "fallbacks",
    "names",
    "references",
    "stated",
    "structure",
    "updates",
    "wording",
]
