"""A place in a spec, in its author's words."""

from providergen.document.place import Place, pointer_steps

_METHODS = ("get", "put", "post", "patch", "delete")
_SECTIONS = ("definitions", "$defs", "responses", "parameters")
_INNER = ("properties", "items", "allOf", "oneOf", "anyOf", "requestBody", "content", "example")


def label(at: Place) -> str:
    """The name that an author knows a schema by, such as `Order.id` or `POST /orders request`."""
    steps = pointer_steps(at.pointer)
    match steps:
        case ["paths" | "x-ms-paths", path, method, part, *rest] if method in _METHODS:
            side = "response" if part == "responses" else "request"
            head, joint = f"{method.upper()} {path} {side}", ": "
        case ["components", _, name, *rest]:
            head, joint = name, "."
        case [section, name, *rest] if section in _SECTIONS:
            head, joint = name, "."
        case _:
            stem = (at.document.relative_name or at.document.name).replace("\\", "/")
            stem = stem.rpartition("/")[2].partition(".")[0]
            is_named = len(steps) > 0 and steps[0] not in _INNER
            head, joint, rest = (steps[0], ".", steps[1:]) if is_named else (stem, ".", steps)
    members, keys = [], iter(rest)
    for key in keys:
        if key == "properties":
            members.append(next(keys, key))
    return head + joint + ".".join(members) if members else head
