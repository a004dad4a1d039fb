"""How one call is written, as far as the spec says."""

from collections.abc import Iterator

from providergen.infer.evidence import Strength
from providergen.infer.fields import Field
from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.settings import OperationDraft, infers
from providergen.model import FieldMask, Operation
from providergen.naming import fold
from providergen.spec import Body, Encoding, Kind, Mark, SpecOperation
from providergen.vocabulary.envelopes import FIELD_MASK_NAMES


@infers(Operation)
def server(call: OperationDraft) -> Decision | None:
    operation = call.operation
    return Decision(
        operation.server, "The operation has a server of its own.", operation.at, Strength.STATED
    )


@infers(Operation)
def accept(call: OperationDraft) -> Decision | None:
    response = call.operation.response
    if not response or "*" in response.media_type or response.media_type == "application/json":
        return None
    return Decision(
        response.media_type,
        "The response has this media type.",
        response.schema.at,
        Strength.STATED,
    )


@infers(Operation)
def styles(call: OperationDraft) -> Decision | None:
    operation, request = call.operation, call.operation.request
    offered = {p for binding in call.draft.root.subject.bindings for _, p in binding.uses}
    found = {
        p.name: p.style or ("flat" if p.schema.kind in (Kind.OBJECT, Kind.MAP) else "")
        for p in operation.parameters
        if p.location == "query" and p in offered and not p.schema.kind.is_scalar
    }
    for p in operation.parameters:
        is_plain = p.style == "simple*" and p.schema.kind not in (Kind.OBJECT, Kind.MAP)
        if p.location == "path" and not is_plain:
            found[f"{{{p.name}}}"] = p.style
    if request and request.encoding in (Encoding.FORM, Encoding.MULTIPART):
        found |= _field_styles(request)
    found = {name: style for name, style in found.items() if style}
    return Decision(found, "The spec says how these are written.", operation.at, Strength.STATED)


def _field_styles(form: Body) -> dict[str, str]:
    """OpenAPI writes an object as JSON unless it states a style. In multipart, so does Go."""
    found = {}
    for member in form.schema.properties.values():
        schema, stated = member.schema, form.styles.get(member.name)
        element = schema.element if schema.kind is Kind.ARRAY else schema
        holds_objects = element is not None and element.kind in (Kind.OBJECT, Kind.MAP)
        if stated == "flat" and schema.kind not in (Kind.OBJECT, Kind.MAP):
            stated = None
        if stated:
            found[member.name] = stated
        elif holds_objects and form.encoding is Encoding.FORM:
            found[member.name] = "json" if element is schema else "json_items"
    return found


@infers(Operation)
def array_body(call: OperationDraft) -> Decision | None:
    request = call.operation.request
    if (
        not request
        or call.step not in ("create", "update", "delete")
        or request.schema.kind is not Kind.ARRAY
    ):
        return None
    return Decision(
        request.encoding is Encoding.JSON,
        "The body is an array.",
        request.schema.at,
        Strength.STATED,
    )


@infers(Operation)
def idempotency_key(call: OperationDraft) -> Decision | None:
    if call.step != "create":
        return None
    for header in call.operation.parameters:
        if header.location == "header" and "idempoten" in fold(header.name):
            return guess(header.name, "The create takes this header.", header.at, [""])
    return None


@infers(Operation)
def only_checks(call: OperationDraft) -> Decision | None:
    read = call.operation
    is_check = call.step == "read" and "204" in read.statuses and not read.response
    return Decision(is_check, "It answers 204, with no body.", read.at)


@infers(Operation)
def returns_file(call: OperationDraft) -> Decision | None:
    create, response = call.draft.root.subject.lifecycle.create, call.operation.response
    if call.step != "read" or not create or not create.request or not create.request.is_file:
        return None
    is_download = response.is_file if response else call.operation.path == create.path
    return Decision(is_download, "It answers with the file's own bytes.", call.operation.at)


@infers(Operation)
def field_mask(call: OperationDraft) -> Decision | None:
    return mask_of(call.operation) if call.step == "update" else None


def mask_of(update: SpecOperation) -> Decision | None:
    members = update.request.schema.properties.values() if update.request else ()
    queries = [p for p in update.parameters if p.location == "query"]
    places = [(p.name, p.schema, "query", p.style) for p in queries]
    for name, schema, location, style in [
        *places,
        *((m.name, m.schema, "body", "") for m in members),
    ]:
        is_declared = fold(schema.format).endswith("fieldmask")
        is_mask = is_declared or fold(name) in FIELD_MASK_NAMES
        if is_mask and fold(name) != "readmask" and schema.kind in (Kind.STRING, Kind.ARRAY):
            mask = FieldMask(name, location, schema.kind is Kind.ARRAY and style != ",")
            strength = Strength.STATED if is_declared else Strength.HINT
            return Decision(mask, "It lists the fields to change.", schema.at, strength)
    return None


@infers(Operation)
def whole_body(call: OperationDraft) -> Decision | None:
    subject, operation = call.draft.root.subject, call.operation
    if call.step != "update" or subject.patch or mask_of(operation):
        return None
    if subject.lifecycle.is_written_by_parent:
        return Decision(True, "The element takes the place of the old one.", operation.at)
    if subject.lifecycle.shared_list:
        return None
    if operation.method == "PUT":
        return Decision(True, "A PUT replaces the object.", operation.at)
    return Decision(operation is subject.lifecycle.create, "The create updates too.", operation.at)


@infers(Operation)
def send_back(call: OperationDraft) -> Decision | None:
    if call.step != "update" or call.draft.root.subject.patch or mask_of(call.operation):
        return None
    whole = call.draft.stated("whole_body", "update")
    erases = whole.value if whole else call.operation.method == "PUT"
    erases = erases or (not whole and call.draft.root.subject.lifecycle.is_written_by_parent)
    return Decision(erases, "The update erases what it leaves out.", call.operation.at)


def _sends_back(call: OperationDraft) -> bool:
    said = call.draft.stated("send_back", "update") or send_back(call)
    return call.step == "update" and bool(said and said.value)


@infers(Operation)
def read_only(call: OperationDraft) -> Decision | None:
    if not _sends_back(call):
        return None
    paths = tuple(sorted(set(_read_only(call.draft.root))))
    return Decision(
        paths, "They are marked read-only, or only responses have them.", call.operation.at
    )


def _read_only(holder: Field) -> Iterator[str]:
    """Members that the config ignores have no field, so this goes by the schemas."""
    objects = holder.shape.objects
    if "read" not in objects:
        return
    fields = {field.sides["read"].key: field for field in holder.members if "read" in field.sides}
    requests = [objects[step] for step in ("update", "create") if step in objects]
    for key, member in objects["read"].properties.items():
        field = fields.get(key)
        sent = [m for schema in requests for m in schema.by_fold.get(fold(member.name), ())]
        is_input = bool(field and field.is_settable and not field.calls)
        is_marked = all(declared.marked(Mark.READ_ONLY) for declared in sent or [member])
        if not is_input and (is_marked or (not sent and bool(requests))):
            yield ".".join((*holder.wire_path, *key))
        elif field and field.members:
            yield from _read_only(field)


@infers(Operation)
def refuses_unknown(call: OperationDraft) -> Decision | None:
    updated = call.draft.root.subject.lifecycle.updated
    if not _sends_back(call) or not updated:
        return None
    return Decision(
        updated.schema.is_closed, "The update allows no other members.", updated.schema.at
    )
