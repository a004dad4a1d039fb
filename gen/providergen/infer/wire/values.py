"""How one input is cleared, compared and addressed."""

import re
from dataclasses import replace
from typing import Any

from providergen.config.wire_keys import stated, with_stated
from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field
from providergen.infer.wire import requests
from providergen.infer.wire.http import mask_of
from providergen.infer.wire.learnt import habits_of, learnt, learnt_reasons
from providergen.infer.wire.responses import observed
from providergen.infer.wire.settings import ResourceDraft
from providergen.model import Attribute, Checks, Flag, Type
from providergen.model.settings import settings_of
from providergen.observations.file import Fact
from providergen.spec import Encoding

_MERGES = re.compile(
    r"\bmerge[ds]?\b|\bnull\b[^.]*\b(remove|delete)s? (it|the key|that key|a key)", re.I
)
_HOLDS_JSON = re.compile(
    r"\bjson[- ](encoded|string|formatted|document|serialized)|\b(as|in) json\b", re.I
)
_COUNTS = frozenset(
    {"active", "consumed", "count", "counter", "current", "denied", "hits", "occupied", "pending"}
    | {"running", "usage", "use", "used"}
)
_LIMITS = frozenset({"limit", "max", "maximum", "min", "minimum", "retry"})
_SAYS_LIVE = re.compile(r"\b(so far|currently|right now|in use|incremented)\b", re.I)
_DURATIONS = frozenset({"duration", "interval", "period", "timeout", "ttl"})


def settings_of_input(field: Field, checks: Checks, draft: ResourceDraft) -> dict[str, Any]:
    ways = _ways_to_clear(field, checks, draft)
    return {
        "clear": ways,
        "clear_with": field.sent.schema.raw_default if field.sent and "default" in ways else None,
        "merges": _merges(field),
        "compare_as": _meaning(field),
        "keep_slashes": _spans_segments(field),
    }


def is_live_counter(field: Field) -> bool:
    """A number that the API counts up from 0. To plan its default would reset it."""
    schema = field.create.schema if field.create else None
    if not schema or schema.default != 0 or field.shape.type not in (Type.INTEGER, Type.NUMBER):
        return False
    is_named = not _COUNTS.isdisjoint(field.words) and _LIMITS.isdisjoint(field.words)
    return bool(field.returned) and (is_named or bool(_SAYS_LIVE.search(field.description)))


def with_override(attribute: Attribute, field: Field) -> Attribute:
    if seen := learnt(field):
        keys = seen.keys() & settings_of(Attribute).keys() - {"clear"}
        attribute = with_stated(attribute, {key: seen[key] for key in keys})
        attribute = replace(attribute, reasons=(*attribute.reasons, *learnt_reasons(field)))
    values = stated(field.override, Attribute) if field.override else {}
    if "clear_with" in values:
        values.setdefault("clear", ["default"])
    if unknown := values.get("wire_names", {}).keys() - {"create", "read", "update"}:
        at = (field.override_at or field.at).child("wire_names", min(unknown))
        raise at.error("config", "the keys of wire_names are create, read and update.")
    return with_stated(attribute, values)


def _ways_to_clear(field: Field, checks: Checks, draft: ResourceDraft) -> tuple[str, ...]:
    """The way that the spec suggests, and then any other that can only mean the same."""
    said, is_elsewhere = draft.stated("clear"), draft.is_taken_elsewhere(field)
    if "update" not in requests.requests_of(field, draft) and not is_elsewhere:
        return ()
    if is_live_counter(field) and not (field.override and field.override.clear):
        return ("default",)
    if field.override and field.override.clear:
        return tuple(field.override.clear)
    seen = learnt(field).get("clear") if field.flag is not Flag.REQUIRED else None
    is_filled = field.is_top and (field in draft.filled_in or _may_go_back(field))
    if (field.flag is not Flag.OPTIONAL and not is_filled and not seen) or field.subject.patch:
        return ()
    if given := (said.value if said else seen):
        return tuple(given)
    ways, habits = _suggested_ways(field, checks, draft), habits_of(field)
    usual = [way for way in (habits and habits.clear) or () if way in ways]
    return tuple(dict.fromkeys((*usual, *ways)))


def _may_go_back(field: Field) -> bool:
    """That the server fills a value in is no reason to stop removing it, unless that has failed."""
    if field.flag is not Flag.OPTIONAL_COMPUTED or observed(field, Fact.NOT_REMOVABLE):
        return False
    seen, fill = field.subject.survey.observations, field.answers[Question.FILL].evidence
    if not seen or not (seen.habits.fills_zeros or seen.is_probed(field.subject.lifecycle.create)):
        return False
    others = [each for each in fill if each.at.document is not seen.document]
    is_wrong = observed(field, Fact.WRONG_DEFAULT)
    return is_wrong or all(each.claim is not Claim.SERVER_FILLS for each in others)


def _suggested_ways(field: Field, checks: Checks, draft: ResourceDraft) -> tuple[str, ...]:
    update, is_elsewhere = field.subject.lifecycle.update, draft.is_taken_elsewhere(field)
    # 0 and false are values of their own, so they are never sent on a guess.
    has_zero = field.shape.type in (Type.INTEGER, Type.NUMBER, Type.BOOLEAN)
    is_blank = requests.allows_empty(field, checks) and not has_zero
    fallback = ("empty",) if is_blank else ()
    if update and not is_elsewhere and mask_of(update):
        return ("omit", *(("null",) if requests.is_nullable(field) else ()), *fallback)
    is_merge_patch = update and update.request and update.request.encoding is Encoding.MERGE_PATCH
    if requests.is_nullable(field) or (is_merge_patch and not is_elsewhere):
        return ("null", *fallback)
    whole = draft.stated("whole_body", "update")
    is_replaced = update and update.method == "PUT" and (not whole or whole.value)
    if is_replaced and not is_elsewhere and not requests.is_in_every_update(field):
        return ("omit", *fallback, "null")
    return (*fallback, "null")


def _merges(field: Field) -> bool:
    update = field.update.schema if field.update else None
    if not update or field.shape.type not in (Type.MAP, Type.JSON):
        return False
    takes_null = field.shape.is_map and update.element is not None and update.element.is_nullable
    is_patch = field.subject.lifecycle.update and field.subject.lifecycle.update.method != "PUT"
    return bool(_MERGES.search(update.description) or (takes_null and is_patch))


def _meaning(field: Field) -> str:
    leaf, schema = (field.shape.type, *field.shape.elements)[-1], field.shape.schema
    if leaf not in (Type.STRING, Type.INTEGER) or schema.enum:
        return ""
    form = (schema.element or schema).format
    if "duration" in form or (leaf is Type.STRING and _DURATIONS.intersection(field.words[-1:])):
        return "duration"
    if leaf is Type.STRING and form in ("date-time", "datetime", "date"):
        return "timestamp"
    holds_json = form in ("json", "json-string") or _HOLDS_JSON.search(field.description)
    return "json" if leaf is Type.STRING and holds_json else ""


def _spans_segments(field: Field) -> bool:
    taken = [p for _, p in field.slot.uses if p.location == "path"] if field.slot else []
    # As in RFC 6570's {+path}, a gateway's {path+} and Google's {name=**}.
    return any(
        p.spans_segments or p.schema.format == "path" or re.search(r"^\+|[+*]$|=.*/", p.name)
        for p in taken
    )
