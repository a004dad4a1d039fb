"""The findings that a team has accepted for now, so that only new ones fail."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from providergen.document import parse, read
from providergen.findings import InputError, unusable
from providergen.lint.finding import LintFinding
from providergen.lint.run import Lint


class _Stored(BaseModel):
    format: Literal[1]
    known: dict[str, dict[str, list[str]]]
    """By rule and pointer, the names of the parts."""


def _entries(finding: LintFinding) -> set[tuple[str, str, str]]:
    """One for each part, so that a new fault in a schema with an old one still counts as new."""
    names = [part.name for part in finding.parts] or [""]
    # A name's position in a list moves with its neighbours, and the part already names it.
    pointer = re.sub(r"(?<=/required)/\d+$", "", finding.pointer)
    return {(finding.rule, pointer, name) for name in names}


def baseline_text(result: Lint) -> str:
    known: dict[str, dict[str, list[str]]] = {}
    for rule, pointer, name in sorted({e for f in result.problems for e in _entries(f)}):
        known.setdefault(rule, {}).setdefault(pointer, []).extend([name] if name else [])
    return json.dumps({"format": 1, "known": known}, indent=2) + "\n"


def without_known(result: Lint, path: str) -> Lint:
    if not Path(path).exists():
        raise unusable("baseline", "there is no such baseline. --update-baseline writes it.", path)
    known = read_baseline(path)
    new = tuple(finding for finding in result.reported if not _entries(finding) <= known)
    return replace(result, reported=new)


def is_baseline(content: bytes) -> bool:
    try:
        _Stored.model_validate(parse(content, "").data)
    except (InputError, ValidationError):
        return False
    return True


def read_baseline(path: str) -> set[tuple[str, str, str]]:
    document = read(path)
    try:
        known = _Stored.model_validate(document.data).known
    except ValidationError as error:
        refusal = "not a lint baseline of format 1. Name another file, or delete this one."
        raise document.root.child(*error.errors()[0]["loc"]).error("baseline", refusal) from error
    return {
        (rule, pointer, name)
        for rule, places in known.items()
        for pointer, names in places.items()
        for name in names or [""]
    }
