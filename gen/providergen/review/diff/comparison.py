"""OLD against NEW: the entries, which of them the config accepts, and what to release."""

from dataclasses import dataclass, replace
from typing import Any

from providergen.config import Config
from providergen.document import merged
from providergen.findings import Finding, suggestion
from providergen.review.diff.causes import Causes
from providergen.review.diff.entries import Entry, entries
from providergen.review.diff.kinds import LEVELS, Level
from providergen.review.diff.models import changes
from providergen.review.diff.sides import opened

_BUMPS = {Level.BREAKING: "major", Level.PULUMI: "major", Level.SAFE: "minor"}


@dataclass(frozen=True)
class Comparison:
    entries: tuple[Entry, ...]
    """The gravest first."""
    warnings: tuple[Finding, ...]
    config: Config

    @property
    def blocking(self) -> list[Entry]:
        return [entry for entry in self.entries if entry.level.breaks and not entry.accepted]

    @property
    def bump(self) -> str:
        """An accepted change still breaks users."""
        bumps = {_BUMPS.get(entry.level, "patch") for entry in self.entries}
        return next((bump for bump in ("major", "minor", "patch") if bump in bumps), "none")

    def keeping(self, undone: list[Entry]) -> dict[str, Any]:
        """The part of a config that undoes these entries."""
        keep = merged([entry.keep for entry in undone])
        # The overrides of a resource that gets its old name back belong under that name.
        for entry in (entry for entry in undone if entry.rule == "resource-renamed"):
            site, old = entry.first.site, entry.first.old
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
        found = entries(changes(before.model, after.model), Causes(before, after))
    found = [
        replace(e, accepted=reasons.get(e.id) or reasons.get(e.rule)) if e.level.breaks else e
        for e in found
    ]
    found.sort(key=lambda entry: (not entry.level.breaks, bool(entry.accepted)))
    blocking = [entry for entry in found if entry.level.breaks and not entry.accepted]
    warnings += _outdated(config, blocking)
    return Comparison(tuple(found), tuple(warnings), config)


def _acceptances(config: Config) -> dict[str, str]:
    breaking = [rule for rule, level in LEVELS.items() if level.breaks]
    for index, acceptance in enumerate(config.settings.accept):
        rule = acceptance.change.partition("/")[0]
        if rule not in breaking:
            message = f'"{rule}" is not a kind of breaking change.{suggestion(rule, breaking)}'
            raise config.at("accept", index, "change").error("config", message)
    return {acceptance.change: acceptance.reason for acceptance in config.settings.accept}


def _outdated(config: Config, blocking: list[Entry]) -> list[Finding]:
    """Acceptances from earlier releases match nothing and are quiet. A near miss is not."""
    ids = {entry.id.rpartition("/")[0]: entry.id for entry in blocking}
    return [
        config.at("accept", index, "change").warning(
            "accept", f'this does not accept the change that is there now, which is "{now}".'
        )
        for index, acceptance in enumerate(config.settings.accept)
        if (now := ids.get("/".join(acceptance.change.split("/")[:2])))
    ]
