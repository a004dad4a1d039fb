"""The structure of a path."""

import re
from dataclasses import dataclass
from functools import cache

from providergen.naming import singular, snake, words

Template = tuple[str, ...]
ANY = "{}"

_PARAMETER = re.compile(r"\{([^{}]+)\}")
_FORMAT_SUFFIX = re.compile(r"\.(json|\{format\})$")
_PREFIX = re.compile(r"api|rest|v?[0-9][0-9.-]*((alpha|beta)[0-9]*)?", re.IGNORECASE)
_CREATE_VERBS = frozenset({"create", "new", "add"})
_ACTIONS = frozenset(
    {"action", "batch", "bulk", "cancel", "count", "execute", "find", "invoke", "login", "lookup"}
    | {"query", "restart", "search", "start", "stop", "test", "validate", "validation", "verify"}
)


@dataclass(frozen=True)
class Route:
    template: Template
    """The segments, with the names of parameters left out: they differ between operations."""
    parameters: tuple[tuple[str, int], ...]
    """Each parameter with the index of its segment."""

    @staticmethod
    @cache
    def of(path: str) -> "Route":
        segments = [s for s in _FORMAT_SUFFIX.sub("", path.rstrip("/")).split("/") if s]
        return Route(
            tuple(_PARAMETER.sub(ANY, segment) for segment in segments),
            tuple((name, i) for i, s in enumerate(segments) for name in _PARAMETER.findall(s)),
        )

    @property
    def is_item(self) -> bool:
        return self.template[-1:] == (ANY,)

    @property
    def collection(self) -> Template:
        """The template without a closing verb, as in `/widgets/create`."""
        ends_in_verb = len(self.template) > 1 and self.template[-1] in _CREATE_VERBS
        return self.template[:-1] if ends_in_verb else self.template

    @property
    def nouns(self) -> list[tuple[str, int]]:
        """The literal segments that name something, in snake case, each with its index."""
        literal = [(s, i) for i, s in enumerate(self.collection) if ANY not in s and words(s)]
        return [(snake(s), i) for s, i in literal if not _PREFIX.fullmatch(s)]

    @property
    def noun(self) -> str:
        return singular(self.nouns[-1][0]) if self.nouns else "item"

    @property
    def is_action(self) -> bool:
        last = self.template[-1] if self.template else ""
        if re.search(r"(?<!:):[a-z]|\?", last):
            return True
        parts = self.noun.split("_")
        return parts[-1] in _ACTIONS or parts[0] in ("batch", "bulk", "search", "validate")

    def owner_of(self, index: int) -> str | None:
        """The noun just before a segment: `/projects/{id}` gives project."""
        return next((singular(noun) for noun, at in self.nouns if at == index - 1), None)
