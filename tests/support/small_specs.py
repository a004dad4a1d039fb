"""Builds small specs, and reads what providergen makes of them."""

import json

import providergen
from providergen.emit import emit
from providergen.model import walk

STRING = {"type": "string"}
INTEGER = {"type": "integer"}


def obj(*strings, required=(), **others):
    schema = {"type": "object", "properties": dict.fromkeys(strings, STRING) | others}
    return schema | ({"required": list(required)} if required else {})


def array(items):
    return {"type": "array", "items": items}


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def op(takes=None, gives=None, status="200", media="application/json", **more):
    response = {"description": ""}
    if gives is not None:
        response["content"] = {"application/json": {"schema": gives}}
    body = {} if takes is None else {"requestBody": {"content": {media: {"schema": takes}}}}
    return body | {"responses": {status: response}} | more


def crud(collection, schema, parameter="id"):
    return {
        f"POST {collection}": op(schema, schema, "201"),
        f"GET {collection}/{{{parameter}}}": op(gives=schema),
        f"PATCH {collection}/{{{parameter}}}": op(schema, schema),
        f"DELETE {collection}/{{{parameter}}}": op(status="204"),
    }


def openapi(operations, version="3.0.3", **schemas):
    """`operations` has keys such as "GET /widgets"."""
    paths = {}
    for key, operation in operations.items():
        method, path = key.split(" ", 1)
        paths.setdefault(path, {})[method.lower()] = operation
    info = {"title": "Demo", "version": "1"}
    return {"openapi": version, "info": info, "paths": paths, "components": {"schemas": schemas}}


def widgets(version="3.0.3", schemas=None, **properties):
    """One resource with an id, a name and these properties."""
    widget = obj("name", id=STRING | {"readOnly": True}, required=["name"])
    widget["properties"] |= properties
    return openapi(crud("/widgets", ref("Widget")), version, Widget=widget, **(schemas or {}))


def save(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    if not isinstance(content, str | bytes):
        content = json.dumps(content, indent=1)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def built(folder, spec, **options):
    return providergen.build(str(save(folder / "spec.json", spec)), name="demo", **options)


def listing(result):
    return emit(result.model, "listing")["schema.txt"]


def resource(result, name="widget"):
    return {found.name: found for found in result.model.resources}[name]


def attributes(result, name="widget"):
    return dict(walk(resource(result, name).attributes))


def warnings(result):
    return "\n".join(map(str, result.warnings))
