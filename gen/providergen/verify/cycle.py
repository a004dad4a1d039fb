"""Takes a set of resources through their whole life, all at once in one workspace."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Protocol

from providergen.document import dig
from providergen.model import Resource
from providergen.observations.verdicts import Step
from providergen.values.samples.nesting import Values
from providergen.verify import lookups, plans
from providergen.verify.trials import Case, StepProblem, Trial
from providergen.verify.verified_resource import VerifiedResource
from providergen.verify.workspace import Diagnostic, Instance, Workspace


class ApiUnderTest(Protocol):
    """The API's side of a cycle, which does not go by the provider's word."""

    may_respell: bool
    """Whether a value may come back in another form than it was sent in."""
    is_real: bool
    """Whether it is a real server, on which a wrong id may lead to somebody else's object."""

    def before(self, step: Step, trial: Trial) -> list[StepProblem]:
        """An apply is about to run, unless this gives a reason why it must not."""

    def stored(self, name: str, state: Values) -> None:
        """An apply has ended, well or not, and left this state."""

    def faults(self, step: Step, trial: Trial) -> list[StepProblem]:
        """Where the API does not hold what an apply should have left."""

    def refusals(self) -> dict[str, list[StepProblem]]:
        """Why each resource's calls were refused since the last time this was asked, if known."""


class Cycle:
    def __init__(self, trials: list[Trial], workspace: Workspace, api: ApiUnderTest) -> None:
        self._workspace, self._api = workspace, api
        self._step = Step.CREATE
        self._live = {trial.name: trial for trial in trials}
        self._created: dict[str, Instance] = {}
        self._destroyed: dict[str, Instance] = {}
        self._import_ids: dict[str, str] = {}
        for trial in trials:
            trial.skipped |= _skipped(trial.case)
            if not api.is_real and not _can_confirm_gone(trial.case.subject.resource):
                why = "no other call can confirm a 404, so a deletion made elsewhere is an error"
                trial.skipped.setdefault(Step.GONE, why)

    def run(self, announce: Callable[[Step], object] = str) -> None:
        actions: dict[Step, Callable[[], None]] = {
            Step.CREATE: self._create,
            Step.DATA: self._look_up,
            Step.UPDATE: partial(self._change, lambda case: case.updated),
            Step.DRIFT: self._drift,
            Step.REMOVE: partial(self._change, lambda case: case.reduced),
            Step.IMPORT: self._import,
            Step.DESTROY: self._destroy,
            Step.GONE: self._gone,
        }
        for self._step, action in actions.items():
            if self._due:
                announce(self._step)
                action()
            for trial in self._due.values():
                trial.passed += [] if trial.failed_at(self._step) else [self._step]

    @property
    def _due(self) -> dict[str, Trial]:
        return {name: t for name, t in self._live.items() if self._step not in t.skipped}

    def _create(self) -> None:
        self._configure(lambda case: case.created)
        self._apply({"create"}, plans.must_update)
        self._created = self._workspace.instances()

    def _change(self, values: Callable[[Case], Values]) -> None:
        self._configure(values)
        self._apply({"update"}, plans.must_update)

    def _look_up(self) -> None:
        asked = {}
        for name, trial in self._due.items():
            subject, state = trial.case.subject, self._created[name].attributes
            for source in subject.data_sources:
                asked[name, source.name] = source, lookups.arguments(subject, source, state)
        queries = {key: values for key, (_, values) in asked.items()}
        for (name, kind), result in self._workspace.look_up(queries).items():
            trial, state = self._live[name], self._created[name].attributes
            if isinstance(result, Diagnostic):
                problems = [StepProblem(None, result.text)]
            else:
                problems = lookups.must_find(trial.case.subject, *asked[name, kind], result, state)
            trial.note(self._step, [problem._replace(data_source=kind) for problem in problems])

    def _drift(self) -> None:
        """To the first state and configuration, the update is a change made elsewhere."""
        with self._turned_back(self._created, lambda trial: trial.case.created):
            self._plan({"update", "create"}, plans.must_show_drift)

    def _import(self) -> None:
        instances = self._workspace.instances()
        for name, trial in self._due.items():
            identifier = _import_id(trial.case.subject, instances[name].attributes)
            self._import_ids[name] = identifier
            self._workspace.restore(name, None)
            self._workspace.configure(name, trial.values, identifier)
        self._apply({"import", "noop"}, partial(plans.must_adopt, is_lenient=self._api.may_respell))

    def _destroy(self) -> None:
        self._drop_the_rest()
        self._destroyed = self._workspace.instances()
        self._until_clean(partial(self._workspace.apply, "-destroy"))
        self._ask_the_api()

    def _gone(self) -> None:
        """To the last state, the destroy is a deletion made elsewhere."""
        self._drop_the_rest()
        with self._turned_back(self._destroyed, lambda trial: trial.values):
            self._plan({"create"}, plans.must_create_again)

    def _drop_the_rest(self) -> None:
        for name in self._live.keys() - self._due.keys():
            self._workspace.drop(name)
            del self._live[name]

    @contextmanager
    def _turned_back(
        self, earlier: dict[str, Instance], values: Callable[[Trial], Values]
    ) -> Iterator[None]:
        present = self._workspace.instances()
        for name, trial in self._due.items():
            self._workspace.restore(name, earlier[name])
            self._workspace.configure(name, values(trial))
        yield
        for name, trial in self._due.items():
            self._workspace.restore(name, present.get(name))
            self._workspace.configure(name, trial.values)

    def _configure(self, values: Callable[[Case], Values]) -> None:
        for name, trial in self._due.items():
            trial.values = values(trial.case)
            self._workspace.configure(name, trial.values)

    def _plan(self, expected: set[str], judge: plans.Judge) -> None:
        """The judge says what is wrong with any other action than those expected."""
        self._until_clean(self._workspace.plan)
        if self._api.is_real:
            self._check_ids()
        for name, trial in list(self._live.items()):
            is_due = self._step not in trial.skipped
            wanted, rule = (expected, judge) if is_due else ({"noop"}, plans.must_be_empty)
            if self._workspace.action(name) not in wanted:
                change = self._workspace.planned(name)
                self._note(name, rule(trial.case.subject, change, trial.values))

    def _check_ids(self) -> None:
        """The next apply would write to whatever id a refresh or an import has put in state."""
        expected = {
            name: _import_id(self._live[name].case.subject, instance.attributes)
            for name, instance in self._workspace.instances().items()
            if name in self._live
        }
        importing = self._import_ids if self._step is Step.IMPORT else {}
        for name, identifier in (expected | importing).items():
            refreshed = self._workspace.planned(name)["before"] if name in self._live else None
            if refreshed and _import_id(self._live[name].case.subject, refreshed) != identifier:
                cause = "an import" if name in importing else "a refresh"
                self._note(name, [StepProblem(None, f"{cause} puts another id in its state.")])

    def _apply(self, expected: set[str], judge: plans.Judge) -> None:
        """Applies only a plan that has passed, and only once: an error stops just its resource."""
        count = None
        while self._due and count != len(self._live):
            count = len(self._live)
            self._plan(expected, judge)
            if count == len(self._live):
                for name, trial in self._due.items():
                    self._note(name, self._api.before(self._step, trial))
        if not self._due:
            return
        try:
            diagnostics = self._workspace.apply("plan")
        finally:
            for name, instance in self._workspace.instances().items():
                self._api.stored(name, instance.attributes)
        self._is_clean(diagnostics)
        self._ask_the_api()
        for name, trial in self._due.items():
            self._workspace.configure(name, trial.values)
        if self._due:
            self._plan({"noop"}, plans.must_be_empty)

    def _ask_the_api(self) -> None:
        for name, trial in self._due.items():
            self._note(name, self._api.faults(self._step, trial))

    def _until_clean(self, command: Callable[[], list[Diagnostic]]) -> None:
        """One resource's error can stop the others, so they are tried again without it."""
        while self._live and not self._is_clean(command()):
            pass

    def _is_clean(self, diagnostics: list[Diagnostic]) -> bool:
        refusals = self._api.refusals()
        culprits = {diagnostic.resource for diagnostic in diagnostics} & self._live.keys()
        for name, trial in list(self._live.items()):
            own = [
                diagnostic
                for diagnostic in diagnostics
                if diagnostic.resource == name or not culprits
            ]
            if own:
                blamed = [plans.blamed(trial.case.subject, problem) for problem in own]
                self._note(name, refusals.get(name) or blamed)
        return not diagnostics

    def _note(self, name: str, problems: list[StepProblem]) -> None:
        trial = self._live[name]
        trial.note(self._step, problems)
        if any(not problem.is_warning for problem in problems):
            del self._live[name]
            self._workspace.drop(name)


def _skipped(case: Case) -> dict[Step, str]:
    resource, found = case.subject.resource, dict[Step, str]()
    if not case.subject.data_sources:
        found[Step.DATA] = "no data source shows it"
    if case.reduced == case.updated:
        found[Step.REMOVE] = "nothing in its configuration can be removed in place"
    if not case.shows_change:
        found[Step.DRIFT] = "no read shows what its update changes"
    if case.updated == case.created:
        idle = "nothing in its configuration changes in place"
        found |= dict.fromkeys((Step.UPDATE, Step.DRIFT), idle)
    if not resource.operations.get("update") and not resource.updates:
        found |= dict.fromkeys((Step.UPDATE, Step.DRIFT, Step.REMOVE), "the API has no update")
    if not resource.operations.get("read"):
        found |= dict.fromkeys((Step.DRIFT, Step.IMPORT, Step.GONE), "the API has no read")
    if not resource.operations.get("delete"):
        found |= dict.fromkeys((Step.DESTROY, Step.GONE), "the API has no delete")
    return found


def _can_confirm_gone(resource: Resource) -> bool:
    read = resource.operations.get("read")
    needs_no_proof = any(not answer.confirm for answer in resource.wire.gone)
    has_other_call = resource.listing or resource.parent_read or resource.pings
    return bool(needs_no_proof or has_other_call or (read and read.returns_list))


def _import_id(subject: VerifiedResource, state: Values) -> str:
    parts = [str(dig(state, path.split("."))) for path in subject.resource.identity]
    if len(parts) > 1:
        parts = [part.replace("%", "%25").replace("/", "%2F") for part in parts]
    return "/".join(parts) or subject.name
