"""The field that tells whether the server has finished with a resource."""

from providergen.config.runtime_keys import StateEntry
from providergen.document import Place
from providergen.infer.fields import Field
from providergen.infer.runtime.paths import field_at
from providergen.model import States, Type
from providergen.naming import fold

_NAMES = ("provisioningstate", "provisioningstatus", "lifecyclestate", "state", "status")
_PENDING = frozenset(
    {"building", "configuring", "creating", "deleting", "deploying", "deprovisioning"}
    | {"destroying", "inprogress", "initializing", "installing", "modifying", "provisioning"}
    | {"reprovisioning", "resizing", "starting", "terminating", "updating", "upgrading"}
)
_QUEUED = frozenset({"pending", "queued"})
_READY = frozenset(
    {"active", "available", "created", "deployed", "online", "provisioned", "ready", "running"}
    | {"succeeded"}
)
_FAILED = frozenset({"error", "errored", "failed", "failure"})
_GONE = frozenset({"deleted", "deprovisioned", "destroyed", "terminated"})
_DECIDED_BY_A_PERSON = frozenset({"accepted", "approved", "declined", "rejected", "verified"})


def states_of(root: Field, entry: StateEntry | None, at: Place) -> States | None:
    if entry:
        return _stated(root, entry, at.child("attribute"))
    if not root.subject.lifecycle.read:
        return None
    # A state that the user sets is a wish, not a report.
    reports = {fold(f.wire_name): f for f in root.members if not f.is_settable and f.returned}
    return next(filter(None, (_worded(reports[name]) for name in _NAMES if name in reports)), None)


def _stated(root: Field, entry: StateEntry, at: Place) -> States | None:
    field = field_at(root, entry.attribute, at)
    if field is None:
        return None
    if field.shape.type is not Type.STRING or field.is_in_collection or not field.returned:
        raise at.error("config", f"{field.path} must be one string that the API returns.")
    values = [tuple(listed) for listed in (entry.pending, entry.ready, entry.failed, entry.gone)]
    return States(field.path, *values) if any(values) else None


def _worded(field: Field) -> States | None:
    values = [value for value in field.shape.schema.enum if isinstance(value, str)]

    def among(words: frozenset[str]) -> tuple[str, ...]:
        return tuple(value for value in values if fold(value) in words)

    # "Pending" also describes what waits for a person, or for another resource.
    is_automatic = among(_FAILED) and not among(_DECIDED_BY_A_PERSON) and not among(_PENDING)
    pending = among(_QUEUED if is_automatic else _PENDING)
    if not pending or not among(_READY):
        return None
    return States(field.path, pending, among(_READY), among(_FAILED), among(_GONE))
