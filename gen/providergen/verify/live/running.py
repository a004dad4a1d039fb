"""Rehearses each resource, takes it through the cycle, and deletes whatever is left."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen import progress
from providergen.findings import Finding, Severity
from providergen.probe import running as probe
from providergen.probe.answers import Stop
from providergen.probe.cleanup import sweep
from providergen.probe.journal import Journal
from providergen.probe.least import NeedsSample
from providergen.probe.sandbox import OutOfCalls
from providergen.verify.cycle import Cycle
from providergen.verify.live.gate import gate_files
from providergen.verify.live.rehearsal import Script, rehearse
from providergen.verify.live.witness import Server
from providergen.verify.output import Output
from providergen.verify.programs import Installed, install
from providergen.verify.subjects import Subject
from providergen.verify.trials import Problem, Run, Step, Trial
from providergen.verify.workspace import Workspace

# So many resources have their objects, and their parents, on the server at once.
_AT_ONCE = 16
_CALLS_TO_REHEARSE = 500
# The provider's own limit on one step is 20 minutes.
_SECONDS = 25 * 60


def plan_for(output: Output, is_named: bool) -> probe.Plan:
    """What would be created. It makes no call."""
    built, names = output.built, [subject.name for subject in output.subjects] if is_named else []
    return probe.Plan(built.api, built.config, names, as_generated=output.model.provider.name)


def journal_of(folder: Path, endpoint: str) -> Journal:
    return Journal(folder / "verify.journal", endpoint)


class Live:
    def __init__(self, output: Output, plan: probe.Plan, probing: probe.Run, rate: float) -> None:
        self._output, self._plan, self._probing, self._rate = output, plan, probing, rate
        self.clean = probing.clean

    def verify(self, endpoint: str) -> Run:
        plan, output, session = self._plan, self._output, self._probing.session
        run = Run([], endpoint, list(_skips(plan)))
        due = [subject for subject in output.subjects if subject.name not in plan.skipped]
        with TemporaryDirectory(prefix="providergen-") as temporary:
            home, gate = Path(temporary), gate_files(output.model, endpoint, self._rate, _AT_ONCE)
            with progress.doing("Building the provider"):
                installed = install(output.model, output.folder / "terraform", home, gate)
            for start in range(0, len(due), _AT_ONCE):
                earlier = session.journal.entries[:]
                self._round(due[start : start + _AT_ONCE], installed, home / f"round{start}", run)
                with progress.doing("Cleaning up"):
                    sweep(session.journal, session.caller, session.descriptions, spare=earlier)
        return run

    def _round(self, subjects: list[Subject], installed: Installed, folder: Path, run: Run) -> None:
        scripts: dict[str, Script] = {}
        for subject in progress.counting("Finding values for", subjects, lambda each: each.name):
            try:
                scripts[subject.name] = rehearse(self._probing, subject)
            except (Stop, OutOfCalls) as stop:
                run.findings.append(_untried(subject, stop))
        trials = [_trial(script) for script in scripts.values()]
        run.trials.extend(trials)
        workspace = Workspace(installed, folder, {"endpoint": run.endpoint}, os.environ, _SECONDS)
        with progress.doing("Running OpenTofu"):
            cycle = Cycle(trials, workspace, Server(self._probing.session, scripts))
            cycle.run(lambda step: progress.log.info("Running OpenTofu: %s", step))


@contextmanager
def connected(
    output: Output, plan: probe.Plan, journal: Journal, endpoint: str, rate: float
) -> Iterator[Live]:
    with probe.connected(plan, {}, journal, endpoint, rate, _CALLS_TO_REHEARSE) as probing:
        yield Live(output, plan, probing, rate)


def _trial(script: Script) -> Trial:
    trial = Trial(script.case)
    message = "the API took a made-up value and does not show it, so it was left out."
    trial.note(Step.CREATE, [Problem(path, message, is_warning=True) for path in script.unshown])
    return trial


def _skips(plan: probe.Plan) -> Iterator[Finding]:
    for name, why in plan.skipped.items():
        message = f"it is skipped, unless --resource names it: {why}."
        yield Finding("skipped", Severity.WARNING, message, name)


def _untried(subject: Subject, stop: Exception) -> Finding:
    message = f"it could not be tried: {str(stop) or 'its calls ran out'}."
    if isinstance(stop, NeedsSample) and stop.inputs:
        paths = ", ".join(each.path for each in stop.inputs[:8])
        message += f" Give a `sample` that the API takes for: {paths}."
    return Finding("untried", Severity.ERROR, message, subject.name)
