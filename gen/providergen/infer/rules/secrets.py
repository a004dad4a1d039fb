"""Secrets"""

import re
from functools import lru_cache

from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.infer.rules.stated import marked_secret
from providergen.model import Type
from providergen.naming import singular, snake
from providergen.spec import Kind, Mark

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
_CONTENTS = re.compile(
    r"(\w+_)?(data|values?|contents?|payload|plaintext)(_base64|_json)?"
    r"|key|text|secret_(binary|string|text)"
)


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
    shape, strength = field.shape, _secrecy(snake(field.wire_name))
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
    """The `key`, `value`, `data`, `content` or `payload` of a token, a secret or a credential is
    the secret itself."""
    shape = field.shape
    if not _CONTENTS.fullmatch(snake(field.wire_name)) or shape.schema.enum:
        return None
    if (shape.type, *shape.elements)[-1] not in (Type.STRING, Type.JSON):
        return None
    holder = field.parent if field.parent and field.parent.sides else None
    subject = field.subject
    names = [singular(snake(holder.wire_name))] if holder else [subject.noun, subject.name]
    if any(_secrecy(name) or name.startswith("secret_") for name in names):
        message = "It is the value of something that is named like a secret."
        return Evidence(Claim.SECRET, Strength.HINT, field.at, message)
    return None


def looks_secret(field: Field) -> bool:
    """By the spec alone: `sensitive` in the config hides a value, and must change nothing else."""
    rules = (marked_secret, secret_name, secret_inside_json, value_of_a_secret)
    return any(find(field) for find in rules)


@rule(Question.FILL)
def generated_secret(field: Field) -> Evidence | None:
    """The create's response has a secret that its request may omit, so the server can make one.
    A password is the user's to choose."""
    reply = field.sides.get("reply")
    if (
        reply
        and field.is_top
        and looks_secret(field)
        and "password" not in (*field.words, reply.schema.format)
    ):
        message = "The create's response has this secret, so the server may generate it."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, reply.at, message)
    return None
