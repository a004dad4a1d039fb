"""Keys that no other test sets, on a spec which hints at none of them."""

import pytest

import providergen
import tofu
from demo import block
from small_specs import STRING, crud, obj, op, openapi, save

pytestmark = pytest.mark.targets

LABELS = {"type": "object", "additionalProperties": STRING}
THING = obj("name", "note", id=STRING | {"readOnly": True}, labels=LABELS, required=["name"])
KEYS = {
    "plain": {},
    "strict": {"created_status": 201},
    "soft": {"error_when": {"field": "outcome", "equals": "broken"}},
    "masked": {"field_mask": {"name": "touched", "location": "body", "is_array": True}},
    "slow": {
        "job": {"steps": "create", "id": "ticket", "status": "stage", "result": "made"}
        | {"pending": "busy", "ready": "over"},
        "job_read": {"path": "/desk/{number}", "method": "GET"},
    },
    "shy": {"schema": {"attributes": {"overrides": {"labels": {"unread_keys": ["pin"]}}}}},
}


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    operations = {"GET /desk/{number}": op(gives=obj("stage", "made"))}
    resources = {}
    for name, keys in KEYS.items():
        # With 200 in the spec, only created_status can say that it means an old object.
        operations |= crud(f"/{name}", THING) | {f"POST /{name}": op(THING, THING)}
        resources[name] = {"create": {"path": f"/{name}", "method": "POST"}} | keys
    login = {"kind": "login", "token_url": "/session", "password_field": "phrase"}
    config = {
        "provider": {"name": "rare", "auth": [login]},
        "terraform": {"inherits_state": True},
        "resources": resources,
    }
    out = tmp_path_factory.mktemp("rare")
    files = save(out / "spec.json", openapi(operations)), out, save(out / "config.json", config)
    providergen.generate(*files, targets=["model", "terraform"])
    return tofu.build(out)


@pytest.fixture
def space(provider, api):
    return provider.workspace(RARE_ENDPOINT=api.url)


def it(kind, *lines, name="a"):
    return block(f"rare_{kind}", f'name = "{name}"', *lines)


def test_password_field(space, api):
    api.on("POST", (200, {"token": "made-up"}), path="/session")
    space.env.update(RARE_USERNAME="ann", RARE_PASSWORD="hush")
    space.settle(it("plain"))
    assert api.sent("POST")[0] == {"username": "ann", "phrase": "hush"}


def test_created_status(space, api):
    api.objects["/strict/old"] = theirs = {"id": "old", "name": "a"}
    api.on("POST", (200, theirs))
    space.configure(it("strict"))
    (error,) = space.apply()
    assert "200" in error
    space.apply("-destroy")
    assert api.only == theirs


def test_error_when_equals(space, api):
    api.show = lambda stored: stored | {"outcome": "fine"}
    space.settle(it("soft"))
    api.show = lambda stored: stored | {"outcome": "broken"}
    (error,) = space.outcome("plan").errors
    assert "broken" in error


def test_field_mask_is_array(space, api):
    space.settle(it("masked", 'note = "a"'))
    space.settle(it("masked", 'note = "b"', name="b"))
    assert [body["touched"] for body in api.sent("PATCH")] == [["name", "note"]]


def test_job_read(space, api):
    api.on("POST", lambda request: api.usual(request) and (202, {"ticket": "t"}))
    api.on("GET", (200, {"stage": "busy"}), path="/desk/t", times=1)
    api.on("GET", (200, {"stage": "over", "made": "1"}), path="/desk/t")
    space.settle(it("slow"))
    assert [request.path for request in api.requests].count("/desk/t") == 2
    assert space.state("rare_slow.it")["id"] == "1"


def test_unread_keys(space, api):
    api.show = lambda stored: stored | {"labels": {"team": stored["labels"]["team"]}}
    space.settle(it("shy", 'labels = { team = "blue", pin = "hush-pin" }'))
    api.on("PATCH", (400, {"message": "hush-pin is not for red"}))
    space.configure(it("shy", 'labels = { team = "red", pin = "hush-pin" }'))
    (error,) = space.apply()
    assert "is not for red" in error and "hush-pin" not in error


def test_inherits_state(space, api):
    api.objects["/plain/1"] = stored = {"id": "1", "name": "a", "note": "the old SDK's default"}
    space.seed("rare_plain", stored)
    assert space.settle(it("plain")) == {}
    space.settle(it("plain", name="b"))
    assert api.sent("PATCH") == [{"name": "b"}]
