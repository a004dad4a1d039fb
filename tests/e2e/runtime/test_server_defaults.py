"""An import finds the server's defaults, and a configuration that omits them plans no change."""

import copy

import pytest

import providergen
import tofu
from mock_api import MockApi
from small_specs import INTEGER, STRING, array, crud, obj, openapi, save

pytestmark = pytest.mark.targets

BOOLEAN = {"type": "boolean"}
QUEUE = obj(
    "name",
    "description",
    id=STRING | {"readOnly": True},
    paused=BOOLEAN,
    workers=INTEGER,
    tier=STRING | {"enum": ["basic", "plus"], "x-ms-mutability": ["create", "read"]},
    retry=obj(attempts=INTEGER, jitter=BOOLEAN, required=["attempts"]),
    options={"type": "object", "additionalProperties": STRING},
    routes=array(obj("key", weight=INTEGER, required=["key"])),
    required=["name"],
)
TOPIC = obj(id=STRING | {"readOnly": True}, access=obj(read=array(STRING), write=array(STRING)))
ON_SERVER = {
    "id": "7",
    "name": "jobs",
    "paused": False,
    "workers": 4,
    "tier": "basic",
    "retry": {"attempts": 3, "jitter": True},
    "options": {"order": "fifo", "engine": "v2"},
    "routes": [{"key": "a", "weight": 1}],
}
LEAST = """
name    = "jobs"
retry   = { attempts = 3 }
options = { order = "fifo" }
routes  = [{ key = "a" }]
"""
IT = "demo_queue.it"


def queue(body):
    return f'resource "demo_queue" "it" {{\n{body}\n}}\n'


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    folder = tmp_path_factory.mktemp("server_defaults")
    spec = save(folder / "spec.json", openapi(crud("/queues", QUEUE) | crud("/topics", TOPIC)))
    config = {"provider": {"name": "demo"}, "discover": True}
    config = save(folder / "config.json", config | {"resources": {"topic": {"filled_in": "all"}}})
    providergen.generate(spec, folder / "out", config, targets=["model", "terraform"])
    return tofu.build(folder / "out")


@pytest.fixture
def api():
    with MockApi() as server:
        server.objects["/queues/7"] = copy.deepcopy(ON_SERVER)
        yield server


@pytest.fixture
def space(provider, api):
    return provider.workspace(DEMO_ENDPOINT=api.url)


def test_they_plan_nothing_and_the_first_update_leaves_them_on_the_server(space, api):
    space.configure(queue(LEAST))
    space.tofu("import", IT, "7")
    assert space.settle(queue(LEAST)) == {}
    assert space.state(IT)["workers"] == 4
    api.objects["/queues/7"]["workers"] = 5

    space.configure(queue(LEAST.replace("jobs", "tasks")))
    applied = space.outcome("apply", "-auto-approve")
    assert (applied.actions, applied.errors) == ({IT: "update"}, [])
    assert any("left to the API" in warning for warning in applied.warnings)
    assert api.sent("PATCH") == [{"name": "tasks"}]
    assert space.state(IT)["workers"] is None
    assert space.pending() == {}


def test_terraform_takes_the_plan_of_an_import_block(provider, api):
    space = provider.under_terraform().workspace(DEMO_ENDPOINT=api.url)
    assert space.settle(queue(LEAST) + f'import {{\nto = {IT}\nid = "7"\n}}') == {IT: "import"}
    assert api.sent("PATCH") == []


def test_what_users_write_is_still_removed_after_an_import(space, api):
    api.objects["/queues/7"]["description"] = "old"
    space.configure(queue(LEAST + 'description = "old"'))
    space.tofu("import", IT, "7")
    assert space.settle(queue(LEAST + 'description = "old"')) == {}
    assert space.settle(queue(LEAST)) == {IT: "update"}
    assert api.sent("PATCH") == [{"name": "jobs", "description": ""}]


def test_after_a_write_a_removal_reaches_the_server_at_any_depth(space, api):
    full = LEAST.replace("3 }", "3, jitter = true }").replace('"a" }', '"a", weight = 1 }')
    space.configure(queue(full + "workers = 8"))
    space.tofu("import", IT, "7")
    assert space.settle(queue(full + "workers = 8")) == {IT: "update"}
    assert space.settle(queue(LEAST)) == {IT: "update"}
    assert api.sent("PATCH")[-1] == {
        "name": "jobs",
        "workers": None,
        "retry": {"attempts": 3, "jitter": None},
        "routes": [{"key": "a"}],
    }


def test_a_member_that_the_server_fills_in_is_cleared_once_it_has_been_configured(space, api):
    def topic(members):
        return f'resource "demo_topic" "it" {{\naccess = {{ {members} }}\n}}\n'

    assert space.settle(topic('read = ["everyone"]')) == {"demo_topic.it": "create"}
    (stored,) = (found for path, found in api.objects.items() if path.startswith("/topics/"))
    stored["access"]["write"] = ["owner"]
    assert space.settle(topic('read = ["everyone"]')) == {}
    assert space.settle(topic("")) == {"demo_topic.it": "update"}
    assert api.sent("PATCH") == [{"access": {"read": [], "write": ["owner"]}}]
