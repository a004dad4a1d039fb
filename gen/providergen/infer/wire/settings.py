"""Decides the wire settings: from the spec, by registered functions, then as they are given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from providergen.config.section import Section
from providergen.config.wire_keys import stated, with_stated
from providergen.document import Place
from providergen.infer.fields import Field, Survey
from providergen.infer.rules.configured import UNEXPLAINED
from providergen.infer.selection import Choice
from providergen.infer.wire.learnt import SettingSource, observed_sources
from providergen.model import Operation, Reason, Wire
from providergen.model.settings import settings_of
from providergen.spec import Operation as SpecOperation

T = TypeVar("T", Operation, Wire)
F = TypeVar("F", bound=Callable[[Any], "Decision | None"])


class Decision(NamedTuple):
    value: Any
    why: str
    at: Place


@dataclass(eq=False)
class ResourceDraft:
    """One resource or data source, while its settings are decided."""

    root: Field
    choice: Choice
    identity: list[Field] = field(default_factory=list)
    further_updates: dict[SpecOperation, dict[Field, str]] = field(default_factory=dict)
    """Each with the attributes that it takes, and their keys."""
    filled_in: set[Field] = field(default_factory=set)
    reasons: list[Reason] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._sources = sources_of(self.choice, self.root.subject.survey)

    def sources(self, step: str = "") -> Iterator[SettingSource]:
        """What applies, from the weakest to the config's entry for one call."""
        yield from self._sources
        call = getattr(self.choice.entry, {"list": "list_"}.get(step, step), None)
        if isinstance(call, Section):
            yield _configured(call, self.choice.at.child(step))._replace(is_for_one_call=True)

    def stated(self, key: str, step: str = "") -> Decision | None:
        """The most particular value that the config, or else the observations, give a key."""
        given = [each for each in self.sources(step) if key in each.entry.model_fields_set]
        return _found(given[-1], key) if given else None

    def is_taken_elsewhere(self, field: Field) -> bool:
        return any(field.top in taken for taken in self.further_updates.values())

    def note(self, about: str, found: Decision, rule: str, strength: str = "") -> None:
        strength = strength or ("config" if rule == "configured" else "structure")
        file = found.at.document.relative_name
        self.reasons.append(
            Reason(rule, about, "setting", strength, found.why, found.at.pointer, file)
        )


def sources_of(choice: Choice, survey: Survey) -> list[SettingSource]:
    return [
        *observed_sources(survey, choice.lifecycle),
        _configured(survey.config.settings.api, survey.config.at("api")),
        _configured(choice.entry, choice.at),
    ]


def _configured(entry: Section, at: Place) -> SettingSource:
    return SettingSource(entry, at, "configured", "config", lambda _: UNEXPLAINED)


def _found(source: SettingSource, key: str) -> Decision:
    return Decision(getattr(source.entry, key), source.why(key), source.at.child(key))


class OperationDraft(NamedTuple):
    """One of a resource's operations."""

    draft: ResourceDraft
    step: str
    """One of the four steps, or `updates`, `list`, `parent_read`, `job_read` or `ping`."""
    operation: SpecOperation
    is_list: bool


_INFERRERS: dict[type, dict[str, Callable[[Any], Decision | None]]] = {Operation: {}, Wire: {}}


def infers(kind: type) -> Callable[[F], F]:
    """Registers a function for the field of its own name. It takes an OperationDraft for a field
    of Operation, and a ResourceDraft for one of Wire."""

    def register(function: F) -> F:
        _INFERRERS[kind][function.__name__] = function
        return function

    return register


def decided(usual: T, subject: OperationDraft | ResourceDraft) -> T:
    draft, step = (
        (subject.draft, subject.step) if isinstance(subject, OperationDraft) else (subject, "")
    )
    kind, prefix = type(usual), f"{step}." if step else ""
    inferred = {}
    for name, infer in _INFERRERS[kind].items():
        if (found := infer(subject)) and found.value != getattr(usual, name):
            inferred[name] = found.value
            draft.note(prefix + name, found, name)
    result = replace(usual, **inferred) if inferred else usual
    for source in draft.sources(step):
        values = stated(source.entry, kind)
        if values and isinstance(subject, OperationDraft) and not source.is_for_one_call:
            values = {name: value for name, value in values.items() if _reaches(name, subject)}
        result = with_stated(result, values)
        for name in values:
            draft.note(prefix + name, _found(source, name), source.rule, source.strength)
    return result


def _reaches(name: str, call: OperationDraft) -> bool:
    steps = settings_of(Operation)[name].metadata["steps"]
    return not steps or ("list" if call.is_list else call.step) in steps
