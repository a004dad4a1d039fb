"""Each of the plugin's methods over gRPC, against a mock."""

import json
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from pulumi.runtime import rpc

import pulumi_rpc
import tofu
from demo import TOKEN
from pulumi_rpc import UNKNOWN, Refused, in_the_clear, secret

pytestmark = pytest.mark.targets

BIG = 2**53 + 1


def test_the_module_is_clean_and_neither_target_needs_the_other(binary):
    out = binary.parents[1]
    tofu.assert_clean(out / "pulumi")
    assert "pulumi" not in (out / "terraform/go.mod").read_text()
    assert "hashicorp/terraform" not in (out / "pulumi/go.mod").read_text()


def test_it_serves_the_schema_with_its_version(plugin, binary):
    written = json.loads((binary.parents[1] / "pulumi/schema.json").read_bytes())
    assert json.loads(plugin.call("GetSchema")["schema"]) == written | {"version": "1.2.3"}
    assert plugin.call("GetPluginInfo") == {"version": "1.2.3"}
    with pytest.raises(Refused, match='has no "demo:index:Nothing"'):
        plugin.resource("Nothing").failures({})


def test_it_ends_on_an_interrupt_and_when_the_cli_has_gone(binary):
    with pulumi_rpc.running(binary) as interrupted, pulumi_rpc.running(binary) as orphan:
        interrupted.process.send_signal(signal.SIGINT)
        # The warning shows that the plugin has reached its host.
        banner = orphan.resource("Banner")
        banner.id, banner.outputs = "singleton", {"text": {"no": "string"}}
        banner.preview({})
        assert "do not fit the schema" in orphan.warnings[0]
        orphan.host.stop(0)
        assert (interrupted.process.wait(60), orphan.process.wait(60)) == (0, 0)


class TestConfig:
    def test_settings_win_over_the_environment_and_hooks_run(self, plugin, api):
        headers = json.dumps({"X-Team": "blue"})
        plugin.call("Configure", args={"token": secret("other"), "extraHeaders": secret(headers)})
        plugin.resource("Note").up({"title": "a"})
        (sent,) = (request.headers for request in api.requests if request.method == "POST")
        assert (sent["Authorization"], sent["X-Team"]) == ("Bearer other", "blue")
        assert (sent["Signature"], sent["User-Agent"]) == ("POST", "pulumi-resource-demo/1.2.3")

    def test_credentials_become_secrets_and_a_misspelt_name_is_refused(self, plugin):
        given = {"token": "abcd", "version": "1.2.3", "endpont": "http://127.0.0.1"}
        checked = plugin.call("CheckConfig", news=given)
        assert checked["inputs"] == given | {"token": secret("abcd")}
        assert [failure["property"] for failure in checked["failures"]] == ["endpont"]

    def test_the_configs_own_attributes_are_checked_and_used(self, binary, api):
        signing = json.dumps({"keyId": "one", "privateKey": "hush"})
        with pulumi_rpc.running(binary) as plugin:
            checked = plugin.call("CheckConfig", news={"signing": signing})
            assert checked["inputs"] == {"signing": secret(signing)}
            assert [failure["property"] for failure in checked["failures"]] == ["signing.keyId"]
            plugin.call("Configure", args={"baseUrl": api.url})
            assert plugin.resource("Note").up({"title": "a"}) == "create"


class TestCheck:
    @pytest.mark.parametrize(
        ("inputs", "path", "reason"),
        [
            ({"name": None}, "name", "is required"),
            ({"name": secret("Hush")}, "name", "must match the pattern ^[a-z]+$"),
            ({"name": "abcdefghi"}, "name", "must have at most 8 characters"),
            ({"cipher": "des"}, "cipher", 'must be one of "aes", "chacha"'),
            ({"ports": [1, 0]}, "ports[1]", "must be at least 1"),
            ({"ports": [1.5]}, "ports[0]", "must be an integer"),
            ({"ports": [1, 2, 3]}, "ports", "must have at most 2 elements"),
            ({"ports": 1}, "ports", "must be a list"),
            ({"peers": [{"hostName": "a"}, {}]}, "peers[1].hostName", "is required"),
            ({"owner_id": 1}, "owner_id", 'is not a property. Did you mean "ownerId"?'),
            ({"link": "a"}, "link", "is set by the API"),
            ({"ownerId": BIG}, "ownerId", "Give it as a string"),
            ({"options": {"a": [BIG]}}, "options", "too large for Pulumi"),
            ({"route": {"nextHop": "a", "peerAsn": 1}}, "route", "peerAsn cannot be set"),
            ({"jumbo": True, "mtu": 9000}, "mtu", "at most one of mtu and jumbo can be set"),
        ],
    )
    def test_a_failure_has_the_propertys_path(self, plugin, inputs, path, reason):
        failures = plugin.resource("Tunnel").failures({"name": "a"} | inputs)
        assert list(failures) == [path]
        assert reason in failures[path] and "Hush" not in failures[path]

    def test_unknowns_pass_and_so_does_a_default_that_the_sdk_filled_in(self, plugin):
        tunnel = plugin.resource("Tunnel")
        unknown = {"name": UNKNOWN, "ports": [UNKNOWN], "route": {"nextHop": UNKNOWN}}
        assert tunnel.failures(unknown | {"peers": UNKNOWN}) == {}
        assert tunnel.failures({"name": "a", "jumbo": True, "mtu": 1500}) == {}


class TestDiff:
    def test_it_names_each_place(self, plugin):
        note = plugin.resource("Note")
        readers = [{"name": "a"}, {"name": "b"}]
        note.settle({"title": "a", "folder": "f", "labels": {"a.b": "1"}, "readers": readers})
        readers = [{"name": "a", "role": "viewer"}, {"name": "b", "role": "editor"}]
        wanted = {"title": "b", "pinned": True, "labels": {"a.b": "2"}, "readers": readers}
        assert note.changes(wanted) == {
            "title": "UPDATE",
            "pinned": "ADD",
            "folder": "DELETE",
            'labels["a.b"]': "UPDATE",
            "readers[1].role": "UPDATE",
        }
        assert note.diff(wanted)["diffs"] == ["folder", "labels", "pinned", "readers", "title"]
        assert note.settle(wanted) == "update"

    def test_a_replacement_with_a_new_name_is_created_first(self, plugin):
        server = plugin.resource("Server")
        server.settle({"name": "a", "imageId": "1"})
        for image in ("2", UNKNOWN):
            wanted = {"name": "b", "imageId": image}
            assert server.changes(wanted) == {"name": "UPDATE", "imageId": "UPDATE_REPLACE"}
            diff = server.diff(wanted)
            assert (diff["replaces"], diff.get("deleteBeforeReplace")) == (["imageId"], None)

    def test_it_is_deleted_first_only_where_it_keeps_its_name(self, plugin, api):
        seat = plugin.resource("Seat")
        seat.settle({"name": "a", "row": "1"})
        assert seat.diff({"name": "a", "row": "2"})["deleteBeforeReplace"]
        renamed = seat.diff({"name": "b", "row": "1"})
        assert (renamed["replaces"], renamed.get("deleteBeforeReplace")) == (["name"], None)

    def test_a_name_is_kept_even_where_the_server_gives_the_id(self, plugin):
        server = plugin.resource("Server")
        server.settle({"name": "a", "imageId": "1"})
        assert server.diff({"name": "a", "imageId": "2"})["deleteBeforeReplace"]

    def test_the_order_is_given_for_a_replacement_that_an_option_may_ask_for(self, plugin):
        light = plugin.resource("Light")
        light.up({"row": "1"})
        for row in ("1", "2"):
            diff = light.diff({"row": row})
            assert (diff.get("replaces"), diff.get("deleteBeforeReplace")) == (None, True)

    def test_a_hook_makes_its_change(self, plugin, api):
        server = plugin.resource("Server")
        api.on("POST", lambda r: (202, api.only.update(r.body)), path="/servers/1/resize")
        server.up({"name": "a", "size": "s"})
        assert server.up({"name": "a", "size": "l"}) == "update"
        assert (api.sent("POST")[1:], api.sent("PATCH")) == ([{"size": "l"}], [])

    def test_a_change_that_no_call_makes_fails_in_the_preview(self, plugin):
        server = plugin.resource("Server")
        server.up({"name": "a", "kernel": "1"})
        with pytest.raises(Refused, match="The update cannot change kernel"):
            server.preview({"name": "a", "kernel": "2"})

    @pytest.mark.parametrize("path", ["labels", "labels.team", 'labels["team"]', "labels.*"])
    def test_an_ignored_path_keeps_what_the_api_has(self, plugin, api, path):
        note = plugin.resource("Note")
        note.up({"title": "a", "labels": {"team": "ours"}})
        api.only["labels"]["team"] = "theirs"
        note.refresh()
        assert note.action(note.inputs | {"labels": {"team": "b"}}, ignoreChanges=[path]) == "same"
        note.up({"title": "b", "labels": {"team": "ours"}}, ignoreChanges=[path])
        assert (api.only["title"], api.only["labels"]) == ("b", {"team": "theirs"})

    @pytest.mark.parametrize("key", ["cost-center", "aws:owner", "2fa"])
    def test_an_ignored_key_needs_no_quotes(self, plugin, key):
        note = plugin.resource("Note")
        note.up({"title": "a", "labels": {key: "1"}})
        wanted = {"title": "a", "labels": {key: "2"}}
        assert note.action(wanted, ignoreChanges=[f"labels.{key}"]) == "same"

    def test_a_member_of_every_element_can_be_ignored(self, plugin):
        note = plugin.resource("Note")
        note.up({"title": "a", "readers": [{"name": "a", "role": "x"}]})
        wanted = {"title": "a", "readers": [{"name": "b", "role": "y"}]}
        changes = note.changes(wanted, ignoreChanges=["readers[*].role"])
        assert changes == {"readers[0].name": "UPDATE"}


def test_a_preview_calls_nothing_and_carries_unknowns(plugin, api):
    note = plugin.resource("Note")
    outputs = note.preview({"title": "a", "owner": UNKNOWN, "layout": {"a": [UNKNOWN]}})
    assert (outputs["title"], outputs["owner"], outputs["layout"]) == ("a", UNKNOWN, UNKNOWN)
    assert (outputs["updatedAt"], outputs["shareToken"]) == (UNKNOWN, secret(UNKNOWN))
    assert api.requests == []
    note.up({"title": "a"})
    api.requests.clear()
    assert note.changes({"title": UNKNOWN}) == {"title": "UPDATE"}
    assert note.preview({"title": UNKNOWN})["title"] == UNKNOWN
    assert api.requests == []


class TestValues:
    @pytest.mark.parametrize("layout", [{"columns": [1, 2.5]}, [True], "123", '{"a": 1}', 123])
    def test_a_free_form_value_is_itself_in_inputs_and_outputs(self, plugin, api, layout):
        note = plugin.resource("Note")
        note.settle({"title": "a", "layout": layout})
        assert api.only["layout"] == note.outputs["layout"] == layout
        assert note.imported("1").inputs["layout"] == layout

    def test_an_asset_is_refused_even_inside_a_free_form_value(self, plugin):
        asset = {rpc._special_sig_key: rpc._special_asset_sig, "text": "a"}
        failures = plugin.resource("Note").failures({"title": asset, "layout": {"file": asset}})
        assert str(failures).count("cannot be an asset") == 2

    def test_json_text_is_another_value_than_what_it_spells(self, plugin):
        note = plugin.resource("Note")
        note.up({"title": "a", "layout": 123})
        assert note.changes({"title": "a", "layout": "123"}) == {"layout": "UPDATE"}

    def test_an_integer_beyond_a_float_is_never_rounded(self, plugin, api):
        def create(request):
            api.objects[f"/tunnels/{BIG}"] = held = request.body | {"id": BIG}
            return 201, held

        api.on("POST", create)
        tunnel = plugin.resource("Tunnel")
        tunnel.settle({"name": "a", "ownerId": str(BIG)})
        assert (tunnel.id, api.only["owner_id"]) == (str(BIG), BIG)
        assert tunnel.imported(tunnel.id).inputs["ownerId"] == str(BIG)
        tunnel.destroy()
        assert api.objects == {}

    def test_state_from_before_a_rename_opens(self, plugin):
        note = plugin.resource("Note")
        note.up({"title": "a", "tags": ["x"]})
        note.outputs = {"title": "a", "keywords": ["x"]}
        assert note.settle({"title": "a", "tags": ["x"]}) == "same"

    def test_a_function_reads_a_data_source(self, plugin):
        plugin.resource("Note").up({"title": "a", "password": "hush-hush"})
        found = plugin.invoke("getNote", {"id": "1"})["return"]
        assert found["title"] == "a" and "hush" not in in_the_clear(found)
        assert plugin.invoke("getNote", {"id": []}) == {
            "failures": [{"property": "id", "reason": "must be a string"}]
        }
        with pytest.raises(Refused, match="set either id, or else title"):
            plugin.invoke("getNote", {})


class TestSecrets:
    def test_they_stay_secret_at_any_depth_and_through_every_step(self, plugin, api):
        api.show = lambda held: held | {"link": f"https://{held['peers'][0]['host_name']}/"}
        peers = [
            {"hostName": secret("hush-host")},
            {"hostName": "b", "login": {"user": "plain", "password": "hush-word"}},
        ]
        inputs = {"name": "a", "peers": peers, "options": [{"key": secret("hush-key")}]}
        tunnel = plugin.resource("Tunnel")
        seen = [tunnel.preview(inputs)]
        for step in (inputs, inputs | {"name": "b"}):
            tunnel.up(step)
            seen += [tunnel.inputs, tunnel.outputs, tunnel.preview(step)]
            api.only["peers"].reverse()
            tunnel.refresh()
            seen += [tunnel.inputs, tunnel.outputs]
        assert "hush" not in in_the_clear(seen) and "plain" in in_the_clear(tunnel.outputs)
        assert api.sent("POST")[0]["options"] == [{"key": "hush-key"}]
        assert "hush-word" not in in_the_clear(vars(tunnel.imported("1")) | {"plugin": None})

    def test_an_id_would_show_a_secret_name_so_it_is_withheld(self, plugin, api):
        seat = plugin.resource("Seat")
        seat.settle({"name": secret("hush-name"), "row": "1"})
        assert seat.id == "(secret)" and "hush" not in in_the_clear(seat.outputs)
        seat.destroy()
        assert api.objects == {}

    def test_a_nested_value_that_becomes_secret_is_hidden_with_no_write(self, plugin, api):
        tunnel = plugin.resource("Tunnel")
        tunnel.up({"name": "a", "peers": [{"hostName": "hush-host"}]})
        hidden = {"name": "a", "peers": [{"hostName": secret("hush-host")}]}
        assert (tunnel.changes(hidden), tunnel.up(hidden)) == ({}, "update")
        assert "hush" not in in_the_clear(tunnel.outputs) and api.sent("PATCH") == []
        assert tunnel.action(hidden) == "same"

    def test_an_error_repeats_none(self, plugin, api):
        api.on("POST", lambda request: (400, {"message": f"{request.body} {TOKEN}"}))
        with pytest.raises(Refused, match="400") as refusal:
            plugin.resource("Note").up({"title": secret("hush-title"), "password": "hush-word"})
        assert "hush" not in str(refusal.value) and TOKEN not in str(refusal.value)


class TestRefreshAndImport:
    def test_drift_reaches_the_inputs_and_nothing_else_does(self, plugin, api):
        note, inputs = plugin.resource("Note"), {"title": "a", "owner": "Ann", "folder": "f"}
        note.up(inputs)
        api.only.update(title="b", owner="ann", folder=None, pinned=True)
        note.refresh()
        assert note.inputs == {"title": "b", "owner": "Ann"}
        assert note.changes(inputs) == {"title": "UPDATE", "folder": "ADD"}
        api.objects.clear()
        note.refresh()
        assert note.action(inputs) == "create"

    def test_an_import_gives_inputs_that_change_nothing(self, plugin, api):
        plugin.resource("Note").up({"title": "a", "readers": [{"name": "r"}], "folder": "f"})
        note = plugin.resource("Note").imported("1")
        program = {"title": "a", "readers": [{"name": "r"}], "folder": "f"}
        assert note.inputs == program | {"__imported": True}
        assert note.settle(program) == "same"
        assert note.settle({"title": "a", "readers": [{"name": "r"}]}) == "update"
        assert "folder" not in api.only

    def test_what_the_first_program_omits_is_left_to_the_api(self, plugin, api):
        plugin.resource("Note").up({"title": "a", "folder": "f", "readers": [{"name": "r"}]})
        note = plugin.resource("Note").imported("1")
        for _ in range(4):
            note.refresh()
        assert note.settle({"title": "a"}) == "update"
        assert (api.only["folder"], api.only["readers"]) == ("f", [{"name": "r", "role": "viewer"}])
        (warning,) = plugin.warnings
        assert "Imported values are left to the API" in warning

    def test_a_server_default_changes_nothing_and_outlasts_an_update(self, plugin, api):
        plugin.resource("Note").up({"title": "a", "folder": "f"})
        note = plugin.resource("Note").imported("1")
        assert note.settle({"title": "a"}) == "same"
        api.only["folder"] = "g"
        assert note.settle({"title": "a"}) == "same"
        assert note.settle({"title": "b"}) == "update"
        assert api.only["folder"] == "g"
        assert "Imported values are left to the API" in plugin.warnings[0]

    def test_a_value_that_no_read_shows_is_adopted_and_replaces_nothing(self, plugin, api):
        api.objects["/servers/1"] = {"id": "1", "name": "a", "status": "active"}
        server, program = plugin.resource("Server").imported("1"), {"name": "a", "imageId": "i"}
        assert server.changes(program) == {}, "the SDK's replaceOnChanges would match the path"
        assert server.settle(program) == "update"

    def test_a_missing_object_and_a_malformed_id_are_told_apart(self, plugin):
        assert plugin.resource("Note").imported("9").id == ""
        with pytest.raises(Refused, match="must have the form team/name"):
            plugin.resource("Room").imported("a")


class TestAnOldEntryForTheSameObject:
    def test_it_is_not_deleted_after_a_create(self, plugin, api):
        old, new = plugin.resource("Light"), plugin.resource("Light")
        old.up({"row": "1"})
        new.up({"row": "2"})
        old.destroy()
        assert api.only["row"] == "2" and "was not deleted" in plugin.warnings[-1]
        new.settle({"row": "3"})
        new.destroy()
        assert api.objects == {}

    @pytest.mark.parametrize("stale", ["(secret)", "its-name-before-a-rename"])
    def test_it_is_not_deleted_after_a_read_by_another_id(self, plugin, api, stale):
        seat = plugin.resource("Seat")
        seat.up({"name": "a", "row": "1"})
        seat.id, read = stale, seat.imported("a")
        seat.destroy()
        assert api.only["row"] == "1"
        read.destroy()
        assert api.objects == {}

    def test_reading_another_object_spares_nothing(self, plugin, api):
        seat, api.objects["/seats/b"] = plugin.resource("Seat"), {"row": "2"}
        seat.up({"name": secret("hush"), "row": "1"})
        seat.imported("b")
        seat.destroy()
        assert list(api.objects) == ["/seats/b"]


class TestFailures:
    def test_a_create_that_times_out_is_saved_and_the_next_up_finishes_it(self, plugin, api):
        api.show = lambda held: held | {"status": "creating"}
        server, inputs = plugin.resource("Server"), {"name": "a", "locked": True}
        with pytest.raises(Refused, match=r"timed out after 1s.*customTimeouts\.create"):
            server.up(inputs, timeout=1)
        assert server.id == "1" and "locked" not in api.only
        api.show = lambda held: held | {"status": "active"}
        assert server.settle(inputs) == "update"
        assert (api.only["locked"], len(api.sent("POST"))) == (True, 1)

    def test_a_resource_that_has_failed_goes_on_failing_and_can_be_destroyed(self, plugin, api):
        api.show = lambda held: held | {"status": "error"}
        server = plugin.resource("Server")
        for _ in range(2):
            with pytest.raises(Refused, match='status is "error"'):
                server.up({"name": "a"})
            server.refresh()
        server.destroy()
        assert api.objects == {}

    def test_a_refused_create_saves_nothing_and_a_refused_update_is_tried_again(self, plugin, api):
        note = plugin.resource("Note")
        for method, title, action in ("POST", "a", "create"), ("PATCH", "b", "update"):
            api.on(method, (422, {"message": "not today"}), times=1)
            with pytest.raises(Refused, match="not today") as refusal:
                note.up({"title": title})
            assert len(refusal.value.args) == 1
            assert note.settle({"title": title}) == action

    def test_cancel_ends_a_wait_and_keeps_the_resource(self, plugin, api):
        waiting, server = threading.Event(), plugin.resource("Server")
        api.show = lambda held: held | {"status": "creating"}
        api.on("GET", lambda request: waiting.set() or api.usual(request))
        with ThreadPoolExecutor() as pool:
            creating = pool.submit(server.up, {"name": "a"})
            assert waiting.wait(60)
            plugin.call("Cancel")
            assert "cancelled" in creating.exception(60).args[0]
        assert server.id == "1"

    def test_a_cancel_lasts_until_the_next_operation(self, plugin):
        note = plugin.resource("Note")
        plugin.call("Cancel")
        with pytest.raises(Refused, match="cancelled"):
            note.up({"title": "a"})
        plugin.call("Configure", args={})
        assert note.up({"title": "a"}) == "create"

    def test_an_object_that_exists_gets_pulumis_import_command(self, plugin, api):
        api.objects["/seats/a"] = {"row": "1"}
        with pytest.raises(Refused, match="pulumi import demo:index:Seat NAME 'a'"):
            plugin.resource("Seat").up({"name": "a"})


def test_a_stage_gains_its_first_tag_through_add(plugin, api):
    def create(request):
        request.body = {key: value for key, value in request.body.items() if value}
        return api.usual(request)

    api.on("POST", create)
    stage = plugin.resource("Stage")
    stage.settle({"stageName": "prod", "tags": []})
    stage.settle({"stageName": "prod", "tags": [{"key": "a", "value": "b"}]})
    assert api.sent("PATCH") == [
        [{"op": "add", "path": "/Tags", "value": [{"Key": "a", "Value": "b"}]}]
    ]
