"""The Go that is copied into every provider, tested where it lives."""

from pathlib import Path

import pytest

import providergen
import tofu

pytestmark = pytest.mark.targets

MODULE = Path(__file__).parents[3] / "templates/go"


def test_it_is_clean():
    tofu.assert_clean(MODULE)
    tofu.go("mod", "tidy", "-diff", cwd=MODULE)


def test_the_tests_own_go_is_formatted():
    tofu.assert_formatted(MODULE.parents[1] / "tests/support/pulumi_bind")


def test_its_own_tests_pass():
    printed = tofu.go("test", "./...", cwd=MODULE).stdout
    passed = {line.split()[1] for line in printed.splitlines() if line.startswith("ok")}
    tested = {"client", "decimal", "replace", "engine", "variant", "wire"}
    assert tested <= {package.rpartition("/")[2] for package in passed}


def test_the_engine_knows_no_terraform_and_the_pulumi_adapter_not_the_other(tmp_path):
    providergen.generate(config=MODULE.parents[1] / "specs/example/config.yaml", out=tmp_path)

    def plugin_packages(pattern):
        listed = tofu.go("list", "-deps", pattern, cwd=tmp_path / "terraform").stdout.split()
        return [package for package in listed if "terraform-plugin" in package]

    assert plugin_packages("./internal/engine/...") == []
    assert plugin_packages("./internal/serve/...")

    adapter = tofu.go("list", "-deps", "./internal/plugin/...", cwd=tmp_path / "pulumi").stdout
    assert "/internal/engine\n" in adapter
    assert "/internal/serve\n" not in adapter
