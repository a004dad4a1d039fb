"""Takes a resource through its life with a provider's own steps, and asks the server's store."""

from dataclasses import replace

from simulated_api.habits import KINDS, TIERS
from simulated_api.server import HIDDEN_LABEL

FIRST = {
    "name": "shop",
    "note": "first",
    "size": 41,
    "on": False,
    "labels": {"team": "red", "old": "yes"},
    "tags": ["two", "one"],
    "secret": "hush-hush-1",
    "zone": "north",
    "owner_note": "welcome",
    "kind": KINDS[1],
}
CHANGES = {"note": "second", "size": 42, "on": True, "tier": TIERS[2], "labels": {"team": "blue"}}
REMOVED = ("note", "tags", "labels")


def given_labels(habits):
    """A key that the server hides is found only if a sample has it, as with a real server."""
    return {HIDDEN_LABEL: "hush-hush-2"} if habits.respells == "hides a label" else {}


class Judge:
    def __init__(self, caller, resource, server):
        # The server never trails a write, so there is nothing to wait for.
        self.resource = replace(resource, wire=replace(resource.wire, lag_seconds=1))
        self.caller, self.server, self.habits = caller, server, server.habits
        self.last, self.step, self.is_clean = None, "create", True

    def life_cycle(self):
        """Raises AssertionError at the first step that goes wrong."""
        self.theirs = list(self.server.living)
        self.address = self._address()
        values = FIRST | {"labels": FIRST["labels"] | given_labels(self.habits)}
        self._settle(values)
        self.step, values = "update", values | CHANGES
        values["labels"] = values["labels"] | given_labels(self.habits)
        self._settle(values)
        self._drift(values)
        self.step, values = "remove", {r: v for r, v in values.items() if r not in REMOVED}
        self._settle(values)
        self._import(values)
        self.step = "destroy"
        deleted = self.caller.delete(self.resource, self.last.state, self.last.memory)
        assert not deleted.error, deleted.error
        assert self.server.living == self.theirs, "the server still has it"
        self.step = "gone"
        read = self.caller.refresh(self.resource, self.last)
        assert read.is_gone, read.error or "a refresh still finds it"

    def _address(self):
        habits, found = self.habits, {}
        if habits.parent:
            (argument,) = self.resource.operations["create"].arguments
            found[argument.attribute] = "theirs"
        if habits.reference:
            found[self._attribute(habits.reference_key).name] = "theirs"
        return found

    def _attribute(self, key):
        found = [a for a in self.resource.attributes if a.wire_name == key and a.flag.is_settable]
        assert found, f"no attribute can set {key}"
        return found[0]

    def _config(self, values):
        named = {self._attribute(self.habits.keys[role]).name: v for role, v in values.items()}
        config = named | self.address
        unset = [
            a.name
            for a in self.resource.attributes
            if a.flag == "required" and a.name not in config
        ]
        assert not unset, f"{unset} is required"
        return config

    @property
    def _stored(self):
        ours = [stored for stored in self.server.living if stored not in self.theirs]
        assert len(ours) == 1, f"the server has {len(ours)} new objects"
        return ours[0]

    def _plan(self, config):
        read = self.caller.refresh(self.resource, self.last)
        assert not read.error, read.error
        self.last = read
        plan = self.caller.plan(self.resource, config, read)
        assert not plan.replaces, f"it would replace for {plan.replaces}"
        return plan.changes

    def _settle(self, values):
        config = self._config(values)
        if self.last:
            assert self._plan(config), "it plans nothing"
        self.last = self.caller.apply(self.resource, config, self.last)
        assert not self.last.error, self.last.error
        for role in FIRST.keys() | values.keys():
            stored = self._stored.get(role)
            assert (stored or None) == (values.get(role) or None), f"the server has {role} {stored}"
        changes = self._plan(config)
        assert not changes, f"the next plan changes {changes}"

    def _drift(self, values):
        self.step, state, stored = "drift", self.last, self._stored
        for role in ("note", "size", "on"):
            stored[role] = FIRST[role]
            assert self._plan(self._config(values)), f"a change to {role} goes unseen"
            stored[role], self.last = values[role], state

    def _import(self, values):
        self.step, self.last = "import", self.caller.imported(self.resource, self.last)
        assert not self.last.error, self.last.error
        # No import can recover a secret.
        changes = set(self._plan(self._config(values))) - {
            self._attribute(self.habits.keys["secret"]).name
        }
        self.is_clean = not changes
