"""Names and formats"""

import re

from providergen.infer.evidence import Claim, Evidence, Question, Strength, rule
from providergen.infer.fields import Field
from providergen.model import Type
from providergen.naming import snake
from providergen.spec import Kind, Mark

_EVENTS = "created|creation|create|updated|update|modified|modification|deleted|deletion|changed"
_BOOKKEEPING = re.compile(
    rf"(last_|date_|time_)?({_EVENTS})(_(at|on|by|time|date|timestamp)(_\w+)?)"
    r"|(last_|date_|time_)?(created|updated|modified)|creator(_\w+)?|change_?log"
    r"|href|self|self_(link|url)|links|etag|urn|arn|provisioning_(state|status)"
)
_OUTCOME = re.compile(r"(\w+_)?(status|errors?)|state|\w+s_count|(last|num|total)_\w+")
_SECRET = re.compile(
    r"(\w+_)?(password|passwd|passphrase|secret|secret_(access_)?key|private_key(_pem)?"
    r"|(access|api|auth|bearer|refresh|session)_token|api_?key|(pre_)?shared_key|psk)"
)
_MAYBE_SECRET = re.compile(
    r"(\w+_)?(token|secrets|credentials?|pass|pwd|connection_string|kubeconfig|auth_header"
    r"|encrypted_value|(access|auth|authentication|authorization|client|encryption|license"
    r"|master|signing)_key)"
)
_NOT_SECRET = re.compile(r"(\w+_)?(page|next|continuation|pagination|sync|idempotency)_token")


def _name(field: Field) -> str:
    return "_".join(field.words)


def is_server_owned(field: Field) -> bool:
    name = _name(field)
    is_own_id = field.is_top and name in ("id", "uuid", "guid", "uid")
    return is_own_id or bool(_BOOKKEEPING.fullmatch(name))


@rule(Question.SETTER)
def assigned_identifier(field: Field) -> Evidence | None:
    """The resource's own id, in a shared schema, is assigned by the server."""
    if not field.is_dual_role or not field.is_top or field.is_parameter:
        return None
    is_id = field.words[-1:] in (("id",), ("uuid",), ("guid",), ("uid",))
    if is_id and (field.is_identifier or len(field.words) == 1):
        message = "It is the resource's own id, in a schema that responses use too."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, field.at, message)
    return None


@rule(Question.SETTER)
def bookkeeping_name(field: Field) -> Evidence | None:
    """In a shared schema, timestamps, authors and links to itself belong to the server."""
    if (
        field.is_dual_role
        and field.shape.type is not Type.BOOLEAN
        and _BOOKKEEPING.fullmatch(_name(field))
    ):
        message = "Servers own fields with this name."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, field.at, message)
    return None


@rule(Question.SETTER)
def outcome_name(field: Field) -> Evidence | None:
    """In a shared schema, a status or a count usually reports what the server did."""
    if field.is_dual_role and _OUTCOME.fullmatch(_name(field)):
        message = "A field with this name usually reports what the server did."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, field.at, message)
    return None


@rule(Question.NEED)
def name_is_needed(field: Field) -> Evidence | None:
    """Where a create has no `required` list, the resource's name is usually needed."""
    if (
        field.is_top
        and field.create
        and _name(field) in ("name", f"{field.subject.lifecycle.noun}_name")
    ):
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, "Most APIs need a name.")
    return None


@rule(Question.SECRECY)
def secret_name(field: Field) -> Evidence | None:
    """Text that is named like a password, a token or a private key is a secret."""
    shape, name = field.shape, _name(field)
    holds_text = (shape.type, *shape.elements)[-1] in (Type.STRING, Type.JSON)
    if not holds_text or _NOT_SECRET.fullmatch(name) or shape.schema.enum:
        return None
    if _SECRET.fullmatch(name):
        return Evidence(Claim.SECRET, Strength.CONVENTION, field.at, "Secrets have this name.")
    if _MAYBE_SECRET.fullmatch(name):
        return Evidence(Claim.SECRET, Strength.HINT, field.at, "Secrets often have this name.")
    return None


@rule(Question.SECRECY)
def secret_inside_json(field: Field) -> Evidence | None:
    """A JSON string hides the flags of its members, so one secret member makes it all secret."""
    if field.shape.type is not Type.JSON:
        return None
    schema = field.shape.schema
    for member in (schema.element or schema).properties.values():
        is_named = _SECRET.fullmatch(snake(member.name)) and member.schema.kind is Kind.STRING
        if is_named or member.marked(Mark.SECRET):
            return Evidence(Claim.SECRET, Strength.CONVENTION, member.at, "It holds a secret.")
    return None
