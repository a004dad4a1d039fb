#!/usr/bin/env python3
"""make_subtypes.py N prints a spec with N discriminated subtypes, of which one in 50 is a
resource."""

import json
import sys

AT, TEXT = "#/components/schemas/", {"type": "string"}
names = [f"Shape{number}" for number in range(int(sys.argv[1]))]
schemas = {
    name: {"allOf": [{"$ref": AT + "Base"}, {"properties": {"label": TEXT}}]} for name in names
}
tags = {"propertyName": "kind", "mapping": {name: AT + name for name in names}}
schemas["Base"] = {
    "required": ["kind"],
    "properties": {"id": TEXT, "kind": TEXT},
    "discriminator": tags,
}
paths, key = {}, {"name": "id", "in": "path", "required": True, "schema": TEXT}
for name in names[::50]:
    body = {"description": name, "content": {"application/json": {"schema": {"$ref": AT + name}}}}
    get, delete = {"responses": {"200": body}}, {"responses": {"204": {"description": "Done"}}}
    paths[f"/{name}"] = {"post": {"requestBody": body, "responses": {"201": body}}}
    paths[f"/{name}/{{id}}"] = {"parameters": [key], "get": get, "delete": delete}
info = {"title": "Acme", "version": "1"}
print(
    json.dumps(
        {"openapi": "3.0.3", "info": info, "paths": paths, "components": {"schemas": schemas}}
    )
)
