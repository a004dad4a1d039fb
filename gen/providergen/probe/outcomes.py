"""Probes one resource, and says how that went."""

import hashlib
import time
from dataclasses import dataclass, field

from providergen.observations.records import Fact, Record
from providergen.observations.verdicts import ProbeResult, ProbeVerdict, Step
from providergen.probe import creates, experiments
from providergen.probe.life_cycle import FailedStep
from providergen.probe.search import Search
from providergen.sandbox.answers import NeedsSample, Stop, without_values
from providergen.sandbox.first_creates import first_create_of
from providergen.sandbox.inputs import Input
from providergen.sandbox.objects import OutOfCalls
from providergen.sandbox.plan import Plan
from providergen.sandbox.prober import Prober
from providergen.sandbox.results import Results
from providergen.sandbox.run import SandboxRun
from providergen.traffic.merging import covers, merged
from providergen.values.comparison import ReadBack
from providergen.version import VERSION


@dataclass
class Outcome:
    """How it went with one resource."""

    name: str
    calls: int = 0
    seconds: float = 0
    record: Record | None = None
    verdict: ProbeVerdict = field(default_factory=lambda: ProbeVerdict(result=ProbeResult.UNTRIED))
    why: str = ""
    """Why it fails, or was not tried."""
    is_stopped: bool = False
    is_whole: bool = False
    """Whether it ran to its end, and the API answered everything."""
    exceptions: dict[str, Step] = field(default_factory=dict)
    needed_samples: list[str] = field(default_factory=list)
    """The attributes without which there is no first object."""
    samples: list[str] = field(default_factory=list)
    """The others for which the API took no made-up value."""
    unshown: list[str] = field(default_factory=list)
    """The inputs that the API took, and dropped or never showed."""
    remarks: list[str] = field(default_factory=list)


def digest_of(plan: Plan, name: str) -> str:
    """Of all that a probe of the resource starts from."""
    text = repr((VERSION, plan.model.provider, plan.resources[name], plan.entry_of(name)))
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]


def probe_resource(run: SandboxRun, name: str) -> Outcome:
    caller, outcome, results, prober = run.session.caller, Outcome(name), Results(), None
    calls, failures, started = caller.calls, caller.failures, time.monotonic()
    earlier = run.session.entries
    try:
        prober, first = run.maker.first_object(name, results)
        prober, first = experiments.first_life(run.maker, prober, first)
        try:
            search = Search(prober)
            _judge(outcome, search, experiments.run_all(search, first), digest_of(run.plan, name))
            outcome.is_whole = caller.failures == failures and not prober.took_no_update
        except OutOfCalls:
            outcome.why = "its calls ran out before the last experiment (--max-calls)"
        prober.sandbox.clear()
    except OutOfCalls:
        outcome.why, outcome.is_stopped = "its calls ran out (--max-calls)", True
    except Stop as stop:
        outcome.why, outcome.is_stopped, outcome.is_whole = str(stop), True, False
        outcome.verdict = ProbeVerdict(result=ProbeResult.UNTRIED)
        outcome.needed_samples = stop.paths if isinstance(stop, NeedsSample) else []
    run.delete_since(spare=earlier)
    if prober:
        creates.note_unreturned(prober)
        outcome.samples = [input_.path for input_ in prober.wanting_samples()]
        outcome.unshown, outcome.remarks = _unshown(prober), prober.all_remarks()
        outcome.record = results.record()
        first_create = first_create_of(run.plan, name, run.settled.creates[name])
        outcome.verdict = outcome.verdict.model_copy(update={"first_create": first_create})
    outcome.calls, outcome.seconds = caller.calls - calls, time.monotonic() - started
    return outcome


def _judge(outcome: Outcome, search: Search, failure: FailedStep | None, digest: str) -> None:
    prober = search.prober
    if not prober.probed.resource.operations["delete"]:
        outcome.why = "with no delete, it has no life cycle to try"
    elif failure:
        private = prober.private_values(failure.picks)
        said = failure.refusal.quoted(private) if failure.refusal else ""
        changes = ", ".join(sorted(input_.path for input_ in failure.inputs))
        outcome.why = without_values(failure.message, private) or said
        outcome.why = outcome.why or (f"the next plan changes {changes}" if changes else "refused")
        outcome.verdict = ProbeVerdict(result=ProbeResult.FAILS, step=failure.step)
    else:
        stuck = [input_ for input_ in prober.probed.inputs if _cannot_be_removed(prober, input_)]
        exceptions = dict.fromkeys(stuck, Step.REMOVE) | search.exceptions
        outcome.exceptions = dict(
            sorted((input_.path, step) for input_, step in exceptions.items())
        )
        result = ProbeResult.WORKS_EXCEPT if exceptions else ProbeResult.WORKS
        outcome.verdict = ProbeVerdict(
            result=result, attributes=tuple(outcome.exceptions), digest=digest
        )


def _cannot_be_removed(prober: Prober, input_: Input) -> bool:
    """One that the server fills in keeps its last value, as Terraform's users expect."""
    is_filled = prober.results.has(input_, Fact.FILLED_IN, Fact.FILLED_WITH_ZERO)
    return prober.results.has(input_, Fact.NOT_REMOVABLE) and not is_filled


def _unshown(prober: Prober) -> list[str]:
    read_backs = prober.results.read_backs
    sent = [
        input_
        for input_ in prober.probed.inputs
        if read_backs.get(input_) and not input_.field.binding
    ]
    unshown = [input_ for input_ in sent if ReadBack.KEPT not in read_backs[input_]]
    return [e.path for e in unshown if e.attribute.flag.is_settable and not e.attribute.sensitive]


def keep(records: dict[str, Record], create: str, outcome: Outcome) -> None:
    """Only a run in which the API answered everything can show that a fact no longer holds."""
    earlier, record = records.get(create), outcome.record or Record()
    record.verdict = outcome.verdict
    if earlier is None or outcome.is_whole or covers(record, earlier):
        records[create] = record
    elif outcome.is_stopped:
        outcome.remarks.append("its earlier observations stay as they were")
    else:
        records[create] = merged(earlier, record)
        outcome.remarks.append("its earlier observations stay where this run got no answer")
        if outcome.verdict.works:
            records[create].verdict = outcome.verdict
