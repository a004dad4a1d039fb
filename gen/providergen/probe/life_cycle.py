"""Takes one object through its life with a provider's own steps, up to the first that fails."""

from dataclasses import dataclass, field, replace
from typing import Any

from providergen.model import Attribute, Flag, Resource, walk
from providergen.observations.records import Fact, Record
from providergen.observations.verdicts import Step
from providergen.sandbox.answers import Refusal, calls_in, is_call_of
from providergen.sandbox.caller import Reply
from providergen.sandbox.cleanup import is_deleted
from providergen.sandbox.inputs import LEFT_OUT, Input, Picks, completed
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.values.comparison import is_blank, is_kept


@dataclass(frozen=True)
class Scenario:
    """The configurations of one life cycle, besides the values that every create has."""

    created: Picks = field(default_factory=dict)
    changed: Picks = field(default_factory=dict)
    removed: frozenset[Input] = frozenset()
    """Top-level inputs that the last configuration leaves out."""
    keeps_others: bool = False
    """The update's configuration has only what it must. The rest was set outside Terraform."""
    is_imported: bool = False

    def without(self, inputs: set[Input]) -> "Scenario":
        def rest(picks: Picks) -> Picks:
            return {e: v for e, v in picks.items() if inputs.isdisjoint((e, *e.ancestors))}

        left = self.removed - inputs
        return replace(self, created=rest(self.created), changed=rest(self.changed), removed=left)


@dataclass(frozen=True, repr=False)
class FailedStep:
    step: Step
    resource: Resource
    calls: tuple[str, ...]
    picks: Picks
    inputs: frozenset[Input] = frozenset()
    """The top-level inputs that are not as planned."""
    refusal: Refusal | None = None
    message: str = ""
    remote: RemoteObject | None = None
    mended: tuple[Input, ...] | None = None
    """For a step that passed only because the engine called again: what it had to add."""

    @property
    def rank(self) -> tuple[int, bool, bool, int]:
        """Higher is nearer to a life cycle that passes."""
        faults = len(self.inputs or self.mended or ())
        return list(Step).index(self.step), self.mended is not None, not self.refusal, -faults


class LifeCycle:
    """One run, with the resource as these observations would have it."""

    def __init__(self, prober: Prober, record: Record, scenario: Scenario) -> None:
        resource = prober.probed.infer(record)[1]
        wire = replace(resource.wire, lag_seconds=prober.probed.described.wire.lag_seconds)
        self.resource, self._attributes = replace(resource, wire=wire), dict(
            walk(resource.attributes)
        )
        self._prober, self._sandbox, self._caller = prober, prober.sandbox, prober.sandbox.caller
        unsettable = {input_ for input_ in prober.probed.all if not self._is_settable(input_)}
        self._scenario = scenario.without(unsettable)
        self._minimal = {e: value for e, value in prober.minimal.items() if e not in unsettable}
        self.calls: tuple[str, ...] = ()
        """Those of the steps that wrote."""

    def run(self) -> FailedStep | None:
        picks = completed(self._prober.renamed(self._minimal | self._scenario.created))
        made = self._sandbox.create(picks, like=self.resource)
        if isinstance(made, Refusal):
            self.calls = made.calls
            return FailedStep(Step.CREATE, self.resource, made.calls, picks, refusal=made)
        steps = (self._created, self._updated, self._removed, self._imported, self._destroyed)
        return next(filter(None, (step(made) for step in steps)), None)

    def _is_settable(self, input_: Input) -> bool:
        attribute = self._attributes.get(input_.path)
        return attribute is not None and attribute.flag.is_settable

    def _changes_in_place(self, input_: Input) -> bool:
        parts = [self._attributes[part.path] for part in (input_, *input_.ancestors)]
        return not any(part.replace or part.on_change for part in parts)

    def _created(self, remote: RemoteObject) -> FailedStep | None:
        return self._checked(Step.CREATE, remote)

    def _updated(self, remote: RemoteObject) -> FailedStep | None:
        changes = {e: v for e, v in self._scenario.changed.items() if self._changes_in_place(e)}
        if not changes:
            return None
        others = self._disowned(remote, changes) if self._scenario.keeps_others else set()
        before, picks = remote.shown, {e: v for e, v in remote.picks.items() if e.top not in others}
        reply = self._sandbox.apply(remote, completed(picks | changes), self.resource)
        failure = self._checked(Step.UPDATE, remote)
        if failure and not failure.inputs:
            # The update has done what it should, and something more.
            others = {
                input_ for input_ in self._prober.probed.inputs if input_.top not in remote.picks
            }
        lost = {e for e in others if not is_kept(before.get(e.path), remote.shown.get(e.path))}
        lost = {input_ for input_ in lost if not is_blank(before.get(input_.path))}
        if lost and not (failure and failure.refusal):
            return self._failure(Step.UPDATE, remote, lost | set(failure.inputs if failure else ()))
        update = self.resource.operations["update"]
        is_repeated = sum(is_call_of(update, write) for write in reply.writes) > 1
        if failure or not is_repeated or not self._scenario.keeps_others:
            return failure
        needed = [self._prober.probed.by_path.get(name) for name in reply.memory.get("needed", ())]
        return replace(self._failure(Step.UPDATE, remote), mended=tuple(filter(None, needed)))

    def _disowned(self, remote: RemoteObject, changes: Picks) -> set[Input]:
        """Takes out of the state the optional values that have no default to go back to."""
        kept = {input_.top for input_ in (*self._prober.minimal, *changes)}
        others = {input_.top for input_ in remote.picks} - kept
        others = {input_ for input_ in others if not _has_default(self._attributes[input_.path])}
        others = {input_ for input_ in others if self._changes_in_place(input_)}
        others -= {input_ for input_ in others if self._prober.results.has(input_, Fact.MOVES)}
        optional = (e.path for e in others if self._attributes[e.path].flag is Flag.OPTIONAL)
        state = remote.stored.state | dict.fromkeys(optional)
        memory = {key: v for key, v in remote.stored.memory.items() if key != "configured"}
        remote.stored = Reply(state, memory=memory)
        return others

    def _removed(self, remote: RemoteObject) -> FailedStep | None:
        removed = {input_.top for input_ in remote.picks} & self._scenario.removed
        removed = {top for top in removed if all(map(self._changes_in_place, _sent(remote, top)))}
        if not removed:
            return None
        picks = {
            input_: value for input_, value in remote.picks.items() if input_.top not in removed
        }
        self._sandbox.apply(remote, picks, self.resource)
        return self._checked(Step.REMOVE, remote)

    def _imported(self, remote: RemoteObject) -> FailedStep | None:
        if not self._scenario.is_imported or not self.resource.operations["read"]:
            return None
        imported = self._caller.imported(self.resource, remote.stored)
        if imported.error:
            return replace(self._failure(Step.IMPORT, remote), message=imported.error)
        plan = self._caller.plan(self.resource, remote.sent, imported)
        # No import can recover what no read shows.
        changed = [name for name in plan.changes if name not in remote.sent]
        inputs = self._inputs((*changed, *plan.replaces))
        return self._failure(Step.IMPORT, remote, inputs) if inputs else None

    def _destroyed(self, remote: RemoteObject) -> FailedStep | None:
        stored = remote.stored
        reply = self._caller.delete(self.resource, stored.state, stored.memory)
        if is_deleted(self.resource, reply):
            self._sandbox.forget(remote)
        if reply.error:
            remote.stored = reply
            return self._failure(Step.DESTROY, remote)
        if not self.resource.operations["read"]:
            return None
        remote.stored = self._caller.refresh(self.resource, stored)
        if remote.stored.is_gone:
            return None
        first = remote.stored.exchanges[:1]
        if remote.stored.error and first and first[0].status in (403, 404, 410):
            # The provider rightly wants proof, and no setting that a probe can learn gives that.
            self._prober.is_gone_unproven = True
            return None
        failure = self._failure(Step.GONE, remote)
        return replace(failure, message=failure.message or "a refresh still finds it")

    def _checked(self, step: Step, remote: RemoteObject) -> FailedStep | None:
        """After an apply, the state must be the configuration, and the next plan empty."""
        applied = remote.stored
        self.calls += calls_in(self.resource, applied.writes)
        refreshed = applied if applied.error else self._caller.refresh(self.resource, applied)
        remote.stored = refreshed
        if refreshed.is_gone:
            return self._failure(step, remote)
        plan = self._caller.plan(self.resource, remote.sent, refreshed)
        inputs = self._inputs(plan.changes)
        return self._failure(step, remote, inputs) if inputs or refreshed.error else None

    def _inputs(self, names: Any) -> set[Input]:
        return set(filter(None, map(self._prober.probed.by_path.get, names)))

    def _failure(self, step: Step, remote: RemoteObject, inputs: Any = ()) -> FailedStep:
        reply, refusal = remote.stored, None
        calls = calls_in(self.resource, reply.writes or reply.exchanges[-1:]) or remote.calls
        if reply.error and reply.write and reply.write.status >= 400:
            refusal = Refusal(reply.write.status, reply.write.body, calls)
        message = reply.error.partition("\n\n")[0]
        return FailedStep(
            step, self.resource, calls, remote.picks, frozenset(inputs), refusal, message, remote
        )


def _has_default(attribute: Attribute) -> bool:
    return attribute.default is not None


def _sent(remote: RemoteObject, top: Input) -> list[Input]:
    return [e for e, value in remote.picks.items() if e.top is top and value is not LEFT_OUT]
