"""Which resources a run tries, in which order, and what the spec says of each."""

import threading
from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial

from providergen.config import Config
from providergen.findings import InputError, suggestion, unusable
from providergen.infer import infer
from providergen.infer.fields import Field
from providergen.infer.resources import decided_fields, resource_of
from providergen.model import Resource
from providergen.naming import fold
from providergen.observations.records import Observations, Record
from providergen.sandbox.parents import Need, Supplier, needs_of, why_skipped
from providergen.sandbox.probed_resource import ProbedResource
from providergen.spec import Api
from providergen.traffic.store import observing, parsed


class Plan:
    """What a run would do. It makes no call."""

    def __init__(
        self, api: Api, config: Config, names: Iterable[str], as_generated: str | None = None
    ) -> None:
        """Given the name of a generated provider, it goes by the config's observations too."""
        self.api, self.config = api, config
        if self.api.is_cloud_control:
            raise unusable("usage", "this needs an OpenAPI spec.", self.api.files.entry.name)
        self._inference = infer(
            api, config if as_generated else observing(config, None), as_generated
        )
        if self._inference.context.unmatched:
            raise InputError(*self._inference.context.unmatched)
        self.model = self._inference.model
        self.resources = {resource.name: resource for resource in self.model.resources}
        self._nouns: dict[str, list[Resource]] = {}
        for choice in self._inference.resources:
            if choice.name in self.resources:
                noun = fold(choice.lifecycle.noun)
                self._nouns.setdefault(noun, []).append(self.resources[choice.name])
        self._inferring = threading.Lock()
        self.outline = cache(lambda name: self.probed(name, Record()))
        self.needs = cache(self._needs)
        self.named = list(dict.fromkeys(names))
        for name in (name for name in self.named if name not in self.resources):
            message = f'there is no resource "{name}".{suggestion(name, self.resources)}'
            raise unusable("usage", message)
        asked = self.named or list(self.resources)
        reasons = {name: self.why_skipped(name) for name in asked}
        self.skipped = {name: why for name, why in reasons.items() if why}
        self.order = asked
        self.leave_out([])

    def _needs(self, name: str) -> list[Need]:
        """What is only perhaps needed never comes from a resource whose name is a sample. That
        would hand back the sample, and could not be probed side by side with this one."""

        def is_worth_making(supplier: Supplier) -> bool:
            name_input = self.outline(supplier.resource).name_input
            return name_input is None or name_input.given is None

        needs = []
        for need in needs_of(self.outline(name), self._nouns):
            suppliers = [s for s in need.suppliers if need.is_certain or is_worth_making(s)]
            needs += [need._replace(suppliers=suppliers)] if suppliers else []
        return needs

    def leave_out(self, settled: list[str]) -> None:
        """For resources that an earlier run has found to work. They may still be parents."""
        due = [name for name in self.order if name not in settled]
        self.settled = settled
        self.order = [name for name in self._with_parents(due) if name in due]
        self.parents = [name for name in self._with_parents(due) if name not in due]

    def why_skipped(self, name: str) -> str:
        return "" if name in self.named else why_skipped(self.outline(name))

    def is_independent(self, name: str, others: Iterable[str]) -> bool:
        """Objects with made-up names can be told apart. Others must not be made side by side."""
        return self._unnamed(name).isdisjoint(r for other in others for r in self._unnamed(other))

    def _unnamed(self, name: str) -> set[str]:
        """The creates, among its own and its parents', to which the run can give no name."""
        outlines = map(self.outline, self._with_parents([name]))
        unnamed = (o for o in outlines if not o.name_input or not o.name_input.may_be_invented)
        return {self.create_of(outline.resource.name) for outline in unnamed}

    def probed(self, name: str, record: Record) -> ProbedResource:
        return ProbedResource(partial(self.inferred, name), record)

    def inferred(self, name: str, record: Record) -> tuple[Field, Resource]:
        choice = next(choice for choice in self._inference.resources if choice.name == name)
        seen = _amended(self._inference.context.observations, str(choice.lifecycle.create), record)
        context = replace(self._inference.context.quiet(), observations=seen)
        names = {resource.lifecycle: resource.name for resource in self._inference.resources}
        names |= {
            found: names[resource.lifecycle]
            for resource in self._inference.resources
            for found in context.discovery.resources
            if found.create is resource.lifecycle.create
        }
        with self._inferring:
            return decided_fields(choice, context), resource_of(choice, context, names)

    def entry_of(self, name: str) -> str:
        """What the config says of the resource."""
        choice = next(choice for choice in self._inference.resources if choice.name == name)
        return choice.entry.model_dump_json(exclude_unset=True)

    def create_of(self, name: str) -> str:
        return str(self.outline(name).root.subject.lifecycle.create)

    def _with_parents(self, names: Iterable[str]) -> list[str]:
        """Parents before their children."""
        order: dict[str, None] = {}

        def visit(name: str, children: tuple[str, ...]) -> None:
            if name not in order and name not in children and not self.why_skipped(name):
                for need in self.needs(name):
                    for supplier in need.suppliers:
                        visit(supplier.resource, (*children, name))
                order[name] = None

        for name in names:
            visit(name, ())
        return list(order)


def _amended(earlier: Observations | None, create: str, record: Record) -> Observations:
    if earlier and not record.settings and not record.facts:
        return earlier
    known = earlier.records().get(create, Record()) if earlier else Record()
    return parsed({create: known.amended(record)})
