"""A spec and a config with actions and ephemeral resources."""

from small_specs import INTEGER, STRING, array, crud, obj, op, openapi

PASSWORD = STRING | {"format": "password"}
SERVER = obj("name", id=STRING | {"readOnly": True}, required=["name"])
KEY = obj("name", id=STRING | {"readOnly": True}, required=["name"])
NEW_KEY = obj("id", "name", secret=PASSWORD)
RESTART = obj(
    "reason",
    delay=INTEGER | {"minimum": 0, "default": 5},
    login=obj("user", password=PASSWORD),
    hard={"type": "boolean"},
    zones=array(STRING),
)
JOB = obj("id", status=STRING | {"enum": ["running", "done", "failed"]}, error=STRING)
SPEC = openapi(
    crud("/servers", SERVER)
    | {
        "POST /servers/{id}/restart": op(RESTART, obj("job_id"), "202"),
        "POST /servers/{id}:drain": op(array(STRING), status="204"),
        "POST /servers/search": op(obj("name"), array(SERVER)),
        "GET /jobs/{job_id}": op(gives=JOB),
        "POST /keys": op(KEY, NEW_KEY, "201"),
        "GET /keys": op(gives=array(KEY)),
        "GET /keys/{id}": op(gives=KEY),
        "DELETE /keys/{id}": op(status="204"),
        "POST /sessions": op(obj("role"), obj(token=PASSWORD)),
        "GET /servers/{id}/password": op(gives=obj(password=PASSWORD)),
    }
)
CONFIG = {
    "provider": {"name": "demo"},
    "resources": {"server": {}},
    "actions": {
        "server_restart": {"constraints": [{"conflicts": ["hard", "zones"]}]},
        "drain": {"invoke": {"path": "/servers/{id}:drain", "method": "POST"}},
    },
    "ephemeral_resources": {
        "key": {},
        "session": {"open": {"path": "/sessions", "method": "POST"}, "close": None},
        "password": {"open": {"path": "/servers/{id}/password", "method": "GET"}},
    },
}
