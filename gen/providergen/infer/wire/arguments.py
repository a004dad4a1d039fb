"""What fills the parameters of each call, and the members of a body that are not the resource."""

from collections.abc import Iterator

from providergen.graph import ParameterBinding, Route
from providergen.graph.identity import RUNTIME_HEADERS
from providergen.graph.procedures import key_of
from providergen.infer.context import Subject
from providergen.infer.fields import descendants
from providergen.infer.wire.arrays import marks
from providergen.infer.wire.decision import Decision
from providergen.infer.wire.http import mask_of
from providergen.infer.wire.paging import is_for_paging
from providergen.infer.wire.settings import OperationDraft, ResourceDraft, infers
from providergen.model import Argument, Operation
from providergen.naming import fold, is_id, snake
from providergen.spec import Kind, Parameter, Property


def settle_bindings(draft: ResourceDraft) -> None:
    """Gives no attribute to what the config or engine fills, and one to each filter in a body."""
    subject, update = draft.root.subject, draft.root.subject.lifecycle.update
    mask = draft.stated("field_mask", "update") or (mask_of(update) if update else None)
    subject.bindings = [
        s for s in subject.bindings if not mask or s.parameter.name != mask.value.name
    ]
    for binding in subject.bindings:
        for step, parameter in binding.uses:
            key = "headers" if parameter.location == "header" else "parameters"
            for entry in (source.entry for source in draft.sources(step)):
                given = {name.lower(): value for name, value in (getattr(entry, key) or {}).items()}
                if parameter.name.lower() in given:
                    binding.constant, binding.members = given[parameter.name.lower()], ()
    subject.bindings += _body_bindings(subject)


def _body_bindings(subject: Subject) -> Iterator[ParameterBinding]:
    read = subject.lifecycle.read
    if subject.lifecycle.create or not read or not read.request or read.method == "GET":
        return
    for member in read.request.schema.properties.values():
        if len(member.key) == 1 and not is_for_paging(member.name) and not member.schema.broken:
            schema = member.schema
            is_required = bool(member.required) and not schema.has_default
            parameter = Parameter(
                member.name, "body", is_required, schema, schema.description, member.at
            )
            yield ParameterBinding(parameter, snake(member.name), uses=[("read", parameter)])


def own_arguments(call: OperationDraft) -> tuple[Argument, ...]:
    """For the create, read, update or delete."""
    subject, paths = call.draft.root.subject, _paths(call.draft)
    bindings = {
        p: binding for binding in subject.bindings for step, p in binding.uses if step == call.step
    }
    ordered = [p for p in call.operation.parameters if p in bindings]
    ordered += [parameter for parameter in bindings if parameter.location == "body"]
    found = [
        Argument(p.name, p.location, paths.get(bindings[p]), bindings[p].constant)
        for p in ordered
        if bindings[p] in paths or bindings[p].constant is not None
    ]
    return (*found, *_in_body(call))


def borrowed_arguments(call: OperationDraft) -> tuple[Argument, ...] | None:
    """For any other call, from the parameters of those four. None if that leaves one unfilled."""
    subject, paths, route = (
        call.draft.root.subject,
        _paths(call.draft),
        Route.of(call.operation.path),
    )
    known: dict[object, ParameterBinding] = {}
    for binding in subject.bindings:
        for step, parameter in binding.uses:
            known.setdefault(fold(parameter.name), binding)
            known.setdefault(
                _position(Route.of(subject.lifecycle.operations[step].path), parameter), binding
            )
    known.pop(None, None)
    credentials = {auth.parameter for auth in subject.context.graph.api.auth}
    parts = (*call.further.adds.values(), *call.further.removes.values()) if call.further else ()
    found = []
    for p in call.operation.parameters:
        if any(part.parameter == p.name for part in parts):
            found.append(Argument(p.name, p.location))
            continue
        if (
            not p.required
            or p.name in credentials
            or fold(p.name) in RUNTIME_HEADERS
            or is_for_paging(p.name)
        ):
            continue
        same = known.get(_position(route, p)) or known.get(fold(p.name))
        constant = p.fixed or (p.schema.enum[0] if len(p.schema.enum) == 1 else p.schema.default)
        if call.step == "job_read" and route.parameters[-1][0] == p.name:
            found.append(Argument(p.name, p.location))
        elif same and (same in paths or same.constant is not None):
            found.append(Argument(p.name, p.location, paths.get(same), same.constant))
        elif constant is not None and p.location != "path":
            found.append(Argument(p.name, p.location, None, constant))
        else:
            return None
    return tuple(found)


@infers(Operation)
def fields(call: OperationDraft) -> Decision | None:
    request, lifecycle = call.operation.request, call.draft.root.subject.lifecycle
    if lifecycle.is_written_by_parent or lifecycle.shared_list:
        return marks(call)
    if call.step != "delete" or call.operation.method not in ("PATCH", "PUT") or not request:
        return None
    members = request.schema.properties.values()
    defaults = {m.name: m.schema.raw_default for m in members if m.schema.has_default}
    return Decision(defaults, "The delete resets these to their defaults.", request.schema.at)


def name_filters(call: OperationDraft, match_by: tuple[str, ...]) -> tuple[Argument, ...]:
    """The list's parameters that are named like what the resource is found by."""
    keys = {fold(f.wire_name): f.name for f in call.draft.root.members if f.name in match_by[:1]}
    filters = (p for p in call.operation.parameters if p.location == "query" and not p.required)
    return tuple(
        Argument(p.name, "query", keys[fold(p.name)]) for p in filters if fold(p.name) in keys
    )


def _paths(draft: ResourceDraft) -> dict[ParameterBinding, str]:
    return {field.binding: field.path for field in descendants(draft.root) if field.binding}


def _position(route: Route, parameter: Parameter) -> object:
    """A path's parameters have other names in other operations."""
    places = ((i, at) for i, (name, at) in enumerate(route.parameters) if name == parameter.name)
    place = next(places, None) if parameter.location == "path" else None
    if not place:
        return None
    # The same value fills `{id}` and `{id}:resize`, with or without a variant.
    above = Route(route.template[: place[1] + 1], ()).without_variant
    return tuple(segment.partition(":")[0] for segment in above), place[0]


def _in_body(call: OperationDraft) -> Iterator[Argument]:
    """The members beside an update's envelope, and those of a delete's or a read's body."""
    draft, request = call.draft, call.operation.request
    lifecycle = draft.root.subject.lifecycle
    if not request or not lifecycle.create or call.step == "create" or lifecycle.shared_list:
        return
    if lifecycle.is_written_by_parent:
        keys = [field for field in draft.identity if field.sides and call.step == "delete"]
        yield from (Argument(field.wire_name, "body", field.path) for field in keys)
        return
    own = next((f.path for f in reversed(draft.identity) if f.is_identifier or not f.binding), None)
    body = (
        request.schema.element or request.schema
        if request.schema.kind is Kind.ARRAY
        else request.schema
    )
    if call.step == "delete" and body is not request.schema and body.kind.is_scalar and own:
        yield Argument("", "body", own)
    members: list[Property] = list(body.properties.values())
    if call.step == "update":
        updated = lifecycle.updated
        members = updated.siblings if updated and not updated.array else []
    key = key_of(call.operation, lifecycle.noun) if lifecycle.key else None
    members = [member for member in members if not key or member.name != key.name]
    # Without the object's own id in its path, an empty delete could mean everything.
    says_which = call.step == "delete" and not any(
        field.is_identifier and field.binding and "delete" in field.binding.steps
        for field in draft.identity
    )
    names = {fold(field.wire_name): field for field in draft.root.members}
    mask, constants = mask_of(call.operation), draft.stated("fields", call.step)
    for member in members:
        name, field = member.name, names.get(fold(member.name))
        is_own_id = is_id(name) and fold(name).removesuffix("id") in (
            "",
            fold(draft.root.subject.noun),
        )
        if (mask and mask.value.name == name) or (constants and name in constants.value):
            continue
        if field and (
            member.required or (says_which and (field in draft.identity or field.is_settable))
        ):
            yield Argument(name, "body", field.name)
        elif (
            is_own_id
            and own
            and (member.required or says_which or call.step == "update")
            and not call.is_list
        ):
            yield Argument(name, "body", own)
        elif member.required and len(member.schema.enum) == 1 and member.schema.kind is Kind.STRING:
            yield Argument(name, "body", None, member.schema.enum[0])
        elif member.required and not is_for_paging(name):
            message = f'the {call.step} requires "{name}", which no attribute holds. '
            message += f"`fields` under the config's `{call.step}` can send it."
            draft.root.subject.report(member.at.warning("unrepresented", message))
