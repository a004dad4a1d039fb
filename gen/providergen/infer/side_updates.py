"""Operations below a resource's path that change one part of it, such as `PUT .../resize`."""

from collections.abc import Iterator
from dataclasses import replace

from providergen.document import Place
from providergen.graph import Discovery, Lifecycle, Route, intent, markers
from providergen.naming import fold, singular, snake, words
from providergen.spec import Kind, Mark, Property, Schema, SpecOperation
from providergen.vocabulary.paths import OPTIONS_NOUNS
from providergen.vocabulary.verbs import ADJUSTING_VERBS, HARMLESS_VERBS

SideUpdates = dict[str, tuple[SpecOperation, Place]]


def side_updates(lifecycle: Lifecycle, discovery: Discovery) -> SideUpdates:
    """For each field that one takes, by its folded name, the operation and the declaration."""
    found: SideUpdates = {}
    for operation, segment in _changes_below(lifecycle, discovery):
        # `.../actions` needs to be told which action, and its `description` is the action's own.
        if operation.request and Route.of(operation.path).noun != "action":
            found.setdefault(fold(segment), (operation, operation.at))
            for member in _members_taken(operation, discovery):
                found.setdefault(fold(member.name), (operation, member.at))
    other = other_half(lifecycle, discovery)
    if other and other.request:
        for member in other.request.schema.properties.values():
            if not member.marked(Mark.READ_ONLY):
                found.setdefault(fold(member.name), (other, member.at))
    return found


def other_half(lifecycle: Lifecycle, discovery: Discovery) -> SpecOperation | None:
    """The PUT beside a PATCH, or the reverse, where each takes fields that the other does not."""
    update, updated = lifecycle.update, lifecycle.updated
    method = {"PUT": "PATCH", "PATCH": "PUT"}.get(update.method) if update else None
    other = discovery.operation(method, update.path) if method and update else None
    if not other or not updated or other.broken or other.deprecated or other is lifecycle.create:
        return None
    sent = replace(lifecycle, update=other).updated
    if not sent or sent.envelope or sent.array or sent.schema.broken or other.is_ignored:
        return None
    # One that also takes most of the update's fields is another way to do the same.
    is_apart = 2 * len(sent.names & updated.names) < len(updated.names)
    return other if is_apart and not markers.marked_lists(other) else None


def _members_taken(operation: SpecOperation, discovery: Discovery) -> Iterator[Property]:
    body = operation.request
    if not body:
        return
    for member in body.schema.properties.values():
        if discovery.is_collection(operation) and member.schema.kind is not Kind.ARRAY:
            continue  # It is a field of the collection's members.
        # What every kind of action takes says which resource is meant.
        is_common = body.schema.variants and member.in_every_variant
        if not is_common and not _describes_something_new(operation, member.name):
            yield member


def action_topics(lifecycle: Lifecycle, discovery: Discovery) -> SideUpdates:
    """The folded names of fields that such an operation mentions in any way."""
    found: SideUpdates = {}
    for operation, segment in _changes_below(lifecycle, discovery):
        if topic := _after_verb(segment):
            found.setdefault(topic, (operation, operation.at))
        for member in _members_taken(operation, discovery):
            found.setdefault(fold(member.name), (operation, member.at))
        if not operation.request:
            continue
        for member in operation.request.schema.properties.values():
            topics = [fold(segment) + fold(member.name)]
            if Route.of(operation.path).is_action:
                topics += [_after_verb(str(kind)) for kind in member.schema.enum]
                # A `name` among an action's parameters is that of what it makes.
                topics += [name for name in member.schema.by_fold if name != "name"]
            for topic in filter(None, topics):
                found.setdefault(topic, (operation, member.at))
    return found


def _after_verb(action: str) -> str:
    """`enable_backups` gives backups."""
    parts = words(action)
    return "".join(parts[1:]) if parts and parts[0] in ADJUSTING_VERBS else ""


def _changes_below(
    lifecycle: Lifecycle, discovery: Discovery
) -> Iterator[tuple[SpecOperation, str]]:
    """Each with the last segment of its path."""
    for operation in discovery.changes_below(lifecycle.item_route.template):
        route = Route.of(operation.path)
        # What answers 201 makes something new, unless that is the record of an action.
        if operation.answers_created and not route.is_action:
            continue
        if _changes_part_of_a_list(operation, discovery):
            continue
        if HARMLESS_VERBS.isdisjoint(words(route.template[-1])):
            yield operation, route.template[-1]


def _changes_part_of_a_list(operation: SpecOperation, discovery: Discovery) -> bool:
    """Sent the whole list, such a call would never remove a member, or would remove them all."""
    body = operation.request.schema if operation.request else None
    if not body:
        return False
    members = list(body.properties.values())
    collections = [member for member in members if member.schema.kind in (Kind.ARRAY, Kind.MAP)]
    if not collections and body.kind not in (Kind.ARRAY, Kind.MAP):
        return False
    if collections and all(intent.names_a_part(member.name) for member in collections):
        return True
    if intent.says_part(operation):
        return True
    if operation.method == "PUT" or intent.says_whole(operation):
        return False
    is_only_list = len(collections) == len(members)
    if operation.method == "POST" and Route.of(operation.path).is_plural and is_only_list:
        return not intent.says_change(operation) or discovery.can_remove_from(operation)
    return is_only_list and discovery.can_remove_from(operation)


def _describes_something_new(operation: SpecOperation, member: str) -> bool:
    """The `name` in `POST .../forks` is the fork's. `token_policies` in `.../policies` is not."""
    route = Route.of(operation.path)
    segment = snake(route.template[-1])
    if operation.method != "POST" or route.is_action or singular(segment) == segment:
        return False
    is_settings = words(segment)[-1] in OPTIONS_NOUNS
    return not is_settings and not fold(member).endswith(fold(segment))


def value_taken(operation: SpecOperation, name: str) -> Schema | None:
    """What a side update takes as the field's new value, if that is all that it needs."""
    if not operation.request:
        return None
    body = operation.request.schema
    members = list(body.properties.values())
    if not members:
        return body
    taken = body.by_fold.get(fold(name)) or (members if len(members) == 1 else [])
    if not taken or any(member.required for member in members if member is not taken[0]):
        return None
    return taken[0].schema
