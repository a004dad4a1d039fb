"""An audit, or what is left after adoption, as text, JSON or Markdown."""

import textwrap
from collections import Counter
from dataclasses import dataclass
from itertools import groupby

from providergen.findings import Finding, Severity, printable
from providergen.pipeline import Build
from providergen.report.json_report import json_report
from providergen.report.layout import cell, fenced, row, table_head
from providergen.report.markdown import code
from providergen.report.phrases import counted
from providergen.review.audit.findings import Observed
from providergen.review.audit.verdicts import AtOdds
from providergen.review.sentence import Sentence, say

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


@dataclass(frozen=True)
class _AuditFinding(Finding):
    at_odds: str | None = None
    edit: str | None = None
    evidence: dict[str, str | int] | None = None


def audit_json(found: list[Observed], built: Build, **more: str) -> str:
    return json_report((_finding(each, built) for each in found), **more)


def _finding(each: Observed, built: Build) -> Finding:
    rule, severity, _, edit, reason = each.mismatch
    file, line = each.theirs.at.position() if each.theirs else (None, None)
    evidence: dict[str, str | int] | None = None
    if reason:
        cited, number = built.position(reason)
        evidence = {"rule": reason.rule, "message": reason.message, "file": cited, "line": number}
    return _AuditFinding(
        *(rule, severity, str(_message(each)), each.resource, each.attribute, file, line),
        at_odds=each.verdict.at_odds if each.verdict else None,
        edit=str(edit) if edit else None,
        evidence=evidence,
    )


def _message(each: Observed) -> Sentence:
    message, verdict = each.mismatch.message, each.verdict
    if verdict and verdict.at_odds is AtOdds.UNKNOWN:
        return message + say("The recording does not settle it.")
    return message + say(f"{_VERDICTS[verdict.at_odds]}: {verdict.seen}.") if verdict else message


def _evidence(each: Observed, built: Build) -> Sentence:
    if reason := each.mismatch.reason:
        return say("{} ({})", reason.message, ":".join(map(str, built.position(reason))))
    return say("")


def _headline(found: list[Observed]) -> str:
    counts = Counter(each.mismatch.severity for each in found)
    return ", ".join(counted(counts[severity], severity) for severity in Severity) + "."


def _by_resource(found: list[Observed]) -> list[tuple[str, list[Observed]]]:
    """The gravest first. Those that only the spec has are left out."""
    published = (each for each in found if each.mismatch.rule != "missing-resource")
    return [
        (name, sorted(group, key=lambda e: list(Severity).index(e.mismatch.severity)))
        for name, group in groupby(published, lambda each: each.resource)
    ]


def _unpublished(found: list[Observed]) -> list[str]:
    return [each.resource for each in found if each.mismatch.rule == "missing-resource"]


def _is_brief(each: Observed) -> bool:
    """Notes are many and alike, so they share a line unless the recording has more to say."""
    is_settled = each.verdict is not None and each.verdict.at_odds is not AtOdds.UNKNOWN
    mismatch = each.mismatch
    return mismatch.severity is Severity.NOTE and mismatch.rule in _NOTES and not is_settled


def _briefs(group: list[Observed]) -> dict[str, list[str]]:
    brief = [each for each in group if _is_brief(each)]
    paths = {
        title: [each.attribute for each in brief if each.mismatch.rule == rule]
        for rule, title in _NOTES.items()
    }
    return {title: found for title, found in paths.items() if found}


def _wrapped(text: str, margin: str) -> list[str]:
    return textwrap.wrap(
        text, 100, initial_indent=margin, subsequent_indent=margin + "  ", break_long_words=False
    )


def audit_text(found: list[Observed], built: Build) -> str:
    lines = []
    for name, group in _by_resource(found):
        lines.append(name)
        for each in (each for each in group if not _is_brief(each)):
            parts = each.mismatch.severity, each.attribute, str(_message(each))
            lines.append(f"  {': '.join(filter(None, parts))}")
            lines += [f"    {_evidence(each, built)}"] if each.mismatch.reason else []
        for title, paths in _briefs(group).items():
            lines += _wrapped(f"note: {title}: {', '.join(paths)}", "  ")
        lines.append("")
    if names := _unpublished(found):
        lines += [*_wrapped(f"Only in the spec: {', '.join(names)}", ""), ""]
    return "\n".join(map(printable, [*lines, _headline(found)]))


def audit_markdown(found: list[Observed], built: Build) -> str:
    lines = [f"**Audit:** {_headline(found)}"]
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


def _edits_headline(edits: list[Observed]) -> str:
    if not edits:
        return "The provider's users have nothing to edit."
    return f"The provider's users would still have {counted(len(edits), 'edit')} to make:"


def edits_text(edits: list[Observed]) -> str:
    lines = [_edits_headline(edits)]
    for name, group in groupby(edits, lambda each: each.resource):
        lines.append(f"  {name}")
        lines += [f"    {e.attribute or 'as a whole'}: {e.mismatch.edit}" for e in group]
    return "\n".join(map(printable, lines))


def edits_markdown(edits: list[Observed], config: str | None) -> str:
    lines = [_edits_headline(edits)]
    lines += ["", *table_head("Resource", "Attribute", "Edit")] if edits else []
    for each in edits:
        names = (code(n, in_table=True) if n else "" for n in (each.resource, each.attribute))
        lines.append(row(*names, cell(each.mismatch.edit or say(""))))
    return "\n".join([*lines, "", fenced(config)] if config else lines)
