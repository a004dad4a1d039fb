"""The config"""

from providergen.config import Override
from providergen.document import Place
from providergen.infer.evidence import UNEXPLAINED, Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.model import Flag


def _overrides(field: Field) -> list[tuple[Override, Place]]:
    """Its own, and then those above it that have `subtree`, the nearest first."""
    found = []
    for holder in (field, *field.ancestors):
        if holder.override_at and holder.override and (holder is field or holder.override.subtree):
            found.append((holder.override, holder.override_at))
    return found


def _said(override: Override, at: Place, claim: Claim) -> Evidence:
    return Evidence(claim, Strength.CONFIG, at, override.reason or UNEXPLAINED)


@rule(Question.SETTER)
def configured_setter(field: Field) -> Evidence | None:
    """An override's `flag` says who sets the field."""
    for override, at in _overrides(field):
        if flag := override.stated_flag:
            if flag is Flag.COMPUTED and field.is_parameter:
                message = f"{field.path} cannot be computed: the API needs it as a parameter."
                raise at.error("config", message)
            return _said(override, at, Claim.USER_SETS if flag.is_settable else Claim.SERVER_SETS)
    return None


@rule(Question.NEED)
def configured_need(field: Field) -> Evidence | None:
    """An override's `flag` says whether the field is required."""
    for override, at in _overrides(field):
        if flag := override.stated_flag:
            return _said(override, at, Claim.REQUIRED if flag is Flag.REQUIRED else Claim.OPTIONAL)
    return None


@rule(Question.FILL)
def configured_fill(field: Field) -> Evidence | None:
    """An override's `flag` chooses between optional and optional_computed."""
    for override, at in _overrides(field):
        if flag := override.stated_flag:
            claim = Claim.SERVER_FILLS if flag.is_computed else Claim.SERVER_LEAVES
            return _said(override, at, claim)
    return None


@rule(Question.CHANGE)
def configured_replace(field: Field) -> Evidence | None:
    """An override has `replace`."""
    for override, at in _overrides(field):
        if override.replace is not None:
            return _said(override, at, Claim.REPLACES if override.replace else Claim.UPDATES)
    return None


@rule(Question.SECRECY)
def configured_sensitive(field: Field) -> Evidence | None:
    """An override has `sensitive`."""
    for override, at in _overrides(field):
        if override.sensitive is not None:
            return _said(override, at, Claim.SECRET if override.sensitive else Claim.PLAIN)
    return None


@rule(Question.NEED)
def shared_list(field: Field) -> Evidence | None:
    """The config names a create that only changes this list in another object, so the resource is
    its elements."""
    if field.is_top and field.sides and field.wire_name == field.subject.lifecycle.shared_list:
        return Evidence(
            Claim.REQUIRED, Strength.STRUCTURE, field.at, "The resource is its elements."
        )
    return None
