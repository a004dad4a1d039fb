"""Decides the wire settings: from the spec, by registered functions, then as they are given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from providergen.config.section import Section
from providergen.config.wire_keys import stated, with_stated
from providergen.document import Place
from providergen.infer.context import ApiContext
from providergen.infer.evidence import UNEXPLAINED, Strength
from providergen.infer.fields import Field
from providergen.infer.selection import SelectedResource
from providergen.infer.wire.decision import Decision, overruling
from providergen.infer.wire.learnt import SettingSource, observed_sources
from providergen.model import ListPart, Operation, Reason, Wire
from providergen.model.settings import settings_of
from providergen.spec import SpecOperation

T = TypeVar("T", Operation, Wire)
F = TypeVar("F", bound=Callable[[Any], Decision | None])


@dataclass(eq=False)
class FurtherCall:
    """A call that changes some top-level fields. It may be the update itself."""

    operation: SpecOperation
    takes: dict[Field, str] = field(default_factory=dict)
    """Each with its key in the body."""
    sets: dict[Field, str] = field(default_factory=dict)
    adds: dict[Field, ListPart] = field(default_factory=dict)
    removes: dict[Field, ListPart] = field(default_factory=dict)
    fields: dict[str, Any] = field(default_factory=dict)
    source: SettingSource | None = None
    """Its own entry in the config."""

    @property
    def changed(self) -> list[Field]:
        return [*self.takes, *self.sets, *self.adds, *self.removes]


@dataclass(eq=False)
class ResourceDraft:
    """One resource or data source, while its settings are decided."""

    root: Field
    choice: SelectedResource
    identity: list[Field] = field(default_factory=list)
    further_updates: list[FurtherCall] = field(default_factory=list)
    update_parts: FurtherCall | None = None
    """The lists that the update itself adds to and removes from."""
    filled_in: set[Field] = field(default_factory=set)
    server_defaults: set[Field] = field(default_factory=set)
    """What `filled_in` reaches and cannot make optional_computed."""
    reasons: list[Reason] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._sources = sources_of(self.choice, self.root.subject.context)

    def sources(self, step: str = "") -> Iterator[SettingSource]:
        """What applies, from the weakest to the config's entry for one call."""
        yield from self._sources
        entry, key = self.choice.entry, "list_" if step == "list" else step
        call = getattr(entry, key) if key in entry.model_fields_set else None
        if isinstance(call, Section):
            yield source_of_call(call, self.choice.at.child(step))

    def stated(self, key: str, step: str = "") -> Decision | None:
        """The most particular value that the config, or else the observations, give a key."""
        given = [source for source in self.sources(step) if key in source.entry.model_fields_set]
        return given[-1].decision(key) if given else None

    def is_taken_elsewhere(self, field: Field) -> bool:
        if not self.further_updates and not self.update_parts:
            return False
        calls = (*self.further_updates, self.update_parts)
        return any(call and field.top in call.changed for call in calls)

    def note(self, about: str, decision: Decision, overrules: bool = False) -> None:
        if overrules:
            self.reasons = overruling(self.reasons, about)
        self.reasons.append(decision.reason(about))


def sources_of(choice: SelectedResource, context: ApiContext) -> list[SettingSource]:
    return [
        *observed_sources(context, choice.lifecycle),
        _configured(context.config.settings.api, context.config.at("api")),
        _configured(choice.entry, choice.at),
    ]


def source_of_call(entry: Section, at: Place) -> SettingSource:
    return _configured(entry, at)._replace(is_for_one_call=True)


def _configured(entry: Section, at: Place) -> SettingSource:
    return SettingSource(entry, at, "configured", Strength.CONFIG, lambda _: UNEXPLAINED)


class OperationDraft(NamedTuple):
    """One of a resource's operations."""

    draft: ResourceDraft
    step: str
    """One of the four steps, or `updates`, `before_delete`, `list`, `parent_read`, `job_read` or
    `ping`."""
    operation: SpecOperation
    is_list: bool
    further: FurtherCall | None = None

    @property
    def label(self) -> str:
        """What the reasons for its settings call it. A resource may have several `updates`."""
        return f"updates[{self.operation}]" if self.step == "updates" else self.step


_INFERRERS: dict[type, dict[str, Callable[[Any], Decision | None]]] = {Operation: {}, Wire: {}}


def infers(kind: type) -> Callable[[F], F]:
    """Registers a function for the field of its own name. It takes an OperationDraft for a field
    of Operation, and a ResourceDraft for one of Wire."""

    def register(function: F) -> F:
        _INFERRERS[kind][function.__name__] = function
        return function

    return register


def decided(usual: T, subject: OperationDraft | ResourceDraft) -> T:
    if isinstance(subject, OperationDraft):
        draft, step, prefix = subject.draft, subject.step, f"{subject.label}."
    else:
        draft, step, prefix = subject, "", ""
    kind = type(usual)
    inferred, inferrers = {}, _INFERRERS[kind]
    if draft.root.subject.is_cloud_control:
        # The protocol settles the rest.
        inferrers = {name: inferrers[name] for name in inferrers.keys() & {"keep_on_destroy"}}
    for name, infer in inferrers.items():
        decision = infer(subject)
        if decision and decision.value != getattr(usual, name):
            inferred[name] = decision.value
            draft.note(prefix + name, decision)
    result = replace(usual, **inferred) if inferred else usual
    further = subject.further if isinstance(subject, OperationDraft) else None
    sources = list(draft.sources(step))
    if further and further.source:
        sources.append(further.source)
    for source in sources:
        values = stated(source.entry, kind)
        if values and isinstance(subject, OperationDraft) and not source.is_for_one_call:
            values = {name: value for name, value in values.items() if _reaches(name, subject)}
        before, result = result, with_stated(result, values)
        for name in values:
            draft.note(prefix + name, source.decision(name), is_replaced(name, before, result))
    return result


def is_replaced(name: str, before: Any, after: Any) -> bool:
    """Whether a setting has lost its value. One that only adds entries never does."""
    kind: type = type(before)
    adds = settings_of(kind)[name].metadata["adds"]
    return not adds and getattr(before, name) != getattr(after, name)


def _reaches(name: str, call: OperationDraft) -> bool:
    steps = settings_of(Operation)[name].metadata["steps"]
    return not steps or ("list" if call.is_list else call.step) in steps
