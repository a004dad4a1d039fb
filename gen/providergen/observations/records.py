"""What was seen of each resource, and the calls that showed it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

from providergen.document import Document, Place, pointer_to
from providergen.observations.settings import (
    FieldSettings,
    Habits,
    ResourceSettings,
)
from providergen.observations.verdicts import ProbeVerdict
from providergen.spec import SpecOperation

WirePath = tuple[str, ...]


class Fact(StrEnum):
    """What the server showed of one field of a resource."""

    ACCEPTED = "accepted"
    """A request sent it, and the same value came back."""
    NORMALISED = "normalised"
    """It came back in another spelling or order."""
    IGNORED = "ignored"
    """A create sent it, and an unrelated value came back."""
    NEVER_RETURNED = "never_returned"
    """A request sent it, and no response showed it."""
    OMITTED = "omitted"
    """A create succeeded without it, though the object that holds it was sent."""
    FILLED_IN = "filled_in"
    """A create left it out, and it came back with a value other than "", 0, false, [] or {}."""
    LEFT_EMPTY = "left_empty"
    """Whenever a create left it out, it came back absent, null or with one of those values."""
    UPDATED = "updated"
    """An update changed it."""
    UPDATE_IGNORED = "update_ignored"
    """An update sent a new value and succeeded, and the old value stayed."""
    UPDATE_REFUSED = "update_refused"
    """An update was refused a value that a create took."""
    CREATE_IGNORED = "create_ignored"
    """A create did not keep a value that an update did."""
    REQUIRED = "required"
    """A create was refused without it, and succeeded with it."""
    FILLED_WITH_ZERO = "filled_with_zero"
    """A create left it out, and it came back as 0 or false, or as an object with one of those."""
    LEFT_NULL = "left_null"
    """Whenever a create left out this number or boolean, it came back absent or null."""
    WRONG_DEFAULT = "wrong_default"
    """A create that left it out did not get the spec's default, or one that sent it was refused."""
    NOT_REMOVABLE = "not_removable"
    """No way to clear it brought back what a create gives without it."""
    MOVES = "moves"
    """It changed between two reads, or with an update of other fields."""


class Departure(StrEnum):
    """How a response differed from the spec."""

    UNDECLARED = "undeclared"
    """The spec lacks the field. Its name is `*` where the name might itself be data."""
    OUTSIDE_ENUM = "outside_enum"
    WRONG_TYPE = "wrong_type"
    MISSING = "missing"
    """The response's `required` list names it, and it was absent."""


class ResponseDeparture(NamedTuple):
    operation: str
    """Such as `GET /orgs/{org}`, which is `str(operation)`."""
    path: WirePath
    departure: Departure
    at: Place
    """In the file of observations."""


class Experiment(NamedTuple):
    name: str
    """One of EXPERIMENTS."""
    calls: tuple[str, ...]
    """Each an operation and its status, such as `POST /orgs 201`."""
    shows: Mapping[str, tuple[WirePath, ...]]
    """Each fact or setting, with its fields. A setting of the whole resource has none."""

    def __str__(self) -> str:
        return f"{EXPERIMENTS[self.name]}: {', '.join(self.calls)}"


EXPERIMENTS = {
    "least": "a create with the least",
    "leave_out": "a create without it",
    "everything": "a create with everything",
    "part": "a create with some of the fields",
    "defaults": "a create with the spec's defaults",
    "read_twice": "two reads",
    "update_one": "an update of one field",
    "update_all": "an update with new values",
    "remove": "an update that removes values",
    "create_twice": "two creates under one name",
    "list": "a list that skipped its first item",
    "delete": "a read after the delete",
    "life_cycle": "a life cycle that failed without it",
    "recording": "recorded calls",
}


@dataclass
class Record:
    """All that was learnt of one resource, as it is written."""

    facts: dict[WirePath, frozenset[Fact]] = field(default_factory=dict)
    settings: dict[WirePath, dict[str, Any]] = field(default_factory=dict)
    """The empty path has those of the whole resource."""
    experiments: list[Experiment] = field(default_factory=list)
    verdict: ProbeVerdict | None = None

    def amended(self, change: "Record") -> "Record":
        """With the change's facts and settings. Each of its `updates` joins the others."""
        facts = {
            path: self.facts.get(path, frozenset()) | new for path, new in change.facts.items()
        }
        settings = {
            path: self.settings.get(path, {}) | new for path, new in change.settings.items()
        }
        if "updates" in change.settings.get((), {}):
            both = (*self.settings.get((), {}).get("updates", ()), *settings[()]["updates"])
            settings[()]["updates"] = list({repr(call): call for call in both}.values())
        return Record(self.facts | facts, self.settings | settings)

    @property
    def is_probed(self) -> bool:
        return _is_probed(self.experiments)


def _is_probed(experiments: Sequence[Experiment]) -> bool:
    return any(experiment.name != "recording" for experiment in experiments)


Seen = TypeVar("Seen", Fact, Departure)
Table = Mapping[str, Mapping[WirePath, frozenset[Seen]]]


class Observations(NamedTuple):
    document: Document
    resources: Table[Fact]
    responses: Table[Departure]
    settings: Mapping[str, ResourceSettings]
    field_settings: Mapping[str, Mapping[WirePath, FieldSettings]]
    habits: Habits
    experiments: Mapping[str, tuple[Experiment, ...]]
    verdicts: Mapping[str, ProbeVerdict]

    def facts(self, create: SpecOperation | str | None, path: Sequence[str]) -> frozenset[Fact]:
        """What was seen of a field; empty if nothing was."""
        return self.resources.get(str(create), {}).get(tuple(path), frozenset())

    def saw(
        self, create: SpecOperation | str | None, path: Sequence[str], fact: Fact
    ) -> Place | None:
        """The line that records this fact, if one does."""
        if fact not in self.facts(create, path):
            return None
        return self.document.root.child("resources", str(create), pointer_to(path))

    def is_probed(self, create: SpecOperation | str | None) -> bool:
        return _is_probed(self.experiments.get(str(create), ()))

    def proof(
        self, create: SpecOperation | str | None, path: Sequence[str], word: str
    ) -> Experiment | None:
        """What shows a fact or a setting of a field or, with an empty path, of the resource."""
        for experiment in self.experiments.get(str(create), ()):
            if word in experiment.shows and (tuple(path) in experiment.shows[word] or not path):
                return experiment
        return None

    def cited(self, create: SpecOperation | str | None, path: Sequence[str], word: str) -> str:
        """The sentence that ends a reason."""
        proof = self.proof(create, path, word)
        return f"Seen on the server, in {proof}." if proof else "Seen on the server."

    def records(self) -> dict[str, Record]:
        found = {}
        for create in {*self.resources, *self.settings, *self.experiments, *self.verdicts}:
            given = {(): self.settings.get(create), **self.field_settings.get(create, {})}
            found[create] = Record(
                dict(self.resources.get(create, {})),
                {path: s.model_dump(exclude_unset=True) for path, s in given.items() if s},
                list(self.experiments.get(create, ())),
                self.verdicts.get(create),
            )
        return found

    def mismatches(self) -> Iterator[ResponseDeparture]:
        """Every place where a response departed from the spec."""
        for operation, paths in self.responses.items():
            for path, departures in paths.items():
                at = self.document.root.child("responses", operation, pointer_to(path))
                yield from (
                    ResponseDeparture(operation, path, departure, at)
                    for departure in sorted(departures)
                )
