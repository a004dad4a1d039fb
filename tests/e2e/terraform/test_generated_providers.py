"""From a spec, through `generate`, to OpenTofu."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from models import write

import providergen
import tofu
from corpus import SPECS
from providergen.model import walk

SPECS_FOLDER = Path(__file__).parents[3] / "specs"
TARGETS = ["model", "terraform"]

ROUTER = {
    "type": '"XF_ROUTER"',
    "name": '"edge"',
    "account": "{ account_number = 1 }",
    "location": '{ metro_code = "AM" }',
    "package": '{ code = "STANDARD" }',
    "project": '{ project_id = "1" }',
    "notifications": '[{ type = "ALL", emails = ["ops@example.com"] }]',
}
NASTY = '"q" `b` \\ {\n*/ // x.Y(\r\n\t\x1b\u2028\u202e\ufeff %s ${a} {{b}} 名😀('
NAMES = [
    *("type", "func", "range", "map", "default", "init", "schema", "types", "String", "ctx"),
    *("count", "for_each", "_links", "foo_1", "foo1", "Foo-1", "+1", "-1", "1st", "", "$", "../x"),
    *("名前", "имя", "größe", 'a"b', "c`d", "e\nf", "*/", "g\\", NASTY),
]


def assert_loads(out):
    provider = tofu.build(out)
    schema = provider.schema()
    tofu.assert_same_flags(schema, json.loads((out / "model.json").read_bytes()))
    return schema


@pytest.fixture(scope="module")
def fabric_out(shared, tmp_path_factory):
    out = tmp_path_factory.mktemp("fabric")
    spec = shared / "corpus/equinix-fabric-4.13/spec.yaml"
    providergen.generate(spec, out, name="equinix", targets=TARGETS)
    return out


@pytest.fixture(scope="module")
def fabric(fabric_out):
    return tofu.build(fabric_out)


def router(**changes):
    arguments = (f"{name} = {value}\n" for name, value in (ROUTER | changes).items() if value)
    return f'resource "equinix_router" "it" {{\n{"".join(arguments)}}}\n'


@pytest.mark.targets
class TestFabric:
    def test_it_is_clean_and_loads_with_the_models_flags(self, fabric_out, fabric):
        tofu.assert_clean(fabric_out / "terraform")
        model = json.loads((fabric_out / "model.json").read_bytes())
        tofu.assert_same_flags(fabric.schema(), model)

    def test_a_valid_router_is_accepted(self, fabric):
        assert fabric.errors(router()) == []

    @pytest.mark.parametrize(
        ("change", "message"),
        [
            ({"name": None}, 'The argument "name" is required'),
            ({"location": "{}"}, 'attribute "metro_code" is required'),
            ({"state": '"PROVISIONED"'}, "Read-Only Attribute"),
            ({"package": '{ code = "HUGE" }'}, "package.code value must be one of"),
        ],
    )
    def test_a_wrong_router_is_refused(self, fabric, change, message):
        (error,) = fabric.errors(router(**change))
        assert message in error


@pytest.mark.targets
def test_the_example_is_clean_and_loads(tmp_path):
    example = SPECS_FOLDER / "example"
    providergen.generate(example / "spec.yaml", tmp_path, example / "config.yaml", targets=TARGETS)
    tofu.assert_clean(tmp_path / "terraform")
    assert assert_loads(tmp_path)["resource_schemas"]


@pytest.mark.targets
def test_every_case_is_clean_and_loads(tmp_path):
    """As one provider, because linking is most of the time that a small one takes."""
    resources, data_sources = [], []
    for number, spec in enumerate(sorted(SPECS_FOLDER.glob("cases/*/spec.yaml"))):
        config = next(spec.parent.glob("config.yaml"), None)
        model = providergen.build(spec, config, name="cases").model
        resources += (replace(r, name=f"case{number}_{r.name}") for r in model.resources)
        data_sources += (replace(d, name=f"case{number}_{d.name}") for d in model.data_sources)
    assert resources
    module = replace(model.terraform, packages_only=False)
    merged = replace(
        model, terraform=module, resources=(*resources,), data_sources=(*data_sources,)
    )
    tofu.assert_clean(write(merged, tmp_path) / "terraform")
    assert_loads(tmp_path)


def nasty_spec():
    text = {"type": "string", "description": NASTY, "enum": [NASTY, "`"], "default": NASTY}
    members = dict.fromkeys(NAMES, text) | {"pattern": {"type": "string", "pattern": '^[`"]\\*/$'}}
    variants = [
        {"title": NASTY + name, "required": [name], "properties": {name: text}} for name in "ab"
    ]
    nested = {key: {"type": "object", "properties": members} for key in ("select", "住所")}
    properties = members | nested | {"union": {"oneOf": variants}, "id": {"type": "string"}}
    schema = {"type": "object", "description": NASTY, "properties": properties}
    body = {"description": NASTY, "content": {"application/json": {"schema": schema}}}
    answers = {"description": NASTY, "responses": {"200": body}}
    paths = {}
    for name in ("things", "types", "main", "tests", "windows", "機械", 'a`b"c*', "機" * 60):
        paths[f"/{name}"] = {"post": answers | {"requestBody": body}}
        paths[f"/{name}/{{id}}"] = {
            "parameters": [{"name": "id", "in": "path", "required": True, "schema": {}}],
            "get": answers,
            "delete": {"responses": {"204": {"description": ""}}},
        }
    return {"openapi": "3.0.3", "info": {"title": NASTY, "version": NASTY}, "paths": paths}


@pytest.mark.targets
def test_no_text_breaks_out_of_the_go(tmp_path):
    spec, out = tmp_path / "spec.json", tmp_path / "out"
    spec.write_text(json.dumps(nasty_spec()))
    providergen.generate(spec, out, name="go-func", targets=TARGETS)
    tofu.assert_clean(out / "terraform")
    served = assert_loads(out)["resource_schemas"]

    resources = providergen.build(spec, name="go-func").model.resources
    assert len(resources) == 8
    (thing,) = (resource for resource in resources if resource.name == "thing")
    assert set(NAMES) <= {attribute.wire_name for _, attribute in walk(thing.attributes)}
    (func,) = (attribute for attribute in thing.attributes if attribute.name == "func")
    assert "*/" in func.description
    assert served["go-func_thing"]["block"]["attributes"]["func"]["description"] == func.description


@pytest.mark.corpus
@pytest.mark.parametrize("name", SPECS)
def test_every_vendors_provider_builds_and_loads(shared, tmp_path, name):
    providergen.generate(shared / SPECS[name], tmp_path, name="acme", targets=TARGETS)
    tofu.assert_formatted(tmp_path / "terraform")
    assert assert_loads(tmp_path)["resource_schemas"]
