"""Decides the wire settings: from the spec, by registered functions, then by the config."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeVar

from providergen.config.section import Section
from providergen.config.wire_keys import stated, with_stated
from providergen.document import Place
from providergen.infer.fields import Field
from providergen.infer.rules.configured import UNEXPLAINED
from providergen.infer.selection import Choice
from providergen.model import Operation, Reason, Wire
from providergen.model.settings import settings_of
from providergen.spec import Operation as SpecOperation

T = TypeVar("T", Operation, Wire)
F = TypeVar("F", bound=Callable[[Any], "Found | None"])


class Found(NamedTuple):
    value: Any
    why: str
    at: Place


@dataclass(eq=False)
class Wiring:
    """One resource or data source, while its settings are decided."""

    root: Field
    choice: Choice
    identity: list[Field] = field(default_factory=list)
    further_updates: dict[SpecOperation, dict[Field, str]] = field(default_factory=dict)
    """Each with the attributes that it takes, and their keys."""
    filled_in: set[Field] = field(default_factory=set)
    reasons: list[Reason] = field(default_factory=list)

    def entries(self, step: str = "") -> Iterator[tuple[Section, Place]]:
        """The parts of the config that apply, from the whole API's to that of one call."""
        config, entry = self.root.subject.survey.config, self.choice.entry
        yield config.settings.api, config.at("api")
        yield entry, self.choice.at
        if isinstance(call := getattr(entry, {"list": "list_"}.get(step, step), None), Section):
            yield call, self.choice.at.child(step)

    def stated(self, key: str, step: str = "") -> Found | None:
        """The most particular value that the config gives a key."""
        given = [(e, at) for e, at in self.entries(step) if key in e.model_fields_set]
        return next(
            (Found(getattr(e, key), UNEXPLAINED, at.child(key)) for e, at in given[::-1]), None
        )

    def is_taken_elsewhere(self, field: Field) -> bool:
        return any(field.top in taken for taken in self.further_updates.values())

    def note(self, about: str, found: Found, rule: str) -> None:
        strength = "config" if rule == "configured" else "structure"
        file = found.at.document.relative_name
        self.reasons.append(
            Reason(rule, about, "setting", strength, found.why, found.at.pointer, file)
        )


class Call(NamedTuple):
    """One of a resource's operations."""

    wiring: Wiring
    step: str
    """`create`, `read`, `update`, `delete`, `updates`, `list`, `parent_read` or `job_read`."""
    operation: SpecOperation
    is_list: bool


_INFERRERS: dict[type, dict[str, Callable[[Any], Found | None]]] = {Operation: {}, Wire: {}}


def infers(kind: type) -> Callable[[F], F]:
    """Registers a function for the field of its own name. It takes a Call for a field of Operation,
    and a Wiring for one of Wire."""

    def register(function: F) -> F:
        _INFERRERS[kind][function.__name__] = function
        return function

    return register


def decided(usual: T, subject: Call | Wiring) -> T:
    wiring, step = (subject.wiring, subject.step) if isinstance(subject, Call) else (subject, "")
    kind, prefix = type(usual), f"{step}." if step else ""
    inferred = {}
    for name, infer in _INFERRERS[kind].items():
        if (found := infer(subject)) and found.value != getattr(usual, name):
            inferred[name] = found.value
            wiring.note(prefix + name, found, name)
    result = replace(usual, **inferred) if inferred else usual
    for number, (entry, at) in enumerate(wiring.entries(step)):
        values = stated(entry, kind)
        if isinstance(subject, Call) and number < 2:
            values = {name: value for name, value in values.items() if _reaches(name, subject)}
        result = with_stated(result, values)
        for name in values:
            wiring.note(prefix + name, Found(None, UNEXPLAINED, at.child(name)), "configured")
    return result


def _reaches(name: str, call: Call) -> bool:
    steps = settings_of(Operation)[name].metadata["steps"]
    return not steps or ("list" if call.is_list else call.step) in steps
