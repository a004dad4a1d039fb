"""A message that keeps our own words apart from the input's, which a report must quote."""

from collections.abc import Callable
from dataclasses import dataclass

from providergen.report.quoting import shortened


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
        return self.template.format(*(quote(shortened(text)) for text in self.quoted))


def say(template: str, *quoted: object) -> Sentence:
    return Sentence(template, tuple(map(str, quoted)))
