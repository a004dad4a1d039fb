"""The diff report as a pull request comment."""

from bisect import bisect_left

from providergen.diff.comparison import Comparison
from providergen.diff.entries import ReportEntry
from providergen.diff.report import phrases
from providergen.diff.report.phrases import Version
from providergen.report.layout import cell, config_text, fenced, row, table_head
from providergen.report.phrases import counted
from providergen.report.quoting import code
from providergen.report.sentence import say

# GitHub allows 65,536 characters. Bytes are never fewer, and the rest is room for a marker.
_LIMIT = 65_000
_PLACES = 20


def diff_markdown(comparison: Comparison, released: Version | None) -> str:
    """If it is too long, the least important entries go, so that no table or fold is left open."""
    entries = phrases.listed_entries(comparison)

    def showing(number: int) -> str:
        return _report(comparison, released, entries[:number], len(entries) - number)

    def is_too_long(number: int) -> bool:
        return len(showing(number).encode(errors="replace")) > _LIMIT

    if not is_too_long(len(entries)):
        return showing(len(entries))
    return showing(bisect_left(range(1, len(entries)), True, key=is_too_long))


def _report(
    comparison: Comparison, released: Version | None, shown: list[ReportEntry], cut: int
) -> str:
    parts = [f"**{phrases.headline(comparison)}** {phrases.advice(comparison, released)}".strip()]
    if shown:
        head = table_head("Kind", "Where", "Change", "Cause")
        parts.append("\n".join([*head, *map(_row, shown)]))
    if cut:
        left_out = counted(cut, "more change is", "more changes are")
        parts.append(f"{left_out} left out to fit a comment. `providergen diff` lists them all.")
    if reaching := [entry for entry in shown if len(entry.places) > 1]:
        parts.append(
            _folded("Everything that these changes reach", "\n".join(map(_reach, reaching)))
        )
    if advice := phrases.advice_on_guesses(comparison):
        parts.append(advice.rendered(code))
    # Lines for entries that are cut could outgrow the limit by themselves.
    blocking = [entry for entry in shown if entry.is_blocking]
    if keep := comparison.keeping(blocking):
        title = "Config that keeps the old behaviour, if the API allows it"
        parts.append(_folded(title, fenced(config_text(keep))))
    if blocking:
        accept = fenced(phrases.acceptance(blocking))
        parts.append(_folded("Config that accepts these changes, once each has a reason", accept))
    return "\n\n".join(parts)


def _row(entry: ReportEntry) -> str:
    title, where = phrases.title(entry), code(str(entry.first.site), in_table=True)
    if others := len(entry.places) - 1:
        where += f" and {others:,} more"
    first, *rest = phrases.lines(entry)
    effect = first.message
    for line in rest[:_PLACES]:
        effect += say("And {}:", line.places[0]) + line.message
    if rest[_PLACES:]:
        effect += say(f"And {len(rest) - _PLACES:,} more.")
    if keep := phrases.keeping(entry):
        effect += say(phrases.purpose_of_keeping(entry).capitalize() + ": {}", keep)
    if entry.accepted:
        effect += say("Accepted: {}", entry.accepted)
    cause = phrases.cause(entry, with_evidence=entry.level.breaks)
    return row(f"**{title}**" if entry.is_blocking else title, where, cell(effect), cell(cause))


def _reach(entry: ReportEntry) -> str:
    first, *others = (code(str(site)) for site in entry.places[: _PLACES + 1])
    more = len(entry.places) - 1 - len(others)
    return f"- With {first}: {', '.join(others)}" + (f" and {more:,} more" if more else "")


def _folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"
