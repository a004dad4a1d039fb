"""Hand-written and generated resources in one provider, in each direction."""

import pytest

import providergen
import tofu

from .routers import (
    HERE,
    generate_into,
    host,
    host_module,
    router,
    sdk_environment,
    with_blocks,
)

pytestmark = pytest.mark.slow

IT = "acme_router.it"


@pytest.fixture
def base(tmp_path_factory):
    return tmp_path_factory.getbasetemp()


def settings(api, *lines):
    given = f'base_url = "{api.url}"', 'api_token = "t0ken"', *lines
    return "\n".join(['provider "acme" {', *given, "}", ""])


def test_hand_written_parts_in_a_generated_provider(base, api):
    out, provider = with_blocks(base)
    own = (
        'resource "acme_reboot" "it" { router = acme_router.it.id }\ndata "acme_operator" "it" {}\n'
    )
    space = provider.workspace()
    space.settle(settings(api, 'operator = "ops"') + router() + own)
    assert api.objects["/reboots/2"] == {"router": "1", "by": "ops", "id": "2"}
    assert {request.headers["Authorization"] for request in api.requests} == {"Bearer t0ken"}
    assert space.state("data.acme_operator.it") == {"name": "ops"}

    providergen.generate(out=out, config=HERE / "blocks.yaml", targets=["model", "terraform"])
    kept = out / "terraform/internal/provider/additions.go"
    assert kept.read_bytes() == (HERE / "additions.go").read_bytes()


def test_generated_resources_in_a_framework_provider(base, api):
    def memo(text):
        return f'resource "acme_memo" "it" {{ text = "{text} ${{data.acme_router.it.name}}" }}\n'

    lookup = 'data "acme_router" "it" { id = acme_router.it.id }\n'
    space = host(base, "framework").workspace()
    space.settle(settings(api) + router() + lookup + memo("a"))
    assert space.state("acme_memo.it") == {"text": "a edge"}
    headers = api.requests[0].headers
    assert headers["Authorization"] == "Bearer t0ken" and headers["User-Agent"].endswith("/2.3.4")
    done = space.settle(settings(api) + router(name="core") + lookup + memo("b"))
    assert (done[IT], done["acme_memo.it"]) == ("update", "replace")


def test_a_host_that_is_served_as_before_is_told_so(base, api):
    space = host(base, "framework").workspace(settings(api) + router(), AS_BEFORE="1")
    (error,) = space.apply()
    assert "generated.NewProtocol6" in error and api.requests == []


def test_generated_resources_beside_an_sdk_provider(base, api, tmp_path):
    def block(*names):
        return {"block": {"attributes": {n: {"type": "string", "optional": True} for n in names}}}

    schemas = {"provider": block("base_url", "api_token")}
    schemas["resource_schemas"] = {"acme_memo": block("text")}
    environment = sdk_environment(tmp_path, api, schemas, {"acme_memo": "/memos"})
    space = host(base, "muxed").workspace(**environment)
    memo = 'resource "acme_memo" "it" { text = one(acme_router.it.location).region }\n'
    space.settle(settings(api) + router() + memo)
    assert api.objects["/memos/2"]["text"] == "EMEA"
    assert api.requests[0].headers["Authorization"] == "Bearer t0ken"
    assert space.settle(settings(api) + router(name="core") + memo) == {IT: "update"}
    space.settle(settings(api))
    assert api.objects == {}


def test_regeneration_leaves_the_hosts_files_alone(base):
    module = host_module(base)
    hook = module / "internal/terraform/internal/provider/hooks.go"
    hook.write_text("package provider\n")
    own = [hook, module / "go.mod", *module.glob("*/*.go")]
    before = [file.read_bytes() for file in own]
    config = module / "providergen.yaml"
    config.write_text(config.read_text().replace('"keepDisk"', '"keepDisks"'))
    assert generate_into(module).changes.changed
    assert [file.read_bytes() for file in own] == before
    assert not list((module / "internal").rglob("go.mod"))
    tofu.assert_formatted(module)
