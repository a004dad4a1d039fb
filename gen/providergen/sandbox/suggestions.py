"""Values for an input that refuses a plain made-up one."""

import base64
import re
from collections.abc import Iterator
from typing import Any

from providergen.model import Type
from providergen.naming import fold, is_id, singular, words
from providergen.sandbox.answers import Refusal
from providergen.sandbox.inputs import Input
from providergen.values.samples.fitting import text_fits
from providergen.values.samples.inventor import Inventor
from providergen.vocabulary.errors import SAYS_ALLOWED
from providergen.vocabulary.fields import ENCODING_WORDS, SCOPING_WORDS, URL_WORDS

SSH_KEY_TYPE = "ssh-ed25519"
_MOST_FROM_ONE_SOURCE = 3
_WORD = r"""["'`]?([\w.:/+-]*\w)["'`]?"""
_LIST = re.compile(rf"{_WORD}(?:\s*(?:[,|]|,? or|,? and)\s*{_WORD})*")
# The server might call a URL, or write to an address.
_ADDRESS = re.compile(r"://|@|\w\.[a-z]{2,}\.?$|^\d+\.\d+\.\d+\.\d+")
_KEY = re.compile(r"""["'`]([A-Za-z_][\w-]*)["'`]|:\s*([A-Za-z_][\w-]*)\.?$""")


def is_ssh_key(input_: Input, said: str) -> bool:
    return input_.field.words[-1:] == ("key",) and "ssh" in (*input_.field.words, *words(said))


def in_named_form(input_: Input, said: str, inventor: Inventor) -> list[Any]:
    """For a text whose name, description or refusal speaks of a form."""
    if input_.attribute.type is not Type.STRING or input_.attribute.checks.enum:
        return []
    hints, found = {*input_.field.words, *words(said)}, []
    if is_ssh_key(input_, said):
        found.append(ssh_public_key(inventor))
    if not hints.isdisjoint({"base64", "b64"}) or " base 64" in f" {' '.join(words(said))}":
        found.append(base64.b64encode(str(inventor.text()).encode()).decode())
    if not hints.isdisjoint({"cron", "crontab"}):
        found.append("0 0 1 1 *")
    if "json" in hints:
        found.append(f'{{"{inventor.text()}":"{inventor.text()}"}}')
    return _fitting(input_, found)


def in_other_forms(input_: Input, inventor: Inventor) -> list[Any]:
    """For a text that a create needs, where nothing says what form it should have."""
    if input_.attribute.type is not Type.STRING or input_.attribute.checks.enum:
        return []
    forms = ("https://{}.invalid/", "{}.invalid", "{}.invalid.", "{}@example.com", "/{}")
    return _fitting(input_, [form.format(inventor.text()) for form in forms])


def from_examples(input_: Input, in_use: list[Any]) -> list[Any]:
    """The spec's examples, and then the values that several of the user's objects share."""
    field = input_.field
    shown = [example for example, _ in field.shape.schema.examples]
    shown += [example for example, _ in (field.shape.schema.element or field.shape.schema).examples]
    shown += [body.value.get(field.wire_name) for body in _bodies(input_)]
    return _harmless(input_, shown)[:_MOST_FROM_ONE_SOURCE] + _harmless(input_, in_use)[:1]


def from_refusal(input_: Input, refusal: Refusal, inventor: Inventor) -> list[Any]:
    """What the refusal says is allowed."""
    listed = []
    for text in refusal.texts:
        for marker in SAYS_ALLOWED.finditer(text):
            found = _LIST.match(text, marker.end())
            values = re.findall(_WORD, found[0]) if found else []
            if len(values) > 1 or text[marker.end() :][:1] in ("'", '"'):
                listed += [value for value in values if value not in ("or", "and")]
    allowed = [value for value in listed if inventor.prefix not in value]
    formed = in_named_form(input_, " ".join(refusal.texts), inventor)
    return _harmless(input_, allowed)[:_MOST_FROM_ONE_SOURCE] + formed


def with_missing_keys(value: Any, refusal: Refusal, inventor: Inventor) -> Any:
    """A free-form value, with the keys that a refusal asks for in place of the made-up ones."""
    if not isinstance(value, dict):
        return value
    asked = [quoted or last for text in refusal.texts for quoted, last in _KEY.findall(text)]
    added = {key: value_for_key(key, inventor) for key in asked if inventor.prefix not in key}
    kept = {key: member for key, member in value.items() if inventor.prefix not in key}
    return added | kept if added.keys() - kept.keys() else value


def value_for_key(key: str, inventor: Inventor) -> str | None:
    if not URL_WORDS.isdisjoint(words(key)[-1:]):
        return f"https://{inventor.text()}.invalid/"
    return "json" if fold(key) in ENCODING_WORDS else inventor.text()


def _bodies(input_: Input) -> Iterator[Any]:
    holder = input_.field.parent
    return (body for body in (holder.instances if holder else ()) if isinstance(body.value, dict))


def _harmless(input_: Input, values: list[Any]) -> list[Any]:
    """Unlike a made-up value, one of these could name something of the user's."""
    is_reference = is_id(singular(input_.attribute.name)) or input_.names_another_kind
    if is_reference or not SCOPING_WORDS.isdisjoint(input_.field.words):
        return []
    types = (input_.attribute.type, *input_.attribute.elements)
    if types[-1] is not Type.STRING or types[:-1] not in ((), (Type.LIST,), (Type.SET,)):
        return []
    texts = [text for value in values for text in (value if isinstance(value, list) else [value])]
    texts = [text for text in texts if isinstance(text, str) and text and not _ADDRESS.search(text)]
    texts = list(dict.fromkeys(texts))
    return [[text] for text in texts] if len(types) > 1 else _fitting(input_, texts)


def _fitting(input_: Input, texts: list[str]) -> list[Any]:
    return [text for text in texts if text_fits(text, input_.attribute.checks)]


def ssh_public_key(inventor: Inventor) -> str:
    """Nobody has its private key."""
    kind = SSH_KEY_TYPE.encode()
    parts = (kind, inventor.chance.randbytes(32))
    blob = b"".join(len(part).to_bytes(4, "big") + part for part in parts)
    return f"{SSH_KEY_TYPE} {base64.b64encode(blob).decode()}"
