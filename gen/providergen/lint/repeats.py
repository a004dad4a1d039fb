"""One finding for one cause, where a spec makes the same mistake at several places."""

from collections.abc import Mapping
from dataclasses import replace

from providergen.lint.finding import LintFinding, Repeat
from providergen.lint.inspection import grouped
from providergen.lint.rule import Problem
from providergen.report.quoting import series


def by_cause(ranked: Mapping[LintFinding, Problem]) -> dict[LintFinding, list[LintFinding]]:
    """Each finding to report, with those that it stands for."""
    causes = grouped(ranked, lambda f: (f.rule, ranked[f].cause) if ranked[f].cause else f)
    return {_joined(alike, ranked[alike[0]]): alike for alike in causes.values()}


def _joined(alike: list[LintFinding], first: Problem) -> LintFinding:
    if len(alike) == 1 or not first.cause:
        return alike[0]
    attributes = sorted({attribute for finding in alike for attribute in finding.attributes})
    resources = {finding.resource for finding in alike}
    subjects = series(finding.subject for finding in alike)
    return replace(
        alike[0],
        message=f"{first.cause.message}, at {len(alike):,} places in {subjects}.",
        fix=first.cause.fix,
        resource=resources.pop() if len(resources) == 1 else None,
        attribute=None,
        affects=len(attributes),
        attributes=tuple(attributes),
        repeats=tuple(Repeat(f.message, f.file or "", f.line or 1, f.pointer) for f in alike),
    )
