"""How existing objects and state come under a resource: identity, list resource, former names."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from providergen.config import ResourceEntry
from providergen.findings import suggestion
from providergen.graph import payloads
from providergen.infer.context import ApiContext
from providergen.infer.selection import SelectedResource
from providergen.infer.wire.decision import Decision, configured
from providergen.model import Attribute, Flag, IdentitySchema, Operation, Resource, walk


def with_importing(
    resources: Sequence[Resource],
    choices: Sequence[SelectedResource],
    context: ApiContext,
    provider: str,
) -> Iterator[Resource]:
    by_name = {choice.name: choice for choice in choices}
    for resource in resources:
        yield _with_importing(resource, by_name[resource.name], context, provider)


def _with_importing(
    resource: Resource, choice: SelectedResource, context: ApiContext, provider: str
) -> Resource:
    assert isinstance(choice.entry, ResourceEntry)
    released = context.released(choice.name, choice.lifecycle)
    planner = _ImportPlanner(resource, choice, choice.entry, context, released)
    identity = planner.identity_schema()
    decisions = {
        "identity_schema": identity,
        "list_resource": planner.list_resource(identity.value),
        "former_names": planner.former_names(provider),
    }
    reasons = [decision.reason(about) for about, decision in decisions.items() if decision.why]
    values = {about: decision.value for about, decision in decisions.items()}
    return replace(resource, reasons=(*resource.reasons, *reasons), **values)


class _ImportPlanner:
    def __init__(
        self,
        resource: Resource,
        choice: SelectedResource,
        entry: ResourceEntry,
        context: ApiContext,
        released: Resource | None,
    ) -> None:
        self._resource, self._choice, self._entry = resource, choice, entry
        self._context, self._released = context, released
        self._attributes = dict(walk(resource.attributes))
        self._at = choice.lifecycle.first.at

    def identity_schema(self) -> Decision:
        stated, obstacle = self._entry.identity_schema, self._obstacle()
        before = self._released.identity_schema if self._released else None
        # Terraform refuses state with an identity unless the schema has one, so it cannot go.
        if obstacle and not stated and not before:
            return Decision(None, obstacle, self._at)
        parts = self._stated_parts()
        if parts is None:
            parts = self._inferred_parts(before)
        schema = IdentitySchema(self._version(parts), parts)
        if stated:
            return configured(schema, self._choice.at.child("identity_schema"))
        why = "These address the object."
        if not parts:
            why = obstacle or "There is only one, so its identity is a constant."
        elif set(parts.values()) - set(self._resource.identity):
            why = "These address the object, or its create or list, which no read tells."
        return Decision(schema, why, self._at)

    def _obstacle(self) -> str:
        """Why it can have no identity, or nothing."""
        if not self._resource.operations.get("read"):
            return "It has no read, so it cannot be imported."
        for path in self._resource.identity:
            if not self._can_be_part(path):
                return f"{path} is sensitive or no scalar, and an identity holds neither."
        return ""

    def _can_be_part(self, path: str) -> bool:
        steps = path.split(".")
        chain = [self._attributes.get(".".join(steps[:end])) for end in range(1, len(steps) + 1)]
        if any(
            not link or link.sensitive or link.elements or link.write_only_for for link in chain
        ):
            return False
        return self._attributes[path].type.is_scalar

    def _inferred_parts(self, before: IdentitySchema | None) -> dict[str, str]:
        if not all(map(self._can_be_part, self._resource.identity)):
            return {}
        listing = self._resource.list_operation
        # Without these an import would leave a required attribute null, and plan an update.
        unread = [a.name for a in self._resource.attributes if _is_unread_parameter(a)]
        further = filter(self._can_be_part, [*(listing.addressed_by if listing else ()), *unread])
        released_names = {path: name for name, path in before.attributes.items()} if before else {}
        parts: dict[str, str] = {}
        for path in dict.fromkeys([*self._resource.identity, *further]):
            name = released_names.get(path, path.replace(".", "_"))
            while name in parts:
                name += "_"
            parts[name] = path
        return parts

    def _stated_parts(self) -> dict[str, str] | None:
        stated = self._entry.identity_schema
        if not stated or stated.attributes is None:
            return None
        at, paths = (
            self._choice.at.child("identity_schema", "attributes"),
            stated.attributes.values(),
        )
        for name, path in stated.attributes.items():
            if path not in self._attributes:
                message = f'there is no attribute "{path}".{suggestion(path, self._attributes)}'
                raise at.child(name).error("config", message)
            if not self._can_be_part(path):
                message = f'"{path}" is sensitive or no scalar, and an identity holds neither.'
                raise at.child(name).error("config", message)
            if list(paths).count(path) > 1:
                raise at.child(name).error("config", f'"{path}" is in the identity twice.')
        for path in self._resource.identity:
            if path not in paths and not self._obstacle():
                raise at.error("config", f'the identity lacks "{path}", which an import needs.')
        return dict(stated.attributes)

    def _version(self, parts: dict[str, str]) -> int:
        """Terraform lets a provider convert only an identity of a lower version. Hand-written ones
        start at 0, and a renamed attribute comes with a higher schema version."""
        stated = self._entry.identity_schema
        if stated and stated.version is not None:
            return stated.version
        version, released = self._resource.schema_version + 1, self._released
        if not released or not released.identity_schema:
            return version
        today = replace(self._resource, identity_schema=IdentitySchema(version, parts))
        still_fits = released.identity_types.items() <= today.identity_types.items()
        return max(version, released.identity_schema.version + (not still_fits))

    def list_resource(self, identity: IdentitySchema | None) -> Decision:
        stated, listing = self._entry.list_resource, self._resource.list_operation
        obstacle = ""
        if not listing:
            obstacle = "It has no list."
        elif not identity or not identity.attributes or self._obstacle():
            obstacle = "It cannot be imported by identity."
        elif lacking := set(listing.addressed_by) - set(identity.attributes.values()):
            obstacle = f"Its list needs {min(lacking)}, which its identity lacks."
        elif not self._keys_in(listing):
            obstacle = "Nothing tells the items of its list apart."
        if stated and obstacle:
            message = f"it cannot have a list resource. {obstacle}"
            raise self._choice.at.child("list_resource").error("config", message)
        if stated is not None:
            return configured(stated, self._choice.at.child("list_resource"))
        if not listing or obstacle:
            return Decision(False, obstacle, self._at)
        if self._released and self._released.list_resource:
            return Decision(True, "Its list shows what identifies each object.", self._at)
        if unshown := self._unshown_keys(listing):
            return Decision(False, f"The spec does not have its list show {unshown[0]}.", self._at)
        return Decision(True, "Its list shows what identifies each object.", self._at)

    def _keys_in(self, listing: Operation) -> list[str]:
        return [path for path in self._resource.identity if path not in listing.addressed_by]

    def _unshown_keys(self, listing: Operation) -> list[str]:
        keys = self._keys_in(listing)
        described = self._context.discovery.operation(listing.method, listing.path)
        items = described and payloads.listed(described.response, self._choice.lifecycle.noun)
        if not items and listing is self._resource.listing:
            # The items may be bare names, which stand for the last key. The engine checks that.
            keys = keys[:-1]
        unread = [path for path in keys if "read" not in self._attributes[path].carried_by]
        # A read may only say that the object exists, and leave the rest to the list.
        shown = items.schema.properties.values() if items else ()
        names = {member.name for member in shown}
        return [path for path in unread if self._attributes[path].wire_name not in names]

    def former_names(self, provider: str) -> Decision:
        release, released, inherited = self._context.release, self._released, []
        if release and released:
            inherited = [*released.former_names, f"{release.model.provider.name}_{released.name}"]
        for index, name in enumerate(self._entry.former_names):
            if "_" not in name:
                message = f'a former name has its provider\'s prefix, as in "{provider}_{name}".'
                raise self._choice.at.child("former_names", index).error("config", message)
        names = dict.fromkeys([*inherited, *self._entry.former_names])
        names.pop(f"{provider}_{self._resource.name}", None)
        if self._entry.former_names:
            return configured(tuple(names), self._choice.at.child("former_names"))
        if not names or not release:
            return Decision((), "", self._at)
        return Decision(tuple(names), "It had that name in a release.", release.at)


def _is_unread_parameter(attribute: Attribute) -> bool:
    is_parameter = attribute.location != "body" and "read" not in attribute.carried_by
    return is_parameter and attribute.flag is Flag.REQUIRED
