"""The TypeScript and Go SDKs compile, with a string or an object as a free-form value."""

from pathlib import Path

import pytest

import pulumi_cli
import tofu

pytestmark = pytest.mark.pulumi

SCHEMA = Path(__file__).parents[3] / "out/example/pulumi/schema.json"
TYPESCRIPT = """
import * as acme from "./index";

for (const metadata of ["text", { a: 1 }]) {
    const router = { uuid: "1" };
    const made = new acme.Connection("it", { name: "a", bandwidth: 50, router, metadata });
    made.metadata.apply((found) => found?.a);
}
"""
GO = """package program

import (
    "example.com/pulumi-acme/sdk/go/acme"
    "github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

var _ = []acme.ConnectionArgs{
    {Metadata: pulumi.String("text")},
    {Metadata: pulumi.Map{"a": pulumi.Int(1)}},
}

var _ pulumi.AnyOutput = new(acme.Connection).Metadata
"""


@pytest.fixture
def sdk(tmp_path_factory, tmp_path):
    def generate(language):
        binder = pulumi_cli.binder(tmp_path_factory.getbasetemp())
        tofu.run(binder, SCHEMA, tmp_path, language, cwd=tmp_path)
        return tmp_path

    return generate


def test_typescript(sdk):
    folder = sdk("nodejs")
    (folder / "program.ts").write_text(TYPESCRIPT)
    (folder / "all.json").write_text('{"extends": "./tsconfig.json", "include": ["program.ts"]}')
    tofu.run("npm", "install", "--no-audit", "--no-fund", "--ignore-scripts", cwd=folder)
    tofu.run("npx", "--no", "--", "tsc", "--project", "all.json", cwd=folder)
    assert (folder / "bin/program.js").exists() and (folder / "bin/connection.js").exists()


def test_go(sdk):
    folder = sdk("go")
    (folder / "program.go").write_text(GO)
    tofu.go("mod", "init", "example.com/pulumi-acme/sdk/go", cwd=folder)
    tofu.go("mod", "edit", "-require=github.com/pulumi/pulumi/sdk/v3@v3.277.0", cwd=folder)
    tofu.go("build", "-mod=mod", "./...", cwd=folder)
