"""Which operations carry the field"""

from providergen.document import Place
from providergen.graph.payloads import is_group_name
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.infer.rules.later_inputs import may_be_patched, set_later
from providergen.infer.rules.names import (
    is_free_text,
    is_named_like_an_id,
    is_server_owned,
    repeated_identifier,
    time_of_last_event,
)
from providergen.naming import fold, snake
from providergen.spec import Mark
from providergen.spec.properties import SchemaVariant
from providergen.vocabulary.fields import SELF_LINK_FIELDS


def read_only_sibling(field: Field) -> Place | None:
    """A link does not count: it is marked by habit, even in specs that mark nothing else."""
    members = field.holder.read_only_members if field.holder else ()
    others = [member for member in members if snake(member.name) not in SELF_LINK_FIELDS]
    marks = (member.marked(Mark.READ_ONLY) for member in others)
    return next(filter(None, marks), None)


@rule(Question.SETTER)
def only_in_responses(field: Field) -> Evidence | None:
    """No request can carry the field, so the server sets it. That is a guess where the update is a
    JSON Patch that lists no paths."""
    if field.sent or field.is_parameter or set_later(field):
        return None
    if may_be_patched(field):
        message = "Only responses carry it, though the patch may take any path."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, field.at, message)
    message = "Only responses carry it." if field.sides else "The server supplies it."
    return Evidence(Claim.SERVER_SETS, Strength.STRUCTURE, field.at, message)


@rule(Question.SETTER)
def in_request_schema(field: Field) -> Evidence | None:
    """The field is in a schema that only requests use."""
    if not field.sent or field.is_dual_role:
        return None
    if time_of_last_event(field) or repeated_identifier(field):
        return None
    message = "A schema that only requests use declares it."
    return Evidence(Claim.USER_SETS, Strength.STRUCTURE, field.sent.at, message)


@rule(Question.SETTER)
def not_among_read_only(field: Field) -> Evidence | None:
    """A shared schema marks other members `readOnly`, and leaves this one unmarked."""
    if not field.is_dual_role or field.marked(Mark.READ_ONLY):
        return None
    if at := read_only_sibling(field):
        message = "Its schema marks other members read-only, and not this one."
        return Evidence(Claim.USER_SETS, Strength.CONVENTION, at, message)
    return None


@rule(Question.SETTER)
def required_in_shared_schema(field: Field) -> Evidence | None:
    """A shared schema requires the field. That is only a hint if servers usually set such a
    field."""
    sent, holder = field.sent, field.holder
    if not sent or not holder or not field.is_dual_role:
        return None
    if not sent.required and all(field.key not in variant.required for variant in holder.variants):
        return None
    at = sent.required or sent.at
    if is_server_owned(field) or (field.is_identifier and is_named_like_an_id(field)):
        message = "It is required, but in a schema that also describes responses."
        return Evidence(Claim.USER_SETS, Strength.HINT, at, message)
    return Evidence(Claim.USER_SETS, Strength.STRUCTURE, at, "What a request requires is an input.")


@rule(Question.SETTER)
def default_in_shared_schema(field: Field) -> Evidence | None:
    """The field has a default, which only an input needs."""
    if field.is_dual_role and field.sent and field.sent.schema.has_default:
        at = field.sent.schema.place_of("default")
        return Evidence(Claim.USER_SETS, Strength.CONVENTION, at, "Only inputs need a default.")
    return None


@rule(Question.NEED)
def update_only(field: Field) -> Evidence | None:
    """The create does not take the field, so a resource can exist without it."""
    if (field.is_for_update_alone and not field.is_parameter) or set_later(field):
        return Evidence(Claim.OPTIONAL, Strength.STRUCTURE, field.at, "Only an update takes it.")
    return None


@rule(Question.NEED)
def only_input(field: Field) -> Evidence | None:
    """The field is the only settable member of an object outside any collection."""
    holder = field.parent
    if not holder or field.is_top or field.is_in_collection or not field.shape.type.is_scalar:
        return None
    if [member for member in holder.members if member.is_settable] != [field]:
        return None
    if len(holder.members) == 1:
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, "It is its object's only member.")
    if holder.says(Question.NEED, Claim.REQUIRED):
        message = "It is the only member that users set of an object that they must give."
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, message)
    return None


@rule(Question.NEED)
def tag_of_a_union(field: Field) -> Evidence | None:
    """Every variant of a union gives the field a value of its own, so without it the server cannot
    tell which is meant."""
    allowed = [variant.values.get(field.key) for variant in _variants_holding(field)]
    if len(allowed) > 1 and all(allowed) and len(set(allowed)) == len(allowed):
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, "It says which variant is meant.")
    return None


def _variants_holding(field: Field) -> list[SchemaVariant]:
    return field.holder.variants if field.create and field.holder else []


@rule(Question.NEED)
def chosen_identifier(field: Field) -> Evidence | None:
    """The resource is addressed by a name that the create takes."""
    is_address = field.is_identifier and field.is_top and field.create is not None
    if is_address and not field.is_parameter and not is_named_like_an_id(field):
        message = "The resource is found by it, and servers seldom make up a name to be found by."
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, message)
    return None


@rule(Question.FILL)
def always_returned(field: Field) -> Evidence | None:
    """A request may omit a scalar that the response requires and does not allow to be null."""
    read, sent = field.sides.get("read"), field.sent
    if not read or not sent or not read.required or read.schema.is_nullable:
        return None
    if not field.shape.type.is_scalar or is_free_text(field):
        return None
    if read.marked(Mark.WRITE_ONLY) or "read" in field.shape.conflicts:
        return None
    message = "The request may omit it, yet the response always has it."
    return Evidence(Claim.SERVER_FILLS, Strength.STRUCTURE, read.required, message)


@rule(Question.FILL)
def repeats_a_parameter(field: Field) -> Evidence | None:
    """A group such as `metadata` has a field that is named like a parameter in the create's path,
    from which the server takes its value."""
    if len(field.ancestors) != 2 or not field.returned or not is_group_name(field.top.wire_name):
        return None
    for binding in field.subject.bindings:
        is_in_path = binding.parameter.location == "path" and "create" in binding.steps
        if is_in_path and fold(binding.name) == fold(field.wire_name):
            message = f'The server takes it from the parameter "{binding.parameter.name}".'
            return Evidence(Claim.SERVER_FILLS, Strength.CONVENTION, binding.parameter.at, message)
    return None


@rule(Question.FILL)
def identifier_is_filled(field: Field) -> Evidence | None:
    """Every resource has an identifier, so the server supplies one that the user omits."""
    if field.binding and field.binding.is_own and field.subject.lifecycle.create:
        message = "It identifies the resource, so it always has a value."
        return Evidence(Claim.SERVER_FILLS, Strength.STRUCTURE, field.binding.parameter.at, message)
    return None
