"""The keys that `diff` reads. docs/review.md describes them."""

from typing import Annotated

from pydantic import AfterValidator

from providergen.config.section import Section


def _given(reason: str) -> str:
    if not reason.strip():
        raise ValueError("say why this change is acceptable")
    return reason.strip()


class Acceptance(Section):
    change: str
    reason: Annotated[str, AfterValidator(_given)]


class ReviewSettings(Section):
    """At the top of the config."""

    accept: list[Acceptance] = []
