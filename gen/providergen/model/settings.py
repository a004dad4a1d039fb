"""How a setting for the wire is declared: once, as a field of one of the model's dataclasses.

The config's key, the key in observations, the Go description's field, and what `explain` and `diff`
show all follow from it.
"""

import json
from dataclasses import MISSING, Field, field, fields, is_dataclass
from enum import Flag, auto
from functools import cache
from typing import Any


class ObservedFor(Flag):
    """Where observations may hold a setting. Where a call goes, and any constant that it
    carries, is for the config alone."""

    NOTHING = 0
    RESOURCE = auto()
    DATA_SOURCE = auto()
    """A data source takes it from the resource that it reads."""
    API = auto()
    """As a habit, which resources that were not observed are guessed to share."""


def described(default: Any, phrase: str, **metadata: Any) -> Any:
    """A field with the words in which `diff` reports a change to it.

    `phrase` is the subject of "... was A, and is B". For a switch it is a sentence with `{}` where
    "now" or "no longer" goes. The `metadata` may have:

    - `since`: the version that added the field. An older model says nothing about it.
    - `order`: `none` if a list's order means nothing, or `tried` if its items are tried in turn.
    - `go`: the field's name in Go, if that is another.
    """
    metadata["phrase"] = phrase
    if isinstance(default, dict):
        return field(default_factory=dict, metadata=metadata)
    return field(default=default, metadata=metadata)


def setting(
    default: Any,
    meaning: str,
    phrase: str = "",
    *,
    observed: ObservedFor = ObservedFor.NOTHING,
    steps: tuple[str, ...] = (),
    choices: tuple[str, ...] = (),
    adds: bool = False,
    is_path: bool = False,
    is_json: bool = False,
    **metadata: Any,
) -> Any:
    """A `described` field that the config may set under the same name.

    `steps` are the calls that an operation's setting reaches when it is given for a whole resource
    or API; none means all. With `adds`, the config's entries join the inferred ones. A path is
    written with dots, and Go takes a JSON value as text.
    """
    metadata |= {"meaning": meaning, "observed": observed, "steps": steps, "choices": choices}
    return described(default, phrase, adds=adds, is_path=is_path, is_json=is_json, **metadata)


@cache
def settings_of(kind: type) -> dict[str, Field[Any]]:
    return {field.name: field for field in fields(kind) if "meaning" in field.metadata}


@cache
def observable(scope: ObservedFor, *kinds: type) -> frozenset[str]:
    """The names of those settings of `kinds` that observations may hold for `scope`."""
    declared = [setting_field for kind in kinds for setting_field in settings_of(kind).values()]
    return frozenset(
        setting_field.name
        for setting_field in declared
        if scope in setting_field.metadata["observed"]
    )


def as_in_config(value: Any, usual: Any = None) -> str:
    """A setting's value as JSON, less the `usual` entries that the config's would join."""
    if isinstance(value, tuple) and usual and is_dataclass(usual[0]) and set(usual) < set(value):
        value = tuple(entry for entry in value if entry not in usual)
    return json.dumps(value, default=unusual_members, ensure_ascii=False)


def unusual_members(value: Any) -> dict[str, Any]:
    """The fields of a dataclass that do not hold their defaults."""
    kind: type = type(value)
    found = {}
    for name, default in _defaults(kind):
        member = getattr(value, name)
        if member is not default and (default is MISSING or member != default):
            found[name] = member
    return found


@cache
def _defaults(kind: type) -> tuple[tuple[str, Any], ...]:
    return tuple(
        (f.name, f.default if f.default_factory is MISSING else f.default_factory())
        for f in fields(kind)
    )
