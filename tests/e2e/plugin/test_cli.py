"""Python programs with the generated SDKs, under the real Pulumi CLI."""

import json
import os
import re
import subprocess

import pulumi
import pytest
import yaml
from pulumi.automation import CommandError

import pulumi_cli
import tofu
from corpus import FABRIC
from demo import SPECS, TOKEN
from pulumi_rpc import generated
from vendors import AZURE, imitate_fabric

pytestmark = pytest.mark.pulumi

KINDS = ("organization", "repository", "label", "team", "webhook", "application")


@pytest.fixture
def start(tmp_path_factory, tmp_path):
    """The SDK and a new stack, for a plugin that is built."""

    def start(plugin, **config):
        stack = pulumi_cli.Stack(tmp_path / "stack", plugin, **config)
        schema = plugin.parents[1] / "pulumi/schema.json"
        base = tmp_path_factory.getbasetemp()
        return pulumi_cli.python_sdk(base, schema), stack

    return start


def test_giteas_six_resources_through_their_whole_cycle(gitea, start, tmp_path):
    plugin = generated(gitea.spec, tmp_path / "out", SPECS / "gitea/config.yaml")
    sdk, stack = start(plugin, endpoint=gitea.api, apiKey=gitea.token)
    api, home = gitea.client(), "plugin/tools"

    def program(text, website=None):
        def run():
            org = sdk.Organization(
                "organization", username="plugin", description=text, location="Lisbon"
            )
            repository = sdk.Repository(
                "repository",
                org=org.username,
                name="tools",
                description=text,
                website=website,
                auto_init=True,
                has_wiki=False,
            )
            inside = {"owner": org.username, "repo": repository.name}
            sdk.Label("label", name="bug", color="#FF0000", description=text, **inside)
            units = ["repo.pulls", "repo.code", "repo.issues"]
            team = {"name": "writers", "permission": "write", "units": units}
            sdk.Team("team", org=org.username, description=text, **team)
            sdk.Webhook(
                "webhook",
                type="gitea",
                events=["push", "issues"],
                branch_filter=text,
                authorization_header="Bearer hush-header",
                config={"url": gitea.url, "content_type": "json", "secret": "hush-hush"},
                **inside,
            )
            application = sdk.Oauth2Application("application", name=text, redirect_uris=[gitea.url])
            pulumi.export("secret", application.client_secret)

        return run

    def ids():
        return {name: resource["id"] for name, resource in stack.resources().items()}

    def assert_no_secret_is_plain():
        exported = stack.exported()
        assert "ciphertext" in exported
        assert [text for text in ("hush", "gto_", gitea.token) if text in exported] == []

    first, second = program("first", "https://example.com"), program("second")
    assert stack.preview(first) == dict.fromkeys(KINDS, "create")
    assert api.get("/orgs/plugin").status_code == 404
    assert stack.settle(first) == dict.fromkeys(KINDS, "create")
    created, secret = ids(), stack.stack.outputs()["secret"]
    label = created["label"].rpartition("/")[2]
    assert secret.secret and secret.value.startswith("gto_")
    assert api.get(f"/repos/{home}").json()["has_wiki"] is False
    assert api.get(f"/repos/{home}/labels/{label}").json()["color"] == "ff0000"
    assert stack.refresh() == {}
    assert_no_secret_is_plain()

    assert stack.settle(second) == dict.fromkeys(KINDS, "update")
    assert ids() == created and stack.stack.outputs()["secret"].value != secret.value
    organization, repository = api.get("/orgs/plugin").json(), api.get(f"/repos/{home}").json()
    assert (organization["description"], organization["location"]) == ("second", "Lisbon")
    assert (repository["description"], repository["website"]) == ("second", "")
    assert_no_secret_is_plain()

    api.patch(f"/repos/{home}", json={"description": "meddled"}).raise_for_status()
    api.delete(f"/repos/{home}/labels/{label}").raise_for_status()
    assert stack.refresh() == {"repository": "update", "label": "delete"}
    assert stack.settle(second) == {"repository": "update", "label": "create"}
    assert api.get(f"/repos/{home}").json()["description"] == "second"

    before, created = stack.resources(), ids()
    stack.forget()
    listed = [{"type": r["type"], "name": name, "id": r["id"]} for name, r in before.items()]
    (tmp_path / "import.json").write_text(json.dumps({"resources": listed}))
    options = "--yes", "--protect=false", "--out", tmp_path / "imported.yaml"
    printed = stack.pulumi("import", "--file", tmp_path / "import.json", *options)
    # No response of a team names the path parameter under which it was created.
    assert set(re.findall(r"property (\S+) value .* has a problem", printed)) == {"org"}, printed
    assert ids() == created
    written = yaml.safe_load((tmp_path / "imported.yaml").read_text())
    assert written["resources"].keys() == set(KINDS)
    for name in ("repository", "team"):
        written["resources"][name]["properties"]["org"] = "plugin"
    printed = stack.preview_yaml(written | {"runtime": "yaml"})
    assert "~ 1 to update" in printed and "replace" not in printed, printed
    assert set(stack.settle(second).values()) == {"update"}
    assert ids() == created and api.get(f"/repos/{home}").json()["has_issues"] is True
    assert_no_secret_is_plain()

    assert stack.destroy() == dict.fromkeys(KINDS, "delete")
    team, application = created["team"], created["application"]
    for path in ("/orgs/plugin", f"/teams/{team}", f"/user/applications/oauth2/{application}"):
        assert api.get(path).status_code == 404


def test_an_unchanged_fabric_router_previews_no_change(start, shared, api, tmp_path):
    config = yaml.safe_load((SPECS / "fabric/config.yaml").read_text())
    router = {"router": config["resources"]["router"]}
    file = tmp_path / "config.yaml"
    file.write_text(yaml.safe_dump({"provider": config["provider"], "resources": router}))
    imitate_fabric(api)
    sdk, stack = start(generated(shared / FABRIC, tmp_path / "out", file), endpoint=api.url)

    def program(name):
        return lambda: sdk.Router(
            "router",
            name=name,
            type="XF_ROUTER",
            location={"metro_code": "SV"},
            package={"code": "STANDARD"},
            project={"project_id": "p1"},
            account={"account_number": 272010},
            notifications=[{"type": "ALL", "emails": ["noc@example.com"]}],
        )

    assert stack.settle(program("edge")) == {"router": "create"}
    assert stack.resources()["router"]["outputs"]["location"]["metroName"] == "Silicon Valley"
    assert (stack.refresh(), stack.preview(program("edge"))) == ({}, {})
    assert stack.settle(program("core")) == {"router": "update"}
    assert api.sent("PATCH") == [[{"op": "replace", "path": "/name", "value": "core"}]]


def test_the_azure_document_arrives_as_an_object_and_survives_import(start, shared, api, tmp_path):
    spec, config = shared / "cases/azure-apim" / AZURE, SPECS / "runtime/api-management.yaml"
    sdk, stack = start(generated(spec, tmp_path / "out", config), endpoint=api.url)
    components = {"schemas": {"Pet": {"type": "object", "required": ["name"]}}}

    def program(opts=None, **document):
        return lambda: sdk.ApiSchema(
            "schema",
            subscription_id="s",
            resource_group_name="g",
            service_name="n",
            api_id="a",
            schema_id="x",
            content_type="application/vnd.oai.openapi.components+json",
            opts=opts,
            **document,
        )

    with pytest.raises(CommandError, match="value cannot be set when contentType is"):
        stack.preview(program(value="{}"))
    assert stack.settle(program(components=components)) == {"schema": "create"}
    assert api.only["properties"]["document"] == {"components": components}
    stack.forget()
    imports = pulumi.ResourceOptions(import_="s/g/n/a/x")
    assert stack.settle(program(imports, components=components)) == {"schema": "import"}
    assert stack.resources()["schema"]["outputs"]["components"] == components
    assert stack.preview(program(components=components)) == {}
    assert len(api.sent("PUT")) == 1


@pytest.fixture
def demo(start, binary, api):
    return start(binary, endpoint=api.url, token=TOKEN)


def test_a_stage_gains_its_first_tag_through_add(demo, api):
    def create(request):
        request.body = {key: value for key, value in request.body.items() if value}
        return api.usual(request)

    sdk, stack = demo
    api.on("POST", create)
    stack.settle(lambda: sdk.Stage("it", stage_name="prod", tags=[]))
    stack.settle(lambda: sdk.Stage("it", stage_name="prod", tags=[{"key": "a", "value": "b"}]))
    assert api.sent("PATCH") == [
        [{"op": "add", "path": "/Tags", "value": [{"Key": "a", "Value": "b"}]}]
    ]


def test_a_create_that_times_out_is_saved_and_the_next_up_finishes_it(demo, api):
    sdk, stack = demo

    def program():
        limits = pulumi.ResourceOptions(custom_timeouts=pulumi.CustomTimeouts(create="2s"))
        sdk.Server("it", name="a", locked=True, opts=limits)

    api.show = lambda held: held | {"status": "creating"}
    with pytest.raises(CommandError, match="timed out after 2s"):
        stack.up(program)
    assert stack.resources()["it"]["id"] == "1"
    api.show = lambda held: held | {"status": "active"}
    assert stack.settle(program) == {"it": "update"}
    assert (api.only["locked"], len(api.sent("POST"))) == (True, 1)


def test_options_secrets_functions_and_an_explicit_provider(demo, api):
    sdk, stack = demo

    def program(title, row):
        def run():
            own = sdk.Provider("own", endpoint=api.url, extra_headers={"X-Team": "hush-team"})
            options = pulumi.ResourceOptions(provider=own, ignore_changes=["folder"])
            note = sdk.Note("note", title=title, folder="ours", opts=options)
            pulumi.export("found", sdk.get_note_output(id=note.id).title)
            pulumi.export("got", sdk.Note.get("got", note.id).title)
            peers = [{"host_name": "a", "login": {"password": "hush-word"}}]
            sdk.Tunnel("tunnel", name="a", peers=peers, owner_id=note.id)
            sdk.Seat("seat", name="front", row=row)

        return run

    stack.settle(program("a", "1"))
    (note,) = (held for path, held in api.objects.items() if path.startswith("/notes"))
    assert [output.value for output in stack.stack.outputs().values()] == ["a", "a"]
    assert {r.headers["X-Team"] for r in api.requests if r.path == "/notes"} == {"hush-team"}
    note["folder"] = "theirs"
    stack.refresh()
    api.requests.clear()
    assert stack.settle(program("b", "2")).keys() == {"note", "seat"}
    assert api.objects[f"/notes/{note['id']}"]["folder"] == "theirs"
    writes = [r.method for r in api.requests if r.path == "/seats/front" and r.method != "GET"]
    assert writes == ["DELETE", "PUT"]
    assert "hush" not in stack.exported() and TOKEN not in stack.exported()


def test_a_singleton_survives_each_way_to_replace_it(demo, api):
    sdk, stack = demo

    def program(row, name="it"):
        options = pulumi.ResourceOptions(replace_on_changes=["row"])
        return lambda: sdk.Light(name, row=row, opts=options)

    stack.up(program("1"))
    api.requests.clear()
    stack.up(program("2"))
    assert [r.method for r in api.requests if r.method != "GET"] == ["DELETE", "PUT"]
    # This creates first, and an object with the planned values may be another stack's.
    with pytest.raises(CommandError, match="exists already"):
        stack.stack.up(program=program("2"), replace=[stack.resources()["it"]["urn"]])
    assert api.only["row"] == "2"
    stack.up(program("3", name="renamed"))
    assert api.only["row"] == "3"
    stack.destroy()
    assert api.objects == {}


@pytest.mark.parametrize("way", ["get", "import"])
def test_naming_a_managed_object_by_its_real_id_does_not_delete_it(demo, api, way):
    sdk, stack = demo

    def by_its_id():
        if way == "get":
            sdk.Seat.get("it", "front")
        else:
            sdk.Seat("it", name="front", row="1", opts=pulumi.ResourceOptions(import_="front"))

    stack.up(lambda: sdk.Seat("it", name=pulumi.Output.secret("front"), row="1"))
    assert stack.resources()["it"]["id"] == "(secret)"
    stack.settle(by_its_id)
    assert (api.only["row"], stack.resources()["it"]["id"]) == ("1", "front")


def test_a_token_from_the_environment_is_not_stored(start, binary, api, monkeypatch):
    sdk, stack = start(binary)

    def program():
        own = sdk.Provider("own", endpoint=api.url)
        sdk.Note("it", title="a", opts=pulumi.ResourceOptions(provider=own))

    monkeypatch.setenv("DEMO_TOKEN", "the-old-token")
    stack.up(program)
    assert "the-old-token" not in json.dumps(stack.stack.export_stack().deployment)
    monkeypatch.setenv("DEMO_TOKEN", "the-new-token")
    stack.destroy()
    assert api.requests[-1].headers["Authorization"] == "Bearer the-new-token"


def test_a_nested_value_that_becomes_secret_leaves_the_plain_state(demo):
    sdk, stack = demo

    def program(mark):
        return lambda: sdk.Tunnel("it", name="a", peers=[{"host_name": mark("hush-host")}])

    stack.up(program(str))
    assert stack.settle(program(pulumi.Output.secret)) == {"it": "update"}
    assert "hush" not in stack.exported()


@pytest.mark.parametrize("key", ["cost-center", "aws:owner", "2fa"])
def test_an_ignored_key_needs_no_quotes(demo, api, key):
    sdk, stack = demo

    def program(title, label):
        options = pulumi.ResourceOptions(ignore_changes=[f"labels.{key}"])
        return lambda: sdk.Note("it", title=title, labels={key: label}, opts=options)

    stack.up(program("a", "1"))
    assert stack.up(program("b", "2")) == {"it": "update"}
    assert (api.only["title"], api.only["labels"]) == ("b", {key: "1"})


@pytest.mark.parametrize(("name", "order"), [("a", ["DELETE", "POST"]), ("b", ["POST", "DELETE"])])
def test_a_replacement_deletes_first_only_if_it_keeps_its_name(demo, api, name, order):
    """The server gives the id."""
    sdk, stack = demo
    stack.up(lambda: sdk.Server("it", name="a", image_id="1"))
    api.requests.clear()
    stack.up(lambda: sdk.Server("it", name=name, image_id="2"))
    assert [r.method for r in api.requests if r.method != "GET"] == order


def test_a_plugin_that_is_attached_serves_one_operation_after_another(
    demo, binary, api, monkeypatch
):
    sdk, stack = demo
    variables = os.environ | {"DEMO_ENDPOINT": "none"}
    with subprocess.Popen([binary], stdout=subprocess.PIPE, env=variables) as process:
        try:
            monkeypatch.setenv("PULUMI_DEBUG_PROVIDERS", f"demo:{int(process.stdout.readline())}")
            assert stack.up(lambda: sdk.Note("it", title="a")) == {"it": "create"}
            assert stack.up(lambda: sdk.Note("it", title="b")) == {"it": "update"}
        finally:
            process.kill()
    assert api.only["title"] == "b"
    # So it was that process, and not one that the CLI had started.
    with pytest.raises(CommandError):
        stack.destroy()


def test_an_old_entry_that_an_interrupted_up_has_left_does_not_take_the_object(demo, api):
    sdk, stack = demo

    def program():
        sdk.Light("it", row="2")

    stack.up(lambda: sdk.Light("it", row="1"))
    old = stack.resources()["it"] | {"delete": True}
    stack.forget()
    stack.up(program)
    interrupted = stack.stack.export_stack()
    interrupted.deployment["resources"].append(old)
    stack.stack.import_stack(interrupted)
    stack.settle(program)
    assert api.only["row"] == "2"
    stack.destroy()
    assert api.objects == {}


def test_each_example_previews_as_it_stands(tmp_path):
    example = SPECS / "example"
    plugin = generated(example / "spec.yaml", tmp_path / "out", example / "config.yaml")
    files = sorted(tmp_path.glob("out/pulumi/examples/*/Pulumi.yaml"))
    assert len(files) == len(json.loads((tmp_path / "out/model.json").read_bytes())["resources"])
    for file in files:
        folder, program = file.parent, yaml.safe_load(file.read_bytes())
        options = {"cwd": folder, "env": pulumi_cli.environment(folder / "stack", plugin)}
        tofu.run("pulumi", "stack", "init", "test", **options)
        for name, setting in program.get("config", {}).items():
            secrecy = "--secret" if setting.get("secret") else "--plaintext"
            tofu.run("pulumi", "config", "set", name, "12345678", secrecy, **options)
        printed = tofu.run("pulumi", "preview", "--non-interactive", **options).stdout
        assert f"+ {len(program['resources']) + 1} to create" in printed
