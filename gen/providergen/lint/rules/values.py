"""Examples and defaults that their own schemas reject."""

from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from providergen.document import Place
from providergen.document.labels import label
from providergen.findings import Severity
from providergen.lint.inspection import Inspection, grouped
from providergen.lint.rule import Cause, Cost, Problem, rule
from providergen.report.quoting import literal, quoted, series
from providergen.spec import Definition, Encoding, Mark
from providergen.spec.leniency import mapping, sequence

if TYPE_CHECKING:
    from providergen.lint.validation import Violation

_JSON = (Encoding.JSON, Encoding.JSON_PATCH)
_EITHER = (Mark.READ_ONLY, Mark.WRITE_ONLY)


def _examples(spec: Inspection) -> Iterator[tuple[Any, Place, Definition, tuple[Mark, ...]]]:
    for operation in spec.api.operations:
        for body, absent in ((operation.request, _EITHER[:1]), (operation.response, _EITHER[1:])):
            if body and body.encoding in _JSON:
                yield from (
                    (v, at, body.schema.definition, absent) for v, at in body.stated_examples
                )
    for schema in spec.definitions:
        if schema.data.get("example") is not None:
            yield schema.data["example"], schema.place("example"), schema, _EITHER
        for index, value in enumerate(sequence(schema.data.get("examples"))):
            yield value, schema.place("examples", index), schema, _EITHER


def _shown(value: Any) -> str:
    if isinstance(value, dict):
        return "{...}"
    return "[...]" if isinstance(value, list) else literal(value)[:60]


def _breach(violations: list["Violation"]) -> str:
    """What the schema asks for, and what the values have."""
    schema, keyword = violations[0].schema, violations[0].keyword
    if keyword == "required":
        return f"requires {series(v.missing for v in violations)}"
    if keyword in ("oneOf", "anyOf"):
        return "has no variant that fits"
    if keyword == "additionalProperties":
        named = mapping(schema.data.get("properties"))
        return f"does not allow {series(k for v in violations for k in v.value if k not in named)}"
    values = series(_shown(violation.value) for violation in violations)
    if keyword == "enum":
        return f"has no {values} in its `enum`"
    return (
        f"has {quoted(f'{keyword}: {literal(schema.data.get(keyword))}')} and so rules out {values}"
    )


_WHICHEVER = "Correct whichever of the schema and the example the API does not follow."
_TYPES = {bool: "boolean", int: "number", float: "number", str: "string", list: "array"}


def _mistake(violations: list["Violation"], values: str) -> Cause | None:
    """The habit behind the violations of one keyword. `values` names what holds them."""
    schema, keyword = violations[0].schema, violations[0].keyword
    if all(violation.value is None for violation in violations):
        fix = "Allow null wherever the API uses it, and elsewhere leave the value out."
        return Cause(f"{values} have `null` where the schema does not allow it", fix)
    if keyword == "required":
        fix = "Shorten each `required` list to what is always there, or complete the values."
        return Cause(f"{values} leave out members that are required", fix)
    fix = "Correct the schemas if the API does that, and otherwise the values."
    if keyword == "enum":
        return Cause(f"{values} have values that the `enum` lacks", fix)
    given = {_TYPES.get(type(v.value), "object") for v in violations if v.value is not None}
    if keyword != "type":
        return None
    stated = schema.data.get("type")
    if given & {"object", "array"} or stated in ("object", "array"):
        return Cause(f"{values} have another structure than the schema", fix)
    if given == {"string"}:
        return Cause(f"{values} have strings where the schema has numbers or booleans", fix)
    return Cause(f"{values} have a {min(given)} where the schema has {quoted(stated)}", fix)


@rule(
    Severity.WARNING,
    Cost.INCONVENIENCE,
    "Examples break their schemas",
    "If the example is what the API really does, SDKs reject or cannot send real data. "
    "If not, users copy a call that fails.",
)
def invalid_example(spec: Inspection) -> Iterator[Problem]:
    """An example of a JSON request, of a successful response or of a schema does not fit that
    schema. All the examples that break one keyword count once, at the keyword. One example that
    alone breaks several, and one mistake made throughout, such as `null` where it is not allowed,
    are each one finding. `format` is not checked, and an example may fit more than one
    variant of a `oneOf`.

    ```yaml
    port: {type: integer, example: "443"}   # should be 443
    ```
    """
    found = [
        (violation, at)
        for value, at, schema, absent in _examples(spec)
        for violation in spec.validation.violations(value, schema, *absent)
    ]
    broken = grouped(found, lambda case: (case[0].schema, case[0].keyword))
    culprits = {key: {at for _, at in cases} for key, cases in broken.items()}
    alone = Counter(at for places in culprits.values() if len(places) == 1 for at in places)
    for (schema, keyword), cases in broken.items():
        name, count = label(schema.at), len(culprits[schema, keyword])
        violations, example = [violation for violation, _ in cases], cases[0][1]
        cause = _mistake(violations, "Examples")
        if count == 1 and alone[example] > 1:
            cause = Cause(f"The example {quoted(label(example))} breaks its schema", _WHICHEVER)
        examples = "An example breaks" if count == 1 else f"{count} examples break"
        yield Problem(
            schema.place(keyword),
            name,
            f"{examples} {quoted(name)}, which {_breach(violations)}.",
            _WHICHEVER,
            spec.described_by(schema),
            {label(at): at.child(*violation.path) for violation, at in reversed(cases)},
            cause=cause,
        )


@rule(
    Severity.ERROR,
    Cost.LATE_ERROR,
    "Defaults break their schemas",
    "SDKs send the default for users who set nothing, or fail to compile.",
)
def invalid_default(spec: Inspection) -> Iterator[Problem]:
    """A `default` does not fit the schema that has it.

    ```yaml
    tier: {type: string, enum: [basic, premium], default: Basic}   # should be basic
    ```
    """
    for schema in spec.definitions:
        value = schema.data.get("default")
        if value is None:
            continue
        if violations := spec.validation.violations(value, schema, *_EITHER):
            name = label(schema.at)
            yield Problem(
                schema.place("default"),
                name,
                f"The default of {quoted(name)} breaks a schema that {_breach(violations[:1])}.",
                "Correct the default, or remove it.",
                spec.described_by(schema),
                cause=_mistake(violations[:1], "Defaults"),
            )
