#!/usr/bin/env python3
"""Apply the registry example of each resource that works, as it is written, on a real server.

It takes the observations of a probe of the whole spec, such as `whole.py --keep` leaves.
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


def working(models: dict[str, dict], observations: Path) -> list[str]:
    """The resources that the probe took through their life."""
    verdicts = yaml.safe_load(observations.read_text())["verdicts"]
    found = []
    for key, model in models.items():
        if key.startswith("resources/"):
            create = "{method} {path}".format(**model["operations"]["create"])
            if verdicts.get(create, {}).get("result") in ("works", "works_except"):
                found.append(model["name"])
    return found


def measure(folder: Path, command: str, observations: Path, work: Path) -> dict:
    variables = yaml.safe_load((folder / "variables.yaml").read_text())
    with serving(folder, work) as server:
        shutil.copy(observations, work / "observations.yaml")
        targets = ("--target", "model", "--target", "terraform")
        config = {"observations": "observations.yaml"}
        models = Project(server, command, work).generate(config, *targets)
        programs, module = work / "programs", work / "out/terraform"
        binary = programs / "terraform-provider-acme"
        run("go", "build", "-buildvcs=false", "-o", binary, ".", cwd=module).check_returncode()
        results = {}
        for name in working(models, observations):
            example = module / f"examples/resources/acme_{name}/resource.tf"
            results[name] = failure(example, server, programs, variables)
    failures = {name: why for name, why in results.items() if why}
    return {"working": len(results), "apply": len(results) - len(failures), "failures": failures}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="a folder under servers/ that has a variables.yaml")
    parser.add_argument("observations", type=Path)
    parser.add_argument("--command", default="providergen", help="on PATH, or an absolute path")
    options = parser.parse_args()
    folder = Path(__file__).resolve().parent / "servers" / options.name
    with tempfile.TemporaryDirectory(prefix="examples-") as work:
        found = measure(folder, options.command, options.observations, Path(work))
    print(json.dumps(found, indent=1))


if __name__ == "__main__":
    main()
