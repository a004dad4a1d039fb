"""Whether a plan is what a step should give, and which attribute is to blame if it is not."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from providergen.model import Attribute, Type
from providergen.values.samples.nesting import Values
from providergen.values.spellings import is_same_json
from providergen.verify.trials import StepProblem
from providergen.verify.verified_resource import VerifiedResource
from providergen.verify.workspace import Diagnostic

PlannedChange = dict[str, Any]
Judge = Callable[[VerifiedResource, PlannedChange, Values], list[StepProblem]]
_UNREAD = "the import does not read it back."
_NOT_FOUND = StepProblem(None, "the read does not find the object, so the plan creates it again.")


class _ValueDifference(NamedTuple):
    path: str
    before: Any
    after: Any
    is_excused: bool
    """The configuration omits it, or the API does not return it."""


def must_be_empty(
    subject: VerifiedResource, change: PlannedChange, values: Values
) -> list[StepProblem]:
    if change["actions"] == ["create"]:
        return [_NOT_FOUND]
    found = [
        StepProblem(difference.path, "the next plan is not empty.", values=_shown(difference))
        for difference in _differences(subject, change, values)
    ]
    unknown = [name for name, value in change["after_unknown"].items() if value is True]
    return found or [StepProblem(next(iter(unknown), None), "the next plan is not empty.")]


def must_update(
    subject: VerifiedResource, change: PlannedChange, values: Values
) -> list[StepProblem]:
    if change["actions"] == ["no-op"]:
        return [StepProblem(None, "the configuration changed, and the plan is empty.")]
    return _replacements(subject, change, "a change that should be made in place") or [_NOT_FOUND]


def must_show_drift(
    subject: VerifiedResource, change: PlannedChange, values: Values
) -> list[StepProblem]:
    unseen = [StepProblem(None, "the object was changed elsewhere, and the plan is empty.")]
    return _replacements(subject, change, "undoing a change made elsewhere") or unseen


def must_adopt(
    subject: VerifiedResource, change: PlannedChange, values: Values, is_lenient: bool
) -> list[StepProblem]:
    return _replacements(subject, change, "the plan after an import") or [
        StepProblem(
            difference.path,
            _UNREAD if difference.before is None else "the import reads another value.",
            is_lenient,
            values=_shown(difference),
        )
        for difference in _differences(subject, change, values)
        if not difference.is_excused
    ]


def must_create_again(
    subject: VerifiedResource, change: PlannedChange, values: Values
) -> list[StepProblem]:
    return [StepProblem(None, "the object was deleted elsewhere, and the plan does not create it.")]


def blamed(subject: VerifiedResource, diagnostic: Diagnostic) -> StepProblem:
    # What follows these is advice for the provider's users.
    text = re.sub(r" (This is a bug in the provider|It is kept in state).*", "", diagnostic.text)
    holder = _path(subject, diagnostic.keys)
    # Paths in messages look like `.a[0].b`, `a["key"].b` or `"a"`.
    plain = re.sub(r"\[[^\]]*\]", "", text)
    spelt = re.findall(r'(?:(?<= )\.|[Aa]ttribute "?|argument "|but its )([a-z][\w.]*\w)', plain)
    spelt += re.findall(r"([\w.]+) is needed for the path", plain)
    spelt += re.findall(r"does not show what was planned: ([\w.]*\w)", plain)
    named = [f"{p}.{s}".lstrip(".") for s in spelt for p in (holder, "")]
    known = [path for path in named if path in subject.attributes]
    return StepProblem(max(known, key=len, default=holder) or None, text)


def _replacements(subject: VerifiedResource, change: PlannedChange, what: str) -> list[StepProblem]:
    if "delete" not in change["actions"]:
        return []
    paths = [_path(subject, steps) for steps in change.get("replace_paths") or [[]]]
    return [StepProblem(path or None, f"{what} replaces the resource.") for path in paths]


def _path(subject: VerifiedResource, steps: Any) -> str:
    path = ""
    for step in steps:
        longer = f"{path}.{step}".lstrip(".")
        path = longer if longer in subject.attributes else path
    return path


def _differences(
    subject: VerifiedResource, change: PlannedChange, values: Values
) -> Iterator[_ValueDifference]:
    sides = change["before"], change["after"], change["after_unknown"], values
    return _among(subject.resource.attributes, "", *sides)


def _among(
    attributes: tuple[Attribute, ...], prefix: str, *sides: Any
) -> Iterator[_ValueDifference]:
    for attribute in attributes:
        before, after, unknown, given = (_member(side, attribute.name) for side in sides)
        if attribute.wrapped_in:
            before, after, unknown = (
                _member(side, 0) if isinstance(side, list) else side
                for side in (before, after, unknown)
            )
        if unknown is True or before == after:
            continue
        path = prefix + attribute.name
        is_unread = "read" not in attribute.carried_by or (attribute.may_be_absent and not before)
        is_excused = given is None or is_unread
        keys = _elements(attribute, before, after) if attribute.attributes else None
        if is_excused:
            yield _ValueDifference(path, before, after, is_excused=True)
        elif keys is not None:
            for key in keys:
                both = (before, after, unknown, given)
                inner = both if key is None else [_member(side, key) for side in both]
                yield from _among(attribute.attributes, f"{path}.", *inner)
        elif not _is_only_reformatted(attribute, before, after):
            yield _ValueDifference(path, before, after, is_excused=False)


def _elements(attribute: Attribute, before: Any, after: Any) -> list[Any] | None:
    if attribute.type is Type.OBJECT:
        # An object whose members are all unread comes back as no object at all.
        return [None] if after else None
    if before is not None and len(before) != len(after or ()):
        return None
    return list(after) if isinstance(after, dict) else list(range(len(after or ())))


def _is_only_reformatted(attribute: Attribute, before: Any, after: Any) -> bool:
    if attribute.type is Type.JSON and before and after:
        return is_same_json(before, after)
    return before is None and after in ([], {})


def _member(holder: Any, key: str | int) -> Any:
    if isinstance(holder, list) and isinstance(key, int):
        return holder[key] if key < len(holder) else None
    return holder.get(key) if isinstance(holder, dict) else None


def _shown(difference: _ValueDifference) -> str:
    before, after = (json.dumps(value)[:120] for value in (difference.before, difference.after))
    return f" The state has {before}, and the plan {after}."
