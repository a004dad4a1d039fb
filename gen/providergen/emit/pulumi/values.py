"""Which of a spec's texts, defaults and enums Pulumi and its SDK generators can carry."""

import re
from collections.abc import Mapping
from functools import lru_cache

from providergen.model import Attribute, Type
from providergen.model.attribute import Scalar

_INT32 = range(-(2**31), 2**31)
# Compilers refuse some of these in a comment, and end the comment at others. UTF-8 has no
# surrogates.
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufeff]")


@lru_cache(maxsize=4096)
def documentation(description: str, deprecation: str) -> Mapping[str, str]:
    # The SDKs put the message in a string or on one line of a comment.
    texts = {"description": description, "deprecationMessage": " ".join(deprecation.split())}
    return {key: plain for key, text in texts.items() if (plain := _plain(text))}


def _plain(text: str) -> str:
    return _CONTROLS.sub(" ", text.replace("\r\n", "\n")).replace("{{%", "{{ %").strip()


def enum_values(attribute: Attribute) -> tuple[Scalar, ...]:
    """All of the values or none, as a part would forbid the rest."""
    values = (attribute.element_checks if attribute.elements else attribute.checks).enum
    kind = attribute.innermost_type
    if kind not in (Type.STRING, Type.INTEGER, Type.NUMBER):
        return ()
    if kind is Type.INTEGER and not all(int(value) in _INT32 for value in values):
        return ()
    return tuple(sorted(set(values)))


def default(attribute: Attribute) -> Scalar | None:
    """A default that is left out still applies, since the provider sends it."""
    value = attribute.default
    if value is None or (attribute.type is Type.INTEGER and int(value) not in _INT32):
        return None
    # The Python generator puts a string between quotes without escaping it.
    if isinstance(value, str) and (not value.isprintable() or "'" in value or "\\" in value):
        return None
    allowed = enum_values(attribute)
    return value if not allowed or value in allowed else None
