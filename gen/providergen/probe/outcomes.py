"""Probes one resource, and keeps the observations that come of it."""

import time
from dataclasses import dataclass, field

from providergen.observations.file import Record
from providergen.probe import creates, experiments
from providergen.sandbox.answers import Stop
from providergen.sandbox.first_object import first_object
from providergen.sandbox.minimal_create import NeedsSample
from providergen.sandbox.objects import OutOfCalls
from providergen.sandbox.results import Results
from providergen.sandbox.run import SandboxRun
from providergen.traffic.merging import covers, merged


@dataclass
class Outcome:
    """How it went with one resource."""

    name: str
    calls: int = 0
    seconds: float = 0
    fault: str = ""
    """Why it could not be probed to the end."""
    samples: list[str] = field(default_factory=list)
    """The attributes for which the API took no made-up value."""
    remarks: list[str] = field(default_factory=list)


def probe_resource(run: SandboxRun, name: str) -> Outcome:
    session, outcome, results, prober = run.session, Outcome(name), Results(), None
    calls, started, earlier = session.caller.calls, time.monotonic(), session.journal.entries[:]
    failures, is_whole = session.caller.failures, False
    try:
        new_prober = run.prober_factory(name, {}, ())
        prober, first = first_object(new_prober, results)
        try:
            experiments.run_all(prober, first)
            is_whole = session.caller.failures == failures and not prober.took_no_update
        except OutOfCalls:
            outcome.remarks.append("its calls ran out before the last experiment (--max-calls)")
        prober.sandbox.clear()
    except OutOfCalls:
        outcome.fault = "its calls ran out (--max-calls)"
    except Stop as stop:
        outcome.fault = str(stop)
        outcome.samples = [e.path for e in stop.inputs] if isinstance(stop, NeedsSample) else []
    run.delete_since(spare=earlier)
    if prober:
        creates.note_unreturned(prober)
        outcome.samples += [each.path for each in prober.wanting_samples()]
        outcome.remarks += prober.all_remarks()
        _keep(run, results.record(), outcome, is_whole)
    outcome.calls, outcome.seconds = session.caller.calls - calls, time.monotonic() - started
    return outcome


def _keep(run: SandboxRun, record: Record, outcome: Outcome, is_whole: bool) -> None:
    """Only a run in which the API answered everything can show that a fact no longer holds."""
    create = run.plan.create_of(outcome.name)
    earlier = run.records.get(create)
    if earlier is None or (is_whole and not outcome.fault) or covers(record, earlier):
        run.records[create] = record
    elif outcome.fault:
        outcome.remarks.append("its earlier observations stay as they were")
    else:
        run.records[create] = merged(earlier, record)
        outcome.remarks.append("its earlier observations stay where this run got no answer")
