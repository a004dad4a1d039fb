"""An identifier, a scope or a parent that a body holds below its top."""

import pytest

from small_specs import INTEGER, STRING, attributes, built, crud, obj, op, openapi, resource

ID = STRING | {"readOnly": True}


@pytest.mark.parametrize(
    ("parameter", "members", "expected"),
    [
        ("uid", {"meta": obj("note", uid=ID)}, "meta.uid"),
        ("widget_id", {"sys": obj(id=ID), "owner": obj("id")}, "sys.id"),
        ("name", {"id": ID, "identity": obj("name")}, "identity.name"),
        ("ref.code", {"ref": obj("code")}, "ref.code"),
        ("name", {"name": STRING, "metadata": obj("name")}, "name"),
        ("id", {"uuid": ID, "metadata": obj("id")}, "uuid"),
    ],
)
def test_the_field_that_identifies_it(tmp_path, parameter, members, expected):
    result = built(tmp_path, openapi(crud("/widgets", obj("size", **members), parameter)))
    assert resource(result).identity == (expected,)


def test_another_objects_id_never_identifies_it(tmp_path):
    result = built(tmp_path, openapi(crud("/widgets", obj("size", owner=obj("id")))))
    assert resource(result).identity == ("id",)


def test_the_object_that_holds_the_identifier_is_required(tmp_path):
    widget = obj(metadata=obj("note", id=ID), spec=obj("a", "b"))
    found = attributes(built(tmp_path, openapi(crud("/widgets", widget))))
    assert [found[path].flag for path in ("metadata", "metadata.note", "spec")] == [
        *("required", "optional", "optional")
    ]


@pytest.mark.parametrize(
    ("name", "location", "spec", "expected"),
    [
        ("zone", "query", obj(zone=obj("name")), "spec.zone.name"),
        ("zone", "query", obj(zone=obj("name", "id")), "spec.zone.id"),
        ("spec.cluster", "query", obj(cluster=obj("id")), "spec.cluster.id"),
        ("X-Tenant-Id", "header", obj(tenant=obj("id")), "spec.tenant.id"),
    ],
)
def test_a_scope_that_only_the_creates_body_gives(tmp_path, name, location, spec, expected):
    calls = crud("/widgets", obj("name", id=ID, spec=spec))
    scope = {"name": name, "in": location, "required": True, "schema": STRING}
    calls["GET /widgets/{id}"]["parameters"] = [scope]
    assert resource(built(tmp_path, openapi(calls))).identity == ("id", expected)


@pytest.mark.parametrize(
    ("parameter", "shown", "expected"),
    [
        ("org_id", {"org": obj("id", "name")}, ("org", "id")),
        ("id", {"organization": obj("id")}, ("organization", "id")),
        ("orgSlug", {"organization_slug": STRING}, ("organization_slug",)),
        ("org_id", {"metadata": obj("orgId")}, ("metadata", "orgId")),
        ("org_id", {"org": STRING}, ()),
        ("org", {"organization": obj("id", "slug")}, ()),
        ("org_name_or_id", {"org_name_or": obj("id")}, ()),
    ],
)
def test_an_import_reads_the_parent_that_only_the_create_names(
    tmp_path, parameter, shown, expected
):
    calls = crud("/widgets", obj("name", id=ID, **shown))
    del calls["POST /widgets"]
    calls[f"POST /orgs/{{{parameter}}}/widgets"] = op(obj("name"), obj("id", "name"), "201")
    found = attributes(built(tmp_path, openapi(calls))).values()
    (parent,) = (attribute for attribute in found if attribute.location == "path")
    assert (parent.read_path, "read" in parent.carried_by) == (expected, bool(expected))


def test_a_bare_number_is_the_parents_id(tmp_path):
    calls = crud("/widgets", obj("name", id=ID, org=INTEGER))
    del calls["POST /widgets"]
    given = {"name": "id", "in": "path", "schema": INTEGER}
    calls["POST /orgs/{id}/widgets"] = op(obj("name"), obj("id"), "201", parameters=[given])
    assert attributes(built(tmp_path, openapi(calls)))["org_id"].read_path == ("org",)


@pytest.mark.parametrize(
    ("parent", "expected"),
    [("users/{username}", ("owner", "slug")), ("orgs/{org_id}", ()), ("kits/{kit}", ())],
)
def test_the_owner_in_its_address_is_the_parent_that_it_was_made_under(tmp_path, parent, expected):
    shown = obj("id", "name", owner=obj("slug"))
    calls = {
        f"POST /{parent}/widgets": op(obj("name", required=["name"]), shown, "201"),
        "GET /widgets/{owner}/{widget}": op(gives=shown),
        "DELETE /widgets/{owner}/{widget}": op(),
    }
    found = attributes(built(tmp_path, openapi(calls))).values()
    assert [attribute.read_path for attribute in found if attribute.location == "path"] == [
        expected
    ]
