"""What every format of the diff report says."""

from collections import Counter

from providergen.report.layout import config_text
from providergen.report.phrases import counted
from providergen.review.diff.comparison import Comparison
from providergen.review.diff.entries import Entry
from providergen.review.diff.kinds import Level
from providergen.review.sentence import Sentence, say

Version = tuple[int, int, int]

TITLES = {
    Level.BREAKING: "Breaking",
    Level.PULUMI: "Breaking in Pulumi",
    Level.GUESS: "New guess",
    Level.SAFE: "Safe",
    Level.OTHER: "Other",
}


def listed_entries(comparison: Comparison) -> list[Entry]:
    return [entry for entry in comparison.entries if entry.level is not Level.WORDING]


def title(entry: Entry) -> str:
    return f"{TITLES[entry.level]}, accepted" if entry.accepted else TITLES[entry.level]


def headline(comparison: Comparison) -> str:
    if not comparison.entries:
        return "No changes."
    levels = Counter(entry.level for entry in comparison.entries)
    breaking = levels[Level.BREAKING] + levels[Level.PULUMI]
    start = counted(breaking, "breaking change") if breaking else "No breaking changes"
    if accepted := breaking - len(comparison.blocking):
        start += f" ({accepted:,} accepted)"
    rest = {
        Level.SAFE: f"{levels[Level.SAFE]:,} safe",
        Level.GUESS: counted(levels[Level.GUESS], "new guess", "new guesses"),
        Level.OTHER: f"{levels[Level.OTHER]:,} other",
        Level.WORDING: f"{levels[Level.WORDING]:,} in wording or evidence only",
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


def effect(entry: Entry) -> Sentence:
    message, guesses = entry.first.difference.message, entry.guesses
    if guesses and entry.level is not Level.GUESS:
        is_addition = entry.first.old is None
        number = counted(guesses, "new guess", "new guesses")
        message += say(f"It brings {number}." if is_addition else "That is a guess.")
    return message + say("State needs an upgrade.") if entry.needs_upgrade else message


def cause(entry: Entry, with_evidence: bool) -> Sentence:
    found = entry.cause
    inputs = " or ".join(found.inputs).replace("generator", "generator version")
    if found.line:
        sentence = say(f"{inputs}, {{}}", f"{found.file}:{found.line}")
    elif found.pointer:
        file = "" if found.file in found.inputs else found.file or ""
        sentence = say(f"{inputs}, {{}}", f"{file}#{found.pointer}")
    else:
        sentence = say(inputs)
    return sentence + say("({})", found.evidence) if with_evidence and found.evidence else sentence


def keeping(entry: Entry) -> str:
    """The heart of `entry.keep`, short enough for one line. Empty for a change that is welcome."""
    change = entry.first
    is_wanted = entry.level.breaks or entry.level is Level.GUESS or entry.rule == "operation-added"
    if not entry.keep or entry.accepted or not is_wanted:
        return ""
    keys = dict(change.difference.keep)
    if change.site.section != "provider":
        (name,) = entry.keep[change.site.section] if not change.site.path else (change.site.path,)
        keys = {name: keys}
    return config_text(keys, one_line=True).strip()[1:-1]


def acceptance(entries: list[Entry]) -> str:
    """The reason is left empty, so the config is refused until someone gives one."""
    return config_text({"accept": [{"change": entry.id, "reason": ""} for entry in entries]})
