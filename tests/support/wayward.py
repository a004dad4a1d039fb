"""A provider for an API that departs from its spec in one way for each resource."""

from functools import cache

import providergen
import tofu
from small_specs import INTEGER, STRING, array, obj, op, openapi, ref, save

ASSIGNED = STRING | {"readOnly": True}
TEXTS = {"type": "object", "additionalProperties": STRING}
THING = obj("name", "note", id=ASSIGNED, required=["name"])


def query(name, schema, **more):
    return {"name": name, "in": "query", "schema": schema} | more


def rest(path, schema=THING, update="PATCH", listed=True, changes=None, parameter="id"):
    item = f"{path}/{{{parameter}}}"
    operations = {
        f"POST {path}": op(schema, schema, "201"),
        f"GET {item}": op(gives=schema),
        f"{update} {item}": op(changes or schema, schema),
        f"DELETE {item}": op(status="204"),
    }
    return operations | ({f"GET {path}": op(gives=array(schema))} if listed else {})


def named(path):
    schema = obj("note")
    return {
        f"PUT {path}/{{name}}": op(schema, schema, summary="Create or update it"),
        f"GET {path}/{{name}}": op(gives=schema),
        f"DELETE {path}/{{name}}": op(status="204"),
    }


def with_members(**members):
    return THING | {"properties": THING["properties"] | members}


SHELF = with_members(
    rows=array(obj("label", id=ASSIGNED)), pin=STRING | {"format": "password"}, made=ASSIGNED
)
PROBE = with_members(
    due=STRING | {"format": "date-time"},
    every=STRING | {"format": "duration"},
    rule=STRING | {"description": "A JSON-encoded rule."},
    tags=TEXTS,
    zones=array(STRING) | {"uniqueItems": True},
    seen=INTEGER | {"readOnly": True},
    used_slots=INTEGER | {"default": 0},
)
MASKED = with_members(colour=STRING | {"nullable": True})
VIEW = obj("sort", page=INTEGER)
TASK = obj(
    taskId=STRING,
    phase=STRING | {"enum": ["ENQUEUED", "WORKING", "FINISHED", "FAULTED"]},
    output=obj("volumeId"),
)
EITHER = {"200": op(gives=THING)["responses"]["200"], "201": op(gives=THING)["responses"]["200"]}
PAGE = obj(rows=array(THING), info=obj(total=INTEGER))
LINK = obj("id", "name")
OPERATIONS = {
    **rest("/items", ref("Item")),
    **rest("/loners", listed=False),
    **rest("/items/{item}/parts", listed=False),
    **rest("/shelves", SHELF, "PUT"),
    **rest("/crates", SHELF, "PUT"),
    **rest("/hosts", with_members(kind=STRING), changes=obj("note")),
    **rest("/notes"),
    **rest("/badges") | {"POST /badges": op(THING, obj("enrolment", badge=THING), "201")},
    **rest("/vms", with_members(status=ASSIGNED | {"enum": ["STARTING", "RUNNING", "TERMINATED"]})),
    **rest("/probes", PROBE),
    **rest("/sensors", PROBE),
    **rest("/masks", MASKED)
    | {"PATCH /masks/{id}": op(MASKED, MASKED, parameters=[query("update_mask", array(STRING))])},
    **rest("/plans", with_members(billingMode=STRING | {"default": "legacy"})),
    **named("/flags"),
    **named("/knobs"),
    **rest("/labels") | {"POST /labels": op(THING) | {"responses": EITHER}},
    **rest("/zones") | {"POST /zones": op(THING, status="204")},
    **rest("/volumes") | {"POST /volumes": op(THING, obj(task=obj("uid")), "202")},
    "GET /tasks/{uid}": op(gives=TASK),
    **rest("/oddities", with_members(size=INTEGER, colour=STRING)),
    "POST /lists": op(THING, THING, "201"),
    "GET /lists/{id}": op(gives=THING),
    "DELETE /lists/{id}": op(status="204"),
    "POST /lists/{id}/tracks": op(obj("name"), obj("name", "id"), "201"),
    **rest("/folders", ref("Folder"), listed=False, parameter="folder_id"),
    "POST /folders/{folder_id}/folders": op(ref("Folder"), ref("Folder"), "201"),
    "POST /items/{item}/links": op(array(LINK), status="204"),
    "GET /items/{item}/links": op(gives=array(LINK)),
    "DELETE /items/{item}/links": op(array(LINK), status="204"),
    "GET /logs": op(gives=PAGE),
    "GET /blobs": op(gives=obj(data=array({"type": "object"}))),
    "GET /labels": op(gives=obj(names=array({"type": "string"}))),
    "GET /charts": op(
        gives=obj(result=array(THING), count=INTEGER),
        parameters=[
            {"name": "q", "in": "query", "content": {"application/json": {"schema": VIEW}}}
        ],
    ),
    **rest("/styles")
    | {
        "POST /styles": op(THING, obj("id", data=obj("name", "note")), "201"),
        "GET /styles/{id}": op(gives=obj("id", "title", data=THING)),
    },
    "GET /feeds": op(gives=array(THING), parameters=[query("page", INTEGER)]),
    "GET /people": op(
        gives=obj(Resources=array(THING), totalResults=INTEGER),
        parameters=[
            query("startIndex", INTEGER | {"minimum": 1}),
            query("count", INTEGER),
            query("roles", array(STRING), style="pipeDelimited"),
            query("where", obj("city"), style="deepObject"),
        ],
    ),
    "POST /orders/query": op(obj("customer", offset=INTEGER, limit=INTEGER), array(THING)),
    "GET /files/{path}": op(
        gives=obj("text"),
        servers=[{"url": "/storage"}],
        parameters=[{"name": "path", "in": "path", "schema": STRING, "allowReserved": True}],
    ),
}
OPERATIONS["GET /files/{path}"]["responses"]["200"]["content"] = {
    "application/vnd.odd.v2+json": {"schema": obj("text")}
}
SPEC = openapi(OPERATIONS, Item=with_members(secret=STRING), Folder=THING | {"title": "Folder"})


def _create(path, method="POST", **keys):
    return {"create": {"path": path, "method": method}} | keys


_SWITCH = {"declare": "boolean", "flag": "computed"}
CONFIG = {
    "api": {"lag_seconds": 3, "max_pages": 20, "max_megabytes": 1},
    "provider": {
        "name": "odd",
        "auth": [
            {"kind": "login", "token_url": "/session", "token_field": "auth.key"}
            | {"username_field": "who", "parameter": "X-Session"}
        ],
    },
    "resources": {
        **{name: _create(f"/{name}s") for name in ("item", "loner", "host", "vm", "probe")},
        **{name: _create(f"/{name}s") for name in ("label", "volume", "folder", "list")},
        "zone": _create("/zones", create_overwrites=False),
        "badge": _create("/badges"),
        "mask": _create("/masks"),
        "note": _create("/notes", state={"attribute": "is_deleted", "gone": [True]})
        | {"schema": {"attributes": {"overrides": {"isDeleted": _SWITCH}}}},
        "style": _create("/styles"),
        "sensor": _create("/sensors")
        | {"schema": {"attributes": {"overrides": {"tags": {"server_adds": True}}}}},
        "plan": _create("/plans"),
        "part": _create("/items/{item}/parts"),
        "link": _create("/items/{item}/links"),
        "track": _create("/lists/{id}/tracks", delete=None),
        "subfolder": _create("/folders/{folder_id}/folders"),
        "shelf": _create("/shelves"),
        "crate": _create("/crates", send_back=False),
        "flag": _create("/flags/{name}", "PUT"),
        "knob": _create("/knobs/{name}", "PUT", adopt_existing=True),
        "oddity": _create("/oddities")
        | {
            "created_status": 200,
            "request_envelope": "doc",
            "response_envelope": "reply.doc",
            "fields": {"kind": "Oddity"},
            "headers": {"X-Version": 2},
            "parameters": {"strict": True},
            "error_when": {"field": "reply.code", "not_equals": 0},
            "gone": {"status": 200, "words": "vanished"},
            "filled_in": ["size"],
            "schema": {
                "attributes": {
                    "overrides": {
                        "size": {"clear_with": -1},
                        "colour": {"wire_names": {"update": "repaint"}, "read_path": "look.colour"},
                    }
                }
            },
        },
    },
    "data_sources": {
        **{
            name: {"read": {"path": f"/{name}", "method": "GET"}}
            for name in ("logs", "blobs", "labels", "charts", "feeds", "people")
        },
        "orders": {"read": {"path": "/orders/query", "method": "POST"}},
        "file": {"read": {"path": "/files/{path}", "method": "GET"}},
    },
}


@cache
def _built(base):
    spec, config = save(base / "odd/spec.json", SPEC), save(base / "odd/config.json", CONFIG)
    providergen.generate(spec, base / "odd/out", config, targets=["model", "terraform"])
    return tofu.build(base / "odd/out")


def workspace(base, api):
    return _built(base).workspace(ODD_ENDPOINT=api.url)


def it(kind, *lines, name="a"):
    return "\n".join(
        [f'resource "odd_{kind}" "it" {{', f'name = "{name}"' if name else "", *lines, "}\n"]
    )


def serve_list(api, path):
    api.lists.add(path)


def refusal(space, configuration=None):
    """The one error of an apply."""
    if configuration:
        space.configure(configuration)
    (error,) = space.apply()
    return error
