"""Where recorded responses depart from the spec."""

from collections.abc import Iterable, Iterator

from providergen.document.labels import label
from providergen.findings import Severity
from providergen.lint.inspection import Inspection, grouped
from providergen.lint.rule import Cost, Problem, rule
from providergen.observations.records import Departure, Experiment
from providergen.report.quoting import quoted, series
from providergen.spec import Kind, Schema


def _innermost(schema: Schema) -> Schema:
    """A wire path has no steps for lists and maps."""
    seen = set()
    while schema.kind in (Kind.ARRAY, Kind.MAP) and schema.element and schema not in seen:
        seen.add(schema)
        schema = schema.element
    return schema


def _descend(schema: Schema, path: tuple[str, ...]) -> tuple[Schema, tuple[str, ...]]:
    """The last schema along the path, and the steps that it does not declare."""
    members = _innermost(schema).properties.values() if path else ()
    member = next((m for m in members if m.key == path[: len(m.key)]), None)
    return _descend(member.schema, path[len(member.key) :]) if member else (schema, path)


def _recorded(operations: Iterable[str]) -> list[str]:
    return [str(Experiment("recording", tuple(dict.fromkeys(operations)), {}))]


def _departures(
    spec: Inspection, wanted: Departure
) -> Iterator[tuple[Schema, tuple[str, ...], str]]:
    observed = spec.context.observations
    if not observed:
        return
    responses = {str(op): op.response.schema for op in spec.api.operations if op.response}
    for mismatch in observed.mismatches():
        if mismatch.departure is wanted and mismatch.operation in responses:
            schema, rest = _descend(responses[mismatch.operation], mismatch.path)
            # Once the spec declares the field, an older recording has nothing to add.
            if bool(rest) == (wanted is Departure.UNDECLARED) and not schema.broken:
                yield schema, rest, mismatch.operation


@rule(
    Severity.WARNING,
    Cost.INCONVENIENCE,
    "The API returns fields that the spec lacks",
    "SDKs and providers drop them, so users cannot reach the data.",
)
def undocumented_field(spec: Inspection) -> Iterator[Problem]:
    """A recorded response had a field that its schema does not declare. This needs `observations`
    in the config."""
    cases = [
        (_innermost(s), ".".join(rest), op)
        for s, rest, op in _departures(spec, Departure.UNDECLARED)
    ]
    homes = grouped(cases, lambda c: min(c[0].identity, key=repr, default=c[0].definition))
    for home, found in homes.items():
        name, names = label(home.at), [case[1] for case in found]
        yield Problem(
            home.at,
            name,
            f"{quoted(name)} lacks {series(names)}, seen in the response of "
            f"{series(case[2] for case in found)}.",
            "Declare each under `properties`, or stop returning it.",
            spec.described_by(home),
            dict.fromkeys(names, home.at),
            proof=_recorded(case[2] for case in found),
        )


_VALUES = {
    Departure.OUTSIDE_ENUM: ("enum", "a value outside its `enum`", "Add the missing values."),
    Departure.WRONG_TYPE: ("type", "a value of another type", "Correct its `type`, or allow null."),
}


@rule(
    Severity.ERROR,
    Cost.LATE_ERROR,
    "The API returns values that the spec rules out",
    "Strict SDKs fail to decode the whole response.",
)
def undocumented_value(spec: Inspection) -> Iterator[Problem]:
    """A recorded response had a value outside the field's `enum`, or of another type. This needs
    `observations` in the config, which hold no values, so the finding names only the field."""
    for departure, (keyword, what, fix) in _VALUES.items():
        cases = [
            (_innermost(s).place_of(keyword), s, op) for s, _, op in _departures(spec, departure)
        ]
        for at, found in grouped(cases, lambda case: case[0]).items():
            name, operations = label(at), series(case[2] for case in found)
            message = f"{quoted(name)} had {what} in the response of {operations}."
            affected = [f for _, schema, _ in found for f in spec.described_by(schema.definition)]
            yield Problem(at, name, message, fix, affected, proof=_recorded(c[2] for c in found))
