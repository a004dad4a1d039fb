"""A commented config that pins what was discovered."""

import json
import re
from collections.abc import Iterator

from providergen.explain.snippets import key
from providergen.findings import printable
from providergen.infer import Inference
from providergen.model import Resource

_HOW_TO_KEEP_A_RELEASE = """\
# When you release, copy {model} to released.json and turn this on. Names and flags
# then stay as they are, until the spec or this config says otherwise.
# released: released.json"""
_HOW_TO_OVERRIDE = """\
# Only what is listed here is generated, so a new spec cannot add or rename a resource.
# Rename or delete entries freely. `discover: true` would add whatever else is found.
# `providergen explain -c FILE RESOURCE.ATTRIBUTE` prints the lines that change a decision:
#
#     schema:
#       ignores: [an_attribute]
#       attributes:
#         overrides:
#           an_object.its_member: {flag: required, reason: Why.}"""


def starter_config(
    inference: Inference, spec: str, overlays: list[str], namespace: str | None = None
) -> str:
    """With a `namespace`, it is the config of a repository."""
    model = inference.model
    lines = [f"spec: {_scalar(spec)}"]
    if overlays:
        lines.append(f"overlays: [{', '.join(map(_scalar, overlays))}]")
    lines += ["provider:", f"  name: {key(model.provider.name)}"]
    if namespace:
        lines += _of_repository(namespace, model.provider.name)
    keep = _HOW_TO_KEEP_A_RELEASE.format(model="model.json" if namespace else "out/model.json")
    lines += ["", keep, "", _HOW_TO_OVERRIDE]
    for section, found in (("resources", model.resources), ("data_sources", model.data_sources)):
        if found:
            lines += ["", f"{section}:", *(line for entry in found for line in _entry(entry))]
    used = {
        f"{operation.method} {operation.path}"
        for entry in (*model.resources, *model.data_sources)
        for operation in entry.operations.values()
        if operation
    }
    if rest := [op for op in inference.survey.graph.api.operations if str(op) not in used]:
        lines += ["", "# These operations belong to no resource. To make one a resource's create,"]
        lines += ["# list it above; the other operations are then looked for.", "#"]
        lines += [f"#   {printable(str(operation))}" for operation in rest]
    return "\n".join(lines) + "\n"


def _of_repository(namespace: str, name: str) -> list[str]:
    return [
        "out: .",
        "terraform:",
        f"  address: registry.terraform.io/{namespace.lower()}/{name}",
        f"  import_path: github.com/{namespace}/terraform-provider-{name}/terraform",
        "  docs_at_root: true",
    ]


def _entry(resource: Resource) -> Iterator[str]:
    yield f"  {key(resource.name)}:"
    for step, operation in resource.operations.items():
        if operation:
            yield f"    {step}: {{path: {_scalar(operation.path)}, method: {operation.method}}}"
        else:
            yield f"    # No {step} was found."


def _scalar(text: str) -> str:
    """JSON's quoting is YAML's too."""
    is_plain = re.fullmatch(r"[\w./-]*[/.][A-Za-z][\w./-]*", text, re.ASCII)
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
