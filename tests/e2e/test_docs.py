"""The docs' commands, examples and links."""

import re
import shutil
import subprocess
import sys
from dataclasses import fields

import pytest
import yaml

from conftest import ROOT
from providergen import model
from providergen.config import GeneralSettings
from providergen.document import read
from providergen.model.settings import settings_of
from tofu import require
from transcripts import blocks, check, commands

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / name for name in ("README.md", "CHANGELOG.md", "checks/README.md")]
PAGES += sorted((ROOT / "docs").glob("*.md"))
# A key that marks observations, an overlay, a workflow, pre-commit's file or a Pulumi program.
OTHER_KINDS = {"format", "overlay", "jobs", "repos", "runtime"}


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "specs", tmp_path / "specs")
    return tmp_path


def test_ci_ends_with_the_readmes_second_command():
    """tests/e2e/test_installing.py runs the first."""
    second = blocks(README, "sh")[0].splitlines()[1].partition("#")[0].strip()
    assert (ROOT / ".ci/run").read_text().splitlines()[-1] == f'{second} "$@"'


def test_the_readmes_example_is_real(clone):
    assert blocks(README, "yaml")[0] in (clone / "specs/example/spec.yaml").read_text()


def with_transcripts():
    """tests/e2e/test_installing.py follows the README and the tutorial, with a wheel."""
    for page in (page for page in PAGES if page.name not in ("README.md", "tutorial.md")):
        script = "".join(command for command, _ in commands(page.read_text(encoding="utf-8")))
        needs_go = re.search(r"\b(go|tofu|probe|verify) ", script)
        if script:
            yield pytest.param(page, id=page.name, marks=[pytest.mark.targets] if needs_go else [])


@pytest.mark.parametrize("page", list(with_transcripts()))
def test_commands_print_what_the_page_shows(page, clone, request):
    if request.node.get_closest_marker("targets"):
        require("go"), require("tofu")
    check(page, clone)


def yaml_blocks():
    """Those of lint-rules.md are parts of specs."""
    for page in (page for page in PAGES if page.name != "lint-rules.md"):
        for number, block in enumerate(blocks(page.read_text(encoding="utf-8"), "yaml"), 1):
            yield pytest.param(block, id=f"{page.name}-{number}")


@pytest.mark.parametrize("block", list(yaml_blocks()))
def test_each_yaml_block_is_a_valid_config_or_another_known_kind(block, save):
    data = read(save(block, "block.yaml")).data
    is_from_the_example = block in (ROOT / "specs/example/spec.yaml").read_text()
    if not is_from_the_example and not OTHER_KINDS & data.keys():
        GeneralSettings.model_validate(data)


@pytest.mark.parametrize(
    ("heading", "kinds"),
    [
        ("The model", (model.Model, model.Provider, model.GoModule)),
        ("A resource or data source", (model.Resource, model.Wire)),
        ("An operation", (model.Operation,)),
        ("An attribute", (model.Attribute,)),
    ],
)
def test_a_table_has_each_field_of_the_model_and_no_other(heading, kinds):
    page = (ROOT / "docs/model.md").read_text(encoding="utf-8")
    section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    rows = re.findall(r"(?m)^\| (`.*?) \|(.*)", section)
    listed = {name for names, _ in rows for name in re.findall(r"`(\w+)`", names)}
    own, *nested = ({f.name for f in fields(kind)} - settings_of(kind).keys() for kind in kinds)
    assert listed == own
    assert [name for names in nested for name in names if f"`{name}`" not in str(rows)] == []


def test_each_remedy_is_valid():
    page = (ROOT / "docs/api-differences.md").read_text(encoding="utf-8")
    cells = "\n".join(re.findall(r"(?m)^\|.*\| (.*) \|$", page))
    remedies = [yaml.safe_load(text) for text in re.findall(r"`(\w+: [^`]+)`", cells)]
    assert len(remedies) > 40
    for remedy in remedies:
        places = (remedy, {"schema": {"attributes": remedy}})
        places += ({"schema": {"attributes": {"overrides": remedy}}},)
        assert any(map(is_a_resource_entry, places)), remedy


def is_a_resource_entry(entry):
    try:
        return bool(GeneralSettings.model_validate({"resources": {"it": entry}}))
    except ValueError:
        return False


def test_the_python_example(clone):
    (program,) = blocks((ROOT / "docs/model.md").read_text(), "python")
    output = subprocess.check_output([sys.executable, "-c", program], cwd=clone, text=True)
    assert "router.account.account_number: required (specs/example/spec.yaml:" in output
    assert (clone / "build/acme/model.json").exists()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    text = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
