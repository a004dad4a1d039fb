"""The Terraform target: a Go module on terraform-plugin-framework."""

from providergen.emit.terraform.module import emit

__all__ = ["emit"]
