"""A lifecycle's operations, with what fills each parameter and how each body is wrapped."""

from collections.abc import Mapping

from providergen.graph import Slot
from providergen.infer.fields import Field, Subject
from providergen.infer.runtime.paging import paging_of
from providergen.model import Argument, Operation
from providergen.naming import fold
from providergen.spec import Body, Encoding


def operations_of(
    root: Field, paths: Mapping[Slot, str], whole_body: bool | None
) -> dict[str, Operation | None]:
    """`paths` has the attribute that fills each slot. `whole_body` is the config's word."""
    steps = ("create", "read", "update", "delete") if root.subject.lifecycle.create else ("read",)
    return {step: _operation(step, root, paths, whole_body) for step in steps}


def _operation(
    step: str, root: Field, paths: Mapping[Slot, str], whole_body: bool | None
) -> Operation | None:
    subject, lifecycle = root.subject, root.subject.lifecycle
    operation = lifecycle.operations.get(step)
    if operation is None:
        return None
    slots = {parameter: s for s in subject.slots for used, parameter in s.uses if used == step}
    filled = [(p, slots[p]) for p in operation.parameters if p in slots]
    request = operation.request
    sent = {"create": lifecycle.created, "update": lifecycle.updated}.get(step)
    returned = {"create": lifecycle.reply, "read": lifecycle.stored}.get(step)
    headers = {fold(p.name) for p in operation.parameters if p.location == "header"}
    if whole_body is None:
        whole_body = operation.method == "PUT" or operation is lifecycle.create
    return Operation(
        method=operation.method,
        path=operation.path,
        arguments=tuple(
            Argument(parameter.name, parameter.location, paths.get(slot), slot.constant)
            for parameter, slot in filled
            if slot in paths or slot.constant is not None
        )
        + (_from_state(request, root) if request and step == "delete" else ()),
        encoding=request.encoding.value if request else None,
        media_type=request.media_type if request else None,
        request_envelope=sent.envelope if sent else (),
        response_envelope=returned.envelope if returned else (),
        returns_list=bool(returned and returned.array),
        returns_location=operation.returns_location,
        if_match="ifmatch" in headers,
        polling=operation.polling,
        returns_other=step == "create" and _returns_other(subject),
        whole_body=step == "update" and whole_body and not subject.patch,
        patch_paths=_patch_paths(request),
        paging=paging_of(operation) if returned and returned.array else None,
    )


def _from_state(request: Body, root: Field) -> tuple[Argument, ...]:
    """The attributes that fill the required members of a delete's body."""
    names = {fold(field.wire_name): field.name for field in root.members}
    needed = [member.name for member in request.schema.properties.values() if member.required]
    found = []
    for name in needed:
        if fold(name) in names:
            found.append(Argument(name, "body", names[fold(name)]))
        else:
            message = f'the delete requires "{name}", which no attribute holds. A hook can send it.'
            root.subject.report(request.schema.at.warning("unrepresented", message))
    return tuple(found)


def _returns_other(subject: Subject) -> bool:
    """Whether the create answers with an object that is not the resource, such as a job."""
    create = subject.lifecycle.first
    return bool(
        create.response and create.response.schema.properties and not subject.lifecycle.reply
    )


def _patch_paths(request: Body | None) -> tuple[str, ...]:
    step = request.schema.element if request and request.encoding is Encoding.JSON_PATCH else None
    path = step.member("path") if step else None
    return tuple(map(str, path.schema.enum)) if path else ()
