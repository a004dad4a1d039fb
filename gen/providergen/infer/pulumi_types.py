"""Which computed objects share one Pulumi type, named after their schema."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from providergen.infer.fields import Field
from providergen.model import Attribute, Resource, Type, walk
from providergen.naming import fold, pascal, snake
from providergen.spec import Kind


def shared_type(field: Field) -> str:
    """Empty where the type is named after the field's place."""
    settings = field.subject.context.config.settings.pulumi
    if not settings.shared_types or field.is_settable or not field.members:
        return ""
    if field.released:
        return field.released.pulumi_type
    # In CloudFormation, the schemas of two types may define one name in two ways.
    if field.subject.is_cloud_control or not _is_as_declared(field):
        return ""
    names = {schema.exact_name for schema in field.shape.objects.values()}
    name = names.pop() if len(names) == 1 else None
    # A tool has numbered a name such as `inline_response_200_3`, and may do so anew.
    return pascal(snake(name)) if name and not name[-1].isdigit() else ""


def _is_as_declared(field: Field) -> bool:
    """Whether the schema alone has decided the members, at every depth."""
    if any(len(schema.properties) != len(field.members) for schema in field.shape.objects.values()):
        return False
    for member in field.members:
        if member.override or _is_cut_short(member) or not _is_as_declared(member):
            return False
    return True


def _is_cut_short(field: Field) -> bool:
    """It is JSON here, and may be an object in another place."""
    schema = field.shape.schema
    kinds = schema.kind, (schema.element or schema).kind
    return field.shape.type is Type.JSON and Kind.OBJECT in kinds


def without_clashes(sections: Sequence[tuple[Resource, ...]]) -> list[tuple[Resource, ...]]:
    """Where the places of one type differ, those in the majority keep it."""
    owners = [owner for section in sections for owner in section]
    places = (a for owner in owners for _, a in walk(owner.attributes) if a.pulumi_type)
    forms: dict[str, object] = {}
    for form, _ in Counter(map(_form, places)).most_common():
        forms.setdefault(fold(form[0]), form)
    for owner in owners:
        # `User_Result_Plan_Result` would be both inside the shared type and at `user.result.plan`.
        if any(attribute.name == "result" for attribute in owner.attributes):
            forms.pop(fold(owner.name), None)
            forms.pop(f"get{fold(owner.name)}", None)

    def settled(attributes: tuple[Attribute, ...]) -> tuple[Attribute, ...]:
        found = []
        for attribute in attributes:
            if attribute.pulumi_type and forms.get(fold(attribute.pulumi_type)) != _form(attribute):
                attribute = replace(attribute, pulumi_type="")
            members = settled(attribute.attributes)
            is_same = all(a is b for a, b in zip(members, attribute.attributes, strict=True))
            found.append(attribute if is_same else replace(attribute, attributes=members))
        return tuple(found)

    return [
        tuple(replace(owner, attributes=settled(owner.attributes)) for owner in section)
        for section in sections
    ]


def _form(attribute: Attribute) -> tuple[str, tuple[object, ...]]:
    """What a program sees of an object's type."""
    members = tuple((m.pulumi_name, m.type_name, _form(m)) for m in attribute.attributes)
    return attribute.pulumi_type, members
