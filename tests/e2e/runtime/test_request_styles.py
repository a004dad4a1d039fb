"""What the spec and the config say about writing a request reaches the model."""

import pytest

from providergen.emit.terraform import emit
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, resource

FORM, MULTIPART = "application/x-www-form-urlencoded", "multipart/form-data"
THING = obj("name", id=STRING | {"readOnly": True}, required=["name"])
OBJECT = obj("a", "b")


@pytest.mark.parametrize(
    ("media", "schema", "encoding", "style"),
    [
        (FORM, OBJECT, {}, "json"),
        (FORM, array(OBJECT), {}, "json_items"),
        (FORM, array(STRING), {}, None),
        (FORM, array(STRING), {"contentType": "application/json"}, "json"),
        (FORM, OBJECT, {"explode": True}, "flat"),
        (FORM, OBJECT, {"explode": False, "contentType": "application/json"}, ","),
        (FORM, OBJECT, {"style": "deepObject"}, "brackets"),
        (FORM, array(STRING), {"explode": True}, None),
        (MULTIPART, OBJECT, {}, None),
        (MULTIPART, array(STRING), {"contentType": "application/json"}, "json"),
    ],
)
def test_a_forms_field(build, media, schema, encoding, style):
    create = op(obj("name", part=schema), THING, "201", media=media)
    create["requestBody"]["content"][media]["encoding"] = {"part": encoding}
    found = resource(build(openapi(crud("/widgets", THING) | {"POST /widgets": create})))
    assert found.operations["create"].styles.get("part") == style


@pytest.mark.parametrize(
    ("stated", "styles"),
    [
        ({"style": "matrix"}, {"{id}": "matrix"}),
        ({"style": "label", "explode": True}, {"{id}": "label*"}),
        ({"style": "simple", "explode": True}, {}),
    ],
)
def test_a_paths_parameter(build, stated, styles):
    read = op(gives=THING, parameters=[{"name": "id", "in": "path", "schema": STRING} | stated])
    found = resource(build(openapi(crud("/widgets", THING) | {"GET /widgets/{id}": read})))
    assert found.operations["read"].styles == styles


def test_only_what_describes_a_list_may_stand_in_for_an_empty_one(build):
    page = obj("kind", "message", items=array(THING), total=INTEGER, links=obj("self"))
    page["properties"]["error"] = obj("kind")
    spec = openapi(crud("/widgets", THING) | {"GET /widgets": op(gives=page)})
    assert set(resource(build(spec)).listing.beside_list) == {"kind", "links.self"}


def test_a_tokens_parameters_reach_the_provider(build):
    auth = {"kind": "client_credentials", "token_url": "/t", "token_parameters": {"audience": "a"}}
    model = build(openapi(crud("/widgets", THING)), {"provider": {"auth": [auth]}}).model
    expected = 'TokenParameters: map[string]string{"audience": "a"}'
    assert any(expected in text for text in emit(model).values())
