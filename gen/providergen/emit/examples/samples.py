"""A configuration that a resource's schema accepts."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate, islice
from typing import Any

from providergen.emit.examples.constraints import repairs
from providergen.emit.examples.hcl import Json
from providergen.model import Attribute, Checks, Constraint, Flag, Type, Variant
from providergen.values.scalars import scalars

_MOST_ELEMENTS = 100
Values = dict[str, Any]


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
        conditions = (f"{c.scope}.{name}".lstrip(".") for c in constraints for name in c.when)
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
        foreign = {name for v in variants for name in v.members}
        foreign -= set(chosen.members if chosen else ())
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
            return Json(value) if attribute.type is Type.JSON else value
        if attribute.type is Type.JSON:
            return Json({"key": "other" if varies else "value"})
        kind, *inner = attribute.type, *attribute.elements
        if not inner:
            return self._leaves(attribute, kind, path, range(index, index + 1), varies)[0]
        count = min(max(int(attribute.checks.minimum or 0), 1), _MOST_ELEMENTS)
        count = 0 if attribute.checks.maximum == 0 else count
        items = self._leaves(attribute, inner[-1], path, range(index, index + count), varies)
        for layer in reversed(inner[:-1]):
            items = [_collection(layer, [item]) for item in items]
        return _collection(kind, items)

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


class _Map(dict[str, Any]):
    """Its keys are not attributes."""


def _collection(kind: Type, items: list[Any]) -> Any:
    if kind is not Type.MAP:
        return items
    return _Map({f"key{index or ''}": item for index, item in enumerate(items)})


def _outline(value: Any) -> Any:
    if isinstance(value, list | _Map):
        return [_outline(item) for item in (value.values() if isinstance(value, _Map) else value)]
    return {k: _outline(v) for k, v in value.items()} if isinstance(value, dict) else value
