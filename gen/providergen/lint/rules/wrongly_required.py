"""Names in a `required` list that should not be there."""

from collections.abc import Iterator
from difflib import get_close_matches

from providergen.document.labels import label
from providergen.findings import Severity
from providergen.graph import Role
from providergen.infer.evidence import Question, Strength
from providergen.infer.fields import Field
from providergen.lint import statements
from providergen.lint.inspection import Inspection, created, grouped, with_members
from providergen.lint.proof import proof_of
from providergen.lint.rule import Cost, Problem, rule
from providergen.naming import ID_WORDS, fold, is_id
from providergen.observations.records import Fact
from providergen.report.quoting import quoted, series
from providergen.spec import Definition, Mark, Schema
from providergen.spec.leniency import mapping, sequence, text


def _listed(definition: Definition) -> dict[str, int]:
    names = enumerate(sequence(definition.data.get("required")))
    return {} if definition.synthetic else {text(name): index for index, name in names}


@rule(
    Severity.ERROR,
    Cost.LATE_ERROR,
    "`required` names a property that does not exist",
    "Validators reject every real object, or SDKs leave the intended field optional.",
)
def required_unknown_property(spec: Inspection) -> Iterator[Problem]:
    """A `required` list has a name that neither the schema nor any schema composed with it
    declares. It is usually a typo, or is left over from a rename; the finding gives the nearest
    property.

    ```yaml
    required: [isEnabled]   # should be enabled
    properties:
      enabled: {type: boolean}
    ```
    """
    for definition in spec.definitions:
        listed = _listed(definition)
        if listed.keys() <= mapping(definition.data.get("properties")).keys():
            continue
        family = {part for whole in spec.wholes(definition) for part in spec.parts(whole)}
        declared = {name for part in family for name in mapping(part.data.get("properties"))}
        is_map = any(Schema.of(part).element or Schema.of(part).broken for part in family)
        unknown = [name for name in listed if name not in declared]
        if not unknown or not declared or is_map:
            continue
        spare = {fold(name): name for name in sorted(declared - listed.keys())}
        meant = {n: get_close_matches(fold(n), spare, n=1, cutoff=0.75) for n in unknown}
        fixes = [f"Change {quoted(n)} to {quoted(spare[m[0]])}." for n, m in meant.items() if m]
        if rest := [name for name in unknown if not meant[name]]:
            fixes.append(f"Declare {series(rest)} under `properties`, or shorten the list.")
        places = {name: definition.place("required", listed[name]) for name in unknown}
        owner = label(definition.at)
        yield Problem(
            places[unknown[0]],
            owner,
            f"{quoted(owner)} requires {series(unknown)}, which it does not declare.",
            " ".join(fixes),
            spec.described_by(definition),
            places,
        )


@rule(
    Severity.ERROR,
    Cost.WRONG_RESULT,
    "Requests require fields that they may not send",
    "Some SDKs demand the field and others leave it out, so one kind cannot make the call.",
)
def required_read_only(spec: Inspection) -> Iterator[Problem]:
    """A schema that only requests use requires a property that is `readOnly`. In a schema that
    responses use too, the pair is sound: it means "always returned".

    ```yaml
    NewUser:
      required: [id]
      properties:
        id: {type: string, readOnly: true}   # remove one or the other
    ```
    """
    for definition in spec.definitions:
        listed = _listed(definition)
        if not listed or spec.graph.roles(definition) != {Role.REQUEST}:
            continue
        members = filter(None, map(Schema.of(definition).member, listed))
        if both := {member.name: member.at for member in members if member.marked(Mark.READ_ONLY)}:
            name = label(definition.at)
            yield Problem(
                definition.place("required"),
                name,
                f"Only requests use {quoted(name)}, yet it requires the read-only {series(both)}.",
                "Remove `readOnly` if callers send it, and otherwise remove it from the schema.",
                with_members(use for at in both.values() for use in spec.sent_as(at)),
                both,
            )


def may_refer(field: Field) -> bool:
    """Whether it may be how a request names another object: that object, or a nested id.

    Such an id is often `readOnly`, since the other object's own schema is reused. To mark it, or
    what holds it, would leave callers no way to send it. Only the config or traffic can tell.
    """
    if field.answers[Question.SETTER].strength >= Strength.TRAFFIC:
        return False
    if not field.members:
        return not field.is_top and is_id(field.wire_name)
    is_required = field.create is not None and field.create.required is not None
    has_id = any(member.wire_name.lower() in ID_WORDS for member in field.members)
    return is_required or has_id or field.reference is not None


def is_demanded(field: Field) -> bool:
    """Whether a create requires what the server surely sets."""
    sent = field.create
    if not field.is_top or field.is_settable or not sent or not sent.required:
        return False
    is_sure = field.answers[Question.SETTER].strength > Strength.HINT
    return is_sure and not sent.marked(Mark.READ_ONLY) and not may_refer(field)


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Creates require what the server assigns",
    "SDKs make users invent a value, which the server ignores or refuses.",
)
def required_server_field(spec: Inspection) -> Iterator[Problem]:
    """A create's body is a schema that responses use too, and its `required` list has a field that
    the server sets, such as the id. Only `readOnly` lifts that for requests. A required
    object is not reported, since it may refer to something else by a read-only id.

    ```yaml
    required: [uuid, purpose]
    properties:
      uuid: {type: string, readOnly: true}   # add readOnly
    ```
    """
    demanded = filter(is_demanded, spec.fields)
    for at, fields in grouped(demanded, lambda field: created(field).at).items():
        member = created(fields[0])
        mark = statements.read_only(spec, member, fields)
        creates = series(field.subject.lifecycle.create for field in fields)
        yield Problem(
            at,
            label(at),
            f"{creates} requires {quoted(label(at))}, which the server sets.",
            "Give the create a schema without it." if mark.obstacle else "Add `readOnly: true`.",
            with_members(fields),
            {"required": member.required or at},
            [mark],
            proof=proof_of(fields, Fact.OMITTED),
        )
