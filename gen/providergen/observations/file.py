"""The file of observations that `probe` and `observe` write, and the config names.

    format: 2
    resources:
      POST /orgs:                 # a resource, by its create operation
        /name: [accepted]         # a wire path, with what was seen of it
        /visibility: [filled_in, omitted]
    settings:
      POST /orgs:                 # the config's keys, and an override's under a wire path
        whole_body: true
        /website: {clear: [empty]}
    habits:                       # a guess for each resource that was not tried
      response_envelope: [data]
    experiments:
      POST /orgs:
      - name: least
        calls: [POST /orgs 201, "GET /orgs/{org} 200"]
        shows: {accepted: [/name], filled_in: [/visibility], whole_body: []}
    responses:
      GET /orgs/{org}:            # any operation, with where its responses depart from the spec
        /avatar/size: [undeclared]

A wire path is a JSON Pointer without list indexes and map keys. Under `responses` it starts at
the body, and elsewhere inside any envelope, as `Field.wire_path` does. The file holds names and
statuses, and no values. Format 1 has only `resources` and `responses`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, NamedTuple, TypeVar

import yaml

from providergen.config.loading import Config
from providergen.document import Document, Place, pointer_steps, read
from providergen.document.dumping import Dumper
from providergen.findings import suggestion
from providergen.observations.settings import (
    FieldSettings,
    Habits,
    ResourceSettings,
    validated,
)
from providergen.spec import Operation

FORMAT = 2
SECTIONS = ("format", "resources", "settings", "habits", "experiments", "responses")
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
    """It changed between two reads."""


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
    "delete": "a read after the delete",
    "recording": "recorded calls",
}


@dataclass
class Record:
    """All that was learnt of one resource, as it is written."""

    facts: dict[WirePath, frozenset[Fact]] = field(default_factory=dict)
    settings: dict[WirePath, dict[str, Any]] = field(default_factory=dict)
    """The empty path has those of the whole resource."""
    experiments: list[Experiment] = field(default_factory=list)

    @property
    def is_probed(self) -> bool:
        return _is_probed(self.experiments)


def _is_probed(experiments: Sequence[Experiment]) -> bool:
    return any(each.name != "recording" for each in experiments)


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

    def facts(self, create: Operation | str | None, path: Sequence[str]) -> frozenset[Fact]:
        """What was seen of a field; empty if nothing was."""
        return self.resources.get(str(create), {}).get(tuple(path), frozenset())

    def saw(self, create: Operation | str | None, path: Sequence[str], fact: Fact) -> Place | None:
        """The line that records this fact, if one does."""
        if fact not in self.facts(create, path):
            return None
        return self.document.root.child("resources", str(create), pointer(path))

    def is_probed(self, create: Operation | str | None) -> bool:
        return _is_probed(self.experiments.get(str(create), ()))

    def proof(
        self, create: Operation | str | None, path: Sequence[str], word: str
    ) -> Experiment | None:
        """What shows a fact or a setting of a field or, with an empty path, of the resource."""
        for each in self.experiments.get(str(create), ()):
            if word in each.shows and (tuple(path) in each.shows[word] or not path):
                return each
        return None

    def cited(self, create: Operation | str | None, path: Sequence[str], word: str) -> str:
        """The sentence that ends a reason."""
        proof = self.proof(create, path, word)
        return f"Seen on the server, in {proof}." if proof else "Seen on the server."

    def records(self) -> dict[str, Record]:
        found = {}
        for create in {*self.resources, *self.settings, *self.experiments}:
            given = {(): self.settings.get(create), **self.field_settings.get(create, {})}
            found[create] = Record(
                dict(self.resources.get(create, {})),
                {path: s.model_dump(exclude_unset=True) for path, s in given.items() if s},
                list(self.experiments.get(create, ())),
            )
        return found

    def mismatches(self) -> Iterator[ResponseDeparture]:
        """Every place where a response departed from the spec."""
        for operation, paths in self.responses.items():
            for path, departures in paths.items():
                at = self.document.root.child("responses", operation, pointer(path))
                yield from (
                    ResponseDeparture(operation, path, each, at) for each in sorted(departures)
                )


def load_observations(config: Config) -> Observations | None:
    if config.settings.observations is None:
        return None
    return observations_in(read(config.locate(config.settings.observations)))


def observations_in(document: Document) -> Observations:
    document.relative_name = "observations"
    data, root = document.data, document.root
    if not isinstance(data, dict) or "format" not in data:
        message = "not a file of observations. `providergen probe` and `observe` write one."
        raise root.error("observations", message)
    if data["format"] not in (1, FORMAT):
        message = f"this providergen reads formats 1 and {FORMAT}. Upgrade it, or observe again."
        raise root.child("format").error("observations", message)
    for key, _ in document.duplicates:
        raise root.error("observations", f'the key "{key}" appears twice. Merge the two entries.')
    for key in sorted(data.keys() - SECTIONS):
        raise root.child(key).error("observations", f"unknown key.{suggestion(key, SECTIONS)}")
    settings, field_settings = {}, {}
    for create, given in _entries(data.get("settings"), root.child("settings")):
        entries = _entries(given, at := root.child("settings", create))
        own = {key: value for key, value in entries if not key.startswith("/")}
        settings[create] = validated(ResourceSettings, own, at)
        field_settings[create] = {
            tuple(pointer_steps(key)): validated(FieldSettings, value, at.child(key))
            for key, value in entries
            if key not in own
        }
    return Observations(
        document,
        _table(data.get("resources"), root.child("resources"), Fact),
        _table(data.get("responses"), root.child("responses"), Departure),
        settings,
        field_settings,
        validated(Habits, data.get("habits"), root.child("habits")),
        {
            create: _experiments(listed, root.child("experiments", create))
            for create, listed in _entries(data.get("experiments"), root.child("experiments"))
        },
    )


def dump_observations(
    records: Mapping[str, Record],
    responses: Table[Departure],
    habits: Mapping[str, Any] | None = None,
) -> str:
    """Sorted, with one line for each field."""
    ordered = sorted(records.items())
    sections = {
        "resources": _written({create: record.facts for create, record in ordered if record.facts}),
        "settings": {
            create: dict(sorted(record.settings.get((), {}).items()))
            | {pointer(path): given for path, given in sorted(record.settings.items()) if path}
            for create, record in ordered
            if any(record.settings.values())
        },
        "habits": dict(habits or {}),
        "experiments": {
            create: list(map(_written_experiment, record.experiments))
            for create, record in ordered
            if record.experiments
        },
        "responses": _written(responses),
    }
    text = yaml.dump(
        {"format": FORMAT, **sections},
        Dumper=Dumper,
        sort_keys=False,
        default_flow_style=None,
        allow_unicode=True,
        width=1000,
    )
    return (
        f"# Written by providergen. It holds names of fields and statuses, and no values.\n{text}"
    )


def _written(table: Table[Seen]) -> dict[str, dict[str, list[str]]]:
    return {
        operation: {pointer(path): sorted(map(str, paths[path])) for path in sorted(paths)}
        for operation, paths in sorted(table.items())
    }


def _written_experiment(experiment: Experiment) -> dict[str, object]:
    shows = {str(word): sorted(map(pointer, paths)) for word, paths in experiment.shows.items()}
    calls = list(experiment.calls)
    return {"name": experiment.name, "calls": calls, "shows": dict(sorted(shows.items()))}


def _experiments(listed: object, at: Place) -> tuple[Experiment, ...]:
    if not isinstance(listed, list):
        raise at.error("observations", "expected a list of experiments.")
    return tuple(_experiment(each, at.child(number)) for number, each in enumerate(listed))


def _experiment(data: object, at: Place) -> Experiment:
    given, known = dict(_entries(data, at)), Experiment._fields
    for key in sorted(given.keys() - known):
        raise at.child(key).error("observations", f"unknown key.{suggestion(key, known)}")
    if (name := str(given.get("name"))) not in EXPERIMENTS:
        message = f"an experiment's name is one of: {', '.join(EXPERIMENTS)}."
        raise at.child("name").error("observations", message)
    shows = {
        word: tuple(tuple(pointer_steps(path)) for path in _texts(paths, at.child("shows", word)))
        for word, paths in _entries(given.get("shows"), at.child("shows"))
    }
    return Experiment(name, _texts(given.get("calls"), at.child("calls")), shows)


def _texts(listed: object, at: Place) -> tuple[str, ...]:
    if not isinstance(listed, list) or not all(isinstance(each, str) for each in listed):
        raise at.error("observations", "expected a list of strings.")
    return tuple(listed)


def pointer(path: Sequence[str]) -> str:
    return "".join("/" + step.replace("~", "~0").replace("/", "~1") for step in path)


def _table(data: object, at: Place, words: type[Seen]) -> Table[Seen]:
    return {
        operation: {
            tuple(pointer_steps(path)): _words(path, listed, at.child(operation, path), words)
            for path, listed in _entries(paths, at.child(operation))
        }
        for operation, paths in _entries(data, at)
    }


def _entries(data: object, at: Place) -> list[tuple[str, object]]:
    if data is not None and not isinstance(data, dict):
        raise at.error("observations", "expected keys with values.")
    return list((data or {}).items())


def _words(path: str, listed: object, at: Place, words: type[Seen]) -> frozenset[Seen]:
    known = [word.value for word in words]
    if path[:1] not in ("/", ""):
        raise at.error("observations", f'a wire path starts with "/", as in "/{path}".')
    if not isinstance(listed, list):
        raise at.error("observations", f"expected a list, such as [{known[0]}].")
    for word in listed:
        if word not in known:
            hint = suggestion(str(word), known) or f" The words are: {', '.join(known)}."
            raise at.error("observations", f'unknown word "{word}".{hint}')
    return frozenset(map(words, listed))
