"""Operations, identities and types as vendors write them: each small input, and a twin of it."""

from pathlib import Path

import pytest

import providergen
from providergen.model import dumps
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
    widgets,
)

FAULTS = Path(__file__).parents[1] / "faults"
ID = STRING | {"readOnly": True}
THING = obj("name", id=ID)


def fault(number):
    (path,) = FAULTS.glob(f"{number}-*.yaml")
    return providergen.build(path)


def names(result):
    return [found.name for found in result.model.resources]


def filled(found, step="delete"):
    return {argument.name: argument.attribute for argument in found.operations[step].arguments}


def flags(result, name="widget"):
    return {path: attribute.flag for path, attribute in attributes(result, name).items()}


def after_release(folder, spec, **changes):
    """Built again from a model in which the widget has these attributes instead."""
    released = dumps(built(folder, spec, **changes).model)
    save(folder / "model.json", released)
    return built(folder, spec, config=save(folder / "now.json", {"released": "model.json"}))


def overriding(folder, **overrides):
    entry = {"schema": {"attributes": {"overrides": overrides}}}
    return save(folder / "config.json", {"resources": {"widget": entry}})


def test_paths_with_fragments():
    result = fault(35)
    assert names(result) == ["plugin_cors", "plugin_rate_limit", "plugin_syslog"]
    assert {r.operations["create"].method for r in result.model.resources} == {"POST"}


def test_variants_share_the_plain_path_and_never_each_others(tmp_path):
    calls = {
        "POST /sites/{site}/hooks#slack-hook": op(obj("channel"), obj("id", "channel"), "201"),
        "GET /sites/{site}/hooks/{id}#slack-hook": op(gives=obj("id", "channel")),
        "PUT /sites/{site}/hooks/{id}#slack-hook": op(obj("channel")),
        "POST /sites/{site}/hooks#mail": op(obj("to"), obj("id", "to"), "201"),
        "GET /sites/{site}/hooks/{id}#mail": op(gives=obj("id", "to")),
        "DELETE /sites/{site}/hooks/{id}": op(),
    }
    result = built(tmp_path, openapi(calls | crud("/sites", THING)))
    assert names(result) == ["site", "site_hook_mail", "site_hook_slack"]
    mail = resource(result, "site_hook_mail")
    assert (mail.parent, mail.operations["update"]) == ("site", None)
    assert filled(mail) == {"site": "site", "id": "id"}


def test_a_job_is_not_the_child_and_the_parent_shows_it():
    result = fault(36)
    read = resource(result, "firewall_rule").operations["read"]
    assert (read.path, read.response_envelope) == ("/firewalls/{id}", ("rules",))
    assert set(flags(result, "firewall_rule")) == {"firewall_id", "id", "network", "port"}
    assert "firewall" in [lookup.name for lookup in result.model.data_sources]


def test_a_child_is_read_inside_its_parents_envelope(tmp_path):
    router = obj(router=obj("id", "name", staticRoutes=array(obj("id", "via"))))
    calls = {
        "GET /tasks/{id}": op(gives=ref("Task")),
        "GET /routers/{router}": op(gives=router),
        "POST /routers/{router}/routes": op(obj("via"), ref("Task"), "202"),
        "DELETE /routers/{router}/routes/{id}": op(),
    }
    result = built(tmp_path, openapi(calls, Task=obj("id", "status", "log")))
    read = resource(result, "router_route").operations["read"]
    assert read.response_envelope == ("router", "staticRoutes")
    assert "log" not in flags(result, "router_route")


def test_updates_by_a_verb_after_a_colon():
    found = resource(fault(37), "instance")
    assert [list(update.takes) for update in found.updates] == [["disk_size"], ["flavour"]]
    assert not any(attribute.replace for attribute in found.attributes)


def test_a_verb_after_a_colon_with_another_name_for_the_id(tmp_path):
    calls = {
        "POST /widgets": op(obj("name", "tier"), obj("id", "name", "tier"), "201"),
        "GET /widgets/{id}": op(gives=obj("id", "name", "tier")),
        "POST /widgets/{widget}:update": op(obj("name")),
        "POST /widgets/{widget}:setTier": op(obj("tier")),
        "POST /widgets/{widget}:delete": op(),
    }
    found = resource(built(tmp_path, openapi(calls)))
    assert filled(found, "update") == filled(found) == {"widget": "id"}
    assert [(u.takes, u.arguments[0].attribute) for u in found.updates] == [
        ({"tier": "tier"}, "id")
    ]


@pytest.mark.parametrize(("verb", "is_named"), [(":shutdown", True), ("/restart", False)])
def test_only_an_action_that_ends_it_is_named(tmp_path, verb, is_named):
    calls = crud("/widgets", THING) | {f"POST /widgets/{{id}}{verb}": op()}
    del calls["DELETE /widgets/{id}"]
    result = built(tmp_path, openapi(calls))
    assert (verb in warnings(result)) == is_named
    assert resource(result).operations["delete"] is None


def test_the_id_of_what_is_attached():
    result = fault(39)
    assert flags(result, "filter_association")["id"] == "required"
    assert filled(resource(result, "filter_association"))["association_type"] == "entity_type"


def test_an_attachment_with_no_read(tmp_path):
    calls = {
        "POST /policies/{policy}/targets": op(ref("Target"), status="204"),
        "DELETE /policies/{policy}/targets/{targetKind}/{targetId}": op(),
        "GET /targets": op(gives=array(ref("Target"))),
    }
    target = obj("uuid", "objectKind", required=["uuid", "objectKind"])
    result = built(tmp_path, openapi(calls, Target=target))
    assert flags(result, "policy_target")["uuid"] == "required"
    found = filled(resource(result, "policy_target"))
    assert found == {"policy": "policy", "targetKind": "object_kind", "targetId": "uuid"}


def test_an_id_under_another_name():
    assert filled(resource(fault(40), "api_key")) == {"id": "key"}


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({"code": STRING}, "code"),
        ({"handle": STRING | {"description": "Unique identifier of the widget."}}, "handle"),
        ({"owner": STRING | {"description": "The id of the widget's owner."}}, "name"),
    ],
)
def test_what_fills_an_id_that_no_field_is_named_for(tmp_path, members, expected):
    calls = crud("/widgets", obj("name", **members))
    calls["POST /widgets"] = op(obj("name"), obj("name", **members), "201")
    assert filled(resource(built(tmp_path, openapi(calls)))) == {"id": expected}


def test_a_deprecated_field_does_not_rival_the_one_that_fills_a_name(tmp_path):
    old = STRING | {"description": "Deprecated: use label_name."}
    calls = crud("/widgets", obj("label_name", tag_name=old), "name")
    assert filled(resource(built(tmp_path, openapi(calls)))) == {"name": "label_name"}


def test_a_scope_is_given_once():
    assert filled(resource(fault(41), "network"))["environment"] == "spec.environment.id"


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        ({"placement": obj("projectId")}, "placement.project_id"),
        ({"from": obj("projectId"), "to": obj("projectId")}, "project_id"),
    ],
)
def test_a_scope_comes_from_the_one_field_that_has_it(tmp_path, members, expected):
    calls = crud("/widgets", obj("name", id=ID, **members))
    scope = {"name": "project_id", "in": "query", "required": True, "schema": STRING}
    calls["DELETE /widgets/{id}"]["parameters"] = [scope]
    assert filled(resource(built(tmp_path, openapi(calls))))["project_id"] == expected


def test_names_keep_their_area():
    assert names(fault(42)) == [
        "app_builder_app",
        "case_project",
        "schema_app_default",
        "streamco_resource",
        "traffic_filter_ruleset",
    ]


def test_the_provider_is_named_after_the_server():
    assert fault(43).model.provider.name == "acme"


@pytest.mark.parametrize(
    ("server", "name"), [("https://api.globex.co.uk/v1", "globex"), ("http://127.0.0.1:80", "api")]
)
def test_a_title_that_names_no_vendor(tmp_path, server, name):
    spec = widgets() | {"servers": [{"url": server}]}
    spec["info"]["title"] = "Public REST API v2 Documentation"
    result = providergen.build(save(tmp_path / "spec.json", spec))
    assert result.model.provider.name == name
    assert ("--name" in warnings(result)) == (name == "api")


@pytest.mark.parametrize(
    ("title", "server", "name"),
    [
        ("Developer Guide", "https://api.globex.io", "globex"),
        ("Blue Fin API", "https://api.bluefin.io", "bluefin"),
        ("Globex Storage", "https://api.gbx.io", "globex"),
        ("Platform API", "https://globex.herokuapp.com", "globex"),
        ("Platform API", "/", "platform"),
    ],
)
def test_the_title_and_the_server_name_the_vendor_together(tmp_path, title, server, name):
    spec = widgets() | {"servers": [{"url": server}], "info": {"title": title, "version": "1"}}
    assert providergen.build(save(tmp_path / "spec.json", spec)).model.provider.name == name


def test_a_released_provider_keeps_its_name(tmp_path):
    after_release(tmp_path, widgets() | {"info": {"title": "Other", "version": "1"}})
    assert (
        providergen.build(tmp_path / "spec.json", tmp_path / "now.json").model.provider.name
        == "demo"
    )


def test_a_json_api_wrapper_is_flattened():
    found = attributes(fault(44), "template")
    assert set(found) == {"id", "name", "subject", "type"}
    assert (found["name"].flag, found["name"].wire_parents) == ("required", ("attributes",))
    assert (found["type"].flag, found["type"].default) == ("optional_computed", "templates")
    assert found["id"].in_every_update


def json_api(**more):
    data = obj(id=ID, type={"const": "widget"}, attributes=obj("label"), **more)
    return openapi(crud("/widgets", obj(data=data)), "3.1.0")


def test_only_json_apis_own_members_make_a_wrapper(tmp_path):
    assert "label" in flags(built(tmp_path, json_api(relationships=obj(owner=obj("id")))))
    assert "attributes.label" in flags(built(tmp_path, json_api(colour=STRING)))


def test_the_one_example_of_a_json_api_type_is_its_default(tmp_path):
    kind = STRING | {"example": "widgets"}
    data = obj(id=ID, type=kind, attributes=obj("label"), required=["type"])
    found = attributes(built(tmp_path, openapi(crud("/widgets", obj(data=data)))))["type"]
    assert (found.flag, found.default) == ("optional_computed", "widgets")


def test_a_wrapper_that_a_config_or_a_release_has_stays(tmp_path):
    config = overriding(tmp_path, **{"attributes.label": {"flag": "required"}})
    assert "attributes.label" in flags(after_release(tmp_path, json_api(), config=config))


def test_inputs_that_were_right_already():
    assert filled(resource(fault(45), "repository"))["reponame"] == "name"
    result = fault(47)
    assert (result.model.provider.endpoint, resource(result, "store").identity) == (
        "/service/rest",
        ("name",),
    )


def test_words_as_the_schemas_have_them():
    assert names(fault(50)) == ["db_thanos", "role_binding"]


@pytest.mark.parametrize(
    ("path", "schema", "parameter", "name"),
    [
        ("/apis/v1/storageclasses", "io.acme.v1.StorageClassSpec", "id", "storage_class"),
        ("/atlas", "Atlas", "id", "atlas"),
        ("/db-kratos", "CreateDbKratosRequest", "id", "db_kratos"),
        ("/audit/config/pipelines", "Thing", "id", "audit_config_pipeline"),
        ("/tags", "Tags", "tag_id", "tag"),
    ],
)
def test_a_schemas_name_respells_the_noun(tmp_path, path, schema, parameter, name):
    spec = openapi(crud(path, ref(schema), parameter), **{schema: THING})
    assert names(built(tmp_path, spec)) == [name]


def test_an_operations_id_gives_word_breaks_too(tmp_path):
    calls = crud("/loadbalancers", THING)
    calls["POST /loadbalancers"]["operationId"] = "createLoadBalancer"
    assert names(built(tmp_path, openapi(calls))) == ["load_balancer"]


def test_a_schemas_word_comes_before_a_number(tmp_path):
    calls = crud("/widget", ref("Widget")) | crud("/widgets", ref("FancyWidget"))
    spec = openapi(calls, Widget=THING, FancyWidget=obj("frills", id=ID))
    assert names(built(tmp_path, spec)) == ["widget", "widget_fancy"]


def test_another_way_to_an_object_is_named_by_a_word(tmp_path):
    calls = crud("/widgets", THING) | {"GET /widgets/slug/{slug}": op(gives=THING)}
    lookups = built(tmp_path, openapi(calls)).model.data_sources
    assert [lookup.name for lookup in lookups] == ["widget", "widget_by_slug"]


def test_streams_and_admin_twins_are_not_generated(tmp_path):
    calls = (
        crud("/widgets", ref("W")) | crud("/admin/widgets", ref("W")) | crud("/admin/jobs", THING)
    )
    calls |= crud("/internal/admin/widgets", ref("W"))
    calls["GET /watch/widgets/{id}"] = calls["GET /stream/widgets/{id}"] = op(gives=obj("type"))
    lines = {"description": "", "content": {"application/x-ndjson": {"schema": THING}}}
    calls["GET /logs/{id}"] = {"responses": {"200": lines}}
    model = built(tmp_path, openapi(calls, W=THING)).model
    found = [each.operations["read"].path for each in (*model.resources, *model.data_sources)]
    assert set(found) == {"/widgets/{id}", "/admin/jobs/{id}"}


def test_a_union_of_scalars_is_a_string():
    assert attributes(fault(51))["site"].type == "string"


def test_a_union_that_was_released_as_json_stays_so(tmp_path):
    spec, config = widgets(site={"oneOf": [STRING, INTEGER]}), overriding(
        tmp_path, site={"type": "json"}
    )
    assert attributes(after_release(tmp_path, spec, config=config))["site"].type == "json"


def test_an_open_patch():
    found = attributes(fault(52))
    assert found["allowed_users"].flag.is_settable
    computed = {name: a.certainty for name, a in found.items() if a.flag == "computed"}
    assert computed == {"id": "inferred", "created_at": "inferred", "region": "guessed"}


def test_fields_are_read_from_their_groups():
    found = attributes(fault(53))
    assert [found[name].read_path for name in ("is_admin", "note")] == [
        ("body", "isAdmin"),
        ("metadata", "note"),
    ]


def test_another_object_is_no_group(tmp_path):
    shown = obj(
        "id",
        limits=obj("cpu", "ram", plan=obj("id")),
        creator=obj("name"),
        team=obj("id", "slug", "note"),
    )
    calls = crud("/widgets", shown)
    calls["POST /widgets"] = calls["PATCH /widgets/{id}"] = op(
        obj("cpu", "ram", "plan", "name", "slug", "note")
    )
    found = attributes(built(tmp_path, openapi(calls)))
    assert [name for name, attribute in found.items() if attribute.read_path] == ["cpu", "ram"]


def test_a_group_may_respell_its_fields_and_lie_in_another_object(tmp_path):
    shown = obj("id", attributes=obj("isAdmin"), resources=obj(settings=obj("theme")))
    calls = crud("/widgets", shown)
    calls["POST /widgets"] = calls["PATCH /widgets/{id}"] = op(obj("is_admin", "theme"))
    found = attributes(built(tmp_path, openapi(calls)))
    assert found["is_admin"].read_path == ("attributes", "isAdmin")
    assert found["theme"].read_path == ("resources", "settings", "theme")


def test_a_free_form_object_is_read_from_its_group(tmp_path):
    labels = {"type": "object"}
    calls = crud("/widgets", obj("id", "name", metadata=obj(labels=labels)))
    calls["POST /widgets"] = calls["PATCH /widgets/{id}"] = op(obj("name", labels=labels))
    assert attributes(built(tmp_path, openapi(calls)))["labels"].read_path == ("metadata", "labels")


def test_a_required_field_that_may_be_null_is_optional(tmp_path):
    assert flags(fault(54))["valid_until"] == "optional"
    assert attributes(fault(54))["valid_until"].null_when_unset
    for limit in ({"anyOf": [INTEGER, {"type": "null"}]}, INTEGER | {"enum": [1, None]}):
        spec = openapi(crud("/widgets", obj(limit=limit, required=["limit"])), "3.1.0")
        assert flags(built(tmp_path, spec))["limit"] == "optional"


def workloads():
    meta = obj("name", zone=STRING | {"description": "Cannot be updated."})
    calls = crud("/pods", ref("Pod"), "name") | crud("/widgets", ref("Widget"), "name")
    pod = obj(metadata=ref("Meta"), spec=obj("image"))
    widget = obj(metadata=ref("Meta"), pod=obj(metadata=ref("Meta"), spec=obj("image")))
    return openapi(calls, Meta=meta, Pod=pod, Widget=widget)


def test_an_embedded_template_is_no_reference(tmp_path):
    assert flags(built(tmp_path, workloads()))["pod.spec.image"].is_settable


def test_wording_in_a_shared_schema_replaces_nothing(tmp_path):
    assert not attributes(built(tmp_path, workloads()))["pod.metadata.zone"].replace


def test_a_list_that_one_put_sets_whole(tmp_path):
    calls = {
        "PUT /teams/{id}/grants": op(obj(grants=array(obj("user")))),
        "GET /teams/{id}/grants": op(gives=obj(team_grants=array(obj("user")))),
        "PUT /allowlists/{app_id}": op(obj(hosts=array(STRING)), summary="Update the hosts"),
        "GET /allowlists/{app_id}": op(gives=obj(hosts=array(STRING))),
    }
    result = built(tmp_path, openapi(calls))
    assert names(result) == ["allowlist", "team_grant"]
    assert attributes(result, "team_grant")["grants"].wire_names == {"read": "team_grants"}


def test_an_attachment_with_no_body(tmp_path):
    calls = {
        "POST /tags/{tag}/hosts/{host}": op(summary="Attach a tag"),
        "DELETE /tags/{tag}/hosts/{host}": op(),
    }
    assert names(built(tmp_path, openapi(calls))) == ["tag_host"]


def test_a_put_that_says_replace_creates_what_nothing_else_does(tmp_path):
    path = "/portals/{portal}/listings/{product}"
    calls = {f"PUT {path}": op(obj("note"), summary="Replace a listing"), f"DELETE {path}": op()}
    calls[f"GET {path}"] = op(gives=obj("note"))
    assert names(built(tmp_path, openapi(calls))) == ["portal_listing"]
