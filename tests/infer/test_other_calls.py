"""Attributes that another call changes, what a delete needs first, and objects in arrays."""

import pytest

from providergen.findings import InputError
from providergen.model import ListPart, dumps
from small_specs import (
    INTEGER,
    STRING,
    array,
    attributes,
    built,
    obj,
    op,
    openapi,
    resource,
    save,
)

ID = STRING | {"readOnly": True}
BOOLEAN = {"type": "boolean"}
NAMES = array(STRING)
ONE = "/widgets/{id}"
DONE = op(status="204")


def widget(shown=None, created=None, updated=None, **calls):
    """The read, the create and the update each have a name and these fields."""
    read = obj("name", id=ID, **(created or {}) | (shown or {}))
    return {
        "POST /widgets": op(obj("name", required=["name"], **(created or {})), read, "201"),
        "GET /widgets": op(gives=array(read)),
        f"GET {ONE}": op(gives=read),
        f"PATCH {ONE}": op(obj("name", **(updated or {})), read),
        f"DELETE {ONE}": DONE,
    } | calls


def found(tmp_path, calls, name="widget", **entry):
    config = {"resources": {name: entry}}
    options = {"config": str(save(tmp_path / "config.json", config))} if entry else {}
    result = built(tmp_path, openapi({k: v for k, v in calls.items() if v}), **options)
    return resource(result, name), attributes(result, name)


def call(text):
    method, path = text.split()
    return {"method": method, "path": path}


def tail(operation):
    return f"{operation.method} {operation.path.removeprefix(ONE)}"


def enum(*values):
    return STRING | {"enum": list(values)}


@pytest.mark.parametrize(
    ("name", "schema", "sets"),
    [
        ("active", BOOLEAN, {"POST /activate": "true", "POST /deactivate": "false"}),
        (
            "isEnabled",
            BOOLEAN | {"readOnly": True},
            {"PUT :enable": "true", "PUT :disable": "false"},
        ),
        ("paused", BOOLEAN, {"POST /actions/resume": "false", "POST /actions/pause": "true"}),
        ("locked", BOOLEAN, {"DELETE /lock": "false", "PUT /lock": "true"}),
        ("backups", BOOLEAN, {"POST /enable-backups": "true", "POST /disable-backups": "false"}),
        (
            "status",
            enum("NEW", "ACTIVE", "INACTIVE"),
            {"POST /lifecycle/activate": "ACTIVE", "POST /lifecycle/deactivate": "INACTIVE"},
        ),
    ],
)
def test_two_actions_switch_a_field(tmp_path, name, schema, sets):
    actions = {key.replace(" ", f" {ONE}"): DONE for key in sets}
    result, members = found(tmp_path, widget({name: schema}, **actions))
    (switch,) = (each for each in members.values() if each.wire_name == name)
    assert {tail(each): each.sets[switch.name] for each in result.updates} == sets
    assert (switch.flag, switch.replace, switch.on_change) == ("optional_computed", False, None)
    assert switch.carried_by == ("read",)
    assert set(switch.checks.enum) == set(sets.values()) - {"true", "false"}


def test_one_action_with_two_kinds_switches_a_field(tmp_path):
    action = op(obj(type=enum("reboot", "enable", "disable"), required=["type"]))
    result, _ = found(tmp_path, widget({"enabled": BOOLEAN}, **{f"POST {ONE}/actions": action}))
    assert [(each.fields, each.sets) for each in result.updates] == [
        ({"type": "enable"}, {"enabled": "true"}),
        ({"type": "disable"}, {"enabled": "false"}),
    ]


@pytest.mark.parametrize(
    ("shown", "off"),
    [
        ({"status": enum("active", "inactive", "pending")}, DONE),
        ({"mfa_enabled": BOOLEAN}, DONE),
        ({"active": BOOLEAN}, None),
        ({"active": BOOLEAN}, op(obj("reason", required=["reason"]))),
    ],
)
def test_what_is_no_switch_stays_computed(tmp_path, shown, off):
    actions = {f"POST {ONE}/activate": DONE, f"POST {ONE}/deactivate": off}
    result, members = found(tmp_path, widget(shown, **actions))
    assert (result.updates, members[next(iter(shown))].flag) == ((), "computed")


@pytest.mark.parametrize(
    ("updated", "adds", "removes"),
    [
        ({"add_tags": NAMES, "remove_tags": NAMES}, "add_tags", "remove_tags"),
        ({"tagsToAdd": NAMES, "tagsToDelete": NAMES}, "tagsToAdd", "tagsToDelete"),
        ({"tags": obj(add=NAMES, remove=NAMES)}, "tags.add", "tags.remove"),
    ],
)
def test_two_fields_of_the_update_change_a_list(tmp_path, updated, adds, removes):
    result, members = found(tmp_path, widget(created={"tags": NAMES}, updated=updated))
    update = result.operations["update"]
    assert (update.adds, update.removes) == (
        (ListPart("tags", adds),),
        (ListPart("tags", removes),),
    )
    assert set(members) == {"id", "name", "tags"}
    tags = members["tags"]
    assert (tags.replace, tags.echo.unordered, tags.carried_by) == (False, True, ("create", "read"))


BY_PATH = {"parameter": "user", "one_by_one": True}


@pytest.mark.parametrize(
    ("add", "adds", "remove", "removes"),
    [
        (
            ("PATCH /users", op(obj(additions=NAMES), summary="Add more users")),
            {"key": "additions"},
            ("DELETE /users/{user}", DONE),
            BY_PATH,
        ),
        (("PUT /users/{user}", DONE), BY_PATH, ("DELETE /users/{user}", DONE), BY_PATH),
        (("POST /users", op(NAMES)), {}, ("DELETE /users", op(NAMES)), {}),
        (
            ("POST :addUser", op(obj("userId", required=["userId"]))),
            {"key": "userId", "one_by_one": True},
            ("POST /users/remove", op(obj(ids=NAMES))),
            {"key": "ids"},
        ),
    ],
)
def test_two_calls_change_a_list_that_the_read_shows(tmp_path, add, adds, remove, removes):
    calls = {key.replace(" ", f" {ONE}"): operation for key, operation in (add, remove)}
    result, members = found(tmp_path, widget(created={"user_ids": NAMES}, **calls))
    assert [(tail(each), each.adds, each.removes) for each in result.updates] == [
        (add[0], (ListPart("user_ids", **adds),), ()),
        (remove[0], (), (ListPart("user_ids", **removes),)),
    ]
    assert not members["user_ids"].replace


def test_an_object_is_removed_by_its_id_before_its_new_form_is_added(tmp_path):
    calls = {f"POST {ONE}/routes": op(obj("to")), f"DELETE {ONE}/routes/{{routeId}}": DONE}
    spec = widget({"routes": array(obj("to", id=ID))}, {"routes": array(obj("to"))}, **calls)
    remove, add = found(tmp_path, spec)[0].updates
    assert remove.removes == (ListPart("routes", "", "routeId", True, "id"),)
    assert add.adds == (ListPart("routes", one_by_one=True),)


def test_an_element_with_a_life_of_its_own_is_never_deleted_for_an_edit(tmp_path):
    pool = obj("size", id=ID)
    calls = {f"POST {ONE}/pools": op(pool, pool, "201"), f"DELETE {ONE}/pools/{{pool}}": DONE}
    calls[f"GET {ONE}/pools/{{pool}}"] = op(gives=pool)
    result, members = found(tmp_path, widget(created={"pools": array(pool)}, **calls))
    assert result.updates == () and members["pools"].replace


def test_a_put_of_the_whole_list_is_better_than_two_calls(tmp_path):
    calls = {f"{method} {ONE}/tags": op(obj(tags=NAMES)) for method in ("PUT", "POST", "DELETE")}
    (update,) = found(tmp_path, widget(created={"tags": NAMES}, **calls))[0].updates
    assert (tail(update), update.takes) == ("PUT /tags", {"tags": "tags"})


def test_a_list_that_cannot_lose_an_element_replaces(tmp_path):
    calls = widget(created={"tags": NAMES}, **{f"POST {ONE}/tags": op(obj(tags=NAMES))})
    result, members = found(tmp_path, calls)
    assert result.updates == () and members["tags"].replace


def test_an_update_is_split_between_patch_and_put(tmp_path):
    fields = {"size": INTEGER, "colour": STRING, "note": STRING}
    put = {f"PUT {ONE}": op(obj("name", "kind"))}
    result, members = found(tmp_path, widget(None, fields | {"kind": STRING}, fields, **put))
    assert [(tail(each), each.takes) for each in result.updates] == [
        ("PUT ", {"kind": "kind", "name": "name"})
    ]
    assert not members["kind"].replace


def zone(marker):
    entry = obj("name", "type", "text", action=marker, required=["name", "type", "action"])
    whole = obj("name", "owner", id=ID, entries=array(entry))
    return {
        "POST /widgets": op(whole, whole, "201"),
        f"GET {ONE}": op(gives=whole),
        f"PUT {ONE}": op(whole),
        f"PATCH {ONE}": op(obj(entries=array(entry))),
        f"DELETE {ONE}": DONE,
    }


ZONE = zone(enum("UPSERT", "DELETE"))
ADDS = (ListPart("entries", "entries", fields={"action": "UPSERT"}),)
REMOVES = (ListPart("entries", "entries", fields={"action": "DELETE"}),)


def test_marked_elements_change_a_list_by_key(tmp_path):
    result, members = found(tmp_path, ZONE)
    (patch,) = result.updates
    assert (result.operations["update"].method, patch.adds, patch.removes) == ("PUT", ADDS, REMOVES)
    assert members["entries"].keyed_by == ("name", "type") and members["entries"].echo.server_adds
    assert (members["entries.action"].flag, members["entries.action"].carried_by) == (
        "optional",
        ("create",),
    )


def test_a_rules_own_action_is_no_mark(tmp_path):
    assert found(tmp_path, zone(enum("allow", "replace", "delete")))[0].updates == ()


def test_a_create_that_only_patches_a_list_shares_it(tmp_path):
    result, members = found(tmp_path, ZONE, "entry", create=call(f"PATCH {ONE}"))
    create, delete = result.operations["create"], result.operations["delete"]
    assert (create.adds, create.removes, delete.adds, delete.removes) == (ADDS, (), (), REMOVES)
    assert (delete.method, result.wire.shared_list) == ("PATCH", "entries")
    assert "owner" not in members and members["entries"].flag == "required"


def test_one_marked_element_is_a_resource_of_its_own(tmp_path):
    entry = {"create": call(f"PATCH {ONE}"), "array_at": "entries", "match_by": ["name", "type"]}
    result, members = found(tmp_path, ZONE, "entry", **entry)
    assert result.identity == ("widget_id", "name", "type") and "action" not in members
    assert members["name"].replace and not members["text"].replace
    writes = [result.operations[step] for step in ("create", "update", "delete")]
    assert [(each.array_at, each.whole_list, each.fields["action"]) for each in writes] == [
        (("entries",), False, mark) for mark in ("UPSERT", "UPSERT", "DELETE")
    ]


@pytest.mark.parametrize(
    ("delete", "switch", "sets", "needs_words"),
    [
        ({"description": "It must be disabled first."}, "enabled", "false", False),
        ({}, "is_active", "false", True),
        ({}, "disabled", "true", True),
        ({"description": "Only archived widgets can be deleted."}, "archived", "true", False),
        ({"description": "Unlock it first."}, "locked", None, None),
        ({"description": "Protection must be disabled first."}, "protection_enabled", None, None),
    ],
)
def test_a_delete_may_need_the_object_off_and_never_unprotects(
    tmp_path, delete, switch, sets, needs_words
):
    calls = widget(None, {switch: BOOLEAN}, {switch: BOOLEAN}, **{f"DELETE {ONE}": DONE | delete})
    first = found(tmp_path, calls)[0].before_delete
    if sets is None:
        assert first is None
    else:
        assert (first.sets, bool(first.after[0].words)) == ({switch: sets}, needs_words)
    assert found(tmp_path, calls, before_delete=None)[0].before_delete is None


@pytest.mark.parametrize(
    ("text", "needs_words"),
    [("Only a stopped widget can be deleted.", False), ("It will be stopped first.", True)],
)
def test_a_delete_may_need_an_action(tmp_path, text, needs_words):
    calls = widget(**{f"DELETE {ONE}": DONE | {"description": text}, f"POST {ONE}/stop": DONE})
    first = found(tmp_path, calls)[0].before_delete
    assert (tail(first), first.sets) == ("POST /stop", {})
    assert ("be stopped" in first.after[0].words) == needs_words


def test_a_release_keeps_the_inputs_that_it_has(tmp_path):
    listed = {"add_tags": NAMES, "remove_tags": NAMES}
    calls = widget({"tags": NAMES}, updated=listed)
    calls["POST /widgets"] = op(obj(items=array(obj("name"))), status="201")
    unread = {f"GET {ONE}": op(gives=obj("id", "other")), "GET /widgets": op()}
    save(tmp_path / "old.json", dumps(built(tmp_path, openapi(calls | unread)).model))
    assert set(found(tmp_path, calls)[1]) == {"id", "name", "tags"}
    config = str(save(tmp_path / "released.json", {"released": "old.json"}))
    assert {"items", *listed} <= set(attributes(built(tmp_path, openapi(calls), config=config)))


def test_explain_and_diff_show_the_calls(tmp_path, cli):
    actions = {f"POST {ONE}/{verb}": DONE for verb in ("enable", "disable")}
    old = save(tmp_path / "old.json", openapi(widget({"enabled": BOOLEAN})))
    new = save(tmp_path / "new.json", openapi(widget({"enabled": BOOLEAN}, **actions)))
    explained = cli("explain", new, "widget").stdout
    assert f"update POST {ONE}/enable to set enabled to true" in explained
    assert 'before_delete: {"sets": {"enabled": "false"}} (guessed)' in explained
    compared = " ".join(cli("diff", old, new).stdout.split())
    assert f"before its delete was none, and is now POST {ONE}/disable" in compared
    assert "sets: enabled: true" in compared


def test_the_config_names_calls_that_no_word_reveals(tmp_path):
    calls = {f"POST {ONE}/go": op(obj("how")), f"POST {ONE}/crew": op(obj(hire=NAMES, fire=NAMES))}
    crew = {"attribute": "staff"}
    updates = [
        call(f"POST {ONE}/go") | {"sets": {"live": on}, "fields": {"how": how}}
        for on, how in ((True, "up"), (False, "down"))
    ]
    parts = {"adds": crew | {"key": "hire"}, "removes": crew | {"key": "fire"}}
    updates.append(call(f"POST {ONE}/crew") | parts)
    spec = widget({"live": BOOLEAN}, {"staff": NAMES}, **calls)
    result, members = found(
        tmp_path, spec, updates=updates, before_delete={"sets": {"live": False}}
    )
    assert [(each.changes, each.fields) for each in result.updates] == [
        (["live"], {"how": "up"}),
        (["live"], {"how": "down"}),
        (["staff"], {}),
    ]
    assert (result.before_delete.sets, result.before_delete.after) == ({"live": "false"}, ())
    assert members["live"].flag == "optional_computed" and not members["staff"].replace


GO = call(f"POST {ONE}/go")


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ({"updates": [GO | {"sets": {"live": "yes"}}]}, "live takes true or false"),
        ({"updates": [GO | {"sets": {"staff": "a"}}]}, "must be a top-level string"),
        ({"updates": [GO | {"adds": {"attribute": "staff"}}]}, "no call removes from staff"),
        ({"updates": [GO | {"adds": {"attribute": "name"}}]}, "must be a list"),
        ({"updates": [GO | {"adds": {"attribute": "staff", "parameter": "x"}}]}, "no parameter"),
        ({"adds": {"attribute": "staff"}}, "need a `key`"),
        ({"before_delete": {"sets": {"live": False}}}, "no call sets live to false"),
        ({"before_delete": {"path": GO["path"]}}, "either `path` and `method`"),
        ({"create": call(f"PATCH {ONE}"), "array_at": "rows"}, "an array of objects"),
        ({"create": call(f"PATCH {ONE}"), "shared_list": "rows"}, 'must take the list "rows"'),
    ],
)
def test_a_config_that_cannot_work_says_why(tmp_path, entry, message):
    spec = widget({"live": BOOLEAN}, {"staff": NAMES}, **{f"POST {ONE}/go": op(obj("how"))})
    with pytest.raises(InputError, match=message):
        found(tmp_path, spec, **entry)
