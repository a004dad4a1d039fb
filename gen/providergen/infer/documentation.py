"""What users read about a type or an attribute: its sentence, its group and its deprecation."""

import re
from typing import Any

from providergen.graph import Lifecycle
from providergen.infer.context import ApiContext
from providergen.infer.fields import Field
from providergen.infer.selection import SelectedResource
from providergen.naming import words
from providergen.spec import Mark
from providergen.vocabulary.descriptions import SAYS_DEPRECATED, SAYS_HOW_TO_CALL, article_for

_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[A-Z])|\n\s*\n")


def page_of(choice: SelectedResource, parent: str | None, context: ApiContext) -> dict[str, Any]:
    """The fields of a Resource that only its page and its warnings use."""
    entry, first = choice.entry, choice.lifecycle.first
    is_managed = choice.section == "resources"
    own = _managed(choice, parent) if is_managed else _sentence(first.description)
    subcategory = entry.subcategory
    if subcategory is None:
        subcategory = _tag(choice.lifecycle, context)
    return {
        "description": entry.description or own or _looked_up(choice),
        "subcategory": subcategory,
        "example_text": entry.example or "",
        **_deprecation(entry.deprecated, first.deprecated, first.description),
    }


def deprecation_of(field: Field) -> dict[str, Any]:
    declared = field.sent or field.returned
    if declared:
        is_marked = Mark.DEPRECATED in declared.marks
    else:
        is_marked = field.binding is not None and field.binding.parameter.deprecated
    stated = field.override.deprecated if field.override else None
    return _deprecation(stated, is_marked, field.description if is_marked else "")


def _deprecation(stated: bool | str | None, is_marked: bool, description: str) -> dict[str, Any]:
    if isinstance(stated, str):
        return {"deprecated": True, "deprecation": stated}
    if not is_marked or stated is False:
        return {"deprecated": bool(stated), "deprecation": ""}
    # What follows "Deprecated:" mostly says what to use instead.
    lines = description.splitlines()
    advice = next((line for line in lines if SAYS_DEPRECATED.match(line)), "")
    has_advice = len(words(advice)) > 2
    return {"deprecated": True, "deprecation": _sentence(advice) if has_advice else ""}


def _managed(choice: SelectedResource, parent: str | None) -> str:
    """Its own sentence, and then whatever the spec says that is meant for its users."""
    own, above = choice.name.split("_"), (parent or "").split("_")
    while len(own) > 1 and own[0] in above:
        own = own[1:]
    sentence = f"Manages {_with_article(own)}"
    sentence += f" of {_with_article(above)}." if parent else "."
    return f"{sentence} {_from_spec(choice.lifecycle)}".strip()


def _from_spec(lifecycle: Lifecycle) -> str:
    payload = lifecycle.returned or lifecycle.created
    text = payload.schema.description if payload else ""
    # A comment from the server's code opens with the name of its type. A create's opens with
    # what the call does.
    is_comment = bool(payload and text.startswith(f"{payload.schema.name} "))
    if is_comment or not text:
        text = text or lifecycle.first.description
        text = "".join(_SENTENCE_END.split(text, maxsplit=1)[1:])
    return "" if SAYS_HOW_TO_CALL.search(text) else _sentence(text)


def _looked_up(choice: SelectedResource) -> str:
    name, lifecycle = choice.name.split("_"), choice.lifecycle
    if lifecycle.create:
        return f"Calls `{lifecycle.create}`."
    if lifecycle.stored and lifecycle.stored.array:
        return f"Lists {' '.join(name)}."
    return f"Reads {_with_article(name)}."


def _with_article(parts: list[str]) -> str:
    return " ".join(filter(None, (article_for(parts[0]), *parts)))


def _sentence(text: str) -> str:
    text = text.strip()
    first = text.partition(" ")[0]
    if first.isalpha() and first.islower():
        text = text[0].upper() + text[1:]
    return f"{text}." if text[-1:].isalnum() and "\n" not in text and "://" not in text else text


def _tag(lifecycle: Lifecycle, context: ApiContext) -> str:
    """One group for everything would be no help."""
    tag = lifecycle.first.tag
    if not tag or len(context.graph.api.tags) < 2:
        return ""
    # An author who uses capitals has chosen how it is written.
    return tag if tag != tag.lower() else " ".join(re.split(r"[-_\s]+", tag)).strip().title()
