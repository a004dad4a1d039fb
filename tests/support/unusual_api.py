"""An API whose resources each change, end or are addressed in an unusual way, and its spec."""

import re
from itertools import count

from mock_api import MockApi
from small_specs import INTEGER, STRING, array, obj, op, openapi

ID = STRING | {"readOnly": True}
NAMES = array(STRING)
DONE = op(status="204")
MISSING = (404, {"message": "no such thing"})


def _plain(plural, sent=None, shown=None, without=""):
    """The usual calls. The update takes the name alone."""
    made = obj("name", required=["name"], **(sent or {}))
    read = obj("name", id=ID, **(sent or {}) | (shown or {}))
    calls = {
        f"POST /{plural}": op(made, read, "201"),
        f"GET /{plural}": op(gives=array(read)),
        f"GET /{plural}/{{id}}": op(gives=read),
        f"PATCH /{plural}/{{id}}": op(obj("name"), read),
        f"DELETE /{plural}/{{id}}": DONE,
    }
    return {key: call for key, call in calls.items() if key.split()[0] != without}


def _enum(*values):
    return STRING | {"enum": list(values), "readOnly": True}


_NOTE, _BY_ID = obj("title", "text", id=ID), obj("id", required=["id"])
_TAG = obj("tagKey", "colour", required=["tagKey"])
_OWNER = obj("name", "phone", id=STRING, required=["id"])
_WALL = obj("label", id=ID, rules=array(obj("name", port=INTEGER, required=["name", "port"])))
_CHANGE = STRING | {"enum": ["UPSERT", "DELETE"]}
_ENTRY = obj("name", "type", "text", change=_CHANGE, required=["name", "type", "change"])
_ZONE = obj("name", id=ID, entries=array(_ENTRY))
SPEC = openapi(
    {
        **_plain("teams", {"userIds": NAMES}),
        "POST /teams/{id}/users": op(obj("user", required=["user"]), status="204"),
        "DELETE /teams/{id}/users/{user}": DONE,
        **_plain("apps", shown={"status": _enum("ACTIVE", "INACTIVE")}),
        "POST /apps/{id}/lifecycle/activate": DONE,
        "POST /apps/{id}/lifecycle/deactivate": DONE,
        **_plain("hosts"),
        "DELETE /hosts/{id}": DONE | {"description": "A host must be stopped first."},
        "POST /hosts/{id}/stop": DONE,
        **_plain("leases", shown={"state": _enum("OPEN", "TERMINATED")}, without="DELETE"),
        "POST /leases/{id}:terminate": DONE,
        **_plain("owners", {"phone": STRING}, without="PATCH"),
        "PUT /owners": op(obj(owners=array(_OWNER)), status="204", summary="Update owners"),
        "PUT /tags": op(obj(items=array(_TAG)), array(_TAG), summary="Add tags"),
        "GET /tags": op(gives=array(_TAG)),
        "GET /tags/{tagKey}": op(gives=obj(results=array(_TAG))),
        "PATCH /tags/{tagKey}": op(obj("colour"), _TAG),
        "DELETE /tags/{tagKey}": DONE,
        "POST /notes.create": op(obj("title", "text", required=["title"]), _NOTE),
        "POST /notes.info": op(_BY_ID, _NOTE),
        "POST /notes.list": op(obj(), array(_NOTE)),
        "POST /notes.update": op(obj("id", "title", "text", required=["id"]), _NOTE),
        "POST /notes.delete": op(_BY_ID, status="204"),
        "GET /walls": op(gives=array(_WALL)),
        "GET /walls/{id}": op(gives=_WALL),
        "PUT /walls/{id}": op(_WALL, _WALL),
        "GET /zones": op(gives=array(_ZONE)),
        "GET /zones/{id}": op(gives=_ZONE),
        "PATCH /zones/{id}": op(obj(entries=array(_ENTRY)), status="204"),
    }
)
_PATCH = {"method": "PATCH", "path": "/zones/{id}"}
CONFIG = {
    "provider": {"name": "acme"},
    "resources": {
        **{name: {} for name in ("team", "app", "host", "lease", "owner", "tag", "note")},
        "rule": {"create": {"method": "PUT", "path": "/walls/{id}"}, "array_at": "rules"},
        "entry": {"create": _PATCH, "array_at": "entries", "match_by": ["name", "type"]},
    },
}


class UnusualApi(MockApi):
    """It starts with a neighbour beside each resource that could reach one."""

    def __init__(self):
        super().__init__()
        self._serial = count(100)
        self.lists = {
            f"/{name}" for name in ["teams", "apps", "hosts", "leases", "owners", "tags", "notes"]
        }
        self.lists |= {"/walls", "/zones"}
        self.objects = {
            "/owners/0": {"id": "0", "name": "theirs", "phone": "0"},
            "/tags/theirs": {"tagKey": "theirs"},
            "/walls/w": {"id": "w", "label": "edge", "rules": [{"name": "theirs", "port": 1}]},
            "/zones/z": {"id": "z", "entries": [{"name": "www", "type": "TXT", "text": "theirs"}]},
        }

    def usual(self, request):
        call, body = f"{request.method} {request.path}", request.body
        at = re.match(r"/\w+(/[^/:]+)?", request.path)[0]
        held, last = self.objects.get(at), re.split("[/:.]", request.path)[-1]
        if call.startswith("POST /notes."):
            return self._note(last, body)
        if call in ("PUT /owners", "PUT /tags"):
            return self._put_all(request.path, body)
        if held is None:
            first = {"POST /apps": {"status": "ACTIVE"}, "POST /leases": {"state": "OPEN"}}
            request.body = body and body | first.get(call, {})
            return super().usual(request)
        if request.path != at:
            return self._act(held, request.method, last, body)
        if call.startswith("DELETE") and held.get("status") == "ACTIVE":
            return 409, {"message": "Deactivate the app, and then delete it."}
        if call.startswith("DELETE /hosts") and not held.get("stopped"):
            return 400, {"message": "It is running."}
        if call.startswith("GET /tags/"):
            return 200, {"results": [held]}
        if call.startswith("PATCH /zones/"):
            return self._change_entries(held, body["entries"])
        return super().usual(request)

    def _act(self, held, method, last, body):
        changes = {
            "activate": {"status": "ACTIVE"},
            "deactivate": {"status": "INACTIVE"},
            "stop": {"stopped": True},
            "terminate": {"state": "TERMINATED"},
        }.get(last)
        if changes and changes.items() <= held.items():
            return 400, {"message": "That has been done already."}
        if changes:
            held |= changes
        elif method == "DELETE":
            held["userIds"].remove(last)
        else:
            held["userIds"] = sorted([*held.get("userIds", []), body["user"]])
        return 204, None

    def _put_all(self, path, body):
        if path == "/tags":
            self.objects |= {f"/tags/{tag['tagKey']}": tag for tag in body["items"]}
            return 200, body["items"]
        self.objects = {at: held for at, held in self.objects.items() if "/owners/" not in at}
        self.objects |= {f"/owners/{owner['id']}": owner for owner in body["owners"]}
        return 204, None

    def _note(self, verb, body):
        if verb == "list":
            return 200, [held for at, held in self.objects.items() if at.startswith("/notes/")]
        if verb == "create":
            body |= {"id": str(next(self._serial))}
            self.objects[f"/notes/{body['id']}"] = {}
        at = f"/notes/{body['id']}"
        if at not in self.objects:
            return MISSING
        self.objects[at] |= body
        return 200, self.objects.pop(at) if verb == "delete" else self.objects[at]

    def _change_entries(self, zone, entries):
        for entry in entries:
            change, key = entry.pop("change"), (entry["name"], entry["type"])
            zone["entries"] = [e for e in zone["entries"] if (e["name"], e["type"]) != key]
            zone["entries"] += [entry] if change == "UPSERT" else []
        return 204, None
