"""The config"""

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.model import Flag

UNEXPLAINED = "The config says so."


def _flag(field: Field) -> Flag | None:
    return field.override.stated_flag if field.override else None


def _said(field: Field, claim: Claim) -> Evidence | None:
    if not field.override or not field.override_at:
        return None
    message = field.override.reason or UNEXPLAINED
    return Evidence(claim, Strength.CONFIG, field.override_at, message)


@rule(Question.SETTER)
def configured_setter(field: Field) -> Evidence | None:
    """An override's `flag` says who sets the field."""
    flag = _flag(field)
    if flag is Flag.COMPUTED and field.is_parameter and field.override_at:
        message = f"{field.path} cannot be computed: the API needs it as a parameter."
        raise field.override_at.error("config", message)
    return (
        _said(field, Claim.USER_SETS if flag.is_settable else Claim.SERVER_SETS) if flag else None
    )


@rule(Question.NEED)
def configured_need(field: Field) -> Evidence | None:
    """An override's `flag` says whether the field is required."""
    flag = _flag(field)
    return (
        _said(field, Claim.REQUIRED if flag is Flag.REQUIRED else Claim.OPTIONAL) if flag else None
    )


@rule(Question.FILL)
def configured_fill(field: Field) -> Evidence | None:
    """An override's `flag` chooses between optional and optional_computed."""
    flag = _flag(field)
    return (
        _said(field, Claim.SERVER_FILLS if flag.is_computed else Claim.SERVER_LEAVES)
        if flag
        else None
    )


@rule(Question.CHANGE)
def configured_replace(field: Field) -> Evidence | None:
    """An override has `replace`."""
    replace = field.override.replace if field.override else None
    return None if replace is None else _said(field, Claim.REPLACES if replace else Claim.UPDATES)


@rule(Question.SECRECY)
def configured_sensitive(field: Field) -> Evidence | None:
    """An override has `sensitive`."""
    sensitive = field.override.sensitive if field.override else None
    return None if sensitive is None else _said(field, Claim.SECRET if sensitive else Claim.PLAIN)
