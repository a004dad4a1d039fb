"""Several resources at once."""

import pytest

from probing import Refusal, Store, samples
from small_specs import STRING, crud, obj, openapi

pytestmark = pytest.mark.targets

THING = obj("name", "note", id=STRING | {"readOnly": True}, required=["name"])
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


def test_a_link_with_a_sample_is_not_made_for_a_field_that_only_perhaps_needs_one(probe):
    team = obj("name", "gadget", id=STRING | {"readOnly": True}, required=["name"])
    spec = openapi(crud("/teams", team) | crud("/gadgets", THING))
    run = probe(spec, Store(), resources=samples(gadget={"name": "ours"}))
    assert "gadget" not in run("--resource", "team", "--dry-run").output
    assert "gadget" in probe(spec, Store())("--resource", "team", "--dry-run").output
