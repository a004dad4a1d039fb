"""A delete by an action, a read by POST or in an array, and writes that take an array."""

import pytest

import providergen
from conftest import ROOT
from providergen.model import Argument
from small_specs import (
    INTEGER,
    STRING,
    array,
    attributes,
    built,
    obj,
    op,
    openapi,
    ref,
    resource,
    warnings,
)

ID = STRING | {"readOnly": True}
BOOLEAN = {"type": "boolean"}
ONE = "/widgets/{id}"
SENT = obj("name", "note", required=["name"])
SHOWN = obj("name", "note", id=ID)
DONE = op(status="204")


def fault(number):
    (path,) = (ROOT / "tests/faults").glob(f"{number}-*.yaml")
    return providergen.build(path)


def calls(found):
    return {step: f"{c.method} {c.path}" for step, c in found.operations.items() if c}


def widget(tmp_path, shown=SHOWN, **others):
    usual = {"POST /widgets": op(SENT, shown, "201"), f"GET {ONE}": op(gives=shown)}
    return built(tmp_path, openapi(usual | others))


def with_fields(**more):
    return obj("name", "note", id=ID, **more)


def test_an_action_that_is_said_to_delete_is_the_delete():
    result = fault(38)
    delete = resource(result, "deployment").operations["delete"]
    assert delete.path.endswith("/_shutdown") and delete.arguments[0].attribute == "id"
    assert warnings(result) == ""


STATUS = with_fields(status=STRING | {"enum": ["RUNNING", "TERMINATED", "CANCELLED"]})


@pytest.mark.parametrize(
    ("verb", "shown", "gone", "mark"),
    [
        (":terminate", STATUS, ("TERMINATED",), ""),
        ("/actions/cancel", STATUS, ("CANCELLED",), ""),
        ("/archive", with_fields(isArchived=BOOLEAN), None, "is_archived"),
    ],
)
def test_the_state_that_a_deleting_action_leaves_means_gone(tmp_path, verb, shown, gone, mark):
    found = resource(widget(tmp_path, shown, **{f"POST {ONE}{verb}": DONE}))
    assert (calls(found)["delete"], found.identity) == (f"POST {ONE}{verb}", ("id",))
    assert (found.states and found.states.gone, found.wire.deleted_mark) == (gone, mark)


@pytest.mark.parametrize(
    "actions",
    [
        {"shutdown": DONE},
        {"shutdown": DONE | {"description": "Stops it, and does not delete its disks."}},
        {"purge": DONE | {"description": "Deletes all of its messages."}},
        {"archive": DONE, "unarchive": DONE},
        {"terminate": op(obj("reason", required=["reason"]))},
    ],
)
def test_an_action_that_may_leave_the_object_is_only_named(tmp_path, actions):
    below = {f"POST {ONE}/{verb}": action for verb, action in actions.items()}
    result = widget(tmp_path, with_fields(archived=BOOLEAN), **below)
    assert "delete" not in calls(resource(result))
    assert f'"{next(iter(below))}" may only stop it' in warnings(result)


@pytest.mark.parametrize(
    ("name", "schema", "mark"),
    [
        ("isDeleted", BOOLEAN, "is_deleted"),
        ("deleted_at", STRING, "deleted_at"),
        ("deleted_files", INTEGER, ""),
        ("archived", BOOLEAN, ""),
    ],
)
def test_a_field_may_say_that_the_object_is_deleted(tmp_path, name, schema, mark):
    result = widget(tmp_path, with_fields(**{name: schema}), **{f"DELETE {ONE}": DONE})
    assert resource(result).wire.deleted_mark == mark


def test_a_status_of_deleted_means_gone_though_none_is_waited_on(tmp_path):
    shown = with_fields(status=STRING | {"enum": ["live", "Deleted"]})
    assert resource(widget(tmp_path, shown, **{f"DELETE {ONE}": DONE})).states.gone == ("Deleted",)


def test_a_read_that_answers_204_only_checks(tmp_path):
    path = "/teams/{team}/users/{user}"
    spec = {f"PUT {path}": op(obj("role"), status="204"), f"GET {path}": DONE}
    (found,) = built(tmp_path, openapi(spec | {f"DELETE {path}": DONE})).model.resources
    assert found.operations["read"].only_checks


@pytest.mark.parametrize(
    ("answer", "envelope"),
    [
        (array(SHOWN), ()),
        (obj(results=array(SHOWN)), ("results",)),
        (obj(widgets=array(SHOWN)), ("widgets",)),
    ],
)
def test_a_read_by_id_may_answer_with_an_array_of_one(tmp_path, answer, envelope):
    found = resource(widget(tmp_path, **{f"GET {ONE}": op(gives=answer), f"DELETE {ONE}": DONE}))
    read = found.operations["read"]
    assert (read.returns_list, read.response_envelope, found.identity) == (False, envelope, ("id",))


def test_a_list_that_has_the_type_of_one_object_is_the_read(tmp_path):
    peer = {"POST /peers": op(ref("Peer")), "GET /peers": op(gives=ref("Peer"))}
    spec = openapi(peer | {"DELETE /peers/{host}": DONE}, Peer=obj("host", "note"))
    found = resource(built(tmp_path, spec), "peer")
    assert (calls(found)["read"], found.operations["read"].returns_list) == ("GET /peers", True)


@pytest.mark.parametrize("verb", ["/get", ":describe"])
def test_a_post_at_the_objects_path_may_read_it(tmp_path, verb):
    spec = {"POST /widgets": op(SENT, SHOWN), f"POST {ONE}{verb}": op(gives=SHOWN)}
    found = resource(built(tmp_path, openapi(spec | {f"DELETE {ONE}": DONE})))
    assert (calls(found)["read"], found.identity) == (f"POST {ONE}{verb}", ("id",))


@pytest.mark.parametrize(
    ("path", "verbs", "key"),
    [
        ("/widgets.{}", "create info update delete list", "id"),
        ("/v1/widget/{}", "add get edit remove list", "widget_id"),
        ("/rpc/acme.Shop/{}Widget", "Create Get Update Delete List", "id"),
    ],
)
def test_verbs_in_paths_and_an_id_in_the_body_make_a_resource(tmp_path, path, verbs, key):
    paths = [f"POST {path.format(verb)}" for verb in verbs.split()]
    by_id = obj(key, required=[key])
    operations = [op(SENT, SHOWN), op(by_id, SHOWN), op(obj(key, "note", required=[key]), SHOWN)]
    operations += [op(by_id), op(obj(), array(SHOWN))]
    result = built(tmp_path, openapi(dict(zip(paths, operations, strict=True))))
    (found,) = result.model.resources
    assert (list(calls(found).values()), found.listing.path) == (paths[:4], paths[4].split()[1])
    assert (found.name, found.identity, found.wire.singleton) == ("widget", ("id",), False)
    for step in ("read", "update", "delete"):
        assert found.operations[step].arguments == (Argument(key, "body", "id"),)
    flags = {name: each.flag for name, each in attributes(result).items()}
    assert flags == {"id": "computed", "name": "required", "note": "optional"}


def test_a_delete_by_a_verb_that_takes_no_id_is_not_the_objects(tmp_path):
    by_id = obj("id", required=["id"])
    spec = {"POST /widgets.create": op(SENT, SHOWN), "POST /widgets.info": op(by_id, SHOWN)}
    spec |= {"POST /widgets.update": op(by_id), "POST /widgets.delete": op(obj("older_than"))}
    assert "delete" not in calls(resource(built(tmp_path, openapi(spec))))


def test_a_put_of_an_array_in_an_envelope_creates_one_element():
    result = fault(46)
    found = resource(result, "connection_scope")
    create = found.operations["create"]
    assert (create.array_at, create.request_envelope, create.whole_list) == (("data",), (), False)
    assert found.identity == ("connection_id", "scope_id")
    assert {"name", "scope_id"} <= attributes(result, found.name).keys()


@pytest.mark.parametrize(
    ("method", "body", "summary", "at", "is_whole"),
    [
        ("PUT", obj(widgets=array(SENT)), "Save widgets", ("widgets",), False),
        ("PUT", array(SENT), "Add widgets", (), False),
        ("PUT", obj(items=array(SENT)), "Set the widgets", ("items",), True),
        ("POST", obj(records=array(SENT)), "", ("records",), False),
    ],
)
def test_a_create_may_take_an_array(tmp_path, method, body, summary, at, is_whole):
    spec = {f"{method} /widgets": op(body, array(SHOWN), summary=summary)}
    spec |= {"GET /widgets": op(gives=array(SHOWN)), f"GET {ONE}": op(gives=SHOWN)}
    result = built(tmp_path, openapi(spec | {f"DELETE {ONE}": DONE}))
    create = resource(result).operations["create"]
    assert (create.array_at, create.array_body, create.whole_list) == (at, not at, is_whole)
    assert attributes(result)["name"].flag == "required"


@pytest.mark.parametrize(
    ("summary", "listed", "is_whole"),
    [
        ("Bulk update widgets", obj("name", id=ID), False),
        ("Update widgets", SHOWN, True),
        ("Replace the widgets", obj("name", id=ID), None),
    ],
)
def test_a_put_of_a_list_updates_one_if_the_others_are_safe(tmp_path, summary, listed, is_whole):
    others = {"PUT /widgets": op(obj(widgets=array(SHOWN)), summary=summary)}
    others |= {"GET /widgets": op(gives=array(listed)), f"DELETE {ONE}": DONE}
    result = widget(tmp_path, **others)
    update, members = resource(result).operations["update"], attributes(result)
    assert (update and update.whole_list, members["note"].replace) == (is_whole, update is None)
    if update:
        assert update.array_at == ("widgets",) and members["id"].in_every_update


@pytest.mark.parametrize(("header", "filled"), [("X-Revision", "revision"), ("Api-Version", None)])
def test_a_header_that_quotes_a_version_is_filled_from_the_read(tmp_path, header, filled):
    quoted = {"parameters": [{"name": header, "in": "header", "required": True, "schema": STRING}]}
    shown = with_fields(revision=INTEGER, version=STRING)
    found = resource(widget(tmp_path, shown, **{f"DELETE {ONE}": DONE | quoted}))
    assert found.operations["delete"].arguments[-1].attribute == (filled or "api_version")


@pytest.mark.parametrize(
    ("text", "is_stable"), [("The copy gets a different ID.", False), ("The id stays.", True)]
)
def test_an_update_may_say_that_it_gives_a_new_id(tmp_path, text, is_stable):
    result = widget(tmp_path, **{f"PUT {ONE}": op(SENT, SHOWN, description=text)})
    assert attributes(result)["id"].stable == is_stable
