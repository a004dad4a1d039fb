"""Small specs that differ in one thing, and the diff between two of them."""

import json

from small_specs import STRING, crud, obj, op, openapi, ref

ID = STRING | {"readOnly": True}
READ_ONLY = STRING | {"readOnly": True}


def widget(required=(), without=(), top=None, **properties):
    """One resource. `without` names operations, and `top` has keys for the top of the spec."""
    schema = obj("name", id=ID, required=["name", *required], **properties)
    operations = crud("/widgets", ref("Widget"))
    operations = {key: found for key, found in operations.items() if key.split()[0] not in without}
    return openapi(operations, Widget=schema) | (top or {})


def updating(*names):
    """A widget with a name and a size, whose update takes only these."""
    spec = widget(size=STRING)
    spec["paths"]["/widgets/{id}"]["patch"] = op(obj(*names), ref("Widget"))
    return spec


def with_gadget(spec, **properties):
    gadget = openapi(crud("/gadgets", obj("label", id=ID, **properties)))
    return spec | {"paths": spec["paths"] | gadget["paths"]}


def report(result):
    assert result.exit_code in (0, 1), result.output
    return json.loads(result.stdout)


def changes(result):
    """Each entry's rule and first place."""
    return [(found["rule"], found["reaches"][0]) for found in report(result)["findings"]]
