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

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import AfterValidator, BaseModel, BeforeValidator, PlainValidator, ValidationError

from providergen.config.loading import Config
from providergen.document import Document, Place, pointer_steps, pointer_to, read
from providergen.document.dumping import Dumper
from providergen.findings import InputError, suggestion
from providergen.observations.records import (
    EXPERIMENTS,
    Departure,
    Experiment,
    Fact,
    Observations,
    Record,
    Seen,
    Table,
    WirePath,
)
from providergen.observations.settings import (
    FieldSettings,
    Habits,
    ResourceSettings,
    validated,
)
from providergen.observations.verdicts import ProbeVerdict

FORMAT = 3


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
