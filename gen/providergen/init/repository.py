"""A repository that is ready to release. Only the generated files are ever written twice."""

import os
import shlex
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from providergen import pipeline
from providergen.findings import printable, unusable
from providergen.init.spec_copy import spec_copy
from providergen.init.starter_config import starter_config
from providergen.rendering import templates
from providergen.spec.download import is_url
from providergen.urls import storable
from providergen.writer.single_file import save

CONFIG = "providergen.yaml"
_TEMPLATES = {
    "README.md": "README.md.j2",
    "terraform-registry-manifest.json": "manifest.json.j2",
    ".goreleaser.yml": "goreleaser.yml.j2",
    ".gitattributes": "gitattributes.j2",
    ".gitignore": "gitignore.j2",
    ".github/actions/providergen/action.yml": "install.yml.j2",
    ".github/workflows/check.yml": "check.yml.j2",
    ".github/workflows/regenerate.yml": "regenerate.yml.j2",
    ".github/workflows/release.yml": "release.yml.j2",
}


@dataclass(frozen=True)
class Repository:
    folder: Path
    generation: pipeline.Generation
    kept: list[str]
    """The files that were there already, with other content than ours."""

    def summary(self) -> str:
        model, folder = self.generation.build.model, printable(str(self.folder))
        counts = f"resources: {len(model.resources)}, data sources: {len(model.data_sources)}"
        lines = [f"Wrote {folder} for {model.terraform.address} ({counts})."]
        lines += [f"Kept your {printable(path)}." for path in self.kept]
        readme = printable(str(self.folder / "README.md"))
        steps = "providergen's docs/release.md" if "README.md" in self.kept else readme
        return "\n".join([*lines, f"Next: {steps} has the steps to a first release."])


def write_repository(
    folder: Path,
    spec: str,
    name: str | None,
    namespace: str | None,
    overlays: Sequence[str],
    allow_remote_refs: bool,
) -> Repository:
    # Nothing is written for a spec that yields no provider.
    built = pipeline.build(spec, None, name, overlays=overlays, allow_remote_refs=allow_remote_refs)
    copy = spec_copy(built.api, spec, folder)
    amendments = {
        f"overlays/{number}-{Path(path).name}": Path(path).read_bytes()
        for number, path in enumerate(overlays, start=1)
    }
    account = namespace or built.model.provider.name
    config = starter_config(built._inference, copy.entry, list(amendments), account)
    inputs = copy.files | amendments
    if differing := [path for path in inputs if _differs(folder / path, inputs[path])]:
        message = "another file has this place, so the spec cannot be copied. Move it."
        raise unusable("output", message, str(folder / differing[0]))
    kept = _add(folder, inputs | {CONFIG: config.encode()})
    generation = pipeline.generate(config=folder / CONFIG, allow_remote_refs=allow_remote_refs)
    # A URL with credentials in it is not for a repository, and curl would fetch only one file.
    is_fetchable = is_url(spec) and storable(spec) == spec and len(copy.files) == 1
    values = {
        "model": generation.build.model,
        "spec": copy.entry,
        "url": spec if is_fetchable else None,
        "options": "-c " + CONFIG + " --allow-remote-refs" * allow_remote_refs,
    }
    return Repository(folder, generation, kept + _add(folder, _rendered(values)))


def _rendered(values: Mapping[str, object]) -> dict[str, bytes]:
    # Both GitHub and goreleaser have `{{ }}` for themselves.
    environment = templates(
        "repository",
        keep_trailing_newline=True,
        variable_start_string="[=",
        variable_end_string="=]",
    )
    environment.filters["shell"] = _shell_word
    return {
        path: environment.get_template(template).render(values).encode()
        for path, template in _TEMPLATES.items()
    }


def _shell_word(text: str) -> str:
    """One word on one line of a workflow's script, where GitHub would evaluate `${{`."""
    if text.isprintable() and "${{" not in text:
        return shlex.quote(text)
    return "$'" + "".join(f"\\x{byte:02x}" for byte in os.fsencode(text)) + "'"


def _differs(file: Path, content: bytes) -> bool:
    if not file.is_file():
        return os.path.lexists(file)
    return file.read_bytes().replace(b"\r\n", b"\n") != content.replace(b"\r\n", b"\n")


def _add(folder: Path, files: dict[str, bytes]) -> list[str]:
    """Writes those that are missing. Returns those that the user has another version of."""
    for path, content in files.items():
        if not os.path.lexists(folder / path):
            save(folder / path, content)
    return [path for path, content in files.items() if _differs(folder / path, content)]
