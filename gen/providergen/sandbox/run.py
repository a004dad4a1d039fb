"""A run on a real server: it creates each resource's parents, and cleans up after it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from providergen import progress
from providergen.document import dig
from providergen.findings import Finding, InputError
from providergen.observations.file import Record
from providergen.sandbox.answers import Stop
from providergen.sandbox.caller import calling
from providergen.sandbox.cleanup import sweep
from providergen.sandbox.first_object import first_object
from providergen.sandbox.inventory import has_list, list_of
from providergen.sandbox.journal import Journal, JournalEntry
from providergen.sandbox.leftovers import remaining, remove_strays
from providergen.sandbox.minimal_create import NeedsSample
from providergen.sandbox.objects import Sandbox
from providergen.sandbox.parents import Need, unsupplied
from providergen.sandbox.plan import Plan
from providergen.sandbox.probed_resource import ProbedResource
from providergen.sandbox.prober import Prober
from providergen.sandbox.results import Results
from providergen.sandbox.session import Session


class SandboxRun:
    def __init__(self, plan: Plan, records: dict[str, Record], session: Session) -> None:
        self.plan, self.records, self.session = plan, records, session

    def clean(self) -> list[Finding]:
        session = self.session
        for name in {entry.resource for entry in session.journal.entries}:
            if name in self.plan.resources and name not in session.descriptions:
                record = self.records.get(self.plan.create_of(name), Record())
                session.descriptions[name] = self.plan.probed(name, record.settings).described
        return sweep(session)

    def take_inventory(self) -> None:
        """Reads each list that needs no parent, since a create may make objects of other kinds."""
        self.session.inventory.collections.clear()
        plan, paths = self.plan, set()
        for name in dict.fromkeys((*plan.order, *plan.parents, *plan.resources)):
            resource = plan.resources[name]
            listing = list_of(resource)
            if listing and has_list(resource, {}) and listing.path not in paths:
                paths.add(listing.path)
                self.session.inventory.of(resource, {})

    def delete_since(self, spare: list[JournalEntry]) -> None:
        """Deletes all that the run has made since the journal held only the spare entries."""
        session = self.session
        sweep(session, spare)
        used = session.inventory.take_used()
        if remove_strays(session, used):
            # A stray may have kept its parent from being deleted.
            sweep(session, spare)

    def finish(self) -> list[Finding]:
        """Lists everything again. Returns a finding for whatever is new."""
        session = self.session
        changed = remove_strays(session, session.inventory.collections.values())
        return self.clean() + remaining(session, changed)

    def prober_factory(
        self, name: str, given: dict[str, Any], children: tuple[str, ...]
    ) -> Callable[[Results], Prober]:
        """Creates the objects that the resource needs. They stay until the next sweep."""
        plan, given, has_own_parent = self.plan, dict(given), False
        outline = plan.outline(name)
        for need in plan.needs(name):
            if not need.paths.keys() <= given.keys():
                given |= self._parent(need, outline, given, (*children, name))
                has_own_parent |= need.is_above
        missing = [each for each in unsupplied(outline) if each.path not in given]
        if missing:
            raise NeedsSample("its path names something that the probe cannot create", missing)

        def new_prober(results: Results) -> Prober:
            probed = plan.probed(name, results.settings)
            for path in given.keys() & probed.by_path.keys():
                probed.by_path[path].given = given[path]
            return Prober(Sandbox(self.session, probed, has_own_parent), results)

        return new_prober

    def _parent(
        self, need: Need, child: ProbedResource, given: dict[str, Any], children: tuple[str, ...]
    ) -> dict[str, Any]:
        wanted = [child.by_path[path] for path in need.paths if path in child.by_path]
        offered = {need.paths[each.path]: given.get(each.path, each.given) for each in wanted}
        known = {path: value for path, value in offered.items() if value}
        open_ = [each for each in wanted if need.paths[each.path] not in known]
        why = "it needs itself" if need.parent in children else self.plan.why_skipped(need.parent)
        if not why:
            try:
                new_prober = self.prober_factory(need.parent, known, children)
                remote = first_object(new_prober, Results())[1]
                values = remote.address | {k: v for k, v in remote.shown.items() if v is not None}
                return {mine: dig(values, path.split(".")) for mine, path in need.paths.items()}
            except Stop as stop:
                why = str(stop)
        raise NeedsSample(f"no {need.parent} could be created for it: {why}", open_)


@contextmanager
def connected(
    plan: Plan,
    records: dict[str, Record],
    journal: Journal,
    endpoint: str,
    rate: float,
    max_calls: int,
) -> Iterator[SandboxRun]:
    """After an interrupt or an error, deletes what is known to exist. A create that was cut short
    may yet go through, so that stays in the journal."""
    with calling(plan.model.provider, endpoint, rate) as caller:
        session = Session(caller, journal, max_calls)
        try:
            yield SandboxRun(plan, records, session)
        except (KeyboardInterrupt, SystemExit, Exception):
            pending = [entry for entry in journal.entries if not entry.is_confirmed]
            with progress.doing("Cleaning up"), suppress(InputError):
                sweep(session, spare=pending)
            raise


def journal_of(out: Path, endpoint: str) -> Journal:
    out = out.resolve() if out.is_symlink() and out.is_file() else out
    return Journal(out.with_name(f"{out.name}.journal"), endpoint)
