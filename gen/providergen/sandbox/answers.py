"""What the API said to a call, in a form that may be kept."""

import json
import re
import textwrap
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any

from providergen.infer.fields import Field
from providergen.model import Operation, Resource
from providergen.naming import words
from providergen.sandbox.caller import Exchange, Reply
from providergen.sandbox.inputs import Input
from providergen.values.leaves import texts_in
from providergen.vocabulary.errors import (
    ECHO_FIELDS,
    IN_ANY_ERROR,
    SAYS_CHANGE_REFUSED,
    SAYS_DUPLICATE,
)

_LONGEST_QUOTE = 300


class Stop(Exception):
    """No more experiments can be made on this resource. The message holds no secret."""


class Unauthorized(Stop):
    """The credentials are refused, so no other value or parent would help."""


class NeedsSample(Stop):
    def __init__(self, message: str, paths: list[str]) -> None:
        super().__init__(message)
        self.paths = paths
        """The attributes for which the user should give one."""
        self.suspects = paths
        """Those, and any other whose value may be at fault."""


@dataclass(frozen=True, repr=False)
class Refusal:
    status: int
    body: Any
    calls: tuple[str, ...]

    @property
    def is_about_the_request(self) -> bool:
        """Servers answer 500 to much that they did not expect."""
        return self.status in (400, 409, 412, 422, 500)

    @property
    def says_fixed(self) -> bool:
        return self.status < 500 and bool(SAYS_CHANGE_REFUSED.search(self._words))

    @property
    def says_duplicate(self) -> bool:
        return self.status == 409 or bool(SAYS_DUPLICATE.search(self._words))

    @property
    def offers_a_choice(self) -> bool:
        return bool(re.search(r" (or|either|one of) ", self._words))

    def quoted(self, private: Any) -> str:
        """The server's own message, without any of these values."""
        message = without_values("; ".join(dict.fromkeys(self.texts)), private)
        return textwrap.shorten(message, _LONGEST_QUOTE, placeholder=" ...")

    def names(self, input_: Input) -> bool:
        return self.names_field(input_.field)

    def names_field(self, field: Field) -> bool:
        name = " ".join(field.words)
        if name in IN_ANY_ERROR:
            quoted = rf"""['"`.]{name}['"`]|^{name}\b|\b(missing|invalid|no|required:?) {name}\b"""
            return any(re.search(quoted, text, re.I) or text == name for text in self.texts)
        return f" {name} " in self._words or field.wire_name in self._keys

    def blames(self, picks: Mapping[Input, Any], prefix: str) -> list[Input]:
        """Those that it names, or else those whose value it quotes."""
        quoted = [
            input_
            for input_, value in picks.items()
            if any(prefix in text and text in " ".join(self.texts) for text in texts_in(value))
        ]
        return [input_ for input_ in picks if self.names(input_)] or quoted

    @cached_property
    def texts(self) -> list[str]:
        return list(texts_in(_without_echo(self.body)))

    @cached_property
    def _keys(self) -> set[str]:
        """Some APIs list their complaints under each field's name."""
        return set(re.findall(r'"([^"\\]+)": (?:\[|")', json.dumps(_without_echo(self.body))))

    @cached_property
    def _words(self) -> str:
        return f" {' | '.join(' '.join(words(text[:2000])) for text in self.texts)} "


def _without_echo(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_echo(v) for key, v in value.items() if key not in ECHO_FIELDS}
    return [_without_echo(element) for element in value] if isinstance(value, list) else value


def without_values(message: str, private: Any) -> str:
    """An API's errors may quote what it was sent."""
    texts = {text for text in texts_in(private) if len(text) > 3}
    for text in sorted(texts, key=len, reverse=True):
        for spelling in (text, json.dumps(text)[1:-1], " ".join(text.split())):
            message = re.sub(rf"(?<!\w){re.escape(spelling)}(?!\w)", "(a value)", message)
    return message


def is_call_of(operation: Operation | None, exchange: Exchange) -> bool:
    if operation is None or operation.method != exchange.method:
        return False
    parts = re.split(r"\{[^}]*\}", operation.path.partition("#")[0].partition("?")[0].rstrip("/"))
    return bool(re.search("[^/]+".join(map(re.escape, parts)) + "/?$", exchange.path))


def last_read(resource: Resource, reply: Reply) -> Exchange:
    """The engine may have gone on to look in the list. With no read, the status is 0."""
    reads = (
        call for call in reply.exchanges[::-1] if is_call_of(resource.operations["read"], call)
    )
    return next(reads, Exchange("", "", 0, None))


def calls_in(resource: Resource, exchanges: Iterable[Exchange]) -> tuple[str, ...]:
    """Each as its operation and status, since a real path holds names and ids."""
    longest_first = sorted(resource.calls, key=lambda op: -len(re.sub(r"\{[^}]*\}", "", op.path)))
    found = []
    for exchange in exchanges:
        path = next((op.path for op in longest_first if is_call_of(op, exchange)), "(elsewhere)")
        found.append(f"{exchange.method} {path} {exchange.status}")
    return tuple(call for call, _ in groupby(found))
