"""The keys for what no spec says about a running API. docs/runtime.md describes them."""

from providergen.config.section import Section


class RuntimeOverride(Section):
    """Under an attribute's override."""


class RuntimeResource(Section):
    """Under a resource."""


class RuntimeProvider(Section):
    """Under `provider`."""
