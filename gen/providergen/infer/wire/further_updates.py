"""The calls besides the update that change attributes in place, such as `POST .../resize`."""

from dataclasses import replace

from providergen.config import ResourceEntry
from providergen.config.resource_keys import FurtherUpdate
from providergen.document import Place
from providergen.graph import Route, intent
from providergen.infer.evidence import Claim, Evidence, Question
from providergen.infer.fields import Field, descendants
from providergen.infer.overrides import field_at
from providergen.infer.selection import operation_at
from providergen.infer.wire.settings import FurtherCall, ResourceDraft
from providergen.infer.wire.stated_calls import (
    check_lists,
    stated_call,
    stated_update_parts,
    update_in_place,
)
from providergen.naming import fold, words
from providergen.spec import Encoding, Kind, SpecOperation
from providergen.vocabulary.paths import SETTINGS_NOUNS


def find_further_updates(draft: ResourceDraft) -> None:
    entry, lifecycle = draft.choice.entry, draft.root.subject.lifecycle
    _add_field_calls(draft)
    if lifecycle.update and (draft.stated("adds", "update") or draft.stated("removes", "update")):
        draft.update_parts = stated_update_parts(draft, lifecycle.update)
    if isinstance(entry, ResourceEntry) and entry.updates is not None:
        for index, update in enumerate(entry.updates):
            _add_stated(draft, update, draft.choice.at.child("updates", index))
    else:
        _add_side_updates(draft)
        _add_observed(draft)
    for call in filter(None, (*draft.further_updates, draft.update_parts)):
        for field in (*call.adds, *call.removes):
            field.is_changed_in_parts = True
    check_lists(draft)


def _add_observed(draft: ResourceDraft) -> None:
    """The spec may have lost the call or the field since."""
    root, seen = draft.root, draft.stated("updates")
    if not seen:
        return
    for entry in seen.value or ():
        operation = root.subject.context.discovery.operation(entry.method, entry.path)
        fields = [field for field in root.members if field.wire_name in entry.takes]
        fields = [f for f in fields if f.is_settable and not draft.is_taken_elsewhere(f)]
        if not operation or not fields:
            continue
        taken = {field: _key(operation, field) or field.wire_name for field in fields}
        draft.further_updates.append(FurtherCall(operation, taken))
        evidence = Evidence(Claim.UPDATES, seen.strength, seen.at, seen.why, "seen_call")
        for part in (part for field in fields for part in (field, *descendants(field))):
            if part.is_settable and not (part.override and part.override.replace):
                part.overrule(Question.CHANGE, evidence)


def _is_updated(field: Field) -> bool:
    return field.is_settable and field.says(Question.CHANGE, Claim.UPDATES)


def _add_field_calls(draft: ResourceDraft) -> None:
    update = draft.root.subject.lifecycle.update
    for field in filter(_is_updated, draft.root.members):
        for found in field.calls:
            if found.operation is update:
                call = draft.update_parts = draft.update_parts or FurtherCall(found.operation)
            else:
                call = FurtherCall(found.operation, fields=dict(found.fields))
                draft.further_updates.append(call)
            if found.sets is not None:
                call.sets[field] = found.sets
            for parts, part in ((call.adds, found.adds), (call.removes, found.removes)):
                if part:
                    names = {member.wire_name: member.name for member in field.members}
                    member = names.get(part.member, "")
                    parts[field] = replace(part, attribute=field.name, member=member)


def _add_side_updates(draft: ResourceDraft) -> None:
    offered: dict[SpecOperation, list[Field]] = {}
    for field in filter(_is_updated, draft.root.members):
        if field.side_update and not field.calls:
            offered.setdefault(field.side_update[0], []).append(field)
    update = draft.root.subject.lifecycle.update
    for operation, fields in offered.items():
        body = operation.request.schema if operation.request else None
        members = list(body.properties.values()) if body else []
        required = {member.name for member in members if member.required}
        if body and update and operation.path == update.path:
            # A PUT would lose what it shares with the PATCH, and either may require some of that.
            shared = {m.name for m in members} if operation.method == "PUT" else required
            others = filter(_is_updated, draft.root.members)
            fields += [
                f for f in others if f.wire_name in shared and f not in fields and not f.binding
            ]
        keys = {field: _key(operation, field) for field in fields if _sets(operation, field)}
        taken = {field: key for field, key in keys.items() if key is not None}
        if taken and ("" in taken.values() or required <= set(taken.values())):
            draft.further_updates.append(FurtherCall(operation, taken))


def _sets(operation: SpecOperation, field: Field) -> bool:
    last = Route.of(operation.path).template[-1]
    is_named = fold(field.wire_name).endswith(fold(last)) or fold(last).endswith(
        fold(field.wire_name)
    )
    says_so = intent.names_a_change(last) or not SETTINGS_NOUNS.isdisjoint(words(last))
    return operation.method != "POST" or is_named or says_so


def _key(operation: SpecOperation, field: Field) -> str | None:
    """Where the body takes the field, "" for the whole body, or None."""
    request, kind = operation.request, field.shape.schema.kind
    if (
        not request
        or request.schema.variants
        or request.encoding in (Encoding.JSON_PATCH, Encoding.OTHER)
    ):
        return None
    body = request.schema
    if same := body.by_fold.get(fold(field.wire_name)):
        return same[0].name if same[0].schema.kind is kind else None
    alike = [member for member in body.properties.values() if member.schema.kind is kind]
    alike = [member for member in alike if not intent.names_a_part(member.name)]
    if body.kind is kind and (
        kind is not Kind.OBJECT or body.by_fold.keys() & field.shape.schema.by_fold.keys()
    ):
        return ""
    return alike[0].name if len(alike) == 1 else None


def _add_stated(draft: ResourceDraft, entry: FurtherUpdate, at: Place) -> None:
    root = draft.root
    operation = operation_at(root.subject.context.discovery, entry, at)
    call = stated_call(draft, operation, entry, at)
    names = operation.request.schema.by_fold if operation.request else {}
    if entry.takes is not None:
        keys = entry.takes if isinstance(entry.takes, dict) else dict.fromkeys(entry.takes)
        named = ((field_at(root, name, at.child("takes")), key) for name, key in keys.items())
        call.takes = {
            f: _key(operation, f) or f.wire_name if k is None else k for f, k in named if f
        }
    elif entry.model_fields_set.isdisjoint(("sets", "adds", "removes")):
        fields = [
            f
            for f in root.members
            if fold(f.wire_name) in names and f.is_settable and not f.binding
        ]
        call.takes = {field: names[fold(field.wire_name)][0].name for field in fields}
        if not call.takes:
            raise at.error(
                "config", f'the body of "{operation}" names no attribute. List them in `takes`.'
            )
    update_in_place(call, at)
    draft.further_updates.append(call)
