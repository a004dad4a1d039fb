"""Changes to what a plan accepts: enums, ranges, patterns and the variants of a union."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace

from providergen.diff.behaviour import other_changes
from providergen.diff.change import Difference
from providergen.diff.patterns import newly_refused
from providergen.model import Attribute, Checks, Resource, Type, Variant
from providergen.report.quoting import listed, literal
from providergen.report.sentence import Sentence, say

# The fields of Checks that have a rule here. A change to any other is an "other-change".
_CLASSIFIED = frozenset({"enum", "minimum", "maximum", "pattern"})
_KEYWORDS_OF_BOUND = {
    "minimum": ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties"),
    "maximum": ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties"),
}


def check_changes(old: Attribute, new: Attribute) -> Iterator[Difference]:
    yield from _checks(old.checks, new.checks, new.type, say(""))
    before, after, opening = old.element_checks, new.element_checks, say("In each element:")
    if new.elements:
        yield from _checks(before, after, new.elements[0], opening)
    else:
        yield from other_changes(before, after, (), opening)


def _checks(old: Checks, new: Checks, kind: Type, opening: Sentence) -> Iterator[Difference]:
    enums = (replace(difference, keywords=("enum",)) for difference in _enum(old, new))
    patterns = (replace(difference, keywords=("pattern",)) for difference in _pattern(old, new))
    for difference in (*enums, *_range(old, new, kind), *patterns):
        yield replace(difference, message=opening + difference.message)
    yield from other_changes(old, new, _CLASSIFIED, opening)


def _enum(old: Checks, new: Checks) -> Iterator[Difference]:
    lost = sorted(literal(value) for value in old.enum if value not in new.enum)
    gained = sorted(literal(value) for value in new.enum if value not in old.enum)
    if gained and not old.enum:
        message = say("It now accepts only {}.", listed(gained))
        yield Difference("enum-narrowed", message, detail=str(gained))
    elif lost and not new.enum:
        yield Difference("enum-widened", say("It is no longer limited to a list of values."))
    else:
        if lost:
            message = say("It no longer accepts {}.", listed(lost))
            yield Difference("enum-narrowed", message, detail=str(lost))
        if gained:
            message = say("It now also accepts {}.", listed(gained))
            yield Difference("enum-widened", message, detail=str(gained))


def _range(old: Checks, new: Checks, kind: Type) -> Iterator[Difference]:
    measure = ""
    if kind is Type.STRING:
        measure = " length"
    elif kind.is_collection:
        measure = " size"
    # No length or size is below zero, so to state a minimum of 0 changes nothing.
    lowest = 0 if measure else -math.inf
    for bound, if_unset in (("minimum", lowest), ("maximum", math.inf)):
        stated = getattr(old, bound), getattr(new, bound)
        before, after = (if_unset if value is None else value for value in stated)
        if before == after:
            continue
        is_narrower = after > before if bound == "minimum" else after < before
        shown = ("none" if value is None else value for value in stated)
        message = say(f"The {bound}{measure} was {{}}, and is now {{}}.", *shown)
        rule = "range-narrowed" if is_narrower else "range-widened"
        yield Difference(rule, message, keywords=_KEYWORDS_OF_BOUND[bound])


def _pattern(old: Checks, new: Checks) -> Iterator[Difference]:
    if old.pattern == new.pattern:
        return
    if not new.pattern:
        yield Difference("pattern-removed", say("It need no longer match {}.", old.pattern))
        return
    message = say("It must now match {}.", new.pattern)
    if old.pattern:
        message = say("The pattern was {}, and is now {}.", old.pattern, new.pattern)
    refused = newly_refused(old, new.pattern)
    if refused.value is not None:
        rule, remark = "pattern-changed", say("It now refuses {}.", literal(refused.value))
    elif refused.is_certain:
        rule, remark = "pattern-widened", say("It accepts what it did before.")
    else:
        rule, remark = "pattern-rewritten", say("No refused value was found, but there may be one.")
    yield Difference(rule, message, remark=remark)


def variant_changes(
    old: Attribute | Resource, new: Attribute | Resource, names: Mapping[str, str]
) -> Iterator[Difference]:
    """`names` has the new name of each member that both sides have."""
    if old.variants == new.variants and not new.variants:
        return
    old_inputs = {attribute.name for attribute in old.attributes if attribute.flag.is_settable}
    new_inputs = {attribute.name for attribute in new.attributes if attribute.flag.is_settable}
    common = {was: now for was, now in names.items() if was in old_inputs and now in new_inputs}
    before = _explicit_variants(old, common)
    after = _explicit_variants(new, {name: name for name in common.values()})
    added = new_inputs - set(common.values())
    lost = [was.name for was in before if not any(_covers(now, was, set()) for now in after)]
    gained = [now.name for now in after if not any(_covers(was, now, added) for was in before)]
    if lost and old.variants:
        message = say("Some configurations of the variant {} are now refused.", listed(lost))
        yield Difference("variants-narrowed", message, detail=literal(list(map(asdict, after))))
    elif lost:
        variants = listed(variant.name for variant in after)
        yield Difference("variants-narrowed", say("It must now fit one of {}.", variants))
    if gained and new.variants:
        yield Difference("variants-widened", say("The variant {} allows more.", listed(gained)))
    elif gained:
        yield Difference("variants-widened", say("It need no longer fit one variant."))
    # Variants also change along with their members, which have entries of their own.
    if lost or gained or _members(old) != _members(new):
        return
    if _forms(old) != _forms(new):
        variants = listed(variant.name for variant in new.variants) or "none"
        message = say("Its variants ({}) changed, and allow the same configurations.", variants)
        yield Difference("other-change", message)
    elif {v.name for v in old.variants} != {v.name for v in new.variants}:
        yield Difference("description-changed", say("Its variants have new names."))


def _members(holder: Attribute | Resource) -> set[object]:
    return {(a.name, a.flag, frozenset(a.checks.enum)) for a in holder.attributes}


def _forms(holder: Attribute | Resource) -> set[str]:
    """Its variants as text that depends on neither their order nor their names."""
    forms = set()
    for variant in holder.variants:
        values = {member: tuple(sorted(allowed)) for member, allowed in variant.values.items()}
        forms.add(literal(asdict(replace(variant, name="", values=values))))
    return forms


def _explicit_variants(holder: Attribute | Resource, names: Mapping[str, str]) -> list[Variant]:
    """Under the new names, with the members that no variant lists, which all of them allow."""
    unlisted = names.keys() - {member for variant in holder.variants for member in variant.members}
    needed = {a.name for a in holder.attributes if a.flag == "required"}
    return [
        Variant(
            variant.name,
            tuple(sorted(names[m] for m in names if m in variant.members or m in unlisted)),
            tuple(sorted(names.get(m, m) for m in variant.required if m not in needed)),
            {names[m]: tuple(sorted(values)) for m, values in variant.values.items() if m in names},
        )
        for variant in holder.variants or (Variant("any", ()),)
    ]


def _covers(wide: Variant, narrow: Variant, excused: set[str]) -> bool:
    """Whether every configuration that fits `narrow` fits `wide`, if it may omit `excused`."""
    return (
        set(narrow.members) <= set(wide.members)
        and set(wide.required) - excused <= set(narrow.required)
        and all(
            member in narrow.values and set(narrow.values[member]) <= set(values)
            for member, values in wide.values.items()
            if member in narrow.members
        )
    )
