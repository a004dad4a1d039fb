import json
import zipfile

import pytest

import providergen
from corpus import SPECS
from small_specs import (
    INTEGER,
    STRING,
    array,
    attributes,
    built,
    crud,
    listing,
    obj,
    op,
    openapi,
    ref,
    resource,
    save,
    warnings,
    widgets,
)

SITE = obj("code", "city", required=["code"])
ID = STRING | {"readOnly": True}
LISTING = """\
widget.backup  object  computed
widget.backup.city  string  computed
widget.backup.code  string  computed
widget.id  string  computed
widget.kind  string  optional
widget.memo  string  optional
widget.note  string  optional
widget.site  object  required
widget.site.city  string  optional
widget.site.code  string  required
widget.size  integer  optional
widget.tenant  integer  required  replace
"""


def widget(site, **differing):
    return obj(id=ID, site=site, required=["site"], **differing)


def up_to_3_0(site, nullable):
    return widget(
        site,
        backup={"allOf": [site], "readOnly": True},
        kind=STRING | {"enum": ["round"]},
        memo=STRING | {nullable: True},
        note=STRING | {nullable: True},
        size=INTEGER | {"minimum": 0, "exclusiveMinimum": True},
    )


def version_3(body, version="3.0.3", **schemas):
    spec = openapi(crud("/tenants/{tenant}/widgets", body), version, **schemas)
    for item in spec["paths"].values():
        item["parameters"] = [{"name": "tenant", "in": "path", "required": True, "schema": INTEGER}]
    spec["components"]["securitySchemes"] = {"basic": {"type": "http", "scheme": "basic"}}
    return spec | {
        "servers": [{"url": "https://{host}/v1", "variables": {"host": {"default": "a.test"}}}]
    }


def openapi_3_0(folder):
    return version_3(ref("Widget"), Widget=up_to_3_0(ref("Site"), "nullable"), Site=SITE)


def openapi_3_1(folder):
    site = ref("Widget/$defs/Site")
    schema = widget(
        site,
        backup=site | {"readOnly": True},
        kind={"const": "round"},
        note={"type": ["string", "null"]},
        memo={"anyOf": [STRING, {"type": "null"}]},
        size=INTEGER | {"exclusiveMinimum": 0},
    )
    return version_3(ref("Widget"), "3.1.0", Widget=schema | {"$defs": {"Site": SITE}})


def split_over_files(folder):
    save(folder / "my models" / "site.json", {"Site": SITE})
    save(folder / "my models" / "widget.json", up_to_3_0({"$ref": "site.json#/Site"}, "nullable"))
    spec = version_3({"$ref": "../my%20models/widget.json"})
    for number, (path, item) in enumerate(spec["paths"].items()):
        save(folder / "paths" / f"{number}.json", item)
        spec["paths"][path] = {"$ref": f".\\paths\\{number}.json" if number else "paths/0.json"}
    return spec


def swagger(paths, **definitions):
    info = {"title": "Demo", "version": "2024-01-01"}
    return {"swagger": "2.0", "info": info, "paths": paths, "definitions": definitions}


def swagger_operations(schema):
    gives = {"responses": {"200": {"description": "", "schema": schema}}}
    takes = gives | {"parameters": [{"name": "body", "in": "body", "schema": schema}]}
    return takes, gives, {"responses": {"204": {"description": ""}}}


def swagger_2(folder):
    takes, gives, delete = swagger_operations({"$ref": "#/definitions/Widget"})
    tenant = {"parameters": [{"$ref": "#/parameters/Tenant"}]}
    paths = {
        "/tenants/{tenant}/widgets": tenant | {"post": takes},
        "/tenants/{tenant}/widgets/{id}": tenant | {"get": gives, "patch": takes, "delete": delete},
    }
    schema = up_to_3_0({"$ref": "#/definitions/Site"}, "x-nullable")
    return swagger(paths, Widget=schema, Site=SITE) | {
        "parameters": {
            "Tenant": {"name": "tenant", "in": "path", "required": True, "type": "integer"}
        },
        "securityDefinitions": {"basic": {"type": "basic"}},
        "host": "a.test",
        "basePath": "/v1",
    }


@pytest.mark.parametrize("dialect", [swagger_2, openapi_3_0, openapi_3_1, split_over_files])
def test_one_api_gives_one_listing_in_every_dialect(tmp_path, dialect):
    result = built(tmp_path, dialect(tmp_path))
    assert listing(result) == listing(built(tmp_path, openapi_3_0(tmp_path)))
    plain = listing(result).replace("optional_computed", "optional")
    lines = [line.partition("  guessed")[0] for line in plain.splitlines()]
    assert [line for line in lines if line.startswith("widget.")] == LISTING.splitlines()
    found = attributes(result)
    assert (found["kind"].checks.enum, found["size"].checks.minimum) == (("round",), 1)
    assert result.model.provider.endpoint == "https://a.test/v1"
    assert [auth.kind for auth in result.model.provider.auth] == ["basic"]
    assert not result.warnings


def test_swagger_form_fields_equal_a_form_body(tmp_path):
    fields = [
        {"name": "name", "in": "formData", "type": "string", "required": True},
        {"name": "sizes", "in": "formData", "type": "array", "items": INTEGER},
    ]
    _, gives, _ = swagger_operations(obj("id", "name"))
    paths = {"/widgets": {"post": gives | {"parameters": fields}}, "/widgets/{id}": {"get": gives}}
    old = built(tmp_path, swagger(paths))
    form = obj("name", sizes=array(INTEGER), required=["name"])
    create = op(form, obj("id", "name"), media="application/x-www-form-urlencoded")
    new = openapi({"POST /widgets": create, "GET /widgets/{id}": op(gives=obj("id", "name"))})
    assert listing(old) == listing(built(tmp_path, new))
    assert "widget.sizes  list(integer)  optional" in listing(old)
    assert resource(old).operations["create"].encoding == "form"


@pytest.fixture
def azure(tmp_path):
    def mutable(*when):
        return STRING | {"x-ms-mutability": list(when)}

    def enum(is_open):
        return STRING | {"enum": ["a", "b"], "x-ms-enum": {"name": "E", "modelAsString": is_open}}

    inner = obj(
        "colour",
        region=mutable("create", "read"),
        era=mutable("read"),
        seed=mutable("create", "update"),
        phrase=STRING | {"x-ms-secret": True},
        closed=enum(False),
        open=enum(True),
        required=["colour"],
    )
    outer = obj(id=ID, properties={"$ref": "#/definitions/Inner", "x-ms-client-flatten": True})
    takes, gives, delete = swagger_operations(outer)
    slow = {
        "x-ms-long-running-operation": True,
        "x-ms-long-running-operation-options": {"final-state-via": "location"},
    }
    version = {"name": "api-version", "in": "query", "required": True, "type": "string"}
    item = {"parameters": [version], "put": takes | slow, "get": gives, "delete": delete}
    return built(tmp_path, swagger({"/widgets/{widgetName}": item}, Inner=inner))


def test_client_flatten_lifts_members_and_remembers_their_place(azure):
    colour = attributes(azure)["colour"]
    assert (colour.flag, colour.wire_parents) == ("required", ("properties",))
    assert "properties" not in attributes(azure)


def test_mutability(azure):
    found = attributes(azure)
    assert (found["region"].replace, found["colour"].replace) == (True, False)
    assert found["era"].flag == "computed"
    assert found["seed"].carried_by == ("create", "update")


def test_secrets_and_open_enums(azure):
    found = attributes(azure)
    assert (found["phrase"].sensitive, found["colour"].sensitive) == (True, False)
    assert (found["closed"].checks.enum, found["open"].checks.enum) == (("a", "b"), ())


def test_long_running_operations_and_the_api_version(azure):
    operations = resource(azure).operations
    assert (operations["create"].polling, operations["read"].polling) == ("location", None)
    assert [a.value for a in operations["read"].arguments] == [None, "2024-01-01"]


def test_a_discriminator_gathers_the_schemas_that_extend_its_base(tmp_path):
    schemas = {
        "Pet": obj("kind", required=["kind"]) | {"discriminator": {"propertyName": "kind"}},
        "Cat": {"allOf": [ref("Pet"), obj("purr")]},
        "Dog": {"allOf": [ref("Pet"), obj("bark")]},
    }
    found = attributes(built(tmp_path, widgets(pet=ref("Pet"), schemas=schemas)))
    assert [member.name for member in found["pet"].attributes] == ["bark", "kind", "purr"]


def resource_schema(type_name, **more):
    port = {"$ref": "#/definitions/Port"}
    return obj(
        "Arn", "Name", "Zone", "Seed", Main=port, Spares=array(port), Extra={"type": "object"}
    ) | {
        "typeName": type_name,
        "definitions": {"Port": obj("Label", "Speed")},
        "required": ["Zone"],
        "handlers": {step: {} for step in ("create", "read", "update", "delete")},
        "primaryIdentifier": ["/properties/Zone", "/properties/Name"],
        "readOnlyProperties": ["/properties/Arn", "/properties/Spares/*/Speed"],
        "createOnlyProperties": ["/properties/Zone", "/properties/Name"],
        "writeOnlyProperties": ["/properties/Seed", "/properties/Gone", "/properties/Extra/Key"],
        **more,
    }


def test_a_cloudformation_schema(tmp_path):
    result = built(tmp_path, resource_schema("Demo::Shop::Widget"))
    found = attributes(result, "shop_widget")
    assert resource(result, "shop_widget").identity == ("zone", "name")
    assert (found["zone"].flag, found["arn"].flag) == ("required", "computed")
    assert {name for name, attribute in found.items() if attribute.replace} == {"name", "zone"}
    assert (found["spares.speed"].flag, found["main.speed"].flag) == ("computed", "optional")
    assert "read" not in found["seed"].carried_by


def test_a_listed_path_that_is_not_declared_adds_no_attribute(tmp_path):
    found = attributes(built(tmp_path, resource_schema("Demo::Shop::Widget")), "shop_widget")
    assert ("gone" in found, found["extra"].type) == (False, "json")


def test_a_folder_of_cloudformation_schemas(tmp_path):
    handlers = {step: {} for step in ("create", "read", "delete")}
    save(tmp_path / "a.json", resource_schema("Demo::Shop::Widget"))
    save(tmp_path / "b.json", resource_schema("Demo::Shop::Till", handlers=handlers))
    save(tmp_path / "notes.json", {"about": "something else"})
    result = providergen.build(str(tmp_path), name="demo")
    assert [found.name for found in result.model.resources] == ["shop_till", "shop_widget"]
    assert attributes(result, "shop_till")["seed"].replace
    assert "notes.json:1: not a CloudFormation resource schema" in warnings(result)


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"handlers": {}}, "it has no `handlers`"),
        ({"primaryIdentifier": []}, "it has no `primaryIdentifier`"),
        ({"typeName": "Demo::Shop::a/{b}"}, "its name has more than letters and digits"),
        ({"typeName": "Demo::Shop::Widget"}, "another file has this type"),
    ],
)
def test_a_type_that_cloud_control_cannot_serve_is_left_out(tmp_path, change, why):
    save(tmp_path / "a.json", resource_schema("Demo::Shop::Widget"))
    save(tmp_path / "b.json", resource_schema("Demo::Shop::Till") | change)
    result = providergen.build(str(tmp_path))
    assert [found.name for found in result.model.resources] == ["shop_widget"]
    assert f"is left out, because {why}" in warnings(result)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return str(path)


def test_a_zip_of_schemas_is_named_after_its_main_vendor(tmp_path):
    types = "Acme::Shop::Door", "Demo::Shop::Till", "Demo::Shop::Widget"
    files = {f"all/{number}.json": resource_schema(name) for number, name in enumerate(types)}
    result = providergen.build(zipped(tmp_path / "a.zip", files | {"bad.json": "{", "a.txt": "["}))
    assert (result.model.provider.name, len(result.model.resources)) == ("demo", 3)
    assert "bad.json:1: not valid JSON" in warnings(result) and "a.txt" not in warnings(result)


def test_a_zip_that_is_empty_damaged_or_too_large_is_refused(tmp_path, monkeypatch):
    with pytest.raises(providergen.InputError, match="holds no CloudFormation"):
        providergen.build(zipped(tmp_path / "empty.zip", {}))
    (tmp_path / "cut.zip").write_bytes(b"PK\x03\x04 and no more")
    with pytest.raises(providergen.InputError, match="cannot read this zip"):
        providergen.build(str(tmp_path / "cut.zip"))
    monkeypatch.setattr("providergen.limits.TOTAL_BYTES", 5000)
    with pytest.raises(providergen.InputError, match="larger than the limit"):
        providergen.build(zipped(tmp_path / "large.zip", {"a.json": " " * 10_000}))


@pytest.mark.parametrize(("stated", "minutes"), [(None, 120), (600, 600), ("soon", 120), (-1, 120)])
def test_a_step_has_as_long_as_the_slowest_handler(tmp_path, stated, minutes):
    schema = resource_schema("Demo::Shop::Widget")
    schema["handlers"]["update"] = {"timeoutInMinutes": stated}
    assert resource(built(tmp_path, schema), "shop_widget").wire.timeout_minutes == minutes


def test_what_the_lists_leave_out_is_stated_too(tmp_path):
    schema = resource_schema(
        "Demo::Shop::Widget", conditionalCreateOnlyProperties=["/properties/Seed"]
    )
    found = attributes(built(tmp_path, schema), "shop_widget")
    rules = {"not_listed_read_only", "not_listed_required", "not_listed_create_only"}
    assert rules <= {reason.rule for reason in found["main.label"].reasons}
    assert not found["seed"].replace and "conditionally create-only" in str(found["seed"].reasons)


def test_a_name_that_the_schema_does_not_require_is_left_to_the_server(tmp_path):
    found = attributes(built(tmp_path, resource_schema("Demo::Shop::Widget")), "shop_widget")
    assert (found["name"].flag, found["name"].guesses) == ("optional_computed", ())


def test_azures_api_schema_offers_each_form_of_its_document(shared):
    found = attributes(providergen.build(str(shared / SPECS["azure"]), name="azure"), "api_schema")
    documents = [found[name] for name in ("value", "definitions", "components")]
    assert [attribute.type for attribute in documents] == ["string", "json", "json"]
    assert all(attribute.flag == "optional" for attribute in documents)


def test_the_aws_stage_is_replaced_when_its_identity_changes(shared):
    result = providergen.build(str(shared / SPECS["aws"]), name="aws")
    found = attributes(result, "api_gateway_stage")
    assert found["rest_api_id"].flag == "required"
    assert {name for name, a in found.items() if a.replace} == {"rest_api_id", "stage_name"}
