"""The providers of routers.yaml, each built once, and a server that adds to what it is sent."""

import json
import shutil
from functools import cache
from pathlib import Path

import yaml

import providergen
import tofu

HERE = Path(__file__).parent
ADDRESS = "example.com/acme/acme"
_SDK = "github.com/hashicorp/terraform-plugin-sdk/v2"
_MUX = "github.com/hashicorp/terraform-plugin-mux"


@cache
def with_blocks(base):
    """It has additions.go too."""
    out = base / "blocks"
    providergen.generate(out=out, config=HERE / "blocks.yaml", targets=["model", "terraform"])
    shutil.copy(HERE / "additions.go", out / "terraform/internal/provider")
    return out, tofu.build(out)


@cache
def host_module(base):
    """A module of a maintainer's own, which has the generated packages under internal/."""
    tofu.require("go")
    module = shutil.copytree(HERE / "host", base / "host")
    for name in ("go.mod", "go.sum"):
        shutil.copy(HERE.parents[2] / "templates/go" / name, module)
    tofu.go("mod", "edit", "-module=example.com/host", cwd=module)
    wanted = f"{_SDK}/plugin@v2.40.1", f"{_MUX}/tf6muxserver@v0.23.1"
    tofu.go("get", *wanted, cwd=module)
    config = yaml.safe_load((HERE / "blocks.yaml").read_text())
    config["spec"] = str(HERE / "routers.yaml")
    config["terraform"] |= {"packages_only": True, "with_engine": True}
    config["terraform"]["import_path"] = "example.com/host/internal/terraform"
    (module / "providergen.yaml").write_text(json.dumps(config))
    generate_into(module)
    return module


def generate_into(module):
    config = module / "providergen.yaml"
    return providergen.generate(out=module / "internal", config=config, targets=["terraform"])


@cache
def host(base, program, name="acme", address=ADDRESS):
    return tofu.build_module(host_module(base) / program, name, address)


def sdk_environment(folder, api, schemas, paths):
    """What host/sdk needs to be the provider with these schemas."""
    file = folder / "sdk.json"
    file.write_text(json.dumps(schemas | {"paths": paths, "key": api.key}))
    return {"PUBLISHED": str(file), "PUBLISHED_API": api.url}


def filled_in(held):
    for rule in held.get("rules", ()):
        rule["ruleId"] = f"rule-{rule['port']}"
    if "account" in held:
        held["account"]["holder"] = "Acme"
    if "location" in held:
        held["location"]["region"] = "EMEA"
    held["rules"] = held.get("rules", [])[::-1]
    return held | {
        "order": held.get("order", {}) | {"tier": "gold"},
        "history": {"createdBy": "me"},
    }


def router(*lines, name="edge", metro="AM"):
    location = f'location {{ metro = "{metro}" }}'
    return "\n".join(
        ['resource "acme_router" "it" {', f'name = "{name}"', location, *lines, "}", ""]
    )
