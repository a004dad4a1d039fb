"""Lists again, deletes the new objects that have the run's names, and names the others."""

import time
from collections.abc import Iterable

from providergen.findings import Finding, Severity
from providergen.report.quoting import listed
from providergen.sandbox.cleanup import address_in_list, is_in_journal, remove
from providergen.sandbox.inventory import Listed, ListSnapshot
from providergen.sandbox.journal import address_of, as_text
from providergen.sandbox.ownership import has_our_name, is_identified, is_marked
from providergen.sandbox.session import Session
from providergen.traffic.settings import handles_of

# A list may trail a delete, and a delete may take a while.
_PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0)
_MOST_NAMED = 20


def remove_strays(session: Session, collections: Iterable[ListSnapshot]) -> list[ListSnapshot]:
    """A stray is what a call made besides the object that it was meant to. One that cannot be
    deleted stays in the journal. Returns the collections that had anything new."""
    changed, prefix = [], session.inventor.prefix
    for collection in list(collections)[::-1]:
        resource = session.descriptions.setdefault(collection.resource.name, collection.resource)
        added = _unaccounted(session, collection)
        for item in added:
            if not has_our_name(resource, item.values, item.wire, prefix):
                continue
            address = address_in_list(session, resource, item, prefix)
            if address:
                entry = session.journal.add(resource, address, prefix)
                session.journal.confirm(entry, resource, {})
                remove(session, entry)
        if added or _has_broken(collection):
            changed.append(collection)
    return changed


def remaining(session: Session, collections: Iterable[ListSnapshot]) -> list[Finding]:
    """What the lists have gained, besides the objects in the journal."""
    findings, prefix, pauses = [], session.inventor.prefix, list(_PAUSES)
    for collection in collections:
        added = _unaccounted(session, collection)
        while pauses and any(is_marked(item.wire, prefix) for item in added):
            time.sleep(pauses.pop(0))
            added = _unaccounted(session, collection)
        ours = [item for item in added if is_marked(item.wire, prefix)]
        others = [item for item in added if not is_marked(item.wire, prefix)]
        name = collection.resource.name
        if _has_broken(collection):
            message = (
                f"its list now gets {collection.status}, so it cannot show what this run has left. "
                f"Look for names that begin with {prefix}."
            )
            findings.append(Finding("left-behind", Severity.ERROR, message, name))
        if ours:
            message = f"its list still has what this run made: {_named(collection, ours, prefix)}."
            findings.append(Finding("left-behind", Severity.ERROR, message, name))
        if others:
            message = (
                f"its list has gained {_named(collection, others, prefix)}. Nothing shows whether "
                "this run or someone else made that, so it is left alone."
            )
            findings.append(Finding("left-behind", Severity.WARNING, message, name))
    return findings


def _has_broken(collection: ListSnapshot) -> bool:
    """A create that was refused may have stored an object that the server cannot show. A list
    under a parent may fail just because that has been deleted."""
    return not collection.scope and collection.before is not None and collection.status >= 500


def _unaccounted(session: Session, collection: ListSnapshot) -> list[Listed]:
    added = collection.added() or []
    if collection.before is None:
        added = [item for item in added if is_marked(item.wire, session.inventor.prefix)]
    return [item for item in added if not is_in_journal(session, collection.resource, item)]


def _named(collection: ListSnapshot, items: list[Listed], prefix: str) -> str:
    names = []
    for item in items:
        address = address_of(collection.resource, item.values, prefix)
        if not is_identified(collection.resource, item.values):
            address |= handles_of(item.wire)
        names.append(f"({as_text(address)})")
    return listed(names, most=_MOST_NAMED)
