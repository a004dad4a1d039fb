"""Takes a set of resources through their whole life, all at once in one workspace."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from functools import partial

from providergen.document import dig
from providergen.emit.examples.samples import Values
from providergen.verify import plans
from providergen.verify.cases import Case
from providergen.verify.stand_in import Problem, StandIn
from providergen.verify.subjects import Subject
from providergen.verify.workspace import Diagnostic, Workspace

Judge = Callable[[Subject, plans.Change, Values], list[Problem]]


class Step(StrEnum):
    CREATE = "create"
    PLAN_AFTER_CREATE = "plan after create"
    UPDATE = "update"
    PLAN_AFTER_UPDATE = "plan after update"
    IMPORT = "import"
    PLAN_AFTER_IMPORT = "plan after import"
    DESTROY = "destroy"


@dataclass(eq=False)
class Trial:
    case: Case
    values: Values
    passed: list[Step] = field(default_factory=list)
    skipped: dict[Step, str] = field(default_factory=dict)
    """Each with its cause."""
    failed: Step | None = None
    problems: list[Problem] = field(default_factory=list)


class Cycle:
    def __init__(self, cases: list[Case], workspace: Workspace, api: StandIn) -> None:
        self._workspace, self._api = workspace, api
        self._step = Step.CREATE
        self.trials = [Trial(case, case.created, skipped=_skipped(case)) for case in cases]
        self._live = {trial.case.subject.name: trial for trial in self.trials}

    def run(self) -> list[Trial]:
        settled = partial(self._plan, plans.must_be_empty)
        actions: tuple[Callable[[], object], ...] = (
            *(self._create, settled, self._update, settled, self._import, settled, self._destroy),
        )
        for self._step, action in zip(Step, actions, strict=True):
            if self._due:
                action()
            for trial in self._due.values():
                trial.passed.append(self._step)
        return self.trials

    @property
    def _due(self) -> dict[str, Trial]:
        return {name: t for name, t in self._live.items() if self._step not in t.skipped}

    def _create(self) -> None:
        for name, trial in self._due.items():
            self._workspace.configure(name, trial.values)
        self._until_clean(self._workspace.apply)

    def _update(self) -> None:
        for name, trial in self._due.items():
            trial.values = trial.case.updated
            self._workspace.configure(name, trial.values)
        self._plan_and_apply(plans.must_update)

    def _import(self) -> None:
        for name, trial in self._due.items():
            state = self._workspace.forget(name)
            self._workspace.configure(name, trial.values, _import_id(trial.case.subject, state))
        self._plan_and_apply(plans.must_adopt)
        for name, trial in self._due.items():
            self._workspace.configure(name, trial.values)

    def _destroy(self) -> None:
        for name in self._live.keys() - self._due.keys():
            self._workspace.drop(name)
            del self._live[name]
        self._until_clean(partial(self._workspace.apply, "-destroy"))
        for name in self._due:
            if self._api.collections[name].records:
                self._fail(name, [Problem(None, "the API still holds the object.")])

    def _plan_and_apply(self, judge: Judge) -> None:
        live = len(self._live)
        self._plan(judge)
        if len(self._live) < live or not self._is_clean(self._workspace.apply("plan")):
            self._until_clean(self._workspace.apply)

    def _plan(self, judge: Judge) -> None:
        self._until_clean(self._workspace.plan)
        changes = self._workspace.planned() if self._live else {}
        for name, trial in self._due.items():
            if problems := judge(trial.case.subject, changes[name], trial.values):
                self._fail(name, problems)

    def _until_clean(self, command: Callable[[], list[Diagnostic]]) -> None:
        """One resource's error can stop the others, so they are tried again without it."""
        while self._live and not self._is_clean(command()):
            pass

    def _is_clean(self, diagnostics: list[Diagnostic]) -> bool:
        culprits = {each.resource for each in diagnostics} & self._live.keys()
        for name, trial in list(self._live.items()):
            own = [each for each in diagnostics if each.resource == name or not culprits]
            if own:
                blamed = [plans.blamed(trial.case.subject, each) for each in own]
                self._fail(name, self._api.refusals[name] or blamed)
        return not diagnostics

    def _fail(self, name: str, problems: list[Problem]) -> None:
        trial = self._live.pop(name)
        trial.failed, trial.problems = self._step, list(dict.fromkeys(problems))
        self._workspace.drop(name)


def _skipped(case: Case) -> dict[Step, str]:
    operations, found = case.subject.resource.operations, dict[Step, str]()
    if not operations.get("update") or case.updated == case.created:
        idle = f"nothing in the {case.label} configuration changes in place"
        cause = idle if operations.get("update") else "the API has no update"
        found |= dict.fromkeys((Step.UPDATE, Step.PLAN_AFTER_UPDATE), cause)
    if not operations.get("read"):
        found |= dict.fromkeys((Step.IMPORT, Step.PLAN_AFTER_IMPORT), "the API has no read")
    if not operations.get("delete"):
        found[Step.DESTROY] = "the API has no delete"
    return found


def _import_id(subject: Subject, state: Values) -> str:
    parts = [str(dig(state, path.split("."))) for path in subject.resource.identity]
    if len(parts) > 1:
        parts = [part.replace("%", "%25").replace("/", "%2F") for part in parts]
    return "/".join(parts) or subject.name
