"""The keys that `diff` reads. docs/review.md describes them."""

from providergen.config.section import Section


class ReviewSettings(Section):
    """At the top of the config."""
