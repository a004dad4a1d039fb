"""A parsed file, and a position in it."""

import json
from collections.abc import Callable, Sequence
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
        pointer = self.pointer
        for key in keys:
            pointer += "/" + str(key).replace("~", "~0").replace("/", "~1")
        return Place(self.document, pointer)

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


def pointer_steps(pointer: str) -> list[str]:
    return [step.replace("~1", "/").replace("~0", "~") for step in pointer.split("/")[1:]]
