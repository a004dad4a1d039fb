"""What a plan can check about a settable value, and the default that it can send."""

from collections.abc import Sequence

from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field
from providergen.infer.patterns import go_pattern
from providergen.model import Checks, Flag, Type
from providergen.patterns import matches
from providergen.spec import Kind, Scalar, Schema
from providergen.spec.keywords import as_kind

_NONE = Checks()
_NEVER_EMPTY = frozenset(
    {"date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "time", "uri", "uuid"}
)
_KINDS = {Type.LIST: Kind.ARRAY, Type.SET: Kind.ARRAY, Type.MAP: Kind.MAP} | {
    type_: Kind(type_.value) for type_ in Type if type_.is_scalar
}


def checks_of(field: Field) -> tuple[Checks, Checks]:
    """Those of the value, and those of its elements."""
    shape = field.shape
    if not field.is_settable:
        return _NONE, _NONE
    # A response may allow values that a parameter does not, and the reverse.
    schema = field.binding.parameter.schema if field.binding and not field.sent else shape.schema
    element = schema.element if len(shape.elements) == 1 else None
    of_elements = _checks(field, element, shape.elements[0]) if element else _NONE
    stated = configured_enum(field)
    if stated is not None:
        listed = _stated_enum(field, stated)
        return (_checks(field, schema, shape.type), listed) if shape.elements else (listed, _NONE)
    switched = tuple(call.sets for call in field.calls if call.sets is not None)
    if switched and shape.type is Type.STRING and not field.sent:
        return Checks(enum=switched), _NONE  # No call gives it any of its other values.
    return _checks(field, schema, shape.type), of_elements


def configured_enum(field: Field) -> Sequence[Scalar] | None:
    """The config's values in place of the spec's. A subtree's `enum: []` drops every one in it."""
    own = field.override
    if own and own.enum is not None and not (own.subtree and field.members and not own.enum):
        return own.enum
    above = [holder.override for holder in field.ancestors if holder.override]
    if not any(override.subtree and override.enum == [] for override in above):
        return None
    schema = field.shape.schema
    has_enum = (schema.element or schema).enum and len(field.shape.elements) < 2
    return [] if has_enum and schema.kind is not Kind.BOOLEAN else None


def _stated_enum(field: Field, values: Sequence[Scalar]) -> Checks:
    types = (field.shape.type, *field.shape.elements)
    if len(types) > 2 or types[-1] not in (Type.STRING, Type.INTEGER, Type.NUMBER):
        message = f"enum is for strings and numbers, and {field.path} holds neither."
        raise field.config_error(message, "enum")
    typed = [as_kind(value, _KINDS[types[-1]]) for value in values]
    if None in typed:
        message = f'"{values[typed.index(None)]}" is not of type {types[-1]}.'
        raise field.config_error(message, "enum")
    return Checks(enum=tuple(value for value in typed if value is not None))


def _checks(field: Field, schema: Schema, type_: Type) -> Checks:
    if schema.kind is not _KINDS.get(type_) or type_ is Type.BOOLEAN:
        return _NONE
    if type_.is_scalar and schema.has_unusable_enum:
        message = f"the enum has values that are not of type {type_}, so it is not checked."
        field.warn("unusable-enum", message, schema.place_of("enum"))
    if type_.is_scalar and schema.enum:
        return Checks(enum=schema.enum)
    written = schema.pattern if type_ is Type.STRING else ""
    pattern = go_pattern(written) if written else ""
    if pattern is None:
        message = "Go cannot run this pattern, so it is not checked."
        field.warn("unusable-pattern", message, schema.place_of("pattern"))
    least, most = schema.bounds
    if least is not None and most is not None and least > most:
        field.warn("unusable-range", "the minimum is above the maximum, so neither is checked.")
        least = most = None
    return Checks(minimum=least, maximum=most, pattern=pattern or "")


def default_of(field: Field) -> Scalar | None:
    """A default is planned and sent whenever the value is unset, so it must always be valid."""
    create, parent = field.create, field.parent
    if field.flag is not Flag.OPTIONAL_COMPUTED or not create or not create.in_every_variant:
        return None
    schema = create.schema
    if not field.shape.type.is_scalar or schema.kind is not _KINDS[field.shape.type]:
        return None
    if not schema.has_default or (parent and parent.says(Question.FILL, Claim.SERVER_FILLS)):
        return None
    if schema.default is None or not _allows(schema, schema.default):
        message = "the default does not fit its own schema, so it is left to the server."
        field.warn("unusable-default", message, schema.place_of("default"))
        return None
    listed = field.override.enum if field.override else None
    return None if listed and schema.default not in listed else schema.default


def _allows(schema: Schema, value: Scalar) -> bool:
    if schema.enum:
        return value in schema.enum
    if value == "" and schema.format in _NEVER_EMPTY:
        return False
    if isinstance(value, str) and not matches(go_pattern(schema.pattern) or "", value):
        return False
    size, bounds = len(value) if isinstance(value, str) else value, schema.bounds
    too_small = bounds.least is not None and size < bounds.least
    return not too_small and (bounds.most is None or size <= bounds.most)
