"""What the config says of calls that set a value, or that add to a list and remove from it."""

from dataclasses import replace

from providergen.config.resource_keys import FurtherUpdate
from providergen.config.section import Section
from providergen.config.wire_keys import stated, with_stated
from providergen.document import Place
from providergen.findings import suggestion
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field, descendants
from providergen.infer.overrides import field_at
from providergen.infer.wire.settings import FurtherCall, ResourceDraft, source_of_call
from providergen.model import Attribute, ListPart, Type
from providergen.model import Operation as Call
from providergen.spec import SpecOperation

_TEXTS = {Type.BOOLEAN: "true or false", Type.INTEGER: "a whole number"}


def stated_call(
    draft: ResourceDraft, operation: SpecOperation, entry: FurtherUpdate, at: Place
) -> FurtherCall:
    """All but what it `takes`."""
    call = FurtherCall(operation, source=source_of_call(entry, at))
    call.sets = stated_values(draft.root, entry.sets, at.child("sets"))
    given = stated(entry, Call)
    call.adds = _parts(draft.root, operation, given.get("adds", ()), at.child("adds"))
    call.removes = _parts(draft.root, operation, given.get("removes", ()), at.child("removes"))
    if entry.takes or call.sets:
        _check_at_once(call, at)
    return call


def stated_update_parts(draft: ResourceDraft, update: SpecOperation) -> FurtherCall:
    call, at = draft.update_parts or FurtherCall(update), draft.choice.at
    for key, parts in (("adds", call.adds), ("removes", call.removes)):
        if said := draft.stated(key, "update"):
            parts.clear()
            parts.update(_parts(draft.root, update, said.value, said.at))
            at = said.at
    _check_at_once(call, at)
    if any(
        part.parameter or not part.key for part in (*call.adds.values(), *call.removes.values())
    ):
        raise at.error("config", "in the update's own body, the elements need a `key`.")
    update_in_place(call, at)
    return call


def stated_values(root: Field, texts: dict[str, str], at: Place) -> dict[Field, str]:
    values = {}
    for name, text in texts.items():
        field = field_at(root, name, at)
        if not field:
            continue
        kind = field.shape.type
        if not field.is_top or kind not in (Type.STRING, *_TEXTS):
            message = f"{field.path} must be a top-level string, boolean or whole number."
            raise at.child(name).error("config", message)
        fits = text in ("true", "false") if kind is Type.BOOLEAN else text.lstrip("-").isdecimal()
        if kind in _TEXTS and not fits:
            raise at.child(name).error("config", f"{field.path} takes {_TEXTS[kind]}.")
        values[field] = text
    return values


def update_in_place(call: FurtherCall, at: Place) -> None:
    """The config's word that a call changes a field also makes a plain output settable."""
    for field in call.changed:
        why = f"{call.operation} changes it."
        is_free = not field.members and not (field.override and field.override.stated_flag)
        if field.is_top and not field.is_settable and is_free and not field.binding:
            for question, claim in (
                (Question.SETTER, Claim.USER_SETS),
                (Question.NEED, Claim.OPTIONAL),
                (Question.FILL, Claim.SERVER_FILLS),
            ):
                field.overrule(
                    question, Evidence(claim, Strength.CONFIG, at, why, "configured_update")
                )
        if not field.is_top or not field.is_settable:
            raise at.error("config", f"{field.path} must be a top-level attribute that users set.")
        evidence = Evidence(Claim.UPDATES, Strength.CONFIG, at, why, "configured_update")
        for part in (field, *descendants(field)):
            if part.is_settable:
                part.overrule(Question.CHANGE, evidence)


def check_lists(draft: ResourceDraft) -> None:
    root, at = draft.root, draft.choice.at
    calls = list(filter(None, (*draft.further_updates, draft.update_parts)))
    added = {field for call in calls for field in call.adds}
    removed = {field for call in calls for field in call.removes}
    for field in sorted(added ^ removed, key=lambda field: field.name):
        lacking = "removes from" if field in added else "adds to"
        raise at.error("config", f"no call {lacking} {field.name}. It needs `adds` and `removes`.")
    if not draft.choice.is_configured:
        return
    for field in descendants(root):
        key = stated(field.override, Attribute).get("keyed_by", ()) if field.override else ()
        names = [member.name for member in field.members if member.shape.type.is_scalar]
        for name in (name for name in key if name not in names):
            message = f'the elements of {field.path} have no "{name}".{suggestion(name, names)}'
            raise field.config_error(message, "keyed_by")
        is_shared = field.is_top and field.key == (root.subject.lifecycle.shared_list,)
        if is_shared and (field not in added or not (key or field.marked_list)):
            message = f"{field.name} is shared, so it needs `keyed_by`, `adds` and `removes`."
            raise at.error("config", message)


def _check_at_once(call: FurtherCall, at: Place) -> None:
    if any(part.one_by_one for part in (*call.adds.values(), *call.removes.values())):
        raise at.error("config", "`one_by_one` needs a call of its own, under `updates`.")


def _parts(
    root: Field, operation: SpecOperation, entries: list[Section], at: Place
) -> dict[Field, ListPart]:
    parts = {}
    for entry in entries:
        part = with_stated(ListPart(), stated(entry, ListPart))
        if not part.attribute or (part.key and part.parameter):
            raise at.error("config", "it needs `attribute`, and has `key` or `parameter` at most.")
        field = field_at(root, part.attribute, at)
        if not field:
            continue
        if field.shape.type not in (Type.LIST, Type.SET):
            raise at.error("config", f"{field.path} must be a list or a set.")
        member = field_at(field, part.member, at) if part.member else None
        parameters = {p.name: p for p in operation.parameters}
        if part.parameter and part.parameter not in parameters:
            hint = suggestion(part.parameter, parameters)
            raise at.error("config", f'"{operation}" has no parameter "{part.parameter}".{hint}')
        if not part.parameter and not operation.request:
            raise at.error("config", f'"{operation}" has no body. Name a `parameter`.')
        if part.parameter and field.members and not part.member:
            raise at.error("config", "a parameter cannot take an object. Name its `member`.")
        taker = parameters.get(part.parameter)
        parts[field] = replace(
            part,
            attribute=field.name,
            member=member.name if member else "",
            one_by_one=part.one_by_one or bool(taker and taker.schema.kind.is_scalar),
        )
    return parts
