"""Actions and ephemeral resources. Each is inferred as a resource or a data source would be, and
then loses what only a plan or state needs. Only the config can ask for one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from providergen.config import (
    ActionEntry,
    Config,
    DataSourceEntry,
    EphemeralEntry,
    ResourceEntry,
)
from providergen.document import Place
from providergen.findings import suggestion
from providergen.graph import Discovery, Lifecycle, name_all
from providergen.graph.actions import possible_actions
from providergen.infer.added import added_attribute
from providergen.infer.selection import SelectedResource, distinct, operation_at
from providergen.model import Argument, Attribute, Certainty, Flag, Resource, Type
from providergen.naming import fold, numbered
from providergen.spec import Encoding

_ONLY_FOR_STATE = ("block", "wrapped_in", "write_only", "former_names", "replace")


def choose_actions(discovery: Discovery, config: Config) -> list[SelectedResource]:
    chosen = []
    for name, entry in config.settings.actions.items():
        at = config.at("actions", name)
        _check_overrides(entry, at)
        if entry.invoke:
            operation = operation_at(discovery, entry.invoke, at.child("invoke"))
        else:
            found = possible_actions(discovery)
            if name not in found:
                message = f'no action "{name}" is discovered, so it needs `invoke` with a path '
                raise at.error("config", f"{message}and a method.{suggestion(name, found)}")
            operation = found[name]
        as_resource = _converted(entry, ResourceEntry, create=entry.invoke, list_=None, updates=[])
        # An action has no outputs, so its answer is of use only if it names a job.
        lifecycle = Lifecycle(create=operation, answers_with="job")
        chosen.append(SelectedResource(name, lifecycle, as_resource, at, True))
    return distinct(chosen)


def choose_ephemeral_resources(
    discovery: Discovery, config: Config, namesakes: Sequence[SelectedResource]
) -> list[SelectedResource]:
    """An entry with no `open` takes the calls of the first of `namesakes` that has its name."""
    chosen = []
    for name, entry in config.settings.ephemeral_resources.items():
        at = config.at("ephemeral_resources", name)
        _check_overrides(entry, at)
        lifecycle = _opened_by(discovery, entry, name, namesakes, at)
        converted: DataSourceEntry
        if lifecycle.create:
            lifecycle = _with_close(discovery, lifecycle, entry, at)
            calls: dict[str, Any] = {"create": entry.open, "delete": entry.close, "update": None}
            calls |= {"updates": []} if lifecycle.delete else {"updates": [], "list_": None}
            converted = _converted(entry, ResourceEntry, **calls)
        elif entry.close:
            raise at.child("close").error("config", "a GET makes nothing that could be closed.")
        else:
            converted = _converted(entry, DataSourceEntry, read=entry.open)
        chosen.append(SelectedResource(name, lifecycle, converted, at, True))
    return distinct(chosen)


def _opened_by(
    discovery: Discovery,
    entry: EphemeralEntry,
    name: str,
    namesakes: Sequence[SelectedResource],
    at: Place,
) -> Lifecycle:
    if entry.open:
        operation = operation_at(discovery, entry.open, at.child("open"))
        is_read = operation.method == "GET"
        return Lifecycle(read=operation) if is_read else discovery.complete(operation)
    found = {name: lifecycle for lifecycle, name in name_all(discovery.resources).items()}
    found |= {choice.name: choice.lifecycle for choice in reversed(namesakes)}
    if name not in found:
        message = f'no resource or data source is named "{name}", so it needs `open` with a path '
        raise at.error("config", f"{message}and a method.{suggestion(name, found)}")
    return found[name]


def _with_close(
    discovery: Discovery, lifecycle: Lifecycle, entry: EphemeralEntry, at: Place
) -> Lifecycle:
    if entry.close:
        close = operation_at(discovery, entry.close, at.child("close"))
        return replace(lifecycle, update=None, delete=close)
    if "close" in entry.model_fields_set:
        return Lifecycle(create=lifecycle.create)
    if not lifecycle.delete:
        message = (
            f'every plan would call "{lifecycle.create}", and no call was found that undoes it. '
            "Name one as `close`, or say with `close: null` that nothing needs to be revoked."
        )
        raise at.error("config", message)
    return replace(lifecycle, update=None)


def _check_overrides(entry: ActionEntry | EphemeralEntry, at: Place) -> None:
    for path, override in entry.schema_.attributes.overrides.items():
        for name in _ONLY_FOR_STATE:
            if getattr(override, name):
                place = at.child("schema", "attributes", "overrides", path, name)
                raise place.error("config", f"`{name}` is only for what has state.")


def _converted(
    entry: ActionEntry | EphemeralEntry, kind: type[DataSourceEntry], **calls: Any
) -> DataSourceEntry:
    shared = entry.model_fields_set & kind.model_fields.keys()
    values = {name: getattr(entry, name) for name in shared} | calls
    return kind.empty().model_copy(update=values)


def as_action(resource: Resource, choice: SelectedResource) -> Resource:
    resource = _with_free_body(resource, choice.lifecycle)
    inputs = [a for a in resource.attributes if not _is_only_for_later(a, resource)]
    return _stateless(resource, _attributes(inputs, only_inputs=True))


def as_ephemeral(resource: Resource, choice: SelectedResource) -> Resource:
    resource = _with_free_body(resource, choice.lifecycle)
    attributes = [a for a in resource.attributes if not _is_only_for_later(a, resource)]
    return _stateless(resource, _attributes(attributes, only_inputs=False))


def _with_free_body(resource: Resource, lifecycle: Lifecycle) -> Resource:
    """A body that names no fields, such as a map or a list of ids, is one attribute of JSON."""
    call, body = resource.operations.get("create"), lifecycle.first.request
    if not call or not body or lifecycle.created or body.encoding is not Encoding.JSON:
        return resource
    name = numbered("body", {fold(attribute.name) for attribute in resource.attributes})
    attribute = added_attribute(
        name,
        Type.JSON,
        Flag.REQUIRED if body.is_required or call.array_body else Flag.OPTIONAL,
        certainty=Certainty.STATED,
        # Nothing says what it holds, and a plan need not show it.
        sensitive=True,
        description=f"The request's whole body. {body.schema.description}".strip(),
    )
    call = replace(call, arguments=(*call.arguments, Argument("", "body", name)), array_body=False)
    attributes = sorted((*resource.attributes, attribute), key=lambda a: a.name)
    operations = resource.operations | {"create": call}
    return replace(resource, operations=operations, attributes=tuple(attributes))


def _is_only_for_later(attribute: Attribute, resource: Resource) -> bool:
    """Whether it is an input that only some update of a resource would send."""
    if not resource.operations.get("create") or not attribute.flag.is_settable:
        return False
    used = {argument.attribute for call in resource.calls for argument in call.arguments}
    is_in_body = attribute.location == "body" and attribute.wire_name is not None
    return is_in_body and attribute.name not in used and "create" not in attribute.carried_by


def _stateless(resource: Resource, attributes: tuple[Attribute, ...]) -> Resource:
    operations = {step: call for step, call in resource.operations.items() if call}
    resource = replace(resource, operations={**operations}, attributes=attributes, updates=())
    if "delete" in operations:
        return resource
    # These serve only to find an object again, or to prove that it has gone.
    return replace(resource, identity=(), parent_read=None, pings=())


def _attributes(attributes: Sequence[Attribute], only_inputs: bool) -> tuple[Attribute, ...]:
    found = []
    for attribute in attributes:
        is_import_id = attribute.name == "id" and attribute.wire_name is None
        if is_import_id or (only_inputs and not attribute.flag.is_settable):
            continue
        # A set cannot be write-only, and with no plan the order of a list does no harm.
        kinds = [Type.LIST if k is Type.SET else k for k in (attribute.type, *attribute.elements)]
        plain = replace(
            attribute,
            type=kinds[0],
            elements=tuple(kinds[1:]),
            block=False,
            replace=False,
            replace_certainty=Certainty.INFERRED,
            on_change=None,
            clear=(),
            reasons=tuple(r for r in attribute.reasons if r.about not in ("replace", "clear")),
            attributes=_attributes(attribute.attributes, only_inputs),
        )
        found.append(plain)
    return tuple(found)
