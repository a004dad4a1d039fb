"""Searches for a resource's first object, and creates what that depends on."""

import json
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import dataclass, field, replace

from providergen.document import dig
from providergen.observations.learner import Proof, Settings
from providergen.observations.records import Record
from providergen.sandbox.answers import NeedsSample, Stop, Unauthorized
from providergen.sandbox.first_object import first_object
from providergen.sandbox.inputs import as_type_of
from providergen.sandbox.minimal_create import CreateRefused, Start
from providergen.sandbox.objects import Sandbox
from providergen.sandbox.ownership import is_marked
from providergen.sandbox.parents import Need, Supplier, unsupplied
from providergen.sandbox.plan import Plan
from providergen.sandbox.prober import Prober
from providergen.sandbox.remote_object import RemoteObject
from providergen.sandbox.results import Results
from providergen.sandbox.session import Session
from providergen.values.samples.nesting import Values

_MOST_OTHER_SUPPLIERS = 5


@dataclass(frozen=True)
class CreateCandidate:
    """One way to get an object. Once it has worked, it is tried first for the rest of the run."""

    suppliers: tuple[Supplier, ...]
    start: Start = field(default_factory=Start)
    request_envelope: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Wanted:
    name: str
    given: Values = field(default_factory=dict)
    """By the attributes' paths."""
    children: tuple[str, ...] = ()
    """The resources that are waiting for it."""
    is_switched_on: bool = False


@dataclass
class Settled:
    """What the threads of a run have found out, by the resource's name."""

    creates: dict[str, CreateCandidate] = field(default_factory=dict)
    settings: dict[str, Settings] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)


class ObjectMaker:
    def __init__(self, plan: Plan, session: Session, settled: Settled) -> None:
        self._plan, self._session, self._settled = plan, session, settled
        self._parents: dict[tuple[str, bool, str], Values] = {}

    def first_object(self, name: str, results: Results) -> tuple[Prober, RemoteObject]:
        """Its parents stay until the next sweep, and a second call uses them again."""
        return self._search(_Wanted(name), results)

    def forget_parents(self) -> None:
        self._parents.clear()

    def _search(self, wanted: _Wanted, results: Results) -> tuple[Prober, RemoteObject]:
        stops: list[NeedsSample] = []
        for candidate in self._candidates(wanted.name, stops):
            try:
                prober, remote = self._try(candidate, wanted, results)
            except NeedsSample as stop:
                stops.append(stop)
                continue
            if not wanted.is_switched_on:
                start = Start.of(prober.minimal, self._session.inventor.prefix)
                self._settled.creates[wanted.name] = replace(candidate, start=start)
                self._settled.settings.setdefault(wanted.name, deepcopy(results.settings))
            return prober, remote
        thorough = (stop for stop in stops if isinstance(stop, CreateRefused) and stop.is_final)
        raise next(thorough, stops[0])

    def _candidates(self, name: str, stops: list[NeedsSample]) -> Iterator[CreateCandidate]:
        """`stops` has why each earlier one failed."""
        deletes = self._session.caller.deletes
        if name in self._settled.creates:
            yield self._settled.creates[name]
        yield from self._with_each_supplier(name, stops)
        # If a refused create has left an object, the server can read the body as it is.
        if not _is_about_values(stops) or self._session.caller.deletes > deletes:
            return
        for envelope in self._likely_envelopes(name):
            known = {str(stop) for stop in stops}
            candidates = self._with_each_supplier(name, stops)
            yield CreateCandidate(next(candidates).suppliers, Start(), envelope)
            # A new refusal may mean that the envelope is right, and something else is missing.
            if isinstance(stops[-1], CreateRefused) and str(stops[-1]) not in known:
                yield from (replace(other, request_envelope=envelope) for other in candidates)

    def _with_each_supplier(self, name: str, stops: list[NeedsSample]) -> Iterator[CreateCandidate]:
        needs = self._plan.needs(name)
        certain = _likeliest(need for need in needs if need.is_certain)
        yield CreateCandidate(certain, Start(is_thorough=not needs))
        suspects = set(stops[-1].suspects)
        wanted = [
            n for n in needs if n.is_certain or not suspects.isdisjoint(n.suppliers[0].inputs)
        ]
        for suppliers in _other_suppliers(wanted):
            yield CreateCandidate(suppliers)
        if needs and _is_about_values(stops):
            yield CreateCandidate(_likeliest(wanted), Start(is_thorough=True))

    def _likely_envelopes(self, name: str) -> list[tuple[str, ...]]:
        outline = self._plan.outline(name)
        read, create = outline.resource.operations["read"], outline.resource.operations["create"]
        if not create or create.encoding != "json" or create.request_envelope:
            return []
        likely = (outline.root.subject.noun,), ("data",), read.response_envelope if read else ()
        return list(dict.fromkeys(filter(None, likely)))

    def _try(
        self, candidate: CreateCandidate, wanted: _Wanted, results: Results
    ) -> tuple[Prober, RemoteObject]:
        plan, given = self._plan, dict(wanted.given)
        outline = plan.outline(wanted.name)
        for supplier in candidate.suppliers:
            if not supplier.inputs <= given.keys():
                given |= self._supplied(supplier, wanted, given)
        missing = [input_.path for input_ in unsupplied(outline) if input_.path not in given]
        if missing:
            raise NeedsSample("its path names something that the probe cannot create", missing)
        has_own_parent = any(supplier.is_above for supplier in candidate.suppliers)
        envelope = {"request_envelope": list(candidate.request_envelope)}

        def new_prober() -> Prober:
            settings = deepcopy(results.settings)
            if candidate.request_envelope:
                settings[()] = settings.get((), {}) | envelope
            probed = plan.probed(wanted.name, Record(dict(results.assumed), settings))
            for path in given.keys() & probed.by_path.keys():
                probed.by_path[path].given = as_type_of(probed.by_path[path].attribute, given[path])
            return Prober(Sandbox(self._session, probed, has_own_parent), results)

        start = replace(candidate.start, is_switched_on=wanted.is_switched_on)
        prober, remote = first_object(new_prober, start)
        if candidate.request_envelope:
            # A server that does not know the envelope may have made an empty object.
            is_named = is_marked(remote.read.wire, self._session.inventor.prefix)
            is_elsewhere = any(tries[-1].places for tries in prober.places.values())
            if not (is_named or prober.in_place or is_elsewhere):
                prober.sandbox.clear()
                raise NeedsSample("a create in an envelope kept none of its values", [])
            proof = Proof("least", remote.calls)
            results.set((), "request_envelope", envelope["request_envelope"], proof)
        return prober, remote

    def _supplied(self, supplier: Supplier, child: _Wanted, given: Values) -> Values:
        """The values that the supplier's object gives the child."""
        inputs = self._plan.outline(child.name).by_path
        paths = {mine: theirs for mine, theirs in supplier.paths if mine in inputs}
        offered = {theirs: given.get(mine, inputs[mine].given) for mine, theirs in paths.items()}
        known = {path: value for path, value in offered.items() if value}
        children = (*child.children, child.name)
        wanted = _Wanted(supplier.resource, known, children, supplier.is_switched_on)
        why = self._why_not(wanted)
        if not why:
            try:
                values = self._parent(wanted)
                return {mine: dig(values, theirs.split(".")) for mine, theirs in paths.items()}
            except Unauthorized as stop:
                raise Unauthorized(f"no {wanted.name} could be created for it: {stop}") from stop
            except Stop as stop:
                why = str(stop)
                if not known and not supplier.is_switched_on:
                    self._settled.failures[wanted.name] = why
        open_ = [mine for mine, theirs in paths.items() if theirs not in known]
        raise NeedsSample(f"no {wanted.name} could be created for it: {why}", open_)

    def _why_not(self, wanted: _Wanted) -> str:
        if wanted.name in wanted.children:
            return "it needs itself"
        return self._plan.why_skipped(wanted.name) or self._settled.failures.get(wanted.name, "")

    def _parent(self, wanted: _Wanted) -> Values:
        key = wanted.name, wanted.is_switched_on, json.dumps(wanted.given, sort_keys=True)
        if key not in self._parents:
            results = Results()
            results.settings = deepcopy(self._settled.settings.get(wanted.name, {}))
            remote = self._search(wanted, results)[1]
            shown = {name: value for name, value in remote.shown.items() if value is not None}
            self._parents[key] = remote.address | shown
        return self._parents[key]


def _is_about_values(stops: list[NeedsSample]) -> bool:
    return any(isinstance(stop, CreateRefused) and stop.is_about_values for stop in stops)


def _likeliest(needs: Iterable[Need]) -> tuple[Supplier, ...]:
    return tuple(need.suppliers[0] for need in needs)


def _other_suppliers(needs: list[Need]) -> Iterator[tuple[Supplier, ...]]:
    """With all that may be needed, and then with one thing changed at a time."""
    usual = _likeliest(needs)
    certain = _likeliest(need for need in needs if need.is_certain)
    if usual != certain:
        yield usual
    changed = []
    for at, need in enumerate(needs):
        first = need.suppliers[0]
        switched_on = [first._replace(is_switched_on=True)] if first.is_above else []
        changed += [(*usual[:at], s, *usual[at + 1 :]) for s in (*switched_on, *need.suppliers[1:])]
        if not need.is_certain and len(usual) > len(certain) + 1:
            changed.append((*certain, first))
    yield from changed[:_MOST_OTHER_SUPPLIERS]
