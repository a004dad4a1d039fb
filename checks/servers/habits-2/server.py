"""A made-up API, in memory. Each collection has one habit of real APIs and is otherwise plain."""

import json
import re
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any
from urllib.parse import urlsplit

Object = dict[str, Any]
SERIAL = count(1001)
NULL = object()  # A body that is the JSON value null.


@dataclass
class Call:
    method: str
    headers: Mapping[str, str]
    text: str
    id: str = ""
    action: str = ""

    @property
    def body(self) -> Object:
        return dict(json.loads(self.text or "{}"))


@dataclass
class Answer:
    status: int
    body: Any = None
    headers: dict[str, str] = field(default_factory=dict)


class Refusal(Exception):
    def __init__(self, status: int, code: str, message: str) -> None:
        self.answer = Answer(status, {"code": code, "message": message})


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
        steps = (
            {"POST": self.act}
            if call.action
            else on_object if call.id else {"GET": self.index, "POST": self.create}
        )
        if call.method not in steps:
            raise Refusal(405, "unsupported", "There is no such operation.")
        return steps[call.method](call)

    def find(self, id: str) -> Object:
        if id not in self.objects:
            raise Refusal(404, "not_found", f"Nothing has the id {id}.")
        return self.objects[id]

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
        self.find(call.id)
        return Answer(200, self.store(call.body, call.id))

    def delete(self, call: Call) -> Answer:
        self.find(call.id)
        del self.objects[call.id]
        return Answer(204)

    def act(self, call: Call) -> Answer:
        raise Refusal(404, "no_route", "There is no such path.")


class VersionInBody(Plain):
    """A PUT must quote the object's current version, which every write raises."""

    def create(self, call: Call) -> Answer:
        return Answer(201, self.store(call.body | {"version": 1}))

    def replace(self, call: Call) -> Answer:
        version = self.find(call.id)["version"]
        if call.body.get("version") != version:
            raise Refusal(409, "version_mismatch", "version must be the device's current version.")
        return Answer(200, self.store(call.body | {"version": version + 1}, call.id))


class VersionInHeader(Plain):
    """A PUT must quote the object's current version in a header of the API's own."""

    def create(self, call: Call) -> Answer:
        return Answer(201, self.store(call.body | {"version": 1}))

    def replace(self, call: Call) -> Answer:
        version = self.find(call.id)["version"]
        if call.headers.get("X-Acme-Version") != str(version):
            raise Refusal(
                409, "version_mismatch", "X-Acme-Version must be the role's current version."
            )
        return Answer(200, self.store(call.body | {"version": version + 1}, call.id))


class DeleteIfMatch(Plain):
    """A DELETE must carry the ETag of the last read."""

    def tag(self, id: str) -> str:
        return f'"{hash(json.dumps(self.find(id))) % 10**8}"'

    def read(self, call: Call) -> Answer:
        return Answer(200, self.find(call.id), {"ETag": self.tag(call.id)})

    def delete(self, call: Call) -> Answer:
        tag, sent = self.tag(call.id), call.headers.get("If-Match")
        if sent not in (tag, "*"):
            raise Refusal(
                412 if sent else 428, "precondition", "If-Match must be the current ETag."
            )
        return super().delete(call)


class DisableFirst(Plain):
    """An object is enabled unless told otherwise, and only a disabled one can be deleted."""

    def store(self, values: Object, id: str = "") -> Object:
        return super().store(values | {"enabled": values.get("enabled") is not False}, id)

    def delete(self, call: Call) -> Answer:
        if self.find(call.id)["enabled"]:
            raise Refusal(
                400,
                "still_enabled",
                "An enabled application cannot be deleted. Set enabled to false first.",
            )
        return super().delete(call)


class NewIdOnUpdate(Plain):
    """An update stores the object under a new id, and the old id is 404."""

    def replace(self, call: Call) -> Answer:
        self.find(call.id)
        made = self.store(call.body)
        del self.objects[call.id]
        return Answer(200, made)


class RenamedSlug(Plain):
    """An object is addressed by its slug, which an update can change."""

    def keep(self, values: Object) -> Object:
        slug = values["slug"]
        if slug in self.objects:
            raise Refusal(409, "exists", "That slug is taken.")
        self.objects[slug] = {key: value for key, value in values.items() if value is not None}
        return self.objects[slug]

    def create(self, call: Call) -> Answer:
        if not (call.body.get("slug") and call.body.get("name")):
            raise Refusal(400, "invalid", "name and slug are required.")
        return Answer(201, self.keep(call.body))

    def update(self, call: Call) -> Answer:
        values = self.find(call.id) | call.body
        if not values["slug"] or (values["slug"] != call.id and values["slug"] in self.objects):
            raise Refusal(409, "exists", "That slug is empty or taken.")
        del self.objects[call.id]
        return Answer(200, self.keep(values))


class GoneIsNull(Plain):
    """What does not exist is 200, with the body null."""

    def read(self, call: Call) -> Answer:
        return Answer(200, self.objects.get(call.id, NULL))


class SoftDeleted(Plain):
    """A deleted object leaves the list, but can still be read, with `deleted` true."""

    def create(self, call: Call) -> Answer:
        return Answer(201, self.store(call.body | {"deleted": False}))

    def index(self, call: Call) -> Answer:
        return Answer(200, [one for one in self.objects.values() if not one["deleted"]])

    def live(self, id: str) -> Object:
        if self.find(id)["deleted"]:
            raise Refusal(406, "already_deleted", "The label has been deleted.")
        return self.find(id)

    def update(self, call: Call) -> Answer:
        return Answer(200, self.store(self.live(call.id) | call.body | {"deleted": False}, call.id))

    def delete(self, call: Call) -> Answer:
        self.live(call.id)["deleted"] = True
        return Answer(204)


class CreateIgnores(Plain):
    """A create takes `enabled` and ignores it. An update obeys it."""

    def create(self, call: Call) -> Answer:
        return Answer(201, self.store(call.body | {"enabled": True}))


class SwitchedByAction(Plain):
    """An object starts inactive, and only POST activate and POST deactivate change that."""

    def store(self, values: Object, id: str = "") -> Object:
        return super().store(values | {"active": self.objects.get(id, {}).get("active", False)}, id)

    def act(self, call: Call) -> Answer:
        if call.action not in ("activate", "deactivate"):
            return super().act(call)
        self.find(call.id)["active"] = call.action == "activate"
        return self.read(call)


class InUseForAWhile(Plain):
    """For three seconds from its first DELETE, an object is held by something that is going
    away."""

    def delete(self, call: Call) -> Answer:
        self.find(call.id)
        if call.id not in self.due:
            self.delay(call.id, 3)
        if self.is_delayed(call.id):
            raise Refusal(
                400, "in_use", "The network is still attached to a balancer that is being deleted."
            )
        return super().delete(call)


class ArrayOfOne(Plain):
    """A read by id answers with an array that holds the one object."""

    def read(self, call: Call) -> Answer:
        return Answer(200, [self.find(call.id)])


class CreateAnswersWithAll(Plain):
    """A create answers with the whole collection, in the order of the names."""

    def create(self, call: Call) -> Answer:
        self.store(call.body)
        return Answer(200, sorted(self.objects.values(), key=lambda one: one["name"]))


class AddAndRemove(Plain):
    """A create takes a list whole. An update takes only what to add to it and what to remove."""

    def update(self, call: Call) -> Answer:
        old, sent = self.find(call.id), call.body
        if "backends" in sent:
            raise Refusal(
                400,
                "invalid",
                "An update takes add_backends and remove_backends, and not backends.",
            )
        added, removed = (
            sent.pop("add_backends", None) or [],
            sent.pop("remove_backends", None) or [],
        )
        backends = [
            one for one in dict.fromkeys(old.get("backends", []) + added) if one not in removed
        ]
        return Answer(200, self.store(old | sent | {"backends": backends}, call.id))


class HugeId(Plain):
    """Ids are odd integers above 2**53, which a float cannot hold."""

    def store(self, values: Object, id: str = "") -> Object:
        stored = super().store(values, id or str(2**60 + 2 * next(SERIAL) + 1))
        stored["id"] = int(stored["id"])
        return stored


class TimesOutYetCreates(Plain):
    """A large create is answered 504 by the gateway, and happens anyway. Names are unique."""

    def __init__(self) -> None:
        super().__init__()
        self.keys: dict[str, Object] = {}

    def create(self, call: Call) -> Answer:
        key = call.headers.get("Idempotency-Key", "")
        if key in self.keys:
            return Answer(201, self.keys[key])
        if any(one["name"] == call.body.get("name") for one in self.objects.values()):
            raise Refusal(409, "exists", "That name is taken.")
        made = self.store(call.body)
        if key:
            self.keys[key] = made
        if made.get("size", 0) > 40000:
            raise Refusal(504, "gateway_timeout", "The upstream server did not answer in time.")
        return Answer(201, made)


class Tokens(Plain):
    """A token lasts four seconds, and says so."""

    def create(self, call: Call) -> Answer:
        token = f"token-{next(SERIAL)}"
        self.delay(token, 4)
        return Answer(200, {"access_token": token, "token_type": "Bearer", "expires_in": 4})


class OutlastsToken(Plain):
    """A new object is PROVISIONING for longer than a token lasts. Direct calls have a token
    that never ends."""

    def handle(self, call: Call) -> Answer:
        token = call.headers.get("Authorization", "").removeprefix("Bearer ")
        if token != "direct" and not TOKENS.is_delayed(token):
            raise Refusal(401, "invalid_token", "The access token has expired.")
        return super().handle(call)

    def create(self, call: Call) -> Answer:
        id = self.store(call.body)["id"]
        self.delay(id, 5)
        return Answer(201, self.find(id))

    def find(self, id: str) -> Object:
        return super().find(id) | {"status": "PROVISIONING" if self.is_delayed(id) else "READY"}


class CountsCharacters(Plain):
    """A description has at most twenty characters, however many bytes they take."""

    def store(self, values: Object, id: str = "") -> Object:
        if len(values.get("description") or "") > 20:
            raise Refusal(400, "invalid", "description is too long.")
        return super().store(values, id)


class RefusesFixedField(Plain):
    """A PUT is refused if it has `region`, even unchanged. Only the create takes that."""

    def replace(self, call: Call) -> Answer:
        if "region" in call.body:
            raise Refusal(400, "invalid", "region is not allowed in an update.")
        return Answer(
            200, self.store(call.body | {"region": self.find(call.id).get("region")}, call.id)
        )


TOKENS = Tokens()
COLLECTIONS = {
    "devices": VersionInBody(),
    "roles": VersionInHeader(),
    "holds": DeleteIfMatch(),
    "applications": DisableFirst(),
    "rates": NewIdOnUpdate(),
    "projects": RenamedSlug(),
    "connections": GoneIsNull(),
    "labels": SoftDeleted(),
    "integrations": CreateIgnores(),
    "conditions": SwitchedByAction(),
    "networks": InUseForAWhile(),
    "contacts": ArrayOfOne(),
    "redirects": CreateAnswersWithAll(),
    "balancers": AddAndRemove(),
    "checks": HugeId(),
    "volumes": TimesOutYetCreates(),
    "oauth/token": TOKENS,
    "warehouses": OutlastsToken(),
    "trusts": Plain(),  # Its habit is Plain's own: a PATCH replaces a nested object whole.
    "prompts": CountsCharacters(),
    "queues": RefusesFixedField(),
}


def route(method: str, target: str, headers: Mapping[str, str], text: str) -> Answer:
    url = urlsplit(target)
    if url.path == "/health":
        return Answer(200, {})
    for path, collection in COLLECTIONS.items():
        if found := re.fullmatch(f"/v1/{path}(/(?P<id>[^/]+)(/(?P<action>[^/]+))?)?", url.path):
            try:
                return collection.handle(Call(method, headers, text, **found.groupdict("")))
            except Refusal as refusal:
                return refusal.answer
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                return Refusal(400, "malformed", f"The request is malformed: {error!r}").answer
    return Refusal(404, "no_route", "There is no such path.").answer


class Handler(BaseHTTPRequestHandler):
    def respond(self) -> None:
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        answer = route(self.command, self.path, self.headers, sent)
        text = (
            ""
            if answer.body is None
            else "null" if answer.body is NULL else json.dumps(answer.body, ensure_ascii=False)
        )
        self.send_response(answer.status)
        for name, value in ({"Content-Type": "application/json"} | answer.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(text.encode())

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = respond


if __name__ == "__main__":
    ThreadingHTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
