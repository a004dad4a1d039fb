"""One resource's way through the steps, and what went wrong on it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from providergen.findings import Finding
from providergen.observations.verdicts import Step
from providergen.values.samples.nesting import Values
from providergen.verify.verified_resource import VerifiedResource


class StepProblem(NamedTuple):
    attribute: str | None
    message: str
    is_warning: bool = False
    data_source: str | None = None
    """The data source that is at fault, where the resource is not."""
    values: str = ""
    """It goes on from the message, and is never shown for a real server."""


@dataclass(frozen=True)
class Case:
    """The configurations of the create, the update and the removal."""

    subject: VerifiedResource
    label: str
    created: Values
    updated: Values
    reduced: Values
    shows_change: bool
    """Whether a read shows any of what the update changes."""
    is_advisory: bool = False
    """Its values may mean something to the API, so what goes wrong with them is a warning."""


@dataclass(eq=False)
class Trial:
    case: Case
    values: Values = field(default_factory=dict)
    """The configuration that was last applied."""
    passed: list[Step] = field(default_factory=list)
    skipped: dict[Step, str] = field(default_factory=dict)
    """Each with its cause."""
    problems: list[tuple[Step, StepProblem]] = field(default_factory=list)

    @property
    def name(self) -> str:
        return self.case.subject.name

    def note(self, step: Step, problems: list[StepProblem]) -> None:
        self.problems += ((step, problem) for problem in dict.fromkeys(problems))

    def failed_at(self, step: Step) -> bool:
        return any(at is step and not problem.is_warning for at, problem in self.problems)


@dataclass(frozen=True)
class Verification:
    trials: list[Trial]
    endpoint: str | None = None
    """None for the stand-in."""
    findings: list[Finding] = field(default_factory=list)
    """What is no step's: a resource that could not be tried, or an object that is left."""
