"""What every format of the diff report says."""

from collections import Counter
from typing import Any, NamedTuple

from providergen.diff.change import Site
from providergen.diff.comparison import Comparison
from providergen.diff.effects import Effect
from providergen.diff.entries import ReportEntry
from providergen.diff.kinds import Level
from providergen.report.layout import config_text, inline_keys
from providergen.report.phrases import counted
from providergen.report.quoting import listed
from providergen.report.sentence import Sentence, say

Version = tuple[int, int, int]

TITLES = {
    Level.BREAKING: "Breaking",
    Level.PULUMI: "Breaking in Pulumi",
    Level.CAUTION: "Caution",
    Level.GUESS: "New guess",
    Level.SAFE: "Safe",
    Level.OTHER: "Other",
}


def listed_entries(comparison: Comparison) -> list[ReportEntry]:
    return [entry for entry in comparison.entries if entry.level is not Level.WORDING]


def title(entry: ReportEntry) -> str:
    if entry.accepted:
        return f"{TITLES[entry.level]}, accepted"
    return TITLES[entry.level] + (
        ", by providergen's own guess" if entry.cause.is_our_guess else ""
    )


def headline(comparison: Comparison) -> str:
    if not comparison.entries:
        return "No changes."
    levels = Counter(entry.level for entry in comparison.entries)
    breaking = levels[Level.BREAKING] + levels[Level.PULUMI]
    start = counted(breaking, "breaking change") if breaking else "No breaking changes"
    among = {
        "accepted": breaking - len(comparison.blocking),
        "by providergen's own guess": sum(e.cause.is_our_guess for e in comparison.blocking),
    }
    if told := ", ".join(f"{number:,} {what}" for what, number in among.items() if number):
        start += f" ({told})"
    rest = {
        Level.CAUTION: counted(levels[Level.CAUTION], "caution"),
        Level.SAFE: f"{levels[Level.SAFE]:,} safe",
        Level.GUESS: counted(levels[Level.GUESS], "new guess", "new guesses"),
        Level.OTHER: f"{levels[Level.OTHER]:,} other",
        Level.WORDING: f"{levels[Level.WORDING]:,} only in descriptions or reasons",
    }
    return ", ".join([start, *(text for level, text in rest.items() if levels[level])]) + "."


def advice(comparison: Comparison, released: Version | None) -> str:
    if not comparison.entries:
        return ""
    version = comparison.next_version(released) if released else comparison.bump
    upgrades = sum(entry.needs_upgrade for entry in comparison.entries)
    state = (
        f"needs an upgrade, for {counted(upgrades, 'change')}" if upgrades else "needs no upgrade"
    )
    return f"Next version: {version}. Stored state {state}."


def advice_on_guesses(comparison: Comparison) -> Sentence | None:
    """How to stop guesses from changing."""
    if not any(entry.cause.is_our_guess for entry in comparison.blocking):
        return None
    if comparison.config.settings.released:
        return None
    return say(
        "The spec does not ask for what changed by providergen's own guess. To hold every name and "
        "decision, keep a copy of the last release's model.json and add {} to the config.",
        "released: FILE",
    )


class EntryLine(NamedTuple):
    """What happens, at the places where it reads the same."""

    rule: str
    places: list[Site]
    message: Sentence


def lines(entry: ReportEntry) -> list[EntryLine]:
    found: dict[Sentence, EntryLine] = {}
    for effect in entry.effects:
        message = _message(effect)
        line = found.setdefault(message, EntryLine(effect.rule, [], message))
        line.places.extend(change.site for change in effect.changes)
    return list(found.values())


def _message(effect: Effect) -> Sentence:
    difference, guesses = effect.first.difference, effect.guesses
    message = difference.message + difference.remark
    if guesses and effect.level is not Level.GUESS:
        is_addition = effect.first.old is None
        if is_addition:
            message += say(f"{counted(guesses, 'of its flags is', 'of its flags are')} guessed.")
        else:
            message += say("That is a guess.")
    return message + say("Stored state needs an upgrade.") if effect.needs_upgrade else message


def cause(entry: ReportEntry, with_evidence: bool) -> Sentence:
    found = entry.cause
    inputs = " or ".join(found.inputs).replace("generator", "generator version")
    if found.line:
        sentence = say(f"{inputs}, {{}}", f"{found.file}:{found.line}")
    elif found.pointer:
        file = "" if found.file in found.inputs else found.file or ""
        sentence = say(f"{inputs}, {{}}", f"{file}#{found.pointer}")
    else:
        sentence = say(inputs)
    if with_evidence and found.origin and found.origin.summary and not found.is_our_guess:
        summary = found.origin.summary
        return sentence + Sentence(f"({summary.template})", summary.quoted)
    return sentence + say("({})", found.evidence) if with_evidence and found.evidence else sentence


def keeping(entry: ReportEntry) -> str:
    """The heart of `entry.keep`, short enough for one line. Empty for a change that is welcome."""
    is_wanted = entry.level in (Level.CAUTION, Level.GUESS) or entry.rule == "operation-added"
    if not entry.is_blocking and not is_wanted:
        return ""
    kept = [_kept(effect) for effect in entry.effects if effect.keep]
    return listed(map(inline_keys, kept), most=3)


def purpose_of_keeping(entry: ReportEntry) -> str:
    if entry.rule == "attribute-removed":
        return "to keep it for a release, as deprecated"
    return "to confirm it" if entry.level is Level.GUESS else "to keep it as it was"


def _kept(effect: Effect) -> dict[str, Any]:
    site, keys = effect.first.site, dict(effect.first.difference.keep)
    if site.section == "provider":
        return keys
    if effect.first.difference.stand_in:
        return dict(effect.first.difference.stand_in)
    (name,) = (site.path,) if site.path else effect.keep[site.section]
    return {name: keys}


def acceptance(entries: list[ReportEntry]) -> str:
    """The reason is left empty, so the config is refused until someone gives one."""
    return config_text({"accept": [{"change": entry.id, "reason": ""} for entry in entries]})
