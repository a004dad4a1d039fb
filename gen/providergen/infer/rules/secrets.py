"""Secrets"""

from functools import lru_cache

from providergen.graph.payloads import is_group_name
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.rulebook import rule
from providergen.infer.rules.stated import marked_secret
from providergen.model import Type
from providergen.naming import ID_WORDS, fold, singular, snake
from providergen.spec import Kind, Mark, Property, Schema
from providergen.vocabulary.secrets import (
    CONTENTS_FIELD,
    KEY_PAIR_KIND,
    PLAIN_LINK_FIELD,
    USER_CHOSEN_SECRETS,
    describes_a_secret,
    is_plain_name,
    is_secret_name,
    may_be_secret_name,
    says_public,
)

_PLAIN_FORMATS = frozenset({"date", "date-time", "duration", "email", "hostname", "ipv4", "ipv6"})
_DEEPEST = 6


def _is_text(field: Field) -> bool:
    shape = field.shape
    return shape.innermost_type in (Type.STRING, Type.JSON) and not shape.schema.enum


def _is_plainly_no_secret(field: Field) -> bool:
    if is_plain_name(field.wire_name) or field.binding or not _is_text(field):
        return True
    return field.shape.schema.format in _PLAIN_FORMATS


@rule(Question.SECRECY)
def secret_name(field: Field) -> Evidence | None:
    """Text that is named like a password, a token or a private key is a secret, also where the
    words run together."""
    if not may_be_secret_name(field.wire_name) or not _is_text(field):
        return None
    if is_secret_name(field.wire_name):
        return Evidence(Claim.SECRET, Strength.CONVENTION, field.at, "Secrets have this name.")
    return Evidence(Claim.SECRET, Strength.HINT, field.at, "Secrets often have this name.")


@rule(Question.SECRECY)
def described_as_secret(field: Field) -> Evidence | None:
    """The description says that the text is a secret, is a URL that holds one, or is shown only
    once. One that merely mentions a secret does not count."""
    if _is_plainly_no_secret(field):
        return None
    for side in field.sides.values():
        if describes_a_secret(side.schema.description):
            return Evidence(Claim.SECRET, Strength.HINT, side.at, "It is described as a secret.")
    return None


@rule(Question.SECRECY)
def secret_inside_json(field: Field) -> Evidence | None:
    """A `json` value has a secret member at some depth."""
    if field.shape.type is not Type.JSON:
        return None
    for side in field.sides.values():
        if member := _secret_within(side.schema):
            return Evidence(Claim.SECRET, Strength.CONVENTION, member.at, "It holds a secret.")
    return None


def _secret_within(schema: Schema) -> Property | None:
    level, seen, searched = [schema], {schema}, set()
    for _ in range(_DEEPEST):
        members: list[Property] = []
        for outer in level:
            # All the references to one schema share what it declares.
            if id(outer.declared) not in searched:
                searched.add(id(outer.declared))
                members += outer.properties.values()
        if found := next(filter(_is_secret_member, members), None):
            return found
        inner = [member.schema for member in members]
        inner += [outer.element for outer in level if outer.element]
        level = [below for below in dict.fromkeys(inner) if below not in seen]
        seen.update(level)
    return None


def _is_secret_member(member: Property) -> bool:
    if member.marked(Mark.SECRET):
        return True
    if member.schema.kind is not Kind.STRING or member.schema.enum or is_plain_name(member.name):
        return False
    return is_secret_name(member.name) or describes_a_secret(member.schema.description)


def _names_a_credential(name: str) -> bool:
    return may_be_secret_name(name) or (name.startswith("secret_") and not is_plain_name(name))


def _belongs_to_a_credential(field: Field) -> bool:
    """By the name of the nearest object round it that is more than a group, or of the resource."""
    for holder in field.ancestors:
        if holder.sides and not is_group_name(holder.wire_name):
            name = singular(snake(holder.wire_name))
            return _names_a_credential(name)
    subject = field.subject
    names = (subject.noun, singular(subject.name))
    if any(map(_names_a_credential, names)):
        return True
    if not subject.lifecycle.operations or not fold(subject.noun).endswith("key"):
        return False
    returned = subject.lifecycle.returned
    said = [subject.name, subject.lifecycle.first.description, field.description]
    said.append(returned.schema.name or "" if returned else "")
    return not any(says_public(text) or KEY_PAIR_KIND.search(text.lower()) for text in said)


@lru_cache(maxsize=8192)
def _names_the_contents(name: str) -> bool:
    return bool(CONTENTS_FIELD.fullmatch(snake(name)))


def depends_on_holder(field: Field) -> bool:
    """Whether a field that only a read returns may be a secret in one place and not in another."""
    return _names_the_contents(field.wire_name)


@rule(Question.SECRECY)
def value_of_a_secret(field: Field) -> Evidence | None:
    """The `key`, `value`, `data`, `content` or `payload` of a token, a secret, a credential or a
    key that is not public is the secret itself, at any depth."""
    if not _names_the_contents(field.wire_name) or not _is_text(field):
        return None
    if _belongs_to_a_credential(field):
        message = "It is the value of something that is named like a secret."
        return Evidence(Claim.SECRET, Strength.HINT, field.at, message)
    return None


def _is_unexplained_output(field: Field) -> bool:
    if "reply" not in field.sides or (field.sent and not field.marked(Mark.READ_ONLY)):
        return False
    return not _is_plainly_no_secret(field)


@rule(Question.SECRECY)
def issued_with_a_credential(field: Field) -> Evidence | None:
    """The create of a token or a key returns this text, and it is not an id, a name, a time, a link
    or an enum."""
    if not _is_unexplained_output(field) or field.shape.type is not Type.STRING:
        return None
    if field.words[-1:] in (("url",), ("uri",)):
        return None
    if _belongs_to_a_credential(field):
        message = "The server issues it with something that is named like a secret."
        return Evidence(Claim.SECRET, Strength.HINT, field.at, message)
    return None


@rule(Question.SECRECY)
def only_the_create_returns_it(field: Field) -> Evidence | None:
    """Only the create returns this text, and it is not an id, a name, a time, a link or an enum."""
    if "read" in field.sides or not _is_unexplained_output(field):
        return None
    if PLAIN_LINK_FIELD.fullmatch(snake(field.wire_name)) or any(
        map(_is_embedded, field.ancestors)
    ):
        return None
    message = "Only the create returns it, which is how an API hands out a secret."
    return Evidence(Claim.SECRET, Strength.HINT, field.at, message)


def _is_embedded(holder: Field) -> bool:
    """Whether it is a copy of another object, which has an id and a read of its own."""
    schemas = holder.shape.objects.values() if holder.sides else ()
    is_group = is_group_name(holder.wire_name)
    return not is_group and any(name in schema.by_fold for schema in schemas for name in ID_WORDS)


def looks_secret(field: Field) -> bool:
    """By the spec alone: `sensitive` in the config hides a value, and must change nothing else."""
    rules = (marked_secret, secret_name, described_as_secret, secret_inside_json, value_of_a_secret)
    return any(find(field) for find in rules)


@rule(Question.FILL)
def generated_secret(field: Field) -> Evidence | None:
    """The create returns a secret that its request may omit, so the server generates it. Passwords
    and headers do not count."""
    reply = field.sides.get("reply")
    if (
        reply
        and field.is_top
        and looks_secret(field)
        and USER_CHOSEN_SECRETS.isdisjoint((*field.words, reply.schema.format))
    ):
        message = "The create's response has this secret, so the server may generate it."
        return Evidence(Claim.SERVER_FILLS, Strength.HINT, reply.at, message)
    return None
