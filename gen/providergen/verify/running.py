"""An output folder to the trials of its resources."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen import progress
from providergen.findings import Finding, Severity, suggestion, unusable
from providergen.model import Model, Resource, load
from providergen.pipeline import Build
from providergen.traffic.conformance import Conformance
from providergen.verify.cases import Case, cases_of
from providergen.verify.cycle import Cycle, Trial
from providergen.verify.inputs import inputs_of
from providergen.verify.programs import install, require_programs
from providergen.verify.server import serving
from providergen.verify.stand_in import StandIn
from providergen.verify.subjects import Subject
from providergen.verify.workspace import Workspace


def verify(
    folder: Path,
    spec: str | None,
    config: str | None,
    overlays: Sequence[str],
    allow_remote_refs: bool,
    names: Sequence[str],
    warn: Callable[[list[Finding]], None],
) -> list[Trial]:
    model = _runnable(folder)
    resources = _chosen(model, names)
    require_programs()
    built = inputs_of(model, folder, spec, config, overlays, allow_remote_refs)
    subjects = [_subject(resource, built, folder) for resource in resources]
    if built.model.resources != model.resources:
        message = "this is not what the spec and config now generate. It is verified as it is."
        warn([Finding("stale", Severity.WARNING, message, file=str(folder))])
    conformance = Conformance(built.api)
    rounds = list(_rounds(subjects))
    with TemporaryDirectory(prefix="providergen-") as temporary:
        home = Path(temporary)
        with progress.doing("Building the provider"):
            installed = install(model, folder / "terraform", home)

        def run(number: int) -> list[Trial]:
            api = StandIn([case.subject for case in rounds[number]], conformance)
            with serving(api) as url:
                workspace = Workspace(installed, home / f"round{number}", url)
                return Cycle(rounds[number], workspace, api).run()

        with (
            progress.doing("Running OpenTofu against the stand-in API"),
            ThreadPoolExecutor(max(os.cpu_count() or 0, 3)) as pool,
        ):
            trials = [trial for found in pool.map(run, range(len(rounds))) for trial in found]
    return sorted(trials, key=lambda trial: trial.case.subject.name)


def _runnable(folder: Path) -> Model:
    if not (folder / "model.json").is_file():
        message = "there is no model.json here. Name the folder that `providergen generate` wrote."
        raise unusable("usage", message, str(folder))
    model = load(folder / "model.json")
    if model.provider.schemas_only:
        cause = "its spec describes schemas and no HTTP API"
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


def _subject(resource: Resource, built: Build, folder: Path) -> Subject:
    def calls(each: Resource) -> dict[str, tuple[str, str]]:
        return {step: (op.method, op.path) for step, op in each.operations.items() if op}

    alike = [each.name for each in built.model.resources if calls(each) == calls(resource)]
    choices = [choice for choice in built.choices("resources") if choice.name in alike]
    if not choices:
        message = (
            f"this spec and config do not give {resource.name} the operations that it has here. "
            "Pass those that `generate` was given, or generate again."
        )
        raise unusable("usage", message, str(folder))
    choice = min(choices, key=lambda each: each.name != resource.name)
    return Subject(resource, built.fields(choice))


def _rounds(subjects: list[Subject]) -> Iterator[list[Case]]:
    """A round has a stand-in of its own and one case of each resource, so that no names clash.
    Resources that share an operation could be taken for each other, and go in different rounds."""
    groups: list[list[Subject]] = []
    for subject in subjects:
        mine = set(subject.lifecycle.operations.values())
        free = (
            g for g in groups if all(mine.isdisjoint(s.lifecycle.operations.values()) for s in g)
        )
        if (group := next(free, None)) is None:
            groups.append(group := [])
        group.append(subject)
    for group in groups:
        for cases in zip_longest(*map(cases_of, group)):
            yield [case for case in cases if case]
