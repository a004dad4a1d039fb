"""One difference at one place, and the catch-all that no field of the model escapes."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, is_dataclass
from typing import Any, NamedTuple

from providergen.model import Attribute, Resource
from providergen.review.sentence import Sentence, literal, say

# Their order is the spec's, and means nothing.
_UNORDERED = frozenset({"patch_paths", "scopes", "pending", "ready", "failed", "gone"})


class Site(NamedTuple):
    section: str
    """`resources`, `data_sources` or `provider`, as in the config."""
    name: str = ""
    path: str = ""

    @property
    def owner(self) -> str:
        prefix = "data." if self.section == "data_sources" else ""
        return prefix + (self.name or self.section)

    def __str__(self) -> str:
        return f"{self.owner}.{self.path}" if self.path else self.owner

    def child(self, name: str) -> "Site":
        return self._replace(path=f"{self.path}.{name}" if self.path else name)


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


@dataclass(frozen=True)
class Change:
    site: Site
    difference: Difference
    old: Attribute | Resource | None = None
    new: Attribute | Resource | None = None


def other_changes(
    old: Any, new: Any, classified: Container[str], label: str = ""
) -> Iterator[Difference]:
    """One for each field of two dataclasses that differs and is not `classified`."""
    for name in (each.name for each in fields(old) if each.name not in classified):
        before, after = getattr(old, name), getattr(new, name)
        if before == after or (name in _UNORDERED and set(before) == set(after)):
            continue
        if is_dataclass(before) and type(before) is type(after):
            yield from other_changes(before, after, (), f"{label}{name}.")
        else:
            values = literal(plain(before)), literal(plain(after))
            yield Difference("other-change", say("{} was {}, and is {}.", label + name, *values))


def plain(value: Any) -> Any:
    """As JSON holds it."""
    if isinstance(value, tuple):
        return list(map(plain, value))
    if isinstance(value, dict):
        return {key: plain(inner) for key, inner in value.items()}
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else value


def wording(old: Attribute | Resource, new: Attribute | Resource) -> Iterator[Difference]:
    if old.description != new.description:
        yield Difference("description-changed", say("Its description changed."))
    if old.deprecated != new.deprecated:
        message = say("Deprecated." if new.deprecated else "No longer deprecated.")
        yield Difference("deprecation-changed", message)
