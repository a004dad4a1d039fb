"""The Action's scripts, the example workflow and the pre-commit hook, in a temporary repository."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

import tofu
from repository import commit, environment, git
from small_specs import STRING
from spec_pairs import widget

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
WORKFLOW = (ROOT / "docs/workflow.yml").read_text()
PROVIDERGEN = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m providergen "$@"\n'
# Keeps a pull request's comments in a file, and answers the three calls that the Action makes.
GH = f"""#!{sys.executable}
import json, os, pathlib, sys
store = pathlib.Path(os.environ["COMMENTS"])
comments = json.loads(store.read_text())
match sys.argv[1:]:
    case ["api", "--paginate", "repos/acme/provider/issues/7/comments", "--jq", query]:
        start = query.removeprefix('.[] | select(.body | startswith("').removesuffix('")) | .id')
        print(*(i for i, body in enumerate(comments) if body.startswith(start)), sep="\\n")
    case _ if os.environ["GH_TOKEN"] == "read-only":
        sys.exit("HTTP 403")
    case ["api", "--method", "POST", "repos/acme/provider/issues/7/comments", "--field", body]:
        comments.append(pathlib.Path(body.removeprefix("body=@")).read_text())
    case ["api", "--method", "PATCH", path, "--field", body]:
        number = int(path.removeprefix("repos/acme/provider/issues/comments/"))
        comments[number] = pathlib.Path(body.removeprefix("body=@")).read_text()
    case _:
        sys.exit("unknown call")
store.write_text(json.dumps(comments))
"""
PROGRAMS = {
    "providergen/bin/providergen": PROVIDERGEN,
    "providergen/bin/python": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n',
    "bin/gh": GH,
}


class Runner:
    """Runs the steps as GitHub does. The two that install are replaced by this environment."""

    def __init__(self, folder):
        self.temp, self.checkout = folder / "runner", folder / "checkout"
        self.comments, self.summary = self.temp / "comments.json", self.temp / "summary"
        for path, text in PROGRAMS.items():
            (self.temp / path).parent.mkdir(parents=True, exist_ok=True)
            (self.temp / path).write_text(text)
            (self.temp / path).chmod(0o755)
        self.comments.write_text('["Looks good."]')

    def run(self, origin, base, /, token="write", head="", **inputs):
        """In a shallow clone, as actions/checkout makes. Returns the last step that ran.

        `base` and `head` are the event's."""
        shutil.rmtree(self.checkout, ignore_errors=True)
        git(origin, "clone", "--depth=1", origin.as_uri(), self.checkout)
        self.summary.write_text("")
        values = {f"inputs.{k}": found.get("default", "") for k, found in ACTION["inputs"].items()}
        values |= {f"inputs.{k}": v for k, v in (inputs | {"token": token}).items()}
        event = "github.event.pull_request"
        values[f"{event}.base.sha || github.event.repository.default_branch"] = base
        values[f"{event}.head.sha"] = head
        values["github.event.pull_request.number"] = "7"
        for step in ACTION["runs"]["steps"]:
            if step["id"] not in ("python", "install"):
                done = self._step(step, values)
                if done.returncode:
                    break
        return done

    def _step(self, step, values):
        output = self.temp / "output"
        output.write_text("")
        env = environment() | {
            "PATH": f"{self.temp / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "COMMENTS": str(self.comments),
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(self.summary),
            "GITHUB_REPOSITORY": "acme/provider",
        }
        env |= {name: values[expression.strip("${} ")] for name, expression in step["env"].items()}
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, cwd=self.checkout, env=env, capture_output=True, text=True)
        for name, value in re.findall("(.+?)=(.*)", output.read_text()):
            values[f"steps.{step['id']}.outputs.{name}"] = value
        return done


@pytest.mark.parametrize("out", [".", "../generated"])
def test_the_output_folder_is_the_configs(cli, save, tmp_path, out):
    runner, origin = Runner(tmp_path), tmp_path / "origin"
    config = save({"spec": "spec.yaml", "out": out}, "origin/api/config.yaml")
    commits = []
    for spec in widget(), widget(size=STRING):
        save(spec, "origin/api/spec.yaml")
        cli("generate", "-c", config)
        commits.append(commit(origin))
    assert runner.run(origin, commits[0], config="api/config.yaml").returncode == 0
    assert "`widget.size`" in runner.summary.read_text()
    assert git(runner.checkout, "status", "--porcelain") == ""


def test_a_pull_request_from_start_to_finish(cli, save, tmp_path):
    runner, origin, out = Runner(tmp_path), tmp_path / "origin", "my $out"
    inputs = {"config": "my config.yaml", "out": out, "released": "1.2.3"}
    generate = "generate", "-c", "origin/my config.yaml", "-o", origin / out
    save({"spec": "spec.yaml"}, "origin/my config.yaml")
    save(widget(size=STRING), "origin/spec.yaml")
    cli(*generate)
    base = commit(origin)

    save(widget(), "origin/spec.yaml")
    commit(origin)
    done = runner.run(origin, base, **inputs)
    assert done.returncode == 1 and done.stdout.count("::error::") == 2
    summary = runner.summary.read_text()
    assert "| **Breaking** | `widget.size`" in summary and "2.0.0" in summary and "stale" in summary
    assert json.loads(runner.comments.read_text())[1].endswith(summary)

    (offer,) = (block for block in summary.split("```")[1::2] if "accept" in block)
    accept = yaml.safe_load(offer.removeprefix("yaml").replace("''", "Unused."))
    save({"spec": "spec.yaml"} | accept, "origin/my config.yaml")
    cli(*generate)
    commit(origin)
    assert runner.run(origin, base, **inputs).returncode == 0
    theirs, ours = json.loads(runner.comments.read_text())
    assert theirs == "Looks good." and "(1 accepted)" in ours and "stale" not in ours


def test_a_merge_commit_is_compared_with_its_first_parent(cli, save, tmp_path):
    runner, origin = Runner(tmp_path), tmp_path / "origin"

    def release(spec):
        cli("generate", save(spec, "origin/spec.yaml"), "-o", origin / "out")
        return commit(origin)

    opened_at = release(widget(size=STRING))
    git(origin, "checkout", "-b", "topic")
    save("Notes.", "origin/README.md")
    head = commit(origin)
    git(origin, "checkout", "main")
    release(widget())
    git(origin, "merge", "--no-ff", "--message=Merge", "topic")

    assert runner.run(origin, opened_at, head=head, spec="spec.yaml").returncode == 0
    assert "No changes." in runner.summary.read_text()
    # A base that the workflow names, and a merge that is not GitHub's, are left alone.
    for given in ({"head": head, "base": opened_at}, {"head": git(origin, "rev-parse", "HEAD")}):
        assert runner.run(origin, opened_at, spec="spec.yaml", **given).returncode == 1
        assert "widget.size" in runner.summary.read_text()


def test_a_first_pull_request_from_a_fork(save, tmp_path):
    runner, origin = Runner(tmp_path), save(widget(), "origin/spec.yaml").parent
    commit(origin)
    inputs = {"spec": "spec.yaml", "fail-on-stale": "false"}
    assert runner.run(origin, "main", token="read-only", **inputs).returncode == 0
    assert "nothing to compare with" in runner.summary.read_text()
    assert json.loads(runner.comments.read_text()) == ["Looks good."]


def test_an_unusable_spec_fails_the_job(save, tmp_path):
    runner, origin = Runner(tmp_path), save("not a spec", "origin/spec.yaml").parent
    done = runner.run(origin, commit(origin), spec="spec.yaml")
    assert done.returncode == 2 and "not an API spec" in done.stderr


def test_the_hook_refuses_stale_output(cli, save):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    program, *arguments = shlex.split(hook["entry"])
    assert (program, hook["pass_filenames"]) == ("providergen", False)
    config = "-c", save({"spec": save(widget()).name}, "config.yaml")
    assert cli(*arguments, *config).exit_code == 1
    cli("generate", *config)
    assert cli(*arguments, *config).exit_code == 0


@pytest.mark.targets
def test_actionlint_takes_the_workflow_and_the_action(save, tmp_path):
    # actionlint checks the inputs and the metadata of an action only if it is a local one.
    local, count = re.subn(r"OWNER/providergen@\S+", "./", WORKFLOW)
    assert count == 1
    save(WORKFLOW, ".github/workflows/as-documented.yml")
    save(local, ".github/workflows/local.yml")
    shutil.copy(ROOT / "action.yml", tmp_path)
    commit(tmp_path)
    tofu.run("actionlint", cwd=tmp_path)


@pytest.mark.targets
def test_shellcheck_takes_the_scripts(save, tmp_path):
    steps = [step for step in ACTION["runs"]["steps"] if "run" in step]
    assert not any("${{" in step["run"] for step in steps)
    scripts = [save(step["run"], f"{step['id']}.sh") for step in steps]
    tofu.run("shellcheck", "--shell=bash", *scripts, cwd=tmp_path)
