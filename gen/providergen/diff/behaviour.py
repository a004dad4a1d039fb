"""The fields of the model that no rule classifies: how the running provider behaves.

Each is worded by the phrase in its declaration, or else by its name.
"""

from collections.abc import Container, Iterator
from dataclasses import Field, fields, is_dataclass
from typing import Any

from providergen.diff.change import Difference
from providergen.model import Argument, Operation, States
from providergen.model.settings import unusual_members
from providergen.report.quoting import literal
from providergen.report.sentence import Sentence, say

_CARRIERS = {
    "create": "The create {} sends it.",
    "update": "Updates {} send it.",
    "read": "It is {} read back.",
}
_ON_CHANGE = {
    "store": "A change is now only stored in state, with a warning.",
    "refuse": "A change is now refused.",
    None: "A change now reaches the API.",
}


def other_changes(
    old: Any, new: Any, classified: Container[str] = (), opening: Sentence | None = None
) -> Iterator[Difference]:
    """One for each field of two dataclasses that differs and is not `classified`, so that a field
    which is new to the model is shown too."""
    for declared in fields(old):
        if declared.compare and declared.name not in classified:
            before, after = getattr(old, declared.name), getattr(new, declared.name)
            if before != after:
                yield from _changes(declared, before, after, opening or say(""))


def _changes(field: Field[Any], before: Any, after: Any, opening: Sentence) -> Iterator[Difference]:
    if field.metadata.get("order") == "none" and set(before) == set(after):
        return
    if is_dataclass(before) and type(before) is type(after):
        # An operation's phrases speak of "it". Those of any other part name their subject.
        if isinstance(before, Operation):
            phrase = _phrase(field)
            opening += say(f"In {phrase[0].lower()}{phrase[1:]}:")
        yield from other_changes(before, after, (), opening)
        return
    rule = "server-changed" if field.name == "server" else "other-change"
    if isinstance(after, tuple) and _are_records(after or before):
        messages = _gains_and_losses(field, before, after)
    else:
        messages = [_message(field, before, after)]
    for message in messages:
        yield Difference(rule, opening + message)


def _phrase(field: Field[Any]) -> str:
    return field.metadata.get("phrase") or f"The {field.name.replace('_', ' ')}"


def _are_records(items: tuple[Any, ...] | None) -> bool:
    """Whether the items are too long to repeat those that stay."""
    return bool(items and is_dataclass(items[0]) and not isinstance(items[0], Argument))


def _gains_and_losses(field: Field[Any], before: Any, after: Any) -> list[Sentence]:
    gained = [item for item in after if item not in before]
    lost = [item for item in before if item not in after]
    return [
        say(f"{_phrase(field)} {verb} {{}}.", _shown(tuple(items)))
        for verb, items in (("gains", gained), ("loses", lost))
        if items
    ]


def _message(field: Field[Any], before: Any, after: Any) -> Sentence:
    phrase = _phrase(field)
    if "{}" in phrase:
        return say(_switched(phrase, after))
    if field.name == "on_change" and after in _ON_CHANGE:
        return say(_ON_CHANGE[after])
    if field.name == "carried_by":
        steps = sorted(_CARRIERS.keys() & (set(before) ^ set(after)))
        if steps:
            return say(" ".join(_switched(_CARRIERS[step], step in after) for step in steps))
    if isinstance(before, dict) and isinstance(after, dict):
        same = {key for key in before if key in after and before[key] == after[key]}
        before, after = ({k: v for k, v in d.items() if k not in same} for d in (before, after))
    return say(f"{phrase} was {{}}, and is now {{}}.", _value(field, before), _value(field, after))


def _switched(template: str, is_on: bool) -> str:
    return template.format("now" if is_on else "no longer")


def _value(field: Field[Any], value: Any) -> str:
    if type(value) is int and value == field.default == 0:
        return "none"
    if isinstance(value, Operation):
        return str(value)
    if value and field.metadata.get("order") == "tried":
        return " then ".join(value)
    return _shown(value)


def _shown(value: Any) -> str:
    match value:
        case None | "" | ():
            return "none"
        case str():
            return value
        case Argument():
            return f"{value.name} = {value.attribute or literal(value.value)} ({value.location})"
        case States():
            return value.attribute
        case tuple():
            return ", ".join(map(_shown, value))
        case dict():
            return ", ".join(f"{key}: {_shown(item)}" for key, item in value.items()) or "none"
    if not is_dataclass(value):
        return literal(value)
    members = unusual_members(value).items()
    return f"({'; '.join(f'{name}: {_shown(member)}' for name, member in members) or 'as usual'})"
