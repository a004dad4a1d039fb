"""What a registry page says: its sentence, its group, its limits and its example."""

import pytest

from providergen.emit import emit
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref, resource, widgets

ID = STRING | {"readOnly": True}


def page(built, name="widget"):
    return emit(built.model, "terraform")[f"terraform/docs/resources/{name}.md"]


@pytest.mark.parametrize(
    ("described", "added"),
    [
        ("Widget represents a widget", ""),
        ("Widget is a thing. It spins when idle", " It spins when idle."),
        ("a thing that spins", " A thing that spins."),
        ("To make one, send a POST request.", ""),
    ],
)
def test_a_resource_has_a_sentence_of_its_own(build, described, added):
    spec = widgets()
    spec["components"]["schemas"]["Widget"]["description"] = described
    assert resource(build(spec)).description == f"Manages a widget.{added}"


def test_a_child_names_its_parent_and_tags_group_the_pages(build):
    operations = crud("/orders", obj("name", id=ID), "order")
    operations |= crud("/orders/{order}/items", obj("name", id=ID))
    operations["POST /orders"]["tags"] = ["sales-desk"]
    operations["POST /orders/{order}/items"]["tags"] = ["stock"]
    built = build(openapi(operations) | {"tags": [{"name": "stock", "x-displayName": "On hand"}]})
    assert 'subcategory: "Sales Desk"' in page(built, "order")
    assert 'subcategory: "On hand"' in page(built, "order_item")
    assert "\nManages an item of an order.\n" in page(built, "order_item")


def test_an_attribute_gives_its_limits(build):
    text = page(
        build(
            widgets(
                size=INTEGER | {"minimum": 1, "maximum": 9, "default": 3},
                code=STRING | {"maxLength": 8, "pattern": "^[a-z]+$"},
                ports=array(INTEGER | {"minimum": 0}) | {"minItems": 1},
            )
        )
    )
    assert "`size` (Number) From 1 to 9. Defaults to `3`." in text
    assert "At most 8 characters, and must match `^[a-z]+$`." in text
    assert "At least 1 element. Each element: at least 0." in text


def test_samples_fill_the_example_and_a_secret_gives_only_its_keys(build):
    settings = {"type": "object", "additionalProperties": STRING}
    overrides = {
        "part": {"sample": {"partCode": "x1"}},
        "settings": {"sample": {"url": "hunter2"}, "sensitive": True},
    }
    config = {"resources": {"widget": {"schema": {"attributes": {"overrides": overrides}}}}}
    built = build(widgets(part=obj("partCode", "other"), settings=settings), config)
    assert 'part_code = "x1"' in page(built) and "url = var.widget_settings_url" in page(built)
    assert "hunter2" not in emit(built.model, "model")["model.json"]


def test_the_config_can_write_the_page(build):
    entry = {"description": "Mine.", "subcategory": "Parts", "example": "# mine\n"}
    provider = {"description": "For **parts**.", "example": 'provider "demo" {}'}
    files = emit(
        build(widgets(), {"provider": provider, "resources": {"widget": entry}}).model, "terraform"
    )
    assert files["terraform/examples/resources/demo_widget/resource.tf"] == "# mine\n"
    assert (
        'subcategory: "Parts"\ndescription: "Mine."' in files["terraform/docs/resources/widget.md"]
    )
    assert "For **parts**." in files["terraform/docs/index.md"]
    assert files["terraform/examples/provider/provider.tf"].endswith('\nprovider "demo" {}\n')


def test_what_must_exist_already_is_a_reference_or_a_variable(build):
    repo = obj("name", owner=obj("login") | {"readOnly": True}, required=["name"])
    operations = crud("/repos/{owner}", ref("Repo"), "name")
    operations["POST /repos"] = operations.pop("POST /repos/{owner}")
    operations["PUT /repos/{owner}/{name}/watchers/{user}"] = op(status="204")
    operations["GET /repos/{owner}/{name}/watchers/{user}"] = op(status="204")
    operations["DELETE /repos/{owner}/{name}/watchers/{user}"] = op(status="204")
    create = {"path": "/repos", "method": "POST"}
    entry = {"create": create, "schema": {"attributes": {"aliases": {"owner": "owner.login"}}}}
    built = build(openapi(operations, Repo=repo), {"discover": True, "resources": {"repo": entry}})
    text = page(built, "repo_watcher")
    assert "= demo_repo.for_repo_watcher.owner.login" in text and "= var.repo_watcher_user" in text
    program = emit(built.model, "pulumi")["pulumi/examples/repo_watcher/Pulumi.yaml"]
    assert "${theRepo.owner.login}" in program


def test_the_example_repeats_the_create_that_a_probe_proved(build, save):
    settings = {"type": "object", "additionalProperties": STRING}
    kind = STRING | {"enum": ["a", "b"]}
    widget = obj("name", "maker", "site", "key", "note", id=ID, kind=kind, settings=settings)
    maker = obj("name", id=ID, ready={"type": "boolean"}, locked={"type": "boolean"})
    spec = openapi(crud("/widgets", widget) | crud("/makers", maker))
    spec["paths"]["/widgets"]["post"]["requestBody"]["content"]["application/json"]["example"] = {
        "note": "unproved"
    }
    first_create = {
        "suppliers": [{"create": "POST /makers", "fills": {"maker": "name"}, "switched_on": True}],
        "inputs": {
            "kind": {"value": "b"},
            "site": {"text": "https://{name}.invalid/"},
            "key": {"text": "{ssh_key}"},
            "settings": {"keys": ["url"]},
        },
    }
    verdicts = {"POST /widgets": {"result": "works", "first_create": first_create}}
    save({"format": 3, "resources": {}, "verdicts": verdicts}, "observations.yaml")
    built = build(spec, {"observations": "observations.yaml"})
    text = emit(built.model, "terraform")["terraform/examples/resources/demo_widget/resource.tf"]
    assert " ".join(text[text.index("resource") :].split()) == (
        'resource "demo_maker" "for_widget" { name = "example" ready = true } '
        'resource "demo_widget" "example" { key = var.widget_key kind = "b" '
        'maker = demo_maker.for_widget.name name = "example" '
        'settings = { url = var.widget_settings_url } site = "https://example.invalid/" }'
    )
