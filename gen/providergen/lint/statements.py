"""The keywords that a spec lacks, and where each is safe to add.

A schema has uses besides the attribute that gave rise to a statement. It must hold for them all.
"""

from dataclasses import dataclass, replace

from providergen.document import dig
from providergen.graph import Role
from providergen.infer.evidence import UNEXPLAINED, Conclusion, Question
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.infer.patches import reaching
from providergen.lint.inspection import Inspection
from providergen.model import Certainty, Flag
from providergen.report.quoting import literal, quoted
from providergen.spec import Definition, Kind, Property, SpecOperation


@dataclass(frozen=True, eq=False)
class Statement:
    keyword: str
    on: Definition
    """The schema object that gains the keyword."""
    member: Property
    certainty: Certainty
    reason: str
    obstacle: str = ""
    """Why it cannot be written."""
    value: object = True


def _drawn_from(
    answers: list[Conclusion], keyword: str, on: Definition, member: Property
) -> Statement:
    best = max(answers, key=lambda answer: answer.strength)
    obstacle = "the dialect has no such keyword" if on.synthetic else ""
    # The spec's authors read this, and have not seen the config.
    reason, certainty = best.evidence[0].message, best.strength.certainty
    if reason == UNEXPLAINED:
        # It may only have been copied from an older provider, as `audit --adopt` does.
        reason, certainty = (
            "A provider's config has it so, and gives no reason.",
            Certainty.INFERRED,
        )
    return Statement(keyword, on, member, certainty, reason, obstacle)


def _address(field: Field) -> str:
    return quoted(f"{field.subject.name}.{field.path}")


def _senders(fields: list[Field]) -> set[SpecOperation | None]:
    return {f.subject.lifecycle.operations.get(step) for f in fields for step in f.sides}


def read_only(spec: Inspection, member: Property, owned: list[Field]) -> Statement:
    answers = [field.answers[Question.SETTER] for field in owned]
    statement = _drawn_from(answers, "readOnly", member.schema.definition, member)
    return replace(statement, obstacle=statement.obstacle or _why_not_read_only(spec, member))


def is_sent_in_example(spec: Inspection, member: Property) -> bool:
    pools = (spec.context.examples.sent(member.declared_in, as_body) for as_body in (True, False))
    return any(holding(pool, member.key) for pool in pools)


def _why_not_read_only(spec: Inspection, member: Property) -> str:
    uses = spec.sent_as(member.at)
    for use in uses:
        if use.is_settable or _patched(use):
            return f"{_address(use)} is an input"
    if is_sent_in_example(spec, member):
        return "an example of a request sends it"
    # Inside what the server sets it is never sent; inside a JSON string, nothing is known of it.
    holders = spec.reaching(member.declared_in)
    around = [f for f in spec.fields if f.sent and f.sent.schema.definition in holders]
    outputs = [field for field in around if not field.is_settable]
    opaque = [field for field in around if field.is_settable and not field.members]
    known = _senders(uses + outputs) - _senders(opaque)
    others = spec.operations_sending(member.declared_in) - known
    unknown = sorted(str(op) for op in others if not (op.request and op.request.stated_examples))
    return f"{quoted(unknown[0])} may need to send it" if unknown else ""


def _patched(field: Field) -> bool:
    """Whether a JSON Patch names this very field, and not just an object around it."""
    patch = field.subject.patch
    return bool(patch and reaching(patch.allowed | patch.shown, field.wire_path))


def create_only(fixed: list[Field], member: Property) -> Statement:
    answers = [f.answers.get(Question.CHANGE) or f.answers[Question.SETTER] for f in fixed]
    return _drawn_from(answers, "x-create-only", member.schema.definition, member)


def write_only(
    spec: Inspection, member: Property, reason: str = "Requests take it and no response has it."
) -> Statement:
    on = member.schema.definition
    obstacle = "Swagger 2.0 has no `writeOnly`" if spec.is_swagger or on.synthetic else ""
    return Statement("writeOnly", on, member, Certainty.INFERRED, reason, obstacle)


def password(field: Field, member: Property) -> Statement:
    on, known = member.schema.definition, member.schema.format
    statement = _drawn_from([field.answers[Question.SECRECY]], "format", on, member)
    obstacle = f"it has the format {quoted(known)}" if known else ""
    if member.schema.kind is not Kind.STRING:
        obstacle = "it is not a string there"
    return replace(statement, obstacle=statement.obstacle or obstacle, value="password")


def enum(
    spec: Inspection, member: Property, values: tuple[str | None, ...], phrase: str
) -> Statement:
    """On the schema whose description lists the values."""
    schema = member.schema
    described = schema.place_of("description")
    parts = (p for p in spec.parts(schema.definition) if p.place("description") == described)
    on = next(parts, schema.definition)
    pool = spec.context.examples
    sent = (e for as_body in (True, False) for e in pool.sent(member.declared_in, as_body))
    shown = [dig(e.value, member.key) for e in (*sent, *pool.returned(member.declared_in))]
    shown += [schema.default, *(value for value, _ in schema.examples)]
    other = next((value for value in shown if value is not None and value not in values), None)
    obstacle = "" if other is None else f"the spec also shows {quoted(literal(other))}"
    if on.synthetic:
        obstacle = "the dialect has no such keyword"
    reason = f"Its description says: {phrase}"
    return Statement("enum", on, member, Certainty.INFERRED, reason, obstacle, list(values))


def required(spec: Inspection, field: Field, member: Property) -> Statement:
    """On the schema that declares the field or, failing that, where the create refers to it."""
    answers = [field.answers[Question.NEED]]
    sites = [member.declared_in, *([field.holder.definition] if field.holder else [])]
    obstacles = {site: _why_not_required(spec, site, member) for site in sites}
    site = min(sites, key=lambda site: bool(obstacles[site]))
    statement = _drawn_from(answers, "required", site, member)
    return replace(statement, obstacle=statement.obstacle or obstacles[site], value=[member.name])


def _why_not_required(spec: Inspection, site: Definition, member: Property) -> str:
    if len(member.key) > 1 or not member.in_every_variant:
        return "only some forms of the request have it"
    if spec.graph.roles(site) != {Role.REQUEST}:
        return "responses share the schema, and may leave it out"
    holders = spec.described_by(site)
    uses = [use for use in spec.sent_as(member.at) if use.parent in holders]
    if loose := next((use for use in uses if use.flag is not Flag.REQUIRED), None):
        return f"{_address(loose)} is not required"
    # Not even a PUT: many take part of a body, and the evidence is about the create.
    creates = {use.subject.lifecycle.create for use in uses}
    others = sorted(map(str, spec.operations_sending(site) - creates))
    return f"{quoted(others[0])} may not need it" if others else ""
