"""Groups operations into resources and data sources."""

import re
from dataclasses import replace
from functools import cached_property

from providergen.graph import bulk, collection_calls, entities, intent, lists, payloads
from providergen.graph.intent import says_create
from providergen.graph.lifecycle import Lifecycle, is_unreadable
from providergen.graph.operation_graph import OperationGraph
from providergen.graph.pairing import Pairing
from providergen.graph.routes import ANY, Route, Template
from providergen.graph.sitemap import Sitemap, acts_as
from providergen.naming import is_id, singular
from providergen.spec import Body, Kind, Mark, SpecOperation
from providergen.spec.openapi import with_braces
from providergen.vocabulary.paths import STREAM_NOUNS
from providergen.vocabulary.states import RUN_NOUNS

__all__ = ["Discovery", "is_unreadable"]

_STREAM = re.compile(r"event-stream|stream=|ndjson|jsonl|json-seq")


class Discovery:
    def __init__(self, graph: OperationGraph) -> None:
        self.graph = graph
        self._map = Sitemap(op for op in graph.api.operations if not op.is_ignored)
        self._pairing = Pairing(graph, self._map)

    def operation(self, method: str, path: str) -> SpecOperation | None:
        """A trailing slash or a parameter's name may differ from the spec's."""
        route = Route.of(with_braces(path))
        alike = self._by_route.get((method, route.template, route.step), [])
        return min(alike, key=lambda op: op.path != path, default=None)

    @cached_property
    def _by_route(self) -> dict[object, list[SpecOperation]]:
        found: dict[object, list[SpecOperation]] = {}
        for operation in self.graph.api.operations:
            route = Route.of(operation.path)
            found.setdefault((operation.method, route.template, route.step), []).append(operation)
        return found

    def changes_below(self, home: Template) -> list[SpecOperation]:
        """The writes one segment below a path, less bulk calls, proxies and creates."""
        below = self._map.below(home)
        return [op for op in below if op not in self._item_creates and not self._is_wide(op)]

    @cached_property
    def _item_creates(self) -> set[SpecOperation | None]:
        return {resource.create for resource in self.resources if resource.item_route.is_item}

    def _is_wide(self, operation: SpecOperation) -> bool:
        template = Route.of(operation.path).template
        return bulk.passes_through(self._map, template) or bulk.changes_many(operation)

    def is_collection(self, operation: SpecOperation) -> bool:
        return bulk.is_collection(self._map, Route.of(operation.path).template)

    def can_remove_from(self, operation: SpecOperation) -> bool:
        """Whether a DELETE takes members out of what is at its path."""
        template = Route.of(operation.path).template
        return any(self._map.on(home, "DELETE") for home in (template, (*template, ANY)))

    def complete(self, create: SpecOperation) -> Lifecycle:
        """The other operations of whatever this one creates."""
        stated = (lifecycle for lifecycle in self._stated if lifecycle.create is create)
        return next(stated, None) or self._pairing.complete(create)

    @cached_property
    def _stated(self) -> list[Lifecycle]:
        stated = entities.stated_resources(self.graph.api.operations)
        return [self._pairing.with_its_answer(self._with_read(statement)) for statement in stated]

    def _with_read(self, stated: Lifecycle) -> Lifecycle:
        """A vendor's generator may do without a read, where a list would show drift."""
        if stated.read:
            return stated
        return replace(stated, read=self._pairing.complete(stated.first).read)

    def listing(self, lifecycle: Lifecycle) -> SpecOperation | None:
        """The GET or POST that lists a resource and its siblings, even if its answer is untyped."""
        return lists.listing(self._map, lifecycle)

    def parent_read(self, lifecycle: Lifecycle) -> SpecOperation | None:
        """The GET of the nearest item that a resource lies under."""
        return lists.parent_read(self._map, lifecycle)

    def reads_above(self, lifecycle: Lifecycle) -> list[SpecOperation]:
        return lists.reads_above(self._map, lifecycle)

    @cached_property
    def simple_reads(self) -> list[SpecOperation]:
        gets = (methods["GET"] for methods in self._map.at.values() if "GET" in methods)
        return list(filter(lists.is_simple_read, gets))

    @cached_property
    def resources(self) -> list[Lifecycle]:
        """Those that the spec states, if it states any."""
        return self._stated or _without_admin_twins(self._found_resources())

    def _found_resources(self) -> list[Lifecycle]:
        found: list[Lifecycle] = []
        taken: set[Template] = set()
        for create in self._possible_creates():
            if Route.of(create.path).template in taken:
                continue
            if bulk.passes_through(self._map, Route.of(create.path).template):
                continue
            lifecycle = self.complete(create)
            if not _is_resource(create, lifecycle) or self._only_changes(lifecycle):
                continue
            if not self._is_part_of_another(lifecycle):
                found.append(lifecycle)
                own = (create, lifecycle.own_read, lifecycle.update, lifecycle.delete)
                routes = [Route.of(op.path) for op in own if op]
                taken |= {route.template for route in routes if route.is_item}
                taken.add(lifecycle.route.template)
        current = {(r.read, r.delete) for r in found if r.read and not r.first.deprecated}
        found = [r for r in found if not (r.first.deprecated and (r.read, r.delete) in current)]
        # `/refund` beside `/refunds` is another spelling of one create.
        exact = {(r.route.outline, r.read): r for r in found if r.is_right_above_item}
        return [r for r in found if not r.read or exact.get((r.route.outline, r.read), r) is r]

    def _possible_creates(self) -> list[SpecOperation]:
        """A POST to a collection comes first, since a PUT or POST on its items is its update."""

        def rank(operation: SpecOperation) -> int:
            route, method = Route.of(operation.path), acts_as(operation)
            if method == "POST" and (not route.is_item or route.step):
                on_item = self._map.on((*route.template, ANY), "POST")
                return 3 if on_item and _creates_instead(on_item, operation) else 0
            if method == "POST":
                is_create = says_create(operation) or self._pairing.adds_to_collection(operation)
                return 1 if is_create else 4
            return 2 if method == "PUT" else 5

        creates = [
            operation
            for operations in self._map.at.values()
            for method, operation in operations.items()
            if method in ("POST", "PUT")
            or (method == "PATCH" and not Route.of(operation.path).is_item)
        ]
        return sorted(creates, key=lambda operation: (rank(operation), operation.path))

    def _only_changes(self, lifecycle: Lifecycle) -> bool:
        """Whether the supposed create changes what exists: one item, or a whole collection."""
        create, route = lifecycle.first, lifecycle.route
        if route.is_item:
            is_at_item = lifecycle.item_route.outline == route.outline
            if not is_at_item or _needs_an_assigned_id(lifecycle):
                return is_at_item
            # With no other way to make what can be deleted, "replace" is only PUT's usual word.
            is_the_way = lifecycle.delete and lifecycle.route.parents and intent.says_whole(create)
            if (is_the_way or _sets_a_list(lifecycle)) and not self._map.creator_of(route.template):
                return False
            return intent.only_updates(create)
        if lifecycle.key or (lifecycle.created and lifecycle.created.array and lifecycle.delete):
            return False
        if bulk.changes_many(create) and (self.is_collection(create) or not lifecycle.stored):
            return True
        if acts_as(create) == "POST":
            return False
        if lifecycle.item_route.is_item:
            return intent.only_updates(create)
        read = lifecycle.read
        if not read or not read.response or not lists.is_list(read):
            return False
        # A list that is read and written whole, such as a firewall's rules, is one setting.
        sent = create.request.schema.by_fold.keys() if create.request else set()
        is_written_as_read = bool(sent & read.response.schema.by_fold.keys())
        is_written_as_read = is_written_as_read or _sets_a_list(lifecycle)
        has_items = bool(self._map.on((*route.template, ANY), "GET"))
        return has_items or not (is_written_as_read or intent.mentions_create(create))

    def _is_part_of_another(self, lifecycle: Lifecycle) -> bool:
        """Whether it only offers another way to change what has its own operations."""
        route, stored = lifecycle.route, lifecycle.stored
        if lifecycle.item_route.is_item:
            by_item = self._map.on(lifecycle.item_route.template, "POST")
            if by_item and _creates_instead(by_item, lifecycle.first):
                return True
            is_blind_put = route.is_item and not lifecycle.read and not says_create(lifecycle.first)
            return is_blind_put and bool(self._map.on(route.collection, "POST"))
        members = (*route.template, ANY)
        if self._map.on(members, "PUT") and self._map.on(members, "DELETE"):
            read = lifecycle.read
            return bool(read and payloads.listed(read.response, lifecycle.noun))
        # `/projects/default` is one of the projects, and `/pods/{name}/status` returns the pod.
        above = route.template[:-1]
        if above[-1:] != (ANY,):
            if not self._map.on(above, "POST"):
                return False
            above += (ANY,)
        other = Lifecycle(read=self._map.on(above, "GET")).stored
        same = stored and other and stored.schema.identity == other.schema.identity
        return bool(same) and not lifecycle.delete

    @cached_property
    def data_sources(self) -> list[Lifecycle]:
        """Whatever can be read by id or listed."""
        if self._stated:
            return entities.stated_data_sources(self.graph.api.operations)
        resource_reads = {resource.read for resource in self.resources}
        found = []
        for operations in self._map.at.values():
            read = operations.get("GET")
            if read and not self._is_stream(read):
                lookup, route = Lifecycle(read=read), Route.of(read.path)
                if read in resource_reads:
                    wanted = bool(lookup.stored) or is_unreadable(read)
                elif route.is_action and not (route.is_item and "PUT" in operations):
                    wanted = False
                elif lookup.stored:
                    wanted = route.is_item or bool(lookup.stored.array)
                else:
                    wanted = is_unreadable(read)
                found += [lookup] if wanted else []
            if (search := operations.get("POST")) and self._is_only_list(search):
                found.append(Lifecycle(read=search))
        return _without_admin_twins(found)

    def _is_stream(self, read: SpecOperation) -> bool:
        """Whether it reports changes as they happen, and so never ends."""
        template = Route.of(read.path).template
        watched = tuple(segment for segment in template if segment not in STREAM_NOUNS)
        if watched != template and self._map.on(watched, "GET"):
            return not self._map.on(template, "PUT") and not self._map.on(template, "POST")
        return bool(read.response and _STREAM.search(read.response.media_type))

    def _is_only_list(self, post: SpecOperation) -> bool:
        """Whether it is a search that lists what no GET does."""
        return lists.typed_list(self._map, Route.of(post.path).queried.template) is post


def _without_admin_twins(lifecycles: list[Lifecycle]) -> list[Lifecycle]:
    """`/admin/widgets` beside `/widgets`, with the same bodies, is another way to the same."""

    def key(one: Lifecycle) -> object:
        outline = one.route.outline
        plain = tuple(segment for segment in outline if segment not in ("admin", "internal"))
        return plain if "admin" in outline else outline, *(
            payload and payload.schema.identity for payload in (one.created, one.returned)
        )

    plain = {key(one) for one in lifecycles if "admin" not in one.route.outline and one.returned}
    return [one for one in lifecycles if "admin" not in one.route.outline or key(one) not in plain]


def _needs_an_assigned_id(lifecycle: Lifecycle) -> bool:
    """Whether `PUT /devices/{id}` takes an id that only the server gives out."""
    parameters, sent = lifecycle.route.parameters, lifecycle.created
    if len(parameters) != 1 or not is_id(parameters[0][0]) or intent.may_create(lifecycle.first):
        return False
    member = sent and (sent.schema.member(parameters[0][0]) or sent.schema.member("id"))
    return bool(member and member.marked(Mark.READ_ONLY))


def _sets_a_list(lifecycle: Lifecycle) -> bool:
    """Whether a PUT takes nothing but a list, and the GET at its path returns nothing but that."""
    create, read = lifecycle.first, lifecycle.read
    if create.method != "PUT" or not create.request or not read or not read.response:
        return False
    if Route.of(read.path).template != lifecycle.route.template or intent.says_part(create):
        return False
    return payloads.same_sole_list(create.request.schema, read.response.schema) is not None


def _creates_instead(on_item: SpecOperation, on_collection: SpecOperation) -> bool:
    """Whether a POST on the item is the create, which makes that on the collection a bulk edit."""
    says_less = "create" not in on_collection.id.lower() and on_collection is not on_item
    is_create = on_item.answers_created and "create" in on_item.id.lower()
    return is_create and says_less and "update" not in on_item.id.lower()


def _is_plain_text(body: Body) -> bool:
    """That is more often one value than a file, so only the config makes an upload of it."""
    is_text = body.media_type.lower().startswith("text/plain") and body.schema.kind is Kind.STRING
    return is_text and not body.schema.is_binary


def _is_resource(create: SpecOperation, lifecycle: Lifecycle) -> bool:
    route, read, delete = lifecycle.route, lifecycle.read, lifecycle.delete
    if create.request and not lifecycle.created and not is_unreadable(create):
        free_form = create.request.schema.kinds <= {Kind.OBJECT, Kind.ANY}
        if not free_form:
            return False
    if create.request and _is_plain_text(create.request):
        return False
    readable = bool(read and (lifecycle.stored or is_unreadable(read)))
    is_one = readable and not (lifecycle.stored and lifecycle.stored.array)
    if lifecycle.key and is_one:
        return bool(delete or lifecycle.update)
    if route.is_action:
        is_custom_method = f"{ANY}:" in route.template[-1]
        return readable and bool(delete) and lifecycle.item_route.is_item and not is_custom_method
    is_post = acts_as(create) == "POST"
    if lifecycle.created and lifecycle.created.array:
        # A PUT of an array replaces the collection. A POST adds to it, if one can be taken out.
        can_go = bool(delete) and (lifecycle.item_route.is_item or bool(lifecycle.deleted))
        adds = is_post or (lifecycle.item_route.is_item and not route.is_item and is_one)
        return adds and readable and can_go and not (route.is_item and is_one)
    if lifecycle.item_route.is_item and lifecycle.item_route.outline != route.outline:
        if delete:
            return readable or not _returns_only_its_parent(lifecycle)
        is_job = lifecycle.item_route.noun.rpartition("_")[2] in RUN_NOUNS
        if is_job and not (is_one and lifecycle.update):
            return False
        return is_one or (readable and says_create(create))
    if route.is_item:
        if delete:
            joins_two = len(route.nouns) > 1 and len(route.parameters) > 1 and intent.adds(create)
            return bool(read or create.request) or joins_two
        return (is_one and says_create(create)) or _sets_a_list(lifecycle)
    if is_post:
        is_member = collection_calls.is_removed_by_key(lifecycle)
        return is_member or (is_one and bool(delete or lifecycle.update))
    return is_one and bool(create.request or delete)


def _returns_only_its_parent(lifecycle: Lifecycle) -> bool:
    """Then nothing gives the identifier that its delete needs."""
    if lifecycle.answers_with == "parent":
        return not (
            lifecycle.created and lifecycle.created.names & collection_calls.id_names(lifecycle)
        )
    parents = {singular(noun) for noun, _ in lifecycle.route.nouns[:-1]}
    if lifecycle.created and lifecycle.created.schema.member("id"):
        return False
    return bool(lifecycle.reply and parents.intersection(lifecycle.reply.envelope))
