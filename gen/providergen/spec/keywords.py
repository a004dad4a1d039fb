"""What one form of a schema says about its value, in whichever dialect it says it."""

import math
from enum import StrEnum
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

from providergen.document import Place
from providergen.spec.forms import Form
from providergen.spec.leniency import is_true, mapping, sequence, text

Scalar = str | int | float | bool


class Kind(StrEnum):
    STRING = "string"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    OBJECT = "object"
    ARRAY = "array"
    MAP = "map"
    ANY = "any"
    NULL = "null"

    @cached_property
    def is_scalar(self) -> bool:
        return self in (Kind.STRING, Kind.INTEGER, Kind.NUMBER, Kind.BOOLEAN)


class Mark(StrEnum):
    READ_ONLY = "readOnly"
    WRITE_ONLY = "writeOnly"
    CREATE_ONLY = "x-create-only"
    SOMETIMES_CREATE_ONLY = "x-conditionally-create-only"
    TRANSFORMED = "x-transformed"
    SECRET = "x-ms-secret"
    DEPRECATED = "deprecated"
    UNIQUE = "uniqueItems"
    FLATTEN = "x-ms-client-flatten"
    FILLED_IN = "x-speakeasy-param-computed"
    IGNORED = "x-speakeasy-ignore"


class Bounds(NamedTuple):
    """Inclusive limits on a number's value, a string's length or a collection's size."""

    least: int | float | None = None
    most: int | float | None = None


_TYPE_NAMES = {kind.value: kind for kind in Kind} | {
    **dict.fromkeys(("int", "int32", "int64", "long"), Kind.INTEGER),
    **dict.fromkeys(("float", "double"), Kind.NUMBER),
    **dict.fromkeys(("file", "date", "date-time", "uuid", "uri", "password"), Kind.STRING),
    "bool": Kind.BOOLEAN,
    "map": Kind.OBJECT,
}
_IMPLIED_BY = {
    "properties": Kind.OBJECT,
    "additionalProperties": Kind.OBJECT,
    "patternProperties": Kind.OBJECT,
    "items": Kind.ARRAY,
    "pattern": Kind.STRING,
    "minLength": Kind.STRING,
    "maxLength": Kind.STRING,
}
_OTHER_SPELLINGS = {
    Mark.READ_ONLY: "x-speakeasy-param-readonly",
    Mark.CREATE_ONLY: "x-speakeasy-param-force-new",
    Mark.SECRET: "x-speakeasy-param-sensitive",
    Mark.IGNORED: "x-speakeasy-terraform-ignore",
}
_ALSO_MARKED_BY = {
    Mark.READ_ONLY: ("x-ms-mutability",),
    Mark.WRITE_ONLY: ("x-ms-mutability",),
    Mark.CREATE_ONLY: ("x-ms-mutability", "x-kubernetes-validations"),
    Mark.SECRET: ("format",),
}
_KEYWORDS_OF = {
    mark: {mark, _OTHER_SPELLINGS.get(mark, mark), *_ALSO_MARKED_BY.get(mark, ())} for mark in Mark
}
_MARKING = frozenset(chain.from_iterable(_KEYWORDS_OF.values()))
_LISTING = frozenset({"const", "enum", "x-ms-enum"})
KIND_OF_OBJECT = "x-kubernetes-group-version-kind"
INT_OR_STRING = "int-or-string"
_UNCHANGING = ("self==oldSelf", "oldSelf==self")
_SIZE_KEYWORDS = {
    Kind.STRING: ("minLength", "maxLength"),
    Kind.ARRAY: ("minItems", "maxItems"),
    Kind.MAP: ("minProperties", "maxProperties"),
}


def kinds(form: Form) -> set[Kind]:
    """The kinds of value that the form allows; a map counts as an object here."""
    if is_true(form.get("x-kubernetes-int-or-string")) or form.get("format") == INT_OR_STRING:
        return {Kind.INTEGER, Kind.STRING}
    stated = _stated_kinds(form)
    if len(stated) == 1:
        return stated[0]
    if stated:
        # Where the parts contradict one another, the outermost prevails.
        common = set.intersection(*stated) - {Kind.NULL}
        return common | (stated[0] & {Kind.NULL}) if common else stated[0]
    for keyword, kind in _IMPLIED_BY.items():
        if any(keyword in part.data and not part.only_marks for part in form.parts):
            return {kind}
    if values := _listed(form):
        return {_kind_of(value) for value in values}
    return {_TYPE_NAMES.get(text(form.get("format")), Kind.ANY)}


def _stated_kinds(form: Form) -> list[set[Kind]]:
    found = []
    for part in form.parts:
        written = part.data.get("type")
        if isinstance(written, str) and written in _TYPE_NAMES:
            found.append({_TYPE_NAMES[written]})
        elif "type" in part.data:
            names = sequence(part.data["type"]) or [part.data["type"]]
            named = {_TYPE_NAMES.get("null" if n is None else text(n).lower()) for n in names}
            if None not in named:
                found.append({kind for kind in named if kind})
    return found


def is_contradictory(form: Form) -> bool:
    """Whether no value has every type that its parts state."""
    stated = [k | {Kind.INTEGER} if Kind.NUMBER in k else k for k in _stated_kinds(form)]
    return len(stated) > 1 and not set.intersection(*stated)


def allows_null(form: Form) -> bool:
    if None in _listed(form):
        return True
    return Kind.NULL in kinds(form) or any(is_true(form.get(k)) for k in ("nullable", "x-nullable"))


def _kind_of(value: Any) -> Kind:
    by_type = {str: Kind.STRING, bool: Kind.BOOLEAN, int: Kind.INTEGER, type(None): Kind.NULL}
    by_type[dict] = Kind.OBJECT
    return Kind.NUMBER if isinstance(value, float) else by_type.get(type(value), Kind.ANY)


def marks(form: Form) -> dict[Mark, Place]:
    present = _MARKING.intersection(chain.from_iterable([part.data for part in form.parts]))
    if not present:
        return {}
    possible = (mark for mark, keywords in _KEYWORDS_OF.items() if not present.isdisjoint(keywords))
    return {mark: at for mark in possible if (at := _mark(form, mark))}


def _mark(form: Form, wanted: Mark) -> Place | None:
    spelling = _OTHER_SPELLINGS.get(wanted)
    part = form.part_with(spelling) if spelling else None
    # An ignore may say what it leaves the field out of.
    if spelling and part and (is_true(part.data[spelling]) or part.data[spelling] == "schema"):
        return part.place(spelling)
    if wanted is Mark.CREATE_ONLY and (part := form.part_with("x-kubernetes-validations")):
        rules = map(mapping, sequence(part.data["x-kubernetes-validations"]))
        if any(text(rule.get("rule")).replace(" ", "") in _UNCHANGING for rule in rules):
            return part.place("x-kubernetes-validations")
    if part := form.part_with(wanted):
        return part.place(wanted) if is_true(part.data[wanted]) else None
    if part := form.part_with("x-ms-mutability"):
        allowed = sequence(part.data["x-ms-mutability"])
        holds = {
            Mark.READ_ONLY: allowed == ["read"],
            Mark.WRITE_ONLY: bool(allowed) and "read" not in allowed,
            Mark.CREATE_ONLY: "create" in allowed and "update" not in allowed,
        }
        if holds.get(wanted):
            return part.place("x-ms-mutability")
    if wanted is Mark.SECRET and (part := form.part_with("format")):
        return part.place("format") if part.data["format"] == "password" else None
    return None


def kind_of_object(stated: Any) -> dict[str, str]:
    """The `apiVersion` and `kind` of a schema that serves one kind alone."""
    if len(sequence(stated)) != 1:
        return {}
    group, version, kind = (text(mapping(stated[0]).get(k)) for k in ("group", "version", "kind"))
    return {"apiVersion": f"{group}/{version}".lstrip("/"), "kind": kind} if kind else {}


def _listed(form: Form) -> list[Any]:
    if all(_LISTING.isdisjoint(part.data) for part in form.parts):
        return []
    if part := form.part_with("const"):
        return [part.data["const"]]
    extension = mapping(form.get("x-ms-enum"))
    values = [mapping(entry).get("value") for entry in sequence(extension.get("values"))]
    first, *others = [listed for p in form.parts if (listed := sequence(p.data.get("enum")))] or [
        []
    ]
    # A value must be in every part's list. Where none is, the outermost list is what was meant.
    return values or [v for v in first if all(v in other for other in others)] or first


def enum(form: Form) -> list[Any]:
    """The allowed values; none if the list is absent or only gives the values known so far."""
    listed = _listed(form)
    if not listed or is_true(mapping(form.get("x-ms-enum")).get("modelAsString")):
        return []
    if form.get("x-speakeasy-unknown-values") == "allow":
        return []
    return [value for value in listed if value is not None]


def as_kind(value: Any, kind: Kind) -> Scalar | None:
    """The value in the schema's own type, where nothing is lost: `"5"` for an integer is 5."""
    if kind is Kind.STRING:
        if isinstance(value, bool):
            return str(value).lower()
        return text(value) if isinstance(value, str | int | float) else None
    if kind is Kind.BOOLEAN:
        spelled = str(value).lower()
        return is_true(spelled) if is_true(spelled) or spelled in ("false", "no", "off") else None
    if kind not in (Kind.INTEGER, Kind.NUMBER):
        return None
    try:
        number = float(text(value))
    except ValueError:
        return None
    if not math.isfinite(number):
        return None
    if number.is_integer():
        whole = int(text(value)) if text(value).removeprefix("-").isdecimal() else int(number)
        if -(2**63) <= whole < 2**63:
            return whole
    return number if kind is Kind.NUMBER else None


def bounds(form: Form, kind: Kind) -> Bounds:
    """The tightest limits among the parts."""
    least: list[int | float] = []
    most: list[int | float] = []
    for part in form.parts:
        if kind in _SIZE_KEYWORDS:
            low, high = (_number(part.data.get(key), Kind.INTEGER) for key in _SIZE_KEYWORDS[kind])
            least += [low] if low and low > 0 else []
            most += [high] if high is not None and high >= 0 else []
        elif kind in (Kind.INTEGER, Kind.NUMBER):
            least += _limits(part.data, "minimum", "exclusiveMinimum", kind, inward=1)
            most += _limits(part.data, "maximum", "exclusiveMaximum", kind, inward=-1)
    return Bounds(max(least, default=None), min(most, default=None))


def _number(value: Any, kind: Kind) -> int | float | None:
    number = None if value is None else as_kind(value, kind)
    return None if isinstance(number, str) else number


def _limits(
    data: dict[str, Any], plain: str, exclusive: str, kind: Kind, inward: int
) -> list[int | float]:
    """`exclusiveMinimum` is a boolean beside `minimum` up to OpenAPI 3.0, and a number after."""
    found: list[int | float] = []
    for keyword, excluded in ((plain, is_true(data.get(exclusive))), (exclusive, True)):
        limit = _number(data.get(keyword), Kind.NUMBER)
        if limit is None:
            continue
        if kind is Kind.NUMBER:
            found.append(math.nextafter(limit, inward * math.inf) if excluded else limit)
            continue
        whole = math.ceil(limit) if inward > 0 else math.floor(limit)
        whole += inward if excluded and whole == limit else 0
        found += [whole] if -(2**63) <= whole < 2**63 else []
    return found
