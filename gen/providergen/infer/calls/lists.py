"""Lists that are changed by adding and removing: by two calls, two fields or marked elements."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from providergen.graph import Lifecycle, intent, markers, payloads
from providergen.infer.calls.nearby import FieldCall, FieldCalls, NearbyWrite
from providergen.model import ListPart
from providergen.naming import ID_WORDS, fold, singular, words
from providergen.spec import Encoding, Kind, Mark, Property, Schema, SpecOperation
from providergen.vocabulary.actions import GAINING_WORDS, LOSING_WORDS, PATH_FILLER

_FILLER = GAINING_WORDS | LOSING_WORDS | PATH_FILLER | set(ID_WORDS)
_LIKENESS_OF_ELEMENTS = 0.7


class _PlaceForElements(NamedTuple):
    """Where a call may take elements."""

    part: ListPart
    words: tuple[str, ...]
    schema: Schema
    """Of one element."""
    is_alone: bool
    """Nothing else that the call takes could be meant."""


def list_changes_of(
    lifecycle: Lifecycle,
    writes: list[NearbyWrite],
    owners: Mapping[SpecOperation | None, Lifecycle],
) -> FieldCalls:
    """Only a list that the read shows, since only that can tell what such a call has done.

    `owners` has the resource that each create and each delete belongs to.
    """
    stored, created = lifecycle.stored, lifecycle.created
    found = _marked(lifecycle, writes)
    writes = [w for w in writes if w.words or w.operation is lifecycle.update]
    if not stored or not writes:
        return found
    for member in stored.schema.properties.values():
        name = fold(member.name)
        if member.schema.broken or member.schema.kind is not Kind.ARRAY or len(member.key) > 1:
            continue
        sent = created.schema.by_fold.get(name) if created else None
        is_created = bool(sent and not sent[0].marked(Mark.READ_ONLY))
        element = (sent[0].schema.element if sent and is_created else None) or member.schema.element
        if not element or element.broken or name in found or _is_set_whole(name, lifecycle):
            continue
        if not is_created and not element.kind.is_scalar:
            continue
        own = [w for w in writes if _is_free(owners.get(w.operation), element, is_created)]
        if calls := _both_ways(member, element, own, lifecycle):
            found[name] = calls
    return found


def _is_free(owner: Lifecycle | None, element: Schema, is_created: bool) -> bool:
    """Whether a list may use another resource's call: only to attach what the create does too.

    An object with a read or an update of its own is too much to delete because it was edited.
    """
    if owner is None:
        return True
    is_more = owner.update or (owner.stored and not owner.stored.array)
    return is_created and (element.kind.is_scalar or not is_more)


def _is_set_whole(name: str, lifecycle: Lifecycle) -> bool:
    taken = lifecycle.updated.schema.by_fold.get(name) if lifecycle.updated else None
    if not taken:
        return bool(lifecycle.update and not lifecycle.updated)
    return taken[0].schema.kind is Kind.ARRAY and not taken[0].marked(Mark.READ_ONLY)


def _marked(lifecycle: Lifecycle, writes: list[NearbyWrite]) -> FieldCalls:
    found: FieldCalls = {}
    shown = lifecycle.stored.names if lifecycle.stored else set()
    created = lifecycle.created
    for write in writes:
        if write.parameters:
            continue
        for marked in markers.marked_lists(write.operation):
            name, marker = marked.member.name, marked.marker
            if fold(name) in shown and created and created.schema.member(name):
                why = (
                    f'{write.operation} takes the elements that change, each with "{marker.name}".'
                )
                writes_it = {} if marked.writes is None else {marker.name: marked.writes}
                adds = ListPart(key=name, fields=writes_it)
                removes = ListPart(key=name, fields={marker.name: marked.deletes})
                call = FieldCall(write.operation, marker.at, why, None, adds, removes)
                found.setdefault(fold(name), [call])
    return found


def _both_ways(
    member: Property, element: Schema, writes: list[NearbyWrite], lifecycle: Lifecycle
) -> list[FieldCall]:
    ways: dict[bool, list[tuple[SpecOperation, ListPart]]] = {True: [], False: []}
    for write in writes:
        for is_removal, part in _ways_in(write, member, element, lifecycle):
            ways[is_removal].append((write.operation, part))
    if not all(ways.values()):
        return []

    def cost(way: tuple[SpecOperation, ListPart]) -> tuple[bool, bool]:
        return way[0] is not lifecycle.update, way[1].one_by_one

    (adder, adds), (remover, removes) = min(ways[False], key=cost), min(ways[True], key=cost)
    if adder is remover:
        why = f"{adder} takes what to add to it, and what to remove."
        return [FieldCall(adder, adder.at, why, None, adds, removes)]
    why = f"{adder} adds to it, and {remover} removes from it."
    calls = [
        FieldCall(adder, adder.at, why, adds=adds),
        FieldCall(remover, remover.at, why, removes=removes),
    ]
    # A list of names should not be empty meanwhile. An edited object must first lose its old self.
    return calls if element.kind.is_scalar else calls[::-1]


def _ways_in(
    write: NearbyWrite, member: Property, element: Schema, lifecycle: Lifecycle
) -> Iterator[tuple[bool, ListPart]]:
    """Each way in which a call removes from the list, or else adds to it."""
    stem, operation = _topic(words(member.name)), write.operation
    is_update = operation is lifecycle.update
    is_at_list = not is_update and _topic(write.words) == stem
    for place in _places(write, is_update):
        topic = _topic(place.words)
        if topic != stem and not (is_at_list and (place.is_alone or not topic)):
            continue
        is_removal = _says_removal(place.words)
        if is_removal is None and not is_update:
            is_removal = _does_removal(write, is_at_list)
        if is_removal is None:
            continue
        if _is_alike(place.schema, element):
            yield is_removal, place.part
        elif is_removal and place.schema.kind.is_scalar:
            shown = member.schema.element or element
            names = (fold("".join(place.words)), *place.words[-1:], *ID_WORDS)
            ids = (namesake.name for name in names for namesake in shown.by_fold.get(name, ()))
            if own_id := next(ids, None):
                yield True, replace(place.part, member=own_id)


def _places(write: NearbyWrite, is_update: bool) -> Iterator[_PlaceForElements]:
    """Those that leave nothing else to be given."""
    operation, needed = write.operation, write.required_members
    free = [p for p in operation.parameters if p.name in write.parameters]
    free += [p for p in operation.parameters if p.location == "query" and p.required]
    if len(free) == 1 and not needed and not is_update:
        many = free[0].schema.element if free[0].schema.kind is Kind.ARRAY else None
        part = ListPart(parameter=free[0].name, one_by_one=not many)
        yield _PlaceForElements(part, tuple(words(free[0].name)), many or free[0].schema, True)
    request = operation.request
    if write.parameters or not request or request.encoding in (Encoding.JSON_PATCH, Encoding.OTHER):
        return
    body = request.schema
    if not is_update:
        yield _place((), body, True)
    for member in body.properties.values():
        if member.schema.broken or (not is_update and any(m is not member for m in needed)):
            continue
        is_alone = len(body.properties) == 1 or member in needed
        yield _place(member.key, member.schema, is_alone)
        for inner in member.schema.properties.values():
            if not inner.schema.broken and inner.schema.kind is Kind.ARRAY:
                yield _place((*member.key, *inner.key), inner.schema, False)


def _place(key: tuple[str, ...], schema: Schema, is_alone: bool) -> _PlaceForElements:
    many = schema.element if schema.kind is Kind.ARRAY else None
    said = tuple(word for step in key for word in words(step))
    return _PlaceForElements(
        ListPart(key=".".join(key), one_by_one=not many), said, many or schema, is_alone
    )


def _topic(said: tuple[str, ...]) -> str:
    """`add_backends`, `backendIds` and `backends_to_remove` are all about a backend."""
    return "".join(word for word in map(singular, said) if word not in _FILLER)


def _says_removal(said: tuple[str, ...]) -> bool | None:
    """None if the words say neither."""
    verbs = set(map(singular, said))
    gains, loses = bool(verbs & GAINING_WORDS), bool(verbs & LOSING_WORDS)
    return loses if gains != loses else None


def _does_removal(write: NearbyWrite, is_at_list: bool) -> bool | None:
    operation = write.operation
    by_path = _says_removal(write.words)
    if by_path is not None or not is_at_list:
        return by_path
    if operation.method == "DELETE":
        return True
    if write.parameters:
        return False
    if intent.says_whole(operation):
        return None
    by_name = _says_removal((*words(operation.id), *words(operation.summary)[:1]))
    return False if by_name is None and operation.method == "POST" else by_name


def _is_alike(taken: Schema, element: Schema) -> bool:
    if element.kind.is_scalar:
        return taken.kind is element.kind
    if element.kind is not Kind.OBJECT or taken.kind is not Kind.OBJECT:
        return False
    needed = {name for name, (member, *_) in taken.by_fold.items() if member.required}
    likeness = payloads.likeness(set(taken.by_fold), set(element.by_fold))
    return likeness >= _LIKENESS_OF_ELEMENTS and needed <= element.by_fold.keys()
