"""Which of a resource's declared members become attributes, given the calls that change them."""

from providergen.graph import Lifecycle, markers
from providergen.graph.procedures import key_of
from providergen.infer.calls.nearby import FieldCalls
from providergen.infer.other_names import Declared
from providergen.naming import fold
from providergen.spec import Mark, Property


def drop_from_top(declared: Declared, lifecycle: Lifecycle, calls: FieldCalls) -> None:
    """`add_backends` is how `backends` is changed, and no attribute of its own."""
    if lifecycle.shared_list:
        for key in declared.keys() - {(lifecycle.shared_list,)}:
            del declared[key]
    own_id = (
        key_of(lifecycle.update, lifecycle.noun) if lifecycle.key and lifecycle.update else None
    )
    if own_id and declared.get((own_id.name,), {}).keys() == {"update"}:
        del declared[(own_id.name,)]  # It is the object's id under another name.
    marked = markers.list_at(lifecycle.first, lifecycle.array_at) if lifecycle.array_at else None
    if marked:
        declared.pop(marked.marker.key, None)
    for name, own in calls.items():
        parts = [(c.operation, part) for c in own for part in (c.adds, c.removes) if part]
        taken = {part.key.partition(".")[0] for call, part in parts if call is lifecycle.update}
        for key, sides in declared.items():
            if key[0] in taken or (parts and fold(key[-1]) == name):
                sides.pop("update", None)
            if fold(key[-1]) == name:
                for step in ("create", "update"):
                    if step in sides and sides[step].marked(Mark.READ_ONLY):
                        del sides[step]
    for key in [key for key, sides in declared.items() if not sides]:
        del declared[key]


def drop_shown_marker(declared: Declared, marker: Property) -> None:
    """What says how to change an element is not kept with it, whatever a shared schema says."""
    sides = declared.get(marker.key, {})
    if "create" in sides:
        declared[marker.key] = {"create": sides["create"]}
    else:
        declared.pop(marker.key, None)
