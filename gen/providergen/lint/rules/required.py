"""Fields that a create needs, and that no `required` list names."""

from collections.abc import Iterator

from providergen.document.labels import label
from providergen.findings import Severity
from providergen.infer.evidence import Question, Strength
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.lint import statements
from providergen.lint.inspection import Inspection, created, grouped, with_members
from providergen.lint.proof import proof_of
from providergen.lint.rule import Cost, Problem, rule
from providergen.model import Flag
from providergen.observations.records import Fact
from providergen.report.quoting import quoted, series

_EXAMPLES = 2
_CLAIMANTS = {
    Strength.TRAFFIC: "the server's answers",
    Strength.WORDING: "the spec's descriptions",
    Strength.CONFIG: "a provider's config",
}


def _is_needed(field: Field) -> bool:
    """Required on evidence that an author can check, though the spec does not say so."""
    sent, parent = field.create, field.parent
    if not sent or not parent or sent.required or field.is_parameter:
        return False
    if field.flag is not Flag.REQUIRED:
        return False
    strength, shown = field.answers[Question.NEED].strength, parent.instances
    if strength is Strength.TRAFFIC:
        return True
    # Short of the server's own refusal, nothing outweighs an example that does without it.
    return not _is_omitted(field) and (strength in _CLAIMANTS or len(shown) >= _EXAMPLES)


def _is_omitted(field: Field) -> bool:
    shown = field.parent.instances if field.parent else []
    return len(holding(shown, field.key)) < len(shown)


def _is_shared(spec: Inspection, field: Field) -> bool:
    """Whether it is nested, and another resource, or an example, sends its schema without it."""
    optional = [use for use in spec.sent_as(created(field).at) if use.flag is Flag.OPTIONAL]
    return not field.is_top and any(
        use.subject is not field.subject or (use.parent and use.parent.instances)
        for use in optional
    )


def _evidence(fields: list[Field]) -> str:
    shown = {e.at: e for f in fields if f.parent for e in f.parent.instances}.values()
    if len(shown) >= _EXAMPLES and all(len(holding(shown, f.key)) == len(shown) for f in fields):
        return "both examples send" if len(shown) == 2 else f"all {len(shown)} examples send"
    strengths = {field.answers[Question.NEED].strength for field in fields}
    claimants = [claimant for strength, claimant in _CLAIMANTS.items() if strength in strengths]
    claimants += ["its examples"] if strengths - _CLAIMANTS.keys() else []
    return f"according to {' and '.join(claimants)} a create needs"


@rule(
    Severity.WARNING,
    Cost.LATE_ERROR,
    "Requests do not list what they require",
    "Every field looks optional, so a call that lacks one passes SDKs and `terraform plan`, "
    "and fails only at the server.",
)
def missing_required_list(spec: Inspection) -> Iterator[Problem]:
    """An object in a create request has no `required` list, or one that leaves out a needed field.
    A field counts as needed if its flag is required and two or more examples all send it, or if
    the config, traffic or its description says so. Only traffic outweighs an example that omits
    it. Where responses share the schema, put the list
    at the request:

    ```yaml
    schema:
      allOf: [{$ref: "#/components/schemas/Router"}]
      required: [name, location]
    ```
    """
    needed = (f for f in spec.fields if _is_needed(f) and not _is_shared(spec, f))
    for schema, fields in grouped(needed, lambda f: created(f).declared_in).items():
        members = {created(field).name: created(field) for field in fields}
        holders = list(dict.fromkeys(field.parent for field in fields if field.parent))
        # Once there is a list, whatever it leaves out is optional, so it must be complete.
        listed = [
            statements.required(spec, field, field.create)
            for holder in holders
            for field in holder.members
            if field.flag is Flag.REQUIRED and field.create and not field.create.required
            if _is_needed(field) or not _is_omitted(field)
        ]
        name, has_list = label(schema.at), any(f.holder and f.holder.lists_required for f in fields)
        lack = "an incomplete `required` list" if has_list else "no `required` list"
        where = "to it"
        if any(statement.on is not schema or statement.obstacle for statement in listed):
            where = "where the create refers to it, since the schema has other uses"
        yield Problem(
            schema.at,
            name,
            f"{quoted(name)} has {lack}, yet {_evidence(fields)} {series(members)}.",
            f"Add {quoted('required: [' + ', '.join(members) + ']')} {where}.",
            with_members(fields)
            + [m for holder in holders for m in holder.members if m.is_settable],
            {key: member.at for key, member in members.items()},
            listed,
            proof=proof_of(fields, Fact.REQUIRED),
        )


@rule(
    Severity.WARNING,
    Cost.LATE_ERROR,
    "Shared schemas hide what one request requires",
    "The field looks optional everywhere, so users learn that a create needs it only when the "
    "server refuses.",
)
def required_in_some_uses(spec: Inspection) -> Iterator[Problem]:
    """One create needs a field of a nested schema, and other requests that share the schema do
    not, so the schema itself cannot require it.

    ```yaml
    account:
      allOf: [{$ref: "#/components/schemas/Account"}]
      required: [accountNumber]   # only here
    ```
    """
    needed = (f for f in spec.fields if _is_needed(f) and _is_shared(spec, f))
    for at, fields in grouped(needed, lambda field: created(field).at).items():
        name, member = label(at), created(fields[0])
        sites = {label(f.holder.at): f.holder.at for f in fields if f.holder}
        creates = series(field.subject.lifecycle.create for field in fields)
        yield Problem(
            at,
            name,
            f"{quoted(name)} is optional in the schema, yet in {creates} {_evidence(fields)} it.",
            f"At {series(sites)}, wrap the `$ref` in `allOf` and add "
            f"{quoted(f'required: [{member.name}]')}.",
            with_members(fields),
            sites,
            [statements.required(spec, field, created(field)) for field in fields],
            proof=proof_of(fields, Fact.REQUIRED),
        )
