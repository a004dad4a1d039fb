#!/usr/bin/env python3
"""Score providergen's flags against those of the vendors' own hand-written providers.

For each vendor it runs `providergen generate --target model` twice: with a config that names only
each resource's create operation (flags), and with no config (discovery). checks/README.md defines
the figures.
"""

import argparse
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

SHARED = Path(os.environ.get("PROVIDERGEN_SHARED", Path(__file__).parents[2] / "shared")).resolve()


def fold(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def generate(command: list[str], spec: Path, config: dict | None) -> dict[str, dict]:
    """The model's resources, keyed by create operation as "POST /path"."""
    with tempfile.TemporaryDirectory() as folder:
        args = ["generate", str(spec), "-o", "out", "--target", "model"]
        if config:
            Path(folder, "config.yaml").write_text(json.dumps(config))
            args += ["-c", "config.yaml"]
        run = subprocess.run([*command, *args], cwd=folder, capture_output=True, text=True)
        if run.returncode:
            raise SystemExit(
                f"{spec}: providergen exited {run.returncode}: {run.stderr.strip()[-500:]}"
            )
        model = json.loads(Path(folder, "out", "model.json").read_text())
    return {"{method} {path}".format(**r["operations"]["create"]): r for r in model["resources"]}


def config_for(labels: dict) -> dict:
    resources = {}
    for name, resource in labels.items():
        provider, _, short_name = name.partition("_")
        method, path = resource["create"].split(" ", 1)
        resources[short_name] = {"create": {"path": path, "method": method}}
    return {"provider": {"name": provider}, "resources": resources}


def find(holder: dict, path: str) -> dict:
    """The attribute at a dotted path, by its name or else its wire name; empty if there is none."""
    for step in map(fold, path.split(".")):
        members = holder.get("attributes") or []
        found = (
            a for key in ("name", "wire_name") for a in members if fold(a.get(key) or "") == step
        )
        holder = next(found, {})
    return holder


def blocks(flag: str, label: str) -> bool:
    """Would a configuration that the vendor's own provider accepts be refused?"""
    return flag != label and (flag == "required" or (label != "computed" and flag != "optional"))


def score(command: list[str], folder: Path) -> tuple[Counter, list[str]]:
    labels = json.loads((folder / "labels.json").read_text())
    spec = (folder / json.loads((folder / "source.json").read_text())["entry"]).resolve()
    configured, discovered = generate(command, spec, config_for(labels)), generate(
        command, spec, None
    )
    counts, errors = Counter(), []
    for name, truth in labels.items():
        resource = configured.get(truth["create"], {})
        counts.update(resources=1, discovered=int(truth["create"] in discovered))
        for path, label in truth["flags"].items():
            attribute = find(resource, path)
            flag = attribute.get("flag", "missing").replace("optional_computed", "optional")
            guessed = attribute.get("certainty") == "guessed"
            baseline = truth["baseline"].get(path, label)
            counts.update(
                labels=1,
                right=int(flag == label),
                blocking=int(blocks(flag, label)),
                guessed=int(guessed),
                guessed_wrong=int(guessed and flag != label),
                baseline_right=int(baseline == label),
                baseline_blocking=int(blocks(baseline, label)),
            )
            if flag != label:
                errors.append(
                    f"{name}.{path}: {flag} ({attribute.get('certainty', '-')}), label {label}"
                )
        for path, label in truth["replace"].items():
            replaces = bool(find(resource, path).get("replace"))
            counts.update(
                replace_said=int(replaces),
                replace_true=int(label),
                replace_right=int(replaces and label),
            )
            if replaces != label:
                errors.append(f"{name}.{path}: replace {replaces}, label {label}")
    return counts, errors


def figures(c: Counter) -> dict[str, float | None]:
    shares = {
        "agreement": (c["right"], c["labels"]),
        "baseline": (c["baseline_right"], c["labels"]),
        "blocking": (c["blocking"], c["labels"]),
        "baseline_blocking": (c["baseline_blocking"], c["labels"]),
        "guessed": (c["guessed"], c["labels"]),
        "errors_flagged": (c["guessed_wrong"], c["labels"] - c["right"]),
        "replace_precision": (c["replace_right"], c["replace_said"]),
        "replace_recall": (c["replace_right"], c["replace_true"]),
        "discovery": (c["discovered"], c["resources"]),
    }
    return {"labels": c["labels"]} | {
        k: round(100 * a / b, 1) if b else None for k, (a, b) in shares.items()
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "vendors", nargs="*", help="folder names; by default, those directly in the corpus"
    )
    parser.add_argument("--all", action="store_true", help="also the vendors under more/")
    parser.add_argument("--corpus", type=Path, default=SHARED / "corpus")
    parser.add_argument("--command", default="providergen", help="on PATH, or an absolute path")
    parser.add_argument("--errors", action="store_true", help="list every disagreement")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    options = parser.parse_args()

    rows, total = {}, Counter()
    folders = {p.parent.name: p.parent for p in sorted(options.corpus.rglob("labels.json"))}
    if not folders:
        parser.error(f"{options.corpus} has no labels.json. Set PROVIDERGEN_SHARED.")
    chosen = [
        name for name, folder in folders.items() if options.all or folder.parent == options.corpus
    ]
    for vendor in options.vendors or chosen:
        counts, errors = score(shlex.split(options.command), folders[vendor])
        rows[vendor] = figures(counts)
        total.update(counts)
        if options.errors:
            print(*errors, sep="\n")
    rows["all"] = figures(total)

    if options.json:
        print(json.dumps(rows))
        return
    print(f"{'':20}", *rows["all"], sep="  ")
    for vendor, row in rows.items():
        print(
            f"{vendor:20}",
            *(f"{'-' if v is None else v:>{len(k)}}" for k, v in row.items()),
            sep="  ",
        )


if __name__ == "__main__":
    main()
