"""Runs the scripts of a generated repository's workflows, as GitHub does."""

import os
import shlex
import sys

import yaml

import tofu
from repository import git

# Notes each call, and lists a pull request once one was created.
GH = """#!/bin/sh
echo "$*" >> "$RUNNER_TEMP/calls"
if [ "$2" = list ] && grep -q 'pr create' "$RUNNER_TEMP/calls"; then echo 7; fi
"""


class WorkflowRunner:
    def __init__(self, temp):
        self.temp, self._seen = temp, 0
        self.install("gh", GH)
        program = f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -m providergen "$@"\n'
        self.install("providergen", program)

    def install(self, name, script):
        (self.temp / "bin").mkdir(parents=True, exist_ok=True)
        (self.temp / "bin" / name).write_text(script)
        (self.temp / "bin" / name).chmod(0o755)

    def calls(self):
        """Those of `gh` since the last time."""
        file = self.temp / "calls"
        lines = file.read_text().splitlines() if file.exists() else []
        new, self._seen = lines[self._seen :], len(lines)
        return [line for line in new if not line.startswith("pr list")]

    def run(self, checkout, workflow, job, skip=None, ref="main", **variables):
        """Each script that lacks the text `skip`, until one fails. Returns the last."""
        jobs = yaml.safe_load((checkout / ".github/workflows" / workflow).read_text())["jobs"]
        env = {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "PATH": f"{self.temp / 'bin'}{os.pathsep}{os.environ['PATH']}",
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_STEP_SUMMARY": str(self.temp / "summary"),
            "GITHUB_REF_NAME": ref,
            "GITHUB_REPOSITORY": "acme/demo",
            "GITHUB_SHA": git(checkout, "rev-parse", "HEAD"),
        }
        for step in jobs[job]["steps"]:
            if "run" in step and not (skip and skip in step["run"]):
                own = env | step.get("env", {}) | variables
                done = tofu.run("bash", "-e", "-c", step["run"], cwd=checkout, env=own, check=False)
                if done.returncode:
                    break
        return done
