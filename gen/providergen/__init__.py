"""Terraform and Pulumi schemas from a vendor's API spec. docs/model.md describes this API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from providergen.findings import Finding, InputError
from providergen.version import VERSION as __version__

if TYPE_CHECKING:
    from providergen.pipeline import Build, Generation, build, generate

__all__ = ["Build", "Finding", "Generation", "InputError", "__version__", "build", "generate"]


def __getattr__(name: str) -> Any:
    """The pipeline is imported on first use, so that `--help` does not wait for it."""
    if name in __all__:
        return getattr(import_module("providergen.pipeline"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
