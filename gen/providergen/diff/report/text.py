"""The diff report for a terminal, and for scripts."""

from itertools import groupby

import click

from providergen.diff.comparison import Comparison
from providergen.diff.entries import ReportEntry
from providergen.diff.kinds import Level
from providergen.diff.report import phrases
from providergen.diff.report.phrases import Version
from providergen.findings import Finding, Severity, printable
from providergen.report.json_report import json_report
from providergen.report.layout import config_text, wrapped
from providergen.report.quoting import listed

_COLOURS = {
    Level.BREAKING: "red",
    Level.PULUMI: "red",
    Level.CAUTION: "yellow",
    Level.GUESS: "yellow",
    Level.SAFE: "green",
}


def diff_text(comparison: Comparison, released: Version | None) -> str:
    lines = [click.style(phrases.headline(comparison), bold=True)]
    lines += filter(None, [phrases.advice(comparison, released)])
    for title, grouped in groupby(phrases.listed_entries(comparison), phrases.title):
        group = list(grouped)
        lines += ["", click.style(title, fg=_COLOURS.get(group[0].level), bold=True)]
        lines += [printable(line) for entry in group for line in _entry(entry)]
    if advice := phrases.advice_on_guesses(comparison):
        lines += ["", *wrapped(str(advice), 0)]
    if keep := comparison.keeping(comparison.blocking):
        lines += [
            "",
            "To keep the old behaviour, if the API allows it, merge this into the config:",
        ]
        lines += _indented(config_text(keep))
    if comparison.blocking:
        lines += ["", "To accept a breaking change, add it to the config with a reason:"]
        lines += _indented(phrases.acceptance(comparison.blocking))
    return "\n".join(lines)


def _indented(text: str) -> list[str]:
    return [f"  {line}" for line in text.splitlines()]


def _entry(entry: ReportEntry) -> list[str]:
    lines: list[str] = []
    for line in phrases.lines(entry):
        lines.append(f"  {'  and ' if lines else ''}{line.places[0]}: {line.message}")
        if others := list(map(str, line.places[1:])):
            indent = " " * (6 if len(lines) > 1 else 4)
            lines.append(f"{indent}also {listed(others, most=3 if entry.level.breaks else 1)}")
    lines.append(f"    cause: {phrases.cause(entry, with_evidence=entry.level is not Level.SAFE)}")
    if keep := phrases.keeping(entry):
        lines.append(f"    {phrases.purpose_of_keeping(entry)}: {keep}")
    return [*lines, f"    accepted: {entry.accepted}"] if entry.accepted else lines


def diff_json(comparison: Comparison, released: Version | None) -> str:
    entries = comparison.entries
    summary = {
        "blocking": len(comparison.blocking),
        "wording": sum(entry.level is Level.WORDING for entry in entries),
        "bump": comparison.bump,
        "next_version": comparison.next_version(released) if released else None,
        "state_upgrade": any(entry.needs_upgrade for entry in entries),
    }
    return json_report(map(_finding, phrases.listed_entries(comparison)), summary=summary)


def _finding(entry: ReportEntry) -> Finding:
    if entry.level.breaks:
        severity = Severity.WARNING if entry.accepted else Severity.ERROR
    else:
        severity = (
            Severity.WARNING if entry.level in (Level.CAUTION, Level.GUESS) else Severity.NOTE
        )
    site, cause = entry.first.site, entry.cause
    lines = phrases.lines(entry)
    effects = [
        {"rule": line.rule, "message": str(line.message), "reaches": list(map(str, line.places))}
        for line in lines
    ]
    details = {
        "id": entry.id,
        "level": entry.level,
        "reaches": list(map(str, entry.places)),
        "cause": list(cause.inputs),
        "pointer": cause.pointer,
        "evidence": cause.evidence,
        "guesses": entry.effects[0].guesses,
        "our_guess": cause.is_our_guess,
        "effects": effects if len(effects) > 1 else None,
        "state_upgrade": entry.needs_upgrade,
        "keep": entry.keep or None,
        "accepted": entry.accepted,
    }
    message = str(lines[0].message)
    return Finding(
        entry.rule, severity, message, site.owner, site.path, cause.file, cause.line, details
    )
