"""Rehearses each resource, takes it through the cycle, and deletes whatever is left."""

import os
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen import progress
from providergen.findings import Finding, Severity
from providergen.observations.verdicts import Step
from providergen.sandbox.answers import NeedsSample, Stop, without_values
from providergen.sandbox.objects import OutOfCalls
from providergen.sandbox.plan import Plan
from providergen.sandbox.run import SandboxRun
from providergen.verify.cycle import Cycle
from providergen.verify.live.gate import gate_files
from providergen.verify.live.real_server import RealServer
from providergen.verify.live.rehearsal import Rehearsal, Script
from providergen.verify.output import Output
from providergen.verify.programs import Installed, install
from providergen.verify.trials import StepProblem, Trial, Verification
from providergen.verify.verified_resource import VerifiedResource
from providergen.verify.workspace import Workspace

# So many resources have their objects, and their parents, on the server at once.
_AT_ONCE = 16
CALLS_TO_REHEARSE = 500
# The provider's own limit on one step is 20 minutes.
_SECONDS = 25 * 60


def plan_for(output: Output, is_named: bool) -> Plan:
    """What would be created. It makes no call."""
    built, names = output.built, [subject.name for subject in output.subjects] if is_named else []
    return Plan(built.api, built.config, names, as_generated=output.model.provider.name)


def with_nothing_to_try(plan: Plan, endpoint: str) -> Verification:
    return Verification([], endpoint, list(_skips(plan, Severity.ERROR)))


class LiveVerification:
    def __init__(self, output: Output, sandbox: SandboxRun, rate: float) -> None:
        self._output, self._plan, self._sandbox, self._rate = output, sandbox.plan, sandbox, rate

    def verify(self, endpoint: str) -> Verification:
        plan, output, session = self._plan, self._output, self._sandbox.session
        run = Verification([], endpoint, list(_skips(plan, Severity.WARNING)))
        due = [subject for subject in output.subjects if subject.name not in plan.skipped]
        with TemporaryDirectory(prefix="providergen-") as temporary:
            home, gate = Path(temporary), gate_files(output.model, endpoint, self._rate, _AT_ONCE)
            with progress.doing("Building the provider"):
                installed = install(output.model, output.folder / "terraform", home, gate)
            self._sandbox.take_inventory()
            for start in range(0, len(due), _AT_ONCE):
                earlier = session.entries
                self._round(due[start : start + _AT_ONCE], installed, home / f"round{start}", run)
                with progress.doing("Cleaning up"):
                    self._sandbox.delete_since(spare=earlier)
        run.findings.extend(self._sandbox.finish())
        run.trials.sort(key=lambda trial: trial.name)
        return run

    def _round(
        self,
        subjects: list[VerifiedResource],
        installed: Installed,
        folder: Path,
        run: Verification,
    ) -> None:
        rehearsals, basic, wide = {}, [], list[Script]()
        for subject in progress.counting(
            "Finding values for", subjects, lambda resource: resource.name
        ):
            try:
                rehearsals[subject.name] = Rehearsal(self._sandbox, subject)
                basic.append(rehearsals[subject.name].basic())
            except (Stop, OutOfCalls) as stop:
                run.findings.append(_untried(subject.name, stop, Severity.ERROR))
        trials = self._cycle(basic, installed, folder.with_suffix(".basic"), run)
        sound = [trial.name for trial in trials if Step.DESTROY in trial.passed]
        for name in progress.counting("Finding more values for", sound):
            try:
                wide += filter(None, [rehearsals[name].wide()])
            except (Stop, OutOfCalls) as stop:
                run.findings.append(_untried(name, stop, Severity.WARNING))
        self._cycle(wide, installed, folder.with_suffix(".wide"), run)

    def _cycle(
        self, scripts: list[Script], installed: Installed, folder: Path, run: Verification
    ) -> list[Trial]:
        trials = [_trial(script) for script in scripts]
        workspace = Workspace(installed, folder, {"endpoint": run.endpoint}, os.environ, _SECONDS)
        server = RealServer(self._sandbox.session, {s.case.subject.name: s for s in scripts})
        with progress.doing("Running OpenTofu"):
            cycle = Cycle(trials, workspace, server)
            cycle.run(lambda step: progress.log.info("Running OpenTofu: %s", step))
        for trial, script in zip(trials, scripts, strict=True):
            trial.problems = [(step, _without_values(p, script)) for step, p in trial.problems]
        run.trials.extend(trials)
        return trials


def _trial(script: Script) -> Trial:
    trial = Trial(script.case)
    if script.case.is_advisory:
        once = Step.DATA, Step.DRIFT, Step.IMPORT, Step.GONE
        trial.skipped |= dict.fromkeys(once, "the basic configuration takes that step")
    if script.unshown:
        message = "the API takes a made-up value and does not show it, so these are left out: "
        trial.note(Step.CREATE, [StepProblem(None, f"{message}{', '.join(script.unshown)}.", True)])
    return trial


def _without_values(problem: StepProblem, script: Script) -> StepProblem:
    """The API's errors may quote what it was sent. Names and ids say which object is meant."""
    message, resource = problem.message, script.case.subject.resource
    keys = {*resource.identity, *(a.attribute for call in resource.calls for a in call.arguments)}
    sent = [v for values in script.values.values() for k, v in values.items() if k not in keys]
    return problem._replace(message=without_values(message, sent), values="")


def _skips(plan: Plan, severity: Severity) -> Iterator[Finding]:
    for name, why in plan.skipped.items():
        message = f"it is skipped, unless --resource names it: {why}."
        yield Finding("skipped", severity, message, name)


def _untried(name: str, stop: Exception, severity: Severity) -> Finding:
    what = "it" if severity is Severity.ERROR else "its wide configuration"
    message = f"{what} could not be tried: {str(stop) or 'its calls ran out'}."
    if isinstance(stop, NeedsSample) and stop.paths:
        paths = ", ".join(stop.paths[:8])
        message += f" Give a `sample` that the API takes for: {paths}."
    return Finding("untried", severity, message, name)
