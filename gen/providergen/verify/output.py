"""An output folder, with the spec's view of each resource in it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from providergen.findings import Finding, Severity, suggestion, unusable
from providergen.model import Model, Resource, load
from providergen.pipeline import Build
from providergen.sandbox import toolchain
from providergen.verify.inputs import inputs_of
from providergen.verify.verified_resource import VerifiedResource


class Output(NamedTuple):
    folder: Path
    model: Model
    built: Build
    """What the spec and config give now."""
    subjects: list[VerifiedResource]


def open_output(
    folder: Path,
    spec: str | None,
    config: str | None,
    overlays: Sequence[str],
    allow_remote_refs: bool,
    names: Sequence[str],
    warn: Callable[[list[Finding]], None],
) -> Output:
    model = _runnable(folder)
    resources = _chosen(model, names)
    toolchain.require("go", "tofu")
    built = inputs_of(model, folder, spec, config, overlays, allow_remote_refs)
    subjects = [_subject(resource, model, built, folder) for resource in resources]
    if built.model.resources != model.resources:
        message = "this is not what the spec and config now generate. It is verified as it is."
        warn([Finding("stale", Severity.WARNING, message, file=str(folder))])
    return Output(folder, model, built, subjects)


def _runnable(folder: Path) -> Model:
    if not (folder / "model.json").is_file():
        message = "there is no model.json here. Name the folder that `providergen generate` wrote."
        raise unusable("usage", message, str(folder))
    model = load(folder / "model.json")
    if model.provider.cloud_control:
        cause = "verify does not speak AWS Cloud Control"
    elif model.terraform.packages_only:
        cause = "with `packages_only` it holds no provider"
    elif not (folder / "terraform" / "main.go").is_file():
        cause = "the terraform target has not been generated"
    elif not model.resources:
        cause = "it has data sources and no resource"
    else:
        return model
    raise unusable("usage", f"there is nothing to run: {cause}.", str(folder))


def _chosen(model: Model, names: Sequence[str]) -> list[Resource]:
    known = {resource.name: resource for resource in model.resources}
    wanted = [n if n in known else n.removeprefix(f"{model.provider.name}_") for n in names]
    for name in wanted:
        if name not in known:
            raise unusable("usage", f'there is no resource "{name}".{suggestion(name, known)}')
    return [resource for name, resource in known.items() if name in wanted or not wanted]


def _subject(resource: Resource, model: Model, built: Build, folder: Path) -> VerifiedResource:
    def calls(described: Resource) -> dict[str, str]:
        return {step: str(op) for step, op in described.operations.items() if op}

    alike = [current.name for current in built.model.resources if calls(current) == calls(resource)]
    choices = [choice for choice in built.choices("resources") if choice.name in alike]
    if not choices:
        message = (
            f"this spec and config do not give {resource.name} the operations that it has here. "
            "Pass those that `generate` was given, or generate again."
        )
        raise unusable("usage", message, str(folder))
    choice = min(choices, key=lambda other: other.name != resource.name)
    reads = {str(op) for op in (resource.operations["read"], resource.listing) if op}
    sources = (source for source in model.data_sources if calls(source).get("read") in reads)
    return VerifiedResource(resource, built.fields(choice), tuple(sources))
