"""What a lint rule is, and what it reports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from inspect import cleandoc
from typing import NamedTuple

from providergen.document import Place
from providergen.findings import Severity
from providergen.infer.fields import Field
from providergen.lint.inspection import Inspection
from providergen.lint.statements import Statement


class Cost(IntEnum):
    """What a finding costs a provider's users, for each attribute that it affects."""

    INCONVENIENCE = 1
    LATE_ERROR = 5
    """A plan passes and its apply fails."""
    WRONG_RESULT = 10
    """A plan is wrong, or a valid configuration is refused."""
    DAMAGE = 50
    """A secret is shown, or an object or a whole resource is lost."""

    def of(self, attributes: int) -> int:
        # What reaches no resource still reaches the users of an SDK.
        return self * (attributes + 1)


class Cause(NamedTuple):
    """A mistake that a spec may repeat. The problems of one rule that share it are one finding."""

    message: str
    """A sentence without its full stop."""
    fix: str


@dataclass(frozen=True, eq=False)
class Correction:
    """A change to what the spec says. With neither `update` nor `without`, the value is removed."""

    at: Place
    reason: str
    update: Mapping[str, object] | None = None
    without: str | None = None
    """An item to take out of the list at this place."""


@dataclass(frozen=True)
class Problem:
    """One place. Any text from the spec in `message` and `fix` has been through `quoted`."""

    at: Place
    subject: str
    """What the spec calls the schema, field or operation."""
    message: str
    fix: str
    affected: Sequence[Field] = ()
    parts: Mapping[str, Place] = field(default_factory=dict)
    """The fields or examples that it is made of, by name."""
    statements: Sequence[Statement] = ()
    """What the fix overlay can write to cure it."""
    cause: Cause | None = None
    corrections: Sequence[Correction] = ()
    proof: Sequence[str] = ()
    """Each experiment on the server that shows it, with its calls."""


Check = Callable[[Inspection], Iterable[Problem]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    cost: Cost
    title: str
    consequence: str
    explanation: str
    """Markdown, for the rule reference."""
    check: Check


RULES: dict[str, Rule] = {}


def rule(severity: Severity, cost: Cost, title: str, consequence: str) -> Callable[[Check], Check]:
    """Registers a rule. The function's name is its id, and the docstring its documentation."""

    def register(check: Check) -> Check:
        name = check.__name__.replace("_", "-")
        explanation = cleandoc(check.__doc__ or "")
        RULES[name] = Rule(name, severity, cost, title, consequence, explanation, check)
        return check

    return register
