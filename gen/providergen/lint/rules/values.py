"""Examples and defaults that their own schemas reject."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from providergen.document import Place
from providergen.document.labels import label
from providergen.findings import Severity
from providergen.lint.inspection import Inspection, grouped
from providergen.lint.rule import Problem, rule
from providergen.lint.wording import literal, quoted, series
from providergen.spec import Definition, Encoding, Mark
from providergen.spec.untidy import mapping, sequence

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


@rule(
    Severity.WARNING,
    "Examples break their schemas",
    "If the example is what the API really does, SDKs reject or cannot send real data. "
    "If not, users copy a call that fails.",
)
def invalid_example(spec: Inspection) -> Iterator[Problem]:
    """An example of a JSON request, of a successful response or of a schema does not fit that
    schema. All the examples that break one keyword make one finding, at the keyword. `format` is
    not checked, and an example may fit more than one variant of a `oneOf`.

    ```yaml
    port: {type: integer, example: "443"}   # should be 443
    ```
    """
    found = [
        (violation, at)
        for value, at, schema, absent in _examples(spec)
        for violation in spec.validation.violations(value, schema, *absent)
    ]
    for (schema, keyword), cases in grouped(found, lambda c: (c[0].schema, c[0].keyword)).items():
        name, count = label(schema.at), len({at for _, at in cases})
        examples = "An example breaks" if count == 1 else f"{count} examples break"
        yield Problem(
            schema.place(keyword),
            name,
            f"{examples} {quoted(name)}, which {_breach([violation for violation, _ in cases])}.",
            "Correct whichever of the schema and the example the API does not follow.",
            spec.described_by(schema),
            {label(at): at.child(*violation.path) for violation, at in reversed(cases)},
        )


@rule(
    Severity.ERROR,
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
        if (value := schema.data.get("default")) is None:
            continue
        if violations := spec.validation.violations(value, schema, *_EITHER):
            name = label(schema.at)
            yield Problem(
                schema.place("default"),
                name,
                f"The default of {quoted(name)} breaks a schema that {_breach(violations[:1])}.",
                "Correct the default, or remove it.",
                spec.described_by(schema),
            )
