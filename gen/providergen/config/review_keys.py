"""The keys that `diff` reads."""

from typing import Annotated

from pydantic import AfterValidator

from providergen.config.section import Section, key


def _given(reason: str) -> str:
    if not reason.strip():
        raise ValueError("say why this change is acceptable")
    return reason.strip()


class Acceptance(Section):
    change: str = key(..., "The change, as `diff` names it.")
    reason: Annotated[str, AfterValidator(_given)] = key(..., "Why it is acceptable.")


class ReviewSettings(Section):
    """At the top of the config."""

    accept: list[Acceptance] = key([], "Breaking changes that `diff` accepts.")
