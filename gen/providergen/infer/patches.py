"""What an update by JSON Patch says that it can change."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from providergen.document import Place, pointer_steps
from providergen.naming import fold
from providergen.spec import Encoding, Operation
from providergen.vocabulary.descriptions import SAYS_FORBIDDEN

_NAME = re.compile(
    r"(?<=[`'\"*])/?\w[\w./-]*(?=[`'\"*])|(?<![\w/:}])/\w[\w/-]*|\b[a-z]+(?:[A-Z]|_[a-z])\w*"
    r"|(?<=[-*] )\w+(?= *(?:\n|$))"
)

Paths = dict[tuple[str, ...], Place]


class PatchPaths(NamedTuple):
    at: Place
    allowed: Paths
    """From the enum of `path`; empty if the spec does not list them."""
    shown: Paths
    """From the operation's examples."""
    named: Paths
    """From its descriptions: each name that is quoted, listed, a /path or not one word."""

    @staticmethod
    def of(update: Operation | None) -> "PatchPaths | None":
        request = update.request if update else None
        if update is None or request is None or request.encoding is not Encoding.JSON_PATCH:
            return None
        step = request.schema.element
        path = step.member("path") if step else None
        allowed = {}
        if path:
            allowed = {_steps(str(p)): path.schema.place_of("enum") for p in path.schema.enum}
        shown: Paths = {}
        for value, at in request.examples:
            for index, change in enumerate(value if isinstance(value, list) else [value]):
                if isinstance(change, dict) and isinstance(change.get("path"), str):
                    shown.setdefault(_steps(change["path"]), at.child(index, "path"))
        for value, at in path.schema.examples if path else ():
            shown.setdefault(_steps(str(value)), at)
        texts = [(update.description, update.at), (request.schema.description, request.schema.at)]
        texts += [(path.schema.description, path.at)] if path else []
        named = {_steps(name): at for text, at in texts for name in _names_in(text)}
        return PatchPaths(request.schema.at, allowed, shown, named)


def _names_in(description: str) -> Iterator[str]:
    for sentence in re.split(r"(?<=[.;])\s|\n\n", description):
        if not SAYS_FORBIDDEN.search(sentence):
            yield from (found[0].replace(".", "/") for found in _NAME.finditer(sentence))


def _steps(pointer: str) -> tuple[str, ...]:
    """Without the positions in lists, which attributes' paths do not have."""
    steps = pointer_steps("/" + pointer.removeprefix("/"))
    return tuple(fold(s) for s in steps if fold(s) and not s.isdecimal() and "{" not in s)


def touching(paths: Paths, wire_path: tuple[str, ...]) -> Place | None:
    """Where a path is given that changes this field: its own, a member's or a holder's."""
    wanted = tuple(map(fold, wire_path))
    found = (at for p, at in paths.items() if p and p[: len(wanted)] == wanted[: len(p)])
    return next(found, None)
