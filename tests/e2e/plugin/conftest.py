"""The plugin of specs/runtime and extra.yaml, built once, with support/hooks.go."""

import shutil
from functools import cache
from pathlib import Path

import pytest
import yaml

import providergen
import pulumi_rpc
import tofu
from demo import SPECS, TOKEN

HERE = Path(__file__).parent


@cache
def built(base):
    tofu.require("go")
    out = base / "demo-plugin"
    out.mkdir()
    files = SPECS / "runtime/spec.yaml", SPECS / "runtime/config.yaml", HERE / "extra.yaml"
    spec, config, extra = (yaml.safe_load(file.read_bytes()) for file in files)
    spec["paths"] |= extra["paths"]
    spec["components"]["schemas"] |= extra["schemas"]
    config["resources"] |= extra["resources"]
    config["provider"] |= extra["provider"]
    for name, content in ("spec.yaml", spec), ("config.yaml", config):
        (out / name).write_text(yaml.safe_dump(content, sort_keys=False))
    providergen.generate(out=out, config=out / "config.yaml")
    shutil.copy(HERE.parents[1] / "support/hooks.go", out / "terraform/internal/provider")
    return pulumi_rpc.build(out, "-X main.version=1.2.3")


@pytest.fixture
def binary(tmp_path_factory):
    return built(tmp_path_factory.getbasetemp())


@pytest.fixture
def plugin(binary, api):
    with pulumi_rpc.running(binary, DEMO_ENDPOINT=api.url, DEMO_TOKEN=TOKEN) as running:
        yield running
