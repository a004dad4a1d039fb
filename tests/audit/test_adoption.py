"""What `--adopt` makes of parameters, data sources and the provider's own block."""

import json
from pathlib import Path

import pytest
import yaml
from test_audit import OPTIONAL, REQUIRED, attribute, block, body

import providergen
from providergen.model import walk
from small_specs import STRING, array, crud, obj, op, openapi
from spec_pairs import READ_ONLY, widget

FAULTS = Path(__file__).parents[1] / "faults"
COMPUTED, SDK_ID = attribute("computed"), attribute("optional computed")


@pytest.fixture
def adopt(cli, save):
    """Returns the report and the model. Adopting once more must change nothing."""

    def run(spec, resources=None, sources=None, settings=None, schema=None):
        served = {"resource_schemas": resources or {}, "data_source_schemas": sources or {}}
        served |= {"provider": settings} if settings else {}
        published = {"provider_schemas": {"example.com/acme/demo": served}}
        options = "--schema", schema or save(json.dumps(published), "schema.json"), "--adopt"
        options += "--format", "json"
        spec = spec if isinstance(spec, Path) else save(spec)
        report = json.loads(cli("audit", spec, *options, "-o", "adopted.yaml").stdout)
        again = json.loads(cli("audit", "-c", "adopted.yaml", *options).stdout)
        assert (again["config"], again["guesses"]) == (report["config"], report["guesses"])
        return report, providergen.build(config="adopted.yaml").model

    return run


def filling(resource, step):
    """The attribute, and its flag, behind each parameter of a call."""
    flags = {attribute.name: attribute.flag for attribute in resource.attributes}
    arguments = resource.operations[step].arguments
    return {each.name: (each.attribute, flags[each.attribute]) for each in arguments}


def adopt_fault(adopt, name):
    report, model = adopt(FAULTS / f"{name}.yaml", schema=FAULTS / f"{name}.published.json")
    assert report["findings"] == []
    return model.resources[0]


def test_an_id_that_users_set_names_the_parent(adopt):
    record = adopt_fault(adopt, "21-parent-id")
    assert filling(record, "read") == {
        "id": ("id", "required"),
        "record_id": ("record_id", "computed"),
    }


def test_a_parent_of_the_same_kind_keeps_its_name(adopt):
    folder = adopt_fault(adopt, "21-nested-folder")
    assert filling(folder, "create") == {"folder_id": ("folder_id", "required")}
    assert filling(folder, "delete") == {"folder_id": ("id", "computed")}


def child_of(parameter):
    thing = obj("name", id=READ_ONLY, required=["name"])
    return openapi(crud(f"/owners/{{{parameter}}}/things", thing, "thingId"))


@pytest.mark.parametrize(
    ("parameter", "published", "is_paired"),
    [
        ("connectionId", "connection_uuid", True),
        ("project_id", "project", True),
        ("org", "organization", True),
        ("RepositoryGuid", "repo_id", True),
        ("team_slug", "team_name", True),
        ("zone_id", "zone_name", False),
        ("zone_id", "region_id", False),
        ("port_id", "port_group_id", False),
    ],
)
def test_renamed_parameters(adopt, parameter, published, is_paired):
    theirs = body(id=SDK_ID, name=REQUIRED, **{published: REQUIRED})
    report, model = adopt(child_of(parameter), {"demo_owner_thing": theirs})
    assert (filling(model.resources[0], "read")[parameter][0] == published) == is_paired
    edits = [found["edit"] for found in report["findings"]]
    assert edits == ([] if is_paired else ["Set it: it is new, and required."])


def test_two_candidates_for_a_parameter_are_no_pair(adopt):
    theirs = body(name=REQUIRED, site=REQUIRED, site_uuid=REQUIRED)
    _, model = adopt(child_of("siteId"), {"demo_owner_thing": theirs})
    assert filling(model.resources[0], "read")["siteId"][0] == "site_id"


def test_an_own_id_under_another_name_frees_the_id_that_the_provider_made(adopt):
    theirs = body(id=SDK_ID, name=REQUIRED, site_id=REQUIRED, thing_id=COMPUTED)
    _, model = adopt(child_of("siteId"), {"demo_owner_thing": theirs})
    (thing,) = model.resources
    assert thing.identity == ("site_id", "thing_id")
    assert [a.wire_name for a in thing.attributes if a.name == "id"] == [None]


def test_data_sources(adopt):
    thing = obj("name", id=READ_ONLY, site=obj("zone"), required=["name"])
    spec = openapi(crud("/things", thing) | {"GET /things": op(gives=array(thing))})
    site = attribute("computed", ["list", ["object", {"zone": "string"}]])
    results = attribute("computed", ["list", ["object", {"id": "string", "name": "string"}]])
    sources = {
        "demo_cloud_thing": body(id=SDK_ID, uuid=REQUIRED, site=site, name=OPTIONAL),
        "demo_cloud_things": body(id=SDK_ID, results=results),
    }
    report, model = adopt(spec, {"demo_cloud_thing": body(name=REQUIRED)}, sources)
    one, many = model.data_sources
    assert filling(one, "read") == {"id": ("uuid", "required")}
    assert dict(walk(one.attributes))["site"].wrapped_in == "list"
    assert (many.name, [a.name for a in many.attributes]) == ("cloud_things", ["id", "results"])
    assert dict(walk(one.attributes))["id"].read_path == ("id",)
    # The read takes no name, and to ignore one would return the wrong object.
    edits = {(found["attribute"], found["edit"]) for found in report["findings"]}
    assert edits == {("name", "Stop setting it: it is now computed.")}


def test_the_providers_own_block(adopt):
    spec = widget(top={"security": [{"bearer": []}]})
    spec["components"]["securitySchemes"] = {"bearer": {"type": "http", "scheme": "bearer"}}
    settings = body(
        base_url=attribute("optional", description="Such as EU_WEST."),
        demo_token=attribute("required", description="Or the `DEMO_API_KEY` environment variable."),
        max_retries=attribute("optional", "number"),
        assume=block("list", role=OPTIONAL, secret=attribute("optional", sensitive=True)),
        headers=attribute("optional", ["list", "string"]),
    )
    report, model = adopt(spec, {"demo_widget": body(name=REQUIRED)}, settings=settings)
    provider, attributes = model.provider, dict(walk(model.provider.attributes))
    assert provider.aliases == {"base_url": "endpoint", "demo_token": "token"}
    assert provider.further_variables == {"token": ("DEMO_API_KEY",)}
    assert attributes["demo_token"].sensitive and attributes["assume.secret"].sensitive
    assert attributes["assume"].block and attributes["headers"].type_name == "list(string)"
    assert report["inputs"] == {"published": 8, "kept": 8}
    idle = {each["attribute"] for each in report["guesses"] if "no effect" in each["message"]}
    assert idle == {"assume", "headers", "max_retries"}


def test_adoption_keeps_what_the_config_says_with_null_and_the_files_that_it_names(cli, save):
    schema = save(json.dumps({"provider_schemas": {"example.com/acme/demo": {}}}), "schema.json")
    entry = {"list": None, "before_delete": None, "fields": {"owner": None}}
    unsaid = {"state": None, "schema": {"attributes": {"overrides": {"name": None}}}}
    config = {"out": "built", "lint": {"baseline": "known.json"}}
    config = save(
        json.dumps(config | {"resources": {"owner_thing": entry | unsaid}}), "config.json"
    )
    spec = save(child_of("ownerId"))
    Path("moved").mkdir()
    options = "--schema", schema, "--adopt", "-o", "moved/adopted.yaml"
    assert cli("audit", spec, "-c", config, *options).stderr.startswith("Wrote")
    adopted = yaml.safe_load(Path("moved/adopted.yaml").read_text())
    assert (adopted["out"], adopted["lint"]) == ("../built", {"baseline": "../known.json"})
    assert adopted["resources"]["owner_thing"] == entry | {
        "create": {"path": "/owners/{ownerId}/things", "method": "POST"},
        "schema": {"attributes": {"overrides": {"name": {}}}},
    }


@pytest.mark.parametrize(
    ("usual", "sent"),
    [("siteCode", "costCentre"), ("site_code", "cost_centre"), ("site-code", "cost-centre")],
)
def test_what_the_spec_lacks_is_declared_in_the_apis_style(adopt, usual, sent):
    extra = block("list", 0, 1, code=REQUIRED, label=COMPUTED)
    theirs = body(name=REQUIRED, cost_centre=extra)
    report, model = adopt(widget(**{usual: STRING}), {"demo_widget": theirs})
    attributes = dict(walk(model.resources[0].attributes))
    centre = attributes["cost_centre"]
    assert (centre.wire_name, centre.block, centre.wrapped_in) == (sent, True, "list")
    assert attributes["cost_centre.code"].carried_by == ("create", "update", "read")
    assert attributes["cost_centre.label"].flag == "computed"
    assert [each["attribute"] for each in report["guesses"]] == ["cost_centre"]


def test_an_audit_prints_its_totals_first(cli, save):
    theirs = body(name=REQUIRED, site=block("list", zone=OPTIONAL), legacy=OPTIONAL)
    published = {"provider_schemas": {"a/b/demo": {"resource_schemas": {"demo_widget": theirs}}}}
    printed = cli("audit", save(widget(site=obj("zone"))), "--schema", save(published, "p.yaml"))
    first = printed.stdout.splitlines()[0]
    assert first.startswith("0 errors, 1 warning, ")
    assert first.endswith("Inputs that keep their name and syntax: 1 of 4.")
