"""An attribute, with what was decided about it and why. docs/model.md describes each field."""

from collections.abc import Iterable, Iterator
from dataclasses import MISSING, dataclass, field
from enum import StrEnum
from functools import cache, cached_property
from typing import Any

from providergen.model.settings import ObservedFor, described, setting

Scalar = bool | int | float | str
SETTING = "setting"
"""The claim of a reason that is about a setting for the wire."""


class Type(StrEnum):
    STRING = "string"
    INTEGER = "integer"
    NUMBER = "number"
    BOOLEAN = "boolean"
    OBJECT = "object"
    LIST = "list"
    SET = "set"
    MAP = "map"
    JSON = "json"

    @cached_property
    def is_collection(self) -> bool:
        return self in (Type.LIST, Type.SET, Type.MAP)

    @cached_property
    def is_scalar(self) -> bool:
        return self in (Type.STRING, Type.INTEGER, Type.NUMBER, Type.BOOLEAN)

    @property
    def has_zero(self) -> bool:
        """Whether it has 0 or false, which many servers put in place of no value."""
        return self in (Type.INTEGER, Type.NUMBER, Type.BOOLEAN)


class Flag(StrEnum):
    REQUIRED = "required"
    OPTIONAL = "optional"
    OPTIONAL_COMPUTED = "optional_computed"
    COMPUTED = "computed"

    @cached_property
    def is_settable(self) -> bool:
        return self is not Flag.COMPUTED

    @cached_property
    def is_computed(self) -> bool:
        return self in (Flag.COMPUTED, Flag.OPTIONAL_COMPUTED)


class Certainty(StrEnum):
    STATED = "stated"
    INFERRED = "inferred"
    GUESSED = "guessed"


@dataclass(frozen=True, slots=True)
class Reason:
    rule: str
    about: str
    claim: str
    strength: str
    message: str
    pointer: str
    file: str = ""
    overruled: bool = False
    candidates: tuple[str, ...] = field(default=(), compare=False)


@dataclass(frozen=True, slots=True)
class Checks:
    enum: tuple[Scalar, ...] = ()
    minimum: int | float | None = None
    maximum: int | float | None = None
    pattern: str = ""


@dataclass(frozen=True, slots=True)
class Variant:
    name: str
    members: tuple[str, ...]
    required: tuple[str, ...] = ()
    values: dict[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Tolerance:
    """How a value may come back from the server and still be the one that was sent."""

    any_case: bool = described(False, "A difference in case is {} overlooked.")
    any_whitespace: bool = described(False, "A difference in white space is {} overlooked.")
    strip: str = described("", "The pattern that comparisons leave out")
    unordered: bool = described(False, "A difference in order is {} overlooked.")
    server_adds: bool = described(False, "What the server adds to it is {} overlooked.")
    unread_keys: tuple[str, ...] = described((), "The list of keys that are not read back")


@dataclass(frozen=True, slots=True)
class Upload:
    """The attributes that go with one whose value is sent as a file."""

    path: str = described(MISSING, "The attribute for the file's path")
    digest: str = described(MISSING, "The attribute for the file's digest")
    file_name: str = described("", "The attribute for the file's name")


@dataclass(frozen=True, slots=True, kw_only=True)
class Attribute:
    name: str
    wire_name: str | None = described(MISSING, "Its name in the API")
    wire_names: dict[str, str] = setting(
        {},
        "Its name in the `create`, `update` or `read`, where that differs.",
        "Its name in requests",
        adds=True,
        observed=ObservedFor.RESOURCE,
    )
    pulumi_name: str | None
    pulumi_type: str = ""
    """The name of the output type that it shares with other places, if any."""
    type: Type
    elements: tuple[Type, ...] = ()
    block: bool = False
    """Terraform's users write it as a block. Other targets take no notice of this or the next."""
    wrapped_in: Type | None = None
    """The list or set in which Terraform holds this one object."""
    flag: Flag
    certainty: Certainty
    replace: bool
    replace_certainty: Certainty
    sensitive: bool
    sensitive_certainty: Certainty
    stable: bool = described(False, "Plans {} assume that an update leaves it as it is.")
    description: str = ""
    deprecated: bool = False
    deprecation: str = ""
    """What to tell its users, where there is more to say than that it is deprecated."""
    default: Scalar | None = None
    checks: Checks = Checks()
    element_checks: Checks = Checks()
    variants: tuple[Variant, ...] = ()
    location: str = described("body", "Its place in a request")
    wire_parents: tuple[str, ...] = described((), "What holds it in the API")
    carried_by: tuple[str, ...] = ()
    null_when_unset: bool = setting(
        False,
        "Requests need its key, so it is sent as `null` when it is unset.",
        "It is {} sent as null when it is unset.",
    )
    in_every_update: bool = setting(
        False,
        "Every update sends it, changed or not.",
        "Updates {} send it when it has not changed.",
        observed=ObservedFor.RESOURCE,
    )
    on_change: str | None = None
    returned_once: bool = described(False, "It is {} kept from the create's reply alone.")
    echo: Tolerance = Tolerance()
    write_only_for: str | None = described(None, "The attribute that it is sent in place of")
    upload: Upload | None = described(None, "It is {} sent as a file.")
    upload_for: str | None = described(None, "The upload that it belongs to")
    former_names: tuple[str, ...] = described((), "The list of its names in older state")
    read_from: str | None = described(None, "The member that it is read back from")
    reference: str | None = described(None, "The resource that it refers to")
    read_path: tuple[str, ...] = setting(
        (),
        "Its path in responses, relative to the enclosing object.",
        "Its place in responses",
        is_path=True,
        observed=ObservedFor.RESOURCE | ObservedFor.DATA_SOURCE,
    )
    may_be_absent: bool = setting(
        False,
        "If a response omits it, state keeps it.",
        "A response without it is {} overlooked.",
        observed=ObservedFor.RESOURCE,
    )
    has_server_default: bool = setting(
        False,
        "If an import finds a value and the configuration omits it, no change is planned.",
        "An imported value that the configuration omits is {} taken for the server's default.",
        since="0.3",
    )
    clear: tuple[str, ...] = setting(
        (),
        "How an update removes it. With several ways, the next is tried if the value stays.",
        "The way to remove it",
        choices=("omit", "null", "empty", "default"),
        observed=ObservedFor.RESOURCE | ObservedFor.API,
        order="tried",
    )
    clear_with: Any = setting(
        None, "What `clear: default` sends.", "The value that resets it", is_json=True
    )
    merges: bool = setting(
        False,
        "The server merges this map, so a removed key is sent as null.",
        "A key that is removed from it is {} sent as null.",
        observed=ObservedFor.RESOURCE,
    )
    keyed_by: tuple[str, ...] = setting(
        (),
        "The members that tell the elements of this list apart, so that an edit keeps the element.",
        "The key of its elements",
    )
    compare_as: str = setting(
        "",
        "The string is compared by its meaning.",
        "The format by which it is compared",
        choices=("timestamp", "duration", "quantity", "json"),
        observed=ObservedFor.RESOURCE,
    )
    unquoted: tuple[str, ...] = setting(
        (),
        'A string that reads as one of these types is sent as that: `"80"` as `80`.',
        "The list of types that it is sent as without quotes",
        choices=("integer", "number", "boolean"),
        order="none",
    )
    transformed: bool = setting(
        False,
        "Whatever the API shows after a write is its form of the value, as an ARN is of a name.",
        "The API may {} show it in any other form.",
        since="0.3",
    )
    keep_slashes: bool = setting(
        False,
        "In a path, its slashes separate segments.",
        "Its slashes are {} left unescaped in a path.",
    )
    reasons: tuple[Reason, ...]
    attributes: tuple["Attribute", ...]

    @property
    def guesses(self) -> tuple[str, ...]:
        """Which of `flag`, `replace` and `sensitive` are guessed."""
        return _guessed(self.certainty, self.replace_certainty, self.sensitive_certainty)

    @property
    def innermost_type(self) -> Type:
        return self.elements[-1] if self.elements else self.type

    @property
    def terraform_types(self) -> tuple[Type, ...]:
        """Outermost first."""
        return (self.wrapped_in, self.type) if self.wrapped_in else (self.type, *self.elements)

    @property
    def type_name(self) -> str:
        """Such as `map(list(string))`."""
        return "(".join((self.type, *self.elements)) + ")" * len(self.elements)


@cache
def _guessed(*certainties: Certainty) -> tuple[str, ...]:
    decisions = zip(("flag", "replace", "sensitive"), certainties, strict=True)
    return tuple(about for about, certainty in decisions if certainty is Certainty.GUESSED)


def walk(attributes: Iterable[Attribute], prefix: str = "") -> Iterator[tuple[str, Attribute]]:
    """Every attribute at every depth with its dotted path, each before its members."""
    for attribute in attributes:
        yield prefix + attribute.name, attribute
        if attribute.attributes:
            yield from walk(attribute.attributes, f"{prefix}{attribute.name}.")


def unread_inputs(attributes: Iterable[Attribute], prefix: str = "") -> Iterator[str]:
    """The dotted paths of what requests send and no read shows, less the members of those."""
    for attribute in attributes:
        if attribute.carried_by and "read" not in attribute.carried_by:
            yield prefix + attribute.name
        elif attribute.flag.is_settable:
            yield from unread_inputs(attribute.attributes, f"{prefix}{attribute.name}.")
