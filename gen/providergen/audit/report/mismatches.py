"""An audit as text, JSON or Markdown."""

from collections import Counter
from itertools import groupby

from providergen.audit.findings import PlacedMismatch
from providergen.audit.totals import Inputs
from providergen.audit.verdicts import AtOdds
from providergen.findings import Finding, Severity, printable
from providergen.pipeline import Build
from providergen.report.json_report import json_report
from providergen.report.layout import cell, row, table_head, wrapped
from providergen.report.phrases import counted
from providergen.report.quoting import code
from providergen.report.sentence import Sentence, say

_VERDICTS = {
    AtOdds.PROVIDER: "The provider is at odds with the API",
    AtOdds.SPEC: "The spec is at odds with the API",
    AtOdds.BOTH: "Provider and spec are both at odds with the API",
}
_NOTES = {
    "wrong-flag": "Optional against Optional+Computed",
    "wrapped-object": "One object in a list or set",
    "different-type": "List against set",
    "missing-attribute": "Only in the spec",
    "surplus-attribute": "Only in the provider",
}


def audit_json(found: list[PlacedMismatch], built: Build, inputs: Inputs, **more: object) -> str:
    return json_report(
        (_finding(placed, built) for placed in found), inputs=inputs._asdict(), **more
    )


def _finding(placed: PlacedMismatch, built: Build) -> Finding:
    rule, severity, _, edit, reason = placed.mismatch
    file, line = placed.theirs.at.position() if placed.theirs else (None, None)
    details: dict[str, object] = {
        "at_odds": placed.verdict.at_odds if placed.verdict else None,
        "edit": str(edit) if edit else None,
    }
    if reason:
        cited, number = built.position(reason)
        details["evidence"] = {
            "rule": reason.rule,
            "message": reason.message,
            "file": cited,
            "line": number,
        }
    message = str(_message(placed))
    return Finding(rule, severity, message, placed.resource, placed.attribute, file, line, details)


def _message(placed: PlacedMismatch) -> Sentence:
    message, verdict = placed.mismatch.message, placed.verdict
    if verdict and verdict.at_odds is AtOdds.UNKNOWN:
        return message + say("The recording does not settle it.")
    return message + say(f"{_VERDICTS[verdict.at_odds]}: {verdict.seen}.") if verdict else message


def _evidence(placed: PlacedMismatch, built: Build) -> Sentence:
    if reason := placed.mismatch.reason:
        return say("{} ({})", reason.message, ":".join(map(str, built.position(reason))))
    return say("")


def inputs_kept(inputs: Inputs) -> str:
    return f"Inputs that keep their name and syntax: {inputs.kept} of {inputs.published}."


def _headline(found: list[PlacedMismatch], inputs: Inputs) -> str:
    counts = Counter(placed.mismatch.severity for placed in found)
    return (
        ", ".join(counted(counts[severity], severity) for severity in Severity)
        + f". {inputs_kept(inputs)}"
    )


def _by_resource(found: list[PlacedMismatch]) -> list[tuple[str, list[PlacedMismatch]]]:
    """The gravest first. Those that only the spec has are left out."""
    published = (placed for placed in found if placed.mismatch.rule != "missing-resource")
    return [
        (name, sorted(group, key=lambda e: list(Severity).index(e.mismatch.severity)))
        for name, group in groupby(published, lambda placed: placed.resource)
    ]


def _unpublished(found: list[PlacedMismatch]) -> list[str]:
    return [placed.resource for placed in found if placed.mismatch.rule == "missing-resource"]


def _is_brief(placed: PlacedMismatch) -> bool:
    """Notes are many and alike, so they share a line unless the recording has more to say."""
    is_settled = placed.verdict is not None and placed.verdict.at_odds is not AtOdds.UNKNOWN
    mismatch = placed.mismatch
    return mismatch.severity is Severity.NOTE and mismatch.rule in _NOTES and not is_settled


def _briefs(group: list[PlacedMismatch]) -> dict[str, list[str]]:
    brief = [placed for placed in group if _is_brief(placed)]
    paths = {
        title: [placed.attribute for placed in brief if placed.mismatch.rule == rule]
        for rule, title in _NOTES.items()
    }
    return {title: found for title, found in paths.items() if found}


def audit_text(found: list[PlacedMismatch], built: Build, inputs: Inputs) -> str:
    lines = [_headline(found, inputs), ""]
    for name, group in _by_resource(found):
        lines.append(name)
        for placed in (placed for placed in group if not _is_brief(placed)):
            parts = placed.mismatch.severity, placed.attribute, str(_message(placed))
            lines.append(f"  {': '.join(filter(None, parts))}")
            lines += [f"    {_evidence(placed, built)}"] if placed.mismatch.reason else []
        for title, paths in _briefs(group).items():
            lines += wrapped(f"note: {title}: {', '.join(paths)}", 2, hanging=2)
        lines.append("")
    if names := _unpublished(found):
        lines += [*wrapped(f"Only in the spec: {', '.join(names)}", 0, hanging=2), ""]
    return "\n".join(map(printable, lines)).rstrip("\n")


def audit_markdown(found: list[PlacedMismatch], built: Build, inputs: Inputs) -> str:
    lines = [f"**Audit:** {_headline(found, inputs)}"]
    for name, group in _by_resource(found):
        lines += ["", f"### {code(name)}", ""]
        lines += table_head("Severity", "Attribute", "Finding", "Evidence")
        for placed in (placed for placed in group if not _is_brief(placed)):
            subject = code(placed.attribute, in_table=True) if placed.attribute else ""
            texts = cell(_message(placed)), cell(_evidence(placed, built))
            lines.append(row(placed.mismatch.severity, subject, *texts))
        for title, paths in _briefs(group).items():
            subjects = ", ".join(code(path, in_table=True) for path in paths)
            lines.append(row(Severity.NOTE, subjects, f"{title}.", ""))
    if names := _unpublished(found):
        lines += ["", f"Only in the spec: {', '.join(map(code, names))}"]
    return "\n".join(lines)
