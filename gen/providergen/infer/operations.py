"""A resource's operations, with what fills each parameter and how each body is wrapped."""

from dataclasses import replace
from typing import Any

from providergen.config import ResourceEntry
from providergen.graph import Route, payloads
from providergen.infer.calls.before_delete import before_delete
from providergen.infer.evidence import Strength
from providergen.infer.overrides import field_at
from providergen.infer.selection import operation_at
from providergen.infer.wire import cloud_control, paging
from providergen.infer.wire.arguments import borrowed_arguments, name_filters, own_arguments
from providergen.infer.wire.jobs import job_read
from providergen.infer.wire.pings import ping_candidates
from providergen.infer.wire.settings import FurtherCall, OperationDraft, ResourceDraft, decided
from providergen.model import Argument, Operation, Wire
from providergen.naming import fold
from providergen.spec import Body, Encoding, Kind, SpecOperation

# The user may lack the right to one of them.
_MOST_PINGS = 2


def calls_of(draft: ResourceDraft) -> dict[str, Any]:
    """The fields of a Resource that say how it is called."""
    subject = draft.root.subject
    usual = cloud_control.usual_wire(subject.lifecycle) if subject.is_cloud_control else Wire()
    lifecycle, wire = subject.lifecycle, decided(usual, draft)
    if said := draft.stated("match_by"):
        keys = (field_at(draft.root, path, said.at) for path in said.value)
        wire = replace(wire, match_by=tuple(field.path for field in keys if field))
    steps = ("create", "read", "update", "delete") if lifecycle.create else ("read",)
    found = {"operations": {step: _own(draft, step) for step in steps}, "wire": wire}
    return (
        found
        | (_further(draft, wire) if lifecycle.create else {})
        | {"reasons": tuple(draft.reasons)}
    )


def _own(draft: ResourceDraft, step: str) -> Operation | None:
    lifecycle = draft.root.subject.lifecycle
    operation = lifecycle.operations.get(step)
    if operation is None:
        return None
    sent = {"create": lifecycle.created, "update": lifecycle.updated}.get(step)
    returned = {"create": lifecycle.reply, "read": lifecycle.stored}.get(step)
    is_listed = bool(returned and returned.array) or bool(
        step == "read" and draft.choice.entry.list_envelope is not None
    )
    envelope = returned.envelope if returned else ()
    if step == "read" and not returned and lifecycle.reply:
        # The spec does not describe the read, which is then wrapped as the create's reply is.
        envelope = tuple(filter(payloads.is_wrapper, lifecycle.reply.envelope))
    rows = _sole_array(operation) if not lifecycle.create and not is_listed else None
    if rows:
        is_listed, envelope = True, rows
    call = OperationDraft(draft, step, operation, step == "read" and is_listed)
    described = replace(
        _plain(call, own_arguments(call)),
        request_envelope=sent.envelope if sent and not sent.array else _patch_envelope(operation),
        response_envelope=envelope,
        returns_other=step == "create"
        and bool(operation.response and operation.response.schema.properties and not returned),
    )
    return _with_own_parts(_settled(described, call), call)


def _with_own_parts(settled: Operation, call: OperationDraft) -> Operation:
    """A resource that shares a list is created by adding to it, and deleted by removing."""
    parts, is_shared = call.draft.update_parts, call.draft.root.subject.lifecycle.shared_list
    if not parts or call.step == "read" or (call.step != "update" and not is_shared):
        return settled
    adds = () if call.step == "delete" else tuple(parts.adds.values())
    removes = () if call.step == "create" else tuple(parts.removes.values())
    return replace(settled, adds=adds, removes=removes)


def _sole_array(read: SpecOperation) -> tuple[str, ...]:
    """Where a collection's response has one member, an array, that is paged whatever it holds."""
    members = list(read.response.schema.properties.values()) if read.response else []
    is_sole = len(members) == 1 and members[0].schema.kind is Kind.ARRAY
    return members[0].key if is_sole and not Route.of(read.path).is_item else ()


def _further(draft: ResourceDraft, wire: Wire) -> dict[str, Any]:
    """The calls besides the four, each only if attributes can fill its parameters."""
    subject = draft.root.subject
    discovery, lifecycle = subject.context.discovery, subject.lifecycle
    listing = _named(draft, "list") or discovery.listing(lifecycle)
    if (
        (said := draft.choice.entry.model_fields_set)
        and "list_" in said
        and not _named(draft, "list")
    ):
        listing = None
    if lifecycle.shared_list:
        listing = None  # That lists its parent.
    is_read_by_list = lifecycle.stored and lifecycle.stored.array and listing is lifecycle.read
    listed = _other(draft, "list", None if is_read_by_list else listing)
    if listed and listing:
        listed = replace(
            listed,
            filters=name_filters(OperationDraft(draft, "list", listing, True), wire.match_by),
        )
    updates = [_further_update(draft, further) for further in draft.further_updates]
    parent_read = discovery.parent_read(lifecycle)
    return {
        "listing": listed,
        "parent_read": _other(draft, "parent_read", parent_read),
        "pings": _pings(draft, [lifecycle.read, listing, parent_read]),
        "job_read": _other(draft, "job_read", _named(draft, "job_read") or job_read(draft)),
        "updates": tuple(filter(None, updates)),
        "before_delete": _before_delete(draft),
    }


def _further_update(draft: ResourceDraft, further: FurtherCall) -> Operation | None:
    call = _other(draft, "updates", further.operation, further)
    if not call:
        return None
    lifecycle = draft.root.subject.lifecycle
    if lifecycle.request_envelope and _has_same_body(further.operation, lifecycle.update):
        # An envelope that the spec leaves out of the update's body is missing from this one too.
        call = replace(call, request_envelope=lifecycle.request_envelope)
    return replace(
        call,
        takes={field.name: key for field, key in further.takes.items()},
        sets={field.name: value for field, value in further.sets.items()},
        adds=tuple(further.adds.values()),
        removes=tuple(further.removes.values()),
        fields=further.fields | call.fields,
    )


def _has_same_body(operation: SpecOperation, other: SpecOperation | None) -> bool:
    if not operation.request or not other or not other.request:
        return False
    return operation.request.schema.properties.keys() == other.request.schema.properties.keys()


def _before_delete(draft: ResourceDraft) -> Operation | None:
    decision = before_delete(draft)
    if not decision:
        return None
    first = decision.value
    call: Operation | None = Operation(first.operation.method, first.operation.path)
    if not first.sets:
        call = _other(draft, "before_delete", first.operation)
    if not call:
        if decision.strength is Strength.CONFIG:
            message = f'no attribute fills a parameter of "{first.operation}".'
            raise decision.at.error("config", message)
        return None
    draft.note("before_delete", decision)
    return replace(call, sets=first.sets, after=first.after, fields=first.fields | call.fields)


def _pings(
    draft: ResourceDraft, called_anyway: list[SpecOperation | None]
) -> tuple[Operation, ...]:
    subject, found = draft.root.subject, []
    if subject.is_cloud_control:
        return ()  # Its "not found" is proof by itself.
    reasons_before = len(draft.reasons)
    for operation in ping_candidates(subject.context.discovery, subject.lifecycle):
        if operation in called_anyway:
            continue
        called_anyway.append(operation)
        ping = _other(draft, "ping", operation)
        if ping:
            found.append(ping)
        if len(found) == _MOST_PINGS:
            break
    # A ping has no settings of its own to explain.
    del draft.reasons[reasons_before:]
    return tuple(found)


def _named(draft: ResourceDraft, key: str) -> SpecOperation | None:
    entry, discovery = draft.choice.entry, draft.root.subject.context.discovery
    assert isinstance(entry, ResourceEntry)
    ref = entry.list_ if key == "list" else entry.job_read
    return operation_at(discovery, ref, draft.choice.at.child(key)) if ref else None


def _other(
    draft: ResourceDraft,
    step: str,
    operation: SpecOperation | None,
    further: FurtherCall | None = None,
) -> Operation | None:
    if operation is None or operation.broken:
        return None
    call = OperationDraft(draft, step, operation, step == "list", further)
    arguments = borrowed_arguments(call)
    if arguments is None:
        return None
    envelope = _items_at(operation.response, draft.root.subject.noun) if call.is_list else ()
    return _settled(replace(_plain(call, arguments), response_envelope=envelope), call)


def _plain(call: OperationDraft, arguments: tuple[Argument, ...]) -> Operation:
    operation, request = call.operation, call.operation.request
    has_members = any(argument.location == "body" for argument in arguments)
    if (
        request
        and operation.method in ("GET", "DELETE")
        and call.step in ("read", "delete", "list")
    ):
        request = request if has_members or request.is_required else None
    headers = {fold(p.name) for p in operation.parameters if p.location == "header"}
    return Operation(
        method=operation.method,
        path=operation.path,
        arguments=arguments,
        encoding=request.encoding.value if request else None,
        media_type=request.media_type if request else None,
        returns_list=call.is_list,
        if_match="ifmatch" in headers,
        polling=operation.polling,
        patch_paths=_patch_paths(request),
    )


def _settled(described: Operation, call: OperationDraft) -> Operation:
    if call.draft.root.subject.is_cloud_control:
        described = cloud_control.in_cloud_control(described, call.step, call.operation)
    result = decided(described, call)
    if result.media_type and result.media_type != described.media_type:
        encoding = Encoding.of(result.media_type).value
        result = replace(
            result, encoding=described.encoding if described.encoding == "json_patch" else encoding
        )
    if not call.is_list or result.response_envelope != described.response_envelope:
        return result
    if said := call.draft.stated("list_envelope"):
        call.draft.note(f"{call.step}.response_envelope", said)
        return replace(result, response_envelope=tuple(said.value))
    # An envelope that the spec leaves off its objects is round its lists too.
    outer = call.draft.stated("response_envelope")
    response = call.operation.response
    if outer and outer.value and not (response and response.schema.member(outer.value[0])):
        return replace(result, response_envelope=(*outer.value, *result.response_envelope))
    return result


def _items_at(response: Body | None, noun: str) -> tuple[str, ...]:
    """The items may also be bare names, or of no stated type."""
    if found := payloads.listed(response, noun):
        return found.envelope
    members = paging.members_within(response.schema, 2) if response else ()
    arrays = [path for path, schema in members if schema.kind is Kind.ARRAY]
    return arrays[0] if len(arrays) == 1 else ()


def _patch_envelope(operation: SpecOperation) -> tuple[str, ...]:
    return operation.request.patch_envelope if operation.request else ()


def _patch_paths(request: Body | None) -> tuple[str, ...]:
    step = request.patch_step if request else None
    path = step.member("path") if step else None
    return tuple(map(str, path.schema.enum)) if path else ()
