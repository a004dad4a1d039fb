"""Calls that are told apart by a verb and not by their method, as `POST /widgets.info` is."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from providergen.naming import ID_WORDS, fold, singular, words
from providergen.spec import Parameter, SpecOperation
from providergen.vocabulary.actions import READING_VERBS
from providergen.vocabulary.identifiers import KEY_NAMES
from providergen.vocabulary.verbs import STEP_OF_VERB

_STEPS = {**STEP_OF_VERB, **dict.fromkeys(READING_VERBS, "read"), "list": "list"}
_PARAMETER = re.compile(r"\{[^{}]+\}")
# `keys.createKey` is `keys.create`.
_REPEATED_NOUN = re.compile(r"\b(\w{1,40}?)(?:e?s)?\.([a-z]+)(?=[A-Z])(?i:\1)(?:e?s)?$")


class Procedure(NamedTuple):
    subject: tuple[str, ...]
    """The words of its path, in the singular and without the verb."""
    step: str | None
    noun: str


@cache
def procedure_of(path: str) -> Procedure:
    """`/widgets/create`, `/widgets.create` and `/CreateWidget` are one."""
    plain = _PARAMETER.sub("0", path.partition("#")[0])
    plain = _REPEATED_NOUN.sub(r"\1.\2", plain)
    *above, last = [list(words(segment)) for segment in plain.split("/") if segment] or [[]]
    step = None
    if last:
        for end in (-1, 0):
            if last[end] in _STEPS:
                step = _STEPS[last.pop(end)]
                break
    named = [segment for segment in (*above, last) if segment and segment != ["0"]]
    subject = tuple(singular(word) for segment in (*above, last) for word in segment)
    return Procedure(subject, step, singular("_".join(named[-1])) if named else "")


class Procedures:
    def __init__(self, operations: Iterable[SpecOperation]) -> None:
        self._found: dict[tuple[tuple[str, ...], str], SpecOperation] = {}
        for operation in sorted(operations, key=lambda candidate: candidate.deprecated):
            subject, step, _ = procedure_of(operation.path)
            is_read = step in ("read", "list")
            # A GET with a verb that writes serves a form.
            if step and (
                operation.method in ("GET", "POST") if is_read else operation.method != "GET"
            ):
                self._found.setdefault((subject, step), operation)

    def beside(self, create: SpecOperation, step: str) -> SpecOperation | None:
        return self._found.get((procedure_of(create.path).subject, step))

    def on_item(self, create: SpecOperation, step: str) -> SpecOperation | None:
        """As `/widgets/{id}/describe` is, for `/widgets`."""
        return self._found.get(((*procedure_of(create.path).subject, "0"), step))


def key_of(operation: SpecOperation, noun: str) -> Parameter | None:
    """What says which object is meant: a query parameter, or a member of the body as one."""
    request = operation.request
    if operation.broken or (request and request.schema.broken):
        return None
    taken = [p for p in operation.parameters if p.location == "query"]
    if request:
        for member in request.schema.properties.values():
            if len(member.key) == 1 and not member.schema.broken:
                schema, is_required = member.schema, bool(member.required)
                taken.append(Parameter(member.name, "body", is_required, schema, "", member.at))
    scalars = {fold(p.name): p for p in taken if p.schema.kind.is_scalar}
    names = [prefix + name for name in (*ID_WORDS, *KEY_NAMES) for prefix in (fold(noun), "")]
    keys = [scalars[name] for name in names if name in scalars]
    return min(keys, key=lambda key: not key.required, default=None)
