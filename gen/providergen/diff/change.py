"""One difference at one place."""

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from providergen.model import Attribute, Model, Resource, walk
from providergen.model.sections import TYPE_KINDS
from providergen.report.sentence import Sentence, say


class Site(NamedTuple):
    section: str
    """Such as `resources` or `provider`, as in the config."""
    name: str = ""
    path: str = ""

    @property
    def owner(self) -> str:
        prefix = TYPE_KINDS[self.section].prefix if self.name else ""
        return prefix + (self.name or self.section)

    def __str__(self) -> str:
        return f"{self.owner}.{self.path}" if self.path else self.owner

    @property
    def holder(self) -> "Site":
        return self._replace(path=self.path.rpartition(".")[0])

    def child(self, name: str) -> "Site":
        return self._replace(path=f"{self.path}.{name}" if self.path else name)


def attributes_by_site(model: Model, *sections: str) -> dict[Site, Attribute]:
    return {
        Site(section, resource.name, path): attribute
        for section in sections
        for resource in getattr(model, section)
        for path, attribute in walk(resource.attributes)
    }


@dataclass(frozen=True)
class Difference:
    rule: str
    message: Sentence
    keep: Mapping[str, Any] = field(default_factory=dict)
    """The config keys that keep the old behaviour: an override's, a resource's or top-level."""
    needs_upgrade: bool = False
    about: str = ""
    """The decision that changed: `flag`, `replace` or `sensitive`."""
    step: str = ""
    """The operation that came or went."""
    detail: str = ""
    """What tells it from a like difference, where the message is cut short."""
    keywords: tuple[str, ...] = ()
    """Those of a schema that can cause it."""
    remark: Sentence = field(default_factory=lambda: say(""))
    """Follows the message. Unlike the message, it is no part of what `accept` names."""
    stand_in: Mapping[str, Any] = field(default_factory=dict)
    """The overrides that keep a removed attribute as deprecated. `accept` ignores them too."""
    is_outranked: bool = False
    """Only the spec changed. The observations say otherwise, so the provider stays as it was."""


@dataclass(frozen=True)
class Change:
    site: Site
    difference: Difference
    old: Attribute | Resource | None = None
    new: Attribute | Resource | None = None
    old_site: Site | None = None
    """Where it was, which differs from `site` after a rename."""
    follows: Hashable = None
    """The same for changes that the models alone show to have one cause."""


def wording(old: Attribute | Resource, new: Attribute | Resource) -> Iterator[Difference]:
    if old.description != new.description:
        yield Difference("description-changed", say("Its description changed."))
    if old.deprecated != new.deprecated:
        message = say("It is deprecated." if new.deprecated else "It is no longer deprecated.")
        yield Difference("deprecation-changed", message)
    elif old.deprecation != new.deprecation:
        yield Difference("description-changed", say("Its deprecation message changed."))
    if isinstance(old, Resource) and isinstance(new, Resource):
        if old.subcategory != new.subcategory:
            yield Difference("description-changed", say("Its page is in another group."))
        if old.example_text != new.example_text:
            yield Difference("description-changed", say("Its example changed."))
