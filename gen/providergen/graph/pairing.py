"""Finds the read, update and delete that go with a create."""

from dataclasses import replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from providergen.graph import (
    arrays,
    bulk,
    collection_calls,
    endings,
    intent,
    lists,
    payloads,
    procedures,
)
from providergen.graph.intent import says_create
from providergen.graph.lifecycle import Doubt, Lifecycle, is_unreadable
from providergen.graph.operation_graph import OperationGraph
from providergen.graph.placement import adds_to_item, is_job, only_changes_item, why_another
from providergen.graph.resemblance import (
    LIKENESS_OF_READ,
    LIKENESS_WITH_OTHER_EVIDENCE,
    resemblance,
    returns_the_same,
    takes_the_same,
)
from providergen.graph.routes import ANY, Route, Template
from providergen.graph.sitemap import Sitemap, acts_as
from providergen.graph.updates import updates_elsewhere, with_best_update
from providergen.naming import fold, words
from providergen.spec import SpecOperation
from providergen.vocabulary.identifiers import GENERIC_IDENTIFIERS
from providergen.vocabulary.paths import VIEW_NOUNS

_UPDATE_METHODS = ("PATCH", "PUT", "POST")


class _ItemRoutes(NamedTuple):
    read: SpecOperation | None
    homes: list[Template]
    """Every template at which it can be changed."""
    doubts: tuple[Doubt, ...] = ()


class Pairing:
    def __init__(self, graph: OperationGraph, sitemap: Sitemap) -> None:
        self._graph, self._map = graph, sitemap

    def complete(self, create: SpecOperation) -> Lifecycle:
        if by_verbs := self._procedures_of(create):
            return by_verbs
        route, adds = Route.of(create.path), self.adds_to_collection(create)
        if adds:
            read, homes, doubts = self._item_of(create)
        else:
            homes = self._spellings(route.template, create) if route.is_item else [route.template]
            homes = [t for t in homes if Route.at(t).is_by_name == route.is_by_name]
            read, doubts = self._first(homes, "GET") or self._view(create, route.template), ()
        if read is None:
            listing = self._listing(route.template) if homes[:1] != [route.template] else None
            read = listing or self._listing(route.collection)
        read, delete = (
            op and self._map.nearest(op, create) for op in (read, self._first(homes, "DELETE"))
        )
        if adds and delete and (not read or lists.is_list(read)):
            read = self._read_by_verb(create) or read or self._loosely_typed_list(create, delete)
        bare = Lifecycle(create, read, None, delete, doubts)
        if adds and not delete and not doubts:
            delete = collection_calls.delete_by_key(self._map, bare)
            bare = replace(bare, delete=delete)
        bare = self.with_its_answer(bare)
        if not read and delete and bare.item_route.is_item:
            bare = self._read_in_parent(bare)
        found = (self._map.on(t, method) for t in homes for method in _UPDATE_METHODS)
        updates = [self._map.nearest(update, create) for update in found if update]
        if adds and homes == [route.template] and self._holds_many(bare):
            bare, updates = _without_bulk(bare, updates), []
        if delete and not adds and route.is_item and only_changes_item(self._map, create):
            doubt = Doubt("delete", delete, "address the object that the create only changes")
            bare = replace(bare, delete=None, doubts=(*bare.doubts, doubt))
            return with_best_update(bare, [create]) or bare
        whole = (
            with_best_update(bare, updates)
            or with_best_update(bare, updates_elsewhere(self._map, bare))
            or bare
        )
        return whole if delete else self._with_ending(whole, adds)

    def _procedures_of(self, create: SpecOperation) -> Lifecycle | None:
        """Where a verb in each path says what the call does, and the id is in its body or query."""
        calls, own = self._map.procedures, procedures.procedure_of(create.path)
        has_items = (*Route.of(create.path).template, ANY) in self._map.at
        if create.method != "POST" or own.step not in (None, "create") or has_items:
            return None
        bare = Lifecycle(create, calls.beside(create, "read"))
        if not bare.key or not bare.created or not bare.stored or bare.stored.array:
            return None
        if payloads.likeness(bare.created.names, bare.stored.names) < LIKENESS_WITH_OTHER_EVIDENCE:
            return None
        update, delete = (calls.beside(create, step) for step in ("update", "delete"))
        # A call that is not told which object is meant may reach them all.
        update, delete = (op if op and bare.takes_key(op) else None for op in (update, delete))
        return replace(bare, update=update, delete=delete) if update or delete else None

    def _read_by_verb(self, create: SpecOperation) -> SpecOperation | None:
        """Such as `POST /widgets/{id}/describe`."""
        read = self._map.procedures.on_item(create, "read")
        if not read or is_unreadable(read) or resemblance(create, read) < LIKENESS_OF_READ:
            return None
        return None if read.required_members else read

    def _loosely_typed_list(
        self, create: SpecOperation, delete: SpecOperation
    ) -> SpecOperation | None:
        """The collection's GET, where the spec gives it the type of one of its objects."""
        listed = Lifecycle(
            create, self._map.on(Route.of(create.path).template, "GET"), None, delete
        )
        stored, sent = listed.stored, listed.created
        is_same = (
            stored and sent and stored.array and stored.schema.identity == sent.schema.identity
        )
        return listed.read if is_same else None

    def _read_in_parent(self, bare: Lifecycle) -> Lifecycle:
        """With the parent's read, if that lists objects like the one that the create takes."""
        inside = replace(bare, read=lists.parent_read(self._map, bare))
        if inside.own_read or not inside.stored or not inside.created:
            return bare
        likeness = payloads.likeness(inside.created.names, inside.stored.names)
        return inside if likeness >= LIKENESS_OF_READ else bare

    def _with_ending(self, lifecycle: Lifecycle, is_made_by_create: bool) -> Lifecycle:
        """With the action that deletes it, or else a doubt for each that may."""
        is_own = is_made_by_create and not lifecycle.doubts
        action = endings.deleting_action(self._map, lifecycle) if is_own else None
        if action:
            return replace(lifecycle, delete=action)
        actions = endings.endings(self._map, lifecycle)
        doubts = (Doubt("delete", action, "only stop it") for action in actions)
        return replace(lifecycle, doubts=(*lifecycle.doubts, *doubts))

    def with_its_answer(self, bare: Lifecycle) -> Lifecycle:
        if self._answers_with_parent(bare):
            return replace(bare, answers_with="parent")
        reply = None if is_job(bare.noun) else bare.reply
        lookups = self._lookups.get(reply.schema.identity, []) if reply and reply.names else []
        if any(is_job(lookup.noun) and lookup.read is not bare.read for lookup in lookups):
            return replace(bare, answers_with="job")
        return bare

    def _answers_with_parent(self, bare: Lifecycle) -> bool:
        reply, stored = bare.reply, bare.stored
        if not reply or bare.is_nested or not bare.item_route.is_item:
            return False
        if stored and stored.schema.identity == reply.schema.identity:
            return False
        parent = Lifecycle(read=lists.parent_read(self._map, bare)).stored
        if not parent or not parent.names:
            return False
        return parent.schema.identity == reply.schema.identity or (
            parent.names == reply.names and not (stored and stored.names == reply.names)
        )

    def adds_to_collection(self, create: SpecOperation) -> bool:
        """Whether it makes something new below its path, rather than at it."""
        route = Route.of(create.path)
        below = (*route.template, ANY)
        if acts_as(create) == "PUT" and not route.is_item:
            return self._puts_one_item(create, below) or self._puts_items(create, below)
        if acts_as(create) != "POST":
            return False
        if route.is_item:
            # In `/flags/{project}` above `/flags/{project}/{flag}`, the parameter is a parent.
            return below in self._map.at and not self._map.on(route.template, "DELETE")
        read = self._map.on(route.template, "GET")
        stored = Lifecycle(read=read).stored if read else None
        is_one = stored and not stored.array and self._map.on(route.template, "DELETE")
        return not is_one or below in self._map.at

    def _puts_one_item(self, put: SpecOperation, item: Template) -> bool:
        """Whether a PUT on a collection takes what is then found at `/{id}` below it."""
        read, sent = self._map.on(item, "GET") or self._listing(item[:-1]), Lifecycle(put).created
        stored = Lifecycle(read=read).stored if read and item in self._map.at else None
        own = Lifecycle(read=self._map.on(item[:-1], "GET"))
        is_singleton = own.read and own.stored and not own.stored.array
        if not sent or sent.array or not stored or is_singleton or bulk.changes_many(put):
            return False
        # With a switch or two and nothing that names an object, it may be meant for them all.
        inputs = stored.names - {fold(member.name) for member in stored.schema.read_only_members}
        is_named = any(
            GENERIC_IDENTIFIERS.intersection(words(key[-1])) for key in sent.schema.properties
        )
        if len(sent.names) <= 2 and sent.names < inputs and not (is_named or says_create(put)):
            return False
        return payloads.likeness(sent.names, stored.names) >= LIKENESS_WITH_OTHER_EVIDENCE

    def _puts_items(self, put: SpecOperation, item: Template) -> bool:
        """Whether only a PUT of an array makes what can be read and deleted below it."""
        lifecycle = Lifecycle(put, self._map.on(item, "GET"), None, self._map.on(item, "DELETE"))
        if not lifecycle.read or not lifecycle.delete or self._map.on(item[:-1], "POST"):
            return False
        if self._map.on(item, "PUT") and not intent.adds(put):
            return False
        if intent.only_updates(put) or not intent.says_some(put):
            return False
        return arrays.takes_one_of_many(self._map, put, lifecycle.created, lifecycle)

    def _holds_many(self, bare: Lifecycle) -> bool:
        """Whether the create's own path is a collection, and not the one thing that it makes."""
        if bare.stored:
            return bool(bare.stored.array)
        return bare.route.is_plural and bare.first.request is not None

    def _item_of(self, create: SpecOperation) -> _ItemRoutes:
        collection = Route.of(create.path).template
        below = (self._spellings(collection + (ANY,) * count, create) for count in (1, 2, 3))
        # Of `/buckets/{region}` and `/buckets/{region}/{name}`, the item is what can be deleted.
        depths = list(filter(None, below))
        homes = min(depths, key=lambda homes: not self._first(homes, "DELETE"), default=[])
        if read := self._first(homes, "GET") or self._view(create, (*collection, ANY)):
            return _ItemRoutes(read, homes)
        alone = (
            _ItemRoutes(None, homes)
            if homes
            else _ItemRoutes(self._map.on(collection, "GET"), [collection])
        )
        read = self._parent_of_its_kind(create) or self._linked_read(create)
        read = read or self._read_elsewhere(create)
        read = read or (None if homes else collection_calls.read_beside(self._map, create))
        places = [Route.of(read.path).template] if read else []
        places = places or ([] if homes else self._unclaimed_homes(create))
        if not places:
            return alone
        there = places[0]
        home, owner = Route.at(there), self._map.creator_of(there)
        is_child = Route.of(create.path).adds_child_of(home)
        instead = why_another(create, home)
        if not instead and read:
            instead = "its parent" if adds_to_item(create, read) else None
        if owner not in (None, create) and not is_child:
            # What is there has a create of its own, so this one may only attach it.
            if homes and not instead:
                return _ItemRoutes(self._listing(collection) or read, homes)
            if not (owner and takes_the_same(create, owner) and returns_the_same(create, owner)):
                instead = instead or "what another operation creates"
        if not instead:
            own = self._spellings(there, create) if owner in (None, create) else [there]
            return _ItemRoutes(read, [*homes, *own])
        left_out = {
            "read": None if alone.read or self._listing(collection) else read,
            "update": None if homes else self._first(places, "PATCH") or self._first(places, "PUT"),
            "delete": None if self._first(alone.homes, "DELETE") else self._first(places, "DELETE"),
        }
        doubts = tuple(Doubt(step, op, f"address {instead}") for step, op in left_out.items() if op)
        return alone._replace(doubts=doubts)

    def _view(self, create: SpecOperation, item: Template) -> SpecOperation | None:
        """A read such as `/widgets/{id}/details`."""
        reads = (op for view in sorted(VIEW_NOUNS) for op in self._map.about(view, "GET"))
        below = [read for read in reads if Route.of(read.path).template[:-1] == item]
        best = max(below, key=lambda read: resemblance(create, read), default=None)
        return best if best and resemblance(create, best) >= LIKENESS_OF_READ else None

    def _parent_of_its_kind(self, create: SpecOperation) -> SpecOperation | None:
        """The read that serves both a folder and what `/folders/{id}/children` makes."""
        route = Route.of(create.path)
        read = self._map.on(route.template[:-1], "GET")
        if not read or not route.adds_child_of(Route.of(read.path)):
            return None
        return read if resemblance(create, read) >= LIKENESS_OF_READ else None

    def _unclaimed_homes(self, create: SpecOperation) -> list[Template]:
        """A top-level item path with the same noun, which has a delete but no create or read."""
        route = Route.of(create.path)
        for delete in self._map.about(route.noun, "DELETE"):
            home = Route.of(delete.path)
            is_on_top = home.is_item and len(home.nouns) == 1 and len(route.nouns) > 1
            is_claimed = self._map.creator_of(home.template) or self._map.on(home.template, "GET")
            if is_on_top and not is_claimed and says_create(create):
                return [home.template]
        return []

    def _spellings(self, item: Template, create: SpecOperation) -> list[Template]:
        """Another version's operations count only where that version has no create."""
        outline, plain = Route.of(create.path).outline, Route.at(item).without_variant

        def has_rival(template: Template) -> bool:
            rival = self._map.creator_of(template) or self._map.on(template, create.method)
            is_other = rival is not None and rival is not create and template != plain
            return bool(rival and is_other and Route.of(rival.path).outline == outline)

        return [t for t in self._map.spellings(item) if t == item or not has_rival(t)]

    def _first(self, templates: list[Template], method: str) -> SpecOperation | None:
        found = filter(None, (self._map.on(template, method) for template in templates))
        return min(found, key=lambda operation: operation.deprecated, default=None)

    def _listing(self, collection: Template) -> SpecOperation | None:
        return lists.typed_list(self._map, collection)

    def _linked_read(self, create: SpecOperation) -> SpecOperation | None:
        """A link may also lead to a related resource, so what the two return must be alike."""
        linked = [op for op in self._graph.supplied_by(create) if op.method == "GET"]
        alike = (r for r in linked if resemblance(create, r) >= LIKENESS_WITH_OTHER_EVIDENCE)
        return next(alike, None)

    def _read_elsewhere(self, create: SpecOperation) -> SpecOperation | None:
        route = Route.of(create.path)

        def fit(read: SpecOperation) -> tuple[float, int, int]:
            other = Route.of(read.path)
            pairs = zip(route.template, other.template, strict=False)
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            return round(resemblance(create, read), 1), shared, -len(other.template)

        reads = (op for op in self._map.about(route.noun, "GET") if Route.of(op.path).is_item)
        best = max(reads, key=fit, default=None)
        if best and resemblance(create, best) >= LIKENESS_OF_READ:
            return best
        return self._read_by_schema(create)

    def _read_by_schema(self, create: SpecOperation) -> SpecOperation | None:
        """Under another noun, only a create that says so and returns the same schema counts.

        If the schema has a create under its own noun, this one is an action such as a fork.
        """
        route, reply = Route.of(create.path), Lifecycle(create).reply
        if not reply or not says_create(create) or route.is_action:
            return None
        lookups = self._lookups.get(reply.schema.identity, [])
        creates = (op for lookup in lookups for op in self._map.about(lookup.route.noun, "POST"))
        if any(op is not create and not Route.of(op.path).is_item for op in creates):
            return None
        outside = (
            lookup.read
            for lookup in sorted(lookups, key=lambda lookup: len(lookup.route.template))
            if route.template[: len(lookup.route.template)] != lookup.route.template
        )
        return next(outside, None)

    @cached_property
    def _lookups(self) -> dict[object, list[Lifecycle]]:
        by_schema: dict[object, list[Lifecycle]] = {}
        for operations in self._map.at.values():
            lookup = Lifecycle(read=operations.get("GET"))
            if lookup.read and lookup.route.is_item and lookup.stored and not lookup.stored.array:
                by_schema.setdefault(lookup.stored.schema.identity, []).append(lookup)
        return by_schema


def _without_bulk(bare: Lifecycle, updates: list[SpecOperation]) -> Lifecycle:
    """On a collection, only a request that names the member leaves the others alone."""
    delete, doubts = bare.delete, list(bare.doubts)
    # An optional parameter is never sent, so it picks nothing.
    picks = delete and any(p.location == "query" and p.required for p in delete.parameters)
    if delete and not delete.request and not picks:
        doubts.append(Doubt("delete", delete, "address the whole collection"))
        delete = None
    others = [update for update in updates if update is not bare.create]
    doubts += [Doubt("update", update, "address the whole collection") for update in others[:1]]
    return replace(bare, delete=delete, doubts=tuple(doubts))
