"""Every case of every resource, each round against a stand-in of its own."""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen import progress
from providergen.spec import SpecOperation
from providergen.traffic.conformance import Conformance
from providergen.verify.cycle import Cycle
from providergen.verify.output import Output
from providergen.verify.programs import install
from providergen.verify.stand_in.api import StandIn
from providergen.verify.stand_in.cases import cases_of
from providergen.verify.stand_in.server import environment_for, serving, settings_for
from providergen.verify.trials import Trial
from providergen.verify.verified_resource import VerifiedResource
from providergen.verify.workspace import Workspace


def against_stand_in(output: Output) -> list[Trial]:
    conformance, provider = Conformance(output.built.api), output.model.provider
    rounds = list(_rounds(output.subjects))
    with TemporaryDirectory(prefix="providergen-") as temporary:
        home = Path(temporary)
        with progress.doing("Building the provider"):
            installed = install(output.model, output.folder / "terraform", home)

        def run(number: int) -> None:
            api = StandIn([trial.case.subject for trial in rounds[number]], conformance)
            with serving(api, provider.auth) as url:
                reach = settings_for(provider, url), environment_for(provider, url)
                workspace = Workspace(installed, home / f"round{number}", *reach)
                Cycle(rounds[number], workspace, api).run()

        with (
            progress.doing("Running OpenTofu against the stand-in API"),
            ThreadPoolExecutor(max(os.cpu_count() or 0, 3)) as pool,
        ):
            list(pool.map(run, range(len(rounds))))
    return sorted((trial for trials in rounds for trial in trials), key=lambda trial: trial.name)


def _rounds(subjects: list[VerifiedResource]) -> Iterator[list[Trial]]:
    """A round has one case of each resource, so that no names clash. Resources that share an
    operation could be taken for each other, and go in different rounds."""
    groups: list[list[VerifiedResource]] = []
    for subject in subjects:
        mine = _operations(subject)
        free = (g for g in groups if all(mine.isdisjoint(_operations(other)) for other in g))
        group = next(free, None)
        if group is None:
            group = []
            groups.append(group)
        group.append(subject)
    for group in groups:
        for cases in zip_longest(*map(cases_of, group)):
            yield [Trial(case) for case in cases if case]


def _operations(subject: VerifiedResource) -> set[SpecOperation]:
    return {use.operation for use in subject.uses if use.step != "job"}
