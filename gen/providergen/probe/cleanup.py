"""Deletes what the journal lists, and nothing else."""

from collections.abc import Mapping, Sequence
from typing import Any

from providergen.document import dig
from providergen.findings import Finding, Severity
from providergen.model import Operation, Resource
from providergen.probe.caller import Caller, Reply
from providergen.probe.descriptions import Values
from providergen.probe.journal import Entry, Journal, has_prefix, is_name


def sweep(
    journal: Journal, caller: Caller, resources: Mapping[str, Resource], spare: Sequence[Entry] = ()
) -> list[Finding]:
    """Children go before their parents. Returns an error for each object that is left."""
    faults = [
        (entry, remove(entry, journal, caller, resources.get(entry.resource)))
        for entry in journal.entries[::-1]
        if all(entry is not other for other in spare)
    ]
    deleted = [entry for entry, fault in faults if not fault and entry.is_confirmed]
    for entry in (entry for entry, fault in faults if fault):
        if any(_is_inside(entry, parent, resources) for parent in deleted):
            journal.close(entry)
    still_open = (each for each in faults if any(each[0] is other for other in journal.entries))
    return [left(entry, fault, journal) for entry, fault in still_open]


def _is_inside(entry: Entry, parent: Entry, resources: Mapping[str, Resource]) -> bool:
    """Whether its path begins with the parent's, so that it has gone with that."""
    if entry.resource not in resources:
        return False
    create, delete = (
        _filled(resources[each.resource].operations[step], each)
        for each, step in ((entry, "create"), (parent, "delete"))
    )
    return bool(delete) and create.startswith(f"{delete.rstrip('/')}/")


def _filled(operation: Operation | None, entry: Entry) -> str:
    path = operation.path if operation else ""
    for each in operation.arguments if operation else ():
        path = path.replace(f"{{{each.name}}}", str(entry.address.get(each.attribute or "", "?")))
    return path


def left(entry: Entry, fault: str, journal: Journal) -> Finding:
    verb = "is" if entry.is_confirmed else "may be"
    message = f"an object {verb} left on the server ({entry}): {fault}. {journal.path} lists it."
    return Finding("left-behind", Severity.ERROR, message, entry.resource)


def remove(entry: Entry, journal: Journal, caller: Caller, resource: Resource | None) -> str:
    """Closes the entry, or returns why it cannot."""
    if resource is None:
        return "the config has no such resource now"
    found = [entry.values]
    if not is_identified(resource, entry.values):
        if not _has_name(entry, resource):
            return "its id is not known, and it has no name to find it by"
        listed = caller.find(resource, entry.values)
        if listed.error:
            return "its id is not known, and no list shows it"
        found = [entry.values | identity for identity in listed.state or ()]
        if entry.is_confirmed and not found:
            return "its id is not known, and the list does not show it"
    # Two creates under one name may share an object, or make two.
    others = [o.values for o in journal.entries if o is not entry and o.resource == entry.resource]
    for values in found:
        is_listed = any(is_same_object(resource, values, other) for other in others)
        if not is_listed and (fault := _delete(entry, caller, resource, values)):
            return fault
    journal.close(entry)
    return ""


def _delete(entry: Entry, caller: Caller, resource: Resource, values: Values) -> str:
    is_unreadable = False
    if resource.operations["read"]:
        now = caller.read(resource, values)
        is_unreadable = now.state is None
        # A server may give the id of a deleted object to somebody else's new one.
        if (now.is_gone and not entry.is_confirmed) or is_anothers(entry, resource, now.state):
            return ""
    is_named = any(has_prefix(value, entry.prefix) for value in entry.address.values())
    if entry.is_earlier and not entry.is_confirmed and not is_named:
        return "its create was never answered, and someone else may have made it since"
    if not resource.operations["delete"]:
        return "the API has no delete for it"
    reply = caller.delete(resource, values)
    if is_deleted(reply) or (not entry.is_confirmed and status_of(reply) in (404, 410)):
        return ""
    # The API may say "gone" in a way that is not known yet, and then the list can tell.
    if is_unreadable and _has_name(entry, resource):
        listed = caller.find(resource, values)
        if not listed.error and not listed.state:
            return ""
    return f"its delete got {status_of(reply) or 'no answer'}"


def _has_name(entry: Entry, resource: Resource) -> bool:
    return any(
        has_prefix(entry.address.get(key), entry.prefix) for key in resource.wire.match_by[:1]
    )


def is_deleted(reply: Reply) -> bool:
    """The engine also fails if it waits for the object to go, and does not know the answer."""
    if not reply.error:
        return True
    last = reply.exchanges[-1] if reply.exchanges else None
    return status_of(reply) // 100 == 2 and last is not None and 400 <= last.status <= 500


def status_of(reply: Reply) -> int:
    exchange = reply.write or next(iter(reply.exchanges[::-1]), None)
    return exchange.status if exchange else 0


def is_anothers(entry: Entry, resource: Resource, state: Any) -> bool:
    """Whether the object that its id leads to has another name than it was given."""
    named = [path for path, value in entry.address.items() if has_prefix(value, entry.prefix)]
    if resource.identity[-1:] and resource.identity[-1] in named:
        return False
    names = [p for p in named if p in resource.wire.match_by[:1] or is_name(p)]
    shown = [dig(state, path.split(".")) for path in names if path not in resource.identity]
    return any(shown) and not any(has_prefix(name, entry.prefix) for name in shown)


def is_identified(resource: Resource, values: Any) -> bool:
    return all(dig(values, path.split(".")) not in (None, "") for path in resource.identity)


def is_same_object(resource: Resource, values: Values, other: Values) -> bool:
    ways = [path.split(".") for path in resource.identity]
    return all(dig(values, way) == dig(other, way) for way in ways)
