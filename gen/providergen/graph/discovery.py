"""Groups operations into resources and data sources."""

from functools import cached_property
from itertools import takewhile

from providergen.graph import payloads
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.operation_graph import OperationGraph
from providergen.graph.routes import ANY, Route, Template
from providergen.naming import words
from providergen.spec import Encoding, Kind, Operation

_UPDATE_METHODS = ("PATCH", "PUT", "POST")


class Discovery:
    def __init__(self, graph: OperationGraph) -> None:
        self.graph = graph
        self._at: dict[Template, dict[str, Operation]] = {}
        self._reads_by_noun: dict[str, list[Operation]] = {}
        for operation in graph.api.operations:
            route = Route.of(operation.path)
            self._at.setdefault(route.template, {}).setdefault(operation.method, operation)
            if operation.method == "GET" and route.is_item:
                self._reads_by_noun.setdefault(route.noun, []).append(operation)

    def operation(self, method: str, path: str) -> Operation | None:
        """A trailing slash or a parameter's name may differ from the spec's."""
        exact = (op for op in self.graph.api.operations if (op.method, op.path) == (method, path))
        return next(exact, None) or self._on(Route.of(path).template, method)

    @cached_property
    def resources(self) -> list[Lifecycle]:
        """A POST to a collection comes first, since a PUT or POST on its items is its update."""
        found: list[Lifecycle] = []
        taken: set[Template] = set()
        for method, on_item in (("POST", False), ("PUT", None), ("POST", True), ("PATCH", False)):
            for template, operations in self._at.items():
                create = operations.get(method)
                if not create or template in taken:
                    continue
                if on_item in (None, Route.of(create.path).is_item):
                    lifecycle = self.complete(create)
                    if _is_resource(create, lifecycle):
                        found.append(lifecycle)
                        used = lifecycle.operations.values()
                        taken |= {
                            Route.of(op.path).template
                            for op in used
                            if op is create or Route.of(op.path).is_item
                        }
        return found

    @cached_property
    def data_sources(self) -> list[Lifecycle]:
        """Whatever can be read by id or listed."""
        resource_reads = {resource.read for resource in self.resources}
        found = []
        for operations in self._at.values():
            if read := operations.get("GET"):
                lookup, route = Lifecycle(read=read), Route.of(read.path)
                if read in resource_reads:
                    wanted = bool(lookup.stored) or is_unreadable(read)
                elif route.is_action:
                    wanted = False
                elif lookup.stored:
                    wanted = route.is_item or bool(lookup.stored.array)
                else:
                    wanted = is_unreadable(read)
                found += [lookup] if wanted else []
        return found

    def complete(self, create: Operation) -> Lifecycle:
        """The other operations of whatever this one creates."""
        route = Route.of(create.path)
        in_place = route.is_item or create.method != "POST"
        home = route.template if in_place else self._item_below(route.collection)
        read = self._on(home, "GET") if home is not None else None
        if not in_place:
            read = read or self._linked_read(create) or self._read_elsewhere(create)
            if home is None and read is None:
                home, read = route.template, self._on(route.template, "GET")
        homes = [t for t in (home, Route.of(read.path).template if read else None) if t is not None]
        if read is None:
            collection = route.template[:-1] if route.is_item else route.collection
            listing = self._on(collection, "GET")
            if listing and payloads.listed(listing.response, route.noun):
                read = listing
        delete = next(filter(None, (self._on(template, "DELETE") for template in homes)), None)
        updates = [op for t in homes for method in _UPDATE_METHODS if (op := self._on(t, method))]
        candidates = [
            Lifecycle(create, read, update, delete)
            for update in updates
            if (update.request or is_unreadable(update))
            and (update is not create or create.method != "POST")
        ]
        return max(candidates, key=_reach, default=Lifecycle(create, read, None, delete))

    def _on(self, template: Template, method: str) -> Operation | None:
        return self._at.get(template, {}).get(method)

    def _item_below(self, collection: Template) -> Template | None:
        items = (collection + (ANY,) * count for count in (1, 2, 3))
        return next((item for item in items if item in self._at), None)

    def _linked_read(self, create: Operation) -> Operation | None:
        """A link may also lead to a related resource, so what the two return must be alike."""
        linked = [op for op in self.graph.supplied_by(create) if op.method == "GET"]
        return next((read for read in linked if _resemblance(create, read) >= 0.5), None)

    def _read_elsewhere(self, create: Operation) -> Operation | None:
        route = Route.of(create.path)

        def fit(read: Operation) -> tuple[float, int, int]:
            other = Route.of(read.path)
            pairs = zip(route.template, other.template, strict=False)
            shared = len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))
            return round(_resemblance(create, read), 1), shared, -len(other.template)

        best = max(self._reads_by_noun.get(route.noun, []), key=fit, default=None)
        if best and _resemblance(create, best) >= 0.7:
            return best
        return self._read_by_schema(create)

    def _read_by_schema(self, create: Operation) -> Operation | None:
        """Under another noun, only a create that says so and returns the same schema counts."""
        route, reply = Route.of(create.path), Lifecycle(create).reply
        says_so = create.answers_created or "create" in words(create.id)
        if not reply or not says_so or route.is_action:
            return None
        for lookup in self._lookups.get(reply.schema.identity, []):
            home = lookup.route.template
            has_own_create = self._on(home[:-1], "POST")
            if not has_own_create and route.template[: len(home)] != home:
                return lookup.read
        return None

    @cached_property
    def _lookups(self) -> dict[object, list[Lifecycle]]:
        by_schema: dict[object, list[Lifecycle]] = {}
        for reads in self._reads_by_noun.values():
            for lookup in (Lifecycle(read=read) for read in reads):
                if lookup.stored:
                    by_schema.setdefault(lookup.stored.schema.identity, []).append(lookup)
        return by_schema


def is_unreadable(operation: Operation) -> bool:
    bodies = (operation.request, operation.response)
    return bool(operation.broken) or any(body and body.schema.broken for body in bodies)


def _resemblance(create: Operation, read: Operation) -> float:
    made, stored = Lifecycle(create), Lifecycle(read=read).stored
    mine = made.reply or made.created
    if not mine or not stored:
        return 0
    if mine.schema.identity == stored.schema.identity:
        return 2
    return payloads.likeness(mine.names, stored.names)


def _reach(lifecycle: Lifecycle) -> float:
    """How much of what a create sets this update is known to change."""
    if lifecycle.updated:
        created = lifecycle.created or lifecycle.updated
        return len(created.names & lifecycle.updated.names)
    request = lifecycle.update.request if lifecycle.update else None
    if request and request.encoding is Encoding.JSON_PATCH:
        return len(lifecycle.created.names) / 2 if lifecycle.created else 0
    return -1


def _is_resource(create: Operation, lifecycle: Lifecycle) -> bool:
    route, read, delete = lifecycle.route, lifecycle.read, lifecycle.delete
    if create.request and not lifecycle.created and not is_unreadable(create):
        free_form = create.request.schema.kinds <= {Kind.OBJECT, Kind.ANY}
        if not free_form:
            return False
    readable = bool(read and (lifecycle.stored or is_unreadable(read)))
    if route.is_action:
        return readable and bool(delete) and lifecycle.item_route.is_item
    if create.method == "POST" and not route.is_item and lifecycle.item_route.is_item:
        return readable or bool(delete)
    if route.is_item:
        says_so = create.answers_created or "create" in words(create.id)
        return (readable and (bool(delete) or says_so)) or bool(delete and (read or create.request))
    is_one = readable and not (lifecycle.stored and lifecycle.stored.array)
    if create.method == "POST":
        return is_one and bool(delete or lifecycle.update)
    return is_one and bool(create.request or delete)
