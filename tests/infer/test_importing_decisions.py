"""Look-ups by name, identities, list resources and former names: inferred, configured, compared."""

import json

import pytest
import yaml

import providergen
from providergen.emit import emit
from providergen.findings import InputError
from providergen.model import Flag, IdentitySchema, dumps
from small_specs import INTEGER, array, crud, obj, op, openapi, resource, warnings
from spec_pairs import changes

ID = INTEGER | {"readOnly": True}


def teams(team=None, parameter="id", scope="org"):
    """Made and listed under a parent, and read without it."""
    team = team or obj("name", id=ID, required=["name"])
    calls = crud("/teams", team, parameter)
    calls[f"POST /orgs/{{{scope}}}/teams"] = calls.pop("POST /teams")
    return openapi(calls | {f"GET /orgs/{{{scope}}}/teams": op(gives=array(team))})


def configured(team=None, source=None, **top):
    entries = {"resources": {"team": team or {}}, "data_sources": {"team": source or {}}}
    return entries | top


def overriding(**overrides):
    return {"schema": {"attributes": {"overrides": overrides}}}


def source_of(result):
    return next(each for each in result.model.data_sources if each.name == "team")


def inputs(result):
    return {a.name: a.flag for a in source_of(result).attributes if a.flag.is_settable}


def test_a_data_source_takes_its_id_or_its_name(build):
    both = Flag.OPTIONAL_COMPUTED
    assert inputs(build(teams())) == {"id": both, "name": both, "org": Flag.OPTIONAL}


def test_it_does_so_without_the_resource_in_the_config(build):
    assert source_of(build(teams(), {"data_sources": {"team": {}}})).lookup_name == ["name", "org"]


def test_a_parameter_of_the_list_gives_way_to_a_field_of_its_name(build):
    spec = teams(obj("name", id=ID, org=obj("city") | {"readOnly": True}, required=["name"]))
    assert source_of(build(spec)).lookup_name == ["name", "org_parameter"]


def test_the_config_chooses_the_name(build):
    spec = teams(obj("name", "code", id=ID, required=["name"]))
    for config in configured({"match_by": "code"}), configured(source={"match_by": "code"}):
        assert source_of(build(spec, config)).lookup_name == ["code", "org"]


@pytest.mark.parametrize(
    "config",
    [
        configured(source={"match_by": []}),
        configured(source=overriding(id={"flag": "required"})),
        configured(source=overriding(name={"sensitive": True})),
        configured({"list": None}),
        configured(terraform={"packages_only": True, "import_path": "example.com/demo"}),
    ],
)
def test_some_data_sources_take_only_the_id(build, config):
    assert inputs(build(teams(), config)) == {"id": Flag.REQUIRED}


def test_an_identity_has_what_addresses_the_object_and_its_list(build):
    team = resource(build(teams()), "team")
    assert team.identity_schema == IdentitySchema(1, {"id": "id", "org": "org"})
    assert team.list_arguments == {"org": "org"}


def test_a_secret_is_no_part_of_an_identity(build):
    team = resource(build(teams(), configured(overriding(id={"sensitive": True}))), "team")
    assert (team.identity_schema, team.list_resource) == (None, False)
    team = resource(build(teams(), configured(overriding(org={"sensitive": True}))), "team")
    assert (team.identity_schema.attributes, team.list_resource) == ({"id": "id"}, False)


@pytest.mark.parametrize(
    ("config", "expected"),
    [
        (configured(source={"match_by": "nmae"}), "nmae"),
        (configured({"list": None, "list_resource": True}), "It has no list"),
        (configured({"identity_schema": {"attributes": {"a": "idd"}}}), 'Did you mean "id"'),
        (configured({"identity_schema": {"attributes": {"a": "org"}}}), 'lacks "id"'),
        (configured({"identity_schema": {"attributes": {"a": "id", "b": "id"}}}), "twice"),
        (configured({"former_names": ["squad"]}), '"demo_squad"'),
    ],
)
def test_a_mistake_in_the_config_has_its_place(build, config, expected):
    with pytest.raises(InputError, match=rf"config\.yaml:\d+: .*{expected}"):
        build(teams(), config)


def test_a_name_that_cannot_be_looked_up_is_reported(build):
    result = build(teams(), configured({"list": None}, {"match_by": "name"}))
    assert "cannot be looked up by name: the resource team has no list" in warnings(result)


@pytest.mark.parametrize(("item", "expected"), [(obj("nick"), True), (obj("login"), False)])
def test_a_list_resource_needs_a_list_that_shows_the_key(build, item, expected):
    calls = {f"{method} /bans/{{nick}}": op(status="204") for method in ("PUT", "GET", "DELETE")}
    spec = openapi(calls | {"GET /bans": op(gives=array(item))})
    assert resource(build(spec), "ban").list_resource is expected


def test_a_pulumi_function_always_gives_the_id(build):
    schema = json.loads(emit(build(teams()).model, "pulumi")["pulumi/schema.json"])
    function = schema["functions"]["demo:index:getTeam"]
    assert (function["inputs"]["required"], function["outputs"]["required"]) == ([], ["id"])


@pytest.fixture
def release(build, save):
    return lambda spec: {"released": str(save(dumps(build(spec).model), "released.json"))}


def test_naming_the_release_changes_nothing(build, release):
    plain, held = build(teams()).model, build(teams(), release(teams())).model
    assert emit(plain, "listing") == emit(held, "listing")
    assert (plain.resources, plain.data_sources) == (held.resources, held.data_sources)


def test_a_release_gives_a_renamed_resource_its_former_name(build, release):
    squad = {"resources": {"squad": {"create": {"path": "/orgs/{org}/teams", "method": "POST"}}}}
    result = build(teams(), squad | release(teams()))
    assert resource(result, "squad").former_names == ("demo_team",)
    page = emit(result.model, "terraform")["terraform/docs/resources/squad.md"]
    assert "from = demo_team.example" in page


def test_an_identity_that_changes_after_a_release_gets_the_next_version(build, release):
    config = configured(overriding(id={"type": "string"})) | release(teams())
    assert resource(build(teams(), config), "team").identity_schema.version == 2
    config = configured(overriding(id={"sensitive": True})) | release(teams())
    assert resource(build(teams(), config), "team").identity_schema == IdentitySchema(2, {})


@pytest.mark.parametrize(
    ("team", "expected"),
    [
        ({"list_resource": False}, {"list-changed"}),
        ({"identity_schema": {"version": 0}}, {"identity-unreadable"}),
        (
            {"identity_schema": {"attributes": {"team_id": "id", "org": "org"}}},
            {"identity-unreadable", "identity-changed"},
        ),
        ({"former_names": ["demo_squad"]}, {"other-change"}),
    ],
)
def test_diff_compares_them(cli, save, team, expected):
    for name, config in ("old", configured()), ("new", configured(team)):
        providergen.generate(save(teams()), name, save(config, "c.yaml"), targets=["model"])
    assert {rule for rule, _ in changes(cli("diff", "old", "new", "--format", "json"))} == expected


def test_gaining_a_look_up_breaks_nobody_and_losing_it_does(cli, save):
    for name, config in ("without", configured(source={"match_by": []})), ("with", configured()):
        providergen.generate(save(teams()), name, save(config, "c.yaml"), targets=["model"])
    gained = cli("diff", "without", "with")
    assert gained.exit_code == 0, gained.output
    assert cli("diff", "with", "without").exit_code == 1


def test_explain_shows_them(cli, save):
    said = cli("explain", save(teams()), "team").stdout
    assert "identity_schema: id, org (version 1)" in said and "list_resource: true" in said
    said = cli("explain", save(teams()), "data.team").stdout
    assert "list   GET /orgs/{org}/teams" in said and 'match_by: ["name"]' in said
    assert "found by it in the list" in cli("explain", save(teams()), "data.team.name").stdout


def test_the_registry_pages_show_them(build):
    files = emit(build(teams()).model, "terraform")
    pages = {
        k: f"terraform/docs/{k}s/team.md" for k in ("resource", "data-source", "list-resource")
    }
    pages = {kind: " ".join(files[path].split()) for kind, path in pages.items()}
    assert 'identity = { id = 1 org = "<org>" }' in pages["resource"]
    assert "Set either `id`, or else `name` and `org`." in pages["data-source"]
    assert 'provider = demo config { org = "<org>" }' in pages["list-resource"]


def test_a_list_page_names_what_a_generated_configuration_lacks(build):
    spec = teams(obj("name", "password", id=ID, required=["name", "password"]))
    page = emit(build(spec).model, "terraform")["terraform/docs/list-resources/team.md"]
    assert "has no value for `password`." in page


def test_adopting_keeps_a_published_identity(cli, save):
    required, computed = {"type": "string", "required": True}, {"type": "number", "computed": True}
    block = {"attributes": {"id": computed, "name": required, "org": required}}
    identity = {"version": 2, "attributes": {"team_id": {"type": "number"}}}
    theirs = {
        "resource_schemas": {"demo_team": {"version": 0, "block": block}},
        "resource_identity_schemas": {"demo_team": identity},
    }
    published = save(json.dumps({"provider_schemas": {"example.com/a/demo": theirs}}), "p.json")
    result = cli("audit", save(teams()), "--schema", published, "--adopt", "-o", "adopted.yaml")
    entry = yaml.safe_load(published.with_name("adopted.yaml").read_text())["resources"]["team"]
    expected = {"version": 3, "attributes": {"org": "org", "team_id": "id"}}
    assert entry["identity_schema"] == expected, result.output
