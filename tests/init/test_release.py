"""A snapshot of a new repository, and its Pulumi SDKs, as users install them."""

import hashlib
import json
import os
import shlex
import shutil
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import yaml

import pulumi_cli
import tofu
from mock_api import MockApi
from repository import ALONE, commit, git
from workflows import WorkflowRunner

pytestmark = [pytest.mark.targets, pytest.mark.release]


def snapshot(repository, scratch):
    """For this platform alone, since each further one compiles every dependency again."""
    commit(repository)
    git(repository, "remote", "add", "origin", "https://example.com/acme/terraform-provider-demo")
    tofu.run("goreleaser", "check", cwd=repository)
    settings = yaml.safe_load((repository / ".goreleaser.yml").read_text())
    system, machine = tofu.go("env", "GOOS", "GOARCH", cwd=repository).stdout.split()
    for build in settings["builds"]:
        assert (build["goos"], build["goarch"]) == (
            ["darwin", "linux", "windows"],
            ["amd64", "arm64"],
        )
        build |= {"goos": [system], "goarch": [machine]}
    (scratch / "goreleaser.yml").write_text(yaml.safe_dump(settings))
    options = "--snapshot", "--skip=sign", "--config", scratch / "goreleaser.yml"
    tofu.run("goreleaser", "release", *options, cwd=repository, env=ALONE)
    assert git(repository, "status", "--porcelain") == ""
    return repository / "dist"


def test_both_plugins_install_from_a_snapshot_and_run(repository, save, tmp_path):
    dist, prefix = snapshot(repository, tmp_path), "terraform-provider-demo_0.0.1"
    (archive,) = dist.glob(f"{prefix}_*.zip")
    manifest = repository / "terraform-registry-manifest.json"
    published = {archive.name: archive, f"{prefix}_manifest.json": manifest}
    assert sorted((dist / f"{prefix}_SHA256SUMS").read_text().splitlines()) == sorted(
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {name}"
        for name, file in published.items()
    )

    for host in "registry.terraform.io", "registry.opentofu.org":
        (packed := tmp_path / "mirror" / host / "acme/demo").mkdir(parents=True)
        shutil.copy(archive, packed)
    mirror = f"filesystem_mirror {{\npath = {json.dumps(str(tmp_path / 'mirror'))}\n}}"
    save(f"provider_installation {{\n{mirror}\n}}\n", "tofurc")
    provider = tofu.Provider("demo", "registry.terraform.io/acme/demo", tmp_path)
    (folder := tmp_path / "use").mkdir()
    shutil.copy(repository / "examples/provider/provider.tf", folder)
    with MockApi() as api:
        space = tofu.Workspace(provider, folder, {"TF_VAR_demo_endpoint": api.url})
        space.tofu("init")
        space.settle((repository / "examples/resources/demo_widget/resource.tf").read_text())
        assert api.only["name"] == "example"
        assert "/0.0.1" in api.requests[0].headers["User-Agent"]

    env = pulumi_cli.environment(tmp_path / "pulumi", tmp_path / "none/pulumi-resource-demo")
    program = {"name": "test", "runtime": "yaml"}
    program["resources"] = {"it": {"type": "demo:Widget", "properties": {"name": "mine"}}}
    pulumi = partial(tofu.run, "pulumi", cwd=save(program, "stack/Pulumi.yaml").parent)
    files = partial(SimpleHTTPRequestHandler, directory=dist)
    with ThreadingHTTPServer(("127.0.0.1", 0), files) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        pulumi("plugin", "install", "resource", "demo", "0.0.1", "--server", address, env=env)
        server.shutdown()
    with MockApi() as api:
        pulumi("stack", "init", "test", env=env)
        pulumi("up", "--yes", env=env | {"DEMO_ENDPOINT": api.url})
        assert api.only["name"] == "mine"
        assert "/0.0.1" in api.requests[0].headers["User-Agent"]


def test_the_sdks_that_a_release_packs_can_be_installed(repository, tmp_path, tmp_path_factory):
    """`pulumi package gen-sdk` needs each language's host, so its library stands in for it."""
    runner = WorkflowRunner(tmp_path / "temp")
    schema = json.loads((repository / "pulumi/schema.json").read_text()) | {"version": "1.2.3"}
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    bind = shlex.join(
        map(str, [pulumi_cli.binder(tmp_path_factory.getbasetemp()), tmp_path / "schema.json"])
    )
    runner.install("pulumi", f'#!/bin/sh\nexec {bind} "$9/$5" "$5" > {os.devnull}\n')
    runner.install("pip", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m pip "$@"\n')
    commit(repository)
    done = runner.run(repository, "release.yml", "release", skip="CHANGELOG", ref="v1.2.3")
    assert done.returncode == 0, done.stdout + done.stderr
    assert git(repository, "status", "--porcelain") == ""
    node, go, wheel = sorted((repository / "sdk/packages").iterdir())
    assert [node.name, go.name, wheel.name] == [
        "pulumi-demo-1.2.3.tgz",
        "pulumi-demo-go-v1.2.3.tar.gz",
        "pulumi_demo-1.2.3-py3-none-any.whl",
    ]

    (folder := tmp_path / "use").mkdir()
    tofu.run(
        sys.executable, "-m", "pip", "install", "--no-deps", "--target", folder, wheel, cwd=folder
    )
    script = "import pulumi_demo as d; print(d.Widget, d._utilities.get_plugin_download_url())"
    printed = tofu.run(sys.executable, "-c", script, cwd=folder).stdout
    assert "Widget" in printed and "/Acme/terraform-provider-demo" in printed
    tofu.run("npm", "install", "--prefix", folder, "--ignore-scripts", node, cwd=folder)
    script = 'console.log(require("pulumi-demo").Widget.__pulumiType)'
    assert tofu.run("node", "-e", script, cwd=folder).stdout == "demo:index:Widget\n"
