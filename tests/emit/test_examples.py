"""What an example holds: the spec's own values, and the resources that it refers to."""

import pytest

import providergen
import tofu
from mock_api import MockApi
from providergen.emit import emit
from small_specs import INTEGER, STRING, array, crud, obj, openapi, ref, widgets

ID = STRING | {"readOnly": True}


def example(result, name="widget", kind="resource"):
    text = emit(result.model, "terraform")[f"terraform/examples/{kind}s/demo_{name}/{kind}.tf"]
    return " ".join(text.split())


def showing(spec, *bodies, path="/widgets"):
    media = spec["paths"][path]["post"]["requestBody"]["content"]["application/json"]
    media["examples"] = {f"e{number}": {"value": body} for number, body in enumerate(bodies)}
    return spec


def family():
    """A rule lies under a network, under a project. It refers to a gateway, and names tags."""
    rule = obj(id=ID, via=ref("Gateway"), tagIds=array(STRING), required=["via", "tagIds"])
    spec = openapi(
        crud("/projects", obj("name", id=ID), "project")
        | crud("/projects/{project}/networks", obj("name", id=ID), "networkId")
        | crud("/projects/{p}/networks/{n}/rules", rule, "ruleId")
        | crud("/gateways", ref("Gateway"))
        | crud("/tags", obj("name", id=ID)),
        Gateway=obj("name", id=ID),
    )
    return showing(spec, {"via": {"id": "theirs"}}, path="/projects/{p}/networks/{n}/rules")


def test_the_request_example_is_used_under_the_attributes_names(build):
    spec = widgets(maxSize=INTEGER, parts=array(obj("partCode")), note=STRING, extra=obj())
    body = {"id": "1", "name": "left", "maxSize": 7, "parts": [{"partCode": 12}], "other": 1}
    text = example(build(showing(spec, {"note": "lacks the name"}, body)))
    assert text.endswith('{ max_size = 7 name = "left" parts = [ { part_code = "12" }, ] }')


def test_a_fields_own_example_serves_where_the_request_has_none(build):
    spec = widgets(name=STRING | {"example": "left"}, note=STRING | {"example": "unasked"})
    assert example(build(spec)).endswith('{ name = "left" }')


@pytest.mark.parametrize(
    ("schema", "value", "expected"),
    [
        (STRING | {"enum": ["a", "b"]}, "c", '"a"'),
        (STRING | {"maxLength": 3}, "long", '"exa"'),
        (STRING | {"pattern": "^ex"}, "no", '"example"'),
        (INTEGER | {"minimum": 5}, 4, "5"),
        (INTEGER, True, "1"),
        (INTEGER, 2**64, "1"),
        (array(INTEGER), ["a"], "[1]"),
        (array(INTEGER) | {"minItems": 2}, [9], "[1, 2]"),
    ],
)
def test_a_value_that_breaks_the_schema_is_replaced(build, schema, value, expected):
    text = example(build(showing(widgets(odd=schema), {"name": "a", "odd": value})))
    assert f"odd = {expected} }}" in text


def test_a_secret_in_an_example_is_copied_nowhere(build):
    result = build(showing(widgets(password=STRING), {"name": "a", "password": "hunter2"}))
    assert "password = var.widget_password" in example(result)
    assert "hunter2" not in emit(result.model, "model")["model.json"]


def test_the_example_chooses_the_variant(build):
    kinds = [
        obj(own, kind=STRING | {"enum": [own]}, required=["kind", own]) for own in ("host", "url")
    ]
    body = {"name": "a", "target": {"kind": "url", "url": "there"}}
    text = example(build(showing(widgets(target={"oneOf": kinds}), body)))
    assert 'target = { kind = "url" url = "there" }' in text


def test_a_required_object_is_never_empty(build):
    spec = widgets(side=obj(point=obj("colour", "name")))
    spec["components"]["schemas"]["Widget"]["required"].append("side")
    assert 'side = { point = { name = "example" } }' in example(build(spec))


def test_a_cycle_of_references_ends_in_a_variable(build):
    hen, egg = (obj(other, id=ID, required=[other]) for other in ("egg_id", "hen_id"))
    text = example(build(openapi(crud("/hens", hen) | crud("/eggs", egg))), "hen")
    assert "egg_id = demo_egg.for_hen.id" in text
    assert "hen_id = var.hen_egg_hen_id" in text and 'variable "hen_egg_hen_id"' in text


def test_a_data_source_creates_nothing(build):
    text = example(build(family()), "project_network", "data-source")
    assert "resource" not in text and "project = var.project_network_lookup_project" in text


@pytest.mark.targets
def test_an_example_creates_its_parents_and_what_it_refers_to(save, tmp_path):
    providergen.generate(save(family()), tmp_path / "out")
    (file,) = (tmp_path / "out/terraform/examples/resources").glob("*rule/resource.tf")
    with MockApi() as api:
        tofu.build(tmp_path / "out").workspace(DEMO_ENDPOINT=api.url).settle(file.read_text())
    paths = {path.split("/")[-2]: path for path in api.objects}
    assert paths["rules"].startswith(f"{paths['networks']}/")
    assert paths["networks"].startswith(f"{paths['projects']}/")
    rule = api.objects[paths["rules"]]
    assert f"/gateways/{rule['via']['id']}" == paths["gateways"]
    assert [f"/tags/{each}" for each in rule["tagIds"]] == [paths["tags"]]


def test_the_providers_settings_are_variables(build):
    files = emit(build(widgets()).model, "terraform")
    assert "endpoint = var.demo_endpoint" in files["terraform/examples/provider/provider.tf"]
