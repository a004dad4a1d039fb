"""What a lint rule is, and what it reports."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from inspect import cleandoc

from providergen.document import Place
from providergen.findings import Severity
from providergen.infer.fields import Field
from providergen.lint.inspection import Inspection
from providergen.lint.statements import Statement


@dataclass(frozen=True)
class Problem:
    """One cause. Any text from the spec in `message` and `fix` has been through `quoted`."""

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


Check = Callable[[Inspection], Iterable[Problem]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    title: str
    consequence: str
    explanation: str
    """Markdown, for the rule reference."""
    check: Check


RULES: dict[str, Rule] = {}


def rule(severity: Severity, title: str, consequence: str) -> Callable[[Check], Check]:
    """Registers a rule. The function's name is its id, and the docstring its documentation."""

    def register(check: Check) -> Check:
        name = check.__name__.replace("_", "-")
        RULES[name] = Rule(name, severity, title, consequence, cleandoc(check.__doc__ or ""), check)
        return check

    return register
