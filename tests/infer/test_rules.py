"""Each rule, on the smallest spec in which it decides and on the nearest in which it does not."""

import pytest

from providergen.infer.rulebook import RULES
from small_specs import INTEGER, STRING, array, attributes, built, crud, obj, op, openapi, ref

ID = STRING | {"readOnly": True}
BOOLEAN = {"type": "boolean"}


def said(description):
    return STRING | {"description": description}


def shared(examples=(), shown=None, required=(), **members):
    """One schema for create, read and update, with no readOnly mark."""
    operations = crud("/widgets", ref("Widget"))
    spec = openapi(operations, Widget=obj("id", required=required, **members))
    return with_examples(spec, examples, shown)


def apart(create, read=None, update=None, examples=(), more=None, **schemas):
    """A schema of its own for each step."""
    read = read or obj("id")
    operations = {"POST /widgets": op(create, read, "201"), "GET /widgets/{id}": op(gives=read)}
    if update:
        operations["PATCH /widgets/{id}"] = op(update, read)
    return with_examples(openapi(operations | (more or {}), **schemas), examples)


def with_examples(spec, examples, shown=None):
    create = spec["paths"]["/widgets"]["post"]
    listed = {f"e{number}": {"value": value} for number, value in enumerate(examples)}
    create["requestBody"]["content"]["application/json"]["examples"] = listed
    if shown:
        create["responses"]["201"]["content"]["application/json"]["example"] = shown
    return spec


def uploading(*others):
    create = op(
        obj(*others, b=STRING | {"format": "binary"}), obj("id"), media="multipart/form-data"
    )
    return openapi(crud("/widgets", obj("a", id=ID)) | {"POST /widgets": create})


def patched(path=STRING, example=None):
    spec = apart(
        obj("a", "b"), obj("id", "a", "b", "c", "description"), array(obj("op", path=path))
    )
    if example:
        body = spec["paths"]["/widgets/{id}"]["patch"]["requestBody"]
        body["content"]["application/json"]["example"] = [{"op": "replace", "path": example}]
    return spec


def referring(**network):
    operations = crud("/widgets", ref("Widget")) | crud("/networks", ref("Network"))
    return openapi(
        operations, Widget=obj(id=ID, network=ref("Network")), Network=obj("id", **network)
    )


def embedding():
    spec = referring()
    spec["components"]["schemas"]["Network"] = obj("cidr", "note", id=ID, required=["cidr"])
    return spec


def nested(examples, shown=None):
    return shared(
        [{"place": example} for example in examples],
        shown,
        place=obj("a", "b", "order_id", "placeId", "uuid"),
    )


def with_parameter(location, schema=STRING):
    spec = apart(obj("a"), update=obj("a"))
    parameter = {"name": "zone", "in": location, "required": True, "schema": schema}
    spec["paths"]["/widgets"]["post"]["parameters"] = [parameter]
    return spec


BY_NAME = openapi(crud("/widgets", ref("Widget"), "slug"), Widget=obj("slug", "a"))
PUT_CREATES = openapi(
    {
        "PUT /widgets/{name}": op(obj("a"), obj("a"), "201"),
        "GET /widgets/{name}": op(gives=obj("a")),
    }
)
UNION = {"oneOf": [obj(v, kind={"enum": [v]}, required=["kind", v]) for v in "ab"]}
LOOSE_UNION = {"oneOf": [obj(v, kind={"enum": [v]}) for v in "ab"]}
SAME_KINDS = {"oneOf": [obj(v, kind={"enum": ["x", "y"]}) for v in "ab"]}
RESIZE = {"PUT /widgets/{id}/resize": op(obj("size"), status="202")}
ACTIONS = {"POST /widgets/{id}/actions": op(obj("description", type={"enum": ["enable_backups"]}))}
FREE_FORM = apart(obj("a"), obj("id", "a", "b", "status", "createdAt"), {"type": "object"})
NULLABLE = STRING | {"nullable": True}
LINKED = openapi(
    {
        "POST /widgets": op(ref("Link"), status="201"),
        "GET /widgets": op(gives=array(ref("Link"))),
        "DELETE /widgets/{target_id}": op(),
    },
    Link=obj("id", "a", required=["id"]),
)
ATTACHED = openapi(
    {
        "POST /widgets": op(array(obj("id", "name")), status="204"),
        "GET /widgets": op(gives=array(obj("id", "name"))),
        "DELETE /widgets": op(array(obj("id", "name")), status="204"),
    }
)
LAST_USED = STRING | {"format": "date-time"}

# The rule, the spec, the attribute, and what the attribute must show. A ? marks a guess.
SWITCHED = apart(
    obj("a"),
    obj("id", enabled=BOOLEAN),
    more={f"POST /widgets/{{id}}/{verb}": op() for verb in ("enable", "disable")},
)
VERSIONED = shared(a=STRING, revision=INTEGER)
VERSIONED["paths"]["/widgets/{id}"]["patch"]["parameters"] = [
    {"name": "If-Revision", "in": "header", "required": True, "schema": INTEGER}
]
MARKED = obj("name", op={"type": "string", "enum": ["set", "delete"]}, required=["name", "op"])

CASES = [
    ("uploaded_file", uploading("a"), "b", "optional?"),
    ("only_a_file", uploading(), "b", "optional"),
    ("file_only_in_create", uploading(), "b", "replace"),
    ("read_only", shared(a=ID), "a", "computed"),
    ("marked_as_input", shared(a=STRING | {"writeOnly": True}, required=["id"]), "a", "optional"),
    ("parameter", with_parameter("query"), "zone", "required"),
    ("required_parameter", PUT_CREATES, "name", "required"),
    ("required_list", apart(obj("a", "b", required=["a"])), "a", "required"),
    ("required_list", apart(obj("a", "b", required=["b"]), obj("id", "a")), "a", "optional"),
    ("default_makes_optional", apart(obj("b", a=NULLABLE)), "a", "optional"),
    ("default", apart(obj(a=STRING | {"default": "x"}, required=["a"])), "a", "optional_computed"),
    ("create_only", shared(a=STRING | {"x-ms-mutability": ["create", "read"]}), "a", "replace"),
    ("marked_secret", shared(a=STRING | {"format": "password"}), "a", "sensitive"),
    ("only_in_responses", apart(obj("b"), obj("id", "a", required=["a"])), "a", "computed"),
    ("in_request_schema", apart(obj("status", "b", required=["b"])), "status", "optional"),
    ("not_among_read_only", shared(b=ID, status=STRING, required=["b"]), "status", "optional"),
    ("required_in_shared_schema", shared(status=STRING, required=["status"]), "status", "required"),
    (
        "default_in_shared_schema",
        shared(state=STRING | {"default": "x"}),
        "state",
        "optional_computed",
    ),
    ("update_only", apart(obj("b"), update=obj("a", required=["a"])), "a", "optional"),
    ("only_input", apart(obj("b", agent=obj(on=BOOLEAN))), "agent.on", "required?"),
    (
        "always_returned",
        apart(obj("a", "b", required=["b"]), obj("id", "a", required=["a"])),
        "a",
        "optional_computed",
    ),
    (
        "identifier_is_filled",
        openapi(crud("/widgets", ref("W"), "slug"), W=obj("slug", "a", required=["a"])),
        "slug",
        "optional_computed?",
    ),
    (
        "repeats_a_parameter",
        openapi(crud("/zones/{zone}/widgets", obj("id", metadata=obj("zone", "a")))),
        "metadata.zone",
        "optional_computed?",
    ),
    ("says_read_only", shared(a=said("The revision. Read-only. See the guide.")), "a", "computed"),
    ("says_assigned", shared(a=said("It is assigned randomly.")), "a", "optional_computed?"),
    ("no_update", apart(obj("a")), "a", "replace"),
    ("addresses_the_resource", PUT_CREATES, "name", "replace"),
    ("parameter_of_update", with_parameter("header"), "zone", "replace"),
    ("not_in_update", apart(obj("a", "b"), obj("id", "a"), obj("b")), "a", "replace"),
    ("not_in_update", apart(obj(login=obj("key", "x")), update=obj("b")), "login", "replace"),
    ("not_in_update", apart(obj(login=obj("key", "x")), update=obj("key")), "login", "replace?"),
    (
        "not_in_update",
        apart(obj(login=obj("key", "x")), update=obj("login_key")),
        "login",
        "replace?",
    ),
    ("in_update", apart(obj("a"), update=obj("a")), "a", "update"),
    ("in_update", shared(a=STRING), "a", "update?"),
    ("side_update", apart(obj("size"), more=RESIZE), "size", "update?"),
    (
        "side_update",
        apart(obj("pin"), more={"PUT /widgets/{id}/pin": op(obj("new"))}),
        "pin",
        "update?",
    ),
    ("creation_option", apart(obj("b", init=BOOLEAN), update=obj("b")), "init", "update?"),
    ("identifier_is_fixed", BY_NAME, "slug", "replace"),
    ("selects_the_variant", openapi(crud("/widgets", ref("U")), U=UNION), "kind", "replace"),
    (
        "in_editable_collection",
        apart(obj("c", rows=array(obj("a", "b"))), update=obj("c", rows=array(obj("b")))),
        "rows.a",
        "update",
    ),
    ("patch_paths", patched({"enum": ["/a"]}), "a", "update"),
    ("patch_paths", patched({"enum": ["/a"]}), "b", "replace"),
    ("patch_example", patched(example="/a"), "a", "update"),
    ("member_of_reference", referring(cidr=STRING), "network.cidr", "computed?"),
    ("identifier_of_reference", referring(cidr=STRING), "network.id", "required?"),
    ("id_of_embedded_resource", embedding(), "network.id", "optional_computed?"),
    ("assigned_identifier", shared(required=["id"], a=STRING), "id", "computed"),
    ("bookkeeping_name", shared(createdAt=STRING), "created_at", "computed"),
    ("repeated_identifier", apart(obj("a"), update=obj("id", "a")), "id", "computed"),
    ("outcome_name", shared(status=STRING), "status", "computed?"),
    (
        "time_of_last_event",
        apart(obj("b", lastUsed=LAST_USED), obj("id", "lastUsed")),
        "last_used",
        "computed?",
    ),
    ("name_is_needed", apart(obj("name", "b")), "name", "required?"),
    (
        "name_is_generated",
        apart(obj("name", "b", required=["b"]), obj("id", "name")),
        "name",
        "optional_computed?",
    ),
    ("secret_name", shared(adminPassword=STRING), "admin_password", "sensitive"),
    ("secret_name", shared(token=STRING), "token", "sensitive?"),
    (
        "secret_inside_json",
        shared(a=array(array(obj("b"))), c={"oneOf": [STRING, obj("password")]}),
        "c",
        "sensitive",
    ),
    ("id_of_attached", ATTACHED, "id", "optional_computed?"),
    ("id_of_attached_is_found", ATTACHED, "id", "optional_computed?"),
    ("says_read_only", shared(a=said("Output only. The address.")), "a", "computed"),
    ("value_of_a_secret", shared(token=obj("key", "label")), "token.key", "sensitive?"),
    (
        "marked_as_filled",
        apart(obj("b", a=STRING | {"x-speakeasy-param-computed": True}, required=["b"])),
        "a",
        "optional_computed",
    ),
    ("id_that_no_response_gives", LINKED, "id", "required"),
    ("described_as_secret", shared(a=said("The private key.")), "a", "sensitive?"),
    ("issued_with_a_credential", shared(token=obj(a=ID)), "token.a", "sensitive?"),
    (
        "only_the_create_returns_it",
        apart(obj("b"), more={"POST /widgets": op(obj("b"), obj("id", "a"), "201")}),
        "a",
        "sensitive?",
    ),
    (
        "generated_secret",
        apart(obj("secret", "b"), obj("id", "secret")),
        "secret",
        "optional_computed?",
    ),
    ("says_conditional", apart(obj("b", name=said("Required when shared."))), "name", "optional"),
    ("says_required", apart(obj("b", a=said("The address. Required."))), "a", "required"),
    (
        "says_default",
        apart(obj("b", a=said("Defaults to the nearest.")), obj("id", "a")),
        "a",
        "optional_computed",
    ),
    ("says_immutable", shared(a=said("It cannot be changed later.")), "a", "replace"),
    ("sent_in_example", shared([{"status": "x"}], status=STRING), "status", "optional?"),
    ("never_sent", nested([{"a": "x"}] * 8, {"place": {"b": "y"}}), "place.b", "computed?"),
    ("never_sent", nested([{"a": "x"}] * 100), "place.order_id", "computed?"),
    ("never_sent", nested([{"a": "x"}] * 3, {"place": {"uuid": "y"}}), "place.uuid", "computed?"),
    ("always_sent", apart(obj("a", "b"), examples=[{"a": "x"}] * 12), "a", "required?"),
    ("always_sent", nested([{"a": "x"}] * 8), "place.a", "required?"),
    ("tag_of_a_union", apart(obj("c", part=LOOSE_UNION)), "part.kind", "required?"),
    ("says_read_only", shared(a=said("The owner. Only present in responses.")), "a", "computed"),
    ("unsent_id_is_filled", nested([{"a": "x"}] * 8), "place.order_id", "optional_computed?"),
    ("key_of_its_object", nested([{"placeId": "x"}]), "place.place_id", "required?"),
    ("says_assigned", shared(a=said("A system-generated address.")), "a", "optional_computed?"),
    ("status_is_filled", shared(part=obj("status", "a")), "part.status", "optional_computed?"),
    ("chosen_identifier", BY_NAME, "slug", "required?"),
    (
        "in_side_update",
        apart(obj("a"), obj("id", "size"), more=RESIZE),
        "size",
        "optional_computed?",
    ),
    ("changed_by_other_calls", SWITCHED, "enabled", "optional_computed?"),
    ("switched_by_actions", SWITCHED, "enabled", "optional_computed?"),
    ("marks_an_element", shared(rows=array(MARKED)), "rows.op", "optional"),
    ("quoted_version", VERSIONED, "revision", "computed"),
    ("reports_deletion", shared(a=STRING, deleted=BOOLEAN), "deleted", "computed"),
    ("in_free_form_update", FREE_FORM, "b", "optional_computed?"),
    ("has_value_before_it_is_set", FREE_FORM, "b", "optional_computed?"),
    ("in_json_patch", patched(), "description", "optional_computed?"),
    ("in_json_patch", patched({"enum": ["/c"]}), "c", "optional_computed?"),
    ("named_by_an_action", apart(obj("backups"), more=ACTIONS), "backups", "update?"),
    (
        "named_by_an_action",
        apart(obj("rank"), more={"POST /widgets/{id}/raise-rank": op()}),
        "rank",
        "update?",
    ),
    ("omitted_in_example", apart(obj("name", "b"), examples=[{"b": "x"}]), "name", "optional"),
    ("assume_settable", shared(a=STRING, required=["id"]), "a", "optional?"),
    ("assume_optional", apart(obj("a", "b")), "a", "optional?"),
    ("assume_updatable", patched(example="/a"), "b", "update?"),
]

SILENT = [
    ("default", apart(obj("b", a=STRING | {"default": ""})), "a"),
    ("not_among_read_only", shared(href=ID, a=STRING), "a"),
    ("only_input", apart(obj("b", agent=obj("on", "off"))), "agent.on"),
    (
        "always_returned",
        apart(obj("description", "b"), obj("id", "description", required=["description"])),
        "description",
    ),
    ("always_returned", apart(obj("a", "b"), obj("id", a=NULLABLE, required=["a"])), "a"),
    (
        "side_update",
        apart(obj("size"), more={"POST /widgets/{id}/validate": op(obj("size"))}),
        "size",
    ),
    ("creation_option", apart(obj("b", "networkId"), update=obj("b")), "network_id"),
    ("creation_option", apart(obj("b", "password"), update=obj("b")), "password"),
    ("value_of_a_secret", shared(tag=obj("key", "value")), "tag.key"),
    ("generated_secret", shared(password=STRING), "password"),
    ("bookkeeping_name", apart(obj("createdAt", "b")), "created_at"),
    ("outcome_name", shared(status={"enum": ["enabled", "disabled"]}), "status"),
    ("bookkeeping_name", shared(target=obj("urn", "a")), "target.urn"),
    ("bookkeeping_name", shared(target=obj("href", "a", required=["href"])), "target.href"),
    ("outcome_name", shared(lastName=STRING), "last_name"),
    ("secret_name", shared(passwordUrl=STRING), "password_url"),
    ("secret_name", shared(nextPageToken=STRING), "next_page_token"),
    ("secret_name", shared(mustChangePassword=BOOLEAN), "must_change_password"),
    ("says_read_only", shared(a=said("Whether the key is read-only.")), "a"),
    ("says_immutable", shared(a=said("It cannot be changed while the widget runs.")), "a"),
    ("says_immutable", shared(immutable=said("Immutable, if set, locks it.")), "immutable"),
    (
        "repeats_a_parameter",
        openapi(crud("/zones/{zone}/widgets", obj("id", backup=obj("zone", "a")))),
        "backup.zone",
    ),
    ("never_sent", nested([{"a": "x"}] * 7, {"place": {"b": "y"}}), "place.b"),
    ("never_sent", nested([{"a": "x"}] * 100), "place.b"),
    ("never_sent", nested([{"a": "x"}] * 99), "place.order_id"),
    ("always_sent", apart(obj("a", "b"), examples=[{"a": "x"}] * 11), "a"),
    ("always_sent", apart(obj("b", a=BOOLEAN), examples=[{"a": True}] * 12), "a"),
    ("always_sent", nested([{"a": "x"}] * 7), "place.a"),
    ("tag_of_a_union", apart(obj("c", part=SAME_KINDS)), "part.kind"),
    ("always_sent", nested([{"uuid": "x"}] * 11), "place.uuid"),
    ("always_sent", shared([{"rows": [{"a": "x"}] * 9}], rows=array(obj("a", "b"))), "rows.a"),
    ("key_of_its_object", nested([{"placeId": "x", "a": "y"}]), "place.place_id"),
    ("name_is_needed", apart(obj("name", "widgetId", "a")), "name"),
    ("outcome_name", shared(status={"enum": ["draft", "published"]}), "status"),
    ("outcome_name", shared(state=STRING, zipCode=STRING), "state"),
    ("in_free_form_update", FREE_FORM, "status"),
    ("in_free_form_update", FREE_FORM, "created_at"),
    ("in_json_patch", patched(), "c"),
    ("in_side_update", apart(obj("a"), obj("id", "description"), more=ACTIONS), "description"),
    ("in_side_update", apart(obj("a"), obj("id", size=INTEGER), more=RESIZE), "size"),
    ("side_update", apart(obj("name"), more={"POST /widgets/{id}/forks": op(obj("name"))}), "name"),
    ("side_update", apart(obj("name"), more={"POST /widgets/{id}/clone": op(obj("name"))}), "name"),
]


def outcomes(attribute):
    decisions = {
        "flag": attribute.flag.value,
        "replace": "replace" if attribute.replace else "update",
        "sensitive": "sensitive" if attribute.sensitive else "plain",
    }
    return {word + "?" * (about in attribute.guesses) for about, word in decisions.items()}


@pytest.mark.parametrize(("rule", "spec", "path", "outcome"), CASES, ids=[c[0] for c in CASES])
def test_rule_decides(tmp_path, rule, spec, path, outcome):
    attribute = attributes(built(tmp_path, spec))[path]
    assert outcome in outcomes(attribute)
    assert rule in {reason.rule for reason in attribute.reasons if not reason.overruled}


@pytest.mark.parametrize(("rule", "spec", "path"), SILENT, ids=[c[0] for c in SILENT])
def test_rule_keeps_silent(tmp_path, rule, spec, path):
    assert rule not in {reason.rule for reason in attributes(built(tmp_path, spec))[path].reasons}


def test_every_rule_that_reads_the_spec_has_a_case():
    rules = (rule for registered in RULES.values() for rule in registered)
    # tests/spec/test_dialects.py has the cases for CloudFormation.
    elsewhere = "configured", "traffic", "resource_schemas"
    on_spec = {r.__name__ for r in rules if not r.__module__.endswith(elsewhere)}
    assert on_spec == {case[0] for case in CASES}


def test_one_schema_is_input_in_one_place_and_output_in_another(tmp_path):
    create, read = obj("b", site=ref("Place")), obj("id", site=ref("Place"), host=ref("Place"))
    found = attributes(built(tmp_path, apart(create, read, Place=obj("code", required=["code"]))))
    assert (found["site.code"].flag, found["host.code"].flag) == ("required", "computed")


def test_an_object_that_the_server_fills_in_has_no_plain_optional_member(tmp_path):
    limits = obj("low", high=STRING | {"default": "9"}) | {"default": {"low": "1"}}
    found = attributes(built(tmp_path, apart(obj("b", limits=limits))))
    assert {found[path].flag for path in ("limits", "limits.low")} == {"optional_computed"}
    assert found["limits.high"].default is None


def test_an_object_with_a_required_member_is_never_optional_computed(tmp_path):
    limits = obj("a", inner=obj("low", "high", required=["low"])) | {"default": {"a": "1"}}
    assert attributes(built(tmp_path, apart(obj("b", limits=limits))))["limits"].flag == "optional"


def test_an_object_with_no_settable_member_is_computed(tmp_path):
    found = attributes(built(tmp_path, shared(a=STRING, log=obj("createdAt", "updatedAt"))))
    assert (found["log"].flag, found["log"].replace) == ("computed", False)


def test_one_value_under_several_names_is_one_attribute(tmp_path):
    spec = apart(obj("widget_name", "a"), obj("id", "name", "a"), obj("new_name", "a"))
    found = attributes(built(tmp_path, spec))
    assert sorted(found) == ["a", "id", "name"]
    assert found["name"].wire_names == {"create": "widget_name", "update": "new_name"}
    assert not found["name"].replace


def test_a_variant_narrows_the_enum_of_its_union(tmp_path):
    union = UNION | obj(kind={"type": "string", "enum": ["a", "b"]})
    (widget,) = built(tmp_path, openapi(crud("/widgets", ref("U")), U=union)).model.resources
    assert [(v.members, v.required, v.values) for v in widget.variants] == [
        (("a", "kind"), ("a",), {"kind": ("a",)}),
        (("b", "kind"), ("b",), {"kind": ("b",)}),
    ]


def test_an_embedded_resource_can_be_named_unless_examples_create_it(tmp_path):
    def flags(spec):
        network = attributes(built(tmp_path, spec))["network"]
        return {member.name: member.flag for member in network.attributes}

    assert flags(embedding()) == dict.fromkeys(("cidr", "id"), "optional_computed") | {
        "note": "optional"
    }
    created = with_examples(embedding(), [{"network": {"cidr": "x"}}])
    assert flags(created) == {"cidr": "required", "id": "computed", "note": "optional"}
