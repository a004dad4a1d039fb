#!/usr/bin/env python3
"""The Acme Network API of spec.yaml, in memory. Run it with `python server.py [PORT]`.

Like most real servers, it departs from its spec:

- A router needs a name, a location, a package and `account.accountNumber`. The spec requires none.
- The server sets `location.metroName`, `location.region` and `account.accountName` itself.
- It adds a label of its own to a router's `labels`.
- It sorts a connection's `vlans`, and never returns its `legacyCircuitId`.
- A read of a deleted connection gives 400, not 404.
- An access token's `count` defaults to 5, not 1, and a create needs no `uuid`.
"""

import json
import secrets
import sys
from copy import deepcopy
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

TOKEN = "sandbox"
METROS = {"AM": ("Amsterdam", "EMEA"), "SV": ("Silicon Valley", "AMER")}
ACCOUNTS = {4100: "Research", 4200: "Production"}


class Refusal(Exception):
    """Its arguments are a status and a message."""


def need(body, *paths):
    for path in paths:
        value = body
        for key in path.split("."):
            value = value.get(key) if isinstance(value, dict) else None
        if value in (None, ""):
            raise Refusal(400, f"{path} is required")


def only(body, *keys):
    return {key: body[key] for key in keys if body.get(key) is not None}


def router(body):
    need(body, "name", "location.metroCode", "package.code", "account.accountNumber")
    code, number = body["location"]["metroCode"], body["account"]["accountNumber"]
    if code not in METROS:
        raise Refusal(400, f"metroCode must be one of {', '.join(METROS)}")
    if number not in ACCOUNTS:
        raise Refusal(400, "accountNumber is not an account of yours")
    return only(body, "name", "package", "notifications") | {
        "location": {"metroCode": code, "metroName": METROS[code][0], "region": METROS[code][1]},
        "account": {"accountNumber": number, "accountName": ACCOUNTS[number]},
        "labels": (body.get("labels") or {}) | {"acme/metro": code},
        "state": "ACTIVE",
        "asn": 64512,
    }


def protocol(body):
    need(body, "type", "peerAsn" if body.get("type") == "BGP" else "nextHop")
    return {"enabled": True} | only(body, "type", "enabled", "peerAsn", "nextHop")


def connection(body):
    need(body, "name", "bandwidth", "router.uuid")
    kept = only(body, "name", "bandwidth", "router", "mtu", "vlans", "filter", "metadata")
    ordered = {"vlans": sorted(kept["vlans"])} if "vlans" in kept else {}
    return {"mtu": 1500, "state": "ACTIVE"} | kept | ordered


def access_token(body):
    need(body, "purpose")
    return {"count": 5, "secret": secrets.token_hex(16)} | only(body, "purpose", "count")


def json_patched(held, steps):
    for step in steps:
        *above, key = (
            part.replace("~1", "/").replace("~0", "~") for part in step["path"].split("/")[1:]
        )
        if [*above, key][0] not in ("name", "package", "notifications", "labels"):
            raise Refusal(400, f"{step['path']} cannot be changed")
        holder = held
        for name in above:
            holder = holder.setdefault(name, {})
        holder[key] = step.get("value")
        if step["op"] == "remove":
            del holder[key]
    return held


def merge_patched(held, patch):
    if not isinstance(patch, dict):
        return patch
    held = held if isinstance(held, dict) else {}
    merged = held | {key: merge_patched(held.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


BUILDERS = {
    "routers": router,
    "routingProtocols": protocol,
    "connections": connection,
    "accessTokens": access_token,
}


class Api:
    def __init__(self):
        self.objects = {}
        """Each by its path."""

    def answer(self, method, path, query, body):
        """A status and a body."""
        parts = path.split("/")[1:]
        kind = parts[-1] if len(parts) % 2 else parts[-2]
        if kind not in BUILDERS:
            raise Refusal(404, "no route")
        if path == "/routers" and method == "GET":
            return 200, self.page(int(query.get("offset", 0)), int(query.get("limit", 20)))
        if path == "/routers/search":
            return 200, self.page(0, len(self.objects))["data"]
        if len(parts) % 2 and method == "POST":
            if len(parts) > 1:
                self.held(path.rpartition("/")[0])
            uuid = str(uuid4())
            return 201, self.store(f"{path}/{uuid}", kind, body, {"uuid": uuid})
        held = self.held(path)
        if method == "DELETE":
            self.objects = {p: o for p, o in self.objects.items() if not p.startswith(path)}
            return 204, None
        if method == "PATCH":
            body = (json_patched if kind == "routers" else merge_patched)(deepcopy(held), body)
        return 200, held if method == "GET" else self.store(path, kind, body, held)

    def page(self, offset, limit):
        found = [o for path, o in self.objects.items() if path.rpartition("/")[0] == "/routers"]
        pagination = {"offset": offset, "limit": limit, "total": len(found)}
        return {"pagination": pagination, "data": found[offset : offset + limit]}

    def held(self, path):
        if path in self.objects:
            return self.objects[path]
        if path.startswith("/connections/"):
            raise Refusal(400, f"No connection matches {path.rpartition('/')[2]}")
        raise Refusal(404, "Not found")

    def store(self, path, kind, body, before):
        now = datetime.now(UTC).isoformat()
        new = BUILDERS[kind](body) | {"uuid": before["uuid"]}
        if kind == "connections":
            new["router"] = self.held(f"/routers/{new['router']['uuid']}")
        if kind == "accessTokens":
            new["createdAt"] = now
        elif kind != "routingProtocols":
            new["changeLog"] = {"createdAt": now} | before.get("changeLog", {}) | {"updatedAt": now}
        self.objects[path] = new
        return new


class Handler(BaseHTTPRequestHandler):
    def respond(self):
        url = urlsplit(self.path)
        query = {name: values[0] for name, values in parse_qs(url.query).items()}
        headers = []
        try:
            sent = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
            if self.headers.get("Authorization") != f"Bearer {TOKEN}":
                raise Refusal(401, "The token is missing or wrong")
            path = url.path.removeprefix("/v2")
            status, body, *headers = self.server.api.answer(self.command, path, query, sent)
        except Refusal as refusal:
            status, body = refusal.args[0], {"message": refusal.args[1]}
        except (AttributeError, LookupError, TypeError, ValueError):
            status, body = 400, {"message": "The request is malformed"}
        text = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in dict(*headers, **{"Content-Type": "application/json"}).items():
            self.send_header(name, value)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond

    def log_message(self, *_):
        pass


def listening(port, api):
    server = ThreadingHTTPServer(("127.0.0.1", port), Handler)
    server.api = api
    return server


if __name__ == "__main__":
    with listening(int(sys.argv[1]) if sys.argv[1:] else 8080, Api()) as server:
        print(
            f"Serving http://127.0.0.1:{server.server_port}/v2. The token is {TOKEN}.", flush=True
        )
        server.serve_forever()
