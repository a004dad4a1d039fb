"""Spec and config to a model, and a model to files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

from providergen import progress, writer
from providergen import spec as specs
from providergen.config import Config, GeneralSettings, load_config
from providergen.document import Document, parse
from providergen.emit import TARGETS, emit
from providergen.findings import Finding, InputError, Severity, suggestion, unusable
from providergen.infer import Inference, infer
from providergen.infer.context import ApiContext
from providergen.infer.fields import Field
from providergen.infer.opening import open_spec
from providergen.infer.resources import decided_fields
from providergen.infer.selection import SelectedResource
from providergen.model import Model, Reason
from providergen.model.sections import TYPE_KINDS
from providergen.observations.records import Observations
from providergen.split import SPLIT_TARGETS, emit_split

Location = str | Path


@dataclass(frozen=True)
class Build:
    model: Model
    warnings: tuple[Finding, ...]
    _inference: Inference = field(repr=False, compare=False)

    # What the other commands need. Unlike `model` and `warnings`, these are not for programs.

    @property
    def api(self) -> specs.Api:
        return self._inference.context.graph.api

    @property
    def config(self) -> Config:
        return self._inference.config

    @property
    def observations(self) -> Observations | None:
        return self._inference.context.observations

    @property
    def released(self) -> Model | None:
        release = self._inference.context.release
        return release.model if release else None

    @property
    def held_back(self) -> int | None:
        """How many decisions stayed only because of the last release. None without `released`."""
        release = self._inference.context.release
        return release.held_back if release else None

    @property
    def documents(self) -> list[Document]:
        """Every file that a reason may cite."""
        return self._inference.documents

    def choices(self, section: str) -> list[SelectedResource]:
        """The operations and config entry behind each type in a section, such as `resources`."""
        choices: list[SelectedResource] = getattr(self._inference, section)
        return choices

    def context(self) -> ApiContext:
        """For inferring again without adding to this build's warnings."""
        return self._inference.context.quiet()

    def fields(self, choice: SelectedResource) -> Field:
        """The root of a resource's fields, with the evidence behind each attribute."""
        return decided_fields(choice, self.context())

    def position(self, reason: Reason) -> tuple[str, int]:
        """The file and line that a reason cites."""
        place = self._inference.place_of(reason)
        assert place
        return place.position()


@dataclass(frozen=True)
class Generation:
    build: Build
    changes: writer.Changes


def build(
    spec: Location | None = None,
    config: Location | None = None,
    name: str | None = None,
    *,
    overlays: Iterable[Location] = (),
    allow_remote_refs: bool = False,
) -> Build:
    """Infers the model. Raises InputError if the input is unusable or yields nothing."""
    built = build_even_if_empty(spec, config, name, overlays, allow_remote_refs)
    if not any(getattr(built.model, section) for section in TYPE_KINDS):
        raise _nothing_found(built.api, built.warnings)
    return built


def build_even_if_empty(
    spec: Location | None,
    config: Location | None,
    name: str | None,
    overlays: Iterable[Location],
    allow_remote_refs: bool,
) -> Build:
    loaded = load_config(config)
    api = open_spec(spec, loaded, overlays, allow_remote_refs)
    inference = infer(api, loaded, name)
    if unmatched := inference.context.unmatched:
        raise InputError(*sorted(unmatched, key=lambda finding: finding.line or 0))
    return Build(inference.model, warnings_of(inference), inference)


def rebuilt(built: Build, text: str, name: str) -> Build:
    """The same spec under the config `text`, as if that were the file `name`."""
    document = parse(text.encode(), name)
    document.relative_name = "config"
    settings = GeneralSettings.model_validate(document.data)
    # The file's folder may not exist yet, and then no path through it can be opened.
    if observations := built.observations:
        absolute = str(Path(observations.document.name).resolve())
        settings = settings.model_copy(update={"observations": absolute})
    released = built.config.settings.released
    if settings.released and released:
        absolute = str(Path(built.config.locate(released)).resolve())
        settings = settings.model_copy(update={"released": absolute})
    inference = infer(built.api, Config(settings, document))
    if inference.context.unmatched:
        raise InputError(*inference.context.unmatched)
    return Build(inference.model, warnings_of(inference), inference)


def generate(
    spec: Location | None = None,
    out: Location | None = None,
    config: Location | None = None,
    name: str | None = None,
    *,
    targets: Iterable[str] = TARGETS,
    overlays: Iterable[Location] = (),
    allow_remote_refs: bool = False,
    check: bool = False,
) -> Generation:
    """Brings the folder `out` up to date or, with `check`, only says what that would change."""
    built = build(spec, config, name, overlays=overlays, allow_remote_refs=allow_remote_refs)
    files = {t: _files(built, t) for t in progress.counting("Generating", tuple(targets))}
    folder = Path(built.config.out if out is None else out)
    with progress.doing("Comparing" if check else "Writing"):
        return Generation(built, (writer.compare if check else writer.write)(folder, files))


def _files(built: Build, target: str) -> dict[str, str]:
    if target in SPLIT_TARGETS:
        return emit_split(built._inference, target)
    if target not in TARGETS:
        known = (*TARGETS, *SPLIT_TARGETS)
        message = f'there is no target "{target}"; the targets are {", ".join(known)}.'
        raise unusable("target", message + suggestion(target, known))
    files = emit(built.model, target)
    if target == "terraform" and built.config.settings.terraform.acceptance_tests:
        from providergen.acceptance.module import acceptance_files
        from providergen.sandbox.plan import Plan

        plan = Plan(built.api, built.config, (), as_generated=built.model.provider.name)
        files |= acceptance_files(plan)
    return files


def warnings_of(inference: Inference) -> tuple[Finding, ...]:
    """One per cause, however many attributes it reaches."""
    api = inference.context.graph.api
    unique: dict[object, Finding] = {}
    for finding in (*_duplicate_keys(api), *api.findings, *inference.context.findings):
        # What a `$ref` lacks is one cause, however many lines refer to it.
        line = None if finding.rule in ("broken-ref", "refused-ref") else finding.line
        unique.setdefault((finding.file, line, finding.message), finding)
    return tuple(unique.values())


def _duplicate_keys(api: specs.Api) -> Iterator[Finding]:
    for document in api.files.documents:
        for key, line in document.duplicates:
            message = f'the key "{key}" appears twice in one mapping; the later value is used.'
            yield Finding("duplicate-key", Severity.WARNING, message, file=document.name, line=line)


def _nothing_found(api: specs.Api, warnings: tuple[Finding, ...]) -> InputError:
    causes = [w for w in warnings if w.rule in ("broken-ref", "refused-ref")]
    if causes:
        return InputError(*(replace(cause, severity=Severity.ERROR) for cause in causes))
    message = (
        "nothing to generate: no operations here create, read or list an object. "
        "`providergen init` shows them, and a config can name a resource's operations."
    )
    return unusable("nothing", message, api.files.entry.name)
