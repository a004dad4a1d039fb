"""What a rule can say about a field, and how what they all say is weighed."""

from collections.abc import Callable
from enum import IntEnum, StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from providergen.document import Place
from providergen.model import Certainty

if TYPE_CHECKING:
    from providergen.infer.fields import Field


class Claim(StrEnum):
    USER_SETS = "user_sets"
    SERVER_SETS = "server_sets"
    OPTIONAL = "optional"
    REQUIRED = "required"
    SERVER_LEAVES = "server_leaves"
    SERVER_FILLS = "server_fills"
    UPDATES = "updates"
    REPLACES = "replaces"
    SECRET = "secret"
    PLAIN = "plain"


class Question(StrEnum):
    SETTER = "Who sets it?"
    NEED = "Must the user set it?"
    FILL = "Does the server fill it in?"
    CHANGE = "Can an update change it?"
    SECRECY = "Is it a secret?"

    @cached_property
    def about(self) -> str:
        return {Question.CHANGE: "replace", Question.SECRECY: "sensitive"}.get(self, "flag")


# Being wrong this way costs the user least, so these win a tie.
_CHEAP = frozenset(
    {Claim.USER_SETS, Claim.OPTIONAL, Claim.SERVER_LEAVES, Claim.UPDATES, Claim.SECRET}
)


class Strength(IntEnum):
    FALLBACK = 0
    HINT = 1
    CONVENTION = 2
    WORDING = 3
    STRUCTURE = 4
    STATED = 5
    TRAFFIC = 6
    CONFIG = 7

    @cached_property
    def certainty(self) -> Certainty:
        if self in (Strength.STATED, Strength.CONFIG):
            return Certainty.STATED
        return Certainty.GUESSED if self <= Strength.HINT else Certainty.INFERRED


class Evidence(NamedTuple):
    claim: Claim
    strength: Strength
    at: Place
    message: str
    rule: str = ""


Rule = Callable[["Field"], Evidence | None]
RULES: dict[Question, list[Rule]] = {question: [] for question in Question}


def rule(question: Question) -> Callable[[Rule], Rule]:
    """Registers a rule. Its name and docstring are its entry in docs/rules.md."""

    def register(function: Rule) -> Rule:
        RULES[question].append(function)
        return function

    return register


class Answer(NamedTuple):
    evidence: tuple[Evidence, ...]
    """The winner first."""

    @property
    def claim(self) -> Claim:
        return self.evidence[0].claim

    @property
    def strength(self) -> Strength:
        return self.evidence[0].strength

    def overruled_by(self, evidence: Evidence) -> "Answer":
        return Answer((evidence, *self.evidence))


def ask(question: Question, field: "Field") -> Answer | None:
    """The strongest evidence decides. A fallback is heard only if nothing else speaks."""
    said = [Evidence(*e[:4], r.__name__) for r in RULES[question] if (e := r(field))]
    if len(said) < 2:
        return Answer((said[0],)) if said else None
    said = [evidence for evidence in said if evidence.strength] or said
    said.sort(
        key=lambda evidence: (-evidence.strength, evidence.claim not in _CHEAP, evidence.rule)
    )
    return Answer(tuple(said))
