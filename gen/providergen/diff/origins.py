"""The edit of the spec behind a change, so that changes with one origin make one entry."""

from collections.abc import Hashable
from string import digits
from typing import NamedTuple

from providergen.diff.change import Change
from providergen.diff.kinds import LEVELS
from providergen.diff.sides import Side
from providergen.document import Place
from providergen.document.labels import label
from providergen.infer.fields import Field
from providergen.model import Attribute
from providergen.report.sentence import Sentence, say


class Origin(NamedTuple):
    key: Hashable
    side: Side | None = None
    at: Place | None = None
    summary: Sentence | None = None
    """Says what the edit was, where its changes are of several kinds."""


def origin_of(change: Change, old: Side, new: Side) -> Origin | None:
    """None where nothing else can share it."""
    difference, was = change.difference, change.old
    if change.follows:
        return Origin(change.follows)
    before, after = old.field(change.old_site), new.field(change.site if change.new else None)
    lost = _lost_steps(change, before, after)
    swap = _swapped_schema(change, lost, old, new) if LEVELS[difference.rule].breaks else None
    if swap:
        return swap
    if before and lost:
        gone = before.sides[lost[0]].at
        return Origin(("gone", _address(gone)), old, gone)
    listed = _required_list((new, after), (old, before)) if difference.about == "flag" else None
    if listed:
        return listed
    if not isinstance(was, Attribute):
        return None
    for side, field in ((new, after), (old, before)):
        at = _holder_of(field, difference.keywords) if field else None
        if at:
            return Origin((difference.rule, difference.detail, _address(at)), side, at)
    if after and after.sides:
        return Origin((difference.rule, difference.message, _address(after.at)))
    # Two stored models have no schemas. A shared one shows as the same checks, changed alike.
    alike = difference.rule, difference.message, was.checks, was.element_checks, was.description
    return Origin(alike) if difference.keywords else None


def _address(at: Place) -> tuple[str, str]:
    return at.document.relative_name, at.pointer


def _lost_steps(change: Change, before: Field | None, after: Field | None) -> list[str]:
    """The requests and responses that no longer have the property, if that explains the change."""
    is_in_api = isinstance(change.new, Attribute) and change.new.wire_name is not None
    if before is None or (is_in_api and after is None):
        return []
    remaining = after.sides if after else {}
    lost = [step for step in before.sides if step not in remaining]
    return lost if not remaining or change.difference.about in ("flag", "replace") else []


def _required_list(*sides: tuple[Side, Field | None]) -> Origin | None:
    """The list that requires the property on just one side."""
    found = [(s, f.create.required) for s, f in sides if f and f.create and f.create.required]
    if len(found) != 1:
        return None
    ((side, item),) = found
    at = item._replace(pointer=item.pointer.rstrip(digits).removesuffix("/"))
    return Origin(("required", side is sides[0][0], _address(at)), side, at)


def _holder_of(field: Field, keywords: tuple[str, ...]) -> Place | None:
    """The schema object that has one of the keywords, however it is referred to."""
    schema = field.shape.schema
    if not keywords:
        return None
    for source in filter(None, (schema, schema.element)):
        for keyword in keywords:
            at = source.place_of(keyword)
            if at != source.at:
                return at._replace(pointer=at.pointer.removesuffix(f"/{keyword}"))
    return None


def _swapped_schema(change: Change, lost: list[str], old: Side, new: Side) -> Origin | None:
    """The object around the attribute now refers to another schema, which has other members."""
    if not change.site.path:
        return None
    found = None
    before = old.field((change.old_site or change.site).holder)
    after = new.field(change.site.holder)
    # A property that is also gone from a schema still in use was taken out of that schema.
    if before and after and not set(lost) <= set(_swapped_steps(before, after)):
        return None
    # One swap brings the schemas inside it along, so the outermost is the edit.
    while before and after:
        steps = _swapped_steps(before, after)
        if not steps:
            break
        was, now = before.shape.objects[steps[0]], after.shape.objects[steps[0]]
        names = was.name, now.name
        summary = say("{} refers to {} in place of {}.", label(now.at), *names[::-1])
        found = Origin(("swap", *names), new, now.at, summary)
        before, after = before.parent, after.parent
    return found


def _swapped_steps(old: Field, new: Field) -> list[str]:
    """The requests and responses in which the object has another named schema."""
    pairs = ((step, was, new.shape.objects.get(step)) for step, was in old.shape.objects.items())
    return [s for s, was, now in pairs if now and was.name and now.name and was.name != now.name]
