"""What shows that an object on the server is one that a run made, or that it is not."""

import hashlib
import json
import re
from collections.abc import Iterator
from typing import Any

from providergen.document import dig
from providergen.model import Resource
from providergen.naming import ID_WORDS, fold, is_id
from providergen.sandbox.journal import JournalEntry, has_prefix, is_name
from providergen.values.samples.nesting import Values
from providergen.vocabulary.identifiers import NAME_FIELDS

_RANDOM = re.compile(r"[0-9a-f]{8}(-?[0-9a-f]{4}){4}", re.IGNORECASE)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d|\d{10}")


def is_identified(resource: Resource, values: Any) -> bool:
    return all(dig(values, path.split(".")) not in (None, "") for path in resource.identity)


def identity_of(resource: Resource, values: Any) -> tuple[str, ...]:
    return tuple(str(dig(values, path.split("."))) for path in resource.identity)


def identity_in(resource: Resource, values: Values) -> Values:
    """The top-level values that hold it."""
    names = {path.partition(".")[0] for path in resource.identity}
    return {name: value for name, value in values.items() if name in names}


def is_same_object(resource: Resource, values: Values, other: Values) -> bool:
    return identity_of(resource, values) == identity_of(resource, other)


def is_marked(value: Any, prefix: str) -> bool:
    """Whether it holds a text that the run made up. The objects in its lists do not count, since
    a group of the user's may list a member of ours."""
    if isinstance(value, dict):
        return any(
            has_prefix(key, prefix) or is_marked(member, prefix) for key, member in value.items()
        )
    if isinstance(value, list):
        return any(has_prefix(element, prefix) for element in value)
    return has_prefix(value, prefix)


def has_our_name(resource: Resource, values: Values, wire: Any, prefix: str) -> bool:
    """More than `is_marked`, which also holds for an object that only refers to one of ours."""
    names = [dig(values, path.split(".")) for path in resource.identity[-1:]]
    names += [dig(values, [key]) for key in resource.wire.match_by[:1] if not is_id(key)]
    names += [value for key, value in _own_members(wire) if fold(key) in NAME_FIELDS]
    return any(has_prefix(name, prefix) for name in names)


def belongs_to_another(entry: JournalEntry, resource: Resource, state: Any) -> bool:
    """Whether the object that its id leads to has another name than it was given."""
    named = [path for path, value in entry.address.items() if has_prefix(value, entry.prefix)]
    if resource.identity[-1:] and resource.identity[-1] in named:
        return False
    names = [p for p in named if p in resource.wire.match_by[:1] or is_name(p)]
    shown = [dig(state, path.split(".")) for path in names if path not in resource.identity]
    return any(shown) and not any(has_prefix(name, entry.prefix) for name in shown)


def is_same_as_recorded(
    entry: JournalEntry, resource: Resource, values: Values, shown: Any
) -> bool:
    """An id alone shows nothing: in another account, or after a reset, it is another object's."""
    if any(has_prefix(part, entry.prefix) for part in identity_of(resource, values)):
        return True
    has_stamps = bool(entry.stamps) and set(entry.stamps) <= set(stamps_of(shown, {}))
    return has_stamps or is_marked(shown, entry.prefix)


def stamps_of(shown: Any, sent: Values) -> list[str]:
    """Digests of what the server gave the object and would give no other: a random id, and the
    time of its creation."""
    stamps, given = [], json.dumps(sent)
    for key, value in _own_members(shown):
        is_random_id = fold(key) in (*ID_WORDS, "uid") and _RANDOM.search(str(value))
        is_time_of_creation = "creat" in fold(key) and _MOMENT.match(str(value))
        if (is_random_id or is_time_of_creation) and str(value) not in given:
            stamps.append(hashlib.sha256(f"{key}={value}".encode()).hexdigest()[:16])
    return stamps


def _own_members(shown: Any) -> Iterator[tuple[str, Any]]:
    """Any other object inside it, such as its owner, has ids and times of its own."""
    if not isinstance(shown, dict):
        return
    for key, value in shown.items():
        if key in ("meta", "metadata"):
            yield from _own_members(value)
        elif isinstance(value, str | int | float):
            yield key, value
