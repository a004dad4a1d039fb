"""The keywords of jsonschema that run a pattern. Its own use Python's engine, which backtracks."""

from collections.abc import Iterator
from typing import Any

from jsonschema import Draft4Validator, ValidationError

from providergen.patterns.matching import can_run, matches

Json = dict[str, Any]
Errors = Iterator[ValidationError]


def _pattern(_: Any, pattern: str, value: Any, __: Json) -> Errors:
    if isinstance(value, str) and not matches(pattern, value):
        yield ValidationError(f"{value!r} does not match {pattern!r}")


def _pattern_properties(validator: Any, members: Json, value: Any, _: Json) -> Errors:
    if not isinstance(value, dict):
        return
    for pattern in filter(can_run, members):
        for key, member in value.items():
            if matches(pattern, key):
                yield from validator.descend(
                    member, members[pattern], path=key, schema_path=pattern
                )


def _additional_properties(validator: Any, allowed: Any, value: Any, schema: Json) -> Errors:
    if not isinstance(value, dict):
        return
    patterns = schema.get("patternProperties", ())
    rest = {
        key: member for key, member in value.items() if not any(matches(p, key) for p in patterns)
    }
    check = Draft4Validator.VALIDATORS["additionalProperties"]
    yield from check(validator, allowed, rest, {"properties": schema.get("properties", {})})


KEYWORDS = {
    "pattern": _pattern,
    "patternProperties": _pattern_properties,
    "additionalProperties": _additional_properties,
}
"""For `jsonschema.validators.extend`."""
