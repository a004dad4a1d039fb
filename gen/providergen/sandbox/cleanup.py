"""Deletes what the journal lists, and nothing else."""

import time
from collections.abc import Mapping, Sequence
from typing import Any

from providergen.document import merged
from providergen.findings import Finding, Severity
from providergen.model import Operation, Resource, Type, walk
from providergen.naming import is_id
from providergen.sandbox.answers import is_call_of
from providergen.sandbox.caller import PASSING, Reply
from providergen.sandbox.descriptions import nested
from providergen.sandbox.inventory import Listed, has_list
from providergen.sandbox.journal import Journal, JournalEntry, has_prefix
from providergen.sandbox.ownership import (
    belongs_to_another,
    has_our_name,
    identity_of,
    is_identified,
    is_marked,
    is_same_as_recorded,
    is_same_object,
)
from providergen.sandbox.session import Session
from providergen.traffic.settings import handles_of
from providergen.values.samples.nesting import Values


def sweep(session: Session, entries: Sequence[JournalEntry]) -> list[Finding]:
    """Children go before their parents. Returns an error for each object that is left."""
    journal, resources = session.journal, session.descriptions
    faults = [(entry, remove(session, entry)) for entry in entries[::-1]]
    deleted = [entry for entry, fault in faults if not fault and entry.is_confirmed]
    for entry in (entry for entry, fault in faults if fault):
        if any(_is_inside(entry, parent, resources) for parent in deleted):
            journal.close(entry)
    still_open = (item for item in faults if any(item[0] is other for other in journal.entries))
    return [left(entry, fault, journal) for entry, fault in still_open]


def _is_inside(
    entry: JournalEntry, parent: JournalEntry, resources: Mapping[str, Resource]
) -> bool:
    """Whether its path begins with the parent's, so that it has gone with that."""
    if entry.resource not in resources:
        return False
    create, delete = (
        _filled(resources[journaled.resource].operations[step], journaled)
        for journaled, step in ((entry, "create"), (parent, "delete"))
    )
    return bool(delete) and create.startswith(f"{delete.rstrip('/')}/")


def _filled(operation: Operation | None, entry: JournalEntry) -> str:
    path = operation.path if operation else ""
    if operation:
        for item in operation.arguments:
            path = path.replace(
                f"{{{item.name}}}", str(entry.address.get(item.attribute or "", "?"))
            )
    return path


def left(entry: JournalEntry, fault: str, journal: Journal) -> Finding:
    verb = "is" if entry.is_confirmed else "may be"
    message = f"an object {verb} left on the server ({entry}): {fault}. {journal.path} lists it."
    return Finding("left-behind", Severity.ERROR, message, entry.resource)


def remove(session: Session, entry: JournalEntry) -> str:
    """Closes the entry, or returns why it cannot."""
    resource = session.descriptions.get(entry.resource)
    if resource is None:
        return "the config has no such resource now"
    if is_identified(resource, entry.values):
        # An update that was under way when the run was killed may have given it another id.
        moved = _with_our_names(session, entry, resource) if entry.is_earlier else None
        found = [entry.values]
        found += [item for item in moved or () if not is_same_object(resource, item, entry.values)]
    else:
        searched = _search(session, entry, resource)
        if searched is None:
            return "its id is not known, and no list can show it"
        if entry.is_confirmed and not searched:
            return "its id is not known, and the list does not show it"
        found = searched
    # Two creates under one name may share an object, or make two.
    entries = session.journal.entries
    others = [o.values for o in entries if o is not entry and o.resource == entry.resource]
    for values in found:
        if any(is_same_object(resource, values, other) for other in others):
            continue
        fault = _delete(session, entry, resource, values)
        if fault:
            return fault
    session.journal.close(entry)
    return ""


def _search(session: Session, entry: JournalEntry, resource: Resource) -> list[Values] | None:
    """The objects that may have come of a create with no id, or None if no list can tell."""
    if not _has_name(entry, resource):
        ours = _with_our_names(session, entry, resource)
        # A nameless object that an earlier run made looks like any other.
        return None if entry.is_earlier and not ours else ours
    named = session.caller.find(resource, entry.values)
    old = [] if entry.is_earlier else session.inventory.of(resource, entry.values).before or []
    identities = named.state or []
    if not all(is_identified(resource, item) for item in identities):
        return _with_our_names(session, entry, resource)
    found = [entry.values | identity for identity in identities]
    found = [v for v in found if not any(item.has_identity(resource, v) for item in old)]
    if found or not (named.error or entry.is_confirmed):
        return found
    # The server, or an update, may have changed its name.
    return _with_our_names(session, entry, resource)


def _with_our_names(
    session: Session, entry: JournalEntry, resource: Resource
) -> list[Values] | None:
    """The listed objects that have a name which the entry's run made up, and have no entry."""
    collection = session.inventory.of(resource, entry.values)
    listed = collection.now() if entry.is_earlier else collection.added()
    if listed is None:
        return None
    ours = [item for item in listed if has_our_name(resource, item.values, item.wire, entry.prefix)]
    ours = [item for item in ours if not is_in_journal(session, resource, item, but=entry)]
    found = []
    for item in ours:
        address = address_in_list(session, resource, item, entry.prefix)
        if address is None:
            return None
        found.append(merged([entry.values, address]))
    return found


def address_in_list(
    session: Session, resource: Resource, item: Listed, prefix: str
) -> Values | None:
    """For an item with one of the run's names. The list may have its id under another key than the
    read has, and that counts if it leads to an object with such a name."""
    if is_identified(resource, item.values):
        return item.values
    if not resource.operations["read"]:
        return None
    for value in handles_of(item.wire).values():
        address = _with_own_id(resource, item.values, value)
        if is_marked(session.caller.read(resource, address).wire, prefix):
            return address
    return None


def _with_own_id(resource: Resource, values: Values, own: Any) -> Values:
    path = resource.identity[-1]
    is_text = dict(walk(resource.attributes))[path].type is Type.STRING
    return merged([values, nested({path: str(own) if is_text else own})])


def is_in_journal(
    session: Session, resource: Resource, item: Listed, but: JournalEntry | None = None
) -> bool:
    """Two resources may have one list, and then an entry of either counts."""
    for entry in session.journal.entries:
        theirs = session.descriptions.get(entry.resource)
        if entry is but or theirs is None or _list_path(theirs) != _list_path(resource):
            continue
        if is_identified(theirs, entry.values) and item.has_identity(theirs, entry.values):
            return True
    return False


def _list_path(resource: Resource) -> str:
    listing = resource.list_operation
    return listing.path if listing else ""


def _delete(session: Session, entry: JournalEntry, resource: Resource, values: Values) -> str:
    caller, now = session.caller, Reply()
    if resource.operations["read"]:
        now = caller.read(resource, values)
        is_ours_now = entry.is_confirmed and not entry.is_earlier
        if now.is_gone and not is_ours_now:
            return _doubt_of_absence(session, resource, values) if entry.is_earlier else ""
        is_renamed = is_ours_now and is_marked(now.wire, entry.prefix)
        # A server may give the id of a deleted object to somebody else's new one.
        if belongs_to_another(entry, resource, now.state) and not is_renamed:
            return ""
    if entry.is_in_doubt:
        return "nothing shows that it was not there before"
    if entry.is_earlier and not is_same_as_recorded(entry, resource, values, now.wire):
        doubt = _doubt(session, entry, resource, values, now)
        if doubt is not None:
            return doubt
    if not resource.operations["delete"]:
        return "the API has no delete for it"
    reply = caller.delete(resource, values)
    if is_deleted(resource, reply) or (not entry.is_confirmed and status_of(reply) in (404, 410)):
        return ""
    may_be_wrong_id = status_of(reply) in (400, 404, 422)
    if may_be_wrong_id and delete_under_another_id(session, entry, resource, values, now):
        return ""
    # The API may say "gone" in a way that is not known yet, and then the list can tell.
    if now.state is None and _in_list(session, resource, values) == []:
        return ""
    return why_not_deleted(reply)


def delete_under_another_id(
    session: Session, entry: JournalEntry, resource: Resource, values: Values, read: Reply
) -> str:
    """The read may take two ids, and the delete only one. The other counts if a read under it
    shows the very same object. Returns its key, if the object has gone."""
    caller = session.caller
    if not resource.identity or not is_marked(read.wire, entry.prefix):
        return ""
    ids = {key: v for key, v in read.wire.items() if is_id(key) and isinstance(v, str | int)}
    for key, value in (handles_of(read.wire) | ids).items():
        if str(value) == identity_of(resource, values)[-1]:
            continue
        address = _with_own_id(resource, values, value)
        again = caller.read(resource, address).wire
        if not is_marked(again, entry.prefix) or handles_of(again) != handles_of(read.wire):
            continue
        # The object may be in use for a moment.
        for pause in (0, 1, 3):
            time.sleep(pause)
            status = status_of(caller.delete(resource, address))
            if status // 100 == 2:
                return key
            if status == 404:
                break
    return ""


def _doubt_of_absence(session: Session, resource: Resource, values: Values) -> str:
    """A gateway answers 404 too. A list with no parent must then work, and lack the object."""
    if not has_list(resource, {}):
        return ""
    collection = session.inventory.of(resource, values)
    listed = collection.now()
    if listed is None and collection.status in (404, *PASSING):
        return "neither its read nor its list is answered"
    if any(item.has_identity(resource, values) for item in listed or ()):
        return "its read does not find it, and its list still has it"
    return ""


def _doubt(
    session: Session, entry: JournalEntry, resource: Resource, values: Values, read: Reply
) -> str | None:
    """For an earlier run's object that no read shows to be the same one. Returns None if the list
    shows that, nothing if it has gone, and else why it is left alone."""
    if read.state is None:
        listed = _in_list(session, resource, values)
        if listed is None:
            return "no read or list shows whether it is still the same object"
        if not listed or belongs_to_another(entry, resource, listed[0].values):
            return ""
        if is_same_as_recorded(entry, resource, values, listed[0].wire):
            return None
    if not entry.is_confirmed:
        return "its create was never answered, and someone else may have made it since"
    return "nothing in it shows that it is the same object, and its id may be another's by now"


def _in_list(session: Session, resource: Resource, values: Values) -> list[Listed] | None:
    listed = session.inventory.of(resource, values).now()
    if listed is None or not all(is_identified(resource, item.values) for item in listed):
        return None
    return [item for item in listed if item.has_identity(resource, values)]


def _has_name(entry: JournalEntry, resource: Resource) -> bool:
    return any(
        has_prefix(entry.address.get(key), entry.prefix) for key in resource.wire.match_by[:1]
    )


def is_deleted(resource: Resource, reply: Reply) -> bool:
    """The engine also fails if the read afterwards says "gone" in a way that it does not know, or
    cannot confirm. The probe is there to learn that, and looks in the list at the end."""
    if not reply.error:
        return True
    reads = [item for item in reply.exchanges if is_call_of(resource.operations["read"], item)]
    if not reads or reads[-1].status in (401, 429):
        return False
    if status_of(reply) // 100 == 2:
        return 400 <= reads[-1].status <= 500
    return status_of(reply) == reads[-1].status == 404


def why_not_deleted(reply: Reply) -> str:
    if status_of(reply) // 100 == 2:
        return "its delete succeeded, and a read still shows the object"
    return f"its delete got {status_of(reply) or 'no answer'}"


def status_of(reply: Reply) -> int:
    exchange = reply.write or next(iter(reply.exchanges[::-1]), None)
    return exchange.status if exchange else 0
