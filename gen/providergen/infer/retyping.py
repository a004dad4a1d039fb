"""The changes of type that a config may ask for."""

from providergen.infer.fields import Field
from providergen.infer.shapes import Shape
from providergen.model import Type
from providergen.spec import Kind


def retyped(field: Field) -> Shape:
    shape, wanted = field.shape, field.override.type if field.override else None
    if wanted is None or wanted is shape.type:
        return shape
    is_open = shape.type is Type.JSON
    if wanted is Type.JSON:
        return shape.as_json()
    if wanted.is_scalar and (shape.type.is_scalar or is_open):
        return Shape(shape.schema, wanted, read_from=shape.read_from)
    if {wanted, shape.type} == {Type.LIST, Type.SET}:
        return shape._replace(type=wanted)
    if wanted.is_collection and is_open and shape.schema.kind is not Kind.OBJECT:
        return Shape(shape.schema, wanted, (Type.STRING,))
    message = (
        f"{field.path} cannot change from {shape.type} to {wanted}. Anything can become json, a "
        "scalar another scalar, a list a set, and free-form json a scalar or a collection of "
        "strings."
    )
    raise field.config_error(message, "type")
