"""No write reaches another object than the resource's own. Each kind is in several spellings."""

from pathlib import Path

import pytest

import providergen
from small_specs import (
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

FAULTS = Path(__file__).parents[1] / "faults"
SWITCH = {"type": "boolean"}
ID = STRING | {"readOnly": True}


def fault(name):
    return providergen.build(FAULTS / f"{name}.yaml")


def creates(result):
    return sorted(
        f"{r.operations['create'].method} {r.operations['create'].path}"
        for r in result.model.resources
    )


def configured(folder, spec, create):
    method, path = create.split()
    config = {"resources": {"child": {"create": {"method": method, "path": path}}}}
    return built(folder, spec, config=save(folder / "config.json", config))


def test_a_bulk_call_is_no_further_update():
    result = fault("30-bulk-call-as-update")
    assert resource(result, "project").updates == ()
    assert attributes(result, "project")["is_public"].flag == "computed"


LOCK = obj(locked=SWITCH)


@pytest.mark.parametrize(
    "calls",
    [
        {
            "PATCH /boards/{id}/cards": op(LOCK),
            "GET /boards/{id}/cards": op(gives=obj(results=array(obj("id", locked=SWITCH)))),
        },
        {"PATCH /boards/{id}/cards": op(LOCK), "DELETE /boards/{id}/cards/{card}": op()},
        {"PUT /boards/{id}/cards": op(LOCK), "GET /cards/{id}": op(gives=obj("id"))},
        {"PUT /boards/{id}/cards": op(LOCK, summary="Lock all cards")},
        {"PUT /boards/{id}/cards": op(obj(locked=SWITCH, card_ids=array(STRING)))},
        {"POST /boards/{id}/mass-edit": op(LOCK)},
    ],
)
def test_a_call_on_the_children_does_not_update_the_parent(tmp_path, calls):
    board = crud("/boards", obj("name")) | {
        "GET /boards/{id}": op(gives=obj("id", "name", locked=SWITCH))
    }
    result = built(tmp_path, openapi(board | calls))
    assert resource(result, "board").updates == ()
    assert attributes(result, "board")["locked"].flag == "computed"


def test_a_bulk_put_is_no_create():
    assert creates(fault("31-bulk-put-as-create")) == ["POST /projects/{project_id}/alarms"]


@pytest.mark.parametrize(
    ("method", "call"),
    [
        ("PUT", op(obj(muted=SWITCH), status="204")),
        ("PUT", op(obj("name", muted=SWITCH), array(ref("Monitor")))),
        ("POST", op(obj(muted=SWITCH, ids=array(STRING)))),
        ("POST", op(obj(muted=SWITCH), summary="Mute several monitors")),
    ],
)
def test_a_call_on_many_is_no_create(tmp_path, method, call):
    calls = crud("/monitors", ref("Monitor"))
    calls["POST /sites/{site}/monitors"] = calls.pop("POST /monitors")
    spec = openapi(calls | {f"{method} /monitors": call}, Monitor=obj("name", id=ID, muted=SWITCH))
    assert creates(built(tmp_path, spec)) == ["POST /sites/{site}/monitors"]


def own_id(found):
    return found.operations["delete"].arguments[-1].attribute


def test_the_id_of_the_parent_is_not_the_links():
    assert own_id(resource(fault("32-parents-id-as-own"), "external_team")) == "id"


@pytest.mark.parametrize(
    ("parameter", "fields", "expected"),
    [
        ("linkedOrgId", ("uuid", "org_id"), "uuid"),
        ("mirrored_account_id", ("id", "account_id"), "id"),
        ("org_id", ("id", "org_id"), "id"),
        ("partner_org_slug", ("slug", "org_slug"), "slug"),
    ],
)
def test_a_parents_key_never_fills_the_objects_own(tmp_path, parameter, fields, expected):
    calls = {
        "POST /orgs/{org}/partners": op(obj("label"), obj("label", *fields), "201"),
        f"DELETE /orgs/{{org}}/partners/{{{parameter}}}": op(),
    }
    assert own_id(built(tmp_path, openapi(calls)).model.resources[0]) == expected


def test_a_create_that_returns_the_parent_does_not_give_the_childs_id(tmp_path):
    calls = crud("/walls", ref("Wall")) | {
        "POST /walls/{id}/rules": op(obj("name", "port"), ref("Wall"), "201"),
        "GET /walls/{id}/rules/{rule_id}": op(gives=obj("id", "name", "port")),
        "DELETE /walls/{id}/rules/{rule_id}": op(),
    }
    result = built(tmp_path, openapi(calls, Wall=obj("name", id=ID)))
    assert resource(result, "wall_rule").operations["create"].returns_other


ZONE = obj("name", "kind", id=ID, entries=array(obj("host", "address")))
ENTRY = obj("host", "address")


@pytest.mark.parametrize("has_create", [True, False])
@pytest.mark.parametrize(
    ("create", "takes"),
    [
        ("PATCH /zones/{zone_id}", ref("Zone")),
        ("POST /zones/{zone_id}", ENTRY),
        ("PUT /zones/{zone_id}", obj(entries=array(ENTRY))),
        ("POST /zones/{zone_id}/add", ENTRY),
        ("POST /zones/{zone_id}/api", ENTRY),
        ("POST /zones/{zone_id}/children", ENTRY),
        ("POST /zones/{zone_id}:AddEntry", ENTRY),
        ("POST /tenants/{tenant}/zones/{id}/entries", ENTRY),
        ("POST /dns/{zone_id}/entries", ENTRY),
        ("POST /entries", obj("host", "zone_id")),
    ],
)
def test_a_child_never_gets_its_parents_delete(tmp_path, create, takes, has_create):
    calls = crud("/zones", ref("Zone"), "zone_id")
    if not has_create:
        del calls["POST /zones"]
    calls[create] = op(takes, ref("Zone"), summary="Create an entry")
    spec = openapi(calls, Zone=ZONE)
    assert resource(configured(tmp_path, spec, create), "child").operations["delete"] is None
    deleting = [r for r in built(tmp_path, spec).model.resources if r.operations["delete"]]
    assert [r.operations["create"].path for r in deleting] == ["/zones"] * has_create


def test_the_delete_that_is_left_out_is_named(tmp_path):
    spec = openapi(crud("/zones", ref("Zone")), Zone=ZONE)
    said = warnings(configured(tmp_path, spec, "PATCH /zones/{id}"))
    assert '"DELETE /zones/{id}" may address the object that the create only changes' in said


def test_a_put_of_the_whole_object_keeps_its_delete(tmp_path):
    calls = crud("/zones", ref("Zone")) | {"PUT /zones/{id}": op(ref("Zone"), ref("Zone"))}
    result = configured(tmp_path, openapi(calls, Zone=ZONE), "PUT /zones/{id}")
    assert resource(result, "child").operations["delete"].path == "/zones/{id}"


def test_a_call_that_only_adds_does_not_set_the_list():
    result = fault("48-adding-call-as-setter")
    assert resource(result, "binding").updates == ()
    assert attributes(result, "binding")["members"].replace


USERS = obj(users=array(STRING))


@pytest.mark.parametrize(
    ("calls", "sets"),
    [
        ({"POST /teams/{id}/users": op(USERS)}, False),
        ({"POST /teams/{id}/users": op(array(STRING))}, False),
        ({"PUT /teams/{id}/users": op(USERS, operationId="appendUsers")}, False),
        ({"PUT /teams/{id}/users": op(obj(toAdd=array(STRING)))}, False),
        ({"PUT /teams/{id}/remove-users": op(USERS)}, False),
        ({"PATCH /teams/{id}/users": op(USERS), "DELETE /teams/{id}/users": op(USERS)}, False),
        ({"PUT /teams/{id}/users": op(USERS), "DELETE /teams/{id}/users/{user}": op()}, True),
        ({"POST /teams/{id}/users": op(USERS, summary="Replace the users")}, True),
    ],
)
def test_only_a_call_that_sets_a_whole_list_updates_it(tmp_path, calls, sets):
    team = crud("/teams", obj("name", id=ID, users=array(STRING)))
    team["PATCH /teams/{id}"] = op(obj("name"))
    result = built(tmp_path, openapi(team | calls))
    assert bool(resource(result, "team").updates) == sets
    assert attributes(result, "team")["users"].replace != sets


def test_a_proxy_is_no_resource():
    assert creates(fault("49-proxy-as-resource")) == ["POST /nodes"]


def test_a_proxy_with_free_form_bodies_is_no_resource(tmp_path):
    anything = {"type": "object"}
    calls = {f"{m} /apps/{{id}}/relay/{{rest}}": op(anything, anything) for m in ("PUT", "POST")}
    calls |= {f"{m} /apps/{{id}}/relay/{{rest}}": op(gives=anything) for m in ("GET", "DELETE")}
    spec = openapi(crud("/apps", obj("name", id=ID)) | calls)
    assert creates(built(tmp_path, spec)) == ["POST /apps"]
