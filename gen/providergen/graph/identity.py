"""Works out what fills each parameter of a resource's operations."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from providergen.document import pointer_steps
from providergen.graph.identifiers import (
    dig,
    fallbacks,
    key_in_list,
    own_field,
    sent_alike,
    sent_anywhere,
)
from providergen.graph.lifecycle import Lifecycle
from providergen.graph.operation_graph import OperationGraph
from providergen.graph.parent_keys import names_an_owner, parent_in_read
from providergen.graph.procedures import key_of
from providergen.graph.routes import ANY, Route, Template
from providergen.naming import comparison, fold, snake, words
from providergen.spec import Operation, Parameter, Property, Scalar, Schema
from providergen.vocabulary.actions import VERSION_WORDS
from providergen.vocabulary.identifiers import GENERIC_IDENTIFIERS
from providergen.vocabulary.paging import PAGING_PARAMETERS

RUNTIME_HEADERS = frozenset({"accept", "authorization", "contenttype", "ifmatch", "ifnonematch"})

_CUSTOM_METHOD = re.compile(r"\{\}:\w[\w-]*")


@dataclass(eq=False)
class Slot:
    """One value that the operations take as a parameter, whatever each of them calls it."""

    parameter: Parameter
    name: str
    is_own: bool = False
    """It tells this resource from its siblings, rather than naming a parent."""
    uses: list[tuple[str, Parameter]] = field(default_factory=list)
    """Each step of the lifecycle that takes it, and as which parameter."""
    members: tuple[Property, ...] = ()
    """The way to the body field that holds the same value, if one does."""
    constant: Scalar | None = None
    read_as: tuple[Property, ...] = ()
    """Where the read, or an element of its list, has it under another name, the way to it."""
    is_nesting: bool = False
    """It names a parent of the resource's own kind."""

    @property
    def steps(self) -> list[str]:
        return [step for step, _ in self.uses]


class Identity(NamedTuple):
    slots: list[Slot]
    unused_aliases: list[str]


def identify(lifecycle: Lifecycle, graph: OperationGraph, aliases: Mapping[str, str]) -> Identity:
    """`aliases` maps a parameter to the field, or else the attribute name, that fills it."""
    slots = _path_slots(lifecycle) + _key_slots(lifecycle)
    slots += _other_slots(lifecycle, graph, {p for slot in slots for _, p in slot.uses})
    sides = (lifecycle.stored, lifecycle.reply, lifecycle.created)
    schemas = [
        payload.schema for payload in sides if payload and (lifecycle.create or not payload.array)
    ]
    used = set()
    own_names = {parameter.name for slot in slots if slot.is_own for _, parameter in slot.uses}
    for slot in slots:
        names = [parameter.name for _, parameter in slot.uses if parameter.name in aliases]
        if slot.is_nesting:
            names = [name for name in names if name not in own_names]
        used.update(names)
        if names:
            alias = aliases[names[0]]
            slot.name, slot.members = snake(alias), dig(schemas, alias.split("."))
        elif slot.is_nesting:
            slot.members = dig(schemas, [slot.name]) or dig(schemas, ["parent_id"])
        elif (constant := _constant(slot)) is not None:
            slot.constant = constant
        else:
            stated = _stated(slot, schemas) or _linked(slot, lifecycle, graph, schemas)
            slot.members = stated or _matched(slot, lifecycle, schemas)
            renamed = (snake(p.stated_name) for _, p in slot.uses if p.stated_name)
            slot.name = slot.name if slot.members else next(renamed, slot.name)
    own = [slot.members for slot in slots if slot.is_own and slot.members]
    for slot in slots:
        # One name for two values: the owner's `{username}`, and the resource's own `username`.
        is_parent = not slot.is_own and slot.parameter.location == "path"
        if is_parent and slot.members in own and slot.parameter.name not in used:
            slot.members, slot.name = (), f"parent_{slot.name}"
        if slot.is_own and "read" not in slot.steps:
            slot.read_as = key_in_list(slot.parameter, slot.members, lifecycle)
    slots = _merged(slots)
    if lifecycle.stored:
        _find_parents(slots, lifecycle.stored.schema)
    return Identity(slots, [name for name in aliases if name not in used])


def _find_parents(slots: list[Slot], stored: Schema) -> None:
    """Says where the read shows each parent that only the create's path names."""
    in_path = [slot for slot in slots if slot.parameter.location == "path" and not slot.is_own]
    unread = [slot for slot in in_path if slot.steps == ["create"] and not slot.members]
    for slot in unread:
        slot.read_as = parent_in_read(slot.parameter, slot.name, stored)
    # What `/orgs/{org}/repos` makes is read at `/repos/{owner}/{repo}`.
    later = [slot for slot in in_path if "create" not in slot.steps and slot.members]
    owners = [slot for slot in later if slot.name == "owner"]
    if len(unread) == len(owners) == 1 and names_an_owner(unread[0].parameter):
        unread[0].read_as = owners[0].members


def _path_slots(lifecycle: Lifecycle) -> list[Slot]:
    by_position: dict[tuple[Template, int], Slot] = {}
    slots: list[Slot] = []
    by_name: list[Slot] = []
    item = lifecycle.item_route
    for step, operation in lifecycle.operations.items():
        route = Route.of(operation.path)
        parameters = {p.name: p for p in operation.parameters if p.location == "path"}
        for order, (name, index) in enumerate(route.parameters):
            # The same value fills `{id}` and `{id}:terminate`.
            is_custom = bool(_CUSTOM_METHOD.fullmatch(route.template[index]))
            above = Route(
                (*route.template[:index], ANY if is_custom else route.template[index]), ()
            )
            is_last = route.is_item and index == len(route.template) - 1
            is_at_item = item.is_item and above.outline == item.outline
            is_nesting = is_at_item and step == "create" and lifecycle.is_nested
            is_view = is_at_item and step == "read" and not route.is_item and item != route
            is_own = (is_last and not route.lies_above(item)) or (is_view and not _lists(lifecycle))
            if lifecycle.created and lifecycle.created.array and item == lifecycle.route:
                is_own = False  # The path names what holds the array's elements.
            owner = route.owner_of(index)
            bare = fold(name) in GENERIC_IDENTIFIERS and owner and not is_own
            label = f"{owner}_{snake(name)}" if bare else snake(name)
            if is_nesting:
                label = f"parent_{label.removeprefix('parent_')}"
                slots.append(Slot(parameters[name], label, is_nesting=True))
                slots[-1].uses.append((step, parameters[name]))
                continue
            position = above.template, order
            free = [slot for slot in slots if step not in slot.steps]
            same = (s for s in free if s.is_own == is_own and (is_own or s.name == label))
            # `/widgets/{id}` and `/widgets/name/{name}` reach one thing by two values.
            same = (s for s in same if not is_own or (s in by_name) == above.is_by_name)
            slot = by_position.get(position) or next(same, None)
            if slot is None:
                slot = Slot(parameters[name], label, is_own)
                slots.append(slot)
                by_name += [slot] if above.is_by_name else []
            slot.uses.append((step, parameters[name]))
            by_position[position] = slot
    return slots


def _key_slots(lifecycle: Lifecycle) -> list[Slot]:
    """The resource's own id, where calls take that in their query or body."""
    if not lifecycle.key:
        return []
    slot = Slot(lifecycle.key, snake(lifecycle.key.name), is_own=True)
    for step, operation in lifecycle.operations.items():
        key = lifecycle.key if step == "read" else key_of(operation, lifecycle.noun)
        if key and step != "create" and lifecycle.takes_key(operation):
            slot.uses.append((step, key))
    return [slot]


def _lists(lifecycle: Lifecycle) -> bool:
    return bool(lifecycle.stored and lifecycle.stored.array)


def _other_slots(lifecycle: Lifecycle, graph: OperationGraph, taken: set[Parameter]) -> list[Slot]:
    """Required query and header parameters; for a data source, its filters too."""
    credentials = {(auth.location, auth.parameter) for auth in graph.api.auth}
    slots: dict[tuple[str, str], Slot] = {}
    for step, operation in lifecycle.operations.items():
        for parameter in operation.parameters:
            name, location = fold(parameter.name), parameter.location
            if (
                location == "path"
                or parameter in taken
                or (location, parameter.name) in credentials
            ):
                continue
            if location == "header" and name in RUNTIME_HEADERS:
                continue
            is_filter = (
                not lifecycle.create and location == "query" and name not in PAGING_PARAMETERS
            )
            if parameter.required or is_filter:
                key = name, comparison(parameter.name)
                slot = slots.setdefault(key, Slot(parameter, snake(parameter.name)))
                slot.uses.append((step, parameter))
    # A filter with no rival keeps the plain name, which users' configurations already hold.
    rivals = Counter(name for name, _ in slots)
    for (name, compares), slot in slots.items():
        if compares and rivals[name] > 1:
            slot.name += f"_{compares}"
    return list(slots.values())


def _constant(slot: Slot) -> Scalar | None:
    parameter = slot.parameter
    if not parameter.required:
        return None
    if len(parameter.schema.enum) == 1:
        return parameter.schema.enum[0]
    is_version = "version" in words(parameter.name) and not slot.is_own
    if is_version and parameter.schema.default is not None:
        return parameter.schema.default
    return parameter.fixed


def _stated(slot: Slot, schemas: list[Schema]) -> tuple[Property, ...]:
    """A statement on a parent's parameter may be there for the parent's own resource."""
    if "create" in slot.steps and not slot.is_own:
        return ()
    paths = (parameter.filled_by for _, parameter in slot.uses if parameter.filled_by)
    return next(filter(None, (dig(schemas, path.split(".")) for path in paths)), ())


def _linked(
    slot: Slot, lifecycle: Lifecycle, graph: OperationGraph, schemas: list[Schema]
) -> tuple[Property, ...]:
    if not lifecycle.create or not lifecycle.reply:
        return ()
    supplied: dict[Operation, dict[str, str]] = graph.supplied_by(lifecycle.create)
    for step, parameter in slot.uses:
        if pointer := supplied.get(lifecycle.operations[step], {}).get(parameter.name):
            return dig(schemas, pointer_steps(pointer)[len(lifecycle.reply.envelope) :])
    return ()


def _matched(slot: Slot, lifecycle: Lifecycle, schemas: list[Schema]) -> tuple[Property, ...]:
    parameter = slot.parameter
    is_given = not lifecycle.create or "create" in slot.steps
    if slot.is_own:
        return own_field(parameter, lifecycle, schemas, "create" in slot.steps)
    if parameter.location != "path" and not parameter.required:
        return ()
    if same := dig(schemas, [slot.name]):
        return same
    if is_given:
        return ()
    if parameter.location != "path":
        return sent_anywhere(parameter, lifecycle) or _version(slot, lifecycle)
    # The create does not take it, so the response must hold it: `{owner}` is `owner.login`.
    *head, last = words(parameter.name) or ("",)
    ways = [["_".join(head), last], parameter.name.split(".")]
    ways += [[parameter.name, name] for name in fallbacks(parameter)]
    found = next(filter(None, (dig(schemas, way) for way in ways)), ())
    return found or sent_anywhere(parameter, lifecycle) or sent_alike(parameter, lifecycle)


def _version(slot: Slot, lifecycle: Lifecycle) -> tuple[Property, ...]:
    """The field of the read that a write has to quote, as in `X-Widget-Version`."""
    said, stored = words(slot.parameter.name), lifecycle.stored
    if not stored or "read" in slot.steps or "api" in said or VERSION_WORDS.isdisjoint(said):
        return ()
    versions = [m for m in stored.schema.properties.values() if words(m.name)[-1:] == said[-1:]]
    versions = [m for m in versions if "api" not in words(m.name)]
    # A version that the create takes is that of some software.
    sent = (
        lifecycle.created.schema.member(versions[0].name)
        if versions and lifecycle.created
        else None
    )
    if len(versions) != 1 or (sent and sent.at != versions[0].at):
        return ()
    return dig([stored.schema], [versions[0].name])


def _merged(slots: list[Slot]) -> list[Slot]:
    """Slots that one field fills, or that have one name, are one. So are the last two unpaired."""
    kept: dict[object, Slot] = {}
    for slot in slots:
        key = tuple(member.key for member in slot.members) or (slot.name, slot.constant)
        first = kept.setdefault(key, slot)
        if first is not slot and set(first.steps) & set(slot.steps):
            slot.members = ()
            kept[slot] = slot
        elif first is not slot:
            first.uses += slot.uses
    in_path = [s for s in kept.values() if s.parameter.location == "path" and s.constant is None]
    spare = [slot for slot in in_path if slot.steps == ["create"]]
    unfilled = [s for s in in_path if "create" not in s.steps and not s.members and not s.is_own]
    paired = list(zip(spare, unfilled, strict=False))
    for given, needed in paired:
        given.uses += needed.uses
    return [slot for slot in kept.values() if all(slot is not needed for _, needed in paired)]
