"""How a setting for the wire is declared: once, as a field of one of the model's dataclasses.

The config's key, the Go description's field, and what `explain` and `diff` show all follow from it.
"""

from dataclasses import Field, field, fields
from functools import cache
from typing import Any


def setting(
    default: Any,
    meaning: str,
    *,
    steps: tuple[str, ...] = (),
    choices: tuple[str, ...] = (),
    adds: bool = False,
    is_path: bool = False,
    is_json: bool = False,
) -> Any:
    """A field that the config may set under the same name.

    `steps` are the calls that an operation's setting reaches when it is given for a whole resource
    or API; none means all. With `adds`, the config's entries join the inferred ones. A path is
    written with dots, and Go takes a JSON value as text.
    """
    metadata = {"meaning": meaning, "steps": steps, "choices": choices, "adds": adds}
    metadata |= {"is_path": is_path, "is_json": is_json}
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def in_go(name: str | None, **options: Any) -> Any:
    """A field that the Go description has under another name, or not at all."""
    return field(metadata={"go": name}, **options)


@cache
def settings_of(kind: type) -> dict[str, Field[Any]]:
    return {each.name: each for each in fields(kind) if "meaning" in each.metadata}
