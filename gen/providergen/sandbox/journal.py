"""The file that lists each object before it is created, until it has been deleted."""

import threading
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, JsonValue, ValidationError

from providergen.document import dig
from providergen.findings import unusable
from providergen.model import Resource, walk
from providergen.naming import fold, is_id, words
from providergen.sandbox.descriptions import nested
from providergen.values.samples.nesting import Values
from providergen.vocabulary.identifiers import NAME_FIELDS
from providergen.writer.single_file import save


class JournalEntry(BaseModel):
    resource: str
    prefix: str
    """What the names that this run made up begin with."""
    address: dict[str, JsonValue]
    """Its name and ids, by the attributes' dotted paths."""
    is_confirmed: bool = False
    """Whether the API has said that it created it."""
    stamps: list[str] = []
    """Digests that tell it from a later object with the same id."""
    is_in_doubt: bool = False
    """Whether the create may have returned an object that was there before."""
    is_earlier: bool = Field(default=False, exclude=True)

    @property
    def values(self) -> Values:
        return nested(self.address)

    def __str__(self) -> str:
        return as_text(self.address)


class _JournalFile(BaseModel):
    endpoint: str
    objects: list[JournalEntry]


class Journal:
    """The file exists only while it lists something."""

    def __init__(self, path: Path, endpoint: str) -> None:
        self.path, self._endpoint = path, endpoint.rstrip("/")
        self.entries: list[JournalEntry] = self._stored() if path.exists() else []
        self._lock = threading.Lock()

    def add(self, resource: Resource, values: Values, prefix: str) -> JournalEntry:
        """To be called before the create is sent."""
        address = address_of(resource, values, prefix)
        entry = JournalEntry(resource=resource.name, prefix=prefix, address=address)
        with self._lock:
            self.entries = [*self.entries, entry]
            self._write()
        return entry

    def confirm(self, entry: JournalEntry, resource: Resource, state: Values) -> None:
        with self._lock:
            entry.address = entry.address | address_of(resource, state, entry.prefix)
            entry.is_confirmed = True
            self._write()

    def close(self, entry: JournalEntry) -> None:
        with self._lock:
            self.entries = [other for other in self.entries if other is not entry]
            self._write()

    def _stored(self) -> list[JournalEntry]:
        try:
            stored = _JournalFile.model_validate_json(self.path.read_bytes().decode("utf-8-sig"))
        except (ValidationError, UnicodeError):
            message = "this is not a journal of created objects. Move it away."
            raise unusable("journal", message, str(self.path)) from None
        if stored.endpoint != self._endpoint:
            message = f"this lists objects that are left at {stored.endpoint}. Run with that "
            raise unusable("journal", message + "--endpoint first.", str(self.path))
        return [entry.model_copy(update={"is_earlier": True}) for entry in stored.objects]

    def _write(self) -> None:
        if not self.entries:
            self.path.unlink(missing_ok=True)
            return
        contents = _JournalFile(endpoint=self._endpoint, objects=self.entries)
        save(self.path, contents.model_dump_json(indent=1) + "\n", replaces=_is_journal)


def _is_journal(content: bytes) -> bool:
    try:
        _JournalFile.model_validate_json(content.decode("utf-8-sig"))
    except (ValidationError, UnicodeError):
        return False
    return True


def as_text(address: Mapping[str, Any]) -> str:
    return ", ".join(f"{path} {value}" for path, value in address.items()) or "no name"


def is_name(path: str) -> bool:
    return "." not in path and (fold(path) in NAME_FIELDS or words(path)[-1:] == ("name",))


def has_prefix(value: Any, prefix: str) -> bool:
    """Whether it is a name that the run made up, however the server has respelt it."""
    return isinstance(value, str) and prefix in value.lower()


def address_of(resource: Resource, values: Values, prefix: str) -> dict[str, JsonValue]:
    """What it takes to find and delete the object."""
    calls = (resource.operations["read"], resource.operations["delete"], resource.listing)
    arguments = [
        argument for call in calls if call for argument in call.arguments if argument.attribute
    ]
    needed = {
        argument.attribute
        for argument in arguments
        if argument.location == "path" or is_id(argument.name) or is_name(argument.name)
    }
    found = {}
    for path, attribute in walk(resource.attributes):
        value = dig(values, path.split("."))
        is_key = path in resource.wire.match_by
        is_ours = (is_key or is_name(path)) and has_prefix(value, prefix)
        is_wanted = is_ours or (is_key and is_id(path)) or path in {*needed, *resource.identity}
        if is_wanted and isinstance(value, str | int) and not attribute.sensitive:
            found[path] = value
    return dict(found)
