"""Where responses depart from the spec, told in names that are safe to show."""

import re
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from providergen.observations.records import Departure, WirePath
from providergen.spec import Kind, Mark, Schema
from providergen.spec.wire import declared, inner, wire_path
from providergen.traffic.conformance import Conformance
from providergen.traffic.routing import Match
from providergen.values.leaves import texts_in

HIDDEN = "*"
_BY_KEYWORD = {
    "enum": Departure.OUTSIDE_ENUM,
    "type": Departure.WRONG_TYPE,
    "required": Departure.MISSING,
}
# Words in snake, kebab or camel case. A token, a number, an address or a host name is not.
_FIELD_NAME = re.compile(
    r"_?[A-Za-z][a-z]{0,15}\d{0,3}(([_-][a-z]|[A-Z][a-z])[a-z]{0,15}){0,5}(ID|IP|URI|URL)?"
)


def departures(
    matches: list[Match], conformance: Conformance
) -> dict[str, dict[WirePath, frozenset[Departure]]]:
    found: dict[str, dict[WirePath, frozenset[Departure]]] = {}
    keys = _Keys()
    seen: list[tuple[str, WirePath, Departure]] = []
    for call, operation, _ in matches:
        keys.data.update(unquote(call.path).lower().split("/"))
        texts = texts_in([call.query, call.headers, call.sent, call.returned])
        keys.data.update(map(str.lower, texts))
        if operation.request:
            keys.visit(call.sent, operation.request.schema, None, ())
        if not call.succeeded or call.returned is None or not operation.response:
            continue
        schema = operation.response.schema
        keys.visit(call.returned, schema, str(operation), ())
        for fault in conformance.of_response(operation, call.returned, Mark.WRITE_ONLY):
            # Servers write null for "absent" so widely that it is not worth a report.
            if fault.keyword in _BY_KEYWORD and not fault.is_null:
                path = wire_path(schema, fault.steps)
                seen.append((str(operation), path, _BY_KEYWORD[fault.keyword]))
    for name, path, departure in (*seen, *keys.undeclared()):
        paths = found.setdefault(name, {})
        paths[path] = paths.get(path, frozenset()) | {departure}
    return found


class _Keys:
    """An undeclared key is a field's name, or else data that the spec mistook for fields."""

    def __init__(self) -> None:
        self.data: set[str] = set()
        self._known: set[str] = set()
        self._extra: dict[tuple[str, WirePath], list[set[str]]] = {}

    def visit(self, value: Any, schema: Schema, operation: str | None, path: WirePath) -> None:
        element = inner(schema, 0) if isinstance(value, list) else None
        if element:
            for item in value:
                self.visit(item, element, operation, path)
        if not isinstance(value, dict):
            return
        members = declared(schema)
        self._known |= members.keys()
        extra = value.keys() - members.keys()
        if _is_open(schema):
            self.data.update(key.lower() for key in extra)
        elif operation and value:
            self._extra.setdefault((operation, path), []).append(extra)
            if extra == value.keys():
                self.data.update(key.lower() for key in extra)
        for key, member in value.items():
            below = inner(schema, key)
            if below:
                self.visit(member, below, operation, (*path, key) if key in members else path)

    def undeclared(self) -> Iterator[tuple[str, WirePath, Departure]]:
        for (operation, path), objects in self._extra.items():
            for key in set().union(*objects):
                is_usual = len(objects) == 1 or sum(key in extra for extra in objects) > 1
                is_name = is_usual and _FIELD_NAME.fullmatch(key) and key.lower() not in self.data
                shown = key if is_name or key in self._known else HIDDEN
                yield operation, (*path, shown), Departure.UNDECLARED


def _is_open(schema: Schema) -> bool:
    if schema.kind is not Kind.OBJECT or schema.element:
        return True
    return any(part.data.get("additionalProperties") in (True, {}) for part in schema.identity)
