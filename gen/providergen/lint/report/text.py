"""The lint report for a terminal, and in Markdown."""

from collections.abc import Iterator

import click

from providergen.findings import Severity, printable
from providergen.lint import Lint, LintFinding
from providergen.lint.finding import Repeat
from providergen.lint.overlay import FixOverlay
from providergen.lint.report.summary import Summary
from providergen.lint.run import flag_sources
from providergen.model import Certainty
from providergen.report.layout import wrapped
from providergen.report.phrases import counted
from providergen.report.quoting import code, listed

_COLOURS = {Severity.ERROR: "red", Severity.WARNING: "yellow", Severity.NOTE: "cyan"}
_PARTS = 4
_PROOFS = 3
_DEPARTURES = "Where the API departs from its spec"


def _parts(finding: LintFinding) -> str:
    """The other lines to look at."""
    places = dict.fromkeys((part.file, part.line) for part in finding.parts)
    places.pop((finding.file or "", finding.line or 0), None)
    order = sorted(places, key=lambda place: (place[0] != finding.file, place))
    shown = [f"line {n}" if file == finding.file else f"{file}:{n}" for file, n in order]
    return listed(shown, most=_PARTS)


def _place(repeat: Repeat, finding: LintFinding) -> str:
    return f"line {repeat.line}" if repeat.file == finding.file else f"{repeat.file}:{repeat.line}"


def _reach(finding: LintFinding) -> str:
    return f" ({counted(finding.affects, 'attribute')})" if finding.affects else ""


def terminal(result: Lint) -> str:
    return "\n".join(_terminal_lines(Summary(result))) + "\n"


def _terminal_lines(summary: Summary) -> Iterator[str]:
    yield f"{click.style(printable(summary.title), bold=True)}: {summary.tally}"
    yield from filter(None, (summary.stated, summary.shared))
    if not summary.groups:
        return
    yield click.style("\nFix first", bold=True)
    for number, group in enumerate(summary.first, 1):
        yield f"  {number}. {group.rule.title} ({counted(group.affects, 'attribute')})"
        yield from wrapped(group.subjects, 5)
    if summary.departures:
        yield click.style(f"\n{_DEPARTURES}", bold=True)
    for finding in summary.departures:
        severity = click.style(finding.severity, fg=_COLOURS[finding.severity], bold=True)
        yield from _finding_lines(finding, f"{severity} {finding.rule} at ")
    if summary.departures and summary.from_the_spec:
        yield click.style("\nWhat the spec alone shows", bold=True)
    for group in summary.from_the_spec:
        severity = click.style(group.severity, fg=_COLOURS[group.severity], bold=True)
        yield f"\n{severity} {click.style(group.rule.id, bold=True)}: {group.size}"
        yield from wrapped(f"{group.rule.title}. {group.rule.consequence}", 2)
        for finding in group.findings:
            yield from _finding_lines(finding)
    yield f"\n{summary.tally}"


def _finding_lines(finding: LintFinding, opening: str = "") -> Iterator[str]:
    place = click.style(printable(f"{finding.file}:{finding.line}"), underline=True)
    yield f"\n  {opening}{place}{_reach(finding)}"
    yield from wrapped(finding.message, 4)
    for repeat in finding.repeats:
        yield from wrapped(f"{printable(_place(repeat, finding))}: {repeat.message}", 6)
    parts = _parts(finding)
    if parts and not finding.repeats:
        yield from wrapped(f"See: {printable(parts)}", 4)
    for proof in finding.proof[:_PROOFS]:
        yield from wrapped(f"Seen in {printable(proof)}", 4)
    yield from wrapped(f"Fix: {finding.fix}", 4)


def markdown(result: Lint) -> str:
    return "\n".join(_markdown_lines(Summary(result))) + "\n"


def _markdown_lines(summary: Summary) -> Iterator[str]:
    yield f"# Findings in {code(summary.title)}\n"
    yield " ".join(filter(None, (summary.tally, summary.stated, summary.shared)))
    if summary.first:
        yield "\n## Fix first\n"
    for number, group in enumerate(summary.first, 1):
        yield f"{number}. **{group.rule.title}** ({group.size}): {group.subjects}"
    if summary.departures:
        yield f"\n## {_DEPARTURES}\n"
    for finding in summary.departures:
        yield from _markdown_finding(finding)
    for group in summary.from_the_spec:
        yield f"\n## {group.rule.title}\n"
        yield f"`{group.rule.id}`, {group.severity}: {group.size}. {group.rule.consequence}\n"
        for finding in group.findings:
            yield from _markdown_finding(finding)


def _markdown_finding(finding: LintFinding) -> Iterator[str]:
    yield f"- {code(f'{finding.file}:{finding.line}')}{_reach(finding)}: {finding.message}"
    parts = _parts(finding)
    if parts and not finding.repeats:
        yield f"  See {code(parts)}."
    yield from (f"  Seen in {code(proof)}." for proof in finding.proof[:_PROOFS])
    yield f"  **Fix:** {finding.fix}"
    for repeat in finding.repeats:
        yield f"  - {code(_place(repeat, finding))}: {repeat.message}"


def overlay_summary(result: Lint, overlay: FixOverlay, path: str) -> str:
    distinct = {(s.on, s.keyword, s.member.name): s for s in overlay.written}.values()
    guesses = sum(statement.certainty is Certainty.GUESSED for statement in distinct)
    size = counted(len(distinct) + overlay.corrections, "statement")
    before, after = flag_sources(result.build), flag_sources(overlay.after)
    return (
        f"Wrote {printable(path)}: {size}, {guesses} marked GUESS. "
        f"It fixes {counted(len(overlay.fixed), 'finding')}, and takes the stated flags from "
        f"{before['stated']:,} to {after['stated']:,} of {sum(after.values()):,}."
    )
