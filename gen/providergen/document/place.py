"""A parsed file, and a position in it."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from providergen.findings import Finding, InputError, Severity


@dataclass(eq=False)
class Document:
    name: str
    """The path or URL that messages show."""
    content: bytes
    data: Any
    line_of: Callable[[Sequence[str]], int]
    duplicates: list[tuple[str, int | None]] = field(default_factory=list)
    """Each key that one mapping holds twice, with its line if that is known."""
    relative_name: str = ""
    """The name that generated files show: relative to the spec's entry file, which has none."""
    amended: dict[str, "Place"] = field(default_factory=dict)
    """The pointers that an overlay wrote, and where it did so."""

    @cached_property
    def text(self) -> str:
        return text_of(self.content)

    @property
    def root(self) -> "Place":
        return Place(self, "")


class Place(NamedTuple):
    document: Document
    pointer: str

    def child(self, *keys: str | int) -> "Place":
        return Place(self.document, self.pointer + pointer_to(keys))

    @property
    def value(self) -> Any:
        """What the document has here, or None."""
        return value_at(self.document.data, self.pointer)

    def position(self) -> tuple[str, int]:
        """The file and line of the value, or of the nearest value around it that exists."""
        for pointer, overlay in reversed(self.document.amended.items()):
            if f"{self.pointer}/".startswith(f"{pointer}/"):
                return overlay.position()
        return self.document.name, self.document.line_of(pointer_steps(self.pointer))

    def warning(self, rule: str, message: str) -> Finding:
        file, line = self.position()
        return Finding(rule, Severity.WARNING, message, file=file, line=line)

    def error(self, rule: str, message: str) -> InputError:
        file, line = self.position()
        return InputError(Finding(rule, Severity.ERROR, message, file=file, line=line))


def text_of(content: bytes) -> str:
    return content.decode(json.detect_encoding(content), "replace")


def pointer_to(steps: Iterable[str | int]) -> str:
    pointer = ""
    for step in steps:
        text = f"{step}"
        if "/" in text or "~" in text:
            text = text.replace("~", "~0").replace("/", "~1")
        pointer = f"{pointer}/{text}"
    return pointer


def pointer_steps(pointer: str) -> list[str]:
    steps = pointer.split("/")[1:]
    if "~" not in pointer:
        return steps
    return [step.replace("~1", "/").replace("~0", "~") for step in steps]


def value_at(value: Any, pointer: str) -> Any:
    for step in pointer_steps(pointer):
        if isinstance(value, list) and step.isdecimal():
            value = value[int(step)]
        else:
            value = value.get(step) if isinstance(value, dict) else None
    return value
