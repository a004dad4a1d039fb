"""The ways in which APIs address, wrap and change things, and the room for hand-written code."""

import pytest

from demo import TOKEN, block, note, server

pytestmark = pytest.mark.targets

SERVER = "demo_server.it"


def test_an_envelope_a_rename_parameters_if_match_and_a_composite_id(space, api):
    def room(name, *lines):
        return block("demo_room", 'team = "a/b c"', 'x_tenant = "t"', f'name = "{name}"', *lines)

    def create(request):
        api.objects[f"{request.path}/{request.body['room']['name']}"] = request.body
        return 201, request.body

    def rename(request):
        assert request.headers["If-Match"] == '"v7"'
        del api.objects[request.path]
        api.objects["/teams/a%2Fb%20c/rooms/two"] = {"room": {"name": "two"}}
        return 204, None

    api.on("POST", create)
    api.on("PATCH", rename)
    api.on("GET", lambda request: (*api.usual(request), {"ETag": '"v7"'}))
    space.settle(room("one", 'topic = "x"'))
    assert space.settle(room("two")) == {"demo_room.it": "update"}
    assert api.sent("PATCH") == [{"room": {"new_name": "two", "topic": None}}]
    assert space.state("demo_room.it")["id"] == "a%2Fb c/two/t"
    space.tofu("state", "rm", "demo_room.it")
    assert "team/name/x_tenant" in space.tofu("import", "demo_room.it", "x", check=False).stderr
    space.tofu("import", "demo_room.it", "a%2Fb c/two/t")
    assert space.pending() == {}
    headers = {(r.headers["X-Tenant"], r.headers["Authorization"]) for r in api.requests}
    assert headers == {("t", f"Bearer {TOKEN}")}


def test_a_form_an_id_in_location_and_a_read_through_the_list(space, api):
    api.objects["/keys/other"] = {"id": "other", "title": "a"}
    api.on("POST", lambda r: (201, None, {"Location": f"/keys/{api.usual(r)[1]['id']}"}))
    api.on("GET", lambda _: (200, list(api.objects.values())))
    space.settle(block("demo_key", 'title = "a&b=c"'))
    assert api.objects["/keys/1"] == {"id": "1", "title": "a&b=c"}
    (created,) = (request for request in api.requests if request.method == "POST")
    assert created.headers["Content-Type"] == "application/x-www-form-urlencoded"
    del api.objects["/keys/1"]
    assert space.pending() == {"demo_key.it": "create"}


def test_a_singleton_and_a_resource_with_no_read_are_not_destroyed_with_no_delete(space, api):
    invitation = block("demo_invitation", 'email = "a@example.com"')
    space.settle(invitation + block("demo_banner", 'text = "a"', 'colour = "red"'))
    space.settle(invitation + block("demo_banner", 'text = "b"', 'colour = "red"'))
    assert api.sent("PUT")[-1] == {"id": "banner", "text": "b", "colour": "red"}
    assert space.state("demo_invitation.it")["id"] == "1"
    destroyed = space.outcome("destroy", "-auto-approve")
    assert sum("it still exists" in error for error in destroyed.errors) == 2
    assert (len(space.instances()), len(api.objects)) == (2, 2)


def test_data_sources_read_one_and_every_page(space, api):
    notes = [{"id": str(number), "title": f"n{number}"} for number in range(5)]
    api.objects["/notes/3"] = notes[3]
    api.on("GET", lambda r: (200, notes[int(r.query.get("page", 1)) * 2 - 2 :][:2]), path="/notes")
    space.configure('data "demo_notes" "all" {}\ndata "demo_note" "it" { id = "3" }')
    assert space.apply() == []
    assert [item["id"] for item in space.state("data.demo_notes.all")["items"]] == list("01234")
    assert space.state("data.demo_note.it")["title"] == "n3"
    space.configure('data "demo_note" "it" { id = "4" }')
    (error,) = space.apply()
    assert "404" in error


def test_what_only_the_update_takes_follows_the_create_once_it_is_ready(space, api):
    statuses = iter(["creating", "creating"])
    api.show = lambda held: held | {"status": next(statuses, "active")}
    space.settle(server("locked = true"))
    assert [request.method for request in api.requests[:3]] == ["POST", "GET", "GET"]
    assert (api.sent("POST"), api.sent("PATCH")) == ([{"name": "a"}], [{"locked": True}])
    api.only["status"] = "deleted"
    api.show = lambda held: held
    assert space.pending() == {SERVER: "create"}


def test_changes_that_no_update_carries(space, api):
    space.settle(server("fast_start = true", 'disk = "small"'))
    space.configure(server("fast_start = false", 'disk = "small"'))
    applied = space.outcome("apply", "-auto-approve")
    assert "fast_start only steers how" in "".join(applied.warnings)
    assert (space.state(SERVER)["fast_start"], api.sent("PATCH")) == (False, [])
    space.configure(server("fast_start = false", 'disk = "small"', 'kernel = "new"'))
    (error,) = space.outcome("plan").errors
    assert 'Hooks.Change["kernel"]' in error and "`replace: true`" in error and "`updates`" in error


def test_drift_that_no_update_can_mend_does_not_block_a_destroy(space, api):
    space.settle(server('kernel = "old"'))
    api.only["kernel"] = "new"
    assert "cannot change kernel" in "".join(space.outcome("plan").warnings)
    (error,) = space.apply()
    assert "cannot change kernel" in error
    assert (space.outcome("destroy", "-auto-approve").errors, api.objects) == ([], {})


def test_an_update_of_several_calls_gives_each_its_own_attributes(space, api):
    api.on("POST", lambda r: (202, api.only.update(r.body)), path="/servers/1/resize")
    space.settle(server('disk = "small"'))
    assert space.settle(server('disk = "large"', name="b")) == {SERVER: "update"}
    assert (api.sent("PATCH"), api.sent("POST")[1:]) == ([{"name": "b"}], [{"disk": "large"}])


def test_hooks(space, api):
    def resize(request):
        api.only["size_slug"] = request.body["size"]
        return 202, None

    api.on("POST", resize, path="/servers/1/resize")
    space.settle(server('size = "small"'))
    assert space.settle(server('size = "large"')) == {SERVER: "update"}
    assert api.sent("POST")[1:] == [{"size": "large"}]
    assert space.apply("-destroy") == []
    assert [r.query for r in api.requests if r.method == "DELETE"] == [{"force": "true"}]
    assert {r.headers["Signature"] for r in api.requests} == {"POST", "GET", "DELETE"}


@pytest.mark.parametrize(
    ("version", "named"),
    [(0, {"body": "x", "keywords": ["t"]}), (2, {"content": "x", "tags": ["t"]})],
    ids=["renamed", "same version"],
)
def test_state_of_an_earlier_schema_opens(space, api, version, named):
    api.objects["/notes/7"] = {"id": "7", "title": "a", "body": "x", "tags": ["t"], "views": 3}
    earlier = {"id": 7, "title": "a", "views": "3", "gone": 1, **named}
    space.seed("demo_note", earlier | {"share_token": "once", "password": "p"}, version)
    assert space.settle(note('content = "x"', 'tags = ["t"]', "views = 3", 'password = "p"')) == {}
    assert space.state("demo_note.it")["share_token"] == "once"


def test_the_configuration_comes_before_the_environment(space, api):
    space.env["DEMO_ENDPOINT"] = "none"
    space.configure(note())
    (error,) = space.apply()
    assert "Set the provider's endpoint, or DEMO_ENDPOINT" in error
    space.settle(f'provider "demo" {{\nendpoint = "{api.url}/v2/"\ntoken = "mine"\n}}\n{note()}')
    assert (api.requests[0].path, api.requests[0].headers["Authorization"]) == (
        "/v2/notes",
        "Bearer mine",
    )
