"""What is committed in out/ and generated in docs/. Run this file to regenerate it."""

import os
from pathlib import Path

import providergen
from config_reference import config_reference
from corpus import FABRIC
from lint_reference import lint_reference
from providergen import writer
from providergen.emit import TARGETS, emit
from rule_reference import rule_reference

ROOT = Path(__file__).parents[2]
SHARED = Path(os.environ.get("PROVIDERGEN_SHARED", ROOT.parent / "shared"))
CASES = ["example", *sorted(f"cases/{case.name}" for case in (ROOT / "specs/cases").iterdir())]


def generate(case, check=False):
    """Only the example keeps the runtime and the docs, which each case would repeat."""
    model = providergen.build(config=ROOT / "specs" / case / "config.yaml").model
    files = {target: emit(model, target) for target in TARGETS}
    if case != "example":
        files["terraform"] = {
            p: text for p, text in files["terraform"].items() if "/resource_" in p
        }
        files["pulumi"] = {p: text for p, text in files["pulumi"].items() if p.endswith(".json")}
    return (writer.compare if check else writer.write)(ROOT / "out" / case, files)


def generate_fabric(shared, check=False):
    """Only the listing, which repeats none of the vendor's descriptions."""
    out, config = ROOT / "out/fabric", ROOT / "specs/fabric/config.yaml"
    return providergen.generate(
        shared / FABRIC, out, config, targets=["listing"], check=check
    ).changes


PAGES = {
    "rules.md": rule_reference,
    "lint-rules.md": lint_reference,
    "config-reference.md": config_reference,
}

if __name__ == "__main__":
    for case in CASES:
        generate(case)
    generate_fabric(SHARED)
    for name, page in PAGES.items():
        (ROOT / "docs" / name).write_text(page(), encoding="utf-8")
