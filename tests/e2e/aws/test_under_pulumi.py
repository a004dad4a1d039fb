"""The fault that began with a Pulumi user, under the real CLI."""

from functools import cache

import pytest

import pulumi_cli
import pulumi_rpc

pytestmark = pytest.mark.pulumi

STAGE = "AWS::ApiGateway::Stage"
plugin_of = cache(pulumi_rpc.build)


@pytest.fixture
def sdk(out, tmp_path_factory):
    return pulumi_cli.python_sdk(tmp_path_factory.getbasetemp(), out / "pulumi/schema.json")


@pytest.fixture
def stack(out, environment, tmp_path):
    return pulumi_cli.Stack(tmp_path, plugin_of(out), environment)


def test_a_stage_gains_a_tag_loses_it_is_imported_and_is_destroyed(stack, sdk, aws):
    def program(tags):
        return lambda: sdk.ApiGatewayStage("it", rest_api_id="api", stage_name="prod", tags=tags)

    assert stack.settle(program([])) == {"it": "create"}
    assert stack.settle(program([{"key": "a", "value": "b"}])) == {"it": "update"}
    assert stack.settle(program(None)) == {"it": "update"}
    assert aws.patches() == [
        [{"op": "add", "path": "/Tags", "value": [{"Key": "a", "Value": "b"}]}],
        [{"op": "remove", "path": "/Tags"}],
    ]
    assert stack.resources()["it"]["id"] == "api|prod"
    stack.forget()
    stack.pulumi("import", "aws:index:ApiGatewayStage", "it", "api|prod", "-y", "--protect=false")
    assert stack.settle(program(None)) == stack.refresh() == {}
    assert (stack.destroy(), aws.stored) == ({"it": "delete"}, {})


@pytest.mark.parametrize("takes_effect", [True, False])
def test_the_next_up_finishes_a_failed_create(stack, sdk, aws, takes_effect):
    def program():
        sdk.ShopWidget("it", name="w")

    aws.failures = [("NotStabilized", takes_effect)]
    with pytest.raises(Exception, match="NotStabilized"):
        stack.up(program)
    assert stack.settle(program) == {"it": "update"}
    assert (len(aws.stored), len(aws.sent("CreateResource"))) == (1, 1 if takes_effect else 2)
    assert (stack.destroy(), aws.stored) == ({"it": "delete"}, {})
