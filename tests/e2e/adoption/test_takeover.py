"""Fabric's published provider, rebuilt on the real SDKv2, writes the state that ours takes over."""

import json
import shutil

import pytest
from click.testing import CliRunner

import providergen
import tofu
from corpus import FABRIC
from mock_api import MockApi
from providergen.cli import main

from .routers import HERE, host, sdk_environment

pytestmark = pytest.mark.targets

PUBLISHED = "cases/fabric/published-provider-schema.json"
ADDRESS = "registry.terraform.io/equinix/equinix"
PATHS = {
    "equinix_fabric_cloud_router": "/fabric/v4/routers",
    "equinix_fabric_connection": "/fabric/v4/connections",
    "equinix_fabric_network": "/fabric/v4/networks",
    "equinix_fabric_routing_protocol": "/fabric/v4/connections/${connection_uuid}/routingProtocols",
    "equinix_fabric_service_profile": "/fabric/v4/serviceProfiles",
}
CONFIGURATION = (HERE / "fabric.tf").read_text()
REFERENCES = ["Silicon Valley", "someone", "group-1", "XF_PORT"]


@pytest.fixture(scope="module")
def published(shared):
    return json.loads((shared / PUBLISHED).read_bytes())["provider_schemas"][ADDRESS]


@pytest.fixture(scope="module")
def adopted(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("adopted")
    arguments = shared / FABRIC, "--schema", shared / PUBLISHED, "--adopt", "-o", folder / "c.yaml"
    assert CliRunner().invoke(main, ["audit", *map(str, arguments)]).exit_code == 0
    providergen.generate(
        out=folder / "out", config=folder / "c.yaml", targets=["model", "terraform"]
    )
    return tofu.build(folder / "out")


def filled_in(held):
    """Adds members to configured blocks, and whole blocks that nobody configured."""
    place = {"metroCode": "SV", "metroName": "Silicon Valley", "region": "AMER"}
    held |= {"href": "https://example.com/it", "changeLog": {"createdBy": "someone"}}
    if held["type"] in ("XF_ROUTER", "IP_VC"):
        held["order"] = held.get("order", {}) | {"billingTier": "Up to 1G", "orderNumber": "1-2"}
    if held["type"] == "XF_ROUTER":
        held["location"] |= place
    if held["type"] == "IP_VC":
        held |= {"redundancy": {"group": "group-1", "priority": "PRIMARY"}}
        held["aSide"]["accessPoint"]["router"]["href"] = "https://example.com/router"
        point = held["zSide"]["accessPoint"]
        point["port"] |= {"name": "port-1", "redundancy": {"enabled": True, "priority": "PRIMARY"}}
        point |= {"location": place, "account": {"accountNumber": 7, "accountName": "Acme"}}
        point["interface"] = {"id": 4, "type": "NETWORK"}
    if held["type"] == "BGP":
        held["bgpIpv4"]["equinixPeerIp"] = "190.1.1.1"
    for port in held.get("ports", ()):
        port["location"] = place
    return held


@pytest.fixture
def api():
    with MockApi() as server:
        server.key, server.show = "uuid", filled_in

        def read(request):
            return *server.usual(request), {"ETag": '"1"'}

        server.on("GET", read)
        for path in PATHS.values():
            server.on("POST", (200, {"data": []}), path=f"{path}/search")
            server.lists.add(path)
        yield server


def inputs(block, prefix):
    """Each with its syntax, as OpenTofu prints it."""
    for name, found in block.get("attributes", {}).items():
        if found.get("required") or found.get("optional"):
            yield prefix + name, "attribute"
    for name, found in block.get("block_types", {}).items():
        yield prefix + name, f"{found['nesting_mode']} block"
        yield from inputs(found["block"], f"{prefix}{name}.")


def test_the_published_inputs_keep_their_name_and_syntax(published, adopted):
    theirs, ours = (
        {
            each
            for name, found in side["resource_schemas"].items()
            for each in inputs(found["block"], f"{name}.")
        }
        for side in (published, adopted.schema())
    )
    # SDKv2 makes every id optional, and ignores what is set there.
    assert theirs - ours == {(f"{name}.id", "attribute") for name in PATHS}
    assert len(theirs) == 276


def references(space):
    return json.loads(space.tofu("output", "-json", "references").stdout)


def test_the_published_state_plans_empty_and_a_rename_updates_in_place(
    published, adopted, api, tmp_path, tmp_path_factory
):
    old = host(tmp_path_factory.getbasetemp(), "published", "equinix", ADDRESS)
    before = old.workspace(CONFIGURATION, **sdk_environment(tmp_path, api, published, PATHS))
    assert before.apply() == []
    stored = before.state("equinix_fabric_connection.it")
    assert stored["notifications"][0]["send_interval"] == "" and stored["redundancy"]

    space = adopted.workspace(CONFIGURATION, EQUINIX_ENDPOINT=api.url)
    shutil.copy(before.folder / "terraform.tfstate", space.folder)
    api.requests.clear()
    assert space.pending() == {}, space.tofu("plan", "-no-color").stdout
    assert space.settle(CONFIGURATION) == {}
    assert references(space) == REFERENCES
    assert {request.method for request in api.requests} == {"GET"}

    # The order number is unknown in the plan, and then turns out to be what the state has.
    late = CONFIGURATION.replace("-old", "-new").replace('"1-323292"', "terraform_data.it.output")
    renamed = space.settle(late + 'resource "terraform_data" "it" { input = "1-323292" }')
    del renamed["terraform_data.it"]
    assert renamed == {f"{name}.it": "update" for name in PATHS}
    writes = [request for request in api.requests if request.method != "GET"]
    assert len(writes) == len(PATHS)
    for request in writes:
        if request.method == "PATCH":
            assert [(step["op"], step["path"]) for step in request.body] == [("replace", "/name")]
    assert all(held["name"].endswith("-new") for held in api.objects.values())
    assert references(space) == REFERENCES


@pytest.mark.slow
def test_a_new_resource_in_the_published_style(adopted, api):
    space = adopted.workspace(EQUINIX_ENDPOINT=api.url)
    assert set(space.settle(CONFIGURATION).values()) == {"create"}
    assert references(space) == REFERENCES
    space.settle("")
    assert api.objects == {}
