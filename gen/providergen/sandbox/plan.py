"""Which resources a run tries, in which order, and what the spec says of each."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache, partial
from typing import Any

from providergen.config import Config
from providergen.findings import InputError, suggestion, unusable
from providergen.infer import infer
from providergen.infer.fields import Field
from providergen.infer.resources import decided_fields, resource_of
from providergen.model import Resource
from providergen.observations.file import Observations, Record
from providergen.sandbox.parents import needs_of, why_skipped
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
        if self._inference.survey.unmatched:
            raise InputError(*self._inference.survey.unmatched)
        self.model = self._inference.model
        self.resources = {resource.name: resource for resource in self.model.resources}
        self.outline = cache(lambda name: self.probed(name, {}))
        self.needs = cache(lambda name: needs_of(self.outline(name), self.model.resources))
        self.named = list(dict.fromkeys(names))
        for name in (name for name in self.named if name not in self.resources):
            message = f'there is no resource "{name}".{suggestion(name, self.resources)}'
            raise unusable("usage", message)
        asked = self.named or list(self.resources)
        reasons = {name: self.why_skipped(name) for name in asked}
        self.skipped = {name: why for name, why in reasons.items() if why}
        self.order = [name for name in self._with_parents(asked) if name in asked]
        self.parents = [name for name in self._with_parents(asked) if name not in asked]

    def why_skipped(self, name: str) -> str:
        return "" if name in self.named else why_skipped(self.outline(name))

    def probed(self, name: str, settings: dict[Any, Any]) -> ProbedResource:
        return ProbedResource(partial(self.inferred, name), settings)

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
