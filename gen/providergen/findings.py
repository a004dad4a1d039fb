"""What providergen has to tell its user about an input."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from enum import StrEnum

from providergen.urls import shown


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True)
class Finding:
    rule: str
    severity: Severity
    message: str
    resource: str | None = None
    attribute: str | None = None
    file: str | None = None
    line: int | None = None
    details: Mapping[str, object] = field(default_factory=dict, compare=False)
    """What one command's `--format json` has besides."""

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.file, self.line) if part)
        subject = ".".join(part for part in (self.resource, self.attribute) if part)
        return printable(": ".join(part for part in (place, subject, self.message) if part))


class InputError(Exception):
    """The input or the call is unusable. `findings` says where and why."""

    def __init__(self, *findings: Finding) -> None:
        super().__init__(*findings)
        self.findings = findings

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def unusable(
    rule: str, message: str, file: str | None = None, line: int | None = None
) -> InputError:
    return InputError(Finding(rule, Severity.ERROR, message, file=file and shown(file), line=line))


def suggestion(typed: str, known: Iterable[str]) -> str:
    """A sentence that names the nearest match, to end a message with; empty if none is near."""
    nearest = get_close_matches(typed, sorted(known), n=1, cutoff=0.55)
    return f' Did you mean "{nearest[0]}"?' if nearest else ""


def printable(text: str) -> str:
    """One line in which a spec's control characters cannot drive the terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
