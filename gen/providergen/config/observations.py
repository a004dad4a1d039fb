"""The file of observations that `observe` writes and the config names.

    format: 1
    resources:
      POST /orgs:                 # a resource, by its create operation
        /name: [accepted]         # a wire path, with what was seen of it
        /visibility: [filled_in, omitted]
    responses:
      GET /orgs/{org}:            # any operation, with where its responses depart from the spec
        /avatar/size: [undeclared]
        /visibility: [outside_enum]

A wire path is a JSON Pointer without list indexes and map keys. Under `resources` it starts inside
any envelope, as `Field.wire_path` does; under `responses` it starts at the body. The file holds
names and no values. docs/traffic.md describes it.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple, TypeVar

import yaml

from providergen.config.loading import Config
from providergen.document import Document, Place, pointer_steps, read
from providergen.findings import suggestion
from providergen.spec import Operation

FORMAT = 1
WirePath = tuple[str, ...]


class Fact(StrEnum):
    """What a recording showed of one field of a resource."""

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


class Departure(StrEnum):
    """How a response differed from the spec."""

    UNDECLARED = "undeclared"
    """The spec lacks the field. Its name is `*` where the name might itself be data."""
    OUTSIDE_ENUM = "outside_enum"
    WRONG_TYPE = "wrong_type"
    MISSING = "missing"
    """The response's `required` list names it, and it was absent."""


class Mismatch(NamedTuple):
    operation: str
    """Such as `GET /orgs/{org}`, which is `str(operation)`."""
    path: WirePath
    departure: Departure
    at: Place
    """In the file of observations."""


Seen = TypeVar("Seen", Fact, Departure)
Table = Mapping[str, Mapping[WirePath, frozenset[Seen]]]


class Observations(NamedTuple):
    document: Document
    resources: Table[Fact]
    responses: Table[Departure]

    def facts(self, create: Operation | str | None, path: Sequence[str]) -> frozenset[Fact]:
        """What was seen of a field; empty if nothing was."""
        return self.resources.get(str(create), {}).get(tuple(path), frozenset())

    def saw(self, create: Operation | str | None, path: Sequence[str], fact: Fact) -> Place | None:
        """The line that records this fact, if one does."""
        if fact not in self.facts(create, path):
            return None
        return self.document.root.child("resources", str(create), pointer(path))

    def mismatches(self) -> Iterator[Mismatch]:
        """Every place where a response departed from the spec."""
        for operation, paths in self.responses.items():
            for path, departures in paths.items():
                at = self.document.root.child("responses", operation, pointer(path))
                yield from (Mismatch(operation, path, each, at) for each in sorted(departures))


def load_observations(config: Config) -> Observations | None:
    if config.settings.observations is None:
        return None
    document = read(config.locate(config.settings.observations))
    document.relative_name = "observations"
    data, root = document.data, document.root
    if not isinstance(data, dict) or "format" not in data:
        message = "not a file of observations. `providergen observe` writes one from a HAR file."
        raise root.error("observations", message)
    if data["format"] != FORMAT:
        message = f"this providergen reads format {FORMAT}. Upgrade it, or run `observe` again."
        raise root.child("format").error("observations", message)
    for key, _ in document.duplicates:
        raise root.error("observations", f'the key "{key}" appears twice. Merge the two entries.')
    known = ("format", "resources", "responses")
    for key in sorted(data.keys() - known):
        raise root.child(key).error("observations", f"unknown key.{suggestion(key, known)}")
    return Observations(
        document,
        _table(data.get("resources"), root.child("resources"), Fact),
        _table(data.get("responses"), root.child("responses"), Departure),
    )


def dump_observations(resources: Table[Fact], responses: Table[Departure]) -> str:
    """Sorted, with one line for each field."""
    sections = {
        name: {
            operation: {pointer(path): sorted(map(str, paths[path])) for path in sorted(paths)}
            for operation, paths in sorted(table.items())
        }
        for name, table in (("resources", resources), ("responses", responses))
    }
    text = yaml.safe_dump(
        {"format": FORMAT, **sections},
        sort_keys=False,
        default_flow_style=None,
        allow_unicode=True,
        width=1000,
    )
    return f"# Written by `providergen observe`. It holds names of fields, and no values.\n{text}"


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
