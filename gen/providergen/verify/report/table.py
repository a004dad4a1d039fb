"""The table that `verify` prints, and what went wrong."""

from providergen.findings import Finding, Severity, printable
from providergen.observations.verdicts import Step
from providergen.report.phrases import counted
from providergen.verify.report.results import failed, findings_of, outcome
from providergen.verify.trials import Trial, Verification

_CELLS = {
    "passed": "ok",
    "failed": "FAILED",
    "warned": "warning",
    "skipped": "skipped",
    "not_run": "-",
}
_ADVICE = (
    "A wrong flag: override it in the config. `providergen explain` says why it was chosen.",
    "An id that is not known: name the field that holds it, under `aliases` in the config.",
    "An unfit value: give the attribute a `sample` in the config.",
    "A fault in the spec: correct it in an overlay.",
)
_ADVICE_FOR_A_SERVER = (
    "`providergen probe` learns how this API departs from its spec. Generate again after it.",
    "An unfit value: give the attribute a `sample` in the config.",
)
_ONLY_THE_SPEC = "Only the spec was checked, and not the API: --endpoint URL does that."


def verification(run: Verification) -> str:
    rows = [["resource", "configuration", *Step], *map(_row, run.trials)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows if run.trials]
    findings = sorted(findings_of(run), key=lambda finding: finding.severity is Severity.ERROR)
    wrong = failed(run)
    names = {trial.name for trial in run.trials}
    sources = {name for name in wrong if name and name.startswith("data.")}
    names |= {name for name in wrong if name} - sources
    total = f"{len(names - wrong)} of {counted(len(names), 'resource')} passed"
    total += f" against {printable(run.endpoint)}." if run.endpoint else "."
    total += f" {counted(len(sources), 'data source')} failed." if sources else ""
    advice = (_ADVICE_FOR_A_SERVER if run.endpoint else _ADVICE) if wrong else ()
    last = total if run.endpoint else f"{total} {_ONLY_THE_SPEC}"
    parts = table, _skips(run.trials), list(map(_line, findings)), advice, [last]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _line(finding: Finding) -> str:
    return str(finding) if finding.severity is Severity.ERROR else f"{finding.severity}: {finding}"


def _skips(trials: list[Trial]) -> list[str]:
    """Only the steps that no configuration of a resource took."""
    taken = {(trial.name, step) for trial in trials for step in Step if step not in trial.skipped}
    steps: dict[tuple[str, str], list[Step]] = {}
    for trial in sorted({t.name: t for t in trials[::-1]}.values(), key=lambda t: t.name):
        for step in Step:
            if (trial.name, step) not in taken and step is not Step.DATA:
                steps.setdefault((trial.name, trial.skipped[step]), []).append(step)
    return [printable(f"{n} skips {', '.join(step)}: {why}.") for (n, why), step in steps.items()]


def _row(trial: Trial) -> list[str]:
    cells = (_CELLS[outcome(trial, step)] for step in Step)
    return [trial.name, printable(trial.case.label), *cells]
