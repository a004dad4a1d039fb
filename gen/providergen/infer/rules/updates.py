"""What the update can change"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.patches import touching
from providergen.infer.rulebook import rule
from providergen.infer.rules.names import is_named_like_an_id
from providergen.infer.rules.secrets import looks_secret
from providergen.infer.rules.structure import read_only_sibling
from providergen.naming import fold, words


@rule(Question.CHANGE)
def no_update(field: Field) -> Evidence | None:
    """The resource has no update operation."""
    lifecycle = field.subject.lifecycle
    if lifecycle.update or field.side_update or named_by_an_action(field):
        return None
    if at := field.subject.lacks_update_at:
        return Evidence(Claim.REPLACES, Strength.STATED, at, "The config says there is no update.")
    return Evidence(Claim.REPLACES, Strength.STRUCTURE, lifecycle.first.at, "There is no update.")


@rule(Question.CHANGE)
def addresses_the_resource(field: Field) -> Evidence | None:
    """The field is in the create's path, so another value means another resource."""
    binding = field.binding
    if binding and field.is_parameter and binding.parameter.location == "path":
        message = "It is part of the resource's address."
        return Evidence(Claim.REPLACES, Strength.STATED, binding.parameter.at, message)
    return None


@rule(Question.CHANGE)
def parameter_of_update(field: Field) -> Evidence | None:
    """A query or header parameter replaces if the create takes it and the update does not."""
    binding = field.binding
    if not binding or field.sent or binding.parameter.location == "path":
        return None
    if "create" in binding.steps and "update" not in binding.steps:
        message = "The create takes this parameter, and no update does."
        return Evidence(Claim.REPLACES, Strength.STRUCTURE, binding.parameter.at, message)
    message = "This parameter is not fixed at creation."
    return Evidence(Claim.UPDATES, Strength.STRUCTURE, binding.parameter.at, message)


@rule(Question.CHANGE)
def not_in_update(field: Field) -> Evidence | None:
    """The create takes the field and the update does not. For an object whose members the update
    may take separately, that is a guess."""
    holder = field.parent.shape.objects.get("update") if field.parent else None
    if not holder or not field.create or field.is_in_collection:
        return None
    if field.update and not field.read_only_in(field.update):
        return None
    if field.side_update or named_by_an_action(field) or creation_option(field):
        return None
    if loose := _member_updated_alone(field):
        message = f'The update does not take it, but takes "{loose.wire_name}" beside it.'
        return Evidence(Claim.REPLACES, Strength.HINT, loose.at, message)
    return Evidence(Claim.REPLACES, Strength.STRUCTURE, holder.at, "The update does not take it.")


def _member_updated_alone(field: Field) -> Field | None:
    inner = field.shape.objects.get("create")
    if not inner or not field.parent:
        return None
    names = {*inner.by_fold, *(fold(field.wire_name) + name for name in inner.by_fold)}
    siblings = (f for f in field.parent.members if f.is_for_update_alone and f.is_settable)
    return next((sibling for sibling in siblings if fold(sibling.wire_name) in names), None)


@rule(Question.CHANGE)
def in_update(field: Field) -> Evidence | None:
    """The update takes the field. That is weaker evidence if it reuses another operation's
    schema."""
    update = field.update
    if not update or field.read_only_in(update) or field.side_update:
        return None
    # An update of a union repeats the tag only to say which variant it is.
    if selects_the_variant(field):
        return None
    if not field.create or field.create.at != update.at:
        return Evidence(Claim.UPDATES, Strength.STRUCTURE, update.at, "The update takes it.")
    if field.is_dual_role and not read_only_sibling(field):
        message = "The update takes it, but in a schema that the create and responses use too."
        return Evidence(Claim.UPDATES, Strength.HINT, update.at, message)
    message = "The update takes it, in a schema that the create uses too."
    return Evidence(Claim.UPDATES, Strength.CONVENTION, update.at, message)


@rule(Question.CHANGE)
def side_update(field: Field) -> Evidence | None:
    """A further operation below the resource's path takes the field."""
    if found := field.side_update:
        calls = field.top.calls
        message = f"{found[0]} takes it, so a change need not replace the resource."
        message = calls[0].why if calls else message
        return Evidence(Claim.UPDATES, Strength.HINT, found[1], message, on_change="refuse")
    return None


@rule(Question.CHANGE)
def named_by_an_action(field: Field) -> Evidence | None:
    """An action such as `.../raise-priority` names the field, so the API can change it in place."""
    top, subject = field.top, field.subject
    if top.update or top.binding or subject.lacks_update_at or subject.patch or field.side_update:
        return None
    if found := subject.action_topics.get(fold(top.wire_name)):
        message = f"{found[0]} seems to change it, so a change is refused and destroys nothing."
        return Evidence(Claim.UPDATES, Strength.HINT, found[1], message, on_change="refuse")
    return None


@rule(Question.CHANGE)
def creation_option(field: Field) -> Evidence | None:
    """An optional scalar that only the create has is an option for the creation. Ids and secrets do
    not count."""
    lifecycle = field.subject.lifecycle
    if not field.is_top or not field.create or field.update or field.returned or field.binding:
        return None
    if not field.shape.type.is_scalar or is_named_like_an_id(field) or looks_secret(field):
        return None
    if lifecycle.updated and lifecycle.stored and not field.says(Question.NEED, Claim.REQUIRED):
        message = "Only the create knows it, so a later change is stored and not sent."
        return Evidence(Claim.UPDATES, Strength.HINT, field.at, message, on_change="store")
    return None


@rule(Question.CHANGE)
def identifier_is_fixed(field: Field) -> Evidence | None:
    """The field that addresses the resource is in the update only because a schema is reused."""
    if not field.create or not _addresses(field):
        return None
    if field.update and field.update.at == field.create.at:
        message = "It addresses the resource, and the update only reuses the create's schema."
        return Evidence(Claim.REPLACES, Strength.WORDING, field.at, message)
    return None


@rule(Question.CHANGE)
def in_editable_collection(field: Field) -> Evidence | None:
    """A member of a collection's element changes in the same way as the collection."""
    if field.is_in_collection and not field.update and field.subject.lifecycle.update:
        message = "It changes together with the collection that holds it."
        return Evidence(Claim.UPDATES, Strength.CONVENTION, field.at, message)
    return None


@rule(Question.CHANGE)
def patch_paths(field: Field) -> Evidence | None:
    """A JSON Patch lists the paths that it allows, in an enum."""
    patch = field.subject.patch
    if not patch or not patch.allowed or field.is_in_collection:
        return None
    if at := touching(patch.allowed, field.wire_path):
        return Evidence(Claim.UPDATES, Strength.STATED, at, "The patch allows its path.")
    at = next(iter(patch.allowed.values()))
    return Evidence(Claim.REPLACES, Strength.STRUCTURE, at, "The patch does not list its path.")


@rule(Question.CHANGE)
def patch_example(field: Field) -> Evidence | None:
    """An example of the JSON Patch changes the field."""
    patch = field.subject.patch
    at = touching(patch.shown, field.wire_path) if patch else None
    if at:
        return Evidence(
            Claim.UPDATES, Strength.STRUCTURE, at, "An example of the patch changes it."
        )
    return None


def _addresses(field: Field) -> bool:
    """It fills a path parameter or the read's scope, or may: `{name_or_id}`."""
    if field.binding:
        return field.binding.parameter.location == "path" or "read" in field.binding.steps
    own = (words(binding.parameter.name) for binding in field.subject.bindings if binding.is_own)
    return field.is_top and any("or" in parts and field.name in parts for parts in own)


@rule(Question.CHANGE)
def selects_the_variant(field: Field) -> Evidence | None:
    """The field selects a variant of the create's body, so a change needs a new resource."""
    variants = field.holder.variants if field.is_top and field.create and field.holder else []
    allowed = [variant.values.get(field.key) for variant in variants]
    if all(allowed) and len(set(allowed)) > 1:
        message = "It chooses what kind of resource is created."
        return Evidence(Claim.REPLACES, Strength.WORDING, field.at, message)
    return None
