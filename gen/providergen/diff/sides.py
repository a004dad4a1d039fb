"""Opens OLD and NEW: specs, output folders or model.json files, on disk or at a git revision."""

import dataclasses
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen import model as models
from providergen.config import Config
from providergen.diff.change import Site
from providergen.diff.revisions import Revision
from providergen.diff.shared_config import ConfigPart, infer_what_matches
from providergen.document import Place, read, read_bytes
from providergen.findings import Finding, InputError, Severity, unusable
from providergen.infer import Inference
from providergen.infer.fields import Field, fields_by_path
from providergen.infer.opening import open_spec
from providergen.infer.resources import decided_fields
from providergen.infer.selection import SelectedResource
from providergen.model import Model
from providergen.pipeline import warnings_of
from providergen.traffic.store import observing
from providergen.writer import MANIFEST

# A resource that these leave out would otherwise pass for one that the vendor removed.
_UNREADABLE = ("broken-ref", "refused-ref")


@dataclass(frozen=True)
class Side:
    model: Model
    inference: Inference | None = None
    """None for a stored model."""
    unmatched: dict[ConfigPart, Finding | None] = dataclasses.field(default_factory=dict)
    revision: Revision | None = None
    config: Config | None = None
    """That of the inference."""
    _fields: dict[Site, dict[str, Field]] = dataclasses.field(default_factory=dict)

    def choice(self, site: Site) -> SelectedResource | None:
        choices = getattr(self.inference, site.section, ())
        return next((choice for choice in choices if choice.name == site.name), None)

    def field(self, site: Site | None) -> Field | None:
        """The spec's side of a resource or an attribute, if the spec is at hand."""
        if site is None or self.inference is None:
            return None
        owner = site._replace(path="")
        if owner not in self._fields:
            self._fields[owner] = {}
            if choice := self.choice(site):
                root = decided_fields(choice, self.inference.context.quiet())
                self._fields[owner] = fields_by_path(root)
        return self._fields[owner].get(site.path)

    def position(self, place: Place) -> tuple[str, int]:
        file, line = place.position()
        return _as_typed(file, self.revision), line


@dataclass(frozen=True)
class _SideSource:
    location: str
    stored: Model | None
    revision: Revision | None


@contextmanager
def opened(
    old: str,
    new: str,
    config: Config,
    name: str | None,
    allow_remote_refs: bool,
    overlays: tuple[str, ...],
) -> Iterator[tuple[Side, Side, list[Finding]]]:
    """Both sides, and warnings. A spec's files are read lazily, so they last while this is open."""
    with TemporaryDirectory() as first, TemporaryDirectory() as second:
        sources = _source(old, Path(first)), _source(new, Path(second))
        # A stored model may have been generated with --name, which a spec cannot know.
        stored = (source.stored.provider.name for source in sources if source.stored)
        name = name or config.settings.provider.name or next(stored, None)
        before, after = (
            _side(source, config, name, allow_remote_refs, overlays) for source in sources
        )
        warnings = [*_unmatched(before, after), *_unread(before), *_unread(after)]
        if before.model.spec_digest != after.model.spec_digest:
            before = _with_its_spec(before, config, overlays)
        yield before, _with_its_spec(after, config, overlays), warnings


def _source(typed: str, scratch: Path) -> _SideSource:
    if "://" in typed:
        return _SideSource(typed, None, None)
    if os.path.exists(typed) and Path(typed).is_fifo():  # noqa: PTH110 (Path.exists can raise)
        # A side is read twice, and a pipe can be read once.
        (scratch / "piped").write_bytes(read_bytes(typed))
        typed = str(scratch / "piped")
    if os.path.lexists(typed) or not re.match(r"[^:]+:(?![\\/])", typed):
        return _SideSource(typed, _stored(Path(typed)), None)
    revision = Revision(typed, scratch)
    with _in_terms_of(revision):
        path = revision.check_out(everything=False)
        stored = _stored(path)
    if stored is None:
        revision.check_out(everything=True)
    return _SideSource(str(path), stored, revision)


def _stored(path: Path) -> Model | None:
    if os.path.isdir(path):  # noqa: PTH112 (Path.is_dir can raise)
        if (path / "model.json").exists():
            return models.load(path / "model.json")
        if (path / MANIFEST).exists():
            message = "this output folder has no model.json. Generate it with `--target model`."
            raise unusable("model", message, str(path))
        return None
    data = read(path).data
    is_model = isinstance(data, dict) and "format" in data and "provider" in data
    return models.load(path) if is_model else None


def _side(
    source: _SideSource,
    config: Config,
    name: str | None,
    allow_remote_refs: bool,
    overlays: tuple[str, ...],
) -> Side:
    if source.stored:
        return Side(source.stored, revision=source.revision)
    with _in_terms_of(source.revision):
        api = open_spec(source.location, config, overlays, allow_remote_refs)
        done = infer_what_matches(api, config, name)
    return Side(done.inference.model, done.inference, done.unmatched, source.revision, config)


def _with_its_spec(side: Side, config: Config, overlays: tuple[str, ...]) -> Side:
    """A stored model has no schemas or lines. The config's spec has, if the model came from it."""
    spec = config.settings.spec
    if side.inference or not spec or "://" in spec:
        return side
    with suppress(InputError):
        location = config.locate(spec)
        if side.revision:
            location = str(side.revision.version_of(location))
        api = open_spec(location, config, overlays, allow_remote_refs=False)
        inference = infer_what_matches(api, config, side.model.provider.name).inference
        if inference.model.spec_digest == side.model.spec_digest:
            return replace(side, inference=inference, config=config)
    return side


def unobserved(side: Side) -> Side | None:
    """What its spec and config give without the observations, if the spec is at hand."""
    if side.inference is None or side.config is None:
        return None
    if side.inference.context.observations is None:
        return side
    api, config = side.inference.context.graph.api, observing(side.config, None)
    inference = infer_what_matches(api, config, side.model.provider.name).inference
    return replace(side, model=inference.model, inference=inference, _fields={})


def _unmatched(old: Side, new: Side) -> list[Finding]:
    """An error for what matches neither side. A stored model cannot say what matched it."""
    if old.inference and new.inference:
        both = (old.unmatched[p] or new.unmatched[p] for p in old.unmatched if p in new.unmatched)
        if errors := list(filter(None, both)):
            raise InputError(*sorted(errors, key=lambda finding: finding.line or 0))
    # What only NEW lacks will stop `generate`, and its message may name a path that has moved.
    sides = (new,) if old.inference and new.inference else (old, new)
    lone = filter(None, (finding for side in sides for finding in side.unmatched.values()))
    return [replace(finding, severity=Severity.WARNING) for finding in lone]


def _unread(side: Side) -> list[Finding]:
    warnings = warnings_of(side.inference) if side.inference else ()
    return [_with_typed_paths(w, side.revision) for w in warnings if w.rule in _UNREADABLE]


@contextmanager
def _in_terms_of(revision: Revision | None) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(
            *(_with_typed_paths(finding, revision) for finding in error.findings)
        ) from error


def _with_typed_paths(finding: Finding, revision: Revision | None) -> Finding:
    file = finding.file and _as_typed(finding.file, revision)
    return replace(finding, file=file, message=_as_typed(finding.message, revision))


def _as_typed(text: str, revision: Revision | None) -> str:
    return text.replace(f"{revision.folder}{os.sep}", f"{revision.name}:") if revision else text
