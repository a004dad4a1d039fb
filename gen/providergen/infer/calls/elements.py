"""A resource that lives in a list in its parent's body, and is written by the parent's update."""

from dataclasses import replace
from typing import Any

from providergen.config import ResourceEntry
from providergen.config.wire_keys import stated
from providergen.document import Place
from providergen.findings import suggestion
from providergen.graph import Discovery, Lifecycle, markers
from providergen.model import Operation, Wire


def as_element(
    found: Lifecycle, entry: ResourceEntry, discovery: Discovery, at: Place
) -> Lifecycle:
    """The lifecycle of a create that the config names, with what it says of arrays and lists."""
    create = found.first
    given: dict[str, Any] = {}
    for section in (entry.update, entry, entry.create):
        given |= stated(section, Operation) if section else {}
    read = discovery.operation("GET", create.path)
    # One call makes it, changes it and takes it away.
    inside = Lifecycle(create, read, create, create, answers_with="parent")
    has_own_path = found.item_route.is_item and found.route.lies_above(found.item_route)
    if given.get("array_at") or given.get("whole_list"):
        array_at = tuple(given.get("array_at", ()))
        if has_own_path or not read or (create.method == "POST" and not found.route.is_item):
            return replace(found, array_at=array_at)
        inside = replace(inside, array_at=array_at, is_written_by_parent=True)
        if not inside.created or not inside.created.array or not inside.stored:
            where = f'under "{".".join(array_at)}"' if array_at else "for its body"
            message = f'"{create}" and its GET must both have an array of objects {where}.'
            raise at.error("config", message)
        return inside
    name = stated(entry, Wire).get("shared_list")
    if name is None and found.route.is_item and not found.delete:
        marked = markers.only_list_of(create, found.noun)
        name = marked.member.name if marked and read else None
    if not name:
        return found
    sent = inside.created.schema if inside.created else None
    if not sent or not sent.member(name) or not inside.stored:
        hint = suggestion(name, (m.name for m in sent.properties.values())) if sent else ""
        message = f'"{create}" must take the list "{name}", and have a GET at its path.{hint}'
        raise at.child("shared_list").error("config", message)
    return replace(inside, shared_list=name)
