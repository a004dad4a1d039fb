"""The overrides that keep a removed attribute for one more release, as deprecated."""

from collections.abc import Iterator
from typing import Any

from providergen.model import Attribute, Flag

_MESSAGE = "The API no longer has this attribute, and a later release will remove it."


def stand_in(removed: Attribute, path: str) -> dict[str, dict[str, Any]]:
    """By path. There is none for what providergen itself adds beside another attribute."""
    if removed.wire_name is None:
        return {}
    overrides = dict(_declarations(removed, path))
    if removed.flag is Flag.REQUIRED:
        # Or users could not act on the warning.
        del overrides[path]["flag"]
    overrides[path]["deprecated"] = _MESSAGE
    return overrides


def _declarations(attribute: Attribute, path: str) -> Iterator[tuple[str, dict[str, Any]]]:
    override: dict[str, Any] = {"declare": attribute.type_name}
    if attribute.flag is not Flag.OPTIONAL:
        override["flag"] = attribute.flag.value
    if attribute.flag is not Flag.COMPUTED:
        override["sent"] = False
    if attribute.sensitive:
        override["sensitive"] = True
    if attribute.block:
        override["block"] = True
    if attribute.wrapped_in:
        override["wrapped_in"] = attribute.wrapped_in.value
    yield path, override
    for member in attribute.attributes:
        yield from _declarations(member, f"{path}.{member.name}")
