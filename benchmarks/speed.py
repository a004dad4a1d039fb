"""Whole processes side by side: time and peak memory, against the project's targets.

`generate` is compared with an earlier commit, which runs on the same Python and libraries.
Compiling and loading the providers needs Go and OpenTofu.
"""

import argparse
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
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import yaml
from generate_cases import FIVE, common_config, install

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
MOST_OF_EARLIER_TIME = 0.8

T = TypeVar("T")
Command = list[str | Path]
GENERATE: Command = [sys.executable, "-m", "providergen", "generate", "--name", "timed"]
PEER: Command = [SCRIPTS / "datamodel-codegen", "--input-file-type", "openapi"]
PEER += ["--output", "models.py", "--input"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class Work(NamedTuple):
    command: Command
    packages: Path | None = None
    """Where providergen is imported from, if not from where it is installed."""


class Target(NamedTuple):
    name: str
    found: float
    most: float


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


def _run_python(work: Work, scratch: Path) -> Cost:
    """In an empty folder. Python's bytecode is kept, as it is for any installed package."""
    variables = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "bytecode")}
    if work.packages:
        variables["PYTHONPATH"] = str(work.packages)
    with tempfile.TemporaryDirectory() as folder:
        return _run(work.command, Path(folder), variables)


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


def _write_configs(label: str, outputs: list[Path], scratch: Path) -> dict[str, Command]:
    """The options of each case."""
    models = [json.loads((out / "model.json").read_bytes()) for out in outputs]
    whole, five = scratch / f"{label}-whole.json", scratch / f"{label}-five.json"
    whole.write_text(common_config(models))
    five.write_text(common_config(models, FIVE[label]))
    return {"five resources": ["-c", five], "all listed": ["-c", whole], "no config": []}


def _apart(function: Callable[..., T], *arguments: object) -> T:
    """In another process, because a child's peak memory starts from that of its parent."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def _compared(commit: str, scratch: Path) -> dict[str, Work]:
    """Each case, now and at the commit. This also leaves the bytecode of both compiled."""
    now, then = install(None, scratch / "now"), install(commit, scratch / "then")
    works = {}
    for label, spec in PROVIDERS.items():
        outputs = [scratch / label, scratch / f"{label}-then"]
        for packages, out in zip((now, then), outputs, strict=True):
            _run_python(Work([*GENERATE, spec, "--out", out], packages), scratch)
        works[f"{label}: floor"] = Work([sys.executable, "-c", FLOOR, spec], now)
        for case, options in _apart(_write_configs, label, outputs, scratch).items():
            works[f"{label}, {case}: now"] = Work([*GENERATE, spec, *options], now)
            works[f"{label}, {case}: then"] = Work([*GENERATE, spec, *options], then)
    return works


def _others(scratch: Path) -> dict[str, Work]:
    ours = SCRIPTS / "providergen"
    tenfold = _apart(_tenfold, scratch / "tenfold.yaml")
    commands: dict[str, Command] = {
        "`--help`": [ours, "--help"],
        "Fabric: `lint`": [ours, "lint", FABRIC],
        "Fabric: `diff`": [ours, "diff", FABRIC, NEXT_FABRIC],
        "Fabric: datamodel-codegen": [*PEER, FABRIC],
        "Ten times Fabric: `generate`": [ours, "generate", tenfold],
        "2,000 subtypes: `generate`": [ours, "generate", _subtypes(scratch, 2_000)],
        "20,000 subtypes: `generate`": [ours, "generate", _subtypes(scratch, 20_000)],
    }
    # Unmeasured runs leave Python's bytecode and Go's dependencies compiled.
    _compile_and_load("Fabric", scratch)
    for name, command in commands.items():
        if name.startswith("Fabric"):
            _run_python(Work(command), scratch)
    return {name: Work(command) for name, command in commands.items()}


def _medians(rounds: int, take_turns: Callable[[], dict[str, Cost]]) -> dict[str, Cost]:
    """The commands take turns, so that a slow spell of the machine falls on them all."""
    runs = []
    for number in range(1, rounds + 1):
        print(f"Round {number} of {rounds}", file=sys.stderr)
        runs.append(take_turns())
    return {
        name: Cost(*map(statistics.median, zip(*(run[name] for run in runs), strict=True)))
        for name in runs[0]
    }


def measure(commit: str, rounds: int, only_generate: bool) -> dict[str, Cost]:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        works = _compared(commit, scratch) | ({} if only_generate else _others(scratch))

        def take_turns() -> dict[str, Cost]:
            return {name: _run_python(work, scratch) for name, work in works.items()}

        costs = _medians(rounds, take_turns)
        if not only_generate:
            # These take minutes, so they run once.
            costs["GitHub: datamodel-codegen"] = _run_python(Work([*PEER, GITHUB]), scratch)
            for label in PROVIDERS:
                costs |= _compile_and_load(label, scratch)
    return costs


def report_comparison(costs: dict[str, Cost], commit: str) -> bool:
    print(f"| `generate` | Seconds | CPU seconds | At {commit} | Share | Times the floor ", end="")
    print(f"| Peak MB | At {commit} | Met |\n| --- |{' --: |' * 7} --- |")
    verdicts = []
    for case in (name.removesuffix(": now") for name in costs if name.endswith(": now")):
        now, then = costs[f"{case}: now"], costs[f"{case}: then"]
        floor = costs[f"{case.partition(',')[0]}: floor"]
        share = now.cpu_seconds / then.cpu_seconds
        verdicts.append(share <= MOST_OF_EARLIER_TIME and now.megabytes <= then.megabytes)
        times = (now.seconds, now.cpu_seconds, then.cpu_seconds, share)
        cells = [case, *(f"{time:.2f}" for time in times)]
        cells += [f"{now.cpu_seconds / floor.cpu_seconds:.1f}"]
        cells += [f"{now.megabytes:.0f}", f"{then.megabytes:.0f}", "yes" if verdicts[-1] else "no"]
        print(f"| {' | '.join(cells)} |")
    return all(verdicts)


def report_others(costs: dict[str, Cost]) -> None:
    print("\n| Other work | Seconds | CPU seconds | Peak MB |\n| --- | --: | --: | --: |")
    for name, cost in costs.items():
        if name.endswith((": now", ": then")):
            continue
        print(f"| {name} | {cost.seconds:.2f} | {cost.cpu_seconds:.2f} | {cost.megabytes:.0f} |")


def report_targets(costs: dict[str, Cost]) -> bool:
    fabric, github = "Fabric, no config: now", "GitHub, no config: now"
    tenfold = "Ten times Fabric: `generate`"

    def ratio(name: str, other: str) -> float:
        return costs[name].cpu_seconds / costs[other].cpu_seconds

    targets = [
        Target("`--help`, CPU seconds", costs["`--help`"].cpu_seconds, 0.15),
        Target("Fabric, times the floor", ratio(fabric, "Fabric: floor"), 2.5),
        Target(
            "Fabric, share of datamodel-codegen's time",
            ratio(fabric, "Fabric: datamodel-codegen"),
            0.5,
        ),
        Target(
            "GitHub, share of datamodel-codegen's time",
            ratio(github, "GitHub: datamodel-codegen"),
            0.12,
        ),
        Target("GitHub, MB", costs[github].megabytes, 300),
        Target("Ten times Fabric, times Fabric's time", ratio(tenfold, fabric), 12),
        Target(
            "Ten times Fabric, times Fabric's memory",
            costs[tenfold].megabytes / costs[fabric].megabytes,
            12,
        ),
        Target(
            "20,000 subtypes, times the time of 2,000",
            ratio("20,000 subtypes: `generate`", "2,000 subtypes: `generate`"),
            12,
        ),
        Target("`lint`, times `generate`", ratio("Fabric: `lint`", fabric), 2),
        Target("`diff`, times `generate`", ratio("Fabric: `diff`", fabric), 2),
    ]
    print("\n| Target | At most | Measured | Met |\n| --- | --: | --: | --- |")
    for name, found, most in targets:
        print(f"| {name} | {most} | {found:.3g} | {'yes' if found <= most else 'no'} |")
    return all(target.found <= target.most for target in targets)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", help="the earlier commit")
    parser.add_argument("--rounds", type=int, default=3, choices=range(1, 100), metavar="N")
    parser.add_argument("--only-generate", action="store_true", help="only compare `generate`")
    options = parser.parse_args()
    costs = measure(options.commit, options.rounds, options.only_generate)
    is_met = report_comparison(costs, options.commit)
    report_others(costs)
    if not options.only_generate:
        is_met &= report_targets(costs)
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())
