"""Calls that reach further than one object, and so are never its create or its update."""

from providergen.graph import intent, lists
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.routes import ANY, Route, Template
from providergen.graph.sitemap import Sitemap
from providergen.naming import fold, is_id, singular, snake, words
from providergen.spec import Kind, SpecOperation
from providergen.vocabulary.paging import FILTER_PARAMETERS


def changes_many(operation: SpecOperation) -> bool:
    """Whether one body is applied to every member of a collection that a filter picks."""
    route, sent = Route.of(operation.path), Lifecycle(operation).created
    if route.is_item or (sent and sent.array):
        return False
    if operation.method == "POST" and intent.adds(operation):
        return False
    if intent.says_many(operation):
        return True
    for parameter in operation.parameters:
        if parameter.location == "query":
            is_ids = parameter.schema.kind is Kind.ARRAY and _names_members(parameter.name, route)
            if is_ids or not FILTER_PARAMETERS.isdisjoint(words(parameter.name)[-1:]):
                return True
    members = list(sent.schema.properties.values()) if sent else []
    arrays = [member for member in members if member.schema.kind is Kind.ARRAY]
    has_values = any(not is_id(singular(snake(member.name))) for member in members)
    if has_values and any(_names_members(member.name, route) for member in arrays):
        return not intent.says_whole(operation)
    is_answered_with_many = bool(members) and not arrays and lists.is_list(operation)
    return operation.method != "POST" and is_answered_with_many


def _names_members(name: str, route: Route) -> bool:
    """`ids` and `alarm_ids` do, at `/alarms`."""
    one = singular(snake(name))
    return is_id(one) and fold(route.noun).endswith("".join(words(one)[:-1]))


def is_collection(sitemap: Sitemap, template: Template) -> bool:
    """Whether the path stands for many objects, each with fields of its own."""
    route, read = Route.at(template), sitemap.on(template, "GET")
    if route.is_action or intent.names_a_change(route.noun):
        return False  # It lists what has been done to the object above it.
    if (*template, ANY) in sitemap.at:
        return True
    if read:
        return lists.is_list(read)
    reads = sitemap.about(route.noun, "GET") if route.is_plural else []
    return any(Route.of(read.path).is_item for read in reads)


def passes_through(sitemap: Sitemap, template: Template) -> bool:
    """Whether the path is a proxy: it takes every method, and describes an object for none."""
    operations = sitemap.at.get(template, {})
    if not {"GET", "POST", "PUT", "DELETE"} <= operations.keys():
        return False
    bodies = [body for op in operations.values() for body in (op.request, op.response) if body]
    return not any(b.schema.broken or (b.schema.element or b.schema).properties for b in bodies)
