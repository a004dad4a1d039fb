"""Speakeasy's and Kubernetes's extensions are read as stated facts."""

from small_specs import (
    STRING,
    array,
    attributes,
    built,
    crud,
    obj,
    op,
    openapi,
    resource,
    warnings,
    widgets,
)

ENTITY = "x-speakeasy-entity-operation"
THING = obj("id", "name", "handle")


def marked(**more):
    match = {"name": "ref", "in": "path", "schema": STRING, "x-speakeasy-match": "handle"}
    calls = {
        "POST /provision": op(obj("name"), THING) | {ENTITY: "EdgeNode#create"},
        "GET /state/{ref}": op(gives=THING, parameters=[match])
        | {ENTITY: ["EdgeNode#read", {"entityOperation": "EdgeNode#create#2"}]},
        "POST /state/{ref}/retire": op() | {ENTITY: "EdgeNode#delete"},
        "GET /all": op(gives=array(THING))
        | {ENTITY: {"terraform-resource": None, "terraform-datasource": "Fleet#get"}},
    }
    return openapi(calls | crud("/widgets", THING) | more)


def test_the_stated_entities_are_the_provider(tmp_path):
    model = built(tmp_path, marked()).model
    (node,) = model.resources
    paths = {step: call.path for step, call in node.operations.items() if call}
    assert paths == {
        "create": "/provision",
        "read": "/state/{ref}",
        "delete": "/state/{ref}/retire",
    }
    assert (node.name, node.identity) == ("edge_node", ("handle",))
    assert [lookup.name for lookup in model.data_sources] == ["edge_node", "fleet"]


def test_an_update_that_takes_a_list_is_left_out_with_a_warning(tmp_path):
    update = op(obj(states=array(THING))) | {ENTITY: "EdgeNode#update"}
    result = built(tmp_path, marked(**{"PUT /state": update}))
    assert resource(result, "edge_node").operations["update"] is None
    assert '"PUT /state" may need a list of objects' in warnings(result)


def test_a_delete_that_is_a_patch_sends_its_defaults(tmp_path):
    calls = {
        "PATCH /banner": op(obj("text")) | {ENTITY: "Banner#create,update"},
        "GET /banner": op(gives=obj("text")) | {ENTITY: "Banner#read"},
        "PATCH /banner#delete": op(obj(text=STRING | {"default": ""})) | {ENTITY: "Banner#delete"},
    }
    found = resource(built(tmp_path, openapi(calls)), "banner")
    assert found.operations["delete"].fields == {"text": ""}


def test_the_marked_object_of_a_response_is_the_resource(tmp_path):
    node = THING | {"x-speakeasy-entity": "EdgeNode"}
    other = obj("id") | {"x-speakeasy-entity": "Site"}
    spec = marked()
    shown = op(gives=obj(view=obj("path", node=node, site=other), expanded=array(obj("a"))))
    spec["paths"]["/state/{ref}"]["get"] |= shown
    found = resource(built(tmp_path, spec), "edge_node")
    assert found.operations["read"].response_envelope == ("view", "node")
    assert [attribute.name for attribute in found.attributes] == ["handle", "id", "name"]


def test_speakeasys_marks_on_fields(tmp_path):
    keys = ("param-readonly", "param-computed", "param-force-new", "param-sensitive", "ignore")
    members = {
        name: STRING | {f"x-speakeasy-{key}": True} for name, key in zip("abcde", keys, strict=True)
    }
    members["f"] = STRING | {"x-speakeasy-name-override": "label"}
    members["g"] = STRING | {"x-speakeasy-terraform-ignore": True}
    members["i"] = STRING | {"x-speakeasy-terraform-ignore": "schema"}
    members["h"] = STRING | {"enum": ["x"], "x-speakeasy-unknown-values": "allow"}
    found = attributes(built(tmp_path, widgets(**members)))
    assert set(found) == {"a", "b", "c", "d", "h", "id", "label", "name"}
    assert (found["a"].flag, found["b"].flag) == ("computed", "optional_computed")
    assert (found["c"].replace, found["d"].sensitive, found["label"].wire_name) == (True, True, "f")
    assert found["h"].checks.enum == ()


def test_kubernetess_marks(tmp_path):
    spec = widgets(
        apiVersion=STRING,
        kind=STRING,
        zones=array(STRING) | {"x-kubernetes-list-type": "set"},
        port={"x-kubernetes-int-or-string": True},
        tier=STRING | {"x-kubernetes-validations": [{"rule": "self == oldSelf"}]},
    )
    kind = {"group": "shop.example", "version": "v1", "kind": "Widget"}
    spec["components"]["schemas"]["Widget"]["x-kubernetes-group-version-kind"] = [kind]
    spec["paths"]["/feed/{id}"] = {"get": op(gives=THING) | {"x-kubernetes-action": "watch"}}
    result = built(tmp_path, spec)
    found = attributes(result)
    assert (found["api_version"].default, found["kind"].default) == ("shop.example/v1", "Widget")
    assert (found["zones"].type, found["port"].type, found["tier"].replace) == (
        "set",
        "string",
        True,
    )
    assert [lookup.name for lookup in result.model.data_sources] == ["widget"]
