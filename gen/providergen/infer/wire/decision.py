"""A setting's value, with why it was chosen, how sure that is, and what else it could be."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

from providergen.document import Place
from providergen.infer.evidence import UNEXPLAINED, Strength
from providergen.model import Reason
from providergen.model.attribute import SETTING
from providergen.model.settings import as_in_config


class Decision(NamedTuple):
    value: Any
    why: str
    at: Place
    strength: Strength = Strength.STRUCTURE
    """HINT for English words and names, and FALLBACK for a default that the engine checks."""
    candidates: tuple[Any, ...] = ()
    """The other values to try if this one is wrong, the likeliest first."""
    rule: str = ""
    """By default, the setting's name."""

    def reason(self, about: str) -> Reason:
        others = [as_in_config(other) for other in self.candidates if other != self.value]
        return Reason(
            rule=self.rule or about.rpartition(".")[2],
            about=about,
            claim=SETTING,
            strength=self.strength.name.lower(),
            message=self.why,
            pointer=self.at.pointer,
            file=self.at.document.relative_name,
            candidates=tuple(dict.fromkeys(others)),
        )


def guess(value: Any, why: str, at: Place, candidates: Iterable[Any] = ()) -> Decision:
    return Decision(value, why, at, Strength.HINT, tuple(candidates))


def configured(value: Any, at: Place, why: str = UNEXPLAINED) -> Decision:
    return Decision(value, why, at, Strength.CONFIG, rule="configured")


def overruling(reasons: Iterable[Reason], about: str) -> list[Reason]:
    """The reasons so far, once a setting has been given another value."""
    return [replace(r, overruled=True) if r.about == about else r for r in reasons]
