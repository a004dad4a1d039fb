"""A Pulumi package schema. docs/pulumi.md describes it for users."""

from providergen.emit.pulumi.package import emit

__all__ = ["emit"]
