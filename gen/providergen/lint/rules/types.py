"""Types that say too little, or two things."""

from collections.abc import Iterator

from providergen.document.labels import label
from providergen.findings import Severity
from providergen.infer.evidence import Claim, Question, Strength
from providergen.infer.fields import Field
from providergen.lint import statements
from providergen.lint.inspection import Inspection, grouped, with_members
from providergen.lint.rule import Cause, Cost, Problem, rule
from providergen.model import Type
from providergen.report.quoting import quoted, series
from providergen.spec import BrokenPart, Definition, Kind, Mark, Schema

_NUMBERS = {Kind.INTEGER, Kind.NUMBER}


def _differ(sent: Schema, returned: Schema) -> bool:
    if sent.kind is returned.kind is Kind.ARRAY and sent.element and returned.element:
        sent, returned = sent.element, returned.element
    kinds = sent.kinds | returned.kinds
    return Kind.ANY not in kinds and not sent.kinds & returned.kinds and not kinds <= _NUMBERS


def _type_of(schema: Schema) -> str:
    """Such as "array of string"."""
    if schema.kind is Kind.ARRAY and schema.element:
        return f"array of {' or '.join(sorted(schema.element.kinds))}"
    return " or ".join(sorted(schema.kinds))


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Fields have one type in requests and another in responses",
    "What was read cannot be sent back or compared with what was sent, so providers miss drift "
    "or report it for ever.",
)
def type_mismatch(spec: Inspection) -> Iterator[Problem]:
    """A field that users set has types with nothing in common in a request and in the read's
    response. Sending an id and returning the object that has it is not reported, nor is an
    integer beside a number."""
    pairs = {}
    for field in spec.fields:
        read = field.sides.get("read")
        if not read or not field.is_settable or field.shape.read_from:
            continue
        for sent in (field.update, field.create):
            if sent and _differ(sent.schema, read.schema):
                pairs[field] = sent, read
    for schema, fields in grouped(pairs, lambda field: pairs[field][0].declared_in).items():
        sent, read = pairs[fields[0]]
        members = {pairs[field][0].name: pairs[field][0].at for field in fields}
        others = f" Types also differ in {series([*members][1:])}." if len(members) > 1 else ""
        yield Problem(
            sent.at,
            label(schema.at if others else sent.at),
            f"{quoted(label(sent.at))} is sent as {quoted(_type_of(sent.schema))}, and comes back "
            f"in {quoted(label(read.at))} as {quoted(_type_of(read.schema))}.{others}",
            "Give both the same type, or return the other form under a name of its own.",
            with_members(fields),
            members | {label(read.at): read.at},
        )


def _is_unmarked_secret(field: Field) -> bool:
    if not field.sides or field.shape.type is not Type.STRING or field.marked(Mark.SECRET):
        return False
    if not field.says(Question.SECRECY, Claim.SECRET):
        return False
    return field.answers[Question.SECRECY].strength > Strength.HINT or field.words == ("token",)


@rule(
    Severity.WARNING,
    Cost.DAMAGE,
    "Secrets are not marked",
    "Tools that do not guess from names print the value in plans, logs and documentation.",
)
def unmarked_secret(spec: Inspection) -> Iterator[Problem]:
    """A string is named like a password, a token or a private key, or the config calls it
    sensitive, and it has neither `format: password` nor `x-ms-secret`.

    ```yaml
    clientSecret: {type: string, format: password}   # add the format
    ```
    """
    for at, fields in grouped(filter(_is_unmarked_secret, spec.fields), lambda f: f.at).items():
        name = label(at)
        places = {label(side.at): side.at for field in fields for side in field.sides.values()}
        message = f"{quoted(name)} holds a secret, and nothing marks it as one."
        fix = f"Add `format: password` to {series(places)}."
        marks = {
            side.at: statements.password(field, side)
            for field in fields
            for side in field.sides.values()
        }
        unmarked = f"Nothing marks {quoted(fields[0].wire_name)} as a secret"
        cause = Cause(unmarked, "Add `format: password` to each.")
        parts = places if len(places) > 1 else {}
        yield Problem(at, name, message, fix, fields, parts, list(marks.values()), cause)


def _object_variants(union: Definition) -> list[Schema]:
    options = [Schema.of(o) for keyword in ("oneOf", "anyOf") for o in union.each(keyword)]
    return [option for option in options if option.kind is Kind.OBJECT]


def _tag(variants: list[Schema]) -> str | None:
    """A member whose values tell the variants apart."""
    for member in variants[0].properties.values():
        namesakes = [variant.member(member.name) for variant in variants]
        enums = [namesake.schema.enum if namesake else () for namesake in namesakes]
        if all(enums) and len({value for enum in enums for value in enum}) == sum(map(len, enums)):
            return member.name
    return None


@rule(
    Severity.NOTE,
    Cost.INCONVENIENCE,
    "Unions have no discriminator",
    "SDKs try each variant in turn and may settle on the wrong one, dropping its other fields.",
)
def union_without_discriminator(spec: Inspection) -> Iterator[Problem]:
    """An attribute is a `oneOf` or `anyOf` of two or more objects with different members, and has
    no `discriminator`. Variants that each require a member which the others lack can be told
    apart, and are not reported.

    ```yaml
    oneOf: [{$ref: "#/components/schemas/Bgp"}, {$ref: "#/components/schemas/Static"}]
    discriminator: {propertyName: type}   # add this
    ```
    """
    for union in spec.definitions:
        if union.synthetic or not union.data.keys() & {"oneOf", "anyOf"}:
            continue
        variants = _object_variants(union)
        if len({frozenset(variant.properties) for variant in variants}) < 2:
            continue
        if any("discriminator" in d.data for d in spec.parts(union) | spec.wholes(union)):
            continue
        tag = _tag(variants)
        # An anyOf of unnamed parts says "at least one of these members", and chooses no type.
        is_menu = "anyOf" in union.data and not any(variant.name for variant in variants)
        if not tag and (is_menu or _are_told_apart(variants)):
            continue
        fields = spec.described_by(union)
        if not fields:
            continue
        name = label(union.at)
        fix = "Add a required member that names the variant, and a `discriminator` on it."
        if tag:
            fix = f"Add {quoted(f'discriminator: {{propertyName: {tag}}}')}, with a `mapping`."
        message = f"{quoted(name)} is one of {len(variants)} objects, with no discriminator."
        yield Problem(union.at, name, message, fix, with_members(fields))


def _are_told_apart(variants: list[Schema]) -> bool:
    def excludes(a: Schema, b: Schema) -> bool:
        return any(m.required and key not in b.properties for key, m in a.properties.items())

    return all(excludes(a, b) for a in variants for b in variants if a is not b)


def _free_form(spec: Inspection, field: Field) -> Definition | None:
    """The schema that says `type: object` and no more."""
    if field.shape.type is not Type.JSON or not field.sides:
        return None
    schema = field.shape.schema
    schema = schema.element if schema.kind is Kind.ARRAY and schema.element else schema
    if schema.kinds != {Kind.OBJECT} or schema.properties:
        return None
    parts = spec.parts(schema.definition)
    if any(part.data.keys() & {"additionalProperties", "patternProperties"} for part in parts):
        return None
    return min((p for p in parts if "type" in p.data), key=repr, default=None)


@rule(
    Severity.NOTE,
    Cost.INCONVENIENCE,
    "Objects do not say what they hold",
    "Users get a JSON string or an untyped map, with no checks, completion or documentation.",
)
def free_form_object(spec: Inspection) -> Iterator[Problem]:
    """An attribute is `type: object` with no `properties` and no `additionalProperties`. If it
    really takes anything, `additionalProperties: true` says so and ends the finding."""
    found = {field: schema for field in spec.fields if (schema := _free_form(spec, field))}
    for schema, fields in grouped(found, found.__getitem__).items():
        name = label(schema.at)
        fix = "List its `properties`, or add `additionalProperties`: a schema, or `true` for any."
        yield Problem(schema.at, name, f"{quoted(name)} is an object with no members.", fix, fields)


@rule(
    Severity.ERROR,
    Cost.DAMAGE,
    "References lead nowhere",
    "Most generators stop. providergen leaves out the attribute or the resource that needs it.",
)
def broken_ref(spec: Inspection) -> Iterator[Problem]:
    """A `$ref` that an operation depends on names a file or a place that does not exist."""
    broken = {op.broken.at: op.broken for op in spec.api.operations if op.broken}
    for definition in spec.definitions:
        try:
            definition.target()
        except BrokenPart as part:
            broken[part.at] = part
    dangling = sorted(
        (b for b in broken.values() if b.rule == "broken-ref"), key=lambda b: b.at.position()
    )
    for cause, (first, *others) in grouped(dangling, lambda part: part.message).items():
        name = label(first.at)
        message = f"{quoted(name)} cannot be read: {quoted(cause)}"
        places = {label(part.at): part.at for part in others}
        yield Problem(
            first.at, name, message, "Correct the `$ref`, or add what it names.", (), places
        )
