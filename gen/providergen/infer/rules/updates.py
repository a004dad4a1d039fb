"""What the update can change"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength, rule
from providergen.infer.fields import Field
from providergen.infer.patches import touching
from providergen.spec import Mark


@rule(Question.CHANGE)
def no_update(field: Field) -> Evidence | None:
    """The resource has no update operation."""
    lifecycle = field.subject.lifecycle
    if lifecycle.update:
        return None
    if at := field.subject.lacks_update_at:
        return Evidence(Claim.REPLACES, Strength.STATED, at, "The config says there is no update.")
    return Evidence(Claim.REPLACES, Strength.STRUCTURE, lifecycle.first.at, "There is no update.")


@rule(Question.CHANGE)
def addresses_the_resource(field: Field) -> Evidence | None:
    """With another value in the create's path, it is another resource."""
    slot = field.slot
    if slot and field.is_parameter and slot.parameter.location == "path":
        message = "It is part of the resource's address."
        return Evidence(Claim.REPLACES, Strength.STATED, slot.parameter.at, message)
    return None


@rule(Question.CHANGE)
def parameter_of_update(field: Field) -> Evidence | None:
    """A query or header parameter replaces if the create takes it and the update does not."""
    slot = field.slot
    if not slot or field.sent or slot.parameter.location == "path":
        return None
    if "create" in slot.steps and "update" not in slot.steps:
        message = "The create takes this parameter, and no update does."
        return Evidence(Claim.REPLACES, Strength.STRUCTURE, slot.parameter.at, message)
    message = "This parameter is not fixed at creation."
    return Evidence(Claim.UPDATES, Strength.STRUCTURE, slot.parameter.at, message)


@rule(Question.CHANGE)
def not_in_update(field: Field) -> Evidence | None:
    """The create takes the field and the update does not."""
    holder = field.parent.shape.objects.get("update") if field.parent else None
    if not holder or not field.create or field.is_in_collection:
        return None
    if field.update and not field.update.marked(Mark.READ_ONLY):
        return None
    return Evidence(Claim.REPLACES, Strength.STRUCTURE, holder.at, "The update does not take it.")


@rule(Question.CHANGE)
def in_update(field: Field) -> Evidence | None:
    """The update takes the field. That says less where it reuses another operation's schema."""
    update = field.update
    if not update or update.marked(Mark.READ_ONLY):
        return None
    if not field.create or field.create.at != update.at:
        return Evidence(Claim.UPDATES, Strength.STRUCTURE, update.at, "The update takes it.")
    message = "The update takes it, in a schema that the create uses too."
    return Evidence(Claim.UPDATES, Strength.CONVENTION, update.at, message)


@rule(Question.CHANGE)
def in_editable_collection(field: Field) -> Evidence | None:
    """Elements come and go, so a member of one changes as the whole collection does."""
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
    if patch and (at := touching(patch.shown, field.wire_path)):
        return Evidence(
            Claim.UPDATES, Strength.STRUCTURE, at, "An example of the patch changes it."
        )
    return None
