"""Uploads"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.infer.uploads import file_evidence


@rule(Question.SETTER)
def uploaded_file(field: Field) -> Evidence | None:
    """A binary part of a multipart form, or a body that is only bytes, is an upload."""
    at = file_evidence(field, "create") or file_evidence(field, "update")
    if at and field.sent and not field.read_only_in(field.sent):
        return Evidence(Claim.USER_SETS, Strength.STATED, at, "It is sent as a file.")
    return None


@rule(Question.NEED)
def only_a_file(field: Field) -> Evidence | None:
    """The create's form holds one file and nothing else, so without it there is nothing to send."""
    at, holder = file_evidence(field, "create"), field.holder
    if at and holder and len(holder.properties) == 1:
        return Evidence(Claim.REQUIRED, Strength.STRUCTURE, at, "The create takes only this file.")
    return None


@rule(Question.CHANGE)
def file_only_in_create(field: Field) -> Evidence | None:
    """The create takes a file and the update does not, so only a new object can have another."""
    at = file_evidence(field, "create")
    if at and not file_evidence(field, "update"):
        return Evidence(Claim.REPLACES, Strength.STATED, at, "Only the create takes the file.")
    return None
