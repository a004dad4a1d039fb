"""init --repository: its files, its workflows' scripts, and a release of it."""

import hashlib
import json
import os
import shlex
import shutil
import sys
from pathlib import Path

import pytest
import yaml

import tofu
from mock_api import MockApi
from small_specs import STRING, crud, obj, openapi, widgets

GIT = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
# Notes each call, and lists a pull request once one was created.
GH = """#!/bin/sh
echo "$1 $2" >> "$RUNNER_TEMP/calls"
if [ "$2" = list ] && grep -q create "$RUNNER_TEMP/calls"; then echo 7; fi
"""


def git(folder, *arguments):
    author = "-c", "user.name=test", "-c", "user.email=test@example.com"
    return tofu.run("git", *author, *arguments, cwd=folder, env=GIT).stdout


def commit(folder):
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--message=All")


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def repository(cli, save, tmp_path):
    done = cli("init", save(widgets(size=STRING)), "--repository", "repo", "--namespace", "Acme")
    assert done.exit_code == 0, done.output
    return tmp_path / "repo"


def is_up_to_date(cli, folder):
    return cli("generate", "-c", folder / "providergen.yaml", "--check").exit_code == 0


def test_it_stands_alone_with_docs_where_the_registries_look(cli, repository, tmp_path):
    (tmp_path / "spec.yaml").unlink()
    moved = repository.rename(tmp_path / "moved")
    assert is_up_to_date(cli, moved)
    assert 'source = "registry.terraform.io/acme/demo"' in (moved / "docs/index.md").read_text()
    assert (moved / "examples/resources/demo_widget/resource.tf").is_file()
    assert not (moved / "terraform/docs").exists()
    module = (moved / "terraform/go.mod").read_text().splitlines()[0]
    assert module == "module github.com/Acme/terraform-provider-demo/terraform"


def test_verify_takes_its_folder_from_the_config(cli, repository):
    done = cli("verify", "-c", repository / "providergen.yaml", "--resource", "wodget")
    assert done.exit_code == 2 and 'Did you mean "widget"?' in done.stderr


def test_the_users_files_are_written_once(cli, repository):
    for name in ("README.md", ".goreleaser.yml", "providergen.yaml", "docs/guide.md"):
        with (repository / name).open("a") as file:
            file.write("# Mine.\n")
    before = contents(repository)
    (repository / ".gitignore").unlink()
    done = cli("init", "spec.yaml", "--repository", "repo")
    assert done.exit_code == 0 and "Kept your README.md." in done.stdout
    cli("generate", "-c", "repo/providergen.yaml")
    assert contents(repository) == before


def test_a_spec_of_several_files_is_copied_whole_with_its_overlay(cli, save, tmp_path):
    spec = openapi(crud("/widgets", {"$ref": "../common/a widget.yaml"}))
    spec["components"]["schemas"]["Unused"] = {"$ref": "unused.yaml"}
    save(spec, "api/v1/entry.yaml")
    save(obj("a"), "api/v1/unused.yaml")
    save(obj("id", "name"), "api/common/a widget.yaml")
    action = {"target": "$.info", "update": {"title": "Other"}}
    overlay = save({"overlay": "1.0.0", "actions": [action]}, "fix.yaml")
    cli("init", "api/v1/entry.yaml", "--overlay", overlay, "--repository", "repo")
    assert contents(tmp_path / "repo/spec") == contents(tmp_path / "api")
    shutil.rmtree(tmp_path / "api")
    overlay.unlink()
    assert is_up_to_date(cli, tmp_path / "repo")
    assert "other_widget" in (tmp_path / "repo/docs/resources/widget.md").read_text()


def test_a_spec_in_the_repository_stays_where_it_is(cli, save, tmp_path):
    cli("init", save(widgets(), "api/openapi.yaml"), "--repository", ".")
    assert (tmp_path / "providergen.yaml").read_text().startswith("spec: api/openapi.yaml\n")
    assert is_up_to_date(cli, tmp_path) and not (tmp_path / "spec").exists()


def test_credentials_in_a_url_stay_out(cli, tmp_path):
    with MockApi() as api:
        api.on("GET", (200, widgets()))
        assert cli("init", f"{api.url}/api.json?key=hunter2", "--repository", "repo").exit_code == 0
    assert not any(b"hunter2" in content for content in contents(tmp_path / "repo").values())


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        (openapi({}), (), "nothing to generate"),
        (widgets(), ("--namespace", "a/b"), "a GitHub account"),
        (widgets(), ("-o", "config.yaml"), "takes no -o"),
    ],
)
def test_a_refusal_leaves_nothing(cli, save, tmp_path, spec, options, message):
    done = cli("init", save(spec), "--repository", "repo", *options)
    assert done.exit_code == 2 and message in done.stderr
    assert not (tmp_path / "repo").exists()


def test_another_spec_does_not_replace_the_first(cli, save, repository):
    before = contents(repository)
    done = cli("init", save(widgets(colour=STRING)), "--repository", "repo")
    assert done.exit_code == 2 and contents(repository) == before


def run_scripts(checkout, workflow, temp):
    """The steps that run providergen, curl or gh, as GitHub runs them. Returns the last."""
    (job,) = yaml.safe_load((checkout / ".github/workflows" / workflow).read_text())[
        "jobs"
    ].values()
    env = GIT | {
        "PATH": f"{temp}{os.pathsep}{os.environ['PATH']}",
        "RUNNER_TEMP": str(temp),
        "GITHUB_STEP_SUMMARY": str(temp / "summary"),
        "GITHUB_REF_NAME": "main",
    }
    for step in (s for s in job["steps"] if not s.get("run", "go ").startswith("go ")):
        own = env | step.get("env", {})
        done = tofu.run("bash", "-e", "-c", step["run"], cwd=checkout, env=own, check=False)
        if done.returncode:
            break
    return done


@pytest.mark.targets
def test_a_new_spec_becomes_a_pull_request_that_check_judges(cli, save, tmp_path):
    origin, temp, branch = tmp_path / "origin", tmp_path / "temp", "providergen/regenerate"
    save(GH, "temp/gh").chmod(0o755)
    program = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m providergen "$@"\n'
    save(program, "temp/providergen").chmod(0o755)

    def run(workflow, at="main"):
        shutil.rmtree(checkout := tmp_path / "checkout", ignore_errors=True)
        git(tmp_path, "clone", "--depth=2", "--branch", at, origin.as_uri(), checkout)
        return run_scripts(checkout, workflow, temp)

    with MockApi() as api:
        served = [widgets(size=STRING)]
        api.on("GET", lambda _: (200, served[-1]))
        cli("init", api.url + "/it's$x${{y}}.json", "--repository", origin)
        commit(origin)
        assert run("check.yml").returncode == run("regenerate.yml").returncode == 0
        assert not (temp / "calls").exists()

        served.append(widgets())
        assert run("regenerate.yml").returncode == 0
        assert "| **Breaking** | `widget.size`" in (temp / "report.md").read_text()
        assert run("check.yml", branch).returncode == 1
        assert "widget.size" in (temp / "summary").read_text()

        assert run("regenerate.yml").returncode == 0
        calls = [call for call in (temp / "calls").read_text().splitlines() if "list" not in call]
        assert calls == ["pr create", "workflow run", "pr edit", "workflow run"]

        git(origin, "switch", branch)
        git(origin, "commit", "--allow-empty", "--message=Mine")
        git(origin, "switch", "main")
        assert "::warning::" in run("regenerate.yml").stdout
        assert git(origin, "log", "-1", "--format=%s", branch) == "Mine\n"
    tofu.run("actionlint", cwd=origin)


@pytest.mark.targets
def test_actionlint_takes_the_workflows(repository):
    commit(repository)
    assert "in 3 files" in tofu.run("actionlint", "-verbose", cwd=repository).stderr


@pytest.mark.targets
@pytest.mark.release
def test_a_snapshot_installs_from_a_mirror_and_its_example_applies(repository, save, tmp_path):
    commit(repository)
    git(repository, "remote", "add", "origin", "https://example.com/acme/terraform-provider-demo")
    tofu.run("goreleaser", "check", cwd=repository)
    tofu.run("goreleaser", "release", "--snapshot", "--skip=sign", cwd=repository, env=GIT)
    assert git(repository, "status", "--porcelain") == ""

    prefix = "terraform-provider-demo_0.0.1"
    archives = sorted((repository / "dist").glob("*.zip"))
    assert len(archives) == 6 and repository / f"dist/{prefix}_windows_arm64.zip" in archives
    published = {file.name: file for file in archives}
    published[f"{prefix}_manifest.json"] = repository / "terraform-registry-manifest.json"
    sums = (repository / f"dist/{prefix}_SHA256SUMS").read_text().splitlines()
    assert sorted(sums) == sorted(
        f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {name}"
        for name, file in published.items()
    )

    (packed := tmp_path / "mirror/registry.terraform.io/acme/demo").mkdir(parents=True)
    for archive in archives:
        shutil.copy(archive, packed)
    mirror = f"filesystem_mirror {{\npath = {json.dumps(str(tmp_path / 'mirror'))}\n}}"
    save(f"provider_installation {{\n{mirror}\n}}\n", "tofurc")
    provider = tofu.Provider("demo", "registry.terraform.io/acme/demo", tmp_path)
    (folder := Path(tmp_path, "use")).mkdir()
    shutil.copy(repository / "examples/provider/provider.tf", folder)
    with MockApi() as api:
        space = tofu.Workspace(provider, folder, {"TF_VAR_demo_endpoint": api.url})
        space.tofu("init")
        space.settle((repository / "examples/resources/demo_widget/resource.tf").read_text())
        assert api.only["name"] == "example"
        assert "/0.0.1" in api.requests[0].headers["User-Agent"]
