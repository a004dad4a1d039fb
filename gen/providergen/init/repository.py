"""A repository that is ready to release. Only the generated files are ever written twice."""

import os
import posixpath
import re
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from providergen import pipeline
from providergen.findings import printable, unusable
from providergen.init.inputs import InitInputs
from providergen.init.repository_keys import repository_keys
from providergen.init.spec_copy import spec_copy
from providergen.rendering import templates
from providergen.spec.download import is_url
from providergen.urls import storable
from providergen.writer.single_file import save

CONFIG = "providergen.yaml"
_TEMPLATES = {
    "README.md": "README.md.j2",
    "CHANGELOG.md": "CHANGELOG.md.j2",
    "terraform-registry-manifest.json": "manifest.json.j2",
    ".goreleaser.yml": "goreleaser.yml.j2",
    ".gitattributes": "gitattributes.j2",
    ".gitignore": "gitignore.j2",
    ".github/actions/providergen/action.yml": "install.yml.j2",
    ".github/workflows/check.yml": "check.yml.j2",
    ".github/workflows/regenerate.yml": "regenerate.yml.j2",
    ".github/workflows/release.yml": "release.yml.j2",
}
_FOR_TESTS = {".github/workflows/acceptance.yml": "acceptance.yml.j2"}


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


def write_repository(folder: Path, inputs: InitInputs, namespace: str | None) -> Repository:
    # Nothing is written for a spec that yields no provider.
    built = inputs.build()
    if built.model.terraform.packages_only:
        message = "with `packages_only` there is no provider to release."
        raise built.config.at("terraform", "packages_only").error("config", message)
    spec = inputs.spec_location(built)
    copy = spec_copy(built.api, spec, folder)
    copies = dict(copy.files)

    def place(file: Path, name: str) -> str:
        if file.resolve().is_relative_to(folder.resolve()):
            return file.resolve().relative_to(folder.resolve()).as_posix()
        if file.is_file():
            copies[name] = file.read_bytes()
        return name

    keys = inputs.keys(built, copy.entry, place) | repository_keys(built, namespace)
    config = inputs.config_text(built, keys, for_repository=True)
    if differing := [path for path in copies if _differs(folder / path, copies[path])]:
        message = "another file has this place, so an input cannot be copied. Move it."
        raise unusable("output", message, str(folder / differing[0]))
    if inputs.config and Path(inputs.config).resolve() == (folder / CONFIG).resolve():
        save(folder / CONFIG, config, replaces=lambda _content: True)
    kept = _add(folder, copies | {CONFIG: config.encode()})
    remote = inputs.allow_remote_refs
    generation = pipeline.generate(config=folder / CONFIG, allow_remote_refs=remote)
    # A URL with credentials in it is not for a repository, and curl would fetch only one file.
    is_fetchable = is_url(spec) and storable(spec) == spec and len(copy.files) == 1
    values = _values(generation) | {
        "spec": copy.entry,
        "url": spec if is_fetchable else None,
        "options": "-c " + CONFIG + " --allow-remote-refs" * remote,
    }
    return Repository(folder, generation, kept + _add(folder, _rendered(values)))


def _values(generation: pipeline.Generation) -> dict[str, object]:
    model, changes = generation.build.model, generation.changes
    has_plugin = not model.pulumi.schema_only
    download_url = model.pulumi.package.get("pluginDownloadURL")
    can_verify = bool(model.resources) and not model.provider.cloud_control
    credentials = (name for scheme in model.provider.auth for name in scheme.attributes)
    settings = dict.fromkeys(["endpoint", *credentials])
    # Hooks go beside the files that are named for being generated.
    paths = (*changes.created, *changes.changed, *changes.unchanged)
    runtime = (p for p in paths if p.startswith("terraform/") and not p.endswith("_gen.go"))
    return {
        "model": model,
        "name": model.provider.name,
        "has_plugin": has_plugin,
        "has_tests": generation.build.config.settings.terraform.acceptance_tests,
        "secrets": [
            model.provider.environment[a] for a in settings if a in model.provider.environment
        ],
        "download_url": str(download_url) if has_plugin and download_url else None,
        "can_verify": can_verify,
        "jobs": ["check", "verify"] if can_verify else ["check"],
        "generated_folders": sorted({posixpath.dirname(path) for path in runtime} - {"terraform"}),
    }


def _rendered(values: Mapping[str, object]) -> dict[str, bytes]:
    # Both GitHub and goreleaser have `{{ }}` for themselves.
    environment = templates(
        "repository",
        keep_trailing_newline=True,
        variable_start_string="[=",
        variable_end_string="=]",
    )
    environment.filters["shell"] = _shell_word
    # GitHub keeps this prefix for its own secrets.
    environment.filters["secret"] = lambda name: re.sub("^GITHUB_", "SANDBOX_GITHUB_", name)
    wanted = _TEMPLATES | (_FOR_TESTS if values["has_tests"] else {})
    return {
        path: environment.get_template(template).render(values).encode()
        for path, template in wanted.items()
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
