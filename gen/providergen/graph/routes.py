"""The structure of a path."""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from providergen.naming import ID_WORDS, fold, singular, snake, words

Template = tuple[str, ...]
ANY = "{}"

_PARAMETER = re.compile(r"\{([^{}]+)\}")
_FORMAT_SUFFIX = re.compile(r"\.(json|\{format\})$")
_VERSION = re.compile(r"v?[0-9][0-9.-]*((alpha|beta)[0-9]*)?", re.IGNORECASE)
_PREFIXES = ("api", "rest")
_LOOKUP_KEY = re.compile(f"(by)?({'|'.join(ID_WORDS)}|name|slug)")
_STEP_OF_VERB = {
    **dict.fromkeys(("add", "create", "new"), "create"),
    **dict.fromkeys(("get", "show"), "read"),
    **dict.fromkeys(("edit", "modify", "update"), "update"),
    **dict.fromkeys(("delete", "destroy", "remove"), "delete"),
}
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
    step: str | None = None
    """What a verb in the path says, as in `/widgets/{id}/delete`. The template leaves it out."""

    @staticmethod
    @cache
    def of(path: str) -> "Route":
        segments = [s for s in _FORMAT_SUFFIX.sub("", path.rstrip("/")).split("/") if s]
        step = None
        at = -2 if segments and _PARAMETER.fullmatch(segments[-1]) else -1
        if len(segments) > -at and segments[at] in _STEP_OF_VERB:
            step = _STEP_OF_VERB[segments.pop(at)]
        return Route(
            tuple(_PARAMETER.sub(ANY, segment) for segment in segments),
            tuple((name, i) for i, s in enumerate(segments) for name in _PARAMETER.findall(s)),
            step,
        )

    @property
    def is_item(self) -> bool:
        return self.template[-1:] == (ANY,)

    @property
    def collection(self) -> Template:
        return self.template[:-1] if self.is_item else self.template

    @cached_property
    def nouns(self) -> list[tuple[str, int]]:
        """The literal segments that name something, in snake case, each with its index."""
        return [
            (snake(segment), index)
            for index, segment in enumerate(self.template)
            if ANY not in segment and words(segment) and not self._is_filler(index)
        ]

    def _is_filler(self, index: int) -> bool:
        """A version, `/api`, or the `uid` of `/widgets/uid/{uid}`."""
        segment = self.template[index]
        if _VERSION.fullmatch(segment) or segment.lower() in _PREFIXES:
            return True
        before_value = index > 0 and self.template[index + 1 : index + 2] == (ANY,)
        return before_value and bool(_LOOKUP_KEY.fullmatch(fold(segment)))

    @cached_property
    def outline(self) -> Template:
        """What stays the same across versions, and between `/widgets` and `/widget`."""
        return tuple(
            segment if ANY in segment else fold(singular(snake(segment)))
            for index, segment in enumerate(self.template)
            if not self._is_filler(index)
        )

    @property
    def version(self) -> str:
        return next(filter(_VERSION.fullmatch, self.template), "")

    @property
    def noun(self) -> str:
        return singular(self.nouns[-1][0]) if self.nouns else "item"

    @property
    def is_action(self) -> bool:
        last = self.template[-1] if self.template else ""
        if re.search(r"(?<!:):[a-z]|\?", last) or self.step in ("update", "delete"):
            return True
        parts = self.noun.split("_")
        return parts[-1] in _ACTIONS or parts[0] in ("batch", "bulk", "search", "validate")

    def owner_of(self, index: int) -> str | None:
        """The noun just before a segment: `/projects/{id}` gives project."""
        return next((singular(noun) for noun, at in self.nouns if at == index - 1), None)
