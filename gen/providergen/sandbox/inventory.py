"""What the API's lists held before the run created anything, and what they have gained since."""

import json
from dataclasses import dataclass
from typing import Any

from providergen.document import dig, merged
from providergen.model import Resource
from providergen.sandbox.answers import Stop
from providergen.sandbox.caller import PASSING, Caller
from providergen.sandbox.descriptions import nested
from providergen.sandbox.ownership import has_our_name, identity_of, is_identified
from providergen.traffic.settings import handles_of
from providergen.values.samples.nesting import Values


@dataclass(frozen=True, repr=False)
class Listed:
    """One item of a list."""

    values: Values
    """By the attributes' names, with the list's own parameters."""
    wire: Any
    key: tuple[str, ...]
    """What tells it from the other items, as far as the list shows that."""

    def has_identity(self, resource: Resource, values: Values) -> bool:
        wanted = identity_of(resource, values)
        if is_identified(resource, self.values):
            return identity_of(resource, self.values) == wanted
        return bool(wanted) and wanted[-1] in self.key


class ListSnapshot:
    """One list, under one parent."""

    def __init__(self, caller: Caller, resource: Resource, scope: Values, prefix: str) -> None:
        self.resource, self._caller, self.scope = resource, caller, scope
        self.status = 200
        """Of the last call for the list."""
        self.first_page: Any = None
        """The body of the last list, even if the engine found no items in it."""
        self.before = self.now()
        if self.before:
            self.before = [
                e for e in self.before if not has_our_name(resource, e.values, e.wire, prefix)
            ]

    def now(self) -> list[Listed] | None:
        """None if the list cannot be read."""
        if not has_list(self.resource, self.scope):
            return None
        reply = self._caller.list_all(self.resource, self.scope)
        self.status = reply.exchanges[-1].status if reply.exchanges else self.status
        self.first_page = reply.exchanges[0].body if reply.exchanges else None
        if reply.error:
            return None
        pairs = zip(reply.state or (), reply.wire or (), strict=True)
        return [self._listed(state or {}, wire) for state, wire in pairs]

    def added(self) -> list[Listed] | None:
        """If the first list could not be read, that is every item."""
        now, old = self.now(), {item.key for item in self.before or ()}
        return None if now is None else [item for item in now if item.key not in old]

    def _listed(self, state: Values, wire: Any) -> Listed:
        values = merged([self.scope, _without_nulls(state)])
        key = identity_of(self.resource, values)
        if not is_identified(self.resource, values):
            key = tuple(map(str, handles_of(wire).values())) or (json.dumps(wire, sort_keys=True),)
        return Listed(values, wire, key)


class Inventory:
    def __init__(self, caller: Caller, prefix: str) -> None:
        self._caller, self._prefix = caller, prefix
        self.collections: dict[tuple[str, str], ListSnapshot] = {}
        self._used: list[ListSnapshot] = []

    def of(self, resource: Resource, values: Values) -> ListSnapshot:
        """The list that an object with these values is in. It is read when first asked for."""
        scope = nested({path: dig(values, path.split(".")) for path in _parameters(resource)})
        key = resource.name, json.dumps(scope)
        known = self.collections.get(key)
        if known is None or not _is_listed_alike(known.resource, resource):
            self.collections[key] = ListSnapshot(self._caller, resource, scope, self._prefix)
        return self.collections[key]

    def before_creating(self, resource: Resource, values: Values) -> ListSnapshot:
        """Raises Stop rather than let a create go ahead blind, if the list is only down for now."""
        collection = self.of(resource, values)
        if collection.before is None and collection.status in PASSING:
            collection.before = collection.now()
        if collection.before is None and collection.status in PASSING:
            raise Stop("its list is unavailable, so nothing shows which objects are yours")
        if collection not in self._used:
            self._used.append(collection)
        return collection

    def take_used(self) -> list[ListSnapshot]:
        """Those that were created in since this was last asked."""
        used, self._used = self._used, []
        return used


def _is_listed_alike(one: Resource, other: Resource) -> bool:
    """A probe may have learnt where the list has its items, or what identifies them."""
    return one is other or (one.list_operation, one.identity) == (
        other.list_operation,
        other.identity,
    )


def has_list(resource: Resource, values: Values) -> bool:
    listing = resource.list_operation
    if listing is None:
        return False
    needed = [a.attribute for a in listing.arguments if a.attribute and a.location == "path"]
    return all(dig(values, path.split(".")) is not None for path in needed)


def _parameters(resource: Resource) -> list[str]:
    listing = resource.list_operation
    return listing.addressed_by if listing else []


def _without_nulls(state: Values) -> Values:
    return {
        name: _without_nulls(value) if isinstance(value, dict) else value
        for name, value in state.items()
        if value is not None
    }
