"""Grows a resource's fields level by level, so that the limits cut the deepest parts first."""

from collections import deque

from providergen import limits
from providergen.infer import overrides
from providergen.infer.decide import decide_rest, decide_setter
from providergen.infer.declared import declared_in
from providergen.infer.examples import holding
from providergen.infer.fields import Field
from providergen.infer.members import members_of, parameters_of
from providergen.infer.names import name_siblings
from providergen.infer.overrides import Directive
from providergen.infer.release.matching import match_fields
from providergen.infer.repeats import remember_members, repeat_key, repeated_members
from providergen.infer.retyping import retyped
from providergen.infer.shapes import Shape
from providergen.infer.uploads import is_upload
from providergen.model import Type
from providergen.naming import fold
from providergen.spec import Mark, Schema

_ANCESTORS_IN_ONE_CYCLE = 3


def grow(
    root: Field, given: list[Field], pending: list[Directive], reserved: frozenset[str]
) -> None:
    """`given` are top-level fields that no schema declares, such as a list's `items`."""
    waiting, count = deque([(root, pending)]), 0
    findings = root.subject.context.findings
    while waiting:
        holder, pending = waiting.popleft()
        is_root = holder is root
        if not is_root and holder.shape.objects and _is_past_limits(holder, count):
            message = "this part is too large or deep to spell out, so it is a JSON string."
            holder.warn("collapsed", message)
            holder.shape = holder.shape.as_json()
        key = None if pending else repeat_key(holder)
        repeated = repeated_members(holder, key)
        warnings, passed_down = len(findings), {}
        if repeated:
            holder.members = repeated
        else:
            members = members_of(holder)
            if is_root:
                members += given + parameters_of(root, members)
            members += list(declared_in(holder, members, pending)) if pending else []
            passed_down = _adopt(holder, members, pending, reserved if is_root else frozenset())
        count += len(holder.members)
        if count > limits.ATTRIBUTES:
            message = f"{root.subject.name} passes the limit of {limits.ATTRIBUTES:,} attributes."
            raise root.at.error("limit", message)
        undecided = [field for field in holder.members if not field.answers]
        for field in undecided:
            decide_setter(field)
            _settle_shape(field)
        for field in undecided:
            decide_rest(field)
            if field.shape.objects or field in passed_down:
                waiting.append((field, passed_down.get(field, [])))
        if key and not repeated and len(findings) == warnings:
            remember_members(holder, key)


def _adopt(
    holder: Field, members: list[Field], pending: list[Directive], reserved: frozenset[str]
) -> dict[Field, list[Directive]]:
    holder.members = members
    for field, released in match_fields(holder, members).items():
        field.released = released
    renamed = name_siblings(holder, reserved, overrides.names_given(pending))
    matches = overrides.apply(pending, holder, reserved)
    holder.members = sorted((f for f in members if f not in matches.ignored), key=lambda f: f.name)
    for field, wanted in renamed.items():
        if field not in matches.ignored and not (field.override and field.override.name):
            is_siblings = any(fold(wanted) == fold(other.name) for other in members)
            cause = "another attribute has" if is_siblings else "the last release has"
            cause = "Terraform reserves" if wanted in reserved else cause
            field.warn("renamed", f'renamed, because {cause} the name "{wanted}".')
    return matches.passed_down


def _is_past_limits(holder: Field, count: int) -> bool:
    size = max(len(schema.properties) for schema in holder.shape.objects.values())
    is_crowded = bool(holder.sides) and count + size > limits.NESTED_ATTRIBUTES
    return is_crowded or len(holder.ancestors) >= limits.ATTRIBUTE_DEPTH


def _settle_shape(field: Field) -> None:
    shape = field.shape
    if shape.objects and field.sides and (_is_detail_of_reference(field) or _closes_a_cycle(field)):
        field.shape = shape.as_json()
    if _was_released_as_json(field):
        field.shape = Shape(next(iter(field.sides.values())).schema, Type.JSON)
    if is_upload(field):
        # Of a list of files, one is sent.
        field.shape = Shape(shape.schema, Type.STRING)
    field.shape = retyped(field)
    if field.shape.objects and field.sides:
        _find_reference(field)
    if field.shape.type is Type.JSON and shape.schema.is_too_complex:
        field.warn("collapsed", "this union has too many variants, so it is a JSON string.")
    if field.shape.type is Type.JSON and shape.schema.unknown_type:
        at = shape.schema.unknown_type
        field.warn("unknown-type", "this type is not known, so it is a JSON string.", at)
    for step in field.shape.conflicts:
        if field.is_settable and step in ("read", "update"):
            effect = "it is not read back" if step == "read" else "check what an update sends"
            message = f"the {step} operation gives it a type that does not fit, so {effect}."
            field.warn("type-conflict", message, field.sides[step].at)


def _was_released_as_json(field: Field) -> bool:
    """Users of a union that was released as JSON have `jsonencode` round their values."""
    if (
        not field.released
        or field.released.type is not Type.JSON
        or not field.sides
        or field.binding
    ):
        return False
    declared = next(iter(field.sides.values())).schema
    is_plain = field.shape.innermost_type.is_scalar
    return is_plain and len((declared.element or declared).kinds) > 1


def _is_detail_of_reference(field: Field) -> bool:
    """A new path or example can change what counts as a reference, but not a released type."""
    holder = field.parent
    if holder is None or field.is_settable or (field.override and field.override.is_spelt_out):
        return False
    if field.released and (holder.reference or (holder.released and holder.released.reference)):
        return field.released.type is Type.JSON
    return holder.reference is not None


def _closes_a_cycle(field: Field) -> bool:
    step, schema = next(iter(field.shape.objects.items()))
    cycles_of = field.subject.context.graph.cycles
    cycles = cycles_of(schema)
    if not cycles:
        return False
    above = [outer for a in field.ancestors if (outer := a.shape.objects.get(step))]
    if any(schema.identity == outer.identity for outer in above):
        return True
    return sum(bool(cycles & cycles_of(outer)) for outer in above) >= _ANCESTORS_IN_ONE_CYCLE


def _find_reference(field: Field) -> None:
    schema = next(iter(field.shape.objects.values()))
    reference = field.subject.context.reference_in(schema, field.wire_name)
    if not reference or field.subject.is_cloud_control:
        return
    was_reference = field.released is not None and field.released.reference is not None
    if was_reference or not (field.sent and _creates_inline(field, schema, reference.identifier)):
        field.reference = reference
    elif _may_refer(field, schema, reference.identifier):
        field.may_refer_by = reference.identifier


def _may_refer(field: Field, schema: Schema, identifier: str) -> bool:
    """Whether users can give the read-only id. No example takes that from a released provider."""
    if all(member.name != identifier for member in schema.read_only_members):
        return False
    if any(a.wire_name == identifier and a.flag.is_settable for a in field.released_members):
        return True
    return field.is_dual_role and not field.instances and field.shape.type is Type.OBJECT


def _creates_inline(field: Field, schema: Schema, identifier: str) -> bool:
    """Whether a request describes something to create, not something to point at."""
    if not any(map(field.subject.context.serves_responses, schema.properties.values())):
        return True
    if field.instances:
        return not holding(field.instances, (identifier,))
    member = schema.member(identifier)
    if member is None or member.required or not member.marked(Mark.READ_ONLY):
        return False
    return len(schema.read_only_members) < len(schema.properties)
