"""OLD against NEW: the entries, which of them the config accepts, and what to release."""

from dataclasses import dataclass, replace
from typing import Any

from providergen.config import Config
from providergen.diff.causes import Causes
from providergen.diff.contradictions import contradictions
from providergen.diff.effects import effects
from providergen.diff.entries import ReportEntry, digests_in, entries, short_digest
from providergen.diff.kinds import LEVELS, Level
from providergen.diff.models import changes
from providergen.diff.outputs import output_changes
from providergen.diff.sides import opened
from providergen.document import merged
from providergen.findings import Finding, suggestion

_BUMPS = {
    Level.BREAKING: "major",
    Level.PULUMI: "major",
    Level.CAUTION: "minor",
    Level.SAFE: "minor",
}


@dataclass(frozen=True)
class Comparison:
    entries: tuple[ReportEntry, ...]
    """The gravest first."""
    warnings: tuple[Finding, ...]
    config: Config
    provider: str
    """Its name in NEW."""

    @property
    def blocking(self) -> list[ReportEntry]:
        return [entry for entry in self.entries if entry.is_blocking]

    @property
    def bump(self) -> str:
        """An accepted change still breaks users."""
        bumps = {_BUMPS.get(entry.level, "patch") for entry in self.entries}
        return next((bump for bump in ("major", "minor", "patch") if bump in bumps), "none")

    def keeping(self, undone: list[ReportEntry]) -> dict[str, Any]:
        """The part of a config that undoes these entries."""
        keep = merged([entry.keep for entry in undone])
        # The overrides of a resource that gets its old name back belong under that name.
        renames = (e for entry in undone for e in entry.effects if e.rule == "resource-renamed")
        for effect in renames:
            site, old = effect.first.site, effect.first.old
            section = keep.get(site.section, {})
            if old and old.name in section and "schema" in section.get(site.name, {}):
                section[old.name]["schema"] = section[site.name].pop("schema")
                keep[site.section] = {name: keys for name, keys in section.items() if keys}
        is_needed = self.config.settings.discovers_by_default
        names_one = keep.keys() & {"resources", "data_sources"}
        return {"discover": True} | keep if is_needed and names_one else keep

    def next_version(self, released: tuple[int, int, int]) -> str:
        major, minor, patch = released
        if self.bump == "major" and major:
            return f"{major + 1}.0.0"
        if self.bump in ("major", "minor"):
            return f"{major}.{minor + 1}.0"
        return f"{major}.{minor}.{patch + (self.bump == 'patch')}"


def compare(
    old: str,
    new: str,
    config: Config,
    name: str | None = None,
    allow_remote_refs: bool = False,
    overlays: tuple[str, ...] = (),
) -> Comparison:
    reasons = _acceptances(config)
    with opened(old, new, config, name, allow_remote_refs, overlays) as (before, after, warnings):
        every = [*changes(before.model, after.model), *output_changes(before, after)]
        alike = effects(every, Causes(before, after))
        alike += contradictions(before, after, every)
    found = entries(
        (
            replace(e, accepted=reasons.get(short_digest(e.id)) or reasons.get(e.rule))
            if e.level.breaks
            else e
        )
        for e in alike
    )
    found.sort(key=_order)
    blocking = [entry for entry in found if entry.is_blocking]
    warnings += _outdated(config, blocking)
    return Comparison(tuple(found), tuple(warnings), config, after.model.provider.name)


def _order(entry: ReportEntry) -> tuple[object, ...]:
    level = list(Level).index(entry.level)
    return not entry.level.breaks, bool(entry.accepted), entry.cause.is_our_guess, level


def _acceptances(config: Config) -> dict[str, str]:
    """The reason for each rule, and for each effect's digest."""
    breaking = [rule for rule, level in LEVELS.items() if level.breaks]
    for index, acceptance in enumerate(config.settings.accept):
        rule = acceptance.change.partition("/")[0]
        if rule not in breaking:
            message = f'"{rule}" is not a kind of breaking change.{suggestion(rule, breaking)}'
            raise config.at("accept", index, "change").error("config", message)
    return {
        key: acceptance.reason
        for acceptance in config.settings.accept
        for key in (acceptance.change, *digests_in(acceptance.change))
    }


def _outdated(config: Config, blocking: list[ReportEntry]) -> list[Finding]:
    """Acceptances from earlier releases match nothing and are quiet. A near miss is not."""
    ids = {e.id.rpartition("/")[0]: entry.id for entry in blocking for e in entry.effects}
    warnings = []
    for index, acceptance in enumerate(config.settings.accept):
        now = ids.get("/".join(acceptance.change.split("/")[:2]))
        if now:
            message = f'this does not accept the change that is there now, which is "{now}".'
            warnings.append(config.at("accept", index, "change").warning("accept", message))
    return warnings
