"""The keys for `verify`."""

from pydantic import JsonValue

from providergen.config.section import Section, key


class VerifyOverride(Section):
    """Under an attribute's override."""

    sample: JsonValue = key(None, "The value that `probe` and `verify` create the resource with.")
    sample_update: JsonValue = key(None, "The value that `probe` and `verify` update it to.")
