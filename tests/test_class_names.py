"""One class name means one thing in the whole generator."""

import ast
from collections import defaultdict

from conftest import ROOT


def test_no_two_modules_define_a_class_of_one_name():
    homes = defaultdict(list)
    for module in sorted((ROOT / "gen/providergen").rglob("*.py")):
        for node in ast.parse(module.read_text(encoding="utf-8")).body:
            if isinstance(node, ast.ClassDef):
                homes[node.name.lstrip("_")].append(str(module.relative_to(ROOT)))
    assert "Finding" in homes
    assert {name: modules for name, modules in homes.items() if len(modules) > 1} == {}
