"""Multiplies out `$ref`, `allOf`, `oneOf` and `anyOf`.

A schema becomes a list of forms. A value takes any one form, and then satisfies all of its parts.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from providergen import limits
from providergen.spec.definition import Definition
from providergen.spec.files import BrokenPart
from providergen.spec.leniency import text

_STEPS = 5_000


class TooManyForms(Exception):
    """Multiplied out, the schema would be too large to be of use."""


class Form(NamedTuple):
    parts: tuple[Definition, ...]
    """Outermost first, which is the order in which their keywords prevail."""
    label: str = ""
    tags: tuple[tuple[str, tuple[str, ...]], ...] = ()
    """Each discriminator property, with the values that select this form."""
    mixes: bool = False
    """Whether `anyOf` lets a value combine this form with its siblings."""

    def part_with(self, keyword: str) -> Definition | None:
        for part in self.parts:
            if keyword in part.data:
                return part
        return None

    def get(self, keyword: str) -> Any:
        for part in self.parts:
            if keyword in part.data:
                return part.data[keyword]
        return None


def forms_of(definitions: Iterable[Definition]) -> list[Form]:
    """The forms of a value that must satisfy every one of these definitions."""
    forms = None
    for definition in definitions:
        if definition.cache is None:
            try:
                definition.cache = _Expansion().of(definition, ())
            except TooManyForms:
                definition.cache = []
        if not definition.cache:
            raise TooManyForms
        forms = definition.cache if forms is None else _both(forms, definition.cache)
    return forms or [Form(())]


def _both(left: list[Form], right: list[Form]) -> list[Form]:
    if len(left) * len(right) > limits.VARIANTS:
        raise TooManyForms
    return [
        Form(
            tuple(dict.fromkeys(a.parts + b.parts)),
            b.label or a.label,
            a.tags + b.tags,
            a.mixes or b.mixes,
        )
        for a in left
        for b in right
    ]


class _Expansion:
    def __init__(self) -> None:
        self._steps = 0

    def of(self, definition: Definition, trail: tuple[Definition, ...]) -> list[Form]:
        if definition in trail:
            if all("$ref" in step.data for step in trail[trail.index(definition) :]):
                raise BrokenPart("broken-ref", "this $ref leads back to itself.", definition.at)
            return [Form(())]
        self._steps += 1
        if self._steps > _STEPS or len(trail) > limits.NESTING:
            raise TooManyForms
        forms = [Form((definition,))]
        if not definition.is_composed:
            return forms
        trail += (definition,)
        if target := definition.target():
            forms = _both(forms, self.of(target, trail))
        for part in reversed(definition.each("allOf")):
            forms = _both(forms, self.of(part, trail))
        for keyword in ("oneOf", "anyOf", "discriminator"):
            if keyword not in definition.data:
                continue
            if choices := self._choices(definition, keyword, trail):
                forms = _both(forms, choices)
        return forms

    def _choices(
        self, union: Definition, keyword: str, trail: tuple[Definition, ...]
    ) -> list[Form]:
        options, targets = _options(union, keyword)
        if not targets.isdisjoint(trail[:-1]):
            return []  # A subtype led here, so the choice is made.
        discriminator = union.discriminator
        tag_name = discriminator.property_name if discriminator else ""
        mapped = discriminator.tags_by_subtype if discriminator else {}
        choices = []
        for option in options:
            target = option.target() or option
            values = tuple(mapped.get(target, ()))
            if stated := text(target.data.get("x-ms-discriminator-value")):
                values = (stated,)
            # A subtype with subtypes of its own may leave the choice of value to them.
            tags = ((tag_name, values),) if tag_name and values else ()
            label = target.name or text(target.data.get("title"))
            choice = Form((), label, tags, keyword == "anyOf")
            choices += _both([choice], self.of(option, trail))
            if len(choices) > limits.VARIANTS:
                raise TooManyForms
        return choices


def _options(union: Definition, keyword: str) -> tuple[list[Definition], set[Definition]]:
    """And what they refer to. Each of thousands of options may inherit from the union, and ask."""
    known = union.definitions.options
    if (union, keyword) not in known:
        options = union.each(keyword)
        if keyword == "discriminator" and union.discriminator:
            options = union.discriminator.subtypes
        known[union, keyword] = options, {option.target() or option for option in options}
    return known[union, keyword]
