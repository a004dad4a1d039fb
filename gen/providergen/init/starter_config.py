"""A commented config that pins what was discovered."""

import json
import re
from collections.abc import Iterator

from providergen.explain.config_edit import ConfigKeys
from providergen.explain.snippets import key
from providergen.findings import printable
from providergen.init.selection import Selection
from providergen.init.suggestions import suggested_sections
from providergen.model import Operation, Resource
from providergen.pipeline import Build
from providergen.report.layout import config_text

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


def starter_config(built: Build, keys: ConfigKeys, selection: Selection) -> str:
    """`keys` come first, and say where the inputs and the output are."""
    model = built.model
    lines = [config_text(keys, one_line=False).rstrip("\n")]
    keep = _HOW_TO_KEEP_A_RELEASE.format(model="model.json" if "out" in keys else "out/model.json")
    lines += ["", keep, "", _HOW_TO_OVERRIDE]
    sections = {"resources": selection.resources, "data_sources": selection.data_sources}
    for section, found in sections.items():
        if found:
            lines += ["", f"{section}:", *(line for entry in found for line in _entry(entry))]
    lines += left_out(selection)
    lines += suggested_sections(built)
    entries = (*model.resources, *model.data_sources)
    used = {str(operation) for entry in entries for operation in entry.operations.values()}
    if rest := [op for op in built.api.operations if str(op) not in used]:
        lines += ["", "# These operations belong to no resource. To make one a resource's create,"]
        lines += ["# list it above; the other operations are then looked for.", "#"]
        lines += [f"#   {printable(str(operation))}" for operation in rest]
    return "\n".join(lines) + "\n"


def left_out(selection: Selection) -> Iterator[str]:
    if selection.other_resources:
        yield ""
        yield "# No probe has found these working. To add one, put its line under resources."
    for resource, why in selection.other_resources:
        yield f"#  {_one_line(resource, 'create')} # {why}"
    if selection.other_data_sources:
        yield ""
        yield "# More data sources. To add one, put its line under data_sources, without the #."
    for source in selection.other_data_sources:
        yield f"#  {_one_line(source, 'read')}"


def _one_line(entry: Resource, step: str) -> str:
    operation = entry.operations.get(step)
    call = f"{step}: {_operation(operation)}" if operation else ""
    return f"{key(entry.name)}: {{{call}}}"


def _operation(operation: Operation) -> str:
    return f"{{path: {_scalar(operation.path)}, method: {operation.method}}}"


def _entry(resource: Resource) -> Iterator[str]:
    yield f"  {key(resource.name)}:"
    for step, operation in resource.operations.items():
        if operation:
            yield f"    {step}: {_operation(operation)}"
        else:
            yield f"    # No {step} was found."


def _scalar(text: str) -> str:
    """JSON's quoting is YAML's too."""
    is_plain = re.fullmatch(r"[\w./-]*[/.][A-Za-z][\w./-]*", text, re.ASCII)
    return text if is_plain else json.dumps(text, ensure_ascii=not text.isprintable())
