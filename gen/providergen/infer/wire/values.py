"""How one input is cleared, compared and addressed."""

import re
from dataclasses import replace
from typing import Any

from providergen.config.wire_keys import stated, with_stated
from providergen.infer.evidence import UNEXPLAINED, Claim, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.wire import requests
from providergen.infer.wire.decision import Decision, configured, guess, overruling
from providergen.infer.wire.filled_in import server_default
from providergen.infer.wire.http import mask_of
from providergen.infer.wire.learnt import HABIT, learnt_decisions
from providergen.infer.wire.responses import observed
from providergen.infer.wire.settings import ResourceDraft, is_replaced
from providergen.model import Attribute, Checks, Flag, Type
from providergen.model.settings import settings_of
from providergen.naming import words
from providergen.observations.records import Fact
from providergen.spec import Encoding, Mark
from providergen.vocabulary.descriptions import SAYS_JSON, SAYS_LIVE, SAYS_MERGED
from providergen.vocabulary.fields import COUNTER_WORDS, DURATION_WORDS, LIMIT_WORDS


def settings_of_input(field: Field, checks: Checks, draft: ResourceDraft) -> dict[str, Any]:
    """Fields of an Attribute, with the `reasons` for them."""
    is_updated = "update" in requests.requests_of(field, draft) or draft.is_taken_elsewhere(field)
    is_updated = is_updated and not field.top.is_changed_in_parts
    decisions = {
        "clear": _ways_to_clear(field, checks, draft) if is_updated else None,
        "has_server_default": server_default(field, draft),
        "merges": _merges(field),
        "keyed_by": _key_of_elements(field),
        "compare_as": _meaning(field),
        "unquoted": _unquoted(field),
        "transformed": _transformed(field),
        "keep_slashes": _spans_segments(field),
    }
    made = {name: decision for name, decision in decisions.items() if decision}
    settings = {name: decision.value for name, decision in made.items()}
    ways = (field.override and field.override.clear) or settings.get("clear", ())
    if is_updated and field.sent and "default" in ways:
        settings["clear_with"] = field.sent.schema.raw_default
    return settings | {"reasons": tuple(decision.reason(name) for name, decision in made.items())}


def is_live_counter(field: Field) -> bool:
    """A number that the API counts up from 0. To plan its default would reset it."""
    schema = field.create.schema if field.create else None
    if not schema or schema.default != 0 or field.shape.type not in (Type.INTEGER, Type.NUMBER):
        return False
    is_named = not COUNTER_WORDS.isdisjoint(field.words) and LIMIT_WORDS.isdisjoint(field.words)
    return bool(field.returned) and (is_named or bool(SAYS_LIVE.search(field.description)))


def with_override(attribute: Attribute, field: Field) -> Attribute:
    """With the settings that the observations give, and then those of the config."""
    seen = learnt_decisions(field)
    seen.pop("clear", None)  # It applies only to some inputs, so _ways_to_clear has decided.
    attribute = _with_given(attribute, seen)
    if not field.override:
        return attribute
    values, at = stated(field.override, Attribute), field.override_at or field.at
    if unknown := values.get("wire_names", {}).keys() - {"create", "read", "update"}:
        at = at.child("wire_names", min(unknown))
        raise at.error("config", "the keys of wire_names are create, read and update.")
    why = field.override.reason or UNEXPLAINED
    given = {name: configured(value, at.child(name), why) for name, value in values.items()}
    if "clear_with" in given:
        given.setdefault("clear", given["clear_with"]._replace(value=["default"]))
    return _with_given(attribute, given)


def _with_given(attribute: Attribute, given: dict[str, Decision]) -> Attribute:
    if not given:
        return attribute
    values = {name: given[name].value for name in given if name in settings_of(Attribute)}
    result, reasons = with_stated(attribute, values), list(attribute.reasons)
    for name, decision in given.items():
        if name in values and is_replaced(name, attribute, result):
            reasons = overruling(reasons, name)
        reasons.append(decision.reason(name))
    return replace(result, reasons=tuple(reasons))


def _ways_to_clear(field: Field, checks: Checks, draft: ResourceDraft) -> Decision | None:
    if field.subject.is_cloud_control:
        return None
    if is_live_counter(field):
        why = "By its name or description the API counts it up, so removing it resets it."
        return guess(("default",), why, field.at, [("null",), ("omit",)])
    seen = learnt_decisions(field).get("clear") if field.flag is not Flag.REQUIRED else None
    is_seen = bool(seen and seen.value)
    is_filled = field.top in draft.filled_in or _may_go_back(field)
    # The provider cannot tell which element of a collection the last configuration set it in.
    is_filled = is_filled and not field.is_in_collection
    if (field.flag is not Flag.OPTIONAL and not is_filled and not is_seen) or field.subject.patch:
        return None
    given = draft.stated("clear") or seen
    if given and given.value:
        return given._replace(value=tuple(given.value))
    return _with_habit_first(_suggested_ways(field, checks, draft), field)


def _with_habit_first(suggested: Decision, field: Field) -> Decision:
    seen = field.subject.context.observations
    if not seen or not seen.habits.clear:
        return suggested
    usual = [way for way in seen.habits.clear if way in suggested.value]
    ways = tuple(dict.fromkeys((*usual, *suggested.value)))
    if ways == suggested.value:
        return suggested
    at = seen.document.root.child("habits", "clear")
    return Decision(ways, HABIT, at, Strength.FALLBACK, (suggested.value,), "habit")


def _may_go_back(field: Field) -> bool:
    """That the server fills a value in is no reason to stop removing it, unless that has failed."""
    if field.flag is not Flag.OPTIONAL_COMPUTED or observed(field, Fact.NOT_REMOVABLE):
        return False
    seen, fill = field.subject.context.observations, field.answers[Question.FILL].evidence
    if not seen or not (seen.habits.fills_zeros or seen.is_probed(field.subject.lifecycle.create)):
        return False
    others = [evidence for evidence in fill if evidence.at.document is not seen.document]
    is_wrong = observed(field, Fact.WRONG_DEFAULT)
    return is_wrong or all(other.claim is not Claim.SERVER_FILLS for other in others)


def _suggested_ways(field: Field, checks: Checks, draft: ResourceDraft) -> Decision:
    """The way that the spec suggests, and then any other that can only mean the same."""
    update = None if draft.is_taken_elsewhere(field) else field.subject.lifecycle.update
    # 0 and false are values of their own, so they are never sent on a guess.
    has_zero = field.shape.type.has_zero
    empty = ("empty",) if requests.allows_empty(field, checks) and not has_zero else ()
    is_nullable = field.is_settable and field.update is not None and field.update.schema.is_nullable
    if update and mask_of(update):
        null = ("null",) if is_nullable else ()
        why = "The update removes what its field mask lists and its body lacks."
        return Decision(("omit", *null, *empty), why, update.at)
    if is_nullable and field.update:
        why = "The update takes null for it."
        return Decision(("null", *empty), why, field.update.at, Strength.STATED)
    if update and update.request and update.request.encoding is Encoding.MERGE_PATCH:
        why = "In a merge patch, null removes."
        return Decision(("null", *empty), why, update.at, Strength.STATED)
    whole = draft.stated("whole_body", "update")
    is_put = update is not None and update.method == "PUT" and (not whole or whole.value)
    if update and is_put and not requests.is_in_every_update(field):
        return Decision(("omit", *empty, "null"), "A PUT erases what it leaves out.", update.at)
    why = "The spec does not say how to remove it."
    return Decision((*empty, "null"), why, field.at, Strength.FALLBACK, (("omit",),))


def _key_of_elements(field: Field) -> Decision | None:
    marked = field.marked_list
    if not marked:
        return None
    key = tuple(m.name for name in marked.key for m in field.members if m.key == (name,))
    return guess(key, "Every element must have these, which name it.", marked.member.at, [key[:1]])


def _merges(field: Field) -> Decision | None:
    if not field.update or field.shape.type not in (Type.MAP, Type.JSON):
        return None
    schema, update = field.update.schema, field.subject.lifecycle.update
    takes_null = field.shape.is_map and schema.element is not None and schema.element.is_nullable
    if takes_null and update and update.method != "PUT":
        return Decision(True, "The update takes null for its values.", field.update.at)
    if SAYS_MERGED.search(schema.description):
        return guess(True, "Its description speaks of merging.", field.update.at, [False])
    return None


def _meaning(field: Field) -> Decision | None:
    leaf, schema = field.shape.innermost_type, field.shape.schema
    if leaf not in (Type.STRING, Type.INTEGER) or schema.enum:
        return None
    form = (schema.element or schema).format

    def by_format(meaning: str) -> Decision:
        return Decision(meaning, f'Its format is "{form}".', field.at, Strength.STATED)

    if "duration" in form:
        return by_format("duration")
    if leaf is not Type.STRING:
        return None
    if DURATION_WORDS.intersection(field.words[-1:]):
        return guess("duration", "It is named like a duration.", field.at, ["timestamp", "json"])
    if form in ("date-time", "datetime", "date"):
        return by_format("timestamp")
    if form in ("json", "json-string"):
        return by_format("json")
    if "quantity" in (form, *words((schema.element or schema).name or "")[-1:]):
        return Decision("quantity", "Its type is a quantity.", field.at, Strength.WORDING)
    if SAYS_JSON.search(field.description):
        why = "Its description says that it holds JSON."
        return guess("json", why, field.at, ["duration", "timestamp"])
    return None


def _unquoted(field: Field) -> Decision | None:
    if not field.shape.unquoted or not field.sent:
        return None
    kinds = tuple(kind.value for kind in field.shape.unquoted)
    return Decision(kinds, f"The API also takes it as {' or '.join(kinds)}.", field.sent.at)


def _transformed(field: Field) -> Decision | None:
    element = field.shape.schema.element if field.shape.elements else None
    at = field.marked(Mark.TRANSFORMED) or (element.marked(Mark.TRANSFORMED) if element else None)
    return Decision(True, "propertyTransform lists it.", at, Strength.STATED) if at else None


def _spans_segments(field: Field) -> Decision | None:
    if not field.binding:
        return None
    for _, parameter in field.binding.uses:
        if parameter.location != "path":
            continue
        is_marked = parameter.spans_segments or parameter.schema.format == "path"
        # As in RFC 6570's {+path}, a gateway's {path+} and Google's {name=**}.
        if is_marked or re.search(r"^\+|[+*]$|=.*/", parameter.name):
            why = "The path's parameter spans several segments."
            return Decision(True, why, parameter.at, Strength.STATED)
    return None
