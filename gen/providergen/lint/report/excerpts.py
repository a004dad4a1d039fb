"""The lines of a spec around a finding."""

import json
import re
from collections.abc import Callable
from itertools import chain
from textwrap import dedent
from typing import NamedTuple

from providergen.document import Document, pointer_steps
from providergen.findings import printable
from providergen.lint import LintFinding
from providergen.lint.rule import Problem
from providergen.spec.leniency import mapping, sequence

_BEFORE, _AFTER, _PARTS, _WIDEST = 1, 3, 4, 160


class ExcerptLine(NamedTuple):
    number: int | None
    text: str
    is_cited: bool = False


def excerpts_of(
    finding: LintFinding, problem: Problem, lines_of: Callable[[str], list[str]]
) -> list[tuple[str, list[ExcerptLine]]]:
    """For each file, the finding's line and those of its first parts."""
    cited = {finding.file or "": [finding.line or 1]}
    for part in finding.parts[:_PARTS]:
        cited.setdefault(part.file, []).append(part.line)
    found = [(file, _around(lines_of(file), numbers)) for file, numbers in cited.items()]
    return [place for place in found if place[1]] or [(finding.pointer, _parsed(problem))]


def source_lines(documents: list[Document], file: str) -> list[str]:
    """Of a file of the spec, or of an overlay that amended one."""
    overlays = (at.document for document in documents for at in document.amended.values())
    text = next((found.text for found in chain(documents, overlays) if found.name == file), "")
    return re.split(r"\r\n?|\n", text.rstrip())


def _around(lines: list[str], cited: list[int]) -> list[ExcerptLine]:
    if len(lines) < 2:
        return []
    near = {n for place in cited for n in range(place - _BEFORE, place + _AFTER + 1)}
    numbers = sorted(n for n in near if 0 < n <= len(lines))
    texts = dedent("\n".join(printable(lines[n - 1][: 2 * _WIDEST].expandtabs(2)) for n in numbers))
    shown: list[ExcerptLine] = []
    for number, text in zip(numbers, texts.split("\n"), strict=False):
        shown += [ExcerptLine(None, "⋯")] if shown and number - 1 not in near else []
        shown.append(ExcerptLine(number, _cut(text), number in cited))
    return shown


def _parsed(problem: Problem) -> list[ExcerptLine]:
    """For a spec that is all on one line."""
    value, steps = problem.at.document.data, list[str]()
    for step in pointer_steps(problem.at.pointer):
        members = {str(i): item for i, item in enumerate(sequence(value))} or mapping(value)
        if step not in members:
            break
        value = members[step]
        steps.append(step)
    shown = {steps[-1]: value} if steps else value
    lines = json.dumps(shown, indent=2, ensure_ascii=False).split("\n")
    return [ExcerptLine(None, _cut(printable(text))) for text in lines[: 4 * _AFTER]]


def _cut(text: str) -> str:
    return text if len(text) <= _WIDEST else f"{text[:_WIDEST]}…"
