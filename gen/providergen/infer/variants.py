"""The variants of a create's union, in terms of the attributes that users can set."""

from providergen import spec
from providergen.infer.checks import configured_enum
from providergen.infer.evidence import Question, Strength
from providergen.infer.fields import Field
from providergen.model import Flag, Type, Variant


def variants_of(holder: Field) -> tuple[Variant, ...]:
    schema = holder.shape.objects.get("create")
    if schema is None or not holder.is_settable:
        return ()
    if holder.override is not None and holder.override.check_variants is False:
        return ()
    inputs = [f for f in holder.members if f.is_settable and f.create and not f.is_parameter]
    variants = [_variant(variant, inputs) for variant in schema.variants]
    return () if any(_allows_all(v, inputs) for v in variants) else tuple(variants)


def _variant(variant: spec.SchemaVariant, inputs: list[Field]) -> Variant:
    strings = [f for f in inputs if f.shape.type is Type.STRING and f.key in variant.values]
    return Variant(
        name=variant.label,
        members=tuple(
            f.name for f in inputs if f.key in variant.members or f.flag is Flag.REQUIRED
        ),
        required=tuple(f.name for f in inputs if f.key in variant.required and not _is_excused(f)),
        values={
            f.name: (*variant.values[f.key], *_added_values(f))
            for f in strings
            if set(variant.values[f.key]) != set(f.shape.schema.enum) and configured_enum(f) != []
        },
    )


def _added_values(field: Field) -> list[str]:
    """Nothing says which variant takes a value that only the config lists, so any does."""
    listed = map(str, configured_enum(field) or ())
    return [value for value in listed if value not in field.shape.schema.enum]


def _is_excused(field: Field) -> bool:
    """Whether something stronger than one variant's `required` list has settled it."""
    is_configured = field.answers[Question.NEED].strength > Strength.STATED
    return field.flag is Flag.REQUIRED or is_configured or field.shape.schema.has_default


def _allows_all(variant: Variant, inputs: list[Field]) -> bool:
    return len(variant.members) == len(inputs) and not variant.required and not variant.values
