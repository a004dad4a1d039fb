"""The file of observations that `probe` and `observe` write, and the config names.

    format: 3
    verdicts:
      POST /orgs: {result: works_except, attributes: [website], digest: 3f9a0c1d}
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
statuses, and no values of the server's. Format 1 has only `resources` and `responses`, and
format 2 no `verdicts`.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Annotated, Any, NamedTuple, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, PlainValidator, ValidationError

from providergen.config.loading import Config
from providergen.document import Document, Place, pointer_steps, pointer_to, read
from providergen.document.dumping import Dumper
from providergen.findings import InputError, suggestion
from providergen.observations.settings import (
    FieldSettings,
    Habits,
    ResourceSettings,
    validated,
)
from providergen.observations.verdicts import ProbeVerdict
from providergen.spec import SpecOperation

FORMAT = 3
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


def _wire_path(text: str) -> WirePath:
    if text[:1] not in ("/", ""):
        raise ValueError(f'a wire path starts with "/", as in "/{text}"')
    return tuple(pointer_steps(text))


def _experiment_name(name: str) -> str:
    if name not in EXPERIMENTS:
        raise ValueError(f"an experiment's name is one of: {', '.join(EXPERIMENTS)}")
    return name


_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
# YAML reads a key with nothing under it as null.
_Entries = Annotated[dict[_Key, _Value], BeforeValidator(lambda d: {} if d is None else d)]
_Pointer = Annotated[WirePath, PlainValidator(lambda text: _wire_path(str(text)))]
_EXPECTED = {
    **dict.fromkeys(("dict_type", "model_type"), "expected keys with values."),
    **dict.fromkeys(("list_type", "tuple_type", "frozen_set_type"), "expected a list."),
    "string_type": "expected a string.",
}


class _StoredExperiment(BaseModel, extra="forbid", defer_build=True):
    name: Annotated[str, AfterValidator(_experiment_name)]
    calls: tuple[str, ...]
    shows: _Entries[str, tuple[_Pointer, ...]] = {}


class _StoredFile(BaseModel, extra="forbid", defer_build=True):
    format: int
    verdicts: _Entries[str, ProbeVerdict] = {}
    resources: _Entries[str, _Entries[_Pointer, frozenset[Fact]]] = {}
    settings: _Entries[str, _Entries[str, Any]] = {}
    habits: _Entries[str, Any] = {}
    experiments: _Entries[str, list[_StoredExperiment]] = {}
    responses: _Entries[str, _Entries[_Pointer, frozenset[Departure]]] = {}


SECTIONS = tuple(_StoredFile.model_fields)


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
    if data["format"] not in range(1, FORMAT + 1):
        message = f"this providergen reads formats 1 to {FORMAT}. Upgrade it, or observe again."
        raise root.child("format").error("observations", message)
    for key, _ in document.duplicates:
        raise root.error("observations", f'the key "{key}" appears twice. Merge the two entries.')
    try:
        stored = _StoredFile.model_validate(data)
    except ValidationError as error:
        raise _explained(error, root) from error
    settings, field_settings = {}, {}
    for create, given in stored.settings.items():
        at = root.child("settings", create)
        own = {key: value for key, value in given.items() if not key.startswith("/")}
        settings[create] = validated(ResourceSettings, own, at)
        field_settings[create] = {
            _wire_path(key): validated(FieldSettings, value, at.child(key))
            for key, value in given.items()
            if key not in own
        }
    habits = validated(Habits, stored.habits, root.child("habits"))
    experiments = {
        create: tuple(
            Experiment(experiment.name, experiment.calls, experiment.shows) for experiment in listed
        )
        for create, listed in stored.experiments.items()
    }
    return Observations(
        document,
        stored.resources,
        stored.responses,
        settings,
        field_settings,
        habits,
        experiments,
        stored.verdicts,
    )


def _explained(error: ValidationError, root: Place) -> InputError:
    first = error.errors()[0]
    steps, kind = [step for step in first["loc"] if step != "[key]"], first["type"]
    message = _EXPECTED.get(kind) or first["msg"].removeprefix("Value error, ") + "."
    if kind == "extra_forbidden":
        inner = ProbeVerdict.model_fields if steps[0] == "verdicts" else Experiment._fields
        keys = inner if steps[1:] else SECTIONS
        message = f"unknown key.{suggestion(str(steps[-1]), keys)}"
    elif kind == "missing":
        message = f'the key "{steps[-1]}" is missing.'
    elif kind == "enum" and steps[0] != "verdicts":
        words = list(map(str, Fact if steps[0] == "resources" else Departure))
        hint = suggestion(str(first["input"]), words) or f" The words are: {', '.join(words)}."
        message = f'unknown word "{first["input"]}".{hint}'
    return root.child(*steps).error("observations", message)


def dump_observations(
    records: Mapping[str, Record],
    responses: Table[Departure],
    habits: Mapping[str, Any] | None = None,
) -> str:
    """Sorted, with one line for each field."""
    ordered = sorted(records.items())
    sections = {
        "verdicts": {
            create: record.verdict.model_dump(mode="json", exclude_defaults=True)
            for create, record in ordered
            if record.verdict
        },
        "resources": _written({create: record.facts for create, record in ordered if record.facts}),
        "settings": {
            create: dict(sorted(record.settings.get((), {}).items()))
            | {pointer_to(path): given for path, given in sorted(record.settings.items()) if path}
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
        operation: {pointer_to(path): sorted(map(str, paths[path])) for path in sorted(paths)}
        for operation, paths in sorted(table.items())
    }


def _written_experiment(experiment: Experiment) -> dict[str, object]:
    shows = {str(word): sorted(map(pointer_to, paths)) for word, paths in experiment.shows.items()}
    calls = list(experiment.calls)
    return {"name": experiment.name, "calls": calls, "shows": dict(sorted(shows.items()))}
