"""Like changes at several places. This is the unit that `accept` names.

Users' configs hold these identifiers, so how changes are grouped here, and what goes into the
digest, must stay as it is. It depends on the models alone.
"""

import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from providergen.diff.causes import Causes, ChangeCause
from providergen.diff.change import Change, Site
from providergen.diff.kinds import LEVELS, Level
from providergen.document import merged
from providergen.model import Attribute, Resource, walk
from providergen.model.sections import TYPE_KINDS

# What happens to an object happens to its members too.
_INHERITED = frozenset(
    {"now-computed", "now-settable", "now-replaces", "no-longer-replaces", "sensitivity-changed"}
    | {"computed-added", "computed-dropped", "new-guess"}
)
_OF_VALUES = ("enum-", "range-", "pattern-", "default-", "type-", "pulumi-type-")
_ADDITIONS = ("attribute-added", "required-attribute-added", "resource-added")


@dataclass(frozen=True)
class Effect:
    changes: tuple[Change, ...]
    cause: ChangeCause
    accepted: str | None = None
    """The config's reason."""

    @property
    def first(self) -> Change:
        return self.changes[0]

    @property
    def rule(self) -> str:
        return self.first.difference.rule

    @property
    def level(self) -> Level:
        return LEVELS[self.rule]

    @property
    def id(self) -> str:
        """Covers the values and the places, so that accepting it accepts nothing later."""
        facts = sorted(f"{c.site} {c.difference.message.quoted} {_facts(c)}" for c in self.changes)
        digest = hashlib.sha256(ascii(facts).encode()).hexdigest()
        return f"{self.rule}/{self.first.site}/{digest[:6]}"

    @property
    def guesses(self) -> int:
        """How many decisions at the first place are new guesses."""
        new, difference = self.first.new, self.first.difference
        if self.rule in _ADDITIONS and new:
            members = (attribute for _, attribute in walk(new.attributes))
            own = len(new.guesses) if isinstance(new, Attribute) else 0
            return own + sum(len(attribute.guesses) for attribute in members)
        return int(isinstance(new, Attribute) and difference.about in new.guesses)

    @property
    def needs_upgrade(self) -> bool:
        stored = (change for change in self.changes if _is_stored(change.site))
        return any(change.difference.needs_upgrade for change in stored)

    @property
    def keep(self) -> dict[str, Any]:
        """The part of a config that keeps the old behaviour."""
        return merged([_fragment(change) for change in self.changes])


def _facts(change: Change) -> str:
    """What the message's values leave out, such as which way sensitivity went."""
    return f"{change.difference.detail} {sorted(change.difference.keep.items())}"


def _is_stored(site: Site) -> bool:
    return site.section == "resources" or site == Site("provider")


def effects(changes: list[Change], causes: Causes) -> list[Effect]:
    groups: dict[Hashable, list[Change]] = {}
    inherited: dict[tuple[Site, str, str], Hashable] = {}
    # With its update, a whole resource starts or stops changing in place.
    updates = {change.site for change in changes if change.difference.step == "update"}
    for rule in ("now-replaces", "no-longer-replaces"):
        inherited |= {(site, rule, "replace"): (site, rule) for site in updates}
    for change in sorted(changes, key=_order):
        site, rule, about = change.site, change.difference.rule, change.difference.about
        key = inherited.get((site.holder, rule, about)) or _likeness(change)
        if rule in _INHERITED:
            inherited[site, rule, about] = key
        groups.setdefault(key, []).append(change)
    found = [Effect(tuple(group), causes.of(group[0])) for group in groups.values()]
    return sorted(found, key=lambda effect: (list(LEVELS).index(effect.rule), _order(effect.first)))


def _order(change: Change) -> tuple[object, ...]:
    """Resources before data sources, so that an entry leads with an input if it has one."""
    site = change.site
    return site.section == "data_sources", site.path.count("."), site.name, site.path


def _likeness(change: Change) -> Hashable:
    """A model has no schemas, so a shared one is known by its property's name and description."""
    subject, difference = change.new or change.old, change.difference
    if subject is None or isinstance(subject, Resource):
        return change.site, difference.rule, difference.message, difference.step
    # A schema of one value is shared under many names, so it is known by what it holds.
    if isinstance(change.old, Attribute) and difference.rule.startswith(_OF_VALUES):
        old = change.old
        values = frozenset((*old.checks.enum, *old.element_checks.enum))
        mark = values or old.checks.pattern or old.description or old.wire_name
        return difference.rule, difference.message, difference.detail, mark
    # One property is an input in some places and computed in others.
    what = subject.type_name if difference.rule == "attribute-added" else difference.message
    return difference.rule, what, difference.detail, subject.wire_name, subject.description


def _fragment(change: Change) -> dict[str, Any]:
    site, keep = change.site, dict(change.difference.keep)
    if overrides := change.difference.stand_in:
        entry = {"schema": {"attributes": {"overrides": dict(overrides)}}}
        return {site.section: {site.name: entry}}
    if not keep or site.section == "provider":
        return {} if site.path else keep
    if site.path:
        keep = {"schema": {"attributes": {"overrides": {site.path: keep}}}}
    else:
        keep = {TYPE_KINDS[site.section].key_of(key): value for key, value in keep.items()}
    is_renamed = change.difference.rule == "resource-renamed"
    return {site.section: {change.old.name if change.old and is_renamed else site.name: keep}}
