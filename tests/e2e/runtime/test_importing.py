"""Existing objects and existing state: look-ups by name, identities, queries and moved blocks."""

import json
import random

import pytest

import providergen
import pulumi_rpc
import tofu
from mock_api import MockApi
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, save

pytestmark = pytest.mark.targets

ID = STRING | {"readOnly": True}
WIDGET = obj("name", id=ID, required=["name"], tier=STRING | {"enum": ["a"]}, steps=array(STRING))
ROOM = obj("name", "topic", required=["name"])
TEAM = obj("name", id=INTEGER | {"readOnly": True}, required=["name"])
BY_NAME = [{"name": "name", "in": "query", "schema": STRING}]
LANGUAGE = {"name": "language", "in": "query", "required": True, "schema": STRING}
SPEC = openapi(
    crud("/widgets", WIDGET)
    | {"GET /widgets": op(gives=array(WIDGET), parameters=BY_NAME)}
    | crud("/rooms", ROOM, "name")
    | {"GET /rooms": op(gives=array(STRING))}
    | {key: call for key, call in crud("/teams", TEAM).items() if key != "POST /teams"}
    | {"POST /orgs/{org}/teams": op(TEAM, TEAM, "201")}
    | {"GET /orgs/{org}/teams": op(gives=array(TEAM))}
    | {"PUT /motto": op(obj("text"), obj("text"), parameters=[LANGUAGE])}
    | {"GET /motto": op(gives=obj("text"))}
    | {"PUT /banner": op(obj("text"), obj("text")), "GET /banner": op(gives=obj("text"))}
)
CONFIG = {
    "provider": {"name": "demo"},
    "discover": True,
    "resources": {"room": {"former_names": ["legacy_hall"]}},
}


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("importing")
    spec, config = save(folder / "spec.json", SPEC), save(folder / "config.json", CONFIG)
    providergen.generate(spec, folder / "out", config, targets=pulumi_rpc.TARGETS)
    return folder / "out"


@pytest.fixture(scope="module")
def provider(out):
    return tofu.build(out)


@pytest.fixture
def api():
    with MockApi() as server:
        server.lists.add("/widgets")
        for id_, name in (("7", "left"), ("8", "twin"), ("9", "twin")):
            server.objects[f"/widgets/{id_}"] = {"id": id_, "name": name}
        server.objects["/rooms/hall"] = {"name": "hall", "topic": "all"}
        server.objects["/teams/4"] = {"id": 4, "name": "ops"}
        server.on("GET", (200, ["hall"]), path="/rooms")
        server.on("GET", (200, [server.objects["/teams/4"]]), path="/orgs/acme/teams")
        yield server


@pytest.fixture
def space(provider, api):
    return provider.workspace(DEMO_ENDPOINT=api.url)


@pytest.fixture
def terraform(provider, api):
    return provider.under_terraform().workspace(DEMO_ENDPOINT=api.url)


@pytest.fixture(params=["1.13", "1.15"])
def each_terraform(request, provider, api):
    return provider.under_terraform(request.param).workspace(DEMO_ENDPOINT=api.url)


def widget_lookup(*lines):
    return "\n".join(['data "demo_widget" "it" {', *lines, "}"])


def test_a_name_finds_one_object_through_the_filter(space, api):
    space.settle(widget_lookup('name = "left"'))
    assert space.state("data.demo_widget.it")["id"] == "7"
    first_calls = [(request.path, request.query) for request in api.requests[:2]]
    assert first_calls == [("/widgets", {"name": "left"}), ("/widgets/7", {})]


def test_a_list_without_names_is_completed_by_reads(space, api):
    api.on("GET", (200, ["8", "7"]), path="/widgets")
    space.settle(widget_lookup('name = "left"'))
    assert space.state("data.demo_widget.it")["id"] == "7"


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (['name = "Left"'], 'no demo_widget has name = "Left". Did you mean "left"?'),
        (['name = "twin"'], 'Look up one of them by its id:\n\n  id = "8"\n  id = "9"'),
        (['name = "left"', 'id = "8"'], "set either id, or else name."),
        ([], "set either id, or else name."),
    ],
)
def test_anything_but_one_match_is_an_error(space, lines, expected):
    space.configure(widget_lookup(*lines))
    (error,) = space.outcome("plan").errors
    assert error.endswith(expected)


def test_a_name_that_is_unknown_at_first_is_looked_up_later(space):
    later = 'resource "terraform_data" "name" { input = "ops" }\n'
    space.settle(
        later + 'data "demo_team" "it" {\norg = "acme"\nname = terraform_data.name.output\n}'
    )
    assert space.state("data.demo_team.it")["id"] == 4


@pytest.mark.slow
def test_pulumi_looks_up_by_name_too(out, api):
    with pulumi_rpc.running(pulumi_rpc.build(out), DEMO_ENDPOINT=api.url) as plugin:
        found = plugin.invoke("getTeam", {"org": "acme", "name": "ops"})
        assert found["return"]["id"] == 4
        with pytest.raises(pulumi_rpc.Refused, match="set either id, or else name and org"):
            plugin.invoke("getTeam", {"name": "ops"})


TEAM_BLOCK = 'resource "demo_team" "it" {\norg = "acme"\nname = "ops"\n}\n'
HALL = 'resource "demo_room" "it" {\nname = "hall"\ntopic = "all"\n}\n'


def test_an_import_by_identity_fills_what_no_read_shows(each_terraform):
    block = 'import {\nto = demo_team.it\nidentity = { id = 4, org = "acme" }\n}'
    assert each_terraform.settle(TEAM_BLOCK + block) == {"demo_team.it": "import"}
    assert each_terraform.instances()["demo_team.it"]["identity"] == {"id": 4, "org": "acme"}


def test_the_identity_follows_a_rename(each_terraform, api):
    def rename(request):
        api.objects["/rooms/den"] = api.objects.pop("/rooms/hall") | request.body
        return 200, api.objects["/rooms/den"]

    each_terraform.configure(HALL)
    each_terraform.tofu("import", "demo_room.it", "hall")
    api.on("PATCH", rename)
    assert each_terraform.settle(HALL.replace("hall", "den")) == {"demo_room.it": "update"}
    assert each_terraform.instances()["demo_room.it"]["identity"] == {"name": "den"}


def seed(space, kind, attributes, **instance):
    space.seed(kind, attributes)
    file = space.folder / "terraform.tfstate"
    state = json.loads(file.read_bytes())
    state["resources"][0]["instances"][0] |= instance
    file.write_text(json.dumps(state))


@pytest.mark.parametrize(
    ("kind", "attributes", "identity"),
    [
        ("room", {"name": "hall", "topic": "all"}, {"name": "hall"}),
        ("banner", {"text": "hi"}, {"id": "singleton"}),
    ],
)
def test_another_providers_identity_is_taken_over(each_terraform, api, kind, attributes, identity):
    api.objects["/banner"] = {"text": "hi"}
    theirs = {"identity_schema_version": 0, "identity": {"account": 1, "name": ["x"]}}
    seed(each_terraform, f"demo_{kind}", attributes | {"id": "hall"}, **theirs)
    body = "".join(f'{name} = "{value}"\n' for name, value in attributes.items())
    assert each_terraform.settle(f'resource "demo_{kind}" "it" {{\n{body}}}') == {}
    assert each_terraform.instances()[f"demo_{kind}.it"]["identity"] == identity


def test_state_without_an_identity_can_find_its_object_gone(each_terraform):
    each_terraform.seed("demo_widget", {"id": "1", "name": "old"})
    each_terraform.configure('resource "demo_widget" "it" { name = "old" }')
    assert each_terraform.pending() == {"demo_widget.it": "create"}


def test_an_import_may_give_no_part_of_the_identity(space, api):
    api.objects["/motto"] = {"text": "hi"}
    space.configure('resource "demo_motto" "it" { language = "en" }')
    space.tofu("import", "demo_motto.it", "any")
    assert space.state("demo_motto.it")["text"] == "hi"


def query(space, kind, *lines, options=()):
    block = "\n".join([f'list "demo_{kind}" "all" {{', "provider = demo", *lines, "}"])
    (space.folder / "all.tfquery.hcl").write_text(block)
    printed = space.tofu("query", "-json", *options, check=False).stdout
    events = [json.loads(line) for line in printed.splitlines()]
    found = [event["list_resource_found"] for event in events if "list_resource_found" in event]
    said = [event["diagnostic"] for event in events if "diagnostic" in event]
    return found, [each["detail"] for each in said if "overrides" not in each["summary"]]


def test_a_query_reads_only_the_list_and_says_when_it_stops_short(terraform, api):
    found, said = query(terraform, "widget", "limit = 2")
    assert [(each["display_name"], each["identity"]) for each in found] == [
        ("left", {"id": "7"}),
        ("twin", {"id": "8"}),
    ]
    assert len(said) == 1 and "lists 3 objects" in said[0]
    assert [request.path for request in api.requests] == ["/widgets"]


@pytest.mark.parametrize("answer", [(403, {"message": "no"}), (200, [{"other": 1}])])
def test_a_list_that_fails_is_not_an_empty_one(terraform, api, answer):
    api.on("GET", answer, path="/widgets")
    found, said = query(terraform, "widget")
    assert found == [] and len(said) == 1 and "GET /widgets" in said[0]


def test_a_list_of_bare_names_is_imported(terraform):
    assert query(terraform, "room", options=["-generate-config-out=found.tf"])[1] == []
    assert terraform.settle("") == {"demo_room.all_0": "import"}
    assert terraform.state("demo_room.all_0")["topic"] == "all"


def test_a_value_outside_the_enum_and_a_shuffled_list_need_no_edit(terraform, api):
    shuffler = random.Random(1)
    api.objects = {"/widgets/7": {"id": "7", "name": "left", "tier": "legacy"}}
    api.show = lambda held: held | {"steps": shuffler.sample("abcdef", 6)}
    assert query(terraform, "widget", options=["-generate-config-out=found.tf"])[1] == []
    assert terraform.settle("") == {"demo_widget.all_0": "import"}
    assert {request.method for request in api.requests} == {"GET"}


def test_another_order_is_a_change_where_the_server_keeps_its_own(space, api):
    api.objects["/widgets/7"]["steps"] = ["a", "b"]
    block = 'resource "demo_widget" "it" {\nname = "left"\nsteps = ["b", "a"]\n}'
    space.configure(block)
    space.tofu("import", "demo_widget.it", "7")
    assert space.settle(block) == {"demo_widget.it": "update"}
    assert api.objects["/widgets/7"]["steps"] == ["b", "a"]


def moved(source, target="demo_room"):
    return f"moved {{\nfrom = {source}.it\nto = {target}.it\n}}\n"


@pytest.mark.parametrize("program", ["space", "terraform"])
def test_a_moved_block_follows_a_type_that_has_a_new_name(request, program, api):
    space = request.getfixturevalue(program)
    space.seed("demo_chamber", {"id": "hall", "name": "hall", "topic": "all", "timeouts": None})
    assert space.settle(HALL + moved("demo_chamber")) == {"demo_room.it": "move"}
    assert list(space.instances()) == ["demo_room.it"]
    assert {request.method for request in api.requests} == {"GET"}


def test_a_former_name_may_have_had_other_attributes(terraform):
    terraform.seed("legacy_hall", {"id": "hall", "topic": "all", "floor": 2})
    assert terraform.settle(HALL + moved("legacy_hall")) == {"demo_room.it": "move"}


@pytest.mark.parametrize(
    ("source", "attributes", "reason"),
    [
        ("demo_widget", {"id": "7", "name": "hall"}, "still a type of its own"),
        ("demo_chamber", {"id": "7", "name": "hall", "floor": 2}, "has floor"),
        ("demo_chamber", {"id": "7"}, "lacks name"),
        ("other_room", {"id": "7", "name": "hall"}, "another provider's"),
    ],
)
def test_state_of_another_kind_of_object_is_not_moved(terraform, source, attributes, reason):
    terraform.seed(source, attributes)
    terraform.configure(HALL + moved(source))
    (error,) = terraform.outcome("plan").errors
    assert reason in error


def test_the_provider_works_under_a_terraform_that_has_none_of_this(provider, api):
    space = provider.under_terraform("1.5").workspace(DEMO_ENDPOINT=api.url)
    new = 'resource "demo_widget" "new" { name = "new" }\n'
    assert space.settle(new + widget_lookup('name = "left"')) == {"demo_widget.new": "create"}
    assert space.apply("-destroy") == []
