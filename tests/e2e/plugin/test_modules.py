"""A package with modules and shared types, under the real CLI and in each SDK."""

from functools import cache
from pathlib import Path

import pulumi
import pytest

import pulumi_cli
import pulumi_rpc
import tofu

pytestmark = pytest.mark.pulumi

CONFIG = """
provider: {name: shop}
pulumi:
  modules: true
  shared_types: true
  package: {language: {go: {importBasePath: example.com/sdk/shop}}}
"""


@cache
def built(base):
    (base / "shop.yaml").write_text(CONFIG)
    spec = Path(__file__).with_name("tagged.yaml")
    return pulumi_rpc.generated(spec, base / "shop", base / "shop.yaml")


@pytest.fixture
def base(tmp_path_factory):
    return tmp_path_factory.getbasetemp()


@pytest.fixture
def schema(base):
    return built(base).parents[1] / "pulumi/schema.json"


def test_a_stack_from_before_the_modules_keeps_its_resources(base, schema, api, tmp_path):
    api.show = lambda held: held | {"maker": {"login": "ann", "plan": {"seats": 2}}}
    sdk = pulumi_cli.python_sdk(base, schema)
    stack = pulumi_cli.Stack(tmp_path, built(base), endpoint=api.url)

    def in_modules():
        widget = sdk.spareparts.Widget("it", name="a")
        pulumi.export("seats", widget.maker.plan.seats)
        pulumi.export("login", sdk.spareparts.get_widget_output(id=widget.id).maker.login)

    stack.up(lambda: pulumi.CustomResource("shop:index:Widget", "it", {"name": "a"}))
    assert stack.refresh() == stack.settle(in_modules) == {}
    assert stack.resources()["it"]["type"] == "shop:spareparts:Widget"
    outputs = {name: output.value for name, output in stack.stack.outputs().items()}
    assert (outputs, len(api.sent("POST"))) == ({"seats": 2, "login": "ann"}, 1)


def test_the_typescript_sdk_compiles(base, schema, tmp_path):
    tofu.run(pulumi_cli.binder(base), schema, tmp_path, "nodejs", cwd=tmp_path)
    tofu.run("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", cwd=tmp_path)
    tofu.run("npx", "--no", "--", "tsc", cwd=tmp_path)
    assert (tmp_path / "bin/importapi/gadget.js").exists()


def test_the_go_sdk_compiles(base, schema, tmp_path):
    tofu.run(pulumi_cli.binder(base), schema, tmp_path, "go", cwd=tmp_path)
    tofu.go("mod", "init", "example.com/sdk", cwd=tmp_path)
    tofu.go("mod", "edit", "-require=github.com/pulumi/pulumi/sdk/v3@v3.277.0", cwd=tmp_path)
    tofu.go("build", "-mod=mod", "./shop", "./shop/spareparts", "./shop/importapi", cwd=tmp_path)
