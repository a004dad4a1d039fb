"""The findings of a run of `verify`, and the run as JSON."""

from providergen.findings import Finding, Severity
from providergen.observations.verdicts import Step
from providergen.report.json_report import json_report
from providergen.verify.trials import StepProblem, Trial, Verification


def findings_of(run: Verification) -> list[Finding]:
    """One for each problem, however many configurations meet it."""
    labels: dict[tuple[str, Step, StepProblem], list[str]] = {}
    for trial in run.trials:
        for step, problem in trial.problems:
            problem = problem._replace(is_warning=problem.is_warning or trial.case.is_advisory)
            labels.setdefault((trial.name, step, problem), []).append(trial.case.label)
    return [
        Finding(
            step.value,
            Severity.WARNING if problem.is_warning else Severity.ERROR,
            f"{step} ({'; '.join(cases)}): {problem.message}{problem.values}",
            f"data.{problem.data_source}" if problem.data_source else name,
            problem.attribute,
        )
        for (name, step, problem), cases in labels.items()
    ] + run.findings


def failed(run: Verification) -> set[str | None]:
    """Resources by their names, and data sources as `data.NAME`."""
    return {finding.resource for finding in findings_of(run) if finding.severity is Severity.ERROR}


def outcome(trial: Trial, step: Step) -> str:
    if trial.failed_at(step):
        return "warned" if trial.case.is_advisory else "failed"
    return "passed" if step in trial.passed else "skipped" if step in trial.skipped else "not_run"


def as_json(run: Verification) -> str:
    trials = [
        {
            "resource": trial.name,
            "configuration": trial.case.label,
            "attributes": sorted(trial.case.created | trial.case.updated),
            "steps": {step: outcome(trial, step) for step in Step},
        }
        for trial in run.trials
    ]
    against = "server" if run.endpoint else "stand_in"
    return json_report(findings_of(run), against=against, trials=trials)
