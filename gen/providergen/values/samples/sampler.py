"""A configuration that a resource's schema accepts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from providergen.model import Attribute, Checks, Constraint, Flag, Type, Variant
from providergen.values.samples.constraints import repairs
from providergen.values.samples.nesting import (
    JsonValue,
    MapValue,
    Values,
    in_collections,
    members_of_other_variants,
)
from providergen.values.samples.scalars import scalars

_MOST_ELEMENTS = 100


@dataclass(frozen=True)
class Advice:
    """What the model does not say about an attribute's values."""

    created: Any = None
    """The whole value to create with."""
    updated: Any = None
    format: str = ""
    checks: Checks | None = None
    """Of a scalar or of each element, in place of the model's."""
    variant: int = 0
    """Which variant to take, of a union."""


@dataclass(frozen=True)
class Sampler:
    is_full: bool = False
    """Whether to set all that can be set, or only what must be."""
    is_update: bool = False
    """Whether to vary whatever can change in place."""
    variant: int = 0
    """Which variant to take where the resource itself is a union."""
    wanted: frozenset[str] = frozenset()
    barred: frozenset[str] = frozenset()
    pinned: frozenset[str] = frozenset()
    advice: Mapping[str, Advice] = field(default_factory=dict)
    placeholder: Callable[[str, Attribute], Any] | None = None
    """Stands in for a secret, and for a string that no sample fits."""

    def sample(
        self,
        attributes: Iterable[Attribute],
        variants: tuple[Variant, ...] = (),
        constraints: tuple[Constraint, ...] = (),
    ) -> Values:
        conditions = (path for c in constraints for path in c.paths_of(*c.when))
        sampler = replace(self, pinned=self.pinned | set(conditions))
        chosen = variants[self.variant] if variants else None
        while True:
            values = sampler._object(attributes, variants, chosen, "", 0, self.is_update)
            wanted, barred = set(sampler.wanted), set(sampler.barred)
            for constraint in constraints:
                gained, lost = repairs(constraint, _outline(values), barred)
                wanted, barred = wanted | gained, barred | lost
            if wanted <= sampler.wanted and barred <= sampler.barred:
                return values
            sampler = replace(sampler, wanted=frozenset(wanted), barred=frozenset(barred))

    @cached_property
    def _on_the_way(self) -> set[str]:
        return with_holders(self.wanted)

    def _object(
        self,
        attributes: Iterable[Attribute],
        variants: tuple[Variant, ...],
        chosen: Variant | None,
        prefix: str,
        index: int,
        varies: bool,
    ) -> Values:
        foreign = members_of_other_variants(variants, chosen)
        tags = {name for variant in variants for name in variant.values}
        values = {}
        for attribute in attributes:
            name, path = attribute.name, prefix + attribute.name
            is_needed = attribute.flag is Flag.REQUIRED or (chosen and name in chosen.required)
            is_wanted = self.is_full or path in self._on_the_way
            is_allowed = attribute.flag.is_settable and name not in foreign
            if not is_needed and not (is_wanted and is_allowed and path not in self.barred):
                continue
            is_fixed = attribute.replace or attribute.on_change or path in self.pinned
            if chosen and name in chosen.values:
                attribute = replace(attribute, checks=Checks(enum=chosen.values[name]))
            changes = varies and not is_fixed and name not in tags
            values[name] = self._attribute(attribute, path, index, changes)
        return values

    def _attribute(self, attribute: Attribute, path: str, index: int, varies: bool) -> Any:
        advice = self.advice.get(path, Advice())
        value = advice.updated if varies and advice.updated is not None else advice.created
        if value is not None:
            return JsonValue(value) if attribute.type is Type.JSON else value
        if attribute.type is Type.JSON:
            return JsonValue({"key": "other" if varies else "value"})
        *layers, kind = attribute.type, *attribute.elements
        count = 1
        if layers and attribute.checks.maximum == 0:
            count = 0
        elif layers:
            count = min(max(int(attribute.checks.minimum or 0), 1), _MOST_ELEMENTS)
        items = self._leaves(attribute, kind, path, range(index, index + count), varies)
        return in_collections(layers, items)

    def _leaves(
        self, attribute: Attribute, kind: Type, path: str, indexes: range, varies: bool
    ) -> list[Any]:
        advice = self.advice.get(path, Advice())
        if kind is Type.OBJECT:
            members, variants = attribute.attributes, attribute.variants
            taken = variants[advice.variant] if variants else None
            return [self._object(members, variants, taken, f"{path}.", i, varies) for i in indexes]
        checks = attribute.element_checks if attribute.elements else attribute.checks
        checks = checks if checks.enum else advice.checks or checks
        found = list(islice(scalars(kind, checks, attribute.name, advice.format), indexes.stop + 1))
        if self.placeholder and kind is Type.STRING and (attribute.sensitive or not found):
            return [self.placeholder(path, attribute) for _ in indexes]
        found = found or ["example" if kind is Type.STRING else 0]
        return [found[(index + varies) % len(found)] for index in indexes]


def with_holders(paths: Iterable[str]) -> set[str]:
    """`a.b` gives a and a.b."""
    return {holder for path in paths for holder in accumulate(path.split("."), "{}.{}".format)}


def _outline(value: Any) -> Any:
    """With each map as a list, so that every dictionary left is an object."""
    if isinstance(value, MapValue):
        value = list(value.values())
    if isinstance(value, list):
        return [_outline(item) for item in value]
    if isinstance(value, dict):
        return {name: _outline(member) for name, member in value.items()}
    return value
