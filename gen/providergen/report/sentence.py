"""A message that keeps our own words apart from the input's, which a report must quote."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass

_LONGEST = 200


@dataclass(frozen=True)
class Sentence:
    template: str
    """Our words, with `{}` wherever a name or value from the input goes."""
    quoted: tuple[str, ...] = ()

    def __str__(self) -> str:
        return self.rendered(str)

    def __add__(self, other: "Sentence") -> "Sentence":
        return Sentence(f"{self.template} {other.template}".strip(), self.quoted + other.quoted)

    def rendered(self, quote: Callable[[str], str]) -> str:
        cut = (text if len(text) <= _LONGEST else f"{text[:_LONGEST]}..." for text in self.quoted)
        return self.template.format(*map(quote, cut))


def say(template: str, *quoted: object) -> Sentence:
    return Sentence(template, tuple(map(str, quoted)))


def literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def listed(items: Iterable[str], most: int = 6) -> str:
    items = list(items)
    more = f" and {len(items) - most} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more
