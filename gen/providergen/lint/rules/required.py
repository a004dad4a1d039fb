"""The `required` lists."""

from collections.abc import Iterator
from difflib import get_close_matches

from providergen.findings import Severity
from providergen.graph import Role
from providergen.infer.evidence import Question, Strength
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.lint import statements
from providergen.lint.inspection import Inspection, grouped, with_members
from providergen.lint.rule import Problem, rule
from providergen.lint.wording import label, quoted, series
from providergen.model import Flag
from providergen.naming import fold
from providergen.spec import Definition, Mark, Property, Schema
from providergen.spec.untidy import mapping, sequence, text

_EXAMPLES = 2


def _created(field: Field) -> Property:
    assert field.create
    return field.create


def _is_needed(field: Field) -> bool:
    """Required on evidence that an author can check, though the spec does not say so."""
    sent, parent = field.create, field.parent
    if not sent or not parent or sent.required or field.is_parameter:
        return False
    if field.flag is not Flag.REQUIRED:
        return False
    if field.answers[Question.NEED].strength in (
        Strength.CONFIG,
        Strength.TRAFFIC,
        Strength.WORDING,
    ):
        return True
    shown = parent.instances
    return len(holding(shown, field.key)) == len(shown) >= _EXAMPLES


def _is_shared(spec: Inspection, field: Field) -> bool:
    """Whether it is nested, and another resource, or an example, sends its schema without it."""
    optional = [use for use in spec.sent_as(_created(field).at) if use.flag is Flag.OPTIONAL]
    return not field.is_top and any(
        use.subject is not field.subject or (use.parent and use.parent.instances)
        for use in optional
    )


def _evidence(fields: list[Field]) -> str:
    shown = {e.at: e for f in fields if f.parent for e in f.parent.instances}.values()
    if len(shown) >= _EXAMPLES and all(len(holding(shown, f.key)) == len(shown) for f in fields):
        return "both examples send" if len(shown) == 2 else f"all {len(shown)} examples send"
    return "a create needs"


@rule(
    Severity.WARNING,
    "Requests do not list what they require",
    "Every field looks optional, so a call that lacks one passes SDKs and `terraform plan`, "
    "and fails only at the server.",
)
def missing_required_list(spec: Inspection) -> Iterator[Problem]:
    """An object in a create request has no `required` list, or one that leaves out a needed field.
    A field counts as needed if its flag is required and two or more examples all send it, or if
    the config, traffic or its description says so. Where responses share the schema, put the list
    at the request:

    ```yaml
    schema:
      allOf: [{$ref: "#/components/schemas/Router"}]
      required: [name, location]
    ```
    """
    needed = (f for f in spec.fields if _is_needed(f) and not _is_shared(spec, f))
    for schema, fields in grouped(needed, lambda f: _created(f).declared_in).items():
        members = {_created(field).name: _created(field) for field in fields}
        holders = list(dict.fromkeys(field.parent for field in fields if field.parent))
        # Once there is a list, whatever it leaves out is optional, so it must be complete.
        listed = [
            statements.required(spec, field, field.create)
            for holder in holders
            for field in holder.members
            if field.flag is Flag.REQUIRED and field.create and not field.create.required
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
        )


@rule(
    Severity.WARNING,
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
    for at, fields in grouped(needed, lambda field: _created(field).at).items():
        name, member = label(at), _created(fields[0])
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
            [statements.required(spec, field, _created(field)) for field in fields],
        )


def _listed(definition: Definition) -> dict[str, int]:
    names = enumerate(sequence(definition.data.get("required")))
    return {} if definition.synthetic else {text(name): index for index, name in names}


@rule(
    Severity.ERROR,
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
        if not (listed := _listed(definition)) or spec.graph.roles(definition) != {Role.REQUEST}:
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


def is_demanded(field: Field) -> bool:
    """Whether a create requires what the server surely sets."""
    sent = field.create
    if not field.is_top or field.is_settable or not sent or not sent.required:
        return False
    is_sure = field.answers[Question.SETTER].strength > Strength.HINT
    return is_sure and not sent.marked(Mark.READ_ONLY)


@rule(
    Severity.WARNING,
    "Creates require what the server assigns",
    "SDKs make users invent a value, which the server ignores or refuses.",
)
def required_server_field(spec: Inspection) -> Iterator[Problem]:
    """A create's body is a schema that responses use too, and its `required` list has a field that
    the server sets, such as the id. Only `readOnly` lifts that for requests.

    ```yaml
    required: [uuid, purpose]
    properties:
      uuid: {type: string, readOnly: true}   # add readOnly
    ```
    """
    demanded = filter(is_demanded, spec.fields)
    for at, fields in grouped(demanded, lambda field: _created(field).at).items():
        member = _created(fields[0])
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
        )
