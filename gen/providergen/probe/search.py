"""Runs a life cycle, and at the step that fails tries candidates until one gets further."""

from dataclasses import dataclass, field
from typing import NamedTuple

from providergen.findings import InputError
from providergen.observations.learner import Proof
from providergen.observations.records import Fact, Record
from providergen.observations.verdicts import Step
from providergen.probe.candidates import candidates
from providergen.probe.life_cycle import FailedStep, LifeCycle, Scenario
from providergen.probe.update_candidates import asked_for
from providergen.sandbox.first_delete import wait_for_progress
from providergen.sandbox.inputs import Input
from providergen.sandbox.prober import Prober
from providergen.values.comparison import is_kept

_MOST_TRIES_FOR_A_STEP = 24
# A refusal may name one missing field at a time.
_MOST_REFUSALS_FOLLOWED = 3
_MOST_SPLITS = 8


class _Mend(NamedTuple):
    change: Record
    calls: tuple[str, ...]
    failure: FailedStep | None
    """What fails with the change, further on."""


@dataclass
class Search:
    prober: Prober
    exceptions: dict[Input, Step] = field(default_factory=dict)
    """The inputs that fail at a step, whatever is tried."""
    _clashing: set[Input] = field(default_factory=set)
    """A create took each of these, and the life cycle failed with them all."""
    calls: tuple[str, ...] = ()
    """The writes of the last life cycle."""
    _tried: set[str] = field(default_factory=set)
    _has_watched_status: bool = False
    _splits_left: int = _MOST_SPLITS

    def settle(self, scenario: Scenario) -> FailedStep | None:
        """Notes each setting that helps. Returns what still fails once every optional input that
        does not work has been left out."""
        scenario = scenario.without({*self.exceptions, *self._clashing})
        failure = self._run(Record(), scenario)
        while failure:
            if self._was_only_late(failure) or self._was_too_early(failure):
                failure = self._run(Record(), scenario)
                continue
            halves = self._halves(failure, scenario)
            if halves:
                self._splits_left -= 1
                failures = [self.settle(scenario.without(half)) for half in halves]
                return next(filter(None, failures), None)
            self._tried.clear()
            mend = self._mend(scenario, failure, failure, Record(), _MOST_REFUSALS_FOLLOWED)
            if mend:
                self.prober.results.add(
                    mend.change, Proof("life_cycle", failure.calls + mend.calls)
                )
                self.prober.probed.rewire(self.prober.results.settings)
                failure = mend.failure
                continue
            if failure.mended is not None:
                return None
            at_fault = self._at_fault(failure, scenario)
            smaller = scenario.without(at_fault)
            if failure.step is Step.CREATE or (scenario.keeps_others and failure.refusal):
                self._clashing |= at_fault - {input_.top for input_ in self.prober.minimal}
            if failure.step is Step.IMPORT and failure.inputs:
                self.exceptions |= dict.fromkeys(failure.inputs, failure.step)
                smaller = Scenario()
            if smaller == scenario or (scenario.keeps_others and not smaller.changed):
                return failure
            scenario, failure = smaller, self._run(Record(), smaller)
        return None

    def _run(self, change: Record, scenario: Scenario) -> FailedStep | None:
        life = LifeCycle(self.prober, self.prober.results.record().amended(change), scenario)
        failure = life.run()
        self.calls = life.calls
        return failure

    def _was_only_late(self, failure: FailedStep) -> bool:
        """True at most once, since the life cycle then waits longer."""
        sandbox, remote = self.prober.sandbox, failure.remote
        if not remote or failure.refusal or failure.step is not Step.UPDATE or sandbox.reads_trail:
            return False

        def shown() -> list[object]:
            return [remote.shown.get(input_.path) for input_ in failure.inputs]

        before = shown()
        return bool(before) and sandbox.wait_for(remote, lambda: shown() != before)

    def _was_too_early(self, failure: FailedStep) -> bool:
        """The first object may have been ready by the time that its status was read."""
        if self._has_watched_status or not failure.remote or not failure.refusal:
            return False
        self._has_watched_status = True
        return wait_for_progress(self.prober, failure.remote)

    def _mend(
        self, scenario: Scenario, first: FailedStep, last: FailedStep, change: Record, depth: int
    ) -> _Mend | None:
        """`change` has led from the first failure to the last, which is no better."""
        known = self.prober.results.record()
        for candidate in (candidates if last is first else asked_for)(self.prober, last):
            both = change.amended(candidate)
            is_new = known.amended(both) != known.amended(change) and repr(both) not in self._tried
            if not is_new or len(self._tried) >= _MOST_TRIES_FOR_A_STEP:
                continue
            self._tried.add(repr(both))
            try:
                failure = self._run(both, scenario)
            except InputError as error:
                if any(finding.rule in ("unreachable", "caller") for finding in error.findings):
                    raise
                continue  # The config or the spec rules it out.
            if failure is None or failure.rank > first.rank:
                return _Mend(both, self.calls, failure)
            if depth and self._asks_for_more(last, failure, both):
                mend = self._mend(scenario, first, failure, both, depth - 1)
                if mend:
                    return mend
        return None

    def _asks_for_more(self, before: FailedStep, after: FailedStep, change: Record) -> bool:
        """Whether the refusal names a field that neither the last one nor the change is about."""
        if after.step is not before.step or not before.refusal or not after.refusal:
            return False
        fields = (f for f in self.prober.probed.root.members if f.wire_path not in change.settings)
        return any(
            after.refusal.names_field(f) and not before.refusal.names_field(f) for f in fields
        )

    def _suspects(self, failure: FailedStep, scenario: Scenario) -> tuple[list[Input], set[Input]]:
        """The inputs that the failed step could do without, and those that a refusal blames."""
        prober, refusal = self.prober, failure.refusal
        picks, needed = scenario.created, {input_.top for input_ in prober.minimal}
        if _is_about_changes(failure, scenario):
            picks, needed = scenario.changed, set()
        optional = [top for top in dict.fromkeys(e.top for e in picks) if top not in needed]
        if failure.step is Step.REMOVE:
            optional = sorted(scenario.removed, key=lambda input_: input_.path)
        blamed = refusal.blames(picks, prober.sandbox.inventor.prefix) if refusal else []
        return optional, {input_.top for input_ in blamed if input_.top in optional}

    def _halves(self, failure: FailedStep, scenario: Scenario) -> list[set[Input]]:
        """For a change that is refused with no word of why. Only a life cycle with each half shows
        whether an input fails by itself."""
        optional, blamed = self._suspects(failure, scenario)
        is_unexplained = failure.refusal and not blamed and _is_about_changes(failure, scenario)
        if not is_unexplained or len(optional) < 2 or not self._splits_left:
            return []
        return [set(optional[len(optional) // 2 :]), set(optional[: len(optional) // 2])]

    def _at_fault(self, failure: FailedStep, scenario: Scenario) -> set[Input]:
        """The inputs to go on without."""
        if failure.refusal or not failure.inputs:
            optional, blamed = self._suspects(failure, scenario)
            if len(optional) == 1 and failure.refusal and _is_about_changes(failure, scenario):
                self.exceptions[optional[0]] = failure.step
            # Otherwise, some of these values may only not go together.
            return blamed or set(optional[len(optional) // 2 :])
        for input_ in failure.inputs:
            if not self._was_overruled(failure, input_):
                self.exceptions[input_] = failure.step
        return set(failure.inputs)

    def _was_overruled(self, failure: FailedStep, top: Input) -> bool:
        """Whether it works alone, and the server put another value in its place here."""
        remote, results = failure.remote, self.prober.results
        if not remote or failure.step is Step.REMOVE:
            return failure.step is Step.REMOVE and results.has(top, Fact.UPDATED)
        fact = Fact.ACCEPTED if failure.step is Step.CREATE else Fact.UPDATED
        sent, shown = remote.sent.get(top.path), remote.shown.get(top.path)
        return results.has(top, fact) and (bool(top.members) or not is_kept(sent, shown))


def _is_about_changes(failure: FailedStep, scenario: Scenario) -> bool:
    return failure.step in (Step.UPDATE, Step.REMOVE) and not scenario.keeps_others
