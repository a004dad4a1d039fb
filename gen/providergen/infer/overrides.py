"""Matches the config's dotted paths to fields, one level at a time."""

from typing import NamedTuple

from providergen.config import Override, SchemaEntry
from providergen.document import Place
from providergen.findings import suggestion
from providergen.infer.fields import Field
from providergen.model import Type
from providergen.naming import fold


class Directive(NamedTuple):
    """An override or, without one, an entry of `ignores`."""

    rest: str
    """The part of its path that is still to be matched."""
    written: str
    at: Place
    override: Override | None = None


def directives(entry: SchemaEntry, at: Place) -> list[Directive]:
    ignored = [Directive(p, p, at.child("ignores", i)) for i, p in enumerate(entry.ignores)]
    return ignored + [
        Directive(path, path, at.child("attributes", "overrides", path), override)
        for path, override in entry.attributes.overrides.items()
    ]


def names_given(pending: list[Directive]) -> set[str]:
    """Those for the fields of this level."""
    return {
        d.override.name for d in pending if d.override and d.override.name and "." not in d.rest
    }


class Matches(NamedTuple):
    ignored: list[Field]
    passed_down: dict[Field, list[Directive]]


def apply(pending: list[Directive], holder: Field, reserved: frozenset[str]) -> Matches:
    """A step of a path may be a field's name, its wire name, or the name that the config gives."""
    matches = Matches([], {})
    spellings = _spellings(holder.members) if pending else {}
    # Renames come first, so that the other paths can use the new name.
    for directive in sorted(pending, key=lambda d: not (d.override and d.override.name)):
        step, _, rest = directive.rest.partition(".")
        if directive.rest in spellings:
            step, rest = directive.rest, ""
        field = spellings.get(step) or spellings.get(fold(step))
        if field is None:
            report_unmatched(directive, holder)
        elif rest:
            matches.passed_down.setdefault(field, []).append(directive._replace(rest=rest))
        elif directive.override:
            _override(field, directive.override, directive.at)
            spellings.setdefault(field.name, field)
        elif field.binding and field.binding.parameter.required:
            message = (
                f'it fills the parameter "{field.binding.parameter.name}", so it is not ignored.'
            )
            field.warn("config", message, directive.at)
        else:
            matches.ignored.append(field)
    _check_names([f for f in holder.members if f not in matches.ignored], reserved)
    return matches


def _spellings(fields: list[Field]) -> dict[str, Field]:
    folded = {fold(name): f for f in reversed(fields) for name in (f.wire_name, f.name)}
    folded |= {side.name: f for f in fields for side in f.sides.values()}
    return folded | {f.wire_name: f for f in reversed(fields)} | {f.name: f for f in fields}


def report_unmatched(directive: Directive, holder: Field) -> None:
    subject, step = holder.subject, directive.rest.partition(".")[0]
    where = f"{subject.name}.{holder.path}".rstrip(".")
    hint = suggestion(step, (member.name for member in holder.members))
    if holder.shape.type is Type.JSON:
        hint = " It is a JSON string."
    message = f'"{directive.written}" matches nothing: {where} has no attribute "{step}".{hint}'
    if directive.override:
        subject.context.unmatched += directive.at.error("config", message).findings
    else:
        subject.context.findings.append(directive.at.warning("config", message))


def field_at(root: Field, path: str, at: Place) -> Field | None:
    """For a path outside `overrides`. One that matches nothing is recorded, as an override is."""
    holder = root
    for step in path.split("."):
        spellings = _spellings(holder.members)
        field = spellings.get(step) or spellings.get(fold(step))
        if field is None:
            report_unmatched(Directive(step, path, at, Override.empty()), holder)
            return None
        holder = field
    return holder


def _override(field: Field, override: Override, at: Place) -> None:
    if field.override_at:
        line = field.override_at.position()[1]
        raise at.error("config", f"line {line} overrides {field.path} too. Merge the two entries.")
    field.override, field.override_at = override, at
    field.name = override.name or field.name


def _check_names(fields: list[Field], reserved: frozenset[str]) -> None:
    for field in fields:
        if not (field.override and field.override.name and field.override_at):
            continue
        at = field.override_at.child("name")
        if field.name in reserved:
            raise at.error("config", f'Terraform reserves the name "{field.name}".')
        for other in fields:
            if other is not field and fold(other.name) == fold(field.name):
                raise at.error("config", f'the name "{field.name}" collides with {other.path}.')
