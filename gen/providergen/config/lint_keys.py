"""The keys that `lint` reads."""

from typing import Literal

from providergen.config.section import Section, key


class LintEntry(Section):
    rules: dict[str, Literal["error", "warning", "note", "off"]] = key(
        {}, "The severity of each rule."
    )
    fail_on: Literal["error", "warning", "note", "never"] = key(
        "error", "The lowest severity that makes `lint` exit with status 1."
    )
    baseline: str | None = key(None, "A file of known findings, which are not reported again.")


class LintSettings(Section):
    """At the top of the config."""

    lint: LintEntry = key(LintEntry, "What `lint` reports, and what makes it fail.")
