"""Who sets a field, and whether it comes back."""

from collections.abc import Iterator

from providergen.document.labels import label
from providergen.findings import Severity
from providergen.infer.evidence import Claim, Question, Strength
from providergen.infer.examples import holding
from providergen.infer.fields import Field, descendants
from providergen.lint import statements
from providergen.lint.inspection import Inspection, grouped, with_members
from providergen.lint.proof import proof_of
from providergen.lint.rule import Cost, Problem, rule
from providergen.lint.rules.wrongly_required import is_demanded, may_refer
from providergen.naming import singular
from providergen.observations.records import Fact
from providergen.report.quoting import quoted, series
from providergen.spec import Mark, Property
from providergen.vocabulary.fields import FIELD_FILLER

_SWAGGER_WRITE_ONLY = "`x-ms-mutability: [create, update]` (Swagger 2 has no `writeOnly`)"


def _sent(field: Field) -> Property:
    assert field.sent
    return field.sent


def _is_unmarked_output(spec: Inspection, field: Field) -> bool:
    sent, parent = field.sent, field.parent
    if not sent or not parent or field.is_settable or not parent.is_settable or parent.reference:
        return False
    if not field.is_dual_role or sent.marked(Mark.READ_ONLY) or is_demanded(field):
        return False
    if field.members and all(member.marked(Mark.READ_ONLY) for member in field.members):
        return False
    if may_refer(field):
        return False
    # A guess about an object, or at only some of a schema's places, is as often a rare input.
    is_guess = field.answers[Question.SETTER].strength <= Strength.HINT
    uses = spec.sent_as(sent.at)
    if is_guess and (not field.shape.type.is_scalar or any(use.is_settable for use in uses)):
        return False
    # What is an input at another place, such as the id in a reference, is not the server's alone.
    setters = [use.answers[Question.SETTER] for use in uses]
    if any(a.claim is Claim.USER_SETS and a.strength > Strength.FALLBACK for a in setters):
        return False
    return not statements.is_sent_in_example(spec, sent)


def _who_says(outputs: list[Field], is_guess: bool) -> str:
    """The spec's authors have not seen the config, which may only repeat an older provider."""
    names = dict.fromkeys(_sent(field).name for field in outputs)
    unconfigured = (
        f for f in outputs if f.answers[Question.SETTER].strength is not Strength.CONFIG
    )
    inferred = dict.fromkeys(_sent(field).name for field in unconfigured)
    configured = [name for name in names if name not in inferred]
    if not inferred:
        return f"According to a provider's config the server sets {series(configured)}"
    said = f"The server {'seems to set' if is_guess else 'sets'} {series(inferred)}"
    if configured:
        said += f", and according to a provider's config also {series(configured)}"
    return said


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Schemas shared by requests and responses do not mark what the server sets",
    "SDKs offer the server's fields as inputs, and providers must guess which ones users set. "
    "A wrong guess gives endless diffs or needless replacements.",
)
def missing_read_only(spec: Inspection) -> Iterator[Problem]:
    """A schema serves both requests and responses, and has fields that the server sets but that
    are not `readOnly`. The evidence is that of the flags: the config, traffic, examples, wording
    and names. A field that any request is known to send is not reported, nor is one that may
    refer to another object.

    ```yaml
    Order:
      properties:
        purchaseOrder: {type: string}
        createdAt: {type: string, readOnly: true}   # add readOnly
    ```
    """
    outputs = (field for field in spec.fields if _is_unmarked_output(spec, field))
    for schema, fields in grouped(outputs, lambda f: _sent(f).declared_in).items():
        uses = grouped(fields, lambda field: _sent(field).at)
        members = [_sent(owned[0]) for owned in uses.values()]
        marks = [statements.read_only(spec, m, uses[m.at]) for m in members]
        in_doubt = [
            use
            for definition in schema.members().values()
            for use in spec.sent_as(definition.at)
            if use.answers[Question.SETTER].strength is Strength.FALLBACK
        ]
        name, names = label(schema.at), series(member.name for member in members)
        is_guess = all(mark.certainty == "guessed" for mark in marks)
        fix = f"Add `readOnly: true` to {names}"
        if any(mark.obstacle for mark in marks):
            fix = f"Other requests share it, so give creates a schema of their own without {names}"
        yield Problem(
            schema.at,
            name,
            f"{quoted(name)} serves requests and responses. {_who_says(fields, is_guess)}, "
            "and the schema does not say so.",
            f"{fix}.",
            [*with_members(fields), *in_doubt],
            {member.name: member.at for member in members},
            marks,
            proof=proof_of(fields, Fact.IGNORED),
        )


def _stems(field: Field) -> set[str]:
    return {singular(word) for word in (field.words if field.key else ())} - FIELD_FILLER


def _is_never_returned(spec: Inspection, field: Field) -> bool:
    parent = field.parent
    if not field.sent or not parent or field.returned or field.binding or not field.is_settable:
        return False
    if "read" not in parent.shape.objects or parent.reference or field.marked(Mark.WRITE_ONLY):
        return False
    if spec.context.serves_responses(field.sent) or holding(parent.shown, field.key):
        return False
    if any(use.returned for use in spec.sent_as(field.sent.at)):
        return False
    stored, reply = field.subject.lifecycle.stored, parent.shape.objects["read"]
    if (stored and stored.array) or reply.element:
        return False
    # `team_id` comes back as `team`, and `email` inside `owner`: renamed or moved, but returned.
    root, stems = field.ancestors[-1], _stems(field)
    outputs = (other for other in descendants(root) if other.returned and not other.sent)
    if any(other.returned and other.key == field.key for other in descendants(root)):
        return False
    if stems <= set(field.subject.lifecycle.noun.split("_")):
        return False
    return not any(
        _stems(other) == stems
        or (other.parent and _stems(other) | _stems(other.parent) == stems)
        or (
            other.parent is parent
            and _stems(other)
            and (stems < _stems(other) or stems > _stems(other))
        )
        for other in outputs
    )


@rule(
    Severity.NOTE,
    Cost.INCONVENIENCE,
    "Fields are accepted but never returned",
    "Nobody can tell an input that is not stored from one that the response's schema forgot. "
    "Providers cannot see it drift, and an import loses it.",
)
def missing_write_only(spec: Inspection) -> Iterator[Problem]:
    """A create or update takes a field that the resource's responses lack, and it is not
    `writeOnly`. A field that comes back under a similar name, or elsewhere in the response, is not
    reported.

    ```yaml
    initialPassword: {type: string, writeOnly: true}   # add writeOnly
    ```
    """
    inputs = (field for field in spec.fields if _is_never_returned(spec, field))
    for schema, fields in grouped(inputs, lambda f: _sent(f).declared_in).items():
        members = {_sent(field).name: _sent(field) for field in fields}
        name, read = label(schema.at), fields[0].subject.lifecycle.read
        mark = _SWAGGER_WRITE_ONLY if spec.is_swagger else "`writeOnly: true`"
        yield Problem(
            schema.at,
            name,
            f"{quoted(name)} takes {series(members)}, which {quoted(read)} does not return.",
            f"Add to the response what the server does return, and {mark} to the rest.",
            with_members(fields),
            {key: member.at for key, member in members.items()},
            [statements.write_only(spec, member) for member in members.values()],
        )
