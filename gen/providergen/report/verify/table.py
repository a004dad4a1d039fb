"""The table that `verify` prints, and what went wrong."""

from collections.abc import Iterator

from providergen.findings import Finding, Severity, printable
from providergen.report.phrases import counted
from providergen.verify.cycle import Step, Trial

_ADVICE = (
    "A wrong flag: override it in the config. `providergen explain` says why it was chosen.\n"
    "An id that is not known: name the field that holds it, under `aliases` in the config.\n"
    "An unfit value: give the attribute a `sample` in the config.\n"
    "A fault in the spec: correct it in an overlay."
)


def verification(trials: list[Trial]) -> str:
    heading = ["resource", "configuration", *(step.split()[0] for step in Step)]
    rows = [heading, *map(_row, trials)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    table = ["  ".join(map(str.ljust, row, widths)).rstrip() for row in rows]
    skipped = {
        printable(f"{trial.case.subject.name} skips {step}: {cause}."): None
        for trial in trials
        for step, cause in trial.skipped.items()
        if not step.startswith("plan")
    }
    failures = [str(finding) for finding in _failures(trials)]
    names = {trial.case.subject.name for trial in trials}
    failed = {trial.case.subject.name for trial in trials if trial.failed}
    total = f"{len(names - failed)} of {counted(len(names), 'resource')} passed."
    parts = table, list(skipped), failures, [total, _ADVICE] if failed else [total]
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _failures(trials: list[Trial]) -> Iterator[Finding]:
    """One for each problem, however many configurations meet it."""
    labels: dict[tuple[str, str | None, str, str], list[str]] = {}
    for trial in trials:
        for attribute, message in trial.problems:
            key = trial.case.subject.name, attribute, str(trial.failed), message
            labels.setdefault(key, []).append(trial.case.label)
    for (name, attribute, step, message), cases in labels.items():
        text = f"{step} ({'; '.join(cases)}): {message}"
        yield Finding(step.replace(" ", "-"), Severity.ERROR, text, name, attribute)


def _row(trial: Trial) -> list[str]:
    outcomes = dict.fromkeys(Step, "-") | dict.fromkeys(trial.skipped, "skipped")
    outcomes |= dict.fromkeys(trial.passed, "ok")
    outcomes |= {trial.failed: "FAILED"} if trial.failed else {}
    return [trial.case.subject.name, printable(trial.case.label), *outcomes.values()]
