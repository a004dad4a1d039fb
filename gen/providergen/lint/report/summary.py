"""What every format of the lint report opens with."""

from collections import Counter
from dataclasses import dataclass

from providergen.findings import Severity
from providergen.graph import Role
from providergen.lint import RULES, Lint, LintFinding, Rule
from providergen.lint.inspection import grouped
from providergen.lint.run import flag_sources
from providergen.report.phrases import counted
from providergen.report.quoting import listed, quoted
from providergen.spec import Kind, Schema

_FIRST = 5
_NAMED = 5


@dataclass(frozen=True)
class Group:
    """One rule's findings, the costliest first."""

    rule: Rule
    findings: list[LintFinding]

    @property
    def severity(self) -> Severity:
        return self.findings[0].severity

    @property
    def affects(self) -> int:
        return len({attribute for finding in self.findings for attribute in finding.attributes})

    @property
    def size(self) -> str:
        return f"{counted(len(self.findings), 'finding')}, {counted(self.affects, 'attribute')}"

    @property
    def subjects(self) -> str:
        names = dict.fromkeys(finding.subject for finding in self.findings)
        return listed(map(quoted, names), most=_NAMED)


class Summary:
    def __init__(self, result: Lint) -> None:
        self.title = result.spec.api.title or result.spec.api.files.entry.name
        self.sources = flag_sources(result.build)
        self.flags = sum(self.sources.values())
        self.departures = [finding for finding in result.findings if finding.proof]
        """What the server was seen to do, with the calls that show it."""
        by_rule = grouped(result.findings, lambda finding: finding.rule)
        groups = (Group(RULES[name], findings) for name, findings in by_rule.items())
        self.groups = sorted(
            groups, key=lambda group: (-group.rule.cost.of(group.affects), group.rule.id)
        )
        unproven = (Group(g.rule, [f for f in g.findings if not f.proof]) for g in self.groups)
        self.from_the_spec = [group for group in unproven if group.findings]
        self.first = sorted(self.groups, key=lambda g: g.severity is Severity.NOTE)[:_FIRST]
        self.severities = Counter(finding.severity for finding in result.findings)
        self.known = result.known
        self.dual_role = sum(
            {Role.REQUEST, Role.RESPONSE} <= result.spec.graph.roles(schema)
            and Schema.of(schema).kind is Kind.OBJECT
            for schema in result.spec.definitions
            if schema.name
        )

    def share(self, source: str) -> str:
        return f"{self.sources[source] / (self.flags or 1):.0%}"

    @property
    def stated(self) -> str:
        if not self.flags:
            return "No resource was found, so only the schemas were checked."
        others = ", ".join(
            f"{self.share(s)} {s}" for s, n in self.sources.items() if n and s != "stated"
        )
        rest = f" ({others})" if others else ""
        flags = counted(self.flags, "flag")
        return f"The spec states {self.share('stated')} of {flags} outright{rest}."

    @property
    def shared(self) -> str:
        serve = counted(self.dual_role, "object schema serves", "object schemas serve")
        return f"{serve} both requests and responses." if self.dual_role else ""

    @property
    def tally(self) -> str:
        counts = ", ".join(counted(self.severities[s], s) for s in Severity if self.severities[s])
        counts = counts or ("No new findings" if self.known else "No findings")
        return f"{counts}; {self.known:,} more in the baseline." if self.known else f"{counts}."
