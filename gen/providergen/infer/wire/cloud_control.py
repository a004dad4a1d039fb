"""The wire settings of AWS Cloud Control, which are nearly the same for every type."""

from dataclasses import replace

from providergen.graph import Lifecycle
from providergen.model import Operation, Paging, Wire
from providergen.model.wire import Answer
from providergen.spec import SpecOperation

_WIRE = Wire(
    cloud_control=True,
    gone=(Answer((404,), ("ResourceNotFoundException",)),),
    retry=(),
    error_when=(),
    never_overwrites=True,
    # A request succeeds only once the object has settled.
    lag_seconds=5,
)


def usual_wire(lifecycle: Lifecycle) -> Wire:
    """A step that gave up sooner than its handler would leave a slow create tainted."""
    writes = (lifecycle.create, lifecycle.update, lifecycle.delete)
    minutes = max((write.timeout_minutes for write in writes if write), default=0)
    return replace(_WIRE, timeout_minutes=minutes)


def in_cloud_control(usual: Operation, step: str, operation: SpecOperation) -> Operation:
    """What the transport in templates/cloudcontrol takes."""
    if step == "update":
        return replace(usual, encoding="json_patch", patches_read=True)
    if operation.method != "GET":
        return usual
    headers = {"Primary-Identifier": "|".join(operation.primary_identifier)}
    if not usual.returns_list:
        return replace(usual, headers=headers)
    paging = Paging("cursor", "NextToken", next=("NextToken",))
    return replace(usual, headers=headers, paging=paging, response_envelope=("Items",))
