"""Plugins made from vendors' specs, over gRPC."""

import json
import re

import pytest
import yaml

import corpus
import providergen
import pulumi_rpc
from demo import SPECS
from vendors import AZURE, imitate_fabric


def with_unknowns(value):
    """What the CLI would send in a preview for a value of Pulumi YAML."""
    if isinstance(value, dict):
        return {key: with_unknowns(member) for key, member in value.items()}
    if isinstance(value, list):
        return list(map(with_unknowns, value))
    if isinstance(value, str):
        return pulumi_rpc.UNKNOWN if re.fullmatch(r"\${.*}", value) else value.replace("$$", "$")
    return value


def assert_examples_preview(plugin, out):
    schema = json.loads(plugin.call("GetSchema")["schema"])
    seen = set()
    for file in out.glob("pulumi/examples/*/Pulumi.yaml"):
        declared = yaml.safe_load(file.read_bytes())["resources"]
        seen.add(declared["example"]["type"])
        for found in declared.values():
            inputs = with_unknowns(found.get("properties", {}))
            resource = pulumi_rpc.Resource(plugin, found["type"])
            assert resource.failures(inputs) == {}, file.parent.name
            assert resource.preview(inputs).keys() >= inputs.keys()
    assert seen == schema["resources"].keys() and seen


@pytest.mark.targets
def test_an_unchanged_fabric_router_has_no_change_and_no_replacement(shared, api, tmp_path):
    config = yaml.safe_load((SPECS / "fabric/config.yaml").read_text())
    router = {"router": config["resources"]["router"]}
    file = tmp_path / "config.yaml"
    file.write_text(yaml.safe_dump({"provider": config["provider"], "resources": router}))
    imitate_fabric(api)
    inputs = {
        "name": "edge",
        "type": "XF_ROUTER",
        "location": {"metroCode": "SV"},
        "package": {"code": "STANDARD"},
        "project": {"projectId": "p1"},
        "account": {"accountNumber": 272010},
        "notifications": [{"type": "ALL", "emails": ["noc@example.com"]}],
    }
    binary = pulumi_rpc.generated(shared / corpus.FABRIC, tmp_path, file)
    with pulumi_rpc.running(binary, EQUINIX_ENDPOINT=api.url) as plugin:
        it = plugin.resource("Router")
        it.settle(inputs)
        assert it.outputs["location"]["metroName"] == "Silicon Valley"
        assert it.changes(inputs | {"name": "core"}) == {"name": "UPDATE"}
        assert_examples_preview(plugin, tmp_path)


@pytest.mark.targets
def test_the_azure_document_arrives_as_an_object_and_survives_import(shared, api, tmp_path):
    spec, config = shared / "cases/azure-apim" / AZURE, SPECS / "runtime/api-management.yaml"
    components = {"schemas": {"Pet": {"type": "object", "required": ["name"]}}}
    address = ("subscriptionId", "resourceGroupName", "serviceName", "apiId", "schemaId")
    inputs = dict(zip(address, "sgnax", strict=True))
    inputs["contentType"] = "application/vnd.oai.openapi.components+json"
    binary = pulumi_rpc.generated(spec, tmp_path, config)
    with pulumi_rpc.running(binary, AZURE_ENDPOINT=api.url) as plugin:
        it = plugin.resource("ApiSchema")
        assert list(it.failures(inputs | {"value": "{}"})) == ["value"]
        it.settle(inputs | {"components": components})
        assert api.only["properties"]["document"] == {"components": components}
        imported = it.imported("s/g/n/a/x")
        assert imported.inputs["components"] == components
        assert imported.settle(inputs | {"components": components}) == "same"
        assert_examples_preview(plugin, tmp_path)


@pytest.mark.targets
def test_giteas_six_resources(gitea, tmp_path):
    inside = {"owner": "rpc", "repo": "tools"}
    config = {"url": gitea.url, "content_type": "json", "secret": "hush-hush"}
    team = {"org": "rpc", "name": "writers", "permission": "write", "units": ["repo.code"]}
    declared = [
        ("Organization", "description", {"username": "rpc"}),
        ("Repository", "description", {"org": "rpc", "name": "tools", "hasWiki": False}),
        ("Label", "description", inside | {"name": "bug", "color": "#FF0000"}),
        ("Team", "description", team),
        ("Webhook", "branchFilter", inside | {"type": "gitea", "config": config}),
        ("Oauth2Application", "name", {"redirectUris": [gitea.url]}),
    ]
    binary = pulumi_rpc.generated(gitea.spec, tmp_path, SPECS / "gitea/config.yaml")
    with pulumi_rpc.running(binary, GITEA_ENDPOINT=gitea.api, GITEA_API_KEY=gitea.token) as plugin:
        made = []
        for kind, key, inputs in declared:
            it = plugin.resource(kind)
            assert it.settle(inputs | {key: "first"}) == "create"
            assert it.settle(inputs | {key: "second"}) == "update"
            assert not re.search("hush|gto_", pulumi_rpc.in_the_clear([it.inputs, it.outputs]))
            made.append(it.imported(it.id))
            assert made[-1].inputs[key] == "second"
            assert made[-1].settle(inputs | {key: "second"}) in ("same", "update")
        for it in reversed(made):
            it.destroy()
    assert gitea.client().get("/orgs/rpc").status_code == 404


@pytest.mark.corpus
@pytest.mark.parametrize("name", corpus.SPECS | corpus.MORE_SPECS)
def test_every_vendors_plugin_builds_and_previews_its_examples(shared, tmp_path, name):
    spec = shared / (corpus.SPECS | corpus.MORE_SPECS)[name]
    providergen.generate(spec, tmp_path, name="acme", targets=pulumi_rpc.TARGETS)
    with pulumi_rpc.running(pulumi_rpc.build(tmp_path)) as plugin:
        assert_examples_preview(plugin, tmp_path)
