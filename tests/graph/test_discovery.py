import pytest

from small_specs import INTEGER, array, attributes, built, crud, obj, op, openapi, ref, resource

WIDGET, NEW = ref("Widget"), ref("NewWidget")
SCHEMAS = {
    "Widget": obj("id", "name", "colour", "shape"),
    "NewWidget": obj("name", "colour", "shape", required=["name"]),
}
CREATE, READ, UPDATE = op(NEW, WIDGET, "201"), op(gives=WIDGET), op(NEW, WIDGET)
LIST, DELETE = op(gives=array(WIDGET)), op(status="204")
ROLES = {"create": CREATE, "read": READ, "update": UPDATE, "delete": DELETE}


@pytest.fixture
def discover(tmp_path):
    return lambda operations, **more: built(tmp_path, openapi(operations, **SCHEMAS | more))


def pairings(result):
    return {
        found.name: [o and f"{o.method} {o.path}" for o in map(found.operations.get, ROLES)]
        for found in result.model.resources
    }


def arguments(result, step, name="widget"):
    found = resource(result, name).operations[step].arguments
    return {argument.name: argument.attribute or argument.value for argument in found}


STYLES = {
    "plain": "POST /widgets, GET /widgets/{id}, PATCH /widgets/{id}, DELETE /widgets/{id}",
    "slashes": "POST /widgets/, GET /widgets/{id}/, PUT /widgets/{id}, DELETE /widgets/{id}/",
    "suffix": "POST /widgets.json, GET /widgets/{id}.json, PUT /widgets/{id}.json, -",
    "parameter names differ": "POST /widgets, GET /widgets/{id}, PUT /widgets/{widgetId}, -",
    "update by POST": "POST /widgets, GET /widgets/{id}, POST /widgets/{id}, DELETE /widgets/{id}",
    "no update": "POST /widgets, GET /widgets/{id}, -, DELETE /widgets/{id}",
    "no read": "POST /widgets, -, PUT /widgets/{id}, DELETE /widgets/{id}",
    "singular item": "POST /widgets, GET /widget/{id}, PUT /widget/{id}, DELETE /widget/{id}",
    "lookup key": "POST /widgets, GET /widgets/id/{id}, PUT /widgets/{id}, DELETE /widgets/{id}",
    "read elsewhere": "POST /orgs/{org}/widgets, GET /widgets/{id}, PUT /widgets/{id}, -",
    "update elsewhere": "POST /widgets, GET /widgets/{id}, PUT /admin/widgets/{id}, -",
    "changed elsewhere": "POST /orgs/{org}/widgets, -, PATCH /widgets/{id}, DELETE /widgets/{id}",
    "versions differ": (
        "POST /v10/widgets, GET /v9/widgets/{id}, PATCH /v8/widgets/{id}, DELETE /v9/widgets/{id}"
    ),
    "closing verbs": (
        "POST /widgets/create, GET /widgets/{id}, POST /widgets/{id}/update, "
        "POST /widgets/{id}/delete"
    ),
    "verbs before the id": (
        "POST /widgets/add, GET /widgets/get/{id}, POST /widgets/edit/{id}, "
        "DELETE /widgets/remove/{id}"
    ),
    "parent without a noun": (
        "POST /widgets/{project}, GET /widgets/{project}/{id}, PATCH /widgets/{project}/{id}, "
        "DELETE /widgets/{project}/{id}"
    ),
    "tenant": (
        "POST /{tenant}/widgets, GET /{tenant}/widgets/{id}, PUT /{tenant}/widgets/{id}, "
        "DELETE /{tenant}/widgets/{id}"
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_each_style_is_one_resource_with_its_operations_and_id(discover, style):
    keys = [None if key == "-" else key for key in STYLES[style].split(", ")]
    result = discover({key: made for key, made in zip(keys, ROLES.values(), strict=True) if key})
    assert pairings(result) == {"widget": keys}
    assert resource(result).identity[-1] == "id"
    assert attributes(result)["colour"].replace is (keys[2] is None)


def test_put_creates_under_a_name_that_the_user_picks(discover):
    item = "/widgets/{widgetName}"
    result = discover({f"PUT {item}": UPDATE, f"GET {item}": READ, f"DELETE {item}": DELETE})
    assert pairings(result) == {"widget": [f"{m} {item}" for m in ("PUT", "GET", "PUT", "DELETE")]}
    name = attributes(result)["name"]
    assert (resource(result).identity, name.flag, name.replace) == (("name",), "required", True)


def test_post_on_an_item_creates_it_when_it_says_so(discover):
    item = "/widgets/{name}"
    methods = ("POST", "GET", "PUT", "DELETE")
    operations = {f"{m} {item}": made for m, made in zip(methods, ROLES.values(), strict=True)}
    assert pairings(discover(operations)) == {"widget": list(operations)}


def test_a_singleton_is_created_by_its_update(discover):
    path = "/projects/{project}/settings"
    result = discover({f"PUT {path}": UPDATE, f"GET {path}": READ})
    expected = [f"PUT {path}", f"GET {path}", f"PUT {path}", None]
    assert pairings(result) == {"project_setting": expected}
    assert resource(result, "project_setting").identity == ("project",)


def test_a_singleton_keeps_its_own_read_beside_a_collection(discover):
    one = {"POST /widget": CREATE, "GET /widget": READ, "DELETE /widget": DELETE}
    found = pairings(discover(one | crud("/widgets", WIDGET)))
    assert found["widget_singleton"] == ["POST /widget", "GET /widget", None, "DELETE /widget"]
    assert found["widget"][0] == "POST /widgets"


def test_an_update_on_the_collection_carries_the_id_in_its_body(discover):
    operations = {"POST /widgets": CREATE, "GET /widgets/{widgetId}": READ}
    result = discover(operations | {"PUT /widgets": op(WIDGET, WIDGET)})
    assert pairings(result) == {"widget": [*operations, "PUT /widgets", None]}


def test_the_update_that_changes_most_is_chosen(discover):
    operations = crud("/widgets", WIDGET) | {
        "PATCH /widgets/{id}": op(obj("name")),
        "PUT /widgets/{id}": UPDATE,
    }
    assert pairings(discover(operations))["widget"][2] == "PUT /widgets/{id}"


def test_a_version_parameter_with_one_value_is_a_constant(discover):
    version = {"name": "version", "in": "path", "schema": {"type": "string", "enum": ["v2"]}}
    operations = crud("/{version}/widgets", WIDGET)
    result = discover({key: made | {"parameters": [version]} for key, made in operations.items()})
    assert arguments(result, "read") == {"version": "v2", "id": "id"}
    assert "version" not in attributes(result)


def test_the_id_may_come_only_in_location(discover):
    create = op(NEW, status="201")
    create["responses"]["201"]["headers"] = {"Location": {"schema": {"type": "string"}}}
    result = discover({"POST /widgets": create, "GET /widgets/{widgetId}": op(gives=NEW)})
    assert not resource(result).wire.lists_first
    assert attributes(result)[arguments(result, "read")["widgetId"]].flag == "computed"


def test_a_list_may_be_the_only_read(discover):
    page = op(gives=obj(widgets=array(WIDGET), total=INTEGER))
    result = discover(
        {"POST /widgets": CREATE, "GET /widgets": page, "DELETE /widgets/{id}": DELETE}
    )
    read = resource(result).operations["read"]
    assert (read.path, read.returns_list, read.response_envelope) == (
        "/widgets",
        True,
        ("widgets",),
    )


def test_a_form_body_gives_attributes(discover):
    form = op(NEW, WIDGET, media="application/x-www-form-urlencoded")
    result = discover({"POST /widgets": form, "GET /widgets/{id}": READ})
    assert resource(result).operations["create"].encoding == "form"
    assert attributes(result)["name"].flag == "required"


def test_a_link_names_the_read_and_the_field_that_fills_it(discover):
    create = op(NEW, WIDGET, "201")
    link = {"operationId": "look", "parameters": {"handle": "$response.body#/shape"}}
    create["responses"]["201"]["links"] = {"Read": link}
    result = discover(
        {"POST /widgets": create, "GET /stock/{handle}": READ | {"operationId": "look"}}
    )
    assert arguments(result, "read") == {"handle": "shape"}


def test_a_response_supplies_the_parent_of_a_read_elsewhere(discover):
    owned = obj("id", "name", "colour", owner=obj("login"))
    operations = {"POST /user/widgets": CREATE, "GET /widgets/{owner}/{widget}": READ}
    assert arguments(discover(operations, Widget=owned), "read") == {
        "owner": "owner.login",
        "widget": "name",
    }


@pytest.mark.parametrize(
    ("parameter", "kind", "fields", "expected"),
    [
        ("widgetId", "string", obj("uuid", "name"), "uuid"),
        ("widgetId", "string", obj("id", "widgetId"), "widget_id"),
        ("widget_slug", "string", obj("id", "slug"), "slug"),
        ("widget", "string", obj("id", "name"), "id"),
        ("widget", "string", obj("name", id=INTEGER), "name"),
        ("idOrName", "string", obj("id", "name"), "id"),
        ("widget", "integer", obj("name", id=INTEGER), "id"),
        ("gpg_key_id", "integer", obj("key_id", id=INTEGER), "id"),
        ("filepath", "string", obj("name", "path"), "path"),
        ("name", "string", obj("remote_name", "url"), "remote_name"),
        ("name", "string", obj("kind", metadata=obj("name", "uid")), "metadata.name"),
        ("widget_id", "string", obj("name", "colour"), "name"),
    ],
)
def test_the_field_behind_the_identifier(discover, parameter, kind, fields, expected):
    declared = [{"name": parameter, "in": "path", "schema": {"type": kind}}]
    read = op(gives=WIDGET, parameters=declared)
    operations = {"POST /widgets": op(WIDGET, WIDGET), f"GET /widgets/{{{parameter}}}": read}
    assert arguments(discover(operations, Widget=fields), "read") == {parameter: expected}


def test_a_parent_and_the_resource_may_use_one_name_for_two_values(discover):
    operations = {
        "POST /users/{username}/widgets": op(WIDGET, WIDGET),
        "GET /widgets/{widget}": READ,
    }
    result = discover(operations, Widget=obj("username", "colour"))
    assert arguments(result, "create") == {"username": "parent_username"}
    assert arguments(result, "read") == {"widget": "username"}


@pytest.mark.parametrize(
    ("body", "envelope"),
    [
        (obj(widget=WIDGET), ("widget",)),
        (obj("errors", "success", result=WIDGET), ("result",)),
        (obj(Data=WIDGET, Trace=obj("at")), ("Data",)),
        (obj(data=obj(widget=WIDGET)), ("data", "widget")),
        (obj("password", widget=WIDGET, action=obj("state")), ("widget",)),
        ({"oneOf": [obj(widget=WIDGET), obj(widgets=array(WIDGET))]}, ("widget",)),
        (obj("id", widget=WIDGET), ("widget",)),
        (obj("id", "name", widget=WIDGET), ()),
    ],
)
def test_envelopes(discover, body, envelope):
    result = discover({"POST /widgets": op(NEW, body), "GET /widgets/{id}": op(gives=body)})
    assert resource(result).operations["read"].response_envelope == envelope


def test_an_envelope_may_share_its_name_with_a_scalar_field(discover):
    flat = obj("id", "widget", "colour")
    result = discover({"POST /widgets": op(flat), "GET /widgets/{id}": op(gives=obj(widget=flat))})
    assert resource(result).operations["read"].response_envelope == ("widget",)


NOT_RESOURCES = {
    "search": {"POST /widgets/search": op(obj("filter"), array(WIDGET))},
    "validate": {"POST /widgets/validate": op(NEW, WIDGET)},
    "bulk": {"POST /widgets/bulk": op(array(NEW), array(WIDGET)), "GET /widgets/bulk": LIST},
    "action": {"POST /widgets/{id}/actions": op(obj("type"), WIDGET, "201")},
    "custom method": {"POST /widgets/{id}:restart": op(obj("when"), WIDGET)},
    "fork": {"POST /widgets/{id}/forks": CREATE, "GET /stock/{id}": READ},
    "another spelling": {"POST /widget": CREATE},
    "migrate": {"POST /widgets/migrate": CREATE},
    "one of the collection": {"PUT /widgets/default": UPDATE, "GET /widgets/default": READ},
    "part": {"PUT /widgets/{id}/status": UPDATE, "GET /widgets/{id}/status": READ},
    "deprecated twin": {"POST /shop/{shop}/widgets": CREATE | {"deprecated": True}},
    "attaching by id": {"POST /shelves/{shelf}/widgets": op(obj("widget_id"), WIDGET)},
    "job": {
        "POST /jobs": op(obj("kind"), obj("id")),
        "GET /jobs/{id}": op(gives=obj("id", "kind")),
    },
}


@pytest.mark.parametrize("kind", NOT_RESOURCES)
def test_what_is_not_a_resource(discover, kind):
    operations = crud("/widgets", WIDGET)
    assert pairings(discover(operations | NOT_RESOURCES[kind])) == {"widget": list(operations)}


def test_an_attachment_never_updates_or_deletes_what_it_attaches(discover):
    attach = {
        "POST /shelves/{shelf}/widgets": op(WIDGET),
        "DELETE /shelves/{shelf}/widgets/{id}": DELETE,
        "PUT /boxes/{box}/widgets/{id}": op(status="204"),
        "GET /boxes/{box}/widgets/{id}": READ,
        "DELETE /boxes/{box}/widgets/{id}": DELETE,
    }
    found = pairings(discover(crud("/widgets", WIDGET) | attach))
    assert found["shelf_widget"][2:] == [None, "DELETE /shelves/{shelf}/widgets/{id}"]
    assert found["box_widget"][2:] == [None, "DELETE /boxes/{box}/widgets/{id}"]


def test_the_item_is_the_path_that_can_be_deleted(discover):
    item = "/widgets/{region}/{id}"
    operations = {
        "POST /widgets": CREATE,
        f"GET {item}": READ,
        f"PUT {item}": UPDATE,
        f"DELETE {item}": DELETE,
    }
    assert pairings(discover(operations | {"GET /widgets/{region}": LIST})) == {
        "widget": list(operations)
    }


def test_a_resource_at_the_root_is_named_after_its_parameter(discover):
    assert list(pairings(discover({"POST /": CREATE, "GET /{realm}": READ}))) == ["realm"]


def test_a_version_with_its_own_create_lends_no_operation(discover):
    old = {"POST /v1/widgets": CREATE, "GET /v1/widgets/{id}": READ}
    found = pairings(discover(old | crud("/v2/widgets", WIDGET)))
    assert found["widget_v1"] == [*old, None, None]
    assert found["widget_v2"] == list(crud("/v2/widgets", WIDGET))


def test_a_child_has_its_parent_in_its_identity(discover):
    result = discover(
        crud("/shelves", obj("id", "row")) | crud("/shelves/{id}/widgets", WIDGET, "n")
    )
    child = resource(result, "shelf_widget")
    assert (child.parent, child.identity[0]) == ("shelf", "shelf_id")
    assert attributes(result, "shelf_widget")["shelf_id"].replace


def test_what_can_be_read_or_listed_is_a_data_source(discover):
    reads = {"GET /widgets": LIST, "GET /regions/{id}": READ, "GET /widgets/search": LIST}
    result = discover(crud("/widgets", WIDGET) | reads)
    assert [source.name for source in result.model.data_sources] == ["region", "widget", "widgets"]
