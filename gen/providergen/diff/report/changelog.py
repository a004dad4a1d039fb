"""The changes as a provider's users read them, in the form of HashiCorp's changelogs."""

import re
from collections.abc import Iterator
from pathlib import Path

from providergen.diff.change import Change, Site
from providergen.diff.comparison import Comparison
from providergen.diff.kinds import LEVELS, Level
from providergen.findings import unusable
from providergen.model.sections import TYPE_KINDS
from providergen.report.quoting import code, listed
from providergen.report.sentence import Sentence, say
from providergen.writer.single_file import save

Sections = dict[str, list[str]]

_BREAKING, _NOTES, _FEATURES, _ENHANCEMENTS = _ORDER = (
    "BREAKING CHANGES:",
    "NOTES:",
    "FEATURES:",
    "ENHANCEMENTS:",
)
_SECTIONS = {
    Level.BREAKING: _BREAKING,
    Level.PULUMI: _BREAKING,
    Level.CAUTION: _NOTES,
    Level.SAFE: _ENHANCEMENTS,
}
_SECTIONS_OF_RULES = {"resource-added": _FEATURES, "deprecation-changed": _NOTES}
_ADDED = say("Add")
_MOST_NAMED = 10
_UNRELEASED = re.compile(r"## .*\bunreleased\b", re.IGNORECASE)
_HEADING = re.compile(r"[A-Z][A-Z ]+:")


def diff_changelog(comparison: Comparison) -> str:
    sections = _sections(comparison).items()
    return "\n\n".join("\n".join([heading, "", *lines]) for heading, lines in sections)


def add_to_changelog(name: str, comparison: Comparison) -> None:
    """The file is created if need be. Adding the same changes again leaves it as it is."""
    path, sections = Path(name), _sections(comparison)
    if path.suffix.lower() not in ("", ".md", ".markdown"):
        raise unusable("output", "a changelog is a Markdown file, such as CHANGELOG.md.", name)
    try:
        old = path.read_bytes().decode("utf-8-sig") if path.is_file() else ""
    except UnicodeDecodeError as error:
        raise unusable("output", "a changelog must be saved as UTF-8.", name) from error
    except OSError as error:
        raise unusable("output", f"cannot read this file: {error.strerror}.", name) from error
    if sections:
        save(name, _with_sections(old, sections), replaces=lambda _content: True)


def _sections(comparison: Comparison) -> Sections:
    """Guesses and reasons are for the reviewer, and are left out."""
    effects = [effect for entry in comparison.entries for effect in entry.effects]
    changes = [c for effect in effects for c in effect.changes if not c.difference.is_outranked]
    paths: dict[tuple[str, str, Sentence], list[str]] = {}
    sections: Sections = {heading: [] for heading in _ORDER}
    for change in changes:
        rule = change.difference.rule
        heading = _SECTIONS_OF_RULES.get(rule) or _SECTIONS.get(LEVELS[rule])
        if rule == "resource-added":
            name = code(f"{comparison.provider}_{change.site.name}")
            sections[_FEATURES].append(
                f"* **New {TYPE_KINDS[change.site.section].noun.title()}:** {name}"
            )
        elif heading:
            key = heading, _owner(change.site, comparison.provider), _message(change)
            paths.setdefault(key, []).extend(filter(None, [change.site.path]))
    for (heading, owner, message), own in paths.items():
        attributes = listed(map(code, dict.fromkeys(own)), most=_MOST_NAMED)
        if message is _ADDED:
            sections[heading].append(f"* {owner}: Add {attributes}.")
        else:
            parts = filter(None, (owner, attributes, message.rendered(code)))
            sections[heading].append(f"* {': '.join(parts)}")
    sections[_NOTES] += _other_changes(changes, comparison.provider)
    return {heading: sorted(lines) for heading, lines in sections.items() if lines}


def _message(change: Change) -> Sentence:
    """Without its remark, which is for the maintainer."""
    difference = change.difference
    if difference.rule == "attribute-added":
        return _ADDED
    if LEVELS[difference.rule] is Level.PULUMI:
        return difference.message + say("Terraform configurations keep working.")
    return difference.message


def _owner(site: Site, provider: str) -> str:
    """Such as `resource/acme_router`, which is how a reader searches a changelog."""
    if not site.name:
        return "provider"
    label = f"{TYPE_KINDS[site.section].noun.replace(' ', '-')}/{provider}_{site.name}"
    return label if re.fullmatch(r"[a-z0-9]+([/_-][a-z0-9]+)*", label) else code(label)


def _other_changes(changes: list[Change], provider: str) -> Iterator[str]:
    others = (c for c in changes if LEVELS[c.difference.rule] is Level.OTHER)
    owners = sorted({_owner(change.site, provider) for change in others})
    if owners:
        message = "The provider behaves differently, and configurations need no change."
        yield f"* {listed(owners, most=_MOST_NAMED)}: {message}"


def _with_sections(changelog: str, sections: Sections) -> str:
    """The text of a changelog, with the entries that its unreleased version lacks."""
    newline = "\r\n" if "\r\n" in changelog else "\n"
    lines = changelog.replace("\r\n", "\n").rstrip("\n").split("\n") if changelog.strip() else []
    versions = [number for number, line in enumerate(lines) if line.startswith("## ")]
    start = versions[0] if versions else len(lines)
    if versions and _UNRELEASED.match(lines[start]):
        end = versions[1] if versions[1:] else len(lines)
        unreleased = lines[start:end]
    else:
        end, unreleased = start, ["## Unreleased"]
    for heading, entries in sections.items():
        unreleased = _with_entries(unreleased, heading, entries)
    parts = ("\n".join(part).strip("\n") for part in (lines[:start], unreleased, lines[end:]))
    return ("\n\n".join(filter(None, parts)) + "\n").replace("\n", newline)


def _with_entries(lines: list[str], heading: str, entries: list[str]) -> list[str]:
    """The maintainer's own lines and headings stay where they are."""
    missing = [entry for entry in entries if entry not in lines]
    if not missing:
        return lines
    headings = [number for number, line in enumerate(lines) if _HEADING.fullmatch(line)]
    if heading in lines:
        later = [number for number in headings if number > lines.index(heading)]
    else:
        earlier = _ORDER[: _ORDER.index(heading)]
        later = [number for number in headings if lines[number] not in earlier]
        missing = ["", heading, "", *missing]
    end = later[0] if later else len(lines)
    while not lines[end - 1].strip():
        end -= 1
    gap = [""] if lines[end - 1] == heading else []
    return [*lines[:end], *gap, *missing, *lines[end:]]
