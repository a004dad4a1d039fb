"""What a description says and no keyword does."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from providergen.document.labels import label
from providergen.findings import Severity
from providergen.lint import statements
from providergen.lint.inspection import Inspection, grouped
from providergen.lint.rule import Cause, Cost, Problem, rule
from providergen.report.quoting import literal, quoted
from providergen.spec import Kind, Property, Schema
from providergen.spec.keywords import as_kind
from providergen.vocabulary.descriptions import (
    QUOTED_CHOICE,
    SAYS_CONDITION,
    SAYS_IF_OMITTED,
    STATED_CHOICES,
    STATED_DEFAULT,
    STATED_LENGTH,
    STATED_RANGE,
)


class Reading(NamedTuple):
    phrase: str
    keywords: str
    """Those that would state it."""
    enum: tuple[str | None, ...] = ()


def _problems(
    spec: Inspection, read: Callable[[Property], Reading | None], what: str
) -> Iterator[Problem]:
    members = {f: f.create for f in spec.fields if f.create and f.is_settable}
    by_text = grouped(members, lambda field: members[field].schema.place_of("description"))
    for at, fields in by_text.items():
        if reading := read(members[fields[0]]):
            name, (phrase, keywords, values) = label(at), reading
            message = f"Only the description of {quoted(name)} gives its {what}: {quoted(phrase)}."
            fix = f"Add {quoted(keywords)}."
            cause = Cause(f"Only the description says {quoted(keywords)}", fix)
            listed = [statements.enum(spec, members[fields[0]], values, phrase)] if values else []
            yield Problem(at, name, message, fix, fields, statements=listed, cause=cause)


def _sentence(found: re.Match[str]) -> str:
    """What its sentence says besides the match."""
    before = re.split(r"\.\s|\n", found.string[: found.start()])[-1]
    return before + " " + re.split(r"\.\s|\n", found.string[found.end() :])[0]


def _default(member: Property) -> Reading | None:
    schema = member.schema
    if schema.has_default or member.required:
        return None
    said = list(STATED_DEFAULT.finditer(schema.description))
    if len(said) != 1 or "default for" in schema.description.lower():
        return None
    found = said[0]
    if SAYS_CONDITION.search(SAYS_IF_OMITTED.sub("", _sentence(found))):
        return None
    value = as_kind(next(filter(None, found.groups())), schema.kind)
    is_bare_word = schema.kind is Kind.STRING and found[4] and not schema.enum
    if value is None or is_bare_word or (schema.enum and value not in schema.enum):
        return None
    if str(value).lower() in ("null", "none") and not schema.enum:
        return None
    return Reading(found[0], f"default: {literal(value)}")


@rule(
    Severity.NOTE,
    Cost.INCONVENIENCE,
    "Defaults are given only in prose",
    "Plans show the value as unknown, or as a change that nobody made.",
)
def default_in_prose(spec: Inspection) -> Iterator[Problem]:
    """The description of a create's field names a default that fits the field's type and has no
    condition, and there is no `default`.

    ```yaml
    mtu: {type: integer, description: Defaults to 1500., default: 1500}   # add the default
    ```
    """
    return _problems(spec, _default, "default")


def _numbers(found: re.Match[str]) -> list[int]:
    return [int(group.replace(",", "")) for group in found.groups() if group]


def _constraint(member: Property) -> Reading | None:
    schema: Schema = member.schema
    prose, bounds = schema.description, schema.bounds
    if schema.enum or schema.pattern:
        return None
    is_text = schema.kind is Kind.STRING
    found = STATED_LENGTH.search(prose) if is_text and bounds.most is None else None
    if found:
        return Reading(found[0], f"maxLength: {_numbers(found)[0]}")
    is_open = bounds.least is None and bounds.most is None
    is_number = schema.kind in (Kind.INTEGER, Kind.NUMBER)
    found = STATED_RANGE.search(prose) if is_number and is_open else None
    if found:
        return Reading(found[0], "minimum: {}, maximum: {}".format(*_numbers(found)))
    is_listed = schema.place_of("enum") != schema.at  # an open list, as with x-ms-enum
    found = STATED_CHOICES.search(prose) if is_text and not is_listed else None
    if found:
        values = (*re.findall(QUOTED_CHOICE, found[1]), *[None] * schema.is_nullable)
        return Reading(found[0], f"enum: {literal(values)}", values)
    return None


@rule(
    Severity.NOTE,
    Cost.LATE_ERROR,
    "Constraints are given only in prose",
    "A bad value passes SDKs and `terraform plan`, and fails halfway through an apply.",
)
def constraint_in_prose(spec: Inspection) -> Iterator[Problem]:
    """The description of a create's field gives a greatest length, a range or a list of values,
    and no keyword does.

    ```yaml
    name: {type: string, description: Up to 24 characters., maxLength: 24}   # add maxLength
    ```
    """
    return _problems(spec, _constraint, "limits")
