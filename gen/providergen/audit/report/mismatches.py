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
from providergen.report.markdown import code
from providergen.report.phrases import counted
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
    return json_report((_finding(each, built) for each in found), inputs=inputs._asdict(), **more)


def _finding(each: PlacedMismatch, built: Build) -> Finding:
    rule, severity, _, edit, reason = each.mismatch
    file, line = each.theirs.at.position() if each.theirs else (None, None)
    details: dict[str, object] = {
        "at_odds": each.verdict.at_odds if each.verdict else None,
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
    message = str(_message(each))
    return Finding(rule, severity, message, each.resource, each.attribute, file, line, details)


def _message(each: PlacedMismatch) -> Sentence:
    message, verdict = each.mismatch.message, each.verdict
    if verdict and verdict.at_odds is AtOdds.UNKNOWN:
        return message + say("The recording does not settle it.")
    return message + say(f"{_VERDICTS[verdict.at_odds]}: {verdict.seen}.") if verdict else message


def _evidence(each: PlacedMismatch, built: Build) -> Sentence:
    if reason := each.mismatch.reason:
        return say("{} ({})", reason.message, ":".join(map(str, built.position(reason))))
    return say("")


def inputs_kept(inputs: Inputs) -> str:
    return f"Inputs that keep their name and syntax: {inputs.kept} of {inputs.published}."


def _headline(found: list[PlacedMismatch], inputs: Inputs) -> str:
    counts = Counter(each.mismatch.severity for each in found)
    return (
        ", ".join(counted(counts[severity], severity) for severity in Severity)
        + f". {inputs_kept(inputs)}"
    )


def _by_resource(found: list[PlacedMismatch]) -> list[tuple[str, list[PlacedMismatch]]]:
    """The gravest first. Those that only the spec has are left out."""
    published = (each for each in found if each.mismatch.rule != "missing-resource")
    return [
        (name, sorted(group, key=lambda e: list(Severity).index(e.mismatch.severity)))
        for name, group in groupby(published, lambda each: each.resource)
    ]


def _unpublished(found: list[PlacedMismatch]) -> list[str]:
    return [each.resource for each in found if each.mismatch.rule == "missing-resource"]


def _is_brief(each: PlacedMismatch) -> bool:
    """Notes are many and alike, so they share a line unless the recording has more to say."""
    is_settled = each.verdict is not None and each.verdict.at_odds is not AtOdds.UNKNOWN
    mismatch = each.mismatch
    return mismatch.severity is Severity.NOTE and mismatch.rule in _NOTES and not is_settled


def _briefs(group: list[PlacedMismatch]) -> dict[str, list[str]]:
    brief = [each for each in group if _is_brief(each)]
    paths = {
        title: [each.attribute for each in brief if each.mismatch.rule == rule]
        for rule, title in _NOTES.items()
    }
    return {title: found for title, found in paths.items() if found}


def audit_text(found: list[PlacedMismatch], built: Build, inputs: Inputs) -> str:
    lines = [_headline(found, inputs), ""]
    for name, group in _by_resource(found):
        lines.append(name)
        for each in (each for each in group if not _is_brief(each)):
            parts = each.mismatch.severity, each.attribute, str(_message(each))
            lines.append(f"  {': '.join(filter(None, parts))}")
            lines += [f"    {_evidence(each, built)}"] if each.mismatch.reason else []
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
        for each in (each for each in group if not _is_brief(each)):
            subject = code(each.attribute, in_table=True) if each.attribute else ""
            texts = cell(_message(each)), cell(_evidence(each, built))
            lines.append(row(each.mismatch.severity, subject, *texts))
        for title, paths in _briefs(group).items():
            subjects = ", ".join(code(path, in_table=True) for path in paths)
            lines.append(row(Severity.NOTE, subjects, f"{title}.", ""))
    if names := _unpublished(found):
        lines += ["", f"Only in the spec: {', '.join(map(code, names))}"]
    return "\n".join(lines)
