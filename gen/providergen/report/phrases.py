"""Pieces of text that several reports use."""

from providergen.model import Attribute


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def decision(attribute: Attribute, about: str) -> str:
    """The outcome of `flag`, `replace` or `sensitive` in words."""
    if about == "replace":
        return "replaces the resource" if attribute.replace else "updates in place"
    if about == "sensitive":
        return "sensitive" if attribute.sensitive else "not sensitive"
    return attribute.flag.value
