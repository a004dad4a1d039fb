"""Attribute names that are legal, and distinct among siblings, in every target."""

from providergen.infer.fields import Field
from providergen.naming import camel, fold, numbered, snake

RESERVED = frozenset(
    {"connection", "count", "depends_on", "for_each", "lifecycle", "provider", "provisioner"}
)
RESERVED_IN_PROVIDER = RESERVED | {"alias", "locals", "source", "version"}


def name_siblings(
    holder: Field, reserved: frozenset[str], configured: set[str]
) -> dict[Field, str]:
    """Names its members. Returns those that could not have their own name, with the one they
    wanted. A released attribute keeps its name, and no other gets it. The config still gives the
    `configured` names itself, to fields that it finds by the names that they had before."""
    taken = {fold(a.name) for a in holder.released_members if a.name not in configured}
    wanted = {}
    for field in holder.members:
        if field.released and field.released.name not in configured:
            field.name = field.released.name
        else:
            wanted[field] = _own_name(field)
    # The `id` that a release added for imports.
    reserved |= {a.name for a in holder.released_members if a.wire_name is None}
    waiting = []
    for field in sorted(wanted, key=lambda f: _priority(f, wanted[f])):
        if wanted[field] in reserved or fold(wanted[field]) in taken:
            waiting.append(field)
        else:
            field.name = numbered(wanted[field], taken)
    for field in waiting:
        field.name = numbered(_second_choice(field, wanted[field], reserved), taken)
    return {field: wanted[field] for field in waiting}


def _own_name(field: Field) -> str:
    if field.binding and not field.sides:
        return field.binding.name
    for side in field.sides.values():
        if side.schema.stated_name:
            return snake(side.schema.stated_name)
    is_respelt = field.sent and fold(field.sent.name) == fold(field.wire_name)
    return snake(field.sent.name if field.sent and is_respelt else field.wire_name)


def _priority(field: Field, name: str) -> tuple[bool, bool, int, bool, tuple[str, ...]]:
    """The plain name goes to what users type most: a field that they send, spelt that way."""
    is_parameter = not field.sides and field.binding is not None
    is_typed = field.sent or field.is_parameter
    return is_parameter, not is_typed, len(field.key), field.wire_name != name, field.key


def _second_choice(field: Field, name: str, reserved: frozenset[str]) -> str:
    if name in reserved:
        return f"{snake(field.subject.name)}_{name}"
    if not field.sides:
        return f"{name}_parameter"
    return f"{snake(field.key[-2])}_{name}" if len(field.key) > 1 else name


def pulumi_names(fields: list[Field], is_resource_root: bool) -> dict[Field, str | None]:
    """Pulumi keeps `pulumi` for itself everywhere, and `id` and `urn` on a resource."""
    reserved = {"pulumi", "id", "urn"} if is_resource_root else {"pulumi"}
    taken = {fold(field.name) for field in fields}
    names: dict[Field, str | None] = {}
    for field in fields:
        kept = field.released.pulumi_name if field.released else None
        if fold(field.name) not in reserved:
            names[field] = camel(field.name)
        elif kept and fold(kept) not in taken and fold(kept) not in reserved:
            names[field] = kept
        elif field.name == "id" and _is_pulumis_id(field):
            names[field] = None
        else:
            names[field] = camel(numbered(f"{snake(field.subject.name)}_{field.name}", taken))
    return names


def _is_pulumis_id(field: Field) -> bool:
    in_path = [s for s in field.subject.bindings if s.parameter.location == "path"]
    return not field.is_settable and [s for s in in_path if s.constant is None] == [field.binding]
