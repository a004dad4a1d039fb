"""Changes to resources, data sources and their operations."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import replace

from providergen.diff.attributes import member_changes, new_names
from providergen.diff.behaviour import other_changes
from providergen.diff.change import Change, Difference, Site, wording
from providergen.diff.counterparts import name_taken, paired, reused_names
from providergen.diff.importing import IMPORTING_FIELDS, advice_on_rename, importing_changes
from providergen.diff.validation import variant_changes
from providergen.model import Attribute, Constraint, Operation, Resource, States, walk
from providergen.model.sections import TYPE_KINDS
from providergen.report.phrases import counted
from providergen.report.quoting import listed
from providergen.report.sentence import say
from providergen.values.pairing import SAME_CALLS

_CLASSIFIED = frozenset(
    {"name", "description", "deprecated", "identity", "operations", "variants", "attributes"}
    | {"deprecation", "subcategory", "pulumi_module", "example_text"}
    | {"constraints", "schema_version"}
    | IMPORTING_FIELDS
)
_GAINED = {
    "read": "Changes made elsewhere now show in plans.",
    "update": "It can now be changed in place.",
    "delete": "A destroy now deletes the object.",
}
_LOST = {
    "read": "Changes made elsewhere no longer show in plans.",
    "update": "Nothing can be changed in place.",
    "delete": "A destroy can no longer delete the object.",
}


def resource_changes(
    old: Sequence[Resource], new: Sequence[Resource], section: str
) -> Iterator[Change]:
    kind = TYPE_KINDS[section].noun
    pairs = list(paired(old, new, SAME_CALLS))
    taken = reused_names(pairs)
    for before, after in pairs:
        if after and after.name in taken:
            site = Site(section, after.name)
            yield Change(site, name_taken(after, taken[after.name]), None, after, follows=site)
        if before and after:
            yield from _changes(before, after, section, before.name in taken)
        elif after and after.name not in taken:
            size = sum(1 for _ in walk(after.attributes))
            message = say(f"It is a new {kind}, with {counted(size, 'attribute')}.")
            added = Difference("resource-added", message)
            yield Change(Site(section, after.name), added, None, after)
        elif before:
            removed = Difference("resource-removed", say(f"The {kind} is removed."))
            site = Site(section, before.name)
            yield Change(site, removed, before, None, site)


def _changes(old: Resource, new: Resource, section: str, is_displaced: bool) -> Iterator[Change]:
    was, site = Site(section, old.name), Site(section, new.name)
    members = list(member_changes(old.attributes, new.attributes, (was, site)))
    own = list(_differences(old, new, _moved(members)))
    for difference in own:
        cause: Hashable = (site, "update") if difference.step == "update" else None
        if difference.rule == "resource-renamed" and is_displaced:
            cause = was
        yield Change(site, difference, old, new, was, cause)
    # With its update, a whole resource starts or stops changing in place.
    by_update = any(difference.step == "update" for difference in own)
    for change in members:
        is_effect = by_update and change.difference.rule in ("now-replaces", "no-longer-replaces")
        yield replace(change, follows=(site, "update")) if is_effect else change


def _moved(members: list[Change]) -> dict[str, str]:
    """The new name of each renamed top-level attribute, where parameters are filled from."""
    renames = (c for c in members if c.difference.rule == "attribute-renamed")
    return {c.old.name: c.site.path for c in renames if c.old and "." not in c.site.path}


def _differences(old: Resource, new: Resource, moved: Mapping[str, str]) -> Iterator[Difference]:
    if old.name != new.name:
        step = "create" if new.operations.get("create") else "read"
        first = new.operations.get(step)
        keep = {step: {"path": first.path, "method": first.method}} if first else {}
        message = say("It is renamed from {}, and so are its Go and Pulumi types.", old.name)
        remark = advice_on_rename(old, new) if step == "create" else say("")
        yield Difference("resource-renamed", message, keep, needs_upgrade=True, remark=remark)
    if old.pulumi_module != new.pulumi_module:
        before, after = old.pulumi_module or "index", new.pulumi_module or "index"
        message = say("Its Pulumi module was {}, and is now {}.", before, after)
        yield Difference("pulumi-renamed", message, {"pulumi_module": before})
    identity = tuple(moved.get(path, path) for path in old.identity)
    if identity != new.identity:
        values = ("/".join(parts) or "none" for parts in (old.identity, new.identity))
        message = say("Its import identifier was {}, and is now {}.", *values)
        is_importable = old.identity and old.operations.get("create")
        yield Difference("identity-changed" if is_importable else "other-change", message)
    for step in dict.fromkeys([*old.operations, *new.operations]):
        yield from _operation(step, _call(old, step), _call(new, step), moved)
    yield from variant_changes(old, new, new_names(old.attributes, new.attributes))
    yield from _constraints(old.constraints, new.constraints)
    if old.schema_version != new.schema_version:
        versions = old.schema_version, new.schema_version
        message = say("Its schema version was {}, and is now {}.", *versions)
        if new.schema_version > old.schema_version:
            yield Difference("other-change", message)
        else:
            message += say("Terraform refuses state of a later version.")
            yield Difference("schema-version-lowered", message, {"schema_version": versions[0]})
    yield from importing_changes(old, new)
    yield from wording(old, new)
    if stopped := _stopped_waiting(old.states, new.states):
        yield stopped
    if bool(old.operations.get("delete")) != bool(new.operations.get("delete")):
        # The entry for the operation says what a destroy now does.
        old = replace(old, wire=replace(old.wire, keep_on_destroy=new.wire.keep_on_destroy))
    yield from other_changes(old, new, _CLASSIFIED | ({"states"} if stopped else set()))


def _stopped_waiting(old: States | None, new: States | None) -> Difference | None:
    if not old or not old.pending or (new and new.pending):
        return None
    message = say(
        "The provider no longer waits while {} is {},", old.attribute, listed(old.pending)
    )
    message += say("so an apply may end before the object is ready.")
    keys = {name: list(getattr(old, name)) for name in ("pending", "ready", "failed", "gone")}
    state = {"attribute": old.attribute} | {name: values for name, values in keys.items() if values}
    return Difference("stops-waiting", message, {"state": state})


def _constraints(old: Sequence[Constraint], new: Sequence[Constraint]) -> Iterator[Difference]:
    before, after = set(map(_constraint_text, old)), set(map(_constraint_text, new))
    for text in sorted(after - before):
        yield Difference("constraint-added", say("It must now satisfy {}.", text))
    for text in sorted(before - after):
        yield Difference("constraint-removed", say("It need no longer satisfy {}.", text))


def _constraint_text(constraint: Constraint) -> str:
    """Such as `required(b) when type in [x, y]`."""
    text = f"{constraint.rule}({', '.join(sorted(constraint.attributes))})"
    when = (f"{path} in [{', '.join(sorted(v))}]" for path, v in sorted(constraint.when.items()))
    text += f" when {' and '.join(when)}" if constraint.when else ""
    return f"{text} within {constraint.scope}" if constraint.scope else text


def _call(resource: Resource, step: str) -> Operation | None:
    """That an output is not sent back follows from its flag, which is reported by itself."""
    operation = resource.operations.get(step)
    if not operation or not operation.read_only:
        return operation
    outputs = set(_wire_paths_of_outputs(resource.attributes))
    return replace(operation, read_only=tuple(p for p in operation.read_only if p not in outputs))


def _wire_paths_of_outputs(attributes: Sequence[Attribute], prefix: str = "") -> Iterator[str]:
    for attribute in attributes:
        path = prefix + ".".join((*attribute.wire_parents, attribute.wire_name or ""))
        if attribute.flag.is_settable:
            yield from _wire_paths_of_outputs(attribute.attributes, f"{path}.")
        else:
            yield path


def _operation(
    step: str, old: Operation | None, new: Operation | None, moved: Mapping[str, str]
) -> Iterator[Difference]:
    either = new or old
    if old and new:
        part = say("In its {} operation:", step)
        yield from other_changes(_normalised(old, moved), _normalised(new, {}), (), part)
    elif either and step not in ("create", *_GAINED):
        # Such as the list, which the provider calls for its own purposes.
        template = f"It {'now' if new else 'no longer'} calls {{}} as its {{}} operation."
        yield Difference("other-change", say(template, either, step))
    elif new:
        message = say("It gains the operation {}.", new) + say(_GAINED.get(step, ""))
        keep = {step: None} if step in _GAINED else {}
        yield Difference("operation-added", message, keep, step=step)
    elif old:
        message = say("It loses the operation {}.", old) + say(_LOST.get(step, ""))
        yield Difference("operation-removed", message, step=step)


def _normalised(operation: Operation, moved: Mapping[str, str]) -> Operation:
    """Free of what the order of the spec's parameters and an attribute's new name change."""
    arguments = (
        replace(argument, attribute=moved.get(argument.attribute or "", argument.attribute))
        for argument in operation.arguments
    )
    return replace(
        operation, arguments=tuple(sorted(arguments, key=lambda a: (a.location, a.name)))
    )
