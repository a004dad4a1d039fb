"""The fields of the model that no rule classifies: how the running provider behaves."""

from collections.abc import Container, Iterator
from dataclasses import fields, is_dataclass
from typing import Any

from providergen.diff.change import Difference
from providergen.model import Argument, States
from providergen.report.sentence import Sentence, literal, say

# Their order is the spec's, and means nothing.
_UNORDERED = frozenset({"patch_paths", "scopes", "pending", "ready", "failed", "gone"})

# Their members' phrases need no introduction.
_SELF_EXPLAINING = frozenset({"echo", "states"})

# What a field means when it is on. The gap takes "now" or "no longer".
_SWITCHES = {
    "stable": "Plans {} assume that an update leaves it as it is.",
    "in_every_update": "Updates {} send it when it has not changed.",
    "returned_once": "It is {} kept from the create's reply alone.",
    "any_case": "A difference in case is {} overlooked.",
    "any_whitespace": "A difference in white space is {} overlooked.",
    "unordered": "A difference in order is {} overlooked.",
    "server_adds": "What the server adds to it is {} overlooked.",
    "returns_list": "It {} answers with a list.",
    "returns_other": "It {} answers with something other than the resource.",
    "only_checks": "It {} says only whether the object exists.",
    "never_overwrites": "A create is {} sent although an object has the same name.",
    "promises_201": "A create is {} expected to answer 201.",
    "singleton": "It is {} taken for a singleton.",
    "keep_on_destroy": "A destroy {} forgets the object without deleting it.",
    "if_match": "It {} sends If-Match.",
    "whole_body": "It {} sends every attribute, changed or not.",
    "packages_only": "The Go module {} has the schema packages alone.",
}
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
_NOUNS = {
    "wire_name": "Its name in the API",
    "wire_names": "Its name in requests",
    "wire_parents": "What holds it in the API",
    "location": "Its place in a request",
    "strip": "The pattern that comparisons leave out",
    "unread_keys": "The list of keys that are not read back",
    "write_only_for": "The attribute that it is sent in place of",
    "former_names": "The list of its names in older state",
    "read_from": "The member that it is read back from",
    "reference": "The resource that it refers to",
    "parent": "Its parent resource",
    "states": "The progress that the provider watches",
    "attribute": "The attribute that reports progress",
    "pending": "The list of states to wait through",
    "ready": "The list of states that end a wait",
    "failed": "The list of states that are errors",
    "gone": "The list of states that mean deleted",
    "method": "The method",
    "path": "The path",
    "server": "The server",
    "arguments": "The list of parameters",
    "encoding": "The body's encoding",
    "media_type": "The body's media type",
    "request_envelope": "The request's envelope",
    "response_envelope": "The response's envelope",
    "polling": "The way to follow its job",
    "patch_paths": "The list of paths that a patch may change",
    "paging": "The paging",
    "beside_list": "The list of what may come with an empty list",
    "style": "The style of paging",
    "parameter": "The parameter",
    "token_url": "The token URL",
    "prefix": "The prefix",
    "scopes": "The list of scopes",
    "servers": "The list of further servers",
    "import_path": "The Go import path",
}


def other_changes(
    old: Any, new: Any, classified: Container[str] = (), part: Sentence | None = None
) -> Iterator[Difference]:
    """One for each field of two dataclasses that differs and is not `classified`, so that a field
    which is new to the model is shown too. `part` opens each message."""
    for each in fields(old):
        if each.compare and each.name not in classified:
            before, after = getattr(old, each.name), getattr(new, each.name)
            if before != after:
                yield from _changes(each.name, before, after, part or say(""))


def _changes(name: str, before: Any, after: Any, part: Sentence) -> Iterator[Difference]:
    are_lists = isinstance(before, tuple) and isinstance(after, tuple)
    if are_lists and name in _UNORDERED and set(before) == set(after):
        return
    if is_dataclass(before) and type(before) is type(after):
        within = say("" if name in _SELF_EXPLAINING else f"{_noun(name)}:")
        yield from other_changes(before, after, (), part + within)
    else:
        rule = "server-changed" if name == "server" else "other-change"
        yield Difference(rule, part + _told(name, before, after))


def _noun(name: str) -> str:
    return _NOUNS.get(name, f'The setting "{_words(name)}"')


def _words(name: str) -> str:
    return name.strip("_").replace("_", " ")


def _told(name: str, before: Any, after: Any) -> Sentence:
    if name in _SWITCHES and isinstance(after, bool):
        return say(_switched(_SWITCHES[name], after))
    if name == "on_change" and after in _ON_CHANGE:
        return say(_ON_CHANGE[after])
    if name == "carried_by" and (steps := _CARRIERS.keys() & (set(before) ^ set(after))):
        return say(" ".join(_switched(_CARRIERS[step], step in after) for step in sorted(steps)))
    if isinstance(before, bool) and isinstance(after, bool):
        return say(f"{_noun(name)} is now {'on' if after else 'off'}.")
    if isinstance(before, dict) and isinstance(after, dict):
        same = {key for key in before if key in after and before[key] == after[key]}
        before, after = ({k: v for k, v in d.items() if k not in same} for d in (before, after))
    return say(f"{_noun(name)} was {{}}, and is {{}}.", _shown(before), _shown(after))


def _switched(template: str, is_on: bool) -> str:
    return template.format("now" if is_on else "no longer")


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
            return ", ".join(f"{key}: {_shown(held)}" for key, held in value.items()) or "none"
    if not is_dataclass(value):
        return literal(value)
    own = {f: getattr(value, f.name) for f in fields(value) if f.compare}
    told = {_words(f.name): held for f, held in own.items() if held != f.default}
    return f"({_shown(told)})" if told else "on"
