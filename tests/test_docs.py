"""The docs' commands, examples and links."""

import os
import re
import shutil
import subprocess
import sys
import sysconfig

import pytest

from conftest import ROOT
from tofu import require

README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "specs", tmp_path / "specs")
    return tmp_path


def shell(script, folder):
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    environment = os.environ | {"PATH": path, "GOFLAGS": "-buildvcs=false"}
    run = subprocess.run(
        ["bash", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stdout + run.stderr
    return run.stdout


def test_the_readmes_first_commands(clone):
    """The install is tests/test_installing.py's job, and the last command runs this test."""
    install, generate, test = blocks(README, "sh")[0].splitlines()
    assert "4 resources" in shell(generate, clone)
    ci = (ROOT / ".ci/run").read_text()
    assert ('".[dev]"' in install, "'.[dev]'" in ci) == (True, True)
    assert f'{test.split()[0]} "$@"' in ci


@pytest.mark.targets
def test_the_readmes_table_of_jobs(clone):
    require("go"), require("tofu")
    words = {"OLD_SPEC": "specs/example/spec.yaml", "NEW_SPEC": "specs/example/spec.yaml"}
    words |= {
        "SPEC": "specs/example/spec.yaml",
        "DIR": "build",
        "RESOURCE.ATTRIBUTE": "router.name",
    }
    commands = re.findall(r"`(providergen [^`]+)`", README.partition("## Spec in")[0])
    assert len(commands) == 5
    script = re.sub("|".join(words), lambda found: words[found[0]], "\n".join(commands))
    assert "4 of 4 resources passed" in shell(script, clone)
    assert "Acme Network API" in (clone / "report.html").read_text(encoding="utf-8")


def test_the_readmes_example_is_real(clone):
    assert blocks(README, "yaml")[0] in (clone / "specs/example/spec.yaml").read_text()
    command, _, shown = blocks(README, "console")[0].partition("\n")
    assert shell(command.removeprefix("$ "), clone) == shown


@pytest.mark.targets
def test_the_tutorial(clone):
    require("go"), require("tofu")
    output = shell("".join(blocks((ROOT / "docs/tutorial.md").read_text(), "sh")), clone)
    assert "0 guesses" in output
    assert "1 of 1 resource" in output
    assert "1 to add" in output


def test_the_python_example(clone):
    (program,) = blocks((ROOT / "docs/python.md").read_text(), "python")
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
