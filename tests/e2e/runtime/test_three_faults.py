"""The three real faults that this project exists to end, each through OpenTofu."""

import json

import pytest
import yaml

import providergen
import tofu
from demo import SPECS, block
from vendors import AZURE, imitate_fabric

pytestmark = pytest.mark.targets

TARGETS = ["model", "terraform"]
ROUTER = "equinix_router.it"
OPENAPI = 'content_type = "application/vnd.oai.openapi.components+json"'
IN_AN_API = (
    'subscription_id = "s"',
    'resource_group_name = "g"',
    'service_name = "n"',
    'api_id = "a"',
)


def router(name):
    return block(
        "equinix_router",
        f'name = "{name}"',
        'type = "XF_ROUTER"',
        'location = { metro_code = "SV" }',
        'package = { code = "STANDARD" }',
        'project = { project_id = "p1" }',
        "account = { account_number = 272010 }",
        'notifications = [{ type = "ALL", emails = ["noc@example.com"] }]',
    )


def as_published(block, values):
    """State as the older SDK writes it: every attribute is there, and one not set is a zero."""
    state = {}
    for name, attribute in block.get("attributes", {}).items():
        zero = {"string": "", "number": 0}.get(str(attribute["type"]), [])
        state[name] = values.get(name, zero)
    for name, nested in block.get("block_types", {}).items():
        state[name] = [as_published(nested["block"], values[name])] if name in values else None
    return state


class TestFabric:
    @pytest.fixture(scope="class")
    @classmethod
    def provider(cls, shared, tmp_path_factory):
        out = tmp_path_factory.mktemp("router")
        config = yaml.safe_load((SPECS / "fabric/config.yaml").read_text())
        config = {
            "provider": config["provider"],
            "resources": {"router": config["resources"]["router"]},
        }
        (out / "config.yaml").write_text(yaml.safe_dump(config))
        spec = shared / "corpus/equinix-fabric-4.13/spec.yaml"
        providergen.generate(spec, out, out / "config.yaml", targets=TARGETS)
        return tofu.build(out)

    @pytest.fixture
    def space(self, provider, api):
        imitate_fabric(api)
        return provider.workspace(EQUINIX_ENDPOINT=api.url)

    def test_an_unchanged_router_plans_empty_and_a_rename_updates_in_place(self, space, api):
        space.settle(router("edge"))
        assert space.state(ROUTER)["location"]["metro_name"] == "Silicon Valley"
        assert "order" not in api.only
        assert space.settle(router("core")) == {ROUTER: "update"}
        assert api.sent("PATCH") == [[{"op": "replace", "path": "/name", "value": "core"}]]

    def test_the_published_providers_state_opens_and_plans_empty(self, space, api, shared):
        published = json.loads(
            (shared / "cases/fabric/published-provider-schema.json").read_bytes()
        )
        (schemas,) = published["provider_schemas"].values()
        values = {
            "id": "u1",
            "name": "edge",
            "type": "XF_ROUTER",
            "location": {"metro_code": "SV", "metro_name": "Silicon Valley"},
            "package": {"code": "STANDARD"},
            "project": {"project_id": "p1"},
            "account": {"account_number": 272010},
            "order": {"order_number": "1-2345", "billing_tier": "Up to 50 MB"},
            "notifications": {"type": "ALL", "emails": ["noc@example.com"]},
        }
        schema = schemas["resource_schemas"]["equinix_fabric_cloud_router"]
        space.seed("equinix_router", as_published(schema["block"], values), schema["version"])
        api.objects["/fabric/v4/routers/u1"] = {
            "uuid": "u1",
            "name": "edge",
            "type": "XF_ROUTER",
            "location": {"metroCode": "SV"},
            "package": {"code": "STANDARD"},
            "project": {"projectId": "p1"},
            "account": {"accountNumber": 272010},
            "notifications": [values["notifications"]],
        }
        assert space.settle(router("edge")) == {}
        assert space.state(ROUTER)["uuid"] == "u1"
        assert space.settle(router("core")) == {ROUTER: "update"}


class TestAzure:
    @pytest.fixture(scope="class")
    @classmethod
    def provider(cls, shared, tmp_path_factory):
        out, config = tmp_path_factory.mktemp("azure"), SPECS / "runtime/api-management.yaml"
        providergen.generate(shared / "cases/azure-apim" / AZURE, out, config, targets=TARGETS)
        tofu.assert_formatted(out / "terraform")
        return tofu.build(out)

    def schema(self, *lines):
        return block("azure_api_schema", *IN_AN_API, 'schema_id = "x"', *lines)

    def test_components_arrive_as_an_object_and_survive_import(self, provider, api):
        components = {"schemas": {"Pet": {"type": "object", "required": ["name"]}}}
        space = provider.workspace(AZURE_ENDPOINT=api.url)
        space.settle(self.schema(OPENAPI, f"components = jsonencode({json.dumps(components)})"))
        assert api.only["properties"]["document"] == {"components": components}
        space.reimport("azure_api_schema.it", "s/g/n/a/x")
        assert json.loads(space.state("azure_api_schema.it")["components"]) == components
        assert space.pending() == {}
        assert {request.query["api-version"] for request in api.requests} == {"2021-08-01"}

    def test_value_is_refused_with_an_openapi_content_type(self, provider):
        (error,) = provider.errors(self.schema(OPENAPI, 'value = "{}"'))
        assert "value cannot be set when content_type is" in error
        assert provider.errors(self.schema('content_type = "text/xml"', 'value = "<a/>"')) == []

    def test_schema_id_is_refused_without_type_name(self, provider):
        both = '{ content_type = "a", schema_id = "x", type_name = "Pet" }'
        lone = '{ content_type = "b", schema_id = "x" }'
        operation = block(
            "azure_api_operation",
            *IN_AN_API,
            'operation_id = "o"\ndisplay_name = "o"\nmethod = "GET"\nurl_template = "/"',
            f"request = {{ representations = [{both}, {lone}] }}",
        )
        (error,) = provider.errors(operation)
        assert "representations[1], schema_id and type_name must be set together" in error


class TestStage:
    def test_it_gains_its_first_tag_through_add_and_loses_it_again(self, space, api):
        def stage(*lines):
            return block("demo_stage", 'stage_name = "prod"', *lines)

        def create(request):
            request.body = {key: value for key, value in request.body.items() if value}
            return api.usual(request)

        api.on("POST", create)
        space.settle(stage("tags = []"))
        space.settle(stage('tags = [{ key = "a", value = "b" }]'))
        space.settle(stage("tags = []"))
        assert api.sent("PATCH") == [
            [{"op": "add", "path": "/Tags", "value": [{"Key": "a", "Value": "b"}]}],
            [{"op": "replace", "path": "/Tags", "value": []}],
        ]
