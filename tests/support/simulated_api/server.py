"""A simulated API. It stores each object by the fields' roles, whatever the wire calls them."""

import threading
import time
from itertools import count
from uuid import uuid4

from probing import Refusal
from simulated_api.habits import KINDS, TIERS

INPUTS = (
    "name",
    "note",
    "size",
    "on",
    "tier",
    "labels",
    "tags",
    "secret",
    "zone",
    "owner_note",
    "kind",
)
FILLED_IN = {"tier": TIERS[0], "on": True}
HIDDEN_LABEL = "token"
SLOW_SECONDS = 1


class Server:
    def __init__(self, habits):
        self.habits, self.keys = habits, habits.keys
        self.objects, self.others = [], {}
        self._serials, self._lock = count(1), threading.Lock()

    @property
    def living(self):
        return [stored for stored in self.objects if not stored.get("is_deleted")]

    def answer(self, method, path, query, body):
        with self._lock:
            if path == "/version":
                return 200, {"version": "1"}
            steps = path.strip("/").split("/")
            if steps[0] != f"{self.habits.noun}s" and len(steps) <= 2:
                return self._other(method, path, body)
            parent = "/" + "/".join(steps[:2]) if self.habits.parent else ""
            if parent and parent not in self.others:
                raise Refusal(404, "No parent")
            key = steps[3 if parent else 1 :]
            if not key:
                return self._list(parent) if method == "GET" else self.create(parent, body)
            return self._on_object(method, parent, key[0], body)

    def _other(self, method, path, body):
        """Parents and what is referred to have no habits."""
        if path.count("/") == 1 and method == "GET":
            return 200, [other for at, other in self.others.items() if at.startswith(f"{path}/")]
        if path.count("/") == 1:
            new = body | {"id": f"o{next(self._serials)}"}
            self.others[f"{path}/{new['id']}"] = new
            return 201, new
        if path not in self.others:
            raise Refusal(404, "Not found")
        if method == "DELETE":
            if any(stored["parent"] == path for stored in self.living):
                raise Refusal(409, "It is not empty")
            del self.others[path]
            return 204, None
        self.others[path] |= body
        return 200, self.others[path]

    def _list(self, parent):
        shown = [self._shown(stored) for stored in self.living if stored["parent"] == parent]
        return 200, _wrapped(self.habits.list_envelope, shown)

    def create(self, parent, body):
        habits, body = self.habits, self._unwrapped(body)
        values = self._values(body)
        if habits.parent_switch and not self.others[parent].get(habits.parent_switch):
            raise Refusal(422, "The parent has not been set up")
        if (
            habits.reference
            and f"/{habits.reference}s/{body.get(habits.reference_key)}" not in self.others
        ):
            self._refuse(habits.reference_key, "does not exist")
        self._check(values)
        if any(other["name"] == values["name"] for other in self.living):
            raise Refusal(409, "That name is taken")
        serial = next(self._serials)
        stored = FILLED_IN | {role: value for role, value in values.items() if value is not None}
        stored |= {"parent": parent, "reference": body.get(habits.reference_key), "version": 1}
        stored |= {"id": serial if habits.has_number_id else f"x{serial}", "handle": str(uuid4())}
        stored["ready_at"] = time.monotonic() + SLOW_SECONDS * (habits.slow == "to start")
        self.objects.append(stored)
        if habits.create_answer == "location":
            return 201, None, {"Location": f"{parent}/{habits.noun}s/{self._address(stored)}"}
        if habits.create_answer == "only the id":
            return 201, {"created": self._address(stored)}
        return 201, None if habits.create_answer else _wrapped(habits.envelope, self._shown(stored))

    def _address(self, stored):
        return stored[self.habits.addressed_by if self.habits.addressed_by in stored else "id"]

    def _on_object(self, method, parent, key, body):
        habits = self.habits
        takes_handle = method == "GET" and habits.addressed_by == "id for writes"
        found = [
            stored
            for stored in (
                *self.living,
                *(self.objects if habits.gone in ("flag", "stage") else ()),
            )
            if stored["parent"] == parent
            and (key == str(self._address(stored)) or (takes_handle and key == stored["handle"]))
        ]
        if not found and method == "GET" and habits.gone == "null":
            return 200, None
        if not found or (found[0].get("is_deleted") and method != "GET"):
            is_unusual = method == "GET" and isinstance(habits.gone, int)
            raise Refusal(habits.gone if is_unusual else 404, habits.gone_words)
        stored = found[0]
        if method != "GET" and time.monotonic() < stored["ready_at"]:
            raise Refusal(400, "The object is not usable yet")
        if method == "DELETE":
            return self._delete(stored)
        if method != "GET":
            self._update(method, stored, self._unwrapped(body))
        return 200, _wrapped(habits.envelope, self._shown(stored))

    def _delete(self, stored):
        free_at = stored.setdefault("free_at", time.monotonic() + SLOW_SECONDS)
        if self.habits.slow == "to let go" and time.monotonic() < free_at:
            raise Refusal(400, "Something still holds the object")
        stored["is_deleted"] = True
        return 204, None

    def _update(self, method, stored, body):
        habits, values = self.habits, self._values(body)
        is_usual_method = (method == "PUT") == (habits.update == "replaces")
        if not is_usual_method:
            values = {role: values[role] for role in values if role == habits.other_method}
        else:
            self._check_update(stored, body, values)
            values = {
                role: values[role] for role in values if role not in (habits.other_method, "kind")
            }
            values = {role: values[role] for role in values if role != "zone" or not habits.zone}
            if habits.update != "merges":
                erased = [
                    r for r in ("note", "size", "labels", "tags", "owner_note") if r not in values
                ]
                for role in erased:
                    if role != habits.other_method:
                        stored.pop(role, None)
        for role, value in values.items():
            self._store(stored, role, value)
        stored["version"] += 1

    def _check_update(self, stored, body, values):
        habits = self.habits
        needs = {
            "id": (habits.id_key, stored["id"]),
            "name as noun": (habits.noun, values.get("name") or stored["name"]),
            "version": (self.keys["version"], stored["version"]),
        }
        if habits.update_needs in needs:
            key, wanted = needs[habits.update_needs]
            if body.get(key) not in (wanted, stored["name"] if key == habits.noun else wanted):
                self._refuse(key, "is missing or out of date")
        elif (
            habits.update_needs
            and habits.update_needs in stored
            and habits.update_needs not in values
        ):
            self._refuse(self.keys[habits.update_needs], "is required")
        is_changed = values.get("zone", stored.get("zone")) != stored.get("zone")
        if (habits.zone == "refused if sent" and "zone" in values) or (
            habits.zone == "refused if changed" and is_changed
        ):
            self._refuse(self.keys["zone"], "cannot be changed")

    def _store(self, stored, role, value):
        if role == "labels" and value:
            value = {key: member for key, member in value.items() if key != "managed-by"}
        if role == "labels" and self.habits.merges_labels and isinstance(value, dict):
            merged = stored.get(role, {}) | value
            stored[role] = {key: member for key, member in merged.items() if member is not None}
        elif value is None:
            if role == "size" or self.habits.clears_by != "empty":
                stored.pop(role, None)
                stored |= {role: FILLED_IN[role]} if role in FILLED_IN else {}
        elif value in ("", [], {}):
            if self.habits.clears_by != "null":
                stored.pop(role, None)
        elif role == "labels":
            stored[role] = {key: member for key, member in value.items() if member is not None}
        else:
            stored[role] = value

    def _check(self, values):
        need, kind = self.habits.hidden_need, values.get("kind")
        if not values.get("name"):
            self._refuse(self.keys["name"], "is required")
        if need == "listed in the refusal" and kind not in KINDS:
            self._refuse(self.keys["kind"], f"must be one of: {', '.join(KINDS)}")
        if need and (not kind or (need == "in an example" and kind not in KINDS)):
            self._refuse(self.keys["kind"], "is not valid")

    def _refuse(self, key, complaint):
        is_named = self.habits.names_fields or "cannot" in complaint
        raise Refusal(422, f"{key} {complaint}" if is_named else "E1042")

    def _unwrapped(self, body):
        for key in self.habits.request_envelope or ():
            if not isinstance(body.get(key), dict):
                raise Refusal(400, "The body is malformed")
            body = body[key]
        return body

    def _values(self, body):
        return {role: body[self.keys[role]] for role in INPUTS if self.keys[role] in body}

    def _shown(self, stored):
        habits = self.habits
        values = {role: stored[role] for role in INPUTS if role in stored and role != "secret"}
        if "secret" in stored and habits.secret == "masked":
            values["secret"] = "********"
        self._respell(values)
        shown = {}
        for role, value in values.items():
            key = (
                habits.spelt(f"current_{self.keys[role]}")
                if role == habits.renamed
                else self.keys[role]
            )
            is_grouped = habits.group and role in ("note", "size", "on", "labels", "tier")
            (shown.setdefault(habits.group, {}) if is_grouped else shown)[key] = value
        is_removed = stored.get("is_deleted") and habits.gone == "stage"
        stage = habits.stages[time.monotonic() >= stored["ready_at"]]
        shown |= {
            habits.id_key: stored["id"],
            self.keys["stage"]: "RETIRED" if is_removed else stage,
        }
        if habits.reference:
            shown[habits.reference_key] = stored["reference"]
        if habits.addressed_by in ("handle", "id for writes"):
            shown[habits.handle_key] = stored["handle"]
        if habits.update_needs == "version":
            shown[self.keys["version"]] = stored["version"]
        if habits.gone == "flag":
            shown["archived"] = bool(stored.get("is_deleted"))
        return shown

    def _respell(self, values):
        respells = self.habits.respells
        if respells == "sorts" and "tags" in values:
            values["tags"] = sorted(values["tags"])
        elif respells == "adds a label":
            values["labels"] = values.get("labels", {}) | {"managed-by": "server"}
        elif respells == "upper case" and "zone" in values:
            values["zone"] = values["zone"].upper()
        elif respells == "hides a label" and "labels" in values:
            values["labels"] = {k: v for k, v in values["labels"].items() if k != HIDDEN_LABEL}


def _wrapped(envelope, body):
    for key in reversed(envelope or ()):
        body = {key: body}
    return body
