"""Changes as a reviewer reads them: one entry for one cause, with every place that it reaches."""

import hashlib
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any

from providergen.diff.causes import ChangeCause
from providergen.diff.change import Change, Site
from providergen.diff.effects import Effect
from providergen.diff.kinds import Level
from providergen.document import merged


@dataclass(frozen=True)
class ReportEntry:
    effects: tuple[Effect, ...]
    """The gravest first."""

    @property
    def first(self) -> Change:
        return self.effects[0].first

    @property
    def rule(self) -> str:
        return self.effects[0].rule

    @property
    def level(self) -> Level:
        return self.effects[0].level

    @property
    def cause(self) -> ChangeCause:
        return self.effects[0].cause

    @property
    def accepted(self) -> str | None:
        return self.effects[0].accepted

    @property
    def is_blocking(self) -> bool:
        return self.level.breaks and not self.accepted

    @property
    def id(self) -> str:
        """Names each effect, so it holds whether or not the specs are there to join them."""
        first, *others = (effect.id for effect in self.effects)
        return "+".join([first, *map(short_digest, others)])

    @property
    def places(self) -> list[Site]:
        return list(dict.fromkeys(c.site for effect in self.effects for c in effect.changes))

    @property
    def needs_upgrade(self) -> bool:
        return any(effect.needs_upgrade for effect in self.effects)

    @property
    def keep(self) -> dict[str, Any]:
        return merged([effect.keep for effect in self.effects])


def short_digest(effect_id: str) -> str:
    return hashlib.sha256(ascii(effect_id).encode()).hexdigest()[:6]


def digests_in(entry_id: str) -> list[str]:
    """Those of the effects that an entry's identifier names."""
    first, *others = entry_id.split("+")
    return [short_digest(first), *others]


def entries(effects: Iterable[Effect]) -> list[ReportEntry]:
    groups: dict[Hashable, list[Effect]] = {}
    for number, effect in enumerate(effects):
        cause = effect.cause
        # What is reported apart, or was accepted apart, stays apart.
        kind = effect.level.breaks or effect.level, effect.accepted, cause.is_our_guess
        key = (cause.origin.key, kind, cause.inputs) if cause.origin else number
        groups.setdefault(key, []).append(effect)
    return [ReportEntry(tuple(group)) for group in groups.values()]
