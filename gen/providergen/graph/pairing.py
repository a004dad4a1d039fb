"""Finds the read, update and delete that go with a create."""

from functools import cached_property
from itertools import takewhile

from providergen.graph import payloads
from providergen.graph.lifecycle import Lifecycle, is_unreadable
from providergen.graph.operation_graph import OperationGraph
from providergen.graph.routes import ANY, Route, Template
from providergen.graph.sitemap import Sitemap, acts_as, says_create
from providergen.naming import fold, words
from providergen.spec import Encoding, Operation

_UPDATE_METHODS = ("PATCH", "PUT", "POST")


class Pairing:
    def __init__(self, graph: OperationGraph, sitemap: Sitemap) -> None:
        self._graph, self._map = graph, sitemap

    def complete(self, create: Operation) -> Lifecycle:
        route = Route.of(create.path)
        if self.adds_to_collection(create):
            read, homes = self._item_of(create)
        else:
            homes = self._spellings(route.template, create) if route.is_item else [route.template]
            read = self._first(homes, "GET")
        if read is None:
            listing = self._listing(route.template) if homes[:1] != [route.template] else None
            read = listing or self._listing(route.collection)
        bare = Lifecycle(create, read, None, self._first(homes, "DELETE"))
        updates = [op for t in homes for m in _UPDATE_METHODS if (op := self._map.on(t, m))]
        return _best(bare, updates) or _best(bare, self._updates_elsewhere(bare)) or bare

    def adds_to_collection(self, create: Operation) -> bool:
        """Whether it makes something new below its path, rather than at it."""
        route = Route.of(create.path)
        if acts_as(create) != "POST":
            return False
        if route.is_item:
            # In `/flags/{project}` above `/flags/{project}/{flag}`, the parameter is a parent.
            below = (*route.template, ANY)
            return below in self._map.at and not self._map.on(route.template, "DELETE")
        read = self._map.on(route.template, "GET")
        stored = Lifecycle(read=read).stored if read else None
        is_one = stored and not stored.array and self._map.on(route.template, "DELETE")
        return not is_one or (*route.template, ANY) in self._map.at

    def _item_of(self, create: Operation) -> tuple[Operation | None, list[Template]]:
        """The read of a new item, and every template at which the item can be changed."""
        collection = Route.of(create.path).template
        below = (self._spellings(collection + (ANY,) * count, create) for count in (1, 2, 3))
        # Of `/buckets/{region}` and `/buckets/{region}/{name}`, the item is what can be deleted.
        depths = list(filter(None, below))
        homes = min(depths, key=lambda homes: not self._first(homes, "DELETE"), default=[])
        if read := self._first(homes, "GET"):
            return read, homes
        read = self._linked_read(create) or self._read_elsewhere(create)
        if read is None:
            homes = homes or self._unclaimed_homes(create)
            return (None, homes) if homes else (self._map.on(collection, "GET"), [collection])
        there = Route.of(read.path).template
        owner = self._map.creator_of(there)
        if owner in (None, create):
            return read, [*homes, *self._spellings(there, create)]
        # What is there has a create of its own, so this one may only attach it. Its update and
        # delete would then act on the thing itself.
        if homes:
            return self._listing(collection) or read, homes
        if owner and _takes_the_same(create, owner) and _returns_the_same(create, owner):
            return read, [there]
        return self._map.on(collection, "GET"), [collection]

    def _unclaimed_homes(self, create: Operation) -> list[Template]:
        """A top-level item path with the same noun, which has a delete but no create or read."""
        route = Route.of(create.path)
        for delete in self._map.about(route.noun, "DELETE"):
            home = Route.of(delete.path)
            is_on_top = home.is_item and len(home.nouns) == 1 and len(route.nouns) > 1
            is_claimed = self._map.creator_of(home.template) or self._map.on(home.template, "GET")
            if is_on_top and not is_claimed and says_create(create):
                return [home.template]
        return []

    def _spellings(self, item: Template, create: Operation) -> list[Template]:
        """Another version's operations count only where that version has no create."""
        outline = Route.of(create.path).outline

        def has_rival(template: Template) -> bool:
            rival = self._map.creator_of(template) or self._map.on(template, create.method)
            is_other = rival is not None and rival is not create
            return bool(rival and is_other and Route.of(rival.path).outline == outline)

        return [t for t in self._map.spellings(item) if t == item or not has_rival(t)]

    def _first(self, templates: list[Template], method: str) -> Operation | None:
        found = filter(None, (self._map.on(template, method) for template in templates))
        return min(found, key=lambda operation: operation.deprecated, default=None)

    def _listing(self, collection: Template) -> Operation | None:
        for template in self._map.spellings(collection):
            read = self._map.on(template, "GET")
            if read and payloads.listed(read.response, Route.of(read.path).noun):
                return read
        return None

    def _linked_read(self, create: Operation) -> Operation | None:
        """A link may also lead to a related resource, so what the two return must be alike."""
        linked = [op for op in self._graph.supplied_by(create) if op.method == "GET"]
        return next((read for read in linked if _resemblance(create, read) >= 0.5), None)

    def _read_elsewhere(self, create: Operation) -> Operation | None:
        route = Route.of(create.path)

        def fit(read: Operation) -> tuple[float, int, int]:
            other = Route.of(read.path)
            pairs = zip(route.template, other.template, strict=False)
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            return round(_resemblance(create, read), 1), shared, -len(other.template)

        reads = (op for op in self._map.about(route.noun, "GET") if Route.of(op.path).is_item)
        best = max(reads, key=fit, default=None)
        if best and _resemblance(create, best) >= 0.7:
            return best
        return self._read_by_schema(create)

    def _read_by_schema(self, create: Operation) -> Operation | None:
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

    def _updates_elsewhere(self, bare: Lifecycle) -> list[Operation]:
        """On the collection with the id in the body, or on an item path that nothing creates."""
        found: list[Operation] = []
        if not bare.created:
            return found  # It only attaches something, which such an update would change.
        for method in ("PATCH", "PUT"):
            for update in self._map.about(bare.route.noun, method):
                route = Route.of(update.path)
                if route.template == bare.route.template:
                    sent = Lifecycle(bare.create, bare.read, update).updated
                    fits = bool(sent and sent.names & _id_names(bare))
                else:
                    is_claimed = self._map.creator_of(route.template) or says_create(update)
                    is_simpler = len(route.parameters) <= len(bare.item_route.parameters)
                    is_free = route.is_item and is_simpler and not is_claimed
                    fits = is_free and bare.item_route.is_item and _is_alike(bare, update)
                found += [update] if fits else []
        return found


def _id_names(lifecycle: Lifecycle) -> set[str]:
    if not lifecycle.item_route.is_item:
        return set()
    parameter = lifecycle.item_route.parameters[-1][0]
    return {fold(parameter), *words(parameter)[-1:]}


def _is_alike(lifecycle: Lifecycle, update: Operation) -> bool:
    other = Lifecycle(update)
    mine = {p.schema.identity for p in (lifecycle.returned, lifecycle.created) if p}
    is_shared = any(p.schema.identity in mine for p in (other.reply, other.created) if p)
    if not other.created or not lifecycle.created:
        return is_shared
    return payloads.likeness(lifecycle.created.names, other.created.names) >= (
        0.5 if is_shared else 0.8
    )


def _takes_the_same(create: Operation, other: Operation) -> bool:
    mine, theirs = Lifecycle(create).created, Lifecycle(other).created
    if not mine or not theirs:
        return says_create(create) and not theirs
    return payloads.likeness(mine.names - {"id"}, theirs.names) >= 0.5


def _returns_the_same(create: Operation, other: Operation) -> bool:
    mine, theirs = Lifecycle(create).reply, Lifecycle(other).reply
    if not mine or not theirs:
        return True
    return len(mine.names & theirs.names) >= 0.7 * len(mine.names | theirs.names)


def _resemblance(create: Operation, read: Operation) -> float:
    made, stored = Lifecycle(create), Lifecycle(read=read).stored
    mine = made.reply or made.created
    if not mine or not stored or stored.array:
        return 0
    if mine.schema.identity == stored.schema.identity:
        return 2
    return payloads.likeness(mine.names, stored.names)


def _best(bare: Lifecycle, updates: list[Operation]) -> Lifecycle | None:
    candidates = [
        Lifecycle(bare.create, bare.read, update, bare.delete)
        for update in updates
        if (update.request or is_unreadable(update))
        and (update is not bare.create or acts_as(update) != "POST")
    ]
    return max(candidates, key=_merit, default=None)


def _merit(lifecycle: Lifecycle) -> tuple[bool, float]:
    """Above all, how much of what a create sets this update is known to change."""
    update, created = lifecycle.update, lifecycle.created
    current = not (update and update.deprecated)
    if lifecycle.updated:
        return current, len((created or lifecycle.updated).names & lifecycle.updated.names)
    if update and update.request and update.request.encoding is Encoding.JSON_PATCH:
        return current, len(created.names) / 2 if created else 0
    return False, -1
