"""How Terraform spells an object: as an attribute or a block, alone or in a collection of one."""

from providergen.infer.fields import Field
from providergen.model import Type


def is_block(field: Field) -> bool:
    if not field.shape.objects and not field.override:
        return False
    stated = field.override.block if field.override else None
    if stated is None:
        is_usual = field.subject.context.config.settings.terraform.blocks and field.is_settable
        return is_usual and not _obstacle(field)
    obstacle = _obstacle(field) if stated else None
    if obstacle:
        raise field.config_error(f"{field.path} cannot be a block: {obstacle}.", "block")
    return stated


def _obstacle(field: Field) -> str | None:
    if not field.shape.objects or field.shape.is_map:
        return f"it is of type {field.shape.type}, not an object or a list of objects"
    if field.parent and not field.is_top and not is_block(field.parent):
        return f"it is inside {field.parent.path}, which is not one. Override that too"
    return None


def wrapped_in(field: Field) -> Type | None:
    if not field.override or not field.override.wrapped_in:
        return None
    if field.shape.type is not Type.OBJECT:
        message = f"wrapped_in is for one object, and {field.path} is of type {field.shape.type}."
        raise field.config_error(message, "wrapped_in")
    return Type(field.override.wrapped_in)


def is_in_set(field: Field) -> bool:
    return any(Type.SET in (above.shape.type, wrapped_in(above)) for above in field.ancestors)
