"""The structure of a path."""

import re
from dataclasses import dataclass
from functools import cache

from providergen.caching import cached_property
from providergen.naming import ID_WORDS, fold, singular, snake, words
from providergen.spec import PATH_PARAMETER
from providergen.vocabulary.identifiers import LOOKUP_SEGMENT
from providergen.vocabulary.paths import API_PREFIXES
from providergen.vocabulary.verbs import ACTION_PREFIXES, ACTION_WORDS, QUERY_VERBS, STEP_OF_VERB

Template = tuple[str, ...]
ANY = "{}"

_FRAGMENT = re.compile(r"#([^/#]+)$")
_FORMAT_SUFFIX = re.compile(r"\.(json|\{format\})$")
_VERSION = re.compile(r"v?[0-9][0-9.-]*((alpha|beta)[0-9]*)?", re.IGNORECASE)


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
        fragment = _FRAGMENT.search(path)
        path, variant = (path[: fragment.start()], fragment[1]) if fragment else (path, "")
        segments = [s for s in _FORMAT_SUFFIX.sub("", path.rstrip("/")).split("/") if s]
        step = None
        at = -2 if segments and PATH_PARAMETER.fullmatch(segments[-1]) else -1
        if len(segments) > -at and segments[at] in STEP_OF_VERB:
            step = STEP_OF_VERB[segments.pop(at)]
        item, _, verb = segments[-1].rpartition(":") if segments else ("", "", "")
        if PATH_PARAMETER.fullmatch(item) and STEP_OF_VERB.get(verb) in ("update", "delete"):
            segments[-1], step = item, STEP_OF_VERB[verb]
        if variant:
            # Before the last noun, the parents' paths stay as they are and its own are set apart.
            literals = [
                i for i, segment in enumerate(segments) if not PATH_PARAMETER.search(segment)
            ]
            segments.insert(max(literals, default=0), f"#{variant}")
        return Route(
            tuple(PATH_PARAMETER.sub(ANY, segment) for segment in segments),
            tuple((name, i) for i, s in enumerate(segments) for name in PATH_PARAMETER.findall(s)),
            step,
        )

    @staticmethod
    @cache
    def at(template: Template) -> "Route":
        """One whose parameters have no names."""
        return Route(template, ())

    @cached_property
    def is_item(self) -> bool:
        return self.template[-1:] == (ANY,)

    @property
    def collection(self) -> Template:
        return self.template[:-1] if self.is_item else self.template

    @property
    def above(self) -> Template:
        """`/disks/{id}` for `/disks/{id}/resize`, and for `/disks/{id}:resize` too."""
        is_custom_method = bool(self.template) and self.template[-1].startswith(f"{ANY}:")
        return (*self.template[:-1], ANY) if is_custom_method else self.template[:-1]

    @cached_property
    def nouns(self) -> list[tuple[str, int]]:
        """The literal segments that name something, in snake case, each with its index."""
        return [
            (snake(segment), index)
            for index, segment in enumerate(self.template)
            if ANY not in segment and words(segment) and not self._is_filler(index)
        ]

    def _is_filler(self, index: int) -> bool:
        is_before_value = index > 0 and self.template[index + 1 : index + 2] == (ANY,)
        return _is_filler(self.template[index], is_before_value)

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

    @cached_property
    def variant(self) -> str:
        """The fragment in `/plugins#Cors`, which tells apart the kinds that one URL serves."""
        return next((segment[1:] for segment in self.template if segment[:1] == "#"), "")

    @cached_property
    def without_variant(self) -> Template:
        return tuple(segment for segment in self.template if segment[:1] != "#")

    @cached_property
    def noun(self) -> str:
        return singular(self.nouns[-1][0]) if self.nouns else "item"

    @property
    def is_plural(self) -> bool:
        return bool(self.nouns) and self.nouns[-1][0] != self.noun

    @cached_property
    def is_action(self) -> bool:
        last = self.template[-1] if self.template else ""
        if re.search(r"(?<!:):[a-z]|\?", last) or self.step in ("update", "delete"):
            return True
        parts = self.noun.split("_")
        return parts[-1] in ACTION_WORDS or parts[0] in ACTION_PREFIXES

    @cached_property
    def queried(self) -> "Route":
        """`/widgets` for `/widgets/search`, `/search/widgets` or `/widgets:search`."""
        kept = [
            head if verb in QUERY_VERBS else segment
            for segment in self.template
            for head, _, verb in [segment.partition(":")]
            if fold(segment) not in QUERY_VERBS
        ]
        return self if tuple(kept) == self.template else Route(tuple(kept), ())

    @property
    def is_by_name(self) -> bool:
        """Whether it is `/widgets/name/{name}`, which takes another key than `/widgets/{id}`."""
        key = LOOKUP_SEGMENT.fullmatch(fold(self.template[-2])) if len(self.template) > 2 else None
        return bool(self.is_item and key and key[2] not in ID_WORDS)

    @property
    def parents(self) -> set[str]:
        """The nouns of the items that it lies under."""
        above = (i for i, segment in enumerate(self.template[:-1]) if segment == ANY)
        return {noun for index in above if (noun := self.owner_of(index))} - {self.noun}

    def lies_above(self, other: "Route") -> bool:
        size = len(self.outline)
        return size < len(other.outline) and self.outline == other.outline[:size]

    def adds_child_of(self, item: "Route") -> bool:
        """Whether it is `/folders/{id}/folders`, `/subfolders` or `/children` for that item."""
        names = {prefix + fold(item.noun) for prefix in ("", "sub", "child", "nested")}
        is_below = item.is_item and not self.is_item and self.outline[:-1] == item.outline
        return is_below and fold(self.noun) in {"child", *names}

    def owner_of(self, index: int) -> str | None:
        """The noun just before a segment: `/projects/{id}` gives project."""
        return next((singular(noun) for noun, at in self.nouns if at == index - 1), None)


@cache
def _is_filler(segment: str, is_before_value: bool) -> bool:
    """A version, a variant, `/api`, or the `uid` of `/widgets/uid/{uid}`."""
    if _VERSION.fullmatch(segment) or segment.lower() in API_PREFIXES or segment[:1] == "#":
        return True
    return is_before_value and bool(LOOKUP_SEGMENT.fullmatch(fold(segment)))
