"""Names and formats"""

import re
from functools import lru_cache

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.model import Type
from providergen.naming import ID_WORDS, fold, is_id, singular, snake
from providergen.spec import Kind, Mark

_FREE_TEXT = frozenset({"body", "comment", "comments", "description", "note", "notes", "summary"})
_EVENTS = "created|creation|create|updated|update|modified|modification|deleted|deletion|changed"
_BOOKKEEPING = re.compile(
    rf"(last_|date_|time_)?({_EVENTS})(_(at|on|by|time|date|timestamp)(_\w+)?)"
    r"|(last_|date_|time_)?(created|updated|modified)|creator(_\w+)?|change_?log"
    r"|etag|provisioning_(state|status)"
)
_LINK = re.compile(r"href|self|self_(link|url)|links")
_OUTCOME = re.compile(r"(\w+_)?(status|errors?)|state|\w+s_count")
_SWITCHES = frozenset({"active", "disabled", "enabled", "inactive", "off", "on", "paused"})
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


def is_free_text(field: Field) -> bool:
    return not _FREE_TEXT.isdisjoint(field.words[-1:])


def is_named_like_an_id(field: Field) -> bool:
    own_number = field.parent is not None and field.words == (*field.parent.key[-1:], "number")
    return own_number or is_id(field.wire_name)


def _is_resources_name(field: Field) -> bool:
    if not field.is_top or not field.create or field.shape.type is not Type.STRING:
        return False
    kind = fold(field.wire_name).removesuffix("name")
    is_own = fold(field.subject.noun).endswith(kind)
    return field.words == ("title",) or (fold(field.wire_name).endswith("name") and is_own)


def _is_bookkeeping(field: Field) -> bool:
    """Inside an object, a URN or a required link is how users point at something else."""
    name = _name(field)
    if name in ("urn", "arn"):
        return field.is_top
    if _LINK.fullmatch(name):
        return field.is_top or not (field.sent and field.sent.required)
    return field.shape.type is not Type.BOOLEAN and bool(_BOOKKEEPING.fullmatch(name))


def is_server_owned(field: Field) -> bool:
    return (field.is_top and _name(field) in ID_WORDS) or _is_bookkeeping(field)


@rule(Question.SETTER)
def assigned_identifier(field: Field) -> Evidence | None:
    """The resource's own id, in a shared schema, is assigned by the server."""
    if not field.is_dual_role or not field.is_top or field.is_parameter:
        return None
    if is_id(field.wire_name) and (field.is_identifier or len(field.words) == 1):
        message = "It is the resource's own id, in a schema that responses use too."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, field.at, message)
    return None


@rule(Question.SETTER)
def bookkeeping_name(field: Field) -> Evidence | None:
    """In a shared schema, timestamps, authors and links to itself belong to the server."""
    if field.is_dual_role and _is_bookkeeping(field):
        message = "Servers own fields with this name."
        return Evidence(Claim.SERVER_SETS, Strength.WORDING, field.at, message)
    return None


@rule(Question.SETTER)
def repeated_identifier(field: Field) -> Evidence | None:
    """The update's body repeats the id in its path, which the create does not take."""
    if (
        field.is_identifier
        and field.is_for_update_alone
        and not field.is_parameter
        and is_named_like_an_id(field)
    ):
        message = "The server assigns it, and the update only repeats it."
        return Evidence(Claim.SERVER_SETS, Strength.STRUCTURE, field.at, message)
    return None


@rule(Question.SETTER)
def outcome_name(field: Field) -> Evidence | None:
    """In a shared schema, a status or a count usually reports what the server did. A status that
    only switches something on or off is an input."""
    if not field.is_dual_role or not _OUTCOME.fullmatch(_name(field)):
        return None
    choices = {str(value).lower() for value in field.shape.schema.enum}
    if choices and choices <= _SWITCHES:
        return None
    message = "A field with this name usually reports what the server did."
    return Evidence(Claim.SERVER_SETS, Strength.HINT, field.at, message)


@rule(Question.SETTER)
def time_of_last_event(field: Field) -> Evidence | None:
    """A returned `date-time` named `last_...` is the server's record, even where a request's
    schema repeats it."""
    sent = field.sent
    if not sent or sent.required or not field.returned or field.words[:1] != ("last",):
        return None
    if sent.schema.format == "date-time":
        message = "It records when something last happened."
        return Evidence(Claim.SERVER_SETS, Strength.HINT, field.at, message)
    return None


@rule(Question.NEED)
def name_is_needed(field: Field) -> Evidence | None:
    """Where a create has no `required` list, the resource's name is usually needed."""
    if _is_resources_name(field):
        return Evidence(Claim.REQUIRED, Strength.HINT, field.at, "Most APIs need a name.")
    return None


@rule(Question.FILL)
def name_is_generated(field: Field) -> Evidence | None:
    """A server that lets users omit the resource's name usually makes one up."""
    if _is_resources_name(field) and field.returned and not field.returned.schema.is_nullable:
        message = "A server usually makes up a name that is omitted."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, field.at, message)
    return None


@lru_cache(maxsize=8192)
def _secrecy(name: str) -> Strength | None:
    """How surely a name in snake case is that of a secret."""
    if _NOT_SECRET.fullmatch(name):
        return None
    if _SECRET.fullmatch(name):
        return Strength.CONVENTION
    return Strength.HINT if _MAYBE_SECRET.fullmatch(name) else None


@rule(Question.SECRECY)
def secret_name(field: Field) -> Evidence | None:
    """Text that is named like a password, a token or a private key is a secret."""
    shape, strength = field.shape, _secrecy(_name(field))
    if not strength or shape.schema.enum:
        return None
    if (shape.type, *shape.elements)[-1] not in (Type.STRING, Type.JSON):
        return None
    often = "often " if strength is Strength.HINT else ""
    return Evidence(Claim.SECRET, strength, field.at, f"Secrets {often}have this name.")


@rule(Question.SECRECY)
def secret_inside_json(field: Field) -> Evidence | None:
    """A JSON string hides the flags of its members, so one secret member makes it all secret."""
    if field.shape.type is not Type.JSON:
        return None
    schema = field.shape.schema
    for member in (schema.element or schema).properties.values():
        is_named = _secrecy(snake(member.name)) is Strength.CONVENTION
        if (is_named and member.schema.kind is Kind.STRING) or member.marked(Mark.SECRET):
            return Evidence(Claim.SECRET, Strength.CONVENTION, member.at, "It holds a secret.")
    return None


@rule(Question.SECRECY)
def value_of_a_secret(field: Field) -> Evidence | None:
    """The `key` or `value` of a token, a secret or a credential is the secret itself."""
    if field.words not in (("key",), ("value",)) or field.shape.type is not Type.STRING:
        return None
    holder = field.parent if field.parent and field.parent.sides else None
    name = singular(_name(holder)) if holder else field.subject.noun
    if _secrecy(name):
        message = "It is the value of something that is named like a secret."
        return Evidence(Claim.SECRET, Strength.HINT, field.at, message)
    return None


@rule(Question.FILL)
def generated_secret(field: Field) -> Evidence | None:
    """The create's response has a secret that its request may omit, so the server can make one.
    A password is the user's to choose."""
    reply = field.sides.get("reply")
    if (
        reply
        and field.is_top
        and field.says(Question.SECRECY, Claim.SECRET)
        and "password" not in (*field.words, reply.schema.format)
    ):
        message = "The create's response has this secret, so the server may generate it."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, reply.at, message)
    return None
