"""Several resources at once."""

import threading

import pytest

from probing import Refusal, Store, samples
from small_specs import STRING, crud, obj, openapi

pytestmark = pytest.mark.targets

THING = obj("name", "note", id=STRING | {"readOnly": True}, required=["name"])
FAILURES = 4
SPEC = openapi(crud("/widgets", THING) | crud("/gadgets", THING))


class OneKindAtATime(Store):
    """It is busy for a create while it holds an object of another kind."""

    refusals = 0

    def create(self, collection, body):
        if any(not path.startswith(collection) for path in self.objects):
            self.refusals += 1
            raise Refusal(503, "The database is locked")
        return super().create(collection, body)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_busy_server_gets_one_resource_at_a_time(probe, jobs):
    api = OneKindAtATime()
    seen = probe(SPEC, api)("--jobs", str(jobs)).seen
    assert [verdict["result"] for verdict in seen["verdicts"].values()] == ["works", "works"]
    assert bool(api.refusals) == (jobs > 1)
    assert not api.objects


class Deadlocks(Store):
    """Once both kinds have been made, its next few creates of a widget fail."""

    def __init__(self):
        super().__init__()
        self.kinds, self.has_gadget, self.failures = set(), threading.Event(), 0

    def create(self, collection, body):
        if collection == "/gadgets":
            self.has_gadget.set()
        elif collection in self.kinds and self.has_gadget.wait(5) and self.failures < FAILURES:
            self.failures += 1
            raise Refusal(500, "Internal server error")
        self.kinds.add(collection)
        return super().create(collection, body)


def test_a_resource_whose_good_create_fails_in_company_is_probed_again_alone(probe):
    api = Deadlocks()
    seen = probe(SPEC, api)("--jobs", "2").seen
    assert [verdict["result"] for verdict in seen["verdicts"].values()] == ["works", "works"]
    assert (api.failures, api.objects) == (FAILURES, {})


def test_a_link_with_a_sample_is_not_made_for_a_field_that_only_perhaps_needs_one(probe):
    team = obj("name", "gadget", id=STRING | {"readOnly": True}, required=["name"])
    spec = openapi(crud("/teams", team) | crud("/gadgets", THING))
    run = probe(spec, Store(), resources=samples(gadget={"name": "ours"}))
    assert "gadget" not in run("--resource", "team", "--dry-run").output
    assert "gadget" in probe(spec, Store())("--resource", "team", "--dry-run").output
