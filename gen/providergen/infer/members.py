"""The fields of one object, gathered from every operation that carries it."""

from collections.abc import Mapping

from providergen.graph import ParameterBinding
from providergen.graph.payloads import is_group_name, same_sole_list
from providergen.infer.calls.offers import drop_from_top, drop_shown_marker
from providergen.infer.context import Subject
from providergen.infer.fields import Field
from providergen.infer.other_names import Declared, is_same_kind, join_with_outputs
from providergen.infer.shapes import Shape, shape_of
from providergen.model import Type
from providergen.naming import ID_WORDS, fold, snake
from providergen.spec import BrokenPart, Kind, Mark, Property, Schema

_STEPS = ("create", "update", "read", "reply")


def members_of(holder: Field) -> list[Field]:
    """Raises BrokenPart if a member that a create needs cannot be read."""
    declared: Declared = {}
    for step, schema in holder.shape.objects.items():
        for key, member in schema.properties.items():
            if _is_offered(member, step, holder.subject):
                declared.setdefault(key, {})[step] = member
    reply = holder.subject.lifecycle.reply if holder.parent is None else None
    if reply:
        for member in reply.handed_out:
            declared.setdefault(member.key, {})["reply"] = member
    _join_spellings(declared)
    if holder.parent is None:
        _join_synonyms(declared, holder.subject.noun)
        _join_sole_lists(declared, holder.shape.objects)
        _find_in_groups(declared)
        join_with_outputs(declared, holder)
        if holder.subject.lifecycle.create:
            drop_from_top(declared, holder.subject.lifecycle, holder.subject.field_calls)
    elif holder.marked_list:
        drop_shown_marker(declared, holder.marked_list.marker)
    if holder.subject.has_inputs_from_read:
        _take_from_read(declared, holder)
    fields = [field for key in sorted(declared) if (field := _field(holder, key, declared[key]))]
    first = next(iter(holder.shape.objects.values()), None)
    if first and first.element and holder.is_settable:
        message = "only the named members are offered, not those of additionalProperties."
        holder.warn("unrepresented", message, first.element.at)
    for binding in holder.subject.bindings:
        if binding.members and not _stands_alone(binding, holder.subject):
            _attach(binding, holder, fields)
    return fields


def _is_offered(member: Property, step: str, subject: Subject) -> bool:
    if not member.marks:
        return True
    is_response = step in ("read", "reply")
    if is_response and member.marked(Mark.WRITE_ONLY):
        return False
    if not member.marked(Mark.IGNORED) or (member.required and not is_response):
        return True
    return any(
        member.key == step_member.key
        for binding in subject.bindings
        for step_member in binding.members
    )


def _in_order(sides: dict[str, Property]) -> dict[str, Property]:
    return {step: sides[step] for step in _STEPS if step in sides}


def _attach(binding: ParameterBinding, holder: Field, fields: list[Field]) -> None:
    *above, last = binding.members
    if tuple(step for member in above for step in member.key) != holder.wire_path:
        return
    for field in fields:
        if not field.binding and any(side.key == last.key for side in field.sides.values()):
            field.binding = binding
            if not field.shape.type.is_scalar:
                field.shape = Shape(field.shape.schema, Type.STRING)


def parameters_of(root: Field, fields: list[Field]) -> list[Field]:
    """A field for each parameter that no constant and no field of a body fills."""
    subject, found = root.subject, []
    for binding in subject.bindings:
        is_nested = len(binding.members) > 1 and not _stands_alone(binding, subject)
        if (
            binding.constant is None
            and not is_nested
            and all(f.binding is not binding for f in fields)
        ):
            parameter = binding.parameter
            found.append(
                Field(
                    subject, root, (parameter.name,), parameter.at, _shape(binding), binding=binding
                )
            )
    return found


def _join_spellings(declared: Declared) -> None:
    """A form's `DisplayName` is the response's `display_name`, unless one body has both."""
    alike: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for key, sides in declared.items():
        name = key[-1]
        for member in reversed(sides.values()):
            name = member.schema.stated_name or name
        alike.setdefault((*map(fold, key[:-1]), fold(name)), []).append(key)
    for keys in (keys for keys in alike.values() if len(keys) > 1):
        sides = {step: member for key in keys for step, member in declared[key].items()}
        is_one_each = len(sides) == sum(len(declared[key]) for key in keys)
        if is_one_each and len({key[:-1] for key in keys}) == 1:
            for key in keys:
                del declared[key]
            ordered = _in_order(sides)
            # The model has no name of its own for a create's answer, so a response gives the key.
            declared[list(ordered.values())[-1].key] = ordered


def _join_synonyms(declared: Declared, noun: str) -> None:
    """A create's `project_name` or an update's `new_name` is the `name` of the other steps."""
    by_name = {snake(key[0]): key for key in declared if len(key) == 1}
    for name, key in by_name.items():
        plain = name.removeprefix("new_") if name != f"{noun}_name" else "name"
        if plain == name or plain not in by_name or by_name[plain] not in declared:
            continue
        mine, theirs = declared[key], declared[by_name[plain]]
        is_sent = mine.keys() <= ({"update"} if name.startswith("new_") else {"create", "update"})
        kinds = {member.schema.kind for member in (*mine.values(), *theirs.values())}
        if is_sent and not mine.keys() & theirs.keys() and kinds == {Kind.STRING}:
            both = declared.pop(key) | theirs
            declared[by_name[plain]] = _in_order(both)


def _join_sole_lists(declared: Declared, objects: Mapping[str, Schema]) -> None:
    if "create" not in objects or "read" not in objects:
        return
    both = same_sole_list(objects["create"], objects["read"])
    if both and both[0].key != both[1].key and declared.keys() >= {both[0].key, both[1].key}:
        sides = declared.pop(both[1].key) | declared[both[0].key]
        declared[both[0].key] = _in_order(sides)


def _find_in_groups(declared: Declared) -> None:
    """Requests may be flat, while the read has their fields in groups such as `metadata`."""
    unread = {key: sides for key, sides in declared.items() if sides.keys() <= {"create", "update"}}
    found: dict[tuple[str, ...], list[Property]] = {}
    for sides in declared.values():
        group = sides.get("read")
        if not group or "create" in sides or "update" in sides or not _is_group(group):
            continue
        for holder in (group, *_groups_within(group)):
            shown = holder.schema.by_fold
            grouped = {key: shown[fold(key[-1])][0] for key in unread if fold(key[-1]) in shown}
            # One name in common with an object such as `creator` may be chance.
            if len(grouped) > 1 or is_group_name(holder.name):
                for key, member in grouped.items():
                    found.setdefault(key, []).append(
                        member._replace(key=(*holder.key, *member.key))
                    )
    for key, (member, *rivals) in found.items():
        is_alike = all(is_same_kind(other.schema, member.schema) for other in unread[key].values())
        is_write_only = any(
            other.marked(Mark.WRITE_ONLY) for other in (member, *unread[key].values())
        )
        if is_alike and not rivals and not is_write_only:
            declared[key]["read"] = member


def _take_from_read(declared: Declared, holder: Field) -> None:
    """A response's `required` says what is always returned, and not what must be sent."""
    carriers = holder.sides if holder.parent else holder.subject.lifecycle.operations
    writes = [step for step in ("create", "update") if step in carriers]
    for key, sides in declared.items():
        if read := sides.get("read"):
            lacking = [step for step in writes if sides.get(step, read) == read]
            both = sides | dict.fromkeys(lacking, read._replace(required=None))
            declared[key] = _in_order(both)


def _groups_within(group: Property) -> list[Property]:
    inner = (m for m in group.schema.properties.values() if is_group_name(m.name) and _is_group(m))
    return [member._replace(key=(*group.key, *member.key)) for member in inner]


def _is_group(member: Property) -> bool:
    """An object with an id is another object."""
    is_object = member.schema.kind is Kind.OBJECT
    return is_object and all(name not in member.schema.by_fold for name in ID_WORDS)


def _field(holder: Field, key: tuple[str, ...], sides: dict[str, Property]) -> Field | None:
    first = next(iter(sides.values()))
    try:
        shape = holder.subject.context.shape_of(*[(s, m.schema) for s, m in sides.items()])
    except BrokenPart as broken:
        is_needed = "create" in sides and first.required and not first.marked(Mark.READ_ONLY)
        if is_needed and holder.parent is None:
            raise
        path = ".".join(filter(None, (holder.path, key[-1])))
        holder.subject.report(broken.finding("The attribute is left out."), path)
        return None
    return Field(holder.subject, holder, key, first.at, shape, sides)


def _stands_alone(binding: ParameterBinding, subject: Subject) -> bool:
    """What the user must give cannot be a member of something that the server sets."""
    return len(binding.members) > 1 and (not subject.lifecycle.create or "create" in binding.steps)


def _shape(binding: ParameterBinding) -> Shape:
    """A parameter travels as text, so a string can stand for any that has no one plain type."""
    schema = binding.parameter.schema
    try:
        shape = shape_of(("create", schema))
    except BrokenPart:
        return Shape(schema, Type.STRING)
    if shape.objects or schema.kind is Kind.MAP:
        return shape.as_json()
    return Shape(schema, Type.STRING) if shape.type is Type.JSON else shape
