"""One resource or data source, from its operations and its entry in the config."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from providergen.config import Override, ResourceEntry
from providergen.config.wire_keys import stated
from providergen.findings import suggestion
from providergen.graph import Lifecycle, ParameterBinding, identify
from providergen.graph.routes import ANY
from providergen.infer.added import added_attribute, flag_reason
from providergen.infer.attributes import attributes_of
from providergen.infer.coherence import make_coherent
from providergen.infer.context import ApiContext, Subject
from providergen.infer.documentation import page_of
from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field, descendants
from providergen.infer.names import RESERVED
from providergen.infer.operations import calls_of
from providergen.infer.overrides import directives, field_at
from providergen.infer.proved_create import example_needs
from providergen.infer.request_example import request_example
from providergen.infer.selection import SelectedResource
from providergen.infer.shapes import Shape
from providergen.infer.tree import grow
from providergen.infer.uploads import check_sendable, upload_constraints
from providergen.infer.variants import variants_of
from providergen.infer.wire.arguments import settle_bindings
from providergen.infer.wire.arrays import fix_keys
from providergen.infer.wire.constraints import constraints_of
from providergen.infer.wire.deleting import note_deleting_action, with_end_state
from providergen.infer.wire.filled_in import apply_filled_in
from providergen.infer.wire.further_updates import find_further_updates
from providergen.infer.wire.learnt import observed_setting
from providergen.infer.wire.settings import ResourceDraft, sources_of
from providergen.infer.wire.states import states_of
from providergen.infer.wire.write_only import write_only_constraints
from providergen.model import Attribute, Flag, Operation, Resource, Type, Wire
from providergen.naming import ID_WORDS, fold
from providergen.spec import Schema

_ON_ONE_INSTANCE: tuple[str, ...] = ("read", "delete", "update")


def resource_of(
    choice: SelectedResource, context: ApiContext, names: Mapping[Lifecycle, str]
) -> Resource:
    """Raises BrokenPart if it needs a part of the spec that cannot be read."""
    draft = _decided(choice, context)
    root = draft.root
    subject, lifecycle = root.subject, root.subject.lifecycle
    filled = {field.binding: field for field in descendants(root) if field.binding}
    identity = [filled[binding] for binding in _addressing(subject) if binding in filled]
    draft.identity = identity = identity + _key_in_list(draft, identity)
    entry = choice.entry if isinstance(choice.entry, ResourceEntry) else ResourceEntry.empty()
    constraints = constraints_of(root, entry.constraints, choice.at.child("constraints"))
    _check_version(root, entry)
    fix_keys(draft)
    note_deleting_action(draft)
    states = with_end_state(draft, states_of(draft, entry.state))
    calls = calls_of(draft)
    check_sendable(root, calls["operations"])
    _report_unsupplied(identity, calls["wire"])
    attributes = attributes_of(root, names, draft)
    if lifecycle.create and all(fold(attribute.name) != "id" for attribute in attributes):
        attributes = tuple(sorted((*attributes, _id(root, identity)), key=lambda a: a.name))
    parent = _parent(subject, names)
    resource = Resource(
        name=choice.name,
        parent=parent,
        identity=tuple(field.path for field in identity),
        variants=variants_of(root),
        constraints=(*constraints, *write_only_constraints(root), *upload_constraints(root)),
        states=states,
        schema_version=entry.schema_version,
        example=request_example(root),
        example_needs=example_needs(root),
        attributes=attributes,
        **page_of(choice, parent, context),
        **calls,
    )
    # Fields and their members refer to each other, which would leave them to the collector.
    for field in (root, *descendants(root)):
        field.members = []
    return resource


def decided_fields(choice: SelectedResource, context: ApiContext) -> Field:
    """The root of the fields, with every question answered."""
    return _decided(choice, context).root


def _decided(choice: SelectedResource, context: ApiContext) -> ResourceDraft:
    choice = _with_observed_update(choice, context)
    lifecycle, entry = _with_envelopes(choice, context), choice.entry.schema_
    _check_readable(lifecycle)
    subject = Subject(choice.name, lifecycle, context, has_inputs_from_read=entry.inputs_from_read)
    if isinstance(choice.entry, ResourceEntry) and "update" in choice.entry.model_fields_set:
        subject.lacks_update_at = None if lifecycle.update else choice.at.child("update")
    subject.has_stated_updates = "updates" in choice.entry.model_fields_set
    subject.bindings = _bindings(choice, subject)
    payloads = {
        "create": lifecycle.created,
        "update": lifecycle.updated,
        "read": lifecycle.stored,
        "reply": lifecycle.reply,
    }
    objects = {step: payload.schema for step, payload in payloads.items() if payload}
    schema = next(iter(objects.values()), None) or context.empty_schema
    listed = lifecycle.stored.array if lifecycle.stored and not lifecycle.create else None
    shape = Shape(schema, Type.OBJECT, objects={} if listed else objects)
    root = Field(subject, None, (), lifecycle.first.at, shape)
    root.override = Override.empty().model_copy(update={"check_variants": entry.check_variants})
    given = [_items(root, listed, objects)] if listed else []
    draft = ResourceDraft(root, choice)
    settle_bindings(draft)
    grow(root, given, directives(entry, choice.at.child("schema")), RESERVED)
    apply_filled_in(draft)
    find_further_updates(draft)
    make_coherent(root)
    if choice.section == "resources":
        _report_gaps(subject)
    return draft


def _with_observed_update(choice: SelectedResource, context: ApiContext) -> SelectedResource:
    """Of two calls on the object's path, a probe may have found that the other one updates it."""
    seen = observed_setting(context, choice.lifecycle, "update")
    update = context.discovery.operation(seen.method, seen.path) if seen else None
    if not update or "update" in choice.entry.model_fields_set:
        return choice
    return replace(choice, lifecycle=replace(choice.lifecycle, update=update))


def _with_envelopes(choice: SelectedResource, context: ApiContext) -> Lifecycle:
    """An envelope that the spec describes as a field is not also an attribute."""
    if context.graph.api.is_cloud_control:
        return replace(choice.lifecycle, request_envelope=(), response_envelope=())
    entries = [stated(source.entry, Operation) for source in sources_of(choice, context)]
    keys = ("request_envelope", "response_envelope")
    given: dict[str, Any] = {
        key: tuple(entry[key]) for entry in entries for key in keys if key in entry
    }
    if _was_released_as_list(choice, context):
        given.setdefault("request_envelope", ())
    return replace(choice.lifecycle, **given) if given else choice.lifecycle


def _was_released_as_list(choice: SelectedResource, context: ApiContext) -> bool:
    """Whether users write the create's `{"items": [...]}` out, and not the fields of one item."""
    released = context.released(choice.name, choice.lifecycle)
    sent = choice.lifecycle.created
    if not released or not sent or not sent.array or choice.lifecycle.array_at:
        return False
    return any((a.wire_name,) == sent.envelope for a in released.attributes)


def _report_unsupplied(identity: list[Field], wire: Wire) -> None:
    for field in identity:
        create = field.subject.lifecycle.create
        if not create or field.is_settable or field.sides or not field.binding:
            continue
        # With no object for an answer, the id may be the whole body, or in an undeclared Location.
        if (
            field.subject.lifecycle.reply
            and not create.returns_location
            and wire.id_from == Wire().id_from
        ):
            name = field.binding.parameter.name
            message = f'no field of the create\'s answer fills "{{{name}}}", so a new resource '
            message += (
                f"cannot be found again. Name one in the config, as aliases: {{{name}: FIELD}}."
            )
            field.warn("unidentified", message)


def _check_version(root: Field, entry: ResourceEntry) -> None:
    """Terraform drops unknown names from state of the present version before a provider sees it."""
    if entry.schema_version:
        return
    for field in descendants(root):
        if field.override and field.override.former_names:
            message = "former_names needs the resource's schema_version, above that of the state."
            raise field.config_error(message, "former_names")


def _items(root: Field, array: Schema, objects: dict[str, Schema]) -> Field:
    shape = Shape(array, Type.LIST, (Type.OBJECT,), objects)
    return Field(root.subject, root, ("items",), array.at, shape)


def _check_readable(lifecycle: Lifecycle) -> None:
    for step, operation in lifecycle.operations.items():
        body = operation.response if step == "read" else operation.request
        if broken := operation.broken or (body.schema.broken if body else None):
            raise broken


def _bindings(choice: SelectedResource, subject: Subject) -> list[ParameterBinding]:
    aliases = choice.entry.schema_.attributes.aliases
    seen = observed_setting(subject.context, subject.lifecycle, "aliases") or {}
    identity = identify(subject.lifecycle, subject.context.graph, seen | aliases)
    known = {parameter.name for binding in identity.bindings for _, parameter in binding.uses}
    for name in (name for name in identity.unused_aliases if name in aliases):
        at = choice.at.child("schema", "attributes", "aliases", name)
        message = f'no operation takes a parameter "{name}".{suggestion(name, known)}'
        subject.report(at.warning("config", message))
    return identity.bindings


def _report_gaps(subject: Subject) -> None:
    lifecycle = subject.lifecycle
    create = lifecycle.create
    if create and create.request and not lifecycle.created and not subject.has_inputs_from_read:
        message = "the create's body names no fields, so no attribute fills it."
        subject.report(create.request.schema.at.warning("unrepresented", message))


def _addressing(subject: Subject) -> list[ParameterBinding]:
    """The path parameters of the operations on one instance, in the order of the path."""
    operations = subject.lifecycle.operations
    bindings = {parameter: binding for binding in subject.bindings for _, parameter in binding.uses}
    steps = [step for step in _ON_ONE_INSTANCE if step in operations] or ["create"]
    in_path = (p for step in steps for p in operations[step].parameters if p.location == "path")
    # An import has nothing but its identifier to fill the read's other parameters with.
    read = subject.lifecycle.read if subject.lifecycle.create else None
    needed = (*in_path, *(p for p in read.parameters if p.required)) if read else in_path
    needed = (*needed, subject.lifecycle.key) if subject.lifecycle.key else needed
    return list(dict.fromkeys(bindings[parameter] for parameter in needed if parameter in bindings))


def _key_in_list(draft: ResourceDraft, identity: list[Field]) -> list[Field]:
    """What picks the resource out of a list, where no path parameter does."""
    root, lifecycle = draft.root, draft.root.subject.lifecycle
    if not lifecycle.create or not lifecycle.stored or not lifecycle.stored.array:
        return []
    if any(field.binding and "read" not in field.binding.steps for field in identity):
        return []
    if said := draft.stated("match_by"):
        return [field for path in said.value if (field := field_at(root, path, said.at))]
    scalars = [f for f in root.members if f.shape.type.is_scalar and "read" in f.sides]
    known = [f for f in scalars if f not in identity and (f.create or "reply" in f.sides)]
    named = [f for name in (*ID_WORDS, "name") for f in known if fold(f.wire_name) == name]
    return named[:1] or [field for field in known if field.flag is Flag.REQUIRED]


def _id(root: Field, identity: list[Field]) -> Attribute:
    separator = "|" if root.subject.is_cloud_control else "/"
    parts = separator.join(field.path for field in identity)
    message = "The API has no field named id, so the provider adds one."
    reason = flag_reason(
        "import_identifier", Claim.SERVER_SETS.value, "structure", message, root.at
    )
    return added_attribute(
        "id",
        Type.STRING,
        Flag.COMPUTED,
        sensitive=any(field.says(Question.SECRECY, Claim.SECRET) for field in identity),
        stable=not any(field.says(Question.CHANGE, Claim.UPDATES) for field in identity),
        description=f"The import identifier: `{parts}`." if parts else "The import identifier.",
        reasons=(reason,),
    )


def _parent(subject: Subject, names: Mapping[Lifecycle, str]) -> str | None:
    """The nearest resource whose path this one's create, or read, lies under."""
    template, homes = subject.lifecycle.route.template, subject.context.homes
    above = (template[:end] for end in range(len(template) - 1, 0, -1) if template[end - 1] == ANY)
    holders = (holder for home in above for holder in reversed(homes.get(home, [])))
    return next((names[holder] for holder in holders if holder in names), None)
