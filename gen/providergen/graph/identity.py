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
from providergen.spec import Parameter, Property, Scalar, Schema, SpecOperation
from providergen.vocabulary.actions import VERSION_WORDS
from providergen.vocabulary.identifiers import GENERIC_IDENTIFIERS
from providergen.vocabulary.paging import PAGING_PARAMETERS

RUNTIME_HEADERS = frozenset({"accept", "authorization", "contenttype", "ifmatch", "ifnonematch"})

_CUSTOM_METHOD = re.compile(r"\{\}:\w[\w-]*")


@dataclass(eq=False)
class ParameterBinding:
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
    bindings: list[ParameterBinding]
    unused_aliases: list[str]


def identify(lifecycle: Lifecycle, graph: OperationGraph, aliases: Mapping[str, str]) -> Identity:
    """`aliases` maps a parameter to the field, or else the attribute name, that fills it."""
    bindings = _path_bindings(lifecycle) + _key_bindings(lifecycle)
    bindings += _other_bindings(
        lifecycle, graph, {p for binding in bindings for _, p in binding.uses}
    )
    sides = (lifecycle.stored, lifecycle.reply, lifecycle.created)
    schemas = [
        payload.schema for payload in sides if payload and (lifecycle.create or not payload.array)
    ]
    used = set()
    own_names = {
        parameter.name for binding in bindings if binding.is_own for _, parameter in binding.uses
    }
    for binding in bindings:
        names = [parameter.name for _, parameter in binding.uses if parameter.name in aliases]
        if binding.is_nesting:
            names = [name for name in names if name not in own_names]
        used.update(names)
        if names:
            alias = aliases[names[0]]
            binding.name, binding.members = snake(alias), dig(schemas, alias.split("."))
        elif binding.is_nesting:
            binding.members = dig(schemas, [binding.name]) or dig(schemas, ["parent_id"])
        elif (constant := _constant(binding)) is not None:
            binding.constant = constant
        else:
            stated = _stated(binding, schemas) or _linked(binding, lifecycle, graph, schemas)
            binding.members = stated or _matched(binding, lifecycle, schemas)
            renamed = (snake(p.stated_name) for _, p in binding.uses if p.stated_name)
            binding.name = binding.name if binding.members else next(renamed, binding.name)
    own = [binding.members for binding in bindings if binding.is_own and binding.members]
    for binding in bindings:
        # One name for two values: the owner's `{username}`, and the resource's own `username`.
        is_parent = not binding.is_own and binding.parameter.location == "path"
        if is_parent and binding.members in own and binding.parameter.name not in used:
            binding.members, binding.name = (), f"parent_{binding.name}"
        if binding.is_own and "read" not in binding.steps:
            binding.read_as = key_in_list(binding.parameter, binding.members, lifecycle)
    bindings = _merged(bindings)
    if lifecycle.stored:
        _find_parents(bindings, lifecycle.stored.schema)
    return Identity(bindings, [name for name in aliases if name not in used])


def _find_parents(bindings: list[ParameterBinding], stored: Schema) -> None:
    """Says where the read shows each parent that only the create's path names."""
    in_path = [
        binding
        for binding in bindings
        if binding.parameter.location == "path" and not binding.is_own
    ]
    unread = [binding for binding in in_path if binding.steps == ["create"] and not binding.members]
    for binding in unread:
        binding.read_as = parent_in_read(binding.parameter, binding.name, stored)
    # What `/orgs/{org}/repos` makes is read at `/repos/{owner}/{repo}`.
    later = [binding for binding in in_path if "create" not in binding.steps and binding.members]
    owners = [binding for binding in later if binding.name == "owner"]
    if len(unread) == len(owners) == 1 and names_an_owner(unread[0].parameter):
        unread[0].read_as = owners[0].members


def _path_bindings(lifecycle: Lifecycle) -> list[ParameterBinding]:
    by_position: dict[tuple[Template, int], ParameterBinding] = {}
    bindings: list[ParameterBinding] = []
    by_name: list[ParameterBinding] = []
    item = lifecycle.item_route
    for step, operation in lifecycle.operations.items():
        route = Route.of(operation.path)
        parameters = {p.name: p for p in operation.parameters if p.location == "path"}
        for order, (name, index) in enumerate(route.parameters):
            # The same value fills `{id}` and `{id}:terminate`.
            is_custom = bool(_CUSTOM_METHOD.fullmatch(route.template[index]))
            above = Route.at((*route.template[:index], ANY if is_custom else route.template[index]))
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
                bindings.append(ParameterBinding(parameters[name], label, is_nesting=True))
                bindings[-1].uses.append((step, parameters[name]))
                continue
            position = above.template, order
            free = [binding for binding in bindings if step not in binding.steps]
            same = (s for s in free if s.is_own == is_own and (is_own or s.name == label))
            # `/widgets/{id}` and `/widgets/name/{name}` reach one thing by two values.
            same = (s for s in same if not is_own or (s in by_name) == above.is_by_name)
            binding = by_position.get(position) or next(same, None)
            if binding is None:
                binding = ParameterBinding(parameters[name], label, is_own)
                bindings.append(binding)
                by_name += [binding] if above.is_by_name else []
            binding.uses.append((step, parameters[name]))
            by_position[position] = binding
    return bindings


def _key_bindings(lifecycle: Lifecycle) -> list[ParameterBinding]:
    """The resource's own id, where calls take that in their query or body."""
    if not lifecycle.key:
        return []
    binding = ParameterBinding(lifecycle.key, snake(lifecycle.key.name), is_own=True)
    for step, operation in lifecycle.operations.items():
        key = lifecycle.key if step == "read" else key_of(operation, lifecycle.noun)
        if key and step != "create" and lifecycle.takes_key(operation):
            binding.uses.append((step, key))
    return [binding]


def _lists(lifecycle: Lifecycle) -> bool:
    return bool(lifecycle.stored and lifecycle.stored.array)


def _other_bindings(
    lifecycle: Lifecycle, graph: OperationGraph, taken: set[Parameter]
) -> list[ParameterBinding]:
    """Required query and header parameters; for a data source, its filters too."""
    credentials = {(auth.location, auth.parameter) for auth in graph.api.auth}
    bindings: dict[tuple[str, str], ParameterBinding] = {}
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
                binding = bindings.setdefault(
                    key, ParameterBinding(parameter, snake(parameter.name))
                )
                binding.uses.append((step, parameter))
    # A filter with no rival keeps the plain name, which users' configurations already hold.
    rivals = Counter(name for name, _ in bindings)
    for (name, compares), binding in bindings.items():
        if compares and rivals[name] > 1:
            binding.name += f"_{compares}"
    return list(bindings.values())


def _constant(binding: ParameterBinding) -> Scalar | None:
    parameter = binding.parameter
    if not parameter.required:
        return None
    if len(parameter.schema.enum) == 1:
        return parameter.schema.enum[0]
    is_version = "version" in words(parameter.name) and not binding.is_own
    if is_version and parameter.schema.default is not None:
        return parameter.schema.default
    return parameter.fixed


def _stated(binding: ParameterBinding, schemas: list[Schema]) -> tuple[Property, ...]:
    """A statement on a parent's parameter may be there for the parent's own resource."""
    if "create" in binding.steps and not binding.is_own:
        return ()
    paths = (parameter.filled_by for _, parameter in binding.uses if parameter.filled_by)
    return next(filter(None, (dig(schemas, path.split(".")) for path in paths)), ())


def _linked(
    binding: ParameterBinding, lifecycle: Lifecycle, graph: OperationGraph, schemas: list[Schema]
) -> tuple[Property, ...]:
    if not lifecycle.create or not lifecycle.reply:
        return ()
    supplied: dict[SpecOperation, dict[str, str]] = graph.supplied_by(lifecycle.create)
    for step, parameter in binding.uses:
        if pointer := supplied.get(lifecycle.operations[step], {}).get(parameter.name):
            return dig(schemas, pointer_steps(pointer)[len(lifecycle.reply.envelope) :])
    return ()


def _matched(
    binding: ParameterBinding, lifecycle: Lifecycle, schemas: list[Schema]
) -> tuple[Property, ...]:
    parameter = binding.parameter
    is_given = not lifecycle.create or "create" in binding.steps
    if binding.is_own:
        return own_field(parameter, lifecycle, schemas, "create" in binding.steps)
    if parameter.location != "path" and not parameter.required:
        return ()
    if same := dig(schemas, [binding.name]):
        return same
    if is_given:
        return ()
    if parameter.location != "path":
        return sent_anywhere(parameter, lifecycle) or _version(binding, lifecycle)
    # The create does not take it, so the response must hold it: `{owner}` is `owner.login`.
    *head, last = words(parameter.name) or ("",)
    ways = [["_".join(head), last], parameter.name.split(".")]
    ways += [[parameter.name, name] for name in fallbacks(parameter)]
    found = next(filter(None, (dig(schemas, way) for way in ways)), ())
    return found or sent_anywhere(parameter, lifecycle) or sent_alike(parameter, lifecycle)


def _version(binding: ParameterBinding, lifecycle: Lifecycle) -> tuple[Property, ...]:
    """The field of the read that a write has to quote, as in `X-Widget-Version`."""
    said, stored = words(binding.parameter.name), lifecycle.stored
    if not stored or "read" in binding.steps or "api" in said or VERSION_WORDS.isdisjoint(said):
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


def _merged(bindings: list[ParameterBinding]) -> list[ParameterBinding]:
    """Those that one field fills, or that have one name, are one. So are the last two unpaired."""
    kept: dict[object, ParameterBinding] = {}
    for binding in bindings:
        key = tuple(member.key for member in binding.members) or (binding.name, binding.constant)
        first = kept.setdefault(key, binding)
        if first is not binding and set(first.steps) & set(binding.steps):
            binding.members = ()
            kept[binding] = binding
        elif first is not binding:
            first.uses += binding.uses
    in_path = [s for s in kept.values() if s.parameter.location == "path" and s.constant is None]
    spare = [binding for binding in in_path if binding.steps == ["create"]]
    unfilled = [s for s in in_path if "create" not in s.steps and not s.members and not s.is_own]
    paired = list(zip(spare, unfilled, strict=False))
    for given, needed in paired:
        given.uses += needed.uses
    return [
        binding for binding in kept.values() if all(binding is not needed for _, needed in paired)
    ]
