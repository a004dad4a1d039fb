"""The keys that `lint` reads. docs/lint.md describes them."""

from providergen.config.section import Section


class LintSettings(Section):
    """At the top of the config."""
