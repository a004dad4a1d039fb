"""Opens a spec and hands it to the reader for its dialect."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from providergen import progress
from providergen.findings import Finding, unusable
from providergen.spec import cloudformation, overlay
from providergen.spec.api import Api
from providergen.spec.files import BrokenPart, Files
from providergen.spec.leniency import mapping, text
from providergen.spec.openapi import OpenApi
from providergen.spec.swagger import Swagger


def load(
    location: str, overlays: Iterable[str | Path] = (), allow_remote_refs: bool = False
) -> Api:
    """Reads a file, a URL, or a folder of CloudFormation resource schemas."""
    if os.path.isdir(location):  # noqa: PTH112 (Path.is_dir can raise)
        return _load_folder(Path(location), overlays, allow_remote_refs)
    with progress.doing("Reading the spec"):
        files = Files(location, allow_remote_refs)
    findings = _amend(files, overlays)
    api = _read(files)
    api.findings.extend(findings)
    return api


def _amend(files: Files, overlays: Iterable[str | Path]) -> list[Finding]:
    return [finding for path in overlays for finding in overlay.apply(path, files)]


def _read(files: Files) -> Api:
    entry, root = files.entry, mapping(files.entry.data)
    if cloudformation.is_resource_schema(root):
        return cloudformation.read(files, [entry])
    for key, major, reader in (("openapi", "3", OpenApi), ("swagger", "2", Swagger)):
        if key not in root:
            continue
        if text(root[key]).partition(".")[0] == major:
            return reader(files).read()
        message = (
            f'{key} version "{text(root[key])}" is not one of Swagger 2.0 or OpenAPI 3.0 to 3.2.'
        )
        raise entry.root.child(key).error("not-a-spec", message)
    cause = "it has no `openapi`, `swagger` or `typeName` key at the top"
    if entry.data is None:
        cause = "it is empty"
    elif root.keys() & {"resources", "provider", "spec"}:
        cause += ". If it is a config, pass it with -c"
    raise entry.root.error("not-a-spec", f"not an API spec: {cause}.")


def _load_folder(folder: Path, overlays: Iterable[str | Path], allow_remote_refs: bool) -> Api:
    paths = sorted(
        p for p in folder.glob("[!.]*") if p.suffix.lower() in (".json", ".yaml", ".yml")
    )
    refusal = unusable(
        "not-a-spec",
        "this folder holds no CloudFormation resource schema. For OpenAPI, name the entry file.",
        str(folder),
    )
    files = Files(str(folder), allow_remote_refs, is_folder=True)
    documents, findings = [], []
    for path in paths:
        try:
            document = files.open(quote(path.name), files.entry.root)
        except BrokenPart as broken:
            findings.append(broken.finding("The file is left out."))
            continue
        if cloudformation.is_resource_schema(document.data):
            documents.append(document)
        else:
            message = "not a CloudFormation resource schema, so it is left out."
            findings.append(document.root.warning("not-a-spec", message))
    if not documents:
        raise refusal
    findings += _amend(files, overlays)
    api = cloudformation.read(files, documents)
    api.findings.extend(findings)
    return api
