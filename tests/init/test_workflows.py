"""The workflows of a new repository."""

import shutil

import pytest

import tofu
from mock_api import MockApi
from repository import commit, git
from small_specs import STRING, widgets
from workflows import WorkflowRunner

pytestmark = pytest.mark.targets
BRANCH = "providergen/regenerate"
KEEP_ON = "api --method PUT repos/acme/demo/actions/workflows/regenerate.yml/enable"


def test_a_new_spec_becomes_a_pull_request_that_check_judges(cli, tmp_path):
    origin, checkout = tmp_path / "origin", tmp_path / "checkout"
    runner = WorkflowRunner(tmp_path / "temp")

    def run(workflow, at="main"):
        shutil.rmtree(checkout, ignore_errors=True)
        git(tmp_path, "clone", "--depth=2", "--branch", at, origin.as_uri(), checkout)
        return runner.run(checkout, f"{workflow}.yml", workflow, skip="go -C")

    with MockApi() as api:
        served = [widgets(size=STRING)]
        api.on("GET", lambda _: (200, served[-1]))
        cli("init", api.url + "/it's$x${{y}}.json", "--repository", origin)
        commit(origin)
        assert run("check").returncode == run("regenerate").returncode == 0
        assert runner.calls() == [KEEP_ON]

        served.append(widgets())
        assert run("regenerate").returncode == 0
        assert "| **Breaking** | `widget.size`" in (runner.temp / "report.md").read_text()
        _, create, *statuses, dispatch = runner.calls()
        assert create.startswith("pr create") and dispatch.startswith("workflow run check.yml")
        address = f"repos/acme/demo/statuses/{git(origin, 'rev-parse', BRANCH)}"
        assert statuses == [
            f"api {address} --raw-field context={job} --raw-field state=pending"
            for job in ("check", "verify")
        ]
        assert run("check", BRANCH).returncode == 1
        assert "widget.size" in (runner.temp / "summary").read_text()
        runner.run(checkout, "check.yml", "status", JOB="check", RESULT="cancelled")
        assert f"{address} --raw-field context=check --raw-field state=failure" in runner.calls()[0]

        assert run("regenerate").returncode == 0
        assert runner.calls()[1].startswith("pr edit")
        changelog = git(origin, "show", f"{BRANCH}:CHANGELOG.md")
        assert changelog.count("* resource/demo_widget: `size`: It is removed.") == 1

        git(origin, "switch", BRANCH)
        git(origin, "commit", "--allow-empty", "--message=Mine")
        git(origin, "switch", "main")
        assert "::warning::" in run("regenerate").stdout
        assert git(origin, "log", "-1", "--format=%s", BRANCH) == "Mine"
    tofu.run("actionlint", cwd=origin)


def test_a_release_takes_its_notes_from_the_changelog(repository, tmp_path):
    runner, changelog = WorkflowRunner(tmp_path / "temp"), repository / "CHANGELOG.md"
    commit(repository)
    done = runner.run(repository, "release.yml", "release", skip="sdk", ref="v0.1.0")
    assert done.returncode == 1 and "no heading '## 0.1.0'" in done.stdout
    changelog.write_text("## 0.1.01\n\n* No.\n\n## 0.1.0 (May 4)\n\n* Yes.\n\n## 0.0.1\n\n* No.\n")
    done = runner.run(repository, "release.yml", "release", skip="sdk", ref="v0.1.0")
    assert done.returncode == 0 and (runner.temp / "notes.md").read_text().strip() == "* Yes."


def test_actionlint_takes_the_workflows(repository):
    commit(repository)
    assert "in 4 files" in tofu.run("actionlint", "-verbose", cwd=repository).stderr
