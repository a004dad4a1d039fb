"""The faults that generated providers are known for when they run. `settle` wants an empty plan."""

import json

import pytest

from demo import block, note, server

pytestmark = pytest.mark.targets

NOTE, SERVER = "demo_note.it", "demo_server.it"
READERS = 'readers = [{name = "ann"}, {name = "bob", role = "editor"}, {name = "cy"}]'


def test_the_server_fills_in_omitted_fields(space, api):
    api.show = lambda held: {"body": "boilerplate", "weight": 0.1, "tags": ["new"]} | held
    space.settle(note())
    state = space.state(NOTE)
    assert (state["content"], state["tags"], state["weight"]) == (None, None, None)


def test_the_server_swaps_absent_null_and_empty(space, api):
    api.show = lambda held: {"id": "1", "title": "a", "folder": "", "tags": None, "layout": {}}
    space.settle(note('content = ""', "tags = []", "labels = {}", "pinned = false"))
    state = space.state(NOTE)
    kept = [state[name] for name in ("content", "tags", "labels", "pinned", "folder", "layout")]
    assert kept == ["", [], {}, False, None, None]


def test_a_removal_reaches_the_server_and_what_was_never_set_is_not_sent(space, api):
    space.settle(note('content = "x"', 'folder = "x"', 'tags = ["x"]'))
    space.settle(note())
    assert api.sent("POST") == [{"title": "a", "body": "x", "folder": "x", "tags": ["x"]}]
    assert api.sent("PATCH") == [{"title": "a", "body": "", "folder": None, "tags": []}]


def test_the_server_reorders_a_list_whose_members_are_computed_or_defaulted(space, api):
    api.show = lambda held: held | {
        "readers": [reader | {"id": f"id-{reader['name']}"} for reader in held["readers"][::-1]]
    }
    space.settle(note(READERS))
    space.settle(note(READERS.replace("[", '[{name = "dee"}, ')))
    assert [tuple(r.values()) for r in space.state(NOTE)["readers"]] == [
        ("id-dee", "dee", "viewer"),
        ("id-ann", "ann", "viewer"),
        ("id-bob", "bob", "editor"),
        ("id-cy", "cy", "viewer"),
    ]


def test_the_server_reformats_json(space, api):
    api.show = lambda held: held | {"layout": {"a": [1.0, 9007199254740993], "z": True}}
    written = '{ "z": true,  "a": [1, 9007199254740993] }'
    space.settle(note(f"layout = {json.dumps(written)}"))
    assert api.only["layout"] == {"z": True, "a": [1, 9007199254740993]}
    assert space.state(NOTE)["layout"] == written


def test_the_server_changes_case_and_whitespace(space, api):
    api.show = lambda held: held | {"owner": "ann lee"}
    space.settle(note('owner = " Ann  Lee"'))
    api.show = lambda held: held | {"owner": "ann lee", "title": "A"}
    assert space.plan()[NOTE]["before"]["owner"] == " Ann  Lee"
    assert space.pending() == {NOTE: "update"}, "nothing is declared for the title"


def test_secrets_are_masked_or_returned_once_and_then_rotated(space, api):
    def with_token(token):
        return lambda request: (200, api.usual(request)[1] | {"share_token": token})

    api.show = lambda held: held | {"password": "********", "share_token": ""}
    api.on("POST", with_token("first"))
    space.settle(note('password = "one"'))
    space.settle(note('password = "two"'))
    assert (space.state(NOTE)["share_token"], api.only["password"]) == ("first", "two")
    api.on("PATCH", with_token("second"))
    space.settle(note('password = "two"', title="b"))
    assert (space.state(NOTE)["share_token"], space.state(NOTE)["password"]) == ("second", "two")


def test_a_write_only_secret_stays_out_of_state(space, api):
    space.settle(note('password_wo = "hush-one"', "password_wo_version = 1"))
    assert api.only["password"] == "hush-one"
    space.settle(note('password_wo = "hush-two"', "password_wo_version = 2"))
    space.settle(note('password_wo = "hush-three"', "password_wo_version = 2", title="b"))
    assert api.only["password"] == "hush-two"
    assert "hush" not in (space.folder / "terraform.tfstate").read_text()
    (error,) = space.provider.errors(note('password_wo = "x"'))
    assert "password_wo and password_wo_version must be set together" in error


def test_an_import_cannot_read_a_create_only_field(space, api):
    api.objects["/servers/7"] = {"id": "7", "name": "a", "zone": "north", "locked": True}
    space.configure(server('image_id = "debian"'))
    space.tofu("import", SERVER, "7")
    assert "found no value for image_id" in "".join(space.outcome("plan").warnings)
    assert space.settle(server('image_id = "debian"')) == {SERVER: "update"}
    assert {request.method for request in api.requests} == {"GET"}
    space.configure(server('image_id = "alpine"'))
    assert space.pending() == {SERVER: "replace"}


def test_a_create_only_field_is_left_to_the_server_until_it_is_configured(space, api):
    api.show = lambda held: {"zone": "north"} | held
    space.settle(server())
    assert space.settle(server(name="b")) == {SERVER: "update"}
    assert space.settle(server('zone = "north"', name="b")) == {}


def test_a_change_to_an_immutable_field_replaces(space, api):
    space.settle(server('zone = "north"'))
    assert space.settle(server('zone = "south"')) == {SERVER: "replace"}
    assert (api.only["zone"], api.sent("PATCH")) == ("south", [])


def test_json_patch_removes_several_of_more_than_ten_items(space, api):
    def stage(numbers):
        tags = json.dumps([{"key": f"k{n}", "value": "v"} for n in numbers])
        return block("demo_stage", 'stage_name = "a"', f"tags = {tags}")

    space.settle(stage(range(13)))
    space.settle(stage([0, 3, 11]))
    kept = [{"Key": f"k{n}", "Value": "v"} for n in (0, 3, 11)]
    assert api.sent("PATCH") == [[{"op": "replace", "path": "/Tags", "value": kept}]]


def test_a_response_contradicts_the_specs_types(space, api):
    api.show = lambda held: held | {"id": 1, "views": "9007199254740993", "pinned": "true"}
    space.settle(note("views = 9007199254740993", "pinned = true"))
    assert api.only["views"] == 9007199254740993
    api.show = lambda held: held | {"views": 1.5}
    (error,) = space.outcome("plan").errors
    assert "views should be an integer" in error


def test_the_object_is_edited_or_deleted_elsewhere(space, api):
    configuration = note('content = "x"', 'labels = {a = "b"}')
    space.settle(configuration)
    api.only["labels"]["c"] = "d"
    del api.only["body"]
    before = space.plan()[NOTE]["before"]
    assert (before["content"], before["labels"]) == (None, {"a": "b", "c": "d"})
    api.objects.clear()
    assert space.pending() == {NOTE: "create"}


def test_the_status_changes_after_the_create(space, api):
    api.show = lambda held: {"status": "active"} | held
    space.settle(server())
    api.only.update(status="stopped", locked=True, zone="north")
    assert space.pending() == {}


@pytest.mark.parametrize("changed", [note('content = "y"'), note()], ids=["edit", "removal"])
def test_an_update_that_the_api_ignores_is_an_error_and_shows_as_drift(space, api, changed):
    api.on("PATCH", lambda _: (200, api.only))
    space.configure(note('content = "x"'))
    assert space.apply() == []
    space.configure(changed)
    (error,) = space.apply()
    assert "does not show what was planned: content is" in error
    change = space.plan()[NOTE]
    assert (change["actions"], change["before"]["content"]) == (["update"], "x")
