"""The calls besides the update that change attributes in place, such as `POST .../resize`."""

from providergen.config import ResourceEntry
from providergen.config.keys import FurtherUpdate
from providergen.document import Place
from providergen.graph import Route, intent
from providergen.infer.coherence import descendants
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.fields import Field
from providergen.infer.selection import operation_at
from providergen.infer.wire.paths import field_at
from providergen.infer.wire.settings import ResourceDraft
from providergen.naming import fold, words
from providergen.spec import Encoding, Kind, Operation
from providergen.vocabulary.paths import SETTINGS_NOUNS


def find_further_updates(draft: ResourceDraft) -> None:
    entry = draft.choice.entry
    if isinstance(entry, ResourceEntry) and entry.updates is not None:
        for index, update in enumerate(entry.updates):
            _add_stated(draft, update, draft.choice.at.child("updates", index))
        return
    offered: dict[Operation, list[Field]] = {}
    for field in draft.root.members:
        if field.is_settable and field.side_update and field.says(Question.CHANGE, Claim.UPDATES):
            offered.setdefault(field.side_update[0], []).append(field)
    for operation, fields in offered.items():
        keys = {field: _key(operation, field) for field in fields if _sets(operation, field)}
        taken = {field: key for field, key in keys.items() if key is not None}
        members = operation.request.schema.properties.values() if operation.request else ()
        required = {member.name for member in members if member.required}
        if taken and ("" in taken.values() or required <= set(taken.values())):
            draft.further_updates[operation] = taken


def _sets(operation: Operation, field: Field) -> bool:
    last = Route.of(operation.path).template[-1]
    is_named = fold(field.wire_name).endswith(fold(last)) or fold(last).endswith(
        fold(field.wire_name)
    )
    says_so = intent.names_a_change(last) or not SETTINGS_NOUNS.isdisjoint(words(last))
    return operation.method != "POST" or is_named or says_so


def _key(operation: Operation, field: Field) -> str | None:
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
    operation = operation_at(root.subject.survey.discovery, entry, at)
    names = operation.request.schema.by_fold if operation.request else {}
    if entry.takes is None:
        fields = [
            f for f in root.members if fold(f.wire_name) in names and f.is_settable and not f.slot
        ]
        taken = {field: names[fold(field.wire_name)][0].name for field in fields}
    else:
        keys = entry.takes if isinstance(entry.takes, dict) else dict.fromkeys(entry.takes)
        named = ((field_at(root, name, at.child("takes")), key) for name, key in keys.items())
        taken = {f: _key(operation, f) or f.wire_name if k is None else k for f, k in named if f}
    if not taken and entry.takes is None:
        raise at.error(
            "config", f'the body of "{operation}" names no attribute. List them in `takes`.'
        )
    for field in taken:
        if not field.is_top or not field.is_settable:
            raise at.error("config", f"{field.path} must be a top-level attribute that users set.")
        evidence = Evidence(
            Claim.UPDATES, Strength.CONFIG, at, f"{operation} takes it.", "configured_update"
        )
        for part in (field, *descendants(field)):
            if part.is_settable:
                part.overrule(Question.CHANGE, evidence)
    draft.further_updates[operation] = taken
