"""The keys that `lint` reads. docs/lint.md describes them."""

from typing import Literal

from pydantic import Field

from providergen.config.section import Section


class LintEntry(Section):
    rules: dict[str, Literal["error", "warning", "note", "off"]] = {}
    fail_on: Literal["error", "warning", "note", "never"] = "error"
    baseline: str | None = None


class LintSettings(Section):
    """At the top of the config."""

    lint: LintEntry = Field(default_factory=LintEntry)
