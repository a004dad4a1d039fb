"""The Go that is copied into every provider, tested where it lives."""

from pathlib import Path

import pytest

import tofu

pytestmark = pytest.mark.targets

MODULE = Path(__file__).parents[2] / "templates/go"


def test_it_is_clean():
    tofu.assert_clean(MODULE)
    tofu.go("mod", "tidy", "-diff", cwd=MODULE)


def test_its_own_tests_pass():
    printed = tofu.go("test", "./...", cwd=MODULE).stdout
    passed = {line.split()[1] for line in printed.splitlines() if line.startswith("ok")}
    tested = {"client", "decimal", "replace", "serve", "variant", "wire"}
    assert tested <= {package.rpartition("/")[2] for package in passed}
