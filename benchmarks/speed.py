"""Whole processes side by side: median time and peak memory, against the project's targets.

The argument is the number of rounds. Compiling and loading the providers needs Go and OpenTofu.
"""

import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from providergen.document import read

SHARED = Path(os.environ.get("PROVIDERGEN_SHARED", Path(__file__).parents[2] / "shared")).resolve()
FABRIC = SHARED / "corpus/equinix-fabric-4.13/spec.yaml"
NEXT_FABRIC = SHARED / "cases/fabric/spec-4.14.yaml"
GITHUB = SHARED / "corpus/github/spec.json"
MAKE_SUBTYPES = Path(__file__).with_name("make_subtypes.py")
SCRIPTS = Path(sysconfig.get_path("scripts"))
FLOOR = "import sys, networkx, jinja2, providergen.document as d; d.read(sys.argv[1])"
CONFIGURATION = """
terraform {
  required_providers {
    timed = { source = "example.com/timed/timed" }
  }
}
provider "timed" {}
"""
PROVIDERS = {"Fabric": FABRIC, "GitHub": GITHUB}

Command = list[str | Path]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def _run(command: Command, folder: Path, variables: dict[str, str]) -> Cost:
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        process = subprocess.Popen(
            command, cwd=folder, env=os.environ | variables, stdout=output, stderr=output
        )
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        printed = output.read().decode(errors="replace")
    # Status 1 is how lint and diff report findings.
    allowed = (0, 1) if command[1] in ("lint", "diff") else (0,)
    if process.returncode not in allowed or "Traceback" in printed:
        raise SystemExit(f"{command} exited with status {process.returncode}\n{printed[-2000:]}")
    return Cost(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def _run_python(command: Command, scratch: Path) -> Cost:
    """In an empty folder. Python's bytecode is kept, as it is for any installed package."""
    variables = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    with tempfile.TemporaryDirectory() as folder:
        return _run(command, Path(folder), variables)


def _compile_and_load(label: str, scratch: Path) -> dict[str, Cost]:
    """Go's cache goes by folder, so a copy compiles all of the provider but no dependency."""
    with tempfile.TemporaryDirectory() as folder:
        module = shutil.copytree(scratch / label / "terraform", Path(folder, "module"))
        (work := Path(folder, "work")).mkdir()
        build: Command = ["go", "build", "-o", Path(folder, "terraform-provider-timed"), "."]
        compiled = _run(build, module, {"GOWORK": "off", "GOFLAGS": "-buildvcs=false"})
        (work / "main.tf").write_text(CONFIGURATION)
        overrides = f'dev_overrides {{\n"example.com/timed/timed" = {json.dumps(folder)}\n}}'
        (work / "tofurc").write_text(f"provider_installation {{\n{overrides}\n}}\n")
        loaded = _run(["tofu", "validate"], work, {"TF_CLI_CONFIG_FILE": str(work / "tofurc")})
    return {f"{label}: `go build`": compiled, f"{label}: `tofu validate`": loaded}


def _tenfold(path: Path) -> Path:
    """Ten copies of Fabric's paths and components that share nothing."""
    spec = read(FABRIC).data
    whole: dict[str, Any] = spec | {
        "paths": {},
        "components": {kind: {} for kind in spec["components"]},
    }
    for word in ("ash", "birch", "cedar", "elm", "fir", "larch", "maple", "oak", "pine", "yew"):
        text = re.sub(r"(#/components/\w+/)", rf"\g<1>{word}", json.dumps(spec))
        copy = json.loads(text.replace('"operationId": "', f'"operationId": "{word}'))
        whole["paths"] |= {f"/{word}{key}": item for key, item in copy["paths"].items()}
        for kind, named in copy["components"].items():
            prefix = "" if kind == "securitySchemes" else word
            whole["components"][kind] |= {prefix + name: value for name, value in named.items()}
    plain = json.loads(json.dumps(whole))
    path.write_text(yaml.dump(plain, Dumper=yaml.CSafeDumper, sort_keys=False), encoding="utf-8")
    return path


def _subtypes(scratch: Path, count: int) -> Path:
    """A spec with one base schema and this many discriminated subtypes."""
    with (path := scratch / f"subtypes-{count}.json").open("wb") as file:
        subprocess.run([sys.executable, MAKE_SUBTYPES, str(count)], stdout=file, check=True)
    return path


def _commands(scratch: Path) -> dict[str, Command]:
    # Apart, because a child's peak memory starts from that of the process that forks it.
    with ProcessPoolExecutor(1) as pool:
        tenfold = pool.submit(_tenfold, scratch / "tenfold.yaml").result()
    ours = SCRIPTS / "providergen"
    peer: Command = [SCRIPTS / "datamodel-codegen", "--input-file-type", "openapi"]
    peer += ["--output", "models.py", "--input"]
    return {
        "`--help`": [ours, "--help"],
        "Fabric: floor": [sys.executable, "-c", FLOOR, FABRIC],
        "Fabric: `generate`": [ours, "generate", FABRIC],
        "Fabric: datamodel-codegen": [*peer, FABRIC],
        "Fabric: `lint`": [ours, "lint", FABRIC],
        "Fabric: `diff`": [ours, "diff", FABRIC, NEXT_FABRIC],
        "Ten times Fabric: `generate`": [ours, "generate", tenfold],
        "GitHub: `generate`": [ours, "generate", GITHUB],
        "GitHub: datamodel-codegen": [*peer, GITHUB],
        "2,000 subtypes: `generate`": [ours, "generate", _subtypes(scratch, 2_000)],
        "20,000 subtypes: `generate`": [ours, "generate", _subtypes(scratch, 20_000)],
    }


def measure(rounds: int) -> dict[str, Cost]:
    """The commands take turns, so that a slow spell of the machine falls on them all."""
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        commands = _commands(scratch)
        for label, spec in PROVIDERS.items():
            generate: Command = [SCRIPTS / "providergen", "generate", spec, "--name", "timed"]
            _run_python([*generate, "--out", scratch / label], scratch)
        # Unmeasured runs leave Python's bytecode and Go's dependencies compiled.
        _compile_and_load("Fabric", scratch)
        for name, command in commands.items():
            if name.startswith("Fabric"):
                _run_python(command, scratch)
        runs = []
        for number in range(1, rounds + 1):
            print(f"Round {number} of {rounds}", file=sys.stderr)
            runs.append({name: _run_python(each, scratch) for name, each in commands.items()})
            for label in PROVIDERS:
                runs[-1] |= _compile_and_load(label, scratch)
    return {
        name: Cost(*map(statistics.median, zip(*(run[name] for run in runs), strict=True)))
        for name in runs[0]
    }


def report(costs: dict[str, Cost]) -> bool:
    print("| Work | Seconds | CPU seconds | Peak MB |\n| --- | --: | --: | --: |")
    for name, cost in costs.items():
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:.0f} |")
    help_, floor, fabric, fabric_peer, lint, diff, tenfold, *others = costs.values()
    github, github_peer, few, many = others[:4]
    targets = [
        ("`--help`, seconds", help_.seconds, 0.15),
        ("Fabric, times the floor", fabric.seconds / floor.seconds, 2.5),
        ("Fabric, share of datamodel-codegen's time", fabric.seconds / fabric_peer.seconds, 0.5),
        ("GitHub, share of datamodel-codegen's time", github.seconds / github_peer.seconds, 0.12),
        ("GitHub, MB", github.megabytes, 300),
        ("Ten times Fabric, times Fabric's time", tenfold.seconds / fabric.seconds, 12),
        ("Ten times Fabric, times Fabric's memory", tenfold.megabytes / fabric.megabytes, 12),
        ("20,000 subtypes, times the time of 2,000", many.seconds / few.seconds, 12),
        ("`lint`, times `generate`", lint.seconds / fabric.seconds, 2),
        ("`diff`, times `generate`", diff.seconds / fabric.seconds, 2),
    ]
    print("\n| Target | At most | Measured | Met |\n| --- | --: | --: | --- |")
    for name, found, most in targets:
        print(f"| {name} | {most} | {found:.3g} | {'yes' if found <= most else 'no'} |")
    return all(found <= most for _, found, most in targets)


if __name__ == "__main__":
    sys.exit(0 if report(measure(rounds=int(sys.argv[1]) if sys.argv[1:] else 3)) else 1)
