"""A made-up API, in memory. Each collection has one habit of real APIs and is otherwise plain."""

import json
import re
import sys
import time
from dataclasses import dataclass, field
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlsplit

Object = dict[str, Any]
SERIAL = count(1001)
CATALOGUE = [{"id": f"entry-{n}", "name": f"Entry {n}"} for n in range(25)]
PAGE = 10


@dataclass
class Call:
    method: str
    query: dict[str, str]
    text: str
    parent: str = ""
    id: str = ""

    @property
    def body(self) -> Object:
        return dict(json.loads(self.text or "{}"))


@dataclass
class Answer:
    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    def __init__(
        self, status: int, code: str, message: str, headers: dict[str, str] | None = None
    ) -> None:
        self.answer = Answer(status, {"code": code, "message": message}, headers or {})


class Plain:
    """POST and GET on the collection; GET, PATCH, PUT and DELETE on an object."""

    def __init__(self) -> None:
        self.objects: dict[str, Object] = {}
        self.due: dict[str, float] = {}

    def handle(self, call: Call) -> Answer:
        on_object = {
            "GET": self.read,
            "PATCH": self.update,
            "PUT": self.replace,
            "DELETE": self.delete,
        }
        steps = on_object if call.id else {"GET": self.index, "POST": self.create}
        if call.method not in steps:
            raise Refusal(405, "unsupported", "There is no such operation.")
        return steps[call.method](call)

    def find(self, id: str) -> Object:
        if id not in self.objects:
            raise self.missing(id)
        return self.objects[id]

    def missing(self, id: str) -> Refusal:
        return Refusal(404, "not_found", f"Nothing has the id {id}.")

    def store(self, values: Object, id: str = "") -> Object:
        if not values.get("name"):
            raise Refusal(400, "invalid", "name is required.")
        id = id or f"obj-{next(SERIAL)}"
        self.objects[id] = {key: value for key, value in values.items() if value is not None} | {
            "id": id
        }
        return self.objects[id]

    def delay(self, id: str, seconds: float) -> None:
        self.due[id] = time.monotonic() + seconds

    def is_delayed(self, id: str) -> bool:
        return time.monotonic() < self.due.get(id, 0)

    def index(self, call: Call) -> Answer:
        return Answer(200, list(self.objects.values()))

    def create(self, call: Call) -> Answer:
        return Answer(201, self.store(call.body))

    def read(self, call: Call) -> Answer:
        return Answer(200, self.find(call.id))

    def update(self, call: Call) -> Answer:
        return Answer(200, self.store(self.find(call.id) | call.body, call.id))

    def replace(self, call: Call) -> Answer:
        return Answer(200, self.store(call.body, self.find(call.id)["id"]))

    def delete(self, call: Call) -> Answer:
        del self.objects[self.find(call.id)["id"]]
        return Answer(204)


def page_after(cursor: str | None) -> tuple[list[Object], str | None]:
    start = int((cursor or "c0").removeprefix("c"))
    return CATALOGUE[start : start + PAGE], (
        f"c{start + PAGE}" if start + PAGE < len(CATALOGUE) else None
    )


class NestedCursor(Plain):
    """The cursor of the next page is deep in the body."""

    def index(self, call: Call) -> Answer:
        items, cursor = page_after(call.query.get("cursor"))
        return Answer(200, {"data": items, "meta": {"page": {"next": cursor}}})


class StartAt(Plain):
    """Pages go by startAt and maxResults, and are never longer than ten."""

    def index(self, call: Call) -> Answer:
        start, size = int(call.query.get("startAt", 0)), min(
            int(call.query.get("maxResults", PAGE)), PAGE
        )
        values = CATALOGUE[start : start + size]
        return Answer(
            200, {"startAt": start, "maxResults": size, "total": len(CATALOGUE), "values": values}
        )


class Search(Plain):
    """The only list is a POST, with the cursor in its body."""

    def create(self, call: Call) -> Answer:
        items, cursor = page_after(call.body.get("cursor"))
        return Answer(200, {"results": items, "next_cursor": cursor})


class CommaFilter(Plain):
    """A filter takes its values with commas; of a repeated parameter only the last counts."""

    def index(self, call: Call) -> Answer:
        if "ids" not in call.query:
            raise Refusal(400, "invalid", "ids is required.")
        return Answer(
            200, [item for item in CATALOGUE if item["id"] in call.query["ids"].split(",")]
        )


class LateArrival(Plain):
    """A new object is 404 for its first second."""

    def create(self, call: Call) -> Answer:
        answer = super().create(call)
        self.delay(answer.body["id"], 1)
        return answer

    def find(self, id: str) -> Object:
        if self.is_delayed(id):
            raise self.missing(id)
        return super().find(id)


class StaleRead(Plain):
    """For a second after an update, a read has the old values."""

    def __init__(self) -> None:
        super().__init__()
        self.old: dict[str, Object] = {}

    def update(self, call: Call) -> Answer:
        self.old[call.id] = self.find(call.id)
        self.delay(call.id, 1)
        return super().update(call)

    def read(self, call: Call) -> Answer:
        return Answer(200, self.old[call.id]) if self.is_delayed(call.id) else super().read(call)


class Jobs(Plain):
    """A job runs for a second, and only then names what it made."""

    def read(self, call: Call) -> Answer:
        job = self.find(call.id)
        return Answer(
            200, {"id": call.id, "status": "running"} if self.is_delayed(call.id) else job
        )


class CreatedByJob(Plain):
    """A create answers 202 with nothing but the id of a job."""

    def create(self, call: Call) -> Answer:
        made, id = self.store(call.body), f"job-{next(SERIAL)}"
        JOBS.objects[id] = {"id": id, "status": "succeeded", "resource_id": made["id"]}
        JOBS.delay(id, 1)
        return Answer(202, {"job_id": id})


class Provisioned(Plain):
    """A new object is Creating for three seconds, and refuses updates meanwhile."""

    def create(self, call: Call) -> Answer:
        id = self.store(call.body)["id"]
        self.delay(id, 3)
        return Answer(201, self.find(id))

    def find(self, id: str) -> Object:
        return super().find(id) | {
            "provisioningState": "Creating" if self.is_delayed(id) else "Succeeded"
        }

    def update(self, call: Call) -> Answer:
        if self.is_delayed(call.id):
            raise Refusal(409, "not_provisioned", "The gateway is still being created.")
        return super().update(call)


class BusyParent(Plain):
    """Two creates in three are refused with 409, because the parent is busy."""

    attempts = 0

    def create(self, call: Call) -> Answer:
        CLUSTERS.find(call.parent)
        self.attempts += 1
        if self.attempts % 3:
            raise Refusal(
                409, "parent_busy", "The cluster is busy with another operation. Try again shortly."
            )
        return super().create(call)


class RateLimited(Plain):
    """Each write is answered 403 with Retry-After, until that time has passed."""

    def handle(self, call: Call) -> Answer:
        if call.method != "GET":
            if "write" not in self.due:
                self.delay("write", 0.9)
            if self.is_delayed("write"):
                raise Refusal(403, "rate_limited", "Too many writes.", {"Retry-After": "1"})
            del self.due["write"]
        return super().handle(call)


class MergedMap(Plain):
    """A PATCH merges labels, so only a null removes one."""

    def update(self, call: Call) -> Answer:
        old, sent = self.find(call.id), call.body.get("labels", {})
        labels = {} if sent is None else old.get("labels", {}) | sent
        kept = {key: value for key, value in labels.items() if value is not None}
        return Answer(200, self.store(old | call.body | {"labels": kept}, call.id))


class GoneIsForbidden(Plain):
    """What does not exist is 403, so only the list tells that it has gone."""

    def missing(self, id: str) -> Refusal:
        return Refusal(403, "forbidden", "You may not see this project.")


class GoneIsBadRequest(Plain):
    """What does not exist is 400, with "not found" in the message."""

    def missing(self, id: str) -> Refusal:
        return Refusal(400, "bad_request", f"Monitor {id} not found.")


class BareId(Plain):
    """A create answers with the id alone, as text."""

    def create(self, call: Call) -> Answer:
        return Answer(201, self.store(call.body)["id"], {"Content-Type": "text/plain"})


class WipedChildren(Plain):
    """A network starts with one subnet, and a PUT deletes the subnets that it leaves out."""

    def create(self, call: Call) -> Answer:
        return Answer(
            201, self.store({"subnets": [{"id": "default", "name": "mark-subnet"}]} | call.body)
        )


class Subnets(Plain):
    """The children of WipedChildren, which live in their parent."""

    def handle(self, call: Call) -> Answer:
        network = NETWORKS.find(call.parent)
        self.objects = {
            subnet.get("id", subnet["name"]): subnet for subnet in network.get("subnets", [])
        }
        answer = super().handle(call)
        network["subnets"] = list(self.objects.values())
        return answer


class WipedUnlisted(Plain):
    """An object has a field that the spec lacks, and loses it to a PUT that leaves it out."""

    def create(self, call: Call) -> Answer:
        return Answer(201, self.store({"layout": "mark-layout"} | call.body))


class Membership(Plain):
    """A member is added by PUT and removed by DELETE, and shows only in the list."""

    def handle(self, call: Call) -> Answer:
        members = self.objects.setdefault(GROUPS.find(call.parent)["id"], {})
        if call.method == "GET" and not call.id:
            return Answer(200, list(members.values()))
        if call.method == "PUT":
            members[call.id] = USERS.find(call.id)
        elif call.method != "DELETE":
            raise Refusal(405, "unsupported", "There is no such operation.")
        elif not members.pop(call.id, None):
            raise self.missing(call.id)
        return Answer(204)


class InUtc(Plain):
    """A time comes back in UTC, whatever offset it was sent with."""

    def store(self, values: Object, id: str = "") -> Object:
        start = datetime.fromisoformat(values["starts_at"].replace("Z", "+00:00")).astimezone(UTC)
        return super().store(values | {"starts_at": f"{start:%Y-%m-%dT%H:%M:%SZ}"}, id)


class Masked(Plain):
    """A PATCH changes just the fields that updateMask names, and clears those that the body
    lacks."""

    def update(self, call: Call) -> Answer:
        names = call.query.get("updateMask", "").split(",")
        if not set(names) <= {"name", "description", "retentionDays"}:
            raise Refusal(400, "invalid", "updateMask must name the fields to change.")
        return Answer(
            200,
            self.store(self.find(call.id) | {name: call.body.get(name) for name in names}, call.id),
        )


class FailsWith200(Plain):
    """Every other update changes nothing, and says so only in the body of a 200."""

    attempts = 0

    def handle(self, call: Call) -> Answer:
        self.attempts += call.method == "PATCH"
        if call.method == "PATCH" and self.attempts % 2:
            return Answer(200, {"ok": False, "error": "temporarily_unavailable"})
        body = super().handle(call).body
        key = "channels" if isinstance(body, list) else "channel"
        return Answer(200, {"ok": True} if body is None else {"ok": True, key: body})


class UntypedResult(Plain):
    """Every answer is inside `result`, of which the spec says nothing."""

    def handle(self, call: Call) -> Answer:
        return Answer(200, {"success": True, "result": super().handle(call).body})


class NoBody(Plain):
    """A GET or a DELETE with a body is refused, even with an empty object."""

    def handle(self, call: Call) -> Answer:
        if call.text and call.method in ("GET", "DELETE"):
            raise Refusal(400, "unexpected_body", f"A {call.method} cannot have a body.")
        return super().handle(call)


class BracketForm(Plain):
    """The body is a form, in which a list must be written as events[0] or events[]."""

    def handle(self, call: Call) -> Answer:
        pairs = parse_qsl(call.text, keep_blank_values=True)
        values: Object = {key: value for key, value in pairs if "[" not in key}
        if values.get("events"):
            raise Refusal(400, "invalid", "events must be an array, as in events[0]=created.")
        events = [value for key, value in pairs if re.fullmatch(r"events\[\d*\]", key)]
        if events or "events" in values:
            values["events"] = events
        call.text = json.dumps(values)
        return super().handle(call)


class Ordered(Plain):
    """The order of a list of unique items decides which is used first."""

    def store(self, values: Object, id: str = "") -> Object:
        return super().store(values | {"primary": next(iter(values["upstreams"]), None)}, id)


class Stopped(Plain):
    """A machine that is switched off is TERMINATED, and can be started again."""

    def store(self, values: Object, id: str = "") -> Object:
        powered = values.get("powered") is not False
        return super().store(
            values | {"powered": powered, "status": "RUNNING" if powered else "TERMINATED"}, id
        )


class SiblingId(Plain):
    """Bodies are inside `rule`, and an update needs the id beside that."""

    def handle(self, call: Call) -> Answer:
        if call.method == "PUT" and call.body.get("rule_id") != call.id:
            raise Refusal(400, "invalid", "rule_id must be the id in the path.")
        call.text = json.dumps(call.body.get("rule", {}))
        answer = super().handle(call)
        key = "rules" if isinstance(answer.body, list) else "rule"
        return Answer(answer.status, None if answer.body is None else {key: answer.body})


CLUSTERS, GROUPS, USERS, JOBS, NETWORKS = Plain(), Plain(), Plain(), Jobs(), WipedChildren()
# A child comes before its parent, since the first match wins.
COLLECTIONS = {
    "events": NestedCursor(),
    "boards": StartAt(),
    "tickets/search": Search(),
    "images": CommaFilter(),
    "accounts": LateArrival(),
    "profiles": StaleRead(),
    "jobs": JOBS,
    "databases": CreatedByJob(),
    "gateways": Provisioned(),
    "clusters/{parent}/pools": BusyParent(),
    "clusters": CLUSTERS,
    "repositories": RateLimited(),
    "buckets": MergedMap(),
    "projects": GoneIsForbidden(),
    "monitors": GoneIsBadRequest(),
    "notes": BareId(),
    "networks/{parent}/subnets": Subnets(),
    "networks": NETWORKS,
    "dashboards": WipedUnlisted(),
    "groups/{parent}/members": Membership(),
    "groups": GROUPS,
    "users": USERS,
    "windows": InUtc(),
    "topics": Masked(),
    "channels": FailsWith200(),
    "zones": UntypedResult(),
    "folders": NoBody(),
    "webhooks": BracketForm(),
    "resolvers": Ordered(),
    "machines": Stopped(),
    "rules": SiblingId(),
}


def route(method: str, target: str, text: str) -> Answer:
    url = urlsplit(target)
    if url.path == "/health":
        return Answer(200, {})
    for path, collection in COLLECTIONS.items():
        if found := re.fullmatch(
            f"/v1/{path.format(parent='(?P<parent>[^/]+)')}(/(?P<id>[^/]+))?", url.path
        ):
            try:
                return collection.handle(
                    Call(method, dict(parse_qsl(url.query)), text, **found.groupdict(""))
                )
            except Refusal as refusal:
                return refusal.answer
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                return Refusal(400, "malformed", f"The request is malformed: {error!r}").answer
    return Refusal(404, "no_route", "There is no such path.").answer


class Handler(BaseHTTPRequestHandler):
    def respond(self) -> None:
        answer = route(
            self.command,
            self.path,
            self.rfile.read(int(self.headers.get("Content-Length", 0))).decode(),
        )
        text = (
            ""
            if answer.body is None
            else answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
        )
        self.send_response(answer.status)
        for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
