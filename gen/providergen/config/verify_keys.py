"""The keys for `verify`. docs/verify.md describes them."""

from pydantic import JsonValue

from providergen.config.section import Section


class VerifyOverride(Section):
    """Under an attribute's override."""

    sample: JsonValue = None
    """The value that `verify` creates the resource with."""
    sample_update: JsonValue = None
    """The value that `verify` changes it to."""
