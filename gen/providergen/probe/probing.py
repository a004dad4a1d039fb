"""Probes the resources of a plan side by side, and saves what each one shows."""

from collections.abc import Iterator

from providergen import progress
from providergen.observations.records import Record
from providergen.probe.outcomes import Outcome, digest_of, keep, probe_resource
from providergen.sandbox.plan import Plan
from providergen.sandbox.run import SandboxRun
from providergen.traffic.store import Store


def skip_settled(plan: Plan, store: Store) -> None:
    """A resource that worked is probed again only once its spec or its config has changed."""
    settled = []
    for name in plan.order:
        verdict = store.records.get(plan.create_of(name), Record()).verdict
        if name not in plan.named and verdict and verdict.digest == digest_of(plan, name):
            settled.append(name)
    plan.leave_out(settled)


def probe_all(run: SandboxRun, store: Store, jobs: int) -> Iterator[Outcome]:
    plan = run.plan
    run.take_inventory()
    for name in plan.settled:
        run.settled.settings[name] = store.records[plan.create_of(name)].settings
    # The largest take longest, so they start first.
    names = sorted(plan.order, key=lambda name: -len(plan.outline(name).all))
    with progress.doing(f"Probing (0 of {len(names)} done)"):
        for done, outcome in enumerate(run.side_by_side(names, probe_resource, jobs), 1):
            keep(store.records, plan.create_of(outcome.name), outcome)
            store.save()
            yield outcome
            progress.log.info("Probing (%d of %d done)", done, len(names))
