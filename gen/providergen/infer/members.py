"""The fields of one object, gathered from every operation that carries it."""

from providergen.graph import Slot
from providergen.infer.fields import Field, Subject
from providergen.infer.shapes import Shape, shape_of
from providergen.model import Type
from providergen.spec import BrokenPart, Kind, Mark, Property


def members_of(holder: Field) -> list[Field]:
    """Raises BrokenPart if a member that a create needs cannot be read."""
    declared: dict[tuple[str, ...], dict[str, Property]] = {}
    for step, schema in holder.shape.objects.items():
        for key, member in schema.properties.items():
            declared.setdefault(key, {})[step] = member
    fields = [field for key in sorted(declared) if (field := _field(holder, key, declared[key]))]
    first = next(iter(holder.shape.objects.values()), None)
    if first and first.element and holder.is_settable:
        message = "only the named members are offered, not those of additionalProperties."
        holder.warn("unrepresented", message, first.element.at)
    for field in fields:
        slots = (s for s in holder.subject.slots if _wire_path(s) == field.wire_path)
        if slot := next((s for s in slots if not _stands_alone(s, holder.subject)), None):
            field.slot = slot
            if not field.shape.type.is_scalar:
                field.shape = Shape(field.shape.schema, Type.STRING)
    return fields


def parameters_of(root: Field, fields: list[Field]) -> list[Field]:
    """A field for each parameter that no constant and no field of a body fills."""
    subject, found = root.subject, []
    for slot in subject.slots:
        is_nested = len(slot.members) > 1 and not _stands_alone(slot, subject)
        if slot.constant is None and not is_nested and all(f.slot is not slot for f in fields):
            parameter = slot.parameter
            found.append(
                Field(subject, root, (parameter.name,), parameter.at, _shape(slot), slot=slot)
            )
    return found


def _field(holder: Field, key: tuple[str, ...], sides: dict[str, Property]) -> Field | None:
    first = next(iter(sides.values()))
    try:
        shape = shape_of({step: member.schema for step, member in sides.items()})
    except BrokenPart as broken:
        is_needed = "create" in sides and first.required and not first.marked(Mark.READ_ONLY)
        if is_needed and holder.parent is None:
            raise
        path = ".".join(filter(None, (holder.path, key[-1])))
        holder.subject.report(broken.finding("The attribute is left out."), path)
        return None
    return Field(holder.subject, holder, key, first.at, shape, sides)


def _wire_path(slot: Slot) -> tuple[str, ...]:
    return tuple(step for member in slot.members for step in member.key)


def _stands_alone(slot: Slot, subject: Subject) -> bool:
    """What the user must give cannot be a member of something that the server sets."""
    return len(slot.members) > 1 and (not subject.lifecycle.create or "create" in slot.steps)


def _shape(slot: Slot) -> Shape:
    """A parameter travels as text, so a string can stand for any that has no one plain type."""
    schema = slot.parameter.schema
    try:
        shape = shape_of({"create": schema})
    except BrokenPart:
        return Shape(schema, Type.STRING)
    if shape.objects or schema.kind is Kind.MAP:
        return shape.as_json()
    return Shape(schema, Type.STRING) if shape.type is Type.JSON else shape
