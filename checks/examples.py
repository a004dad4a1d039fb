#!/usr/bin/env python3
"""Apply the registry example of each verified resource, as it is written, on a real server.

It follows whole.py: give it the folder that `--keep` left, and the JSON that was printed.
"""

import argparse
import json
import re
import shutil
import tempfile
from pathlib import Path

import yaml
from lifecycle import Project, Server, brief, run, serving

ADDRESS = "example.com/acme/acme"


def failure(example: Path, server: Server, programs: Path, variables: dict[str, str]) -> str:
    """Empty if it applies, plans no more changes, and can be destroyed."""
    folder = Path(tempfile.mkdtemp(dir=programs.parent))
    shutil.copy(example, folder)
    required = {"terraform": {"required_providers": {"acme": {"source": ADDRESS}}}}
    (folder / "versions.tf.json").write_text(json.dumps(required))
    overrides = f'dev_overrides {{\n"{ADDRESS}" = "{programs}"\n}}'
    (folder / "rc").write_text(f"provider_installation {{\n{overrides}\n}}\n")
    environment = server.environment() | {"TF_CLI_CONFIG_FILE": "rc"}
    for name in re.findall(r'^variable "(\w+)"', example.read_text(), re.MULTILINE):
        endings = [ending for ending in variables if name.endswith(ending)]
        if not endings:
            return f"no value is given for the variable {name}"
        environment[f"TF_VAR_{name}"] = variables[max(endings, key=len)]
    (folder / "example.txt").write_text("An upload.\n")

    def step(*words: str) -> str:
        done = run("tofu", *words, "-no-color", cwd=folder, env=environment)
        return f"{words[0]}: {brief(done.stderr) or 'it is not empty'}" if done.returncode else ""

    failed = step("apply", "-auto-approve") or step("plan", "-detailed-exitcode")
    left = step("destroy", "-auto-approve")
    return failed or left


def measure(folder: Path, command: str, kept: Path, not_verified: list[str], work: Path) -> dict:
    variables = yaml.safe_load((folder / "variables.yaml").read_text())
    with serving(folder, work) as server:
        shutil.copy(kept / "observations.yaml", work)
        targets = ("--target", "model", "--target", "terraform")
        config = {"observations": "observations.yaml"}
        models = Project(server, command, work).generate(config, *targets)
        names = [model["name"] for key, model in models.items() if key.startswith("resources/")]
        programs, module = work / "programs", work / "out/terraform"
        binary = programs / "terraform-provider-acme"
        run("go", "build", "-buildvcs=false", "-o", binary, ".", cwd=module).check_returncode()
        results = {}
        for name in names:
            if name not in not_verified:
                example = module / f"examples/resources/acme_{name}/resource.tf"
                results[name] = failure(example, server, programs, variables)
    failures = {name: why for name, why in results.items() if why}
    return {"verified": len(results), "apply": len(results) - len(failures), "failures": failures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a folder under servers/ that has a variables.yaml")
    parser.add_argument("kept", type=Path)
    parser.add_argument("report", type=Path)
    parser.add_argument("--command", default="providergen", help="on PATH, or an absolute path")
    options = parser.parse_args()
    folder = Path(__file__).resolve().parent / "servers" / options.name
    not_verified = json.loads(options.report.read_text())["not_verified"]
    with tempfile.TemporaryDirectory(prefix="examples-") as work:
        found = measure(folder, options.command, options.kept, not_verified, Path(work))
    print(json.dumps(found, indent=1))


if __name__ == "__main__":
    main()
