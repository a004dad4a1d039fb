"""A whole run: which resources, in which order, and the observations that come of it."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from providergen import progress
from providergen.config import Config
from providergen.document import dig
from providergen.findings import Finding, InputError, suggestion, unusable
from providergen.infer import infer
from providergen.infer.fields import Field
from providergen.infer.resources import decided_fields, resource_of
from providergen.model import Resource
from providergen.observations.file import Observations, Record
from providergen.probe import creates, experiments
from providergen.probe.answers import Stop
from providergen.probe.bench import Bench
from providergen.probe.caller import calling
from providergen.probe.cleanup import sweep
from providergen.probe.inventory import has_list, list_of
from providergen.probe.journal import Entry, Journal
from providergen.probe.least import NeedsSample
from providergen.probe.leftovers import remaining, remove_strays
from providergen.probe.notebook import Notebook
from providergen.probe.parents import Need, needs_of, unsupplied, why_skipped
from providergen.probe.sandbox import OutOfCalls, Sandbox
from providergen.probe.session import Session
from providergen.probe.subject import Subject
from providergen.spec import Api
from providergen.traffic.merging import covers, merged
from providergen.traffic.store import observing, parsed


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


class Plan:
    """What a run would do. It makes no call."""

    def __init__(
        self, api: Api, config: Config, names: Iterable[str], as_generated: str | None = None
    ) -> None:
        """Given the name of a generated provider, it goes by the config's observations too."""
        self.api, self.config = api, config
        if not self.api.is_callable:
            raise unusable(
                "usage", "these schemas describe no HTTP API.", self.api.files.entry.name
            )
        self._inference = infer(
            api, config if as_generated else observing(config, None), as_generated
        )
        if self._inference.survey.unmatched:
            raise InputError(*self._inference.survey.unmatched)
        self.model = self._inference.model
        self.resources = {resource.name: resource for resource in self.model.resources}
        self.outline = cache(lambda name: self.subject(name, {}))
        self.needs = cache(lambda name: needs_of(self.outline(name), self.model.resources))
        self.named = list(dict.fromkeys(names))
        for name in (name for name in self.named if name not in self.resources):
            message = f'there is no resource "{name}".{suggestion(name, self.resources)}'
            raise unusable("usage", message)
        asked = self.named or list(self.resources)
        self.skipped = {name: why for name in asked if (why := self.why_skipped(name))}
        self.order = [name for name in self._with_parents(asked) if name in asked]
        self.parents = [name for name in self._with_parents(asked) if name not in asked]

    def why_skipped(self, name: str) -> str:
        return "" if name in self.named else why_skipped(self.outline(name))

    def subject(self, name: str, settings: dict[Any, Any]) -> Subject:
        return Subject(partial(self.inferred, name), settings)

    def inferred(self, name: str, record: Record) -> tuple[Field, Resource]:
        choice = next(choice for choice in self._inference.resources if choice.name == name)
        seen = _amended(self._inference.survey.observations, str(choice.lifecycle.create), record)
        survey = replace(self._inference.survey, observations=seen, findings=[], unmatched=[])
        names = {each.lifecycle: each.name for each in self._inference.resources}
        names |= {
            found: names[each.lifecycle]
            for each in self._inference.resources
            for found in survey.discovery.resources
            if found.create is each.lifecycle.create
        }
        return decided_fields(choice, survey), resource_of(choice, survey, names)

    def create_of(self, name: str) -> str:
        return str(self.outline(name).root.subject.lifecycle.create)

    def _with_parents(self, names: Iterable[str]) -> list[str]:
        """Parents before their children."""
        order: dict[str, None] = {}

        def visit(name: str, children: tuple[str, ...]) -> None:
            if name not in order and name not in children and not self.why_skipped(name):
                for need in self.needs(name):
                    visit(need.parent, (*children, name))
                order[name] = None

        for name in names:
            visit(name, ())
        return list(order)


def _amended(earlier: Observations | None, create: str, record: Record) -> Observations:
    if earlier and not record.settings:
        return earlier
    known = earlier.records().get(create, Record()) if earlier else Record()
    settings = {way: known.settings.get(way, {}) | new for way, new in record.settings.items()}
    return parsed({create: Record(known.facts | record.facts, known.settings | settings)})


class Run:
    def __init__(self, plan: Plan, records: dict[str, Record], session: Session) -> None:
        self._plan, self._records, self.session = plan, records, session

    def clean(self) -> list[Finding]:
        session = self.session
        for name in {entry.resource for entry in session.journal.entries}:
            if name in self._plan.resources and name not in session.descriptions:
                record = self._records.get(self._plan.create_of(name), Record())
                session.descriptions[name] = self._plan.subject(name, record.settings).described
        return sweep(session)

    def take_inventory(self) -> None:
        """Reads each list that needs no parent, since a create may make objects of other kinds."""
        self.session.inventory.collections.clear()
        plan, paths = self._plan, set()
        for name in dict.fromkeys((*plan.order, *plan.parents, *plan.resources)):
            resource = plan.resources[name]
            listing = list_of(resource)
            if listing and has_list(resource, {}) and listing.path not in paths:
                paths.add(listing.path)
                self.session.inventory.of(resource, {})

    def tidy(self, spare: list[Entry]) -> None:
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

    def probe(self, name: str) -> Outcome:
        session, outcome, notebook, bench = self.session, Outcome(name), Notebook(), None
        calls, started, earlier = session.caller.calls, time.monotonic(), session.journal.entries[:]
        failures, is_whole = session.caller.failures, False
        try:
            new_bench = self.benches(name, {}, ())
            bench, first = experiments.first_object(new_bench, notebook)
            try:
                experiments.run_all(bench, first)
                is_whole = session.caller.failures == failures and not bench.took_no_update
            except OutOfCalls:
                outcome.remarks.append("its calls ran out before the last experiment (--max-calls)")
            bench.sandbox.clear()
        except OutOfCalls:
            outcome.fault = "its calls ran out (--max-calls)"
        except Stop as stop:
            outcome.fault = str(stop)
            outcome.samples = [e.path for e in stop.inputs] if isinstance(stop, NeedsSample) else []
        self.tidy(spare=earlier)
        if bench:
            creates.note_unreturned(bench)
            outcome.samples += [each.path for each in bench.wanting_samples()]
            outcome.remarks += bench.all_remarks()
            self._keep(notebook.record(), outcome, is_whole)
        outcome.calls, outcome.seconds = session.caller.calls - calls, time.monotonic() - started
        return outcome

    def _keep(self, record: Record, outcome: Outcome, is_whole: bool) -> None:
        """Only a run in which the API answered everything can show that a fact no longer holds."""
        create = self._plan.create_of(outcome.name)
        earlier = self._records.get(create)
        if earlier is None or (is_whole and not outcome.fault) or covers(record, earlier):
            self._records[create] = record
        elif outcome.fault:
            outcome.remarks.append("its earlier observations stay as they were")
        else:
            self._records[create] = merged(earlier, record)
            outcome.remarks.append("its earlier observations stay where this run got no answer")

    def benches(
        self, name: str, given: dict[str, Any], children: tuple[str, ...]
    ) -> Callable[[Notebook], Bench]:
        """Creates the objects that the resource needs. They stay until the next sweep."""
        plan, given, has_own_parent = self._plan, dict(given), False
        outline = plan.outline(name)
        for need in plan.needs(name):
            if not need.paths.keys() <= given.keys():
                given |= self._parent(need, outline, given, (*children, name))
                has_own_parent |= need.is_above
        if missing := [each for each in unsupplied(outline) if each.path not in given]:
            raise NeedsSample("its path names something that the probe cannot create", missing)

        def new_bench(notebook: Notebook) -> Bench:
            subject = plan.subject(name, notebook.settings)
            for path in given.keys() & subject.by_path.keys():
                subject.by_path[path].given = given[path]
            return Bench(Sandbox(self.session, subject, has_own_parent), notebook)

        return new_bench

    def _parent(
        self, need: Need, child: Subject, given: dict[str, Any], children: tuple[str, ...]
    ) -> dict[str, Any]:
        wanted = [child.by_path[path] for path in need.paths if path in child.by_path]
        known = {need.paths[e.path]: v for e in wanted if (v := given.get(e.path, e.given))}
        open_ = [each for each in wanted if need.paths[each.path] not in known]
        why = "it needs itself" if need.parent in children else self._plan.why_skipped(need.parent)
        if not why:
            try:
                new_bench = self.benches(need.parent, known, children)
                thing = experiments.first_object(new_bench, Notebook())[1]
                values = thing.address | {k: v for k, v in thing.shown.items() if v is not None}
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
) -> Iterator[Run]:
    """After an interrupt or an error, deletes what is known to exist. A create that was cut short
    may yet go through, so that stays in the journal."""
    with calling(plan.model.provider, endpoint, rate) as caller:
        session = Session(caller, journal, max_calls)
        try:
            yield Run(plan, records, session)
        except (KeyboardInterrupt, SystemExit, Exception):
            pending = [entry for entry in journal.entries if not entry.is_confirmed]
            with progress.doing("Cleaning up"), suppress(InputError):
                sweep(session, spare=pending)
            raise


def journal_of(out: Path, endpoint: str) -> Journal:
    out = out.resolve() if out.is_symlink() and out.is_file() else out
    return Journal(out.with_name(f"{out.name}.journal"), endpoint)
