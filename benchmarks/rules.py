"""What each inference rule is worth on the corpus, measured by leaving it out."""

import json
import os
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from providergen import spec
from providergen.config import load_config
from providergen.infer import infer
from providergen.infer.rulebook import RULES, Rule
from providergen.model import Flag, Model, dumps, walk

SHARED = Path(os.environ.get("PROVIDERGEN_SHARED", Path(__file__).parents[2] / "shared"))
VENDORS = sorted(path.parent for path in SHARED.glob("corpus/*/labels.json"))
# Without these a question could go unanswered; the rest do not read the spec.
NOT_MEASURED = ("configured", "fallbacks", "traffic")

sys.path.append(str(SHARED))
score: Any = import_module("score")
_load = cache(spec.load)


def _model(path: Path, settings: dict[str, Any]) -> Model:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.json")
        config.write_text(json.dumps(settings))
        return infer(_load(str(path)), load_config(config)).model


def _generate(command: list[str], path: Path, settings: dict[str, Any] | None) -> dict[str, Any]:
    """Stands in for the scorer's run of the command. No rule affects discovery."""
    resources = json.loads(dumps(_model(path, settings)))["resources"] if settings else []
    return {"{method} {path}".format(**r["operations"]["create"]): r for r in resources}


@contextmanager
def _without(rule: Rule) -> Iterator[None]:
    """Swaps the code, because rules also consult one another."""
    code, rule.__code__ = rule.__code__, (lambda field: None).__code__
    yield
    rule.__code__ = code


def _counts() -> dict[str, Counter[str]]:
    found = {}
    for folder in VENDORS:
        counts, errors = score.score([], folder)
        counts["replace_wrong"] = sum(": replace " in error for error in errors)
        found[folder.name] = counts
    return found


def print_worth() -> None:
    whole = _counts()
    print("| Rule | Right | Blocking | Replace errors | Errors flagged | Helps | Hurts |")
    print("| --- | --: | --: | --: | --: | --: | --: |")
    idle = []
    for rule in (rule for rules in RULES.values() for rule in rules):
        if rule.__module__.endswith(NOT_MEASURED):
            continue
        with _without(rule):
            less = _counts()
        keys = ("right", "blocking", "replace_wrong", "guessed_wrong")
        gains = [[whole[v][key] - less[v][key] for key in keys] for v in whole]
        if not any(map(any, gains)):
            idle.append(f"`{rule.__name__}`")
            continue
        totals = " | ".join(f"{sum(column):+}" for column in zip(*gains, strict=True))
        net = [right - replace_wrong for right, _, replace_wrong, _ in gains]
        helped, hurt = sum(n > 0 for n in net), sum(n < 0 for n in net)
        print(f"| `{rule.__name__}` | {totals} | {helped} | {hurt} |")
    print(f"\nThese change none of those counts: {', '.join(idle)}.")


def print_optional_computed_shares() -> None:
    print("\n| Vendor | Optional inputs | Optional+Computed among them |\n| --- | --: | --: |")
    for folder in VENDORS:
        entry = folder / json.loads((folder / "source.json").read_text())["entry"]
        resources = _model(entry.resolve(), {}).resources
        flags = Counter(a.flag for resource in resources for _, a in walk(resource.attributes))
        optional = flags[Flag.OPTIONAL] + flags[Flag.OPTIONAL_COMPUTED]
        print(f"| {folder.name} | {optional:,} | {flags[Flag.OPTIONAL_COMPUTED] / optional:.1%} |")


if __name__ == "__main__":
    score.generate = _generate
    print_worth()
    print_optional_computed_shares()
