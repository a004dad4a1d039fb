"""A Pulumi package: its schema, its plugin and examples. docs/pulumi.md describes it for users."""

from providergen.emit.pulumi.examples import examples
from providergen.emit.pulumi.module import module_files
from providergen.emit.pulumi.package import schema
from providergen.model import Model

__all__ = ["emit"]


def emit(model: Model) -> dict[str, str]:
    files = {"schema.json": schema(model)}
    # With packages_only there is no engine for a plugin to run.
    if not model.terraform.packages_only and not model.pulumi.schema_only:
        files |= module_files(model) | examples(model)
    return {f"pulumi/{path}": files[path] for path in sorted(files)}
