"""What the config's samples and the spec's examples give a resource's inputs, for its docs."""

import json
from collections.abc import Iterator
from typing import Any

from providergen.document import dig
from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field, descendants
from providergen.infer.proved_create import proved_values, verdict_of
from providergen.model import Flag, Type

_LONGEST = 2000


def request_example(root: Field) -> dict[str, Any]:
    """Values by attribute path, from the first example that has the most of what is required."""
    required = [field.create.key for field in root.members if field.create and _is_required(field)]
    bodies = [example.value for example in root.instances if isinstance(example.value, dict)]
    body = max(bodies, key=lambda b: sum(dig(b, key) is not None for key in required), default={})
    values = dict(_values(root, body))
    proved = verdict_of(root).first_create
    if proved is None:
        return values
    # Nothing shows that the API takes the rest of the spec's example.
    kept = {f.path for f in descendants(root) if _is_sampled(f) or _is_always_required(f)}
    found = {path: value for path, value in values.items() if path in kept}
    sampled = {field.path for field in descendants(root) if _is_sampled(field)}
    for path, value in proved_values(root, proved).items():
        if path not in sampled:
            found[path] = values.get(path) if value is None else value
    return found


def _is_sampled(field: Field) -> bool:
    return any(f.override and f.override.sample is not None for f in (field, *field.ancestors))


def _is_always_required(field: Field) -> bool:
    return all(_is_required(part) for part in (field, *field.ancestors) if part.parent)


def _is_required(field: Field) -> bool:
    return field.flag is Flag.REQUIRED


def _values(holder: Field, shown: Any) -> Iterator[tuple[str, Any]]:
    for field in holder.members:
        if not field.is_settable:
            continue
        value = dig(shown, field.create.key) if field.create else None
        if field.override and field.override.sample is not None:
            value = field.override.sample
        elif value is None and field.parent and field.parent.parent:
            # A sample may have the attributes' names for its members.
            value = dig(shown, (field.name,))
        if value is None:
            if not _is_required(field) and not (field.is_top and field.name == "name"):
                continue
            value = next((example for example, _ in field.shape.schema.examples), None)
        if field.says(Question.SECRECY, Claim.SECRET):
            if field.shape.is_map and not field.members and isinstance(value, dict):
                yield field.path, dict.fromkeys(map(str, value))
            elif value is not None:
                yield field.path, None
        elif field.members:
            yield from _values(field, _first_object(field, value))
        elif value is not None and (text := _as_json(value)):
            yield field.path, json.loads(text)


def _first_object(field: Field, value: Any) -> Any:
    for kind in (field.shape.type, *field.shape.elements)[:-1]:
        items = list(value.values()) if kind is Type.MAP and isinstance(value, dict) else value
        value = items[0] if isinstance(items, list) and items else None
    return value


def _as_json(value: Any) -> bytes | None:
    """None for what is too long to read, and for NaN and half a surrogate pair."""
    try:
        text = json.dumps(value, ensure_ascii=False, allow_nan=False).encode()
    except ValueError:
        return None
    return text if len(text) <= _LONGEST else None
