"""Config lines that a user can paste."""

from collections.abc import Iterable

from providergen.explain.addresses import TypedAddress
from providergen.pipeline import Build

_YAML_WORDS = frozenset({"true", "false", "null"})


def key(name: str) -> str:
    return f'"{name}"' if name in _YAML_WORDS else name


def override_lines(built: Build, entries: Iterable[tuple[TypedAddress, list[str]]]) -> list[str]:
    """Each entry has the lines for under its attribute's resource's `overrides`."""
    sections: dict[str, dict[str, list[str]]] = {}
    for address, lines in entries:
        sections.setdefault(address.section, {}).setdefault(address.resource.name, []).extend(lines)
    text = ["discover: true"] if built.config.settings.discovers_by_default else []
    for section, resources in sections.items():
        text.append(f"{section}:")
        for name, lines in resources.items():
            text += [f"  {key(name)}:", "    schema:", "      attributes:", "        overrides:"]
            text += [f"          {line}" for line in lines]
    return text
