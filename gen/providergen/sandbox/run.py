"""A run on a real server: it works on several resources at once, and cleans up after them."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from providergen import progress
from providergen.findings import Finding, InputError
from providergen.observations.records import Record
from providergen.sandbox.cleanup import sweep
from providergen.sandbox.engine_process import running_engine
from providergen.sandbox.inventory import has_list
from providergen.sandbox.journal import Journal, JournalEntry
from providergen.sandbox.leftovers import remaining, remove_strays
from providergen.sandbox.object_maker import ObjectMaker, Settled
from providergen.sandbox.plan import Plan
from providergen.sandbox.session import Session

T = TypeVar("T")
# Each thread's names have one of these. Made-up names spell digits with the letters a to j.
THREAD_LETTERS = "klmnopqrstuvwxyz"


class SandboxRun:
    def __init__(self, plan: Plan, session: Session, settled: Settled | None = None) -> None:
        self.plan, self.session, self.settled = plan, session, settled or Settled()
        self.maker = ObjectMaker(plan, session, self.settled)

    def clean(self, records: dict[str, Record]) -> list[Finding]:
        """Deletes what the journal lists, in the way that the records say works."""
        session = self.session
        for name in {entry.resource for entry in session.journal.entries}:
            if name in self.plan.resources and name not in session.descriptions:
                record = records.get(self.plan.create_of(name), Record())
                probed = self.plan.probed(name, Record(settings=record.settings))
                session.descriptions[name] = probed.described
        return sweep(session, session.journal.entries)

    def take_inventory(self) -> None:
        """Reads each list that needs no parent, since a create may make objects of other kinds."""
        self.session.inventory.collections.clear()
        plan, paths = self.plan, set()
        for name in dict.fromkeys((*plan.order, *plan.parents, *plan.resources)):
            resource = plan.resources[name]
            listing = resource.list_operation
            if listing and has_list(resource, {}) and listing.path not in paths:
                paths.add(listing.path)
                self.session.inventory.of(resource, {})

    def side_by_side(
        self, names: Sequence[str], work: Callable[["SandboxRun", str], T], jobs: int
    ) -> Iterator[T]:
        """Gives each resource a run of its own, and yields the results as they come. The first is
        taken to be the slowest, and gets more of the rate. A server that says that it is busy gets
        one resource at a time, and those that it refused again."""
        sessions = [self.session.forked(letter) for letter in THREAD_LETTERS[:jobs]]
        idle = [SandboxRun(self.plan, session, self.settled) for session in sessions]
        waiting, running = list(names), dict[Future[T], tuple[SandboxRun, str]]()
        had_company: set[str] = set()
        with ThreadPoolExecutor(jobs) as threads:
            try:
                while waiting or running:
                    for name in waiting[:]:
                        others = [other for _, other in running.values()]
                        if len(others) < jobs and self.plan.is_independent(name, others):
                            waiting.remove(name)
                            had_company.update((name, *others) if others else ())
                            run = idle.pop()
                            run.session.caller.was_told_to_wait = False
                            run.session.caller.is_urgent = name == names[0]
                            running[threads.submit(work, run, name)] = run, name
                    for future in wait(running, return_when=FIRST_COMPLETED).done:
                        run, name = running.pop(future)
                        idle.append(run)
                        result = future.result()
                        if run.session.caller.was_told_to_wait and name in had_company:
                            jobs = 1
                            had_company.remove(name)
                            waiting.append(name)
                            self.settled.failures.clear()
                        else:
                            yield result
            finally:
                if running:
                    channels = [session.caller.channel for session in sessions]
                    self.session.caller.engine.stop(closing=channels)
                    wait(running)
                for session in sessions:
                    self.session.join(session)

    def delete_since(self, spare: list[JournalEntry]) -> None:
        """Deletes all that it has made since it had only the spare entries."""
        session = self.session

        def sweep_the_rest() -> None:
            sweep(session, [e for e in session.entries if all(e is not other for other in spare)])

        self.maker.forget_parents()
        sweep_the_rest()
        if remove_strays(session, session.inventory.take_used()):
            # A stray may have kept its parent from being deleted.
            sweep_the_rest()

    def finish(self) -> list[Finding]:
        """Lists everything again. Returns a finding for whatever is new."""
        session = self.session
        changed = remove_strays(session, session.inventory.collections.values())
        return self.clean({}) + remaining(session, changed)


@contextmanager
def connected(
    plan: Plan, journal: Journal, endpoint: str, rate: float, max_calls: int
) -> Iterator[SandboxRun]:
    """After an interrupt or an error, deletes what is known to exist. A create that was cut short
    may yet go through, so that stays in the journal."""
    with running_engine(plan.model.provider, endpoint, rate) as engine:
        session = Session(engine, journal, max_calls)
        try:
            yield SandboxRun(plan, session)
        except (KeyboardInterrupt, SystemExit, Exception):
            with progress.doing("Cleaning up"), suppress(InputError):
                sweep(session, [entry for entry in journal.entries if entry.is_confirmed])
            raise


def journal_of(out: Path, endpoint: str) -> Journal:
    out = out.resolve() if out.is_symlink() and out.is_file() else out
    return Journal(out.with_name(f"{out.name}.journal"), endpoint)
