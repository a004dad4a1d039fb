"""Fields that only responses declare, and that a later request can set"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.patches import reaching, touching
from providergen.infer.rulebook import rule
from providergen.infer.rules.names import is_free_text, is_server_owned, is_status
from providergen.infer.side_updates import value_taken
from providergen.spec import Kind, Mark
from providergen.vocabulary.descriptions import SAYS_READ_ONLY


def _is_only_read(field: Field) -> bool:
    if field.sent or field.binding or "read" not in field.sides or field.marked(Mark.READ_ONLY):
        return False
    return not is_server_owned(field) and not SAYS_READ_ONLY.search(field.description)


def _is_candidate(field: Field) -> bool:
    """Where a request declares the object around it, leaving the field out was deliberate."""
    return _is_only_read(field) and not field.top.sent


@rule(Question.SETTER)
def in_side_update(field: Field) -> Evidence | None:
    """An operation such as `PUT .../owner` takes the field and needs no other. A status stays
    computed."""
    if not _is_candidate(field) or not field.side_update or field.top.calls or is_status(field):
        return None
    operation, at = field.side_update
    taken = value_taken(operation, field.top.wire_name)
    if not taken or taken.kind is not field.top.shape.schema.kind:
        return None
    holder = taken.element or taken
    if not field.is_top and field.wire_path[1:2] not in holder.properties:
        return None
    return Evidence(Claim.USER_SETS, Strength.HINT, at, f"{operation} takes it.")


@rule(Question.SETTER)
def changed_by_other_calls(field: Field) -> Evidence | None:
    """Two actions switch the field, or calls add to the list and remove from it."""
    if field.sent or not field.calls:
        return None
    return Evidence(Claim.USER_SETS, Strength.HINT, field.calls[0].at, field.calls[0].why)


@rule(Question.SETTER)
def in_free_form_update(field: Field) -> Evidence | None:
    """The update takes an object with no listed fields. Ids, timestamps, links and statuses stay
    computed."""
    update = field.subject.lifecycle.update
    if not update or not update.request or not _is_candidate(field) or is_status(field):
        return None
    body = update.request.schema
    if field.subject.patch or body.kind not in (Kind.ANY, Kind.MAP):
        return None
    if body.broken or not body.kinds <= {Kind.ANY, Kind.OBJECT}:
        return None
    message = "The update takes any field, so it may take this one."
    return Evidence(Claim.USER_SETS, Strength.HINT, body.at, message)


@rule(Question.SETTER)
def in_json_patch(field: Field) -> Evidence | None:
    """A JSON Patch lists or shows the field's path. If it lists no paths, free text and the fields
    that its description names count too."""
    patch = field.subject.patch
    if not patch or not _is_only_read(field) or is_status(field):
        return None
    find = touching if _is_candidate(field) else reaching
    if at := find(patch.allowed or patch.shown, field.wire_path):
        return Evidence(Claim.USER_SETS, Strength.HINT, at, "The patch can change its path.")
    if not patch.allowed and (at := find(patch.named, field.wire_path)):
        return Evidence(Claim.USER_SETS, Strength.HINT, at, "The patch's description names it.")
    if not patch.allowed and field.is_top and is_free_text(field):
        message = "The patch takes any path, and users write text with this name."
        return Evidence(Claim.USER_SETS, Strength.HINT, patch.at, message)
    return None


def may_be_patched(field: Field) -> bool:
    """Whether a JSON Patch that lists no paths leaves it open that users can set the field."""
    patch = field.subject.patch
    is_open = patch is not None and not patch.allowed
    return is_open and _is_candidate(field) and not is_status(field)


def set_later(field: Field) -> Evidence | None:
    if not field.subject.lifecycle.create:
        return None
    by_another_call = in_side_update(field) or changed_by_other_calls(field)
    return by_another_call or in_free_form_update(field) or in_json_patch(field)


@rule(Question.FILL)
def has_value_before_it_is_set(field: Field) -> Evidence | None:
    """The create does not take the field, so its first value is the server's."""
    if set_later(field):
        message = "The create does not take it, so the server gives it its first value."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, field.at, message)
    return None
