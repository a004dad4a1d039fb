"""Which inputs hold the id of another resource, so that an example can refer to that one."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from providergen.model import Attribute, Operation, Resource, Type, walk
from providergen.naming import ID_WORDS, singular

_PARAMETER = re.compile(r"\{([^{}]*)\}")


class ResourceLink(NamedTuple):
    resource: Resource
    attribute: str


class Links:
    def __init__(self, resources: tuple[Resource, ...]) -> None:
        self._resources = {resource.name: resource for resource in resources}
        creates = ((resource.operations.get("create"), resource) for resource in resources)
        self._by_create = {str(c): resource for c, resource in creates if c}

    def to_parents(self, child: Resource) -> dict[str, ResourceLink]:
        """Those that a probe used, or else the one that the child's path lies under."""
        links = self._to_parent(child)
        for need in child.example_needs:
            other = self._by_create.get(need.create)
            theirs = dict(walk(other.attributes)) if other else {}
            if other and all(path in theirs for path in need.fills.values()):
                links |= {mine: ResourceLink(other, path) for mine, path in need.fills.items()}
        return links

    def switches_above(self, resource: Resource) -> set[tuple[str, str]]:
        """Each resource, at any height above it, with each attribute that a probe turned on."""
        found: set[tuple[str, str]] = set()
        seen, waiting = {resource.name}, [resource]
        while waiting:
            for need in waiting.pop().example_needs:
                other = self._by_create.get(need.create)
                if other is None:
                    continue
                inputs = (a for a in other.attributes if a.flag.is_settable)
                found |= {(other.name, a.name) for a in inputs if a.wire_name in need.switches}
                if other.name not in seen:
                    seen.add(other.name)
                    waiting.append(other)
        return found

    def _to_parent(self, child: Resource) -> dict[str, ResourceLink]:
        """The child's path begins with the parent's, so their parameters pair off in order."""
        parent = self._resources.get(child.parent or "")
        own = child.first
        if not parent or not own:
            return {}
        path = _PARAMETER.sub("{}", own.path)
        for step in ("read", "delete", "update"):
            item = parent.operations.get(step)
            if item and path.startswith(_PARAMETER.sub("{}", item.path)):
                pairs = zip(_in_path(own), _in_path(item), strict=False)
                return {a: ResourceLink(parent, b) for a, b in pairs if a and b}
        return {}

    def of_existing_objects(self, resource: Resource) -> set[str]:
        """The attributes in its create's path that name something which must exist already."""
        create = resource.operations.get("create")
        if not create:
            return set()
        names = [name for name in _in_path(create) if name]
        has_body = any("create" in a.carried_by for a in resource.attributes)
        # With no body, a call to `/teams/{id}/members/{user}` only joins two things.
        is_named_by_path = create.path.rstrip("/").endswith("}") and has_body
        return set(names[:-1] if is_named_by_path else names)

    def of_member(
        self, resource: Resource, holder: Attribute | None, member: Attribute
    ) -> ResourceLink | None:
        """For the id in a reference, and for an input such as `network_id` or `network_ids`."""
        if member.innermost_type not in (Type.STRING, Type.INTEGER):
            return None
        needs_several = member.elements and (member.checks.minimum or 0) > 1
        if needs_several or member.elements[1:] or member.type is Type.MAP:
            return None
        noun, _, last = member.name.rpartition("_")
        referred = self._resources.get(holder.reference or "") if holder else None
        key = _key(referred) if referred else None
        if referred and key and key.wire_name == member.wire_name:
            return ResourceLink(referred, key.name)
        named = self._resources.get(noun)
        if named and singular(last) in ID_WORDS:
            ids = (a.name for a in named.attributes if a.name == singular(last) and a.wire_name)
            key = _key(named)
            name = next(ids, key.name if key else None)
            return ResourceLink(named, name) if name and named is not resource else None
        return None


def _key(resource: Resource) -> Attribute | None:
    """What tells a resource from its siblings."""
    return next((a for a in resource.attributes if (a.name,) == resource.identity[-1:]), None)


def _in_path(operation: Operation) -> Iterator[str | None]:
    filled = {a.name: a.attribute for a in operation.arguments if a.location == "path"}
    return map(filled.get, _PARAMETER.findall(operation.path))
