"""What one simulated API does. Each habit is an independent choice, and has several spellings."""

import re
from random import Random

SPELLINGS = {
    "name": ("name", "title", "label", "display_name"),
    "note": ("description", "note", "comment", "purpose"),
    "size": ("size", "seats", "max_items", "weight"),
    "on": ("enabled", "visible", "notify", "is_shared"),
    "tier": ("tier", "plan", "mode", "flavour"),
    "labels": ("labels", "annotations", "extra", "options"),
    "tags": ("keywords", "topics", "scopes", "flags"),
    "secret": ("password", "api_key", "client_secret"),
    "zone": ("zone", "region", "storage_class"),
    "owner_note": ("motto", "footer", "greeting"),
    "kind": ("driver", "engine", "category"),
    "stage": ("status", "phase", "state"),
    "version": ("version", "revision", "lock_version"),
}
TIERS = ("basic", "plus", "ultra")
KINDS = ("alpha", "bravo")


class Habits:
    """`None` is the ordinary way. Most habits are ordinary in most APIs."""

    def __init__(self, seed):
        self.seed, self._random = seed, Random(seed)
        pick, maybe = self._random.choice, self._maybe
        self.noun = pick(("widget", "ledger", "beacon", "parcel", "monitor", "lantern"))
        self._is_camel = self._random.random() < 0.4
        self.keys = {role: self.spelt(pick(names)) for role, names in SPELLINGS.items()}

        self.parent = maybe(0.25, "project", "workspace", "tenant")
        self.parent_switch = self.parent and maybe(0.3, self.spelt("auto_setup"), "initialise")
        self.reference = maybe(0.15, "team", "cluster")
        self.reference_key = self.reference and self.spelt(self.reference + pick(("", "_id")))

        self.id_key = self.spelt(pick(("id", "id", "id", "uid", f"{self.noun}_id")))
        self.has_number_id = self._random.random() < 0.4
        self.addressed_by = maybe(0.25, "name", "handle", "id for writes")
        self.handle_key = "uuid" if self.addressed_by == "id for writes" else pick(("slug", "ref"))
        self.parameter = pick(("id", f"{self.noun}_id", self.noun, "key"))
        if self.addressed_by == "id for writes":
            self.parameter = "id_or_uuid"
        self.create_answer = maybe(0.25, "location", "only the id", "nothing")
        if self.addressed_by == "id for writes":
            self.create_answer = None

        self.envelope = maybe(0.3, ("data",), ("result",), (self.noun,), ("payload", "item"))
        self.list_envelope = maybe(0.4, ("items",), ("results",), ("data",), ("page", "rows"))
        self.request_envelope = maybe(0.08, (self.noun,), ("data",))
        self.group = maybe(0.2, "settings", "spec", "details")
        self.renamed = maybe(0.15, "size", "note", "on")

        self.update = pick(("merges", "merges", "replaces", "blanks"))
        self.update_needs = maybe(0.3, "id", "name", "name as noun", "version", "size")
        self.other_method = maybe(0.08, "note", "size")
        self.zone = maybe(0.5, "ignored", "refused if changed", "refused if sent")
        self.clears_by = pick(("null", "empty", "either"))
        self.merges_labels = self._random.random() < 0.25
        self.respells = maybe(0.3, "sorts", "adds a label", "upper case", "hides a label")
        self.secret = pick(("omitted", "masked"))

        self.gone = maybe(0.35, 400, 403, 422, 500, "flag", "stage", "null")
        self.gone_words = pick(("No such thing", "Objekt unbekannt", "lookup failed: not in store"))
        self.slow = maybe(0.1, "to start", "to let go")
        self.stages = pick((("WARMING", "LIVE"), ("setting-up", "up"), ("BOOT", "OK")))

        self.hidden_need = maybe(0.25, "listed in the refusal", "in an example", "any text")
        self.names_fields = (
            self.hidden_need == "listed in the refusal" or self._random.random() < 0.7
        )
        self.spec_errors = {
            error
            for error in (
                "note is required",
                "wrong default",
                "motto is an output",
                "no response envelope",
                "no list envelope",
                "no list",
            )
            if self._random.random() < (0.7 if "envelope" in error else 0.15)
        }
        if self.create_answer == "nothing" or self.gone in (400, 403, 422, 500, "null"):
            # Nothing could find the object, or show that it has gone.
            self.spec_errors.discard("no list")

    def spelt(self, name):
        return re.sub("_(.)", lambda found: found[1].upper(), name) if self._is_camel else name

    def _maybe(self, chance, *ways):
        is_unusual, way = self._random.random() < chance, self._random.choice(ways)
        return way if is_unusual else None

    @property
    def collection(self):
        above = f"/{self.parent}s/{{{self.parent}_id}}" if self.parent else ""
        return f"{above}/{self.noun}s"

    def __str__(self):
        return str({key: way for key, way in vars(self).items() if way and key[0] != "_"})
