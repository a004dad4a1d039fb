"""What an update by JSON Patch says that it can change."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from providergen.document import Place, dig, pointer_steps
from providergen.naming import fold
from providergen.spec import Body, Encoding, Example, SpecOperation
from providergen.vocabulary.descriptions import (
    BETWEEN_CLAUSES,
    BETWEEN_ITEMS,
    CIRCUMSTANCE,
    SAYS_CHANGEABLE,
    SAYS_FORBIDDEN,
)

# Quoted, a /path, not one word, alone on a line of a list, or in the first cell of a table's row.
_NAME = re.compile(
    r"(?<=[`'\"*])/?\w[\w./-]*(?=[`'\"*])|(?<![\w/:}])/\w[\w/-]*|\b[a-z]+(?:[A-Z]|_[a-z])\w*"
    r"|(?<=[-*] )\w+(?= *(?:\n|$|:| - ))|(?<=\n\| )\w+(?= *\|)"
)

Paths = dict[tuple[str, ...], Place]


class PatchPaths(NamedTuple):
    at: Place
    allowed: Paths
    """From the enum of `path`; empty if the spec does not list them."""
    shown: Paths
    """From the examples of the body, of a step and of its `path`."""
    named: Paths
    """From the descriptions of those and of the operation."""

    @staticmethod
    def of(update: SpecOperation | None) -> "PatchPaths | None":
        request = update.request if update else None
        if update is None or request is None or request.encoding is not Encoding.JSON_PATCH:
            return None
        path = request.patch_step.member("path") if request.patch_step else None
        texts = [(update.summary, update.at), (update.description, update.at)]
        texts += [(request.description, update.at), (request.schema.description, request.schema.at)]
        allowed = {}
        if path:
            allowed = {_steps(str(p)): path.schema.place_of("enum") for p in path.schema.enum}
            texts.append((path.schema.description, path.at))
        shown: Paths = {}
        for pointer, at in shown_pointers(request):
            shown.setdefault(_steps(pointer), at)
        named = {_steps(name): at for text, at in texts for name in _names_in(text)}
        return PatchPaths(request.schema.at, allowed, shown, named)


def shown_pointers(request: Body) -> Iterator[Example]:
    """Each `path` that an example of a patch has."""
    step = request.patch_step
    for value, at in (*request.examples, *(step.examples if step else ())):
        yield from _pointers_in(value, at, request.patch_envelope)
    path = step.member("path") if step else None
    if not path:
        return
    for value, at in path.schema.examples:
        yield Example(str(value), at)


def _pointers_in(example: Any, at: Place, envelope: tuple[str, ...]) -> Iterator[Example]:
    if isinstance(example, str):
        try:
            parsed = json.loads(example)
        except (ValueError, RecursionError):
            return
        inside = _pointers_in(parsed, at, envelope) if not isinstance(parsed, str) else ()
        yield from (Example(found.value, at) for found in inside)
    elif isinstance(example, list):
        for index, step in enumerate(example):
            if isinstance(step, dict):
                yield from _pointers_in(step, at.child(index), ())
    elif isinstance(example, dict) and isinstance(example.get("path"), str):
        yield Example(example["path"], at.child("path"))
    elif envelope:
        yield from _pointers_in(dig(example, envelope), at.child(*envelope), ())


def _names_in(description: str) -> Iterator[str]:
    """A plain word counts only as an item of what can be changed: "Set the tier or the zone"."""
    for clause in BETWEEN_CLAUSES.split(description):
        if SAYS_FORBIDDEN.search(clause):
            continue
        yield from (found[0].replace(".", "/") for found in _NAME.finditer(clause))
        if SAYS_CHANGEABLE.search(clause):
            yield from _items_of(clause)


def _items_of(clause: str) -> list[str]:
    """Less the phrases that only say where or how, such as "in its region"."""
    return BETWEEN_ITEMS.split(SAYS_CHANGEABLE.sub(",", CIRCUMSTANCE.sub("", clause)))


def _steps(pointer: str) -> tuple[str, ...]:
    """Without the positions in lists, which attributes' paths do not have."""
    steps = pointer_steps("/" + pointer.removeprefix("/"))
    return tuple(fold(s) for s in steps if fold(s) and not s.isdecimal() and "{" not in s)


def touching(paths: Paths, wire_path: tuple[str, ...]) -> Place | None:
    """Where a path is given that changes this field: its own, a member's or a holder's."""
    wanted = tuple(map(fold, wire_path))
    found = (at for p, at in paths.items() if p and p[: len(wanted)] == wanted[: len(p)])
    return next(found, None)


def reaching(paths: Paths, wire_path: tuple[str, ...]) -> Place | None:
    """Where a path is given to this very field, or to a member of it."""
    return touching({p: at for p, at in paths.items() if len(p) >= len(wire_path)}, wire_path)
