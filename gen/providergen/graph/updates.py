"""Chooses a resource's update among the calls that could be it."""

from dataclasses import replace

from providergen.graph import (
    arrays,
    bulk,
    collection_calls,
    intent,
    markers,
    payloads,
)
from providergen.graph.intent import says_create
from providergen.graph.lifecycle import Lifecycle, is_unreadable
from providergen.graph.placement import why_another
from providergen.graph.resemblance import (
    LIKENESS_WITH_OTHER_EVIDENCE,
    is_alike,
)
from providergen.graph.routes import Route
from providergen.graph.sitemap import Sitemap, acts_as
from providergen.spec import Encoding, SpecOperation


def with_best_update(bare: Lifecycle, updates: list[SpecOperation]) -> Lifecycle | None:
    create = bare.first
    if acts_as(create) == "POST" and create in updates:
        others = [update for update in updates if update is not create]
        if not _also_updates(bare):
            updates = others
        elif bare.route.is_item and intent.says_change(create):
            updates = [create, *others]  # Between equals the first wins, and this is known to fit.
        else:
            updates = others or [create]
    candidates = [replace(bare, update=op) for op in updates if op.request or is_unreadable(op)]
    return max(candidates, key=_merit, default=None)


def updates_elsewhere(sitemap: Sitemap, bare: Lifecycle) -> list[SpecOperation]:
    """On the collection with the id in the body, or on an item path that nothing creates."""
    if not bare.created or (bare.doubts and bare.item_route.is_item):
        return []  # It only attaches something, which such an update would change.
    found = []
    for method in ("PATCH", "PUT"):
        for update in sitemap.about(bare.route.noun, method):
            is_on_collection = Route.of(update.path).template == bare.route.template
            fits = _fits_on_collection if is_on_collection else _fits_on_item
            if fits(sitemap, bare, update):
                found.append(update)
    return found or ([bare.first] if collection_calls.is_upsert(bare) else [])


def _fits_on_collection(sitemap: Sitemap, bare: Lifecycle, update: SpecOperation) -> bool:
    sent = replace(bare, update=update).updated
    would_add_another = update is bare.create and not intent.says_change(update)
    if not sent or would_add_another or not sent.names & collection_calls.id_names(bare):
        return False
    if sent.array:
        return arrays.takes_one_of_many(sitemap, update, sent, bare)
    return not bulk.changes_many(update)


def _fits_on_item(sitemap: Sitemap, bare: Lifecycle, update: SpecOperation) -> bool:
    route, item = Route.of(update.path), bare.item_route
    is_claimed = sitemap.creator_of(route.template) or says_create(update)
    is_simpler = len(route.parameters) <= len(item.parameters)
    is_free = route.is_item and item.is_item and is_simpler and not is_claimed
    return is_free and is_alike(bare, update) and not why_another(bare.first, route)


def _also_updates(bare: Lifecycle) -> bool:
    """Whether a second POST changes what the first one made."""
    sent, stored = bare.created, bare.stored
    if bare.route.is_item:
        return not intent.only_creates(bare.first) and not (sent and sent.array)
    if not sent or not stored or stored.array or not intent.says_change(bare.first):
        return False
    return payloads.likeness(sent.names, stored.names) >= LIKENESS_WITH_OTHER_EVIDENCE


def _merit(lifecycle: Lifecycle) -> tuple[bool, float]:
    """Above all, how much of what a create sets this update is known to change."""
    update, created = lifecycle.update, lifecycle.created
    current = not (update and update.deprecated)
    if update and markers.only_list_of(update, lifecycle.noun):
        return current, 0
    if lifecycle.updated:
        return current, len((created or lifecycle.updated).names & lifecycle.updated.names)
    if update and update.request and update.request.encoding is Encoding.JSON_PATCH:
        return current, len(created.names) / 2 if created else 0
    return False, -1
