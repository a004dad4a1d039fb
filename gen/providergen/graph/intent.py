"""What an operation says that it does, in its id, its first sentence and its status."""

import re
from functools import lru_cache

from providergen.graph.routes import QUERY_WORDS, Route
from providergen.naming import singular, words
from providergen.spec import Operation

_ADDS = frozenset({"add", "create", "enable", "insert", "new", "register"})
_ATTACHES = frozenset({"assign", "associate", "attach", "bind", "grant", "invite", "join", "link"})
_CHANGES = frozenset({"change", "edit", "modify", "patch", "rename", "replace", "update"})
_DOES_BOTH = frozenset({"configure", "overwrite", "save", "set", "store", "upsert", "write"})
_IF_ABSENT = re.compile(r"if (it|they|one|none|the \w+) (does ?n[o']t|do not) (already )?exist")
_FIRST_SENTENCE = re.compile(r".{0,200}?(?=\.\s|\n\n|$)|.{200}", re.DOTALL)


def says_create(operation: Operation) -> bool:
    by_path = Route.of(operation.path).step == "create"
    return by_path or operation.answers_created or "create" in words(operation.id)


def mentions_create(operation: Operation) -> bool:
    """In words, since a 201 also answers an attachment."""
    return "create" in _wording(operation)


def says_add(operation: Operation) -> bool:
    return "add" in _wording(operation) and not mentions_create(operation)


def says_attach(operation: Operation) -> bool:
    said = _wording(operation) - set(words(operation.path)) - {Route.of(operation.path).noun}
    return bool(said & _ATTACHES) and not mentions_create(operation)


def says_change(operation: Operation) -> bool:
    return bool(_wording(operation) & (_CHANGES | _DOES_BOTH))


def only_creates(operation: Operation) -> bool:
    adds = says_create(operation) or bool(_wording(operation) & (_ADDS | _ATTACHES))
    return adds and not says_change(operation)


def may_create(operation: Operation) -> bool:
    said = bool(_wording(operation) & (_ADDS | _ATTACHES | _DOES_BOTH))
    return said or says_create(operation) or bool(_IF_ABSENT.search(operation.description.lower()))


def only_updates(operation: Operation) -> bool:
    return bool(_wording(operation) & _CHANGES) and not may_create(operation)


def searches(operation: Operation) -> bool:
    """Whether a POST only asks a question."""
    if operation.method != "POST" or says_create(operation):
        return False
    route = Route.of(operation.path)
    return route.queried is not route or not QUERY_WORDS.isdisjoint(words(operation.id)[:1])


def _wording(operation: Operation) -> frozenset[str]:
    return _words_of(operation.id, operation.description)


@lru_cache(maxsize=4096)
def _words_of(name: str, description: str) -> frozenset[str]:
    """`singular` also turns "creates" into "create"."""
    sentence = _FIRST_SENTENCE.match(description)
    return frozenset(map(singular, (*words(name), *words(sentence[0] if sentence else ""))))
