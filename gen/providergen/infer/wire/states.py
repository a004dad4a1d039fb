"""The field that tells whether the server has finished with a resource."""

from providergen.config.resource_keys import StateEntry
from providergen.document import Place
from providergen.infer.fields import Field
from providergen.infer.overrides import field_at
from providergen.infer.wire.decision import configured, guess
from providergen.infer.wire.settings import ResourceDraft
from providergen.model import States, Type
from providergen.naming import fold
from providergen.vocabulary.states import (
    FAILED_STATES,
    GONE_STATES,
    PENDING_STATES,
    PROVISIONING_FIELDS,
    QUEUED_STATES,
    READY_STATES,
    REVIEW_STATES,
    STATE_FIELDS,
)


def states_of(draft: ResourceDraft, entry: StateEntry | None) -> States | None:
    root = draft.root
    if not root.subject.lifecycle.create:
        return None
    if entry:
        at = draft.choice.at.child("state")
        states = _stated(root, entry, at.child("attribute"))
        draft.note("state", configured(states, at))
        return states
    seen = draft.stated("state")
    watched = [f for f in root.members if seen and f.wire_name == seen.value.attribute]
    if seen and watched and watched[0].returned and watched[0].shape.type.is_scalar:
        states = _stated(root, seen.value, seen.at)
        draft.note("state", seen._replace(value=states))
        return states
    # In Cloud Control, a request ends only when the object has settled.
    if not root.subject.lifecycle.read or root.subject.is_cloud_control:
        return None
    # A state that the user sets says what should be, not what is.
    nested = [m for f in root.members if f.shape.type is Type.OBJECT for m in f.members]
    # Inside an object, a plain `status` is that of the object.
    fields = [*(f for f in nested if fold(f.wire_name) in PROVISIONING_FIELDS), *root.members]
    reports = {fold(f.wire_name): f for f in fields if not f.is_settable and f.returned}
    worded = [(reports[name], _worded(reports[name])) for name in STATE_FIELDS if name in reports]
    found = [(field, states) for field, states in worded if states]
    if not found:
        return None
    field, best = found[0]
    why = "By its name and its values, this field reports the server's progress."
    # An attribute with no values is how the config says that nothing is watched.
    candidates = [*(states for _, states in found), States(field.path)]
    draft.note("state", guess(best, why, field.at, candidates))
    return best


def _stated(root: Field, entry: StateEntry, at: Place) -> States | None:
    field = field_at(root, entry.attribute, at)
    if field is None:
        return None
    if not field.shape.type.is_scalar or field.is_in_collection or not field.returned:
        raise at.error(
            "config", f"{field.path} must be one string, number or boolean that the API returns."
        )
    values = [tuple(listed) for listed in (entry.pending, entry.ready, entry.failed, entry.gone)]
    return States(field.path, *values) if any(values) else None


def _worded(field: Field) -> States | None:
    values = [value for value in field.shape.schema.enum if isinstance(value, str)]
    if (
        not values
        and fold(field.wire_name) in PROVISIONING_FIELDS
        and field.shape.type is Type.STRING
    ):
        return States(
            field.path,
            tuple(sorted(PENDING_STATES | {"accepted"})),
            (),
            tuple(sorted(FAILED_STATES)),
        )

    def among(words: frozenset[str]) -> tuple[str, ...]:
        return tuple(value for value in values if fold(value) in words)

    # "Pending" also describes what waits for a person, or for another resource.
    is_automatic = among(FAILED_STATES) and not among(REVIEW_STATES) and not among(PENDING_STATES)
    pending = among(QUEUED_STATES if is_automatic else PENDING_STATES)
    if not pending or not among(READY_STATES):
        return None
    # A DEPROVISIONED user is only deactivated, unless DEPROVISIONING leads there.
    is_torn_down = among(frozenset({"deprovisioning"})) and not among(GONE_STATES)
    gone = among(frozenset({"deprovisioned"})) if is_torn_down else among(GONE_STATES)
    return States(field.path, pending, among(READY_STATES), among(FAILED_STATES), gone)
