"""What a rule can say about a field."""

from enum import IntEnum, StrEnum
from functools import cached_property
from typing import NamedTuple

from providergen.document import Place
from providergen.model import Certainty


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


class Strength(IntEnum):
    FALLBACK = 0
    HINT = 1
    CONVENTION = 2
    WORDING = 3
    RELEASE = 4
    STRUCTURE = 5
    STATED = 6
    TRAFFIC = 7
    CONFIG = 8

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
    """A label for people. No code branches on it."""
    on_change: str | None = None
    """`store` or `refuse`, where a change neither replaces the resource nor goes in its update."""


class Conclusion(NamedTuple):
    evidence: tuple[Evidence, ...]
    """The winner first."""

    @property
    def claim(self) -> Claim:
        return self.evidence[0].claim

    @property
    def strength(self) -> Strength:
        return self.evidence[0].strength

    def overruled_by(self, evidence: Evidence) -> "Conclusion":
        return Conclusion((evidence, *self.evidence))


UNEXPLAINED = "The config says so."
