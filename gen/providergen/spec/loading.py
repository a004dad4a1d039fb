"""Opens a spec and hands it to the reader for its dialect."""

import os
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from providergen import progress
from providergen.document import Document
from providergen.findings import Finding, InputError, unusable
from providergen.spec import archive, cloudformation, overlay
from providergen.spec.api import Api
from providergen.spec.files import BrokenPart, Files
from providergen.spec.leniency import mapping, text
from providergen.spec.openapi import OpenApi
from providergen.spec.swagger import Swagger


def load(
    location: str, overlays: Iterable[str | Path] = (), allow_remote_refs: bool = False
) -> Api:
    """Reads a file, a URL, or a folder or a zip of CloudFormation resource schemas."""
    if os.path.isdir(location):  # noqa: PTH112 (Path.is_dir can raise)
        return _load_folder(Path(location), overlays, allow_remote_refs)
    with progress.doing("Reading the spec"):
        files = Files(location, allow_remote_refs)
    if files.archived is not None:
        return _load_archive(files, overlays)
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
    files = Files(str(folder), allow_remote_refs, is_folder=True)
    documents, findings = [], []
    for path in sorted(p for p in folder.glob("[!.]*") if p.suffix.lower() in archive.SUFFIXES):
        try:
            documents.append(files.open(quote(path.name), files.entry.root))
        except BrokenPart as broken:
            findings.append(broken.finding("The file is left out."))
    return _read_schemas(files, documents, findings, overlays)


def _load_archive(files: Files, overlays: Iterable[str | Path]) -> Api:
    documents, findings = [], []
    for path in files.archived or ():
        try:
            documents.append(files.open_archived(path))
        except InputError as error:
            message = f"{error} The file is left out."
            findings.append(files.entry.root.warning("not-a-spec", message))
    return _read_schemas(files, documents, findings, overlays)


def _read_schemas(
    files: Files, documents: list[Document], findings: list[Finding], overlays: Iterable[str | Path]
) -> Api:
    schemas = []
    for document in documents:
        if cloudformation.is_resource_schema(document.data):
            schemas.append(document)
        else:
            message = "not a CloudFormation resource schema, so it is left out."
            findings.append(document.root.warning("not-a-spec", message))
    if not schemas:
        kind = "folder" if files.archived is None else "zip file"
        message = f"this {kind} holds no CloudFormation resource schema. "
        raise unusable(
            "not-a-spec", message + "For OpenAPI, name the entry file.", files.entry.name
        )
    findings += _amend(files, overlays)
    api = cloudformation.read(files, schemas)
    api.findings.extend(findings)
    return api
