"""Bytes to a Document. The content decides the syntax, never the file's extension."""

import json
import os
import re
from pathlib import Path

import yaml

from providergen import limits
from providergen.document.json_syntax import parse_json
from providergen.document.place import Document
from providergen.document.yaml_syntax import parse_yaml
from providergen.findings import InputError, unusable

_HINTS = {
    rb" *\t": " Indent with spaces, not tabs.",
    b"```": " Remove the Markdown fence.",
    rb"\s*//": " Remove the // comment.",
    rb"[^:]*:\xc2\xa0": " Replace the no-break space with a plain one.",
}


def read(path: str | Path) -> Document:
    return parse(read_bytes(path), str(path))


def read_bytes(path: str | Path, allowance: int = limits.TOTAL_BYTES) -> bytes:
    try:
        with Path(path).open("rb") as stream:
            # Asking for the whole allowance at once would reserve that much memory.
            chunks = [stream.read(min(os.fstat(stream.fileno()).st_size, allowance))]
            size = len(chunks[0])
            while size <= allowance and (chunk := stream.read(1 << 20)):
                chunks.append(chunk)
                size += len(chunk)
    except (OSError, ValueError) as error:
        cause = getattr(error, "strerror", None) or error
        raise unusable("unreadable", f"cannot read this file: {cause}.", str(path)) from error
    if size > allowance:
        raise unusable("limit", limits.too_large(), str(path))
    return b"".join(chunks)


def parse(content: bytes, name: str) -> Document:
    try:
        return parse_json(content, name)
    except ValueError as error:
        meant_as_json = _json_fault(error, name)
    try:
        return parse_yaml(content, name)
    except yaml.reader.ReaderError as error:
        message = f"not readable as text: {error.reason}. Save the file as UTF-8."
        line = content.count(b"\n", 0, error.position) + 1
        raise unusable("syntax", message, name, line) from error
    except yaml.MarkedYAMLError as error:
        if meant_as_json:
            raise meant_as_json from error
        start = (
            f", {error.context} from line {error.context_mark.line + 1}"
            if error.context_mark
            else ""
        )
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        above = content.splitlines()[max(line - 3, 0) : line]
        hint = next(
            (text for slip, text in _HINTS.items() if any(map(re.compile(slip).match, above))), ""
        )
        message = f"not valid YAML: {error.problem}{start}.{hint}"
        raise unusable("syntax", message, name, line) from error


def _json_fault(error: ValueError, name: str) -> InputError | None:
    """None unless the file opens as JSON does."""
    if not isinstance(error, json.JSONDecodeError) or error.doc.lstrip()[:1] != "{":
        return None
    return unusable("syntax", f"not valid JSON: {error.msg}.", name, error.lineno)
