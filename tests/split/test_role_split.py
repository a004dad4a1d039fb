"""The targets `openapi` and `python`."""

import ast
import importlib.util
import json
import sys

import pydantic
import pytest
from openapi_spec_validator import validate

import providergen
from corpus import FABRIC, SPECS
from providergen import spec as specs
from providergen.graph import OperationGraph, Role
from small_specs import STRING, array, crud, obj, openapi, ref, widgets

ID = STRING | {"readOnly": True}


def imported(folder):
    name = f"models_{folder.parent.name}_{folder.name}"
    found = importlib.util.spec_from_file_location(name, folder / "python/models.py")
    module = sys.modules[name] = importlib.util.module_from_spec(found)
    found.loader.exec_module(module)
    return module


def document_in(folder):
    return json.loads((folder / "openapi/openapi.json").read_bytes())


@pytest.fixture
def split(save, tmp_path):
    def run(spec):
        providergen.generate(save(spec), tmp_path / "out", targets=["openapi"])
        validate(document := document_in(tmp_path / "out"))
        return document["components"]["schemas"]

    return run


def members(schemas):
    return {name: list(schema.get("properties", ())) for name, schema in schemas.items()}


def test_both_targets_are_off_by_default(cli, save, tmp_path):
    cli("generate", save(widgets()))
    assert not {"openapi", "python"} & {path.name for path in (tmp_path / "out").iterdir()}
    assert 'Did you mean "python"?' in cli("generate", "spec.yaml", "--target", "pyton").stderr


def test_each_side_has_only_its_own_members(split):
    secret = STRING | {"writeOnly": True}
    spec = widgets(
        schemas={"Size": {"enum": ["s"]}}, createdAt=STRING, key=secret, size=ref("Size")
    )
    spec["components"]["schemas"]["Widget"]["required"] = ["id", "name", "key"]
    schemas = split(spec)
    assert members(schemas) == {
        "Size": [],
        "WidgetRequest": ["name", "key", "size"],
        "WidgetResponse": ["name", "id", "createdAt", "size"],
    }
    assert schemas["WidgetRequest"]["required"] == ["name", "key"]
    assert schemas["WidgetResponse"]["required"] == ["id", "name"]


def test_a_reference_keeps_the_id_that_a_create_loses(split):
    operations = crud("/widgets", ref("Widget")) | crud("/gadgets", ref("Gadget"))
    gadget = obj("name", id=ID, widget=ref("Widget"))
    schemas = split(openapi(operations, Widget=obj("id", "name", "size"), Gadget=gadget))
    assert members(schemas)["WidgetRequest"] == ["name", "size"]
    assert members(schemas)["WidgetRequestForGadget"] == ["id"]
    assert schemas["GadgetRequest"]["properties"]["widget"] == ref("WidgetRequestForGadget")


def test_a_cycle_stays_on_its_own_side(split):
    schemas = split(widgets(schemas={"Node": obj("x", below=array(ref("Node")))}, root=ref("Node")))
    for name in ("NodeRequest", "NodeResponse"):
        assert schemas[name]["properties"]["below"]["items"] == ref(name)


def test_a_tag_that_was_a_schemas_name_keeps_its_meaning(split):
    pet = {"oneOf": [ref("Cat"), ref("Dog")], "discriminator": {"propertyName": "kind"}}
    kinds = {"Cat": obj("kind", "purr"), "Dog": obj("kind", "bark")}
    found = split(widgets(schemas=kinds, pet=pet))["WidgetRequest"]["properties"]["pet"]
    expected = {tag: ref(f"{tag}Request")["$ref"] for tag in kinds}
    assert found["discriminator"]["mapping"] == expected


def test_a_name_that_is_taken_stays_with_its_schema(split):
    spec = widgets(schemas={"WidgetRequest": {"enum": ["soon"]}}, when=ref("WidgetRequest"))
    assert members(split(spec)).keys() == {
        "WidgetRequest",
        "WidgetRequestForWidget",
        "WidgetResponse",
    }


def test_spec_text_stays_text_in_python(save, tmp_path):
    code = "'''\"\"\"\\\nraise SystemExit('ran')  # {x}\x00\r\\"
    names = [code, "class", "model_config", "1st", "a.b", "__init__", "größe", "str", "Field"]
    part = obj(
        *names,
        text=STRING | {"default": code, "description": code, "title": code},
        choice={"type": "string", "enum": [code, "b"]},
        quoted=STRING | {"pattern": "^['\"]+\\\\\n?$"},
        behind=STRING | {"pattern": "(?<=a)b"},
        typed={"x-python-type": "exit()", "customTypePath": "os.abort", "default_factory": "exit"},
    )
    held = dict.fromkeys(
        ("a.b", "None", "BaseModel", "9", "é", "x'):exit()#"), part | {"description": code}
    )
    spec = widgets(schemas=held, **{f"p{n}": ref(name) for n, name in enumerate(held)})
    providergen.generate(save(spec), tmp_path / "out", targets=["python"])
    tree = ast.parse((tmp_path / "out/python/models.py").read_bytes())
    calls = {ast.unparse(node.func) for node in ast.walk(tree) if isinstance(node, ast.Call)}
    assert calls <= {"Field", "ConfigDict"}
    sent = dict.fromkeys(names, "x") | {"choice": code, "quoted": "'\"\\"}
    widget = imported(tmp_path / "out").WidgetRequest.model_validate({"name": "n", "p0": sent})
    assert widget.p0.model_dump(by_alias=True, exclude_none=True) == sent | {"text": code}
    with pytest.raises(pydantic.ValidationError):
        type(widget.p0)(quoted="other")


@pytest.mark.parametrize("name", ["azure", "aws"])
def test_other_dialects_become_valid_openapi(shared, tmp_path, name):
    providergen.generate(shared / SPECS[name], tmp_path, name="demo", targets=["openapi"])
    validate(document_in(tmp_path))


def test_fabric(shared, request, tmp_path):
    config = request.config.rootpath / "specs/fabric/config.yaml"
    providergen.generate(shared / FABRIC, tmp_path, config, targets=["openapi", "python"])
    validate(document_in(tmp_path))

    graph = OperationGraph(specs.load(str(tmp_path / "openapi/openapi.json")))
    holders = [node for node in graph.graph if "properties" in getattr(node, "data", ())]
    assert len(holders) > 300
    assert not [node for node in holders if {Role.REQUEST, Role.RESPONSE} <= graph.roles(node)]

    models = imported(tmp_path)
    original = {str(op): op for op in specs.load(str(shared / FABRIC)).operations}
    renamed = {str(op): op for op in graph.api.operations}
    create, read = "POST /fabric/v4/routers", "GET /fabric/v4/routers/{routerId}"
    for operation, side in ((create, "request"), (create, "response"), (read, "response")):
        model = getattr(models, getattr(renamed[operation], side).schema.name)
        examples = getattr(original[operation], side).examples
        assert examples
        assert all(model.model_validate(value).name == value["name"] for value, _ in examples)

    assert renamed[create].request.schema.name == "CloudRouterPostRequest"
    order = {"purchaseOrderNumber": "1", "orderId": "2"}
    router = models.CloudRouterPostRequest.model_validate({"order": order})
    assert "state" not in type(router).model_fields
    assert "order_id" not in type(router.order).model_fields
    stored = models.CloudRouterResponse.model_validate({"order": order, "state": "PROVISIONED"})
    assert stored.order.order_id == "2" and stored.state
