"""Calls at a collection's path, or at a word after it, that concern one member."""

import pytest

from small_specs import STRING, array, attributes, built, crud, obj, op, openapi, ref, resource

SENT, SHOWN = obj("name", "size"), obj("id", "name", "size")
ITEM = {"GET /widgets/{id}": op(gives=SHOWN), "DELETE /widgets/{id}": op()}


def deletes(result):
    found = ((each.name, each.operations["delete"]) for each in result.model.resources)
    return {name: delete.path if delete else None for name, delete in found}


def query(name, required=True, schema=STRING):
    return [{"name": name, "in": "query", "required": required, "schema": schema}]


@pytest.mark.parametrize(
    ("word", "create", "expected"),
    [
        ("register", op(SENT, SHOWN), ["widget"]),
        ("metal", op(SENT, SHOWN, "201"), ["widget_metal"]),
        ("metal", op(SENT, SHOWN), []),
        ("validate", op(SENT, SHOWN, "201"), []),
        ("import", op(SENT, obj("job", "state"), "201"), []),
    ],
)
def test_a_create_at_a_word_after_the_collection(tmp_path, word, create, expected):
    result = built(tmp_path, openapi(ITEM | {f"POST /widgets/{word}": create}))
    assert deletes(result) == dict.fromkeys(expected, "/widgets/{id}")


def test_not_where_the_collection_has_a_create_of_its_own(tmp_path):
    calls = crud("/widgets", SHOWN) | {"POST /widgets/import": op(SENT, SHOWN)}
    assert list(deletes(built(tmp_path, openapi(calls)))) == ["widget"]


@pytest.mark.parametrize(
    ("delete", "location"),
    [
        (op(parameters=query("id")), "query"),
        (op(obj("id", required=["id"])), "body"),
        (op(parameters=query("id", required=False)), None),
        (op(parameters=query("id", schema=array(STRING))), None),
        (op(parameters=query("size")), None),
    ],
)
def test_a_delete_on_the_collection_must_require_the_id(tmp_path, delete, location):
    calls = crud("/widgets", SHOWN) | {"DELETE /widgets": delete}
    del calls["DELETE /widgets/{id}"]
    found = resource(built(tmp_path, openapi(calls))).operations["delete"]
    arguments = found and [(each.location, each.attribute) for each in found.arguments]
    assert arguments == (location and [(location, "id")])


def members(delete):
    member = obj("user_id", "role", required=["user_id"])
    calls = {
        "POST /teams/{team}/members": op(member),
        "GET /teams/{team}/members": op(gives=array(member)),
        "DELETE /teams/{team}/members": delete,
    }
    return openapi(calls)


def test_a_member_that_is_removed_by_what_added_it(tmp_path):
    found = resource(built(tmp_path, members(op(parameters=query("user_id")))), "team_member")
    assert found.identity == ("team", "user_id")
    assert [each.attribute for each in found.operations["delete"].arguments] == ["team", "user_id"]


def test_a_delete_that_picks_by_another_field_makes_no_member(tmp_path):
    assert deletes(built(tmp_path, members(op(parameters=query("role"))))) == {}


@pytest.mark.parametrize(("summary", "updates"), [("Create or update", True), ("Create", False)])
def test_a_post_that_says_it_updates_too(tmp_path, summary, updates):
    result = built(tmp_path, openapi(ITEM | {"POST /widgets": op(SHOWN, SHOWN, summary=summary)}))
    assert bool(resource(result).operations["update"]) == updates
    assert attributes(result)["id"].in_every_update == updates


def test_an_id_that_is_only_there_for_responses_picks_nothing(tmp_path):
    calls = crud("/widgets", ref("Widget"))
    del calls["PATCH /widgets/{id}"]
    calls["POST /widgets"]["summary"] = "Create or update"
    assert resource(built(tmp_path, openapi(calls, Widget=SHOWN))).operations["update"] is None


def test_an_update_on_the_collection_always_says_which(tmp_path):
    calls = ITEM | {"POST /widgets": op(SENT, SHOWN, "201"), "PATCH /widgets": op(SHOWN)}
    assert attributes(built(tmp_path, openapi(calls)))["id"].in_every_update


def test_procedures_that_repeat_their_noun(tmp_path):
    key = obj("id", required=["id"])
    calls = {"create": op(SENT, SHOWN), "get": op(key, SHOWN), "delete": op(key)}
    spec = openapi({f"POST /v2/widgets.{verb}Widget": call for verb, call in calls.items()})
    assert deletes(built(tmp_path, spec)) == {"widget": "/v2/widgets.deleteWidget"}
