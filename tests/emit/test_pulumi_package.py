"""The package's own details, its modules, and the types that places share."""

import json

import pytest
import yaml

from conftest import ROOT
from providergen.diff.models import changes
from providergen.emit import emit
from providergen.model import dumps

MODULES = {"pulumi": {"modules": True, "shared_types": True}}


@pytest.fixture
def spec():
    text = (ROOT / "tests/e2e/plugin/tagged.yaml").read_text()
    # Through JSON, so that no two parts are one object.
    return json.loads(json.dumps(yaml.safe_load(text)))


@pytest.fixture
def model(build, spec):
    def run(config=None):
        usual = {"provider": {"name": "shop"}, "discover": True, "pulumi": {"shared_types": True}}
        return build(spec, usual | (config or {})).model

    return run


def schema(model):
    return json.loads(emit(model, "pulumi")["pulumi/schema.json"])


def type_of(model, name, resource="Widget"):
    found = schema(model)["resources"][f"shop:index:{resource}"]["properties"][name]
    return found.get("items", found)["$ref"].rpartition(":")[2]


def released(model, save):
    return {"released": str(save(dumps(model), "released.json"))}


def test_the_package_describes_itself_unless_the_config_does(model):
    package = schema(model({"terraform": {"address": "registry.terraform.io/acme/shop"}}))
    assert package["description"] == "A Pulumi package for managing The Shop API resources."
    assert (package["publisher"], package["license"]) == ("acme", "Apache-2.0")
    assert schema(model({"pulumi": {"package": {"license": "MIT"}}}))["license"] == "MIT"


def test_modules_follow_the_tags_only_where_the_config_asks(model):
    assert {token.split(":")[1] for token in schema(model())["resources"]} == {"index"}
    package = schema(model(MODULES | {"resources": {"till": {"pulumi_module": "front"}}}))
    assert package["resources"].keys() == {
        "shop:spareparts:Widget",
        "shop:importapi:Gadget",
        "shop:index:SparePart",
        "shop:front:Till",
    }
    assert "shop:spareparts:getWidget" in package["functions"]
    assert "shop:spareparts:Widget_Size_Unit" in package["types"]
    assert package["resources"]["shop:front:Till"]["aliases"] == [{"type": "shop:index:Till"}]


def test_a_resource_without_a_tag_joins_the_module_that_has_its_name(model, spec):
    spec["paths"]["/widgets"]["post"]["tags"] = ["Till"]
    assert "shop:till:Till" in schema(model(MODULES))["resources"]


def test_a_new_tag_is_a_reported_break_and_a_release_keeps_its_module(model, spec, save):
    before = model(MODULES)
    spec["paths"]["/widgets"]["post"]["tags"] = ["Stock"]
    found = [change.difference for change in changes(before, model(MODULES))]
    kept = [difference.keep for difference in found if difference.rule == "pulumi-renamed"]
    assert kept == [{"pulumi_module": "spareparts"}] * 2
    assert schema(model(MODULES | released(before, save))) == schema(before)


def test_a_computed_object_has_one_type_wherever_it_is(model):
    assert type_of(model(), "maker") == type_of(model(), "checkers", "Till") == "Person_Result"
    types = schema(model())["types"]
    assert [token for token in types if "Plan" in token] == ["shop:index:Person_Result_Plan_Result"]
    assert type_of(model({"pulumi": {}}), "maker") == "Widget_Maker_Result"


@pytest.mark.parametrize(
    "change",
    [
        {"ignores": ["maker.plan.seats"]},
        {"attributes": {"overrides": {"maker.login": {"sensitive": True}}}},
    ],
)
def test_a_place_that_differs_has_its_own_type_and_renames_no_other(model, change):
    changed = model({"resources": {"gadget": {"schema": change}}})
    assert type_of(changed, "maker", "Gadget") == "Gadget_Maker_Result"
    assert type_of(changed, "checkers", "Gadget") == type_of(changed, "maker") == "Person_Result"


def test_a_renamed_schema_is_a_reported_break_and_a_release_keeps_its_names(model, spec, save):
    before, unshared = model(), model({"pulumi": {}})
    spec |= json.loads(json.dumps(spec).replace("Person", "Human"))
    assert type_of(model(), "maker") == "Human_Result"
    assert {change.difference.rule for change in changes(before, model())} == {"pulumi-renamed"}
    for release in before, unshared:
        assert schema(model(released(release, save))) == schema(release)


def test_a_released_place_that_gets_another_schema_gives_up_the_name(model, spec, save):
    before = model()
    schemas = spec["components"]["schemas"]
    schemas["Gadget"] = json.loads(json.dumps(schemas["Widget"]))
    schemas["Gadget"]["properties"]["maker"]["allOf"].append({"properties": {"since": {}}})
    for path in "/gadgets", "/gadgets/{id}":
        spec["paths"][path] = json.loads(
            json.dumps(spec["paths"][path]).replace("Widget", "Gadget")
        )
    after = model(released(before, save))
    assert type_of(after, "maker", "Gadget") == "Gadget_Maker_Result"
    assert type_of(after, "maker") == "Person_Result"
    renamed = {str(c.site) for c in changes(before, after) if c.difference.rule == "pulumi-renamed"}
    assert renamed == {"gadget.maker", "data.gadget.maker"}


def test_a_new_repository_has_modules_and_shared_types(cli, save, spec, tmp_path):
    assert cli("init", save(spec), "--name", "shop", "--repository", "new").exit_code == 0
    package = json.loads((tmp_path / "new/pulumi/schema.json").read_bytes())
    assert "shop:spareparts:Widget" in package["resources"]
    assert "shop:index:Person_Result" in package["types"]


def test_an_extended_schema_does_not_take_the_name(model, spec):
    maker = spec["components"]["schemas"]["Widget"]["properties"]["maker"]
    maker["allOf"].append({"properties": {"since": {"type": "string"}}})
    assert type_of(model(), "maker") == "Widget_Maker_Result"
    assert type_of(model(), "checkers") == "Person_Result"


def test_a_numbered_name_is_not_used(model, spec):
    spec |= json.loads(json.dumps(spec).replace("Person", "inline_object_3"))
    assert type_of(model(), "maker") == "Widget_Maker_Result"
