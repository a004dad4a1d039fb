"""What an operation says that it does, in its id, its first sentence and its status."""

import re
from functools import lru_cache

from providergen.graph.routes import Route
from providergen.naming import singular, words
from providergen.spec import SpecOperation
from providergen.vocabulary.verbs import (
    ADDING_VERBS,
    APPENDING_WORDS,
    ATTACHING_VERBS,
    BULK_WORDS,
    CHANGING_VERBS,
    QUANTIFIERS,
    QUERY_VERBS,
    REMOVING_WORDS,
    REPLACING_VERBS,
    SAYS_IF_ABSENT,
    SELECTING_WORDS,
    SETTING_VERBS,
    UPSERTING_VERBS,
)

_FIRST_SENTENCE = re.compile(r".{0,200}?(?=\.\s|\n\n|$)|.{200}", re.DOTALL)


def says_create(operation: SpecOperation) -> bool:
    by_path = Route.of(operation.path).step == "create"
    return by_path or operation.answers_created or "create" in words(operation.id)


def mentions_create(operation: SpecOperation) -> bool:
    """In words, since a 201 also answers an attachment."""
    return "create" in _wording(operation)


def says_add(operation: SpecOperation) -> bool:
    return "add" in _wording(operation) and not mentions_create(operation)


def adds(operation: SpecOperation) -> bool:
    said = _wording(operation) & (ADDING_VERBS | ATTACHING_VERBS) - {"enable"}
    return bool(said) or says_create(operation)


def says_many(operation: SpecOperation) -> bool:
    """As "bulk edit" does, or "pause all alarms" at `/alarms`."""
    route = Route.of(operation.path)
    said = [singular(word) for word in _headline(operation)]
    if not BULK_WORDS.difference(words(route.noun)[-1:]).isdisjoint(said):
        return not mentions_create(operation)
    noun = route.noun.rpartition("_")[2]
    if operation.method == "PUT" and not REPLACING_VERBS.isdisjoint(said):
        return False  # "Replace all topics" sets one list.
    return any(word in QUANTIFIERS and noun in said[i + 1 : i + 4] for i, word in enumerate(said))


def says_whole(operation: SpecOperation) -> bool:
    """Whether it says that a list becomes what is sent."""
    return not REPLACING_VERBS.isdisjoint(
        map(singular, _headline(operation)[:1] + _verbs(operation))
    )


def says_part(operation: SpecOperation) -> bool:
    """Whether it says that it adds to a list, or takes from one."""
    said, route = set(map(singular, _headline(operation))), Route.of(operation.path)
    if route.is_plural:
        said -= {route.noun.rpartition("_")[2]}  # At `/grants`, "grant" is no verb.
    return bool(said & (APPENDING_WORDS | ATTACHING_VERBS | REMOVING_WORDS)) and not says_whole(
        operation
    )


def says_some(operation: SpecOperation) -> bool:
    """Whether it says that it adds or changes the objects that it is sent, and so no others."""
    said = set(map(singular, _headline(operation)))
    is_of_several = not said.isdisjoint(BULK_WORDS | SELECTING_WORDS)
    return is_of_several or adds(operation) or not said.isdisjoint(UPSERTING_VERBS)


def names_a_part(name: str) -> bool:
    """As `additions` and `users_to_remove` do."""
    return not (APPENDING_WORDS | REMOVING_WORDS).isdisjoint(map(singular, words(name)))


def names_a_change(segment: str) -> bool:
    return not SETTING_VERBS.isdisjoint(words(segment))


def _headline(operation: SpecOperation) -> tuple[str, ...]:
    """The words of its path's end, id, summary and first sentence, in order."""
    sentence = _FIRST_SENTENCE.match(operation.description)
    last = operation.path.rstrip("/").rpartition("/")[2]
    texts = (last, operation.id, operation.summary, sentence[0] if sentence else "")
    return tuple(word for text in texts for word in words(text))


def _verbs(operation: SpecOperation) -> tuple[str, ...]:
    """Further on in a sentence, "set" is as often a noun."""
    return words(operation.id) + words(operation.summary)[:1] + words(operation.description)[:1]


def says_attach(operation: SpecOperation) -> bool:
    said = _wording(operation) - set(words(operation.path)) - {Route.of(operation.path).noun}
    return bool(said & ATTACHING_VERBS) and not mentions_create(operation)


def says_change(operation: SpecOperation) -> bool:
    return bool(_wording(operation) & (CHANGING_VERBS | UPSERTING_VERBS))


def only_creates(operation: SpecOperation) -> bool:
    adds = says_create(operation) or bool(_wording(operation) & (ADDING_VERBS | ATTACHING_VERBS))
    return adds and not says_change(operation)


def may_create(operation: SpecOperation) -> bool:
    said = bool(_wording(operation) & (ADDING_VERBS | ATTACHING_VERBS | UPSERTING_VERBS))
    return (
        said or says_create(operation) or bool(SAYS_IF_ABSENT.search(operation.description.lower()))
    )


def only_updates(operation: SpecOperation) -> bool:
    return bool(_wording(operation) & CHANGING_VERBS) and not may_create(operation)


def searches(operation: SpecOperation) -> bool:
    """Whether a POST only asks a question."""
    if operation.method != "POST" or says_create(operation):
        return False
    route = Route.of(operation.path)
    return route.queried is not route or not QUERY_VERBS.isdisjoint(words(operation.id)[:1])


def _wording(operation: SpecOperation) -> frozenset[str]:
    return _words_of(operation.id, operation.description)


@lru_cache(maxsize=4096)
def _words_of(name: str, description: str) -> frozenset[str]:
    """`singular` also turns "creates" into "create"."""
    sentence = _FIRST_SENTENCE.match(description)
    return frozenset(map(singular, (*words(name), *words(sentence[0] if sentence else ""))))
