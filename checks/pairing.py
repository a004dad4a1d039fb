#!/usr/bin/env python3
"""Score discovery against vendors' own statements of which operations make up each resource.

These vendors annotate their specs for Speakeasy's generator. The script takes the labels from
`x-speakeasy-entity-operation`, removes every such annotation, and runs `generate` with no config.
With --annotated it leaves them in. It needs PyYAML. checks/README.md defines the figures.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import yaml

SHARED = Path(os.environ.get("PROVIDERGEN_SHARED", Path(__file__).parents[2] / "shared")).resolve()
STEPS = {"create": "create", "read": "read", "get": "read", "update": "update", "delete": "delete"}


def fold(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def statements(annotation: Any) -> list[str]:
    if isinstance(annotation, dict):
        annotation = annotation.get("terraform-resource")
    if isinstance(annotation, list):
        return [text for member in annotation for text in statements(member)]
    return [annotation] if isinstance(annotation, str) else []


def labels(spec: dict) -> dict[str, dict[str, set[str]]]:
    """By create operation: the vendor's names for it, and the operations of each other step."""
    entities: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for path, item in spec["paths"].items():
        for method, operation in (item or {}).items():
            stated = (
                operation.get("x-speakeasy-entity-operation")
                if isinstance(operation, dict)
                else None
            )
            for text in statements(stated):
                name, steps, *order = text.split("#")
                for step in filter(STEPS.get, steps.split(",")):
                    if step != "create" or order in ([], ["1"]):
                        entities[name][STEPS[step]].add(
                            f"{method.upper()} {path.partition('#')[0]}"
                        )
    by_create: dict[str, dict[str, set[str]]] = defaultdict(lambda: defaultdict(set))
    for name, steps in entities.items():
        for create in steps.get("create", ()):
            by_create[create]["names"].add(fold(name))
            for step in ("read", "update", "delete"):
                by_create[create][step] |= steps.get(step, set())
    return by_create


def stripped(data: Any) -> Any:
    if isinstance(data, dict):
        return {k: stripped(v) for k, v in data.items() if not str(k).startswith("x-speakeasy")}
    return [stripped(member) for member in data] if isinstance(data, list) else data


def as_published(spec: dict) -> dict:
    """Without annotations, and without the copies of a path that `#Variant` sets apart."""
    paths: dict[str, dict] = {}
    for path, item in sorted(spec["paths"].items(), key=lambda entry: "#" in entry[0]):
        base = path.partition("#")[0]
        paths[base] = (item or {}) | paths.get(base, {})
    return stripped(spec | {"paths": paths})


def discovered(command: str, spec: dict) -> list[dict]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "spec.json").write_text(json.dumps(spec, default=str))
        words = [
            command,
            "generate",
            "spec.json",
            "-o",
            "out",
            "--name",
            "acme",
            "--target",
            "model",
        ]
        run = subprocess.run(words, cwd=folder, capture_output=True, text=True)
        if run.returncode:
            raise SystemExit(f"providergen exited {run.returncode}: {run.stderr.strip()[-500:]}")
        return json.loads(Path(folder, "out", "model.json").read_text())["resources"]


def line(resource: dict, step: str) -> str | None:
    operation = resource["operations"].get(step)
    return f"{operation['method']} {operation['path'].partition('#')[0]}" if operation else None


def score(command: str, file: Path, annotated: bool) -> tuple[Counter, list[str]]:
    spec = yaml.load(file.read_bytes(), yaml.CSafeLoader)
    resources = discovered(command, spec if annotated else as_published(spec))
    counts, errors = Counter(), []
    for create, truth in labels(spec).items():
        counts["resources"] += 1
        # A vendor that creates by POST and we by PUT, or the reverse, still has the same resource.
        same = [r for r in resources if line(r, "create") == create]
        same = same or [r for r in resources if line(r, "delete") in truth["delete"]]
        if not same:
            errors.append(f"missed: {create}")
            continue
        found = next((r for r in same if fold(r["name"]) in truth["names"]), same[0])
        wrong = [
            step
            for step in ("read", "update", "delete")
            if truth[step] and line(found, step) not in truth[step]
        ]
        # PUT and PATCH on one path are equally right.
        ours = line(found, "update")
        paths = {theirs.split()[1] for theirs in truth["update"]}
        if "update" in wrong and ours and ours.split()[1] in paths:
            wrong.remove("update")
        errors += [
            f"{step} of {create}: {line(found, step)}, not {sorted(truth[step])[0]}"
            for step in wrong
        ]
        counts.update(
            found=1, whole=int(not wrong), named=int(fold(found["name"]) in truth["names"])
        )
        counts.update(wrong_delete=int("delete" in wrong and line(found, "delete") is not None))
    counts.update(
        generated=len(resources), unreadable=sum(line(r, "read") is None for r in resources)
    )
    return counts, errors


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vendors", nargs="*", help="file names, less .yaml; all by default")
    parser.add_argument("--corpus", type=Path, default=SHARED / "annotated")
    parser.add_argument("--command", default="providergen", help="on PATH, or an absolute path")
    parser.add_argument(
        "--annotated", action="store_true", help="leave the annotations in the spec"
    )
    parser.add_argument("--errors", action="store_true", help="list every disagreement")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    options = parser.parse_args()
    if not options.corpus.is_dir():
        parser.error(f"{options.corpus} does not exist. Set PROVIDERGEN_SHARED.")
    keys = ("resources", "found", "whole", "named", "wrong_delete", "generated", "unreadable")
    rows, total = {}, Counter()
    for file in sorted(options.corpus.glob("*.yaml")):
        if not options.vendors or file.stem in options.vendors:
            counts, errors = score(options.command, file, options.annotated)
            rows[file.stem] = {key: counts[key] for key in keys}
            total.update(counts)
            if options.errors:
                print(*(f"{file.stem}: {error}" for error in errors), sep="\n")
    rows["all"] = {key: total[key] for key in keys}
    if options.json:
        print(json.dumps(rows))
        return
    print(f"{'':14}", *keys, sep="  ")
    for vendor, row in rows.items():
        print(f"{vendor:14}", *(f"{value:>{len(key)}}" for key, value in row.items()), sep="  ")


if __name__ == "__main__":
    main()
