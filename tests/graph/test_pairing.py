"""All operations of a resource address the same thing, whatever shape the resource has."""

import pytest

from providergen import spec as specs
from providergen.graph import Discovery, OperationGraph, identify
from small_specs import (
    INTEGER,
    STRING,
    array,
    attributes,
    built,
    crud,
    obj,
    op,
    openapi,
    ref,
    resource,
    save,
    warnings,
)

ID = STRING | {"readOnly": True}
WIDGET, USER = ref("Widget"), ref("User")
SCHEMAS = {
    "Widget": obj("name", "colour", "shape", id=ID, required=["name"]),
    "User": obj("id", "email", "name"),
}
CREATE, READ, UPDATE = op(WIDGET, WIDGET, "201"), op(gives=WIDGET), op(WIDGET, WIDGET)
LIST, DONE = op(gives=array(WIDGET)), op(status="204")
WIDGETS = crud("/widgets", WIDGET)
USERS = {"GET /users/{user_id}": op(gives=USER), "DELETE /users/{user_id}": DONE}


def linked(operation, to):
    (response,) = operation["responses"].values()
    link = {"operationId": to, "parameters": {"id": "$response.body#/id"}}
    status = next(iter(operation["responses"]))
    return operation | {"responses": {status: response | {"links": {"next": link}}}}


def named(key):
    return dict(zip(("method", "path"), key.split(" "), strict=True))


@pytest.fixture
def complete(tmp_path):
    """The discovery of some operations, and the lifecycle of the first."""

    def run(operations):
        path = save(tmp_path / "spec.json", openapi(operations, **SCHEMAS))
        discovery = Discovery(OperationGraph(specs.load(str(path), [], False)))
        create = discovery.operation(*next(iter(operations)).split(" "))
        return discovery, discovery.complete(create)

    return run


@pytest.fixture
def build(tmp_path):
    def run(operations, **entry):
        config = {"resources": {"thing": entry}}
        options = {"config": str(save(tmp_path / "config.json", config))} if entry else {}
        return built(tmp_path, openapi(operations, **SCHEMAS), **options)

    return run


def steps(lifecycle):
    return [str(o) if o else None for o in (lifecycle.read, lifecycle.update, lifecycle.delete)]


def filled(result, step, name):
    return {a.name: a.attribute for a in resource(result, name).operations[step].arguments}


JOBS = {
    "GET /jobs/{id}": op(gives=obj("id", "progress"), operationId="job"),
    "DELETE /jobs/{id}": DONE,
}
TAG = {"name": "tag", "in": "query", "schema": STRING}
PLAYLIST = obj("id", "title")
# The first operation is the supposed create. Then comes the delete that it must not get.
IN_DOUBT = {
    "parent": (
        {
            "POST /playlists/{id}/tracks": linked(op(obj("url"), PLAYLIST, "201"), "playlist"),
            "GET /playlists/{id}": op(gives=PLAYLIST, operationId="playlist"),
            "DELETE /playlists/{id}": DONE,
        },
        "DELETE /playlists/{id}",
    ),
    "attached by id": (
        {"POST /teams/{t}/users": op(obj("user_id", required=["user_id"]), USER, "201")} | USERS,
        "DELETE /users/{user_id}",
    ),
    "attached by email": (
        {"POST /teams/{t}/users": op(obj("email", "role"), USER, "201", summary="Add a user")}
        | USERS,
        "DELETE /users/{user_id}",
    ),
    "attached from the top": (
        {"POST /memberships": op(obj("user_id", "team_id", "role"), USER, "201")} | USERS,
        "DELETE /users/{user_id}",
    ),
    "attached whole": (
        {"POST /shelves/{s}/widgets": UPDATE | {"operationId": "assignWidget"}},
        "DELETE /widgets/{id}",
    ),
    "restart": (
        {"POST /widgets/{id}/restart": linked(op(obj("force"), obj("id"), "202"), "job")} | JOBS,
        "DELETE /jobs/{id}",
    ),
    "an action that no list of verbs has": (
        {"POST /widgets/{id}/defrost": linked(op(obj("force"), obj("id"), "201"), "job")} | JOBS,
        "DELETE /jobs/{id}",
    ),
    "search": ({"POST /search/widgets": op(obj("name"), WIDGET)}, "DELETE /widgets/{id}"),
    "whole collection": (
        {"POST /notes": CREATE, "GET /notes": LIST, "DELETE /notes": DONE | {"parameters": [TAG]}},
        "DELETE /notes",
    ),
}


@pytest.mark.parametrize("kind", IN_DOUBT)
def test_a_delete_in_doubt_is_left_out_until_the_config_names_it(build, kind):
    operations, delete = IN_DOUBT[kind]
    create, operations = named(next(iter(operations))), operations | WIDGETS
    assert [found.name for found in build(operations).model.resources if found.name != "note"] == [
        "widget"
    ]

    result = build(operations, create=create)
    assert resource(result, "thing").operations["delete"] is None
    assert resource(result, "thing").operations["update"] is None
    assert f'thing: it has no delete, because "{delete}" may address' in warnings(result)
    assert "`delete: {method: DELETE" in warnings(result)

    result = build(operations, create=create, delete=named(delete))
    assert resource(result, "thing").operations["delete"].path == named(delete)["path"]
    assert "no delete" not in warnings(result)
    assert "no delete" not in warnings(build(operations, create=create, delete=None))


ALERTS = op(gives=obj(items=array(WIDGET), total=INTEGER, page_size=INTEGER))
DEVICE = {"GET /devices/{id}": READ, "DELETE /devices/{id}": DONE}
NO_CREATES = {
    "search": {"POST /search/widgets": op(obj("name"), array(WIDGET))},
    "search by another name": {"POST /explore/widgets": op(obj("name"), array(WIDGET))},
    "bulk patch": {"PATCH /alerts": op(obj("muted", ids=array(STRING))), "GET /alerts": ALERTS},
    "put of a collection": {"PUT /devices": op(array(WIDGET)), "GET /devices": LIST} | DEVICE,
    "put of a wrapped collection": {
        "PUT /devices": op(obj(devices=array(WIDGET))),
        "GET /devices": op(gives=obj(devices=array(WIDGET))),
    }
    | DEVICE,
    "put that says update": {"PUT /devices/{id}": op(obj("name"), summary="Updates it")} | DEVICE,
    "put under the server's id": {"PUT /devices/{id}": UPDATE} | DEVICE,
    "update on the collection": {"PUT /devices": UPDATE | {"operationId": "editDevice"}} | DEVICE,
}


@pytest.mark.parametrize("kind", NO_CREATES)
def test_what_creates_nothing_is_no_resource(build, kind):
    assert [found.name for found in build(WIDGETS | NO_CREATES[kind]).model.resources] == ["widget"]


def test_the_config_keeps_what_discovery_passes_over(build):
    result = build(NO_CREATES["put that says update"], create=named("PUT /devices/{id}"))
    found = resource(result, "thing").operations
    assert [found[step].method for step in found] == ["PUT", "GET", "PUT", "DELETE"]


def test_a_list_that_is_written_as_it_is_read_is_one_setting(build):
    rules = obj(rules=array(WIDGET))
    result = build({"PUT /firewall": op(rules), "GET /firewall": op(gives=rules)})
    assert [found.name for found in result.model.resources] == ["firewall"]


@pytest.mark.parametrize("below", ["folders", "children", "subfolders", "child-folders"])
@pytest.mark.parametrize(("parameter", "own"), [("folder_id", "folder_id"), ("id", "id")])
def test_a_nested_folder_has_its_own_id_and_its_parents(build, below, parameter, own):
    folder, item = obj("name", "colour", **{own: ID}), f"/folders/{{{parameter}}}"
    operations = crud("/folders", folder, parameter)
    operations[f"POST {item}/{below}"] = op(folder, folder, "201")
    assert resource(build(operations), "folder").operations["create"].path == "/folders"
    result = build(operations, create=named(f"POST {item}/{below}"))
    assert filled(result, "create", "thing") == {parameter: "parent_folder_id"}
    for step in ("read", "update", "delete"):
        assert filled(result, step, "thing") == {parameter: own}
    found = attributes(result, "thing")
    assert (found["parent_folder_id"].flag, found[own].flag) == ("required", "computed")


def test_an_alias_does_not_join_a_folder_to_its_parent(build):
    operations = {"POST /widgets/{key}/widgets": CREATE, "GET /widgets/{key}": READ}
    schema = {"attributes": {"aliases": {"key": "id"}}}
    result = build(operations, create=named("POST /widgets/{key}/widgets"), schema=schema)
    assert filled(result, "create", "thing") == {"key": "parent_widget_key"}
    assert filled(result, "read", "thing") == {"key": "id"}


def test_an_attachment_with_its_own_delete_never_updates_what_it_attaches(complete):
    attach = {
        "POST /teams/{team}/users": op(obj("email"), USER, summary="Add a user"),
        "DELETE /teams/{team}/users/{user_id}": DONE,
    }
    _, found = complete(attach | {"PUT /users/{user_id}": op(USER, USER)})
    assert steps(found) == [None, None, "DELETE /teams/{team}/users/{user_id}"]


def test_linking_an_existing_child_never_deletes_it(complete):
    link = op(obj("child_id", required=["child_id"]), WIDGET, "201")
    assert steps(complete({"POST /widgets/{id}/children": link} | WIDGETS)[1]) == [None] * 3


@pytest.mark.parametrize(
    ("says", "updates"),
    [
        ({}, True),
        ({"operationId": "write-role"}, True),
        ({"summary": "Create or update a role."}, True),
        ({"summary": "Enable a new engine. Update it later."}, False),
        ({"operationId": "createRole"}, False),
    ],
)
def test_a_post_on_an_item_updates_unless_it_only_creates(complete, says, updates):
    _, found = complete({"POST /roles/{name}": UPDATE | says, "GET /roles/{name}": READ})
    assert found.update is (found.create if updates else None)


def test_paths_that_differ_only_in_a_parameters_name_are_kept_apart(complete):
    other = {"GET /{db}/roles/{name}": READ, "DELETE /{db}/roles/{name}": DONE}
    own = {"GET /{queue}/roles/{name}": READ, "DELETE /{queue}/roles/{name}": DONE}
    _, found = complete({"POST /{queue}/roles/{name}": CREATE} | other | own)
    assert [str(found.read), str(found.delete)] == list(own)


def test_an_item_is_addressed_by_id_rather_than_by_name(complete):
    operations = {"POST /widgets": CREATE}
    for item in ("/widgets/by-name/{name}", "/widgets/uuid/{id}"):
        operations |= {f"GET {item}": READ, f"POST {item}": UPDATE, f"DELETE {item}": DONE}
    assert steps(complete(operations)[1]) == list(operations)[-3:]


def test_a_name_and_an_id_fill_their_own_parameters(build):
    result = build(
        {"POST /widgets": CREATE, "GET /widgets/name/{name}": READ, "DELETE /widgets/{id}": DONE}
    )
    assert filled(result, "read", "widget") == {"name": "name"}
    assert filled(result, "delete", "widget") == {"id": "id"}


@pytest.mark.parametrize(
    ("parameter", "member", "key"),
    [
        ("user_id", USER, ["id"]),
        ("username", obj("id", "login"), ["login"]),
        ("userId", obj("id", user=USER), ["user", "id"]),
    ],
)
def test_a_membership_is_found_in_the_list_by_its_key(complete, parameter, member, key):
    item = f"/groups/{{group}}/members/{{{parameter}}}"
    members = {"GET /groups/{group}/members": op(gives=array(member))}
    discovery, found = complete({f"PUT {item}": DONE, f"DELETE {item}": DONE} | members | USERS)
    assert steps(found) == [*members, None, f"DELETE {item}"]
    (own,) = [
        binding for binding in identify(found, discovery.graph, {}).bindings if binding.is_own
    ]
    assert [step.name for step in own.read_as] == key


def test_a_create_may_take_an_array(complete, build):
    operations = WIDGETS | {"POST /widgets": op(array(WIDGET), array(WIDGET), "201")}
    _, found = complete(operations)
    assert found.created.array and found.reply.array and not found.updated.array
    result = build(operations)
    assert resource(result).operations["create"].method == "POST"
    assert [attributes(result)[name].flag for name in ("id", "name")] == ["computed", "required"]


def test_a_delete_may_name_the_member_in_its_body(complete):
    path, many = "/users/{id}/grants", op(array(WIDGET))
    operations = {f"POST {path}": many, f"GET {path}": LIST, f"DELETE {path}": many}
    discovery, found = complete(operations | {f"PUT {path}": many})
    assert steps(found) == [f"GET {path}", None, f"DELETE {path}"]
    assert found.deleted.array and "name" in found.deleted.names
    assert discovery.resources == [found]


def test_a_put_on_a_collection_may_create_one_item(complete):
    discovery, found = complete({"PUT /devices": UPDATE} | DEVICE)
    assert steps(found) == ["GET /devices/{id}", None, "DELETE /devices/{id}"]
    assert discovery.resources == [found]


def test_an_undescribed_create_takes_the_fields_of_the_update(build):
    stream = op(STRING | {"format": "binary"}, status="201")
    result = build(crud("/widgets", WIDGET, "widget-name") | {"POST /widgets": stream})
    assert filled(result, "read", "widget") == {"widget-name": "name"}
    assert attributes(result)["name"].flag == "required"


@pytest.mark.parametrize("path", ["/widgets/filter", "/search/widgets", "/widgets:query"])
def test_a_search_by_post_lists_and_reads(build, path):
    search = {f"POST {path}": op(obj("cursor"), obj("next", widgets=array(WIDGET)))}
    result = build({"POST /widgets": CREATE, "DELETE /widgets/{id}": DONE} | search)
    (source,) = result.model.data_sources
    assert (source.name, source.operations["read"].path) == ("widgets", path)
    assert resource(result).operations["read"].path == path
    (source,) = build({"GET /widgets": LIST} | search).model.data_sources
    assert source.operations["read"].method == "GET"


@pytest.mark.parametrize(("suffix", "reads"), [("details", True), ("parent", False)])
def test_a_read_may_have_a_suffix(build, suffix, reads):
    path = f"/widgets/{{id}}/{suffix}"
    result = build({"POST /widgets": CREATE, f"GET {path}": READ, "DELETE /widgets/{id}": DONE})
    assert bool(resource(result).operations["read"]) is reads
    assert resource(result).identity == ("id",)


def test_the_list_and_the_parent_of_a_resource(complete):
    operations = crud("/users/{user}/widgets", WIDGET) | USERS
    discovery, found = complete(operations | {"GET /users/{user}/widgets": op()})
    assert str(discovery.listing(found)) == "GET /users/{user}/widgets"
    assert str(discovery.parent_read(found)) == "GET /users/{user_id}"
    discovery, found = complete(WIDGETS)
    assert (discovery.listing(found), discovery.parent_read(found)) == (None, None)


def test_a_version_with_its_own_create_lends_no_list(complete):
    search = op(obj("limit"), array(WIDGET))
    old = WIDGETS | {"GET /widgets": LIST, "POST /widgets/filter": search}
    discovery, found = complete(
        crud("/v2/widgets", WIDGET) | old | {"POST /v2/widgets/filter": search}
    )
    assert str(discovery.listing(found)) == "POST /v2/widgets/filter"


def fields(shared=100):
    """A hundred fields, of which so many are those of `fields()`."""
    return obj(*(f"{'a' if number < shared else 'b'}{number}" for number in range(100)))


ALL = fields()
SOLE = {"POST /widgets": op(ALL, ALL), "GET /widgets/{id}": op(gives=ALL)}
# The percentage of fields in common that pairs, the step that it gives, and the operations.
THRESHOLDS = {
    "linked read": (
        50,
        "read",
        lambda like: {
            "POST /widgets": linked(op(ALL, ALL), "look"),
            "GET /stock/{id}": op(gives=like, operationId="look"),
        },
    ),
    "read elsewhere": (
        70,
        "read",
        lambda like: {"POST /me/widgets": op(ALL, ALL), "GET /widgets/{id}": op(gives=like)},
    ),
    "read at a suffix": (
        70,
        "read",
        lambda like: {"POST /widgets": op(ALL, ALL), "GET /widgets/{id}/info": op(gives=like)},
    ),
    "child": (
        70,
        "read",
        lambda like: {"POST /widgets/{id}/children": op(like)} | SOLE,
    ),
    "second create": (
        50,
        "read",
        lambda like: {"POST /me/widgets": op(like, ALL)} | SOLE,
    ),
    "answer of a second create": (
        83,  # 83 of the 117 that either has are 70%.
        "read",
        lambda like: {"POST /me/widgets": op(ALL, like)} | SOLE,
    ),
    "update elsewhere": (80, "update", lambda like: SOLE | {"PUT /admin/widgets/{id}": op(like)}),
    "update elsewhere with the same answer": (
        50,
        "update",
        lambda like: {
            "POST /widgets": op(ALL, USER),
            "GET /widgets/{id}": op(gives=USER),
            "PUT /admin/widgets/{id}": op(like, USER),
        },
    ),
    "put on a collection": (
        50,
        "read",
        lambda like: {"PUT /widgets": op(like), "GET /widgets/{id}": op(gives=ALL)},
    ),
    "post that rewrites a singleton": (
        50,
        "update",
        lambda like: {"POST /mode": op(like, summary="Set it"), "GET /mode": op(gives=ALL)},
    ),
}


@pytest.mark.parametrize("kind", THRESHOLDS)
def test_how_alike_two_bodies_must_be(complete, kind):
    least, step, operations = THRESHOLDS[kind]
    assert step in complete(operations(fields(least)))[1].operations
    assert step not in complete(operations(fields(least - 1)))[1].operations


@pytest.mark.parametrize("siblings", [["rule_id"], ["id", "notify"]])
def test_an_update_may_have_siblings_beside_its_envelope(build, siblings):
    update = {"PATCH /rules/{id}": op(obj(*siblings, rule=WIDGET))}
    result = build(crud("/rules", obj(rule=WIDGET)) | update)
    assert resource(result, "rule").operations["update"].request_envelope == ("rule",)
    found = attributes(result, "rule")
    assert sorted(found) == ["colour", "id", "name", "shape"]
    assert not found["colour"].replace


@pytest.mark.parametrize(("beside", "envelope"), [("colour", ("rule",)), ("dry_run", ())])
def test_a_create_may_repeat_fields_beside_its_envelope(build, beside, envelope):
    create = {"POST /rules": op(obj(beside, rule=WIDGET, required=["rule"]), WIDGET, "201")}
    result = build(crud("/rules", WIDGET) | create)
    assert resource(result, "rule").operations["create"].request_envelope == envelope


def test_a_field_of_the_resource_is_no_envelope(build):
    rule = obj("id", "name", "colour", "shape", template=WIDGET)
    update = {"PATCH /rules/{id}": op(obj("id", template=WIDGET))}
    result = build(crud("/rules", rule) | update)
    assert resource(result, "rule").operations["update"].request_envelope == ()


def test_a_field_that_each_operation_spells_its_own_way_is_one_attribute(build):
    form, queue = obj("DisplayName", required=["DisplayName"]), obj("id", "display_name")
    result = build(crud("/queues", queue) | {"POST /queues": op(form, queue, "201")})
    found = attributes(result, "queue")
    assert sorted(found) == ["display_name", "id"]
    name = found["display_name"]
    assert (name.flag, name.wire_name) == ("required", "display_name")
    assert name.wire_names == {"create": "DisplayName"}


def test_the_argument_of_a_lookup_keeps_the_plain_name(build):
    result = build({"GET /users/{userName}": op(gives=obj("userName", "username"))})
    (source,) = result.model.data_sources
    assert [a.name for a in source.attributes if a.flag == "required"] == ["user_name"]


def test_a_spec_without_resources_gives_a_warning(build):
    assert "no resource was found" in warnings(build({"GET /widgets": LIST}))
    assert "no resource was found" not in warnings(build(WIDGETS))
