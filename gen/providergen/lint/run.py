"""Runs the rules, and ranks what they find."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

import providergen.lint.rules  # noqa: F401 (importing them registers them)
from providergen.config import Config
from providergen.findings import Severity, suggestion
from providergen.infer.evidence import Strength
from providergen.infer.fields import Field
from providergen.lint.finding import LintFinding, RelatedPlace
from providergen.lint.inspection import Inspection
from providergen.lint.repeats import by_cause
from providergen.lint.rule import RULES, Problem, Rule
from providergen.model import Attribute, Certainty, walk
from providergen.pipeline import Build


@dataclass(frozen=True)
class Lint:
    build: Build
    spec: Inspection
    problems: dict[LintFinding, Problem] = field(repr=False)
    """One finding for each place, as a baseline records them."""
    reported: tuple[LintFinding, ...]
    """Those that the baseline lacks, the costliest first."""

    @cached_property
    def causes(self) -> dict[LintFinding, list[LintFinding]]:
        return by_cause({finding: self.problems[finding] for finding in self.reported})

    @cached_property
    def findings(self) -> tuple[LintFinding, ...]:
        """What is reported, with the repeats of one cause as one finding."""
        return tuple(sorted(self.causes, key=_rank))

    @property
    def known(self) -> int:
        """How many more the baseline holds."""
        return len(self.problems) - len(self.reported)


def lint(build: Build) -> Lint:
    levels = _levels(build.config)
    spec = Inspection(build.context(), build.choices("resources"))
    problems = {
        _finding(rule, Severity(levels[rule.id]), problem): problem
        for rule in RULES.values()
        if levels[rule.id] != "off"
        for problem in rule.check(spec)
    }
    return Lint(build, spec, problems, tuple(sorted(problems, key=_rank)))


def _levels(config: Config) -> dict[str, str]:
    chosen = config.settings.lint.rules
    for name in chosen:
        if name not in RULES:
            hint = suggestion(name, RULES) or f" The rules are: {', '.join(sorted(RULES))}."
            raise config.at("lint", "rules", name).error("config", f'unknown rule "{name}".{hint}')
    return {name: chosen.get(name, rule.severity) for name, rule in RULES.items()}


def _rank(finding: LintFinding) -> tuple[object, ...]:
    severity = list(Severity).index(finding.severity)
    cost = RULES[finding.rule].cost.of(finding.affects)
    return -cost, severity, finding.rule, finding.file, finding.line, finding.message


def _finding(rule: Rule, severity: Severity, problem: Problem) -> LintFinding:
    file, line = problem.at.position()
    affected: list[Field] = [f for f in dict.fromkeys(problem.affected) if f.parent]
    resources = {f.subject.name for f in problem.affected}
    return LintFinding(
        rule.id,
        severity,
        problem.message,
        resource=resources.pop() if len(resources) == 1 else None,
        attribute=affected[0].path if len(affected) == 1 else None,
        file=file,
        line=line,
        subject=problem.subject,
        consequence=rule.consequence,
        fix=problem.fix,
        pointer=f"{problem.at.document.relative_name}#{problem.at.pointer}",
        affects=len(affected),
        attributes=tuple(sorted(f"{f.subject.name}.{f.path}" for f in affected)),
        parts=tuple(RelatedPlace(name, *at.position()) for name, at in problem.parts.items()),
        proof=tuple(problem.proof),
    )


def source_of(attribute: Attribute) -> str:
    """The flag's certainty, with `configured` for one that the config states and the spec not."""
    if attribute.certainty is not Certainty.STATED:
        return attribute.certainty.value
    heard = [r for r in attribute.reasons if r.about == "flag" and not r.overruled]
    by_config, by_spec = (
        {r.claim for r in heard if r.strength == s.name.lower()}
        for s in (Strength.CONFIG, Strength.STATED)
    )
    return "configured" if by_config and not by_config & by_spec else "stated"


def flag_sources(build: Build) -> dict[str, int]:
    """How many flags of the resources' attributes come from each source."""
    counts = Counter(source_of(a) for r in build.model.resources for _, a in walk(r.attributes))
    return {source: counts[source] for source in ("stated", "configured", "inferred", "guessed")}
