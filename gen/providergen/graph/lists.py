"""Finds the operation that lists a collection, and the read of a parent."""

from providergen.graph import intent, payloads
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.routes import ANY, Route, Template
from providergen.graph.sitemap import Sitemap
from providergen.spec import SpecOperation
from providergen.vocabulary.paths import REPORT_NOUNS


def typed_list(sitemap: Sitemap, collection: Template) -> SpecOperation | None:
    """A list whose elements the spec describes."""
    return next(filter(is_list, _candidates(sitemap, collection)), None)


def is_list(operation: SpecOperation) -> bool:
    noun = Route.of(operation.path).queried.noun
    return payloads.listed(operation.response, noun) is not None


def needs_no_filter(search: SpecOperation) -> bool:
    """Nothing fills the body of a search, so an empty one must be allowed."""
    return intent.searches(search) and not search.required_members


def listing(sitemap: Sitemap, lifecycle: Lifecycle) -> SpecOperation | None:
    if lifecycle.stored and lifecycle.stored.array:
        return lifecycle.read
    if lifecycle.key:
        by_verb = sitemap.procedures.beside(lifecycle.first, "list")
        is_plain = by_verb and not by_verb.required_members
        return by_verb if is_plain else typed_list(sitemap, lifecycle.route.template)
    if not lifecycle.item_route.is_item:
        return None
    # A nested child is listed under its parent, and not among those at the top.
    routes = [lifecycle.route, *([] if lifecycle.is_nested else [lifecycle.item_route])]
    found = [op for route in routes for op in _candidates(sitemap, route.collection)]
    exact = sitemap.on(lifecycle.item_route.collection, "GET")
    # Where no list is described, the one right above the item has the keys that address it.
    untyped = sorted((op for op in found if not _is_one(op, lifecycle)), key=lambda o: o != exact)
    best = next(filter(is_list, found), None) or next(iter(untyped), None)
    return best and sitemap.nearest(best, lifecycle.first)


def parent_read(sitemap: Sitemap, lifecycle: Lifecycle) -> SpecOperation | None:
    item = lifecycle.item_route
    routes = [item] if lifecycle.is_nested else [item, lifecycle.route]
    for route in routes:
        for end in range(len(route.collection), 0, -1):
            above = route.template[:end]
            if above[-1] != ANY:
                continue
            for template in sitemap.spellings(above):
                read = sitemap.on(template, "GET")
                is_same_key = Route.at(template).is_by_name == Route.at(above).is_by_name
                if read and read is not lifecycle.read and is_same_key:
                    stored = Lifecycle(read=read).stored
                    if not (stored and stored.array):
                        return sitemap.nearest(read, lifecycle.first)
    return None


def reads_above(sitemap: Sitemap, lifecycle: Lifecycle) -> list[SpecOperation]:
    """The GETs of what a resource lies under, the outermost first."""
    template = lifecycle.item_route.collection
    found = (sitemap.on(template[:end], "GET") for end in range(1, len(template)))
    return [sitemap.nearest(read, lifecycle.first) for read in found if read and read.response]


def is_simple_read(operation: SpecOperation) -> bool:
    """A GET that only lists or reports. Any other might act, as a logout does."""
    if operation.method != "GET" or operation.deprecated or operation.server:
        return False
    if any(p.location == "path" for p in operation.parameters):
        return False
    last_word = operation.path.rstrip("/").rpartition("/")[2].lower()
    return last_word in REPORT_NOUNS or is_list(operation)


def _candidates(sitemap: Sitemap, collection: Template) -> list[SpecOperation]:
    """The GETs, and then the searches by POST."""
    spellings = sitemap.spellings(collection) or [collection]
    gets = [op for template in spellings if (op := sitemap.on(template, "GET"))]

    def is_of_this_collection(operation: SpecOperation) -> bool:
        """Another version that has a create of its own may hold other things."""
        theirs = Route.of(operation.path).queried
        return theirs.version == version or not sitemap.on(theirs.template, "POST")

    version = Route.at(collection).version
    searches = filter(needs_no_filter, sitemap.searches(collection))
    return list(filter(is_of_this_collection, (*gets, *searches)))


def _is_one(operation: SpecOperation, lifecycle: Lifecycle) -> bool:
    """As `GET /user` is, beside `/user/{id}`."""
    one, stored = Lifecycle(read=operation).stored, lifecycle.stored
    return bool(one and stored and not one.array and one.schema.identity == stored.schema.identity)
