"""Operations below a resource's path that change one part of it, such as `PUT .../resize`."""

from providergen.document import Place
from providergen.graph import Discovery, Lifecycle, Route
from providergen.naming import fold, words
from providergen.spec import Operation

SideUpdates = dict[str, tuple[Operation, Place]]
_CHECKS = frozenset({"check", "preview", "query", "search", "test", "validate", "verify"})


def side_updates(lifecycle: Lifecycle, discovery: Discovery) -> SideUpdates:
    """For each field that one takes, by its folded name, the operation and the declaration."""
    home = lifecycle.item_route.template
    creates = {r.create for r in discovery.resources if r.item_route.is_item}
    found: SideUpdates = {}
    for operation in discovery.graph.api.operations:
        route, body = Route.of(operation.path), operation.request
        if not body or route.template[:-1] != home or route.is_item or operation in creates:
            continue
        # What answers 201 makes something new, unless that is the record of an action.
        if operation.method == "DELETE" or (operation.answers_created and not route.is_action):
            continue
        if not _CHECKS.isdisjoint(words(route.template[-1])):
            continue
        found.setdefault(fold(route.template[-1]), (operation, operation.at))
        for member in body.schema.properties.values():
            # What every kind of action takes says which resource is meant.
            if not (body.schema.variants and member.in_every_variant):
                found.setdefault(fold(member.name), (operation, member.at))
    return found
