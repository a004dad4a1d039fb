"""The "Schema" part of a registry page, in the layout of tfplugindocs."""

import json
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import compress
from typing import NamedTuple

from providergen.emit.examples.markdown import code, prose
from providergen.emit.reuse import once_each
from providergen.model import Attribute, Checks, Constraint, Flag, Type, Variant

_GROUPS = {
    "Required": (Flag.REQUIRED,),
    "Optional": (Flag.OPTIONAL, Flag.OPTIONAL_COMPUTED),
    "Read-Only": (Flag.COMPUTED,),
}
_RULES = {
    "required_together": "Set all or none of {}",
    "conflicts": "Set at most one of {}",
    "exactly_one_of": "Set exactly one of {}",
    "required": "Set {}",
    "allowed": "Set {} only",
    "forbidden": "Do not set {}",
}
_TYPES = {Type.INTEGER: "Number", Type.JSON: "String, JSON"}


class PageSection(NamedTuple):
    path: str
    variants: list[str]
    groups: dict[str, list[str]]

    @property
    def anchor(self) -> str:
        return _anchor(self.path)


def sections(
    attributes: tuple[Attribute, ...], variants: tuple[Variant, ...], path: str = ""
) -> list[PageSection]:
    """The root's first."""
    found = [_section(path, attributes, variants)]
    for holder in attributes:
        if holder.attributes:
            inner = f"{path}.{holder.name}" if path else holder.name
            found += sections(holder.attributes, holder.variants, inner)
    return found


def _section(
    path: str, attributes: tuple[Attribute, ...], variants: Iterable[Variant]
) -> PageSection:
    groups = {
        title: [_entry(path, a) for a in attributes if a.flag in flags]
        for title, flags in _GROUPS.items()
    }
    return PageSection(path, list(map(_variant, variants)), {t: g for t, g in groups.items() if g})


def _anchor(path: str) -> str:
    return f"nestedatt--{path.replace('.', '--')}"


def _entry(holder: str, attribute: Attribute) -> str:
    if not attribute.attributes:
        return _summary(attribute)
    anchor = _anchor(f"{holder}.{attribute.name}".lstrip("."))
    return f"{_summary(attribute)} (see [below for nested schema](#{anchor}))"


@once_each
def _summary(attribute: Attribute) -> str:
    marks = attribute.sensitive, bool(attribute.write_only_for), attribute.deprecated
    label = _label(attribute.terraform_types, *marks)
    if attribute.block:
        label = "Block " + label.replace(" of Object", "", 1)
    if attribute.wrapped_in:
        label += ", Max: 1"
    description = prose(attribute.description)
    notes = list(_notes(attribute)) if attribute.flag.is_settable else []
    if attribute.deprecation:
        notes.append(prose(attribute.deprecation))
    if notes and description[-1:] not in ".!?:":
        description += "."
    return " ".join(filter(None, (f"`{attribute.name}` ({label})", description, *notes)))


@cache
def _label(kinds: tuple[Type, ...], *marks: bool) -> str:
    names = compress(("Sensitive", "Write-only", "Deprecated"), marks)
    return ", ".join([" of ".join(_TYPES.get(kind, kind.title()) for kind in kinds), *names])


def _notes(attribute: Attribute) -> Iterator[str]:
    if allowed := attribute.checks.enum or attribute.element_checks.enum:
        yield f"Allowed: {_values(allowed)}."
    yield from _limits("", attribute.type, attribute.checks)
    if attribute.elements:
        yield from _limits("Each element: ", attribute.elements[-1], attribute.element_checks)
    if attribute.default is not None:
        yield f"Defaults to {_values([attribute.default])}."
    elif attribute.flag is Flag.OPTIONAL_COMPUTED and not attribute.upload_for:
        yield "The API chooses a value if this is not set."
    if attribute.replace:
        yield "Changing this replaces the resource."


def _limits(opening: str, kind: Type, checks: Checks) -> Iterator[str]:
    least, most = checks.minimum, checks.maximum
    if least is not None and most is not None:
        extent = f"exactly {least}" if least == most else f"from {least} to {most}"
    else:
        extent = f"at most {most}" if least is None else f"at least {least}"
    unit = " character" if kind is Type.STRING else " element" if kind.is_collection else ""
    if unit and (least if most is None else most) != 1:
        unit += "s"
    said = [extent + unit] if least is not None or most is not None else []
    if checks.pattern and not checks.enum:
        said.append(f"must match {code(checks.pattern)}")
    if said:
        text = opening + ", and ".join(said)
        yield f"{text[0].upper()}{text[1:]}."


def rules(constraints: Iterable[Constraint]) -> Iterator[str]:
    """A sentence for each."""
    for constraint in constraints:
        prefix = f"{constraint.scope}." if constraint.scope else ""
        names = " and ".join(f"`{prefix}{name}`" for name in constraint.attributes)
        when = (f"`{prefix}{n}` is {_values(v, ' or ')}" for n, v in constraint.when.items())
        condition = f" when {' and '.join(when)}" if constraint.when else ""
        yield f"{_RULES[constraint.rule].format(names)}{condition}."


def _variant(variant: Variant) -> str:
    needs = [f"`{name}` = {_values(values, ' or ')}" for name, values in variant.values.items()]
    needs += [f"`{name}`" for name in variant.required if name not in variant.values]
    others = [f"`{m}`" for m in variant.members if m not in (*variant.required, *variant.values)]
    parts = {"needs": needs, "takes": others}
    said = "; ".join(f"{verb} {', '.join(names)}" for verb, names in parts.items() if names)
    return f"{prose(variant.name)}: {said or 'takes nothing'}."


def _values(values: Iterable[object], between: str = ", ") -> str:
    return between.join(code(json.dumps(value, ensure_ascii=False)) for value in values)
