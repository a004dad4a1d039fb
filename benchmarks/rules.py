"""The inference rules against the corpus. docs/figures.md has the method and the results.

`python benchmarks/rules.py [precision] [left-out] [worth] [shares]` prints some of the tables.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from providergen import spec
from providergen.config import Config, GeneralSettings, load_config
from providergen.infer import Inference, infer
from providergen.infer.resources import resource_of
from providergen.infer.rulebook import RULES, InferenceRule
from providergen.infer.rules import examples
from providergen.model import Attribute, Flag, walk

SHARED = Path(os.environ.get("PROVIDERGEN_SHARED", Path(__file__).parents[2] / "shared"))
FOLDERS = {path.parent.name: path.parent for path in sorted(SHARED.glob("corpus/**/labels.json"))}
BY_NAME = {rule.__name__: rule for rules in RULES.values() for rule in rules}
# Without these a question could go unanswered; the rest do not read the spec.
NOT_MEASURED = ("configured", "fallbacks", "traffic")
MIN_PRECISION = 0.9
NEVER = 10**9
# Each threshold with its rule. The most cautious value comes first, and wins a tie.
COUNTS = (NEVER, 100, 50, 20, 12, 8, 4, 3)
THRESHOLDS = {
    "MIN_EXAMPLES_FOR_COMPUTED": "never_sent",
    "MIN_EXAMPLES_FOR_COMPUTED_OWN_ID": "never_sent",
    "MIN_EXAMPLES_FOR_COMPUTED_UNSEEN_ID": "never_sent",
    "MIN_EXAMPLES_FOR_REQUIRED": "always_sent",
    "MIN_EXAMPLES_FOR_REQUIRED_MEMBER": "always_sent",
}

sys.path.append(str(Path(__file__).parents[1] / "checks"))
score: Any = import_module("score")
_load = cache(spec.load)

# A threshold's value, or whether a rule is on, by name.
Choices = dict[str, int]


class Result(NamedTuple):
    counts: Counter[str]
    hints: Counter[tuple[str, bool]]
    """By rule and by whether it was right, the flags that a hint made required or computed."""


def _vendor(folder: str) -> str:
    """Two versions of one API are one vendor."""
    return folder.rstrip("0123456789.-")


def _spec(folder: Path) -> Path:
    return (folder / str(json.loads((folder / "source.json").read_text())["entry"])).resolve()


@cache
def _inference(path: Path, settings: str) -> Inference:
    config = Config(
        GeneralSettings.model_validate(json.loads(settings)), load_config(None).document
    )
    return infer(_load(str(path)), config)


def _as_json(attribute: Attribute) -> dict[str, Any]:
    keys = ("name", "wire_name", "flag", "certainty", "replace", "reasons")
    members = [_as_json(member) for member in attribute.attributes]
    return {key: getattr(attribute, key) for key in keys} | {"attributes": members}


def _resources(path: Path, settings: dict[str, Any]) -> dict[str, Any]:
    """As the scorer reads them. No rule affects discovery, so only the attributes are redone."""
    inference = _inference(path, json.dumps(settings))
    return {
        str(choice.lifecycle.create): {
            "attributes": list(map(_as_json, resource_of(choice, inference.context, {}).attributes))
        }
        for choice in inference.resources
    }


def _deciding_hints(attribute: dict[str, Any]) -> list[str]:
    claim = {"required": "required", "computed": "server_sets"}.get(attribute.get("flag", ""))
    reasons = [r for r in attribute.get("reasons", ()) if r.claim == claim and not r.overruled]
    if not reasons or reasons[0].strength not in ("hint", "convention", "wording"):
        return []
    return [r.rule for r in reasons if r.strength == reasons[0].strength and r.rule in BY_NAME]


def _result(folder: Path) -> Result:
    labels = json.loads((folder / "labels.json").read_text())
    resources = _resources(_spec(folder), score.config_for(labels))
    with patch.object(score, "generate", lambda *_: resources):
        counts, errors = score.score([], folder)
    counts["replace_wrong"] = sum(": replace " in error for error in errors)
    hints: Counter[tuple[str, bool]] = Counter()
    for truth in labels.values():
        for path, label in truth["flags"].items():
            attribute = score.find(resources[truth["create"]], path)
            hints.update((rule, attribute["flag"] == label) for rule in _deciding_hints(attribute))
    return Result(counts, hints)


@contextmanager
def _without(rule: InferenceRule) -> Iterator[None]:
    """Swaps the code, because rules also consult one another."""
    code, rule.__code__ = rule.__code__, (lambda field: None).__code__
    yield
    rule.__code__ = code


def _results(choices: Choices, folders: Iterable[str] = FOLDERS) -> dict[str, Result]:
    with ExitStack() as changes:
        for name, value in choices.items():
            if name in THRESHOLDS:
                changes.enter_context(patch.object(examples, name, value))
            elif not value:
                changes.enter_context(_without(BY_NAME[name]))
        return {folder: _result(FOLDERS[folder]) for folder in folders}


@cache
def _results_with(name: str = "", value: int = 0) -> dict[str, Result]:
    return _results({name: value} if name else {})


def _total(results: Iterable[Result]) -> Result:
    total = Result(Counter(), Counter())
    for result in results:
        total.counts.update(result.counts)
        total.hints.update(result.hints)
    return total


def _blocking_hints() -> list[str]:
    return sorted({rule for rule, _ in _total(_results_with().values()).hints})


def print_precision() -> None:
    print("| Rule | Right | Of | Vendors |\n| --- | --: | --: | --: |")
    results = _results_with()
    hints = _total(results.values()).hints
    for rule in _blocking_hints():
        seen = {_vendor(f) for f, r in results.items() if rule in dict(r.hints.keys())}
        right = hints[rule, True]
        print(f"| `{rule}` | {right} | {right + hints[rule, False]} | {len(seen)} |")


def _best(name: str, folders: list[str]) -> int:
    """The value with the most right flags, of those that keep the rule precise enough."""
    rule, values = (THRESHOLDS[name], COUNTS) if name in THRESHOLDS else (name, (False, True))
    totals = {v: _total(_results_with(name, v)[folder] for folder in folders) for v in values}

    def is_precise(hints: Counter[tuple[str, bool]]) -> bool:
        return hints[rule, True] >= MIN_PRECISION * (hints[rule, True] + hints[rule, False])

    allowed = [v for v in values if v == values[0] or is_precise(totals[v].hints)]
    return max(allowed, key=lambda v: totals[v].counts["right"])


def _chosen(folders: list[str]) -> Choices:
    switches = [rule for rule in _blocking_hints() if rule not in THRESHOLDS.values()]
    return {name: _best(name, folders) for name in (*THRESHOLDS, *switches)}


def print_left_out() -> None:
    print("| Left out | Agreement | Blocking | Thresholds | Rules switched off |")
    print("| --- | --: | --: | --- | --- |")

    def row(label: str, result: Result, choices: Choices) -> None:
        figures = score.figures(result.counts)
        counts = ["never" if n == NEVER else str(n) for k, n in choices.items() if k in THRESHOLDS]
        off = [f"`{name}`" for name, value in choices.items() if not value]
        cells = (
            label,
            figures["agreement"],
            figures["blocking"],
            ", ".join(counts),
            ", ".join(off),
        )
        print("|", " | ".join(map(str, cells)), "|")

    unseen, with_every_rule = [], []
    for folder in FOLDERS:
        choices = _chosen([other for other in FOLDERS if _vendor(other) != _vendor(folder)])
        unseen.append(_results(choices, [folder])[folder])
        row(folder, unseen[-1], choices)
        with_every_rule.append(_results({k: choices[k] for k in THRESHOLDS}, [folder])[folder])
    row("**Each in turn**", _total(unseen), {})
    row("Each in turn, with no rule switched off", _total(with_every_rule), {})
    choices = _chosen(list(FOLDERS))
    row("None", _total(_results(choices).values()), choices)


def print_worth() -> None:
    whole = _results_with()
    print("| Rule | Right | Blocking | Replace errors | Helps | Hurts |")
    print("| --- | --: | --: | --: | --: | --: |")
    idle = []
    for name, rule in BY_NAME.items():
        if rule.__module__.endswith(NOT_MEASURED):
            continue
        less = _results_with(name, False)
        keys = ("right", "blocking", "replace_wrong")
        gains = [[whole[f].counts[key] - less[f].counts[key] for key in keys] for f in whole]
        if not any(map(any, gains)):
            idle.append(f"`{name}`")
            continue
        totals = " | ".join(f"{sum(column):+}" for column in zip(*gains, strict=True))
        net = [right - replace_wrong for right, _, replace_wrong in gains]
        print(f"| `{name}` | {totals} | {sum(n > 0 for n in net)} | {sum(n < 0 for n in net)} |")
    print(f"\nThese change none of those counts: {', '.join(idle)}.")


def print_optional_computed_shares() -> None:
    print("| Vendor | Optional inputs | Optional+Computed among them |\n| --- | --: | --: |")
    for name, folder in FOLDERS.items():
        resources = _inference(_spec(folder), "{}").model.resources
        flags = Counter(a.flag for resource in resources for _, a in walk(resource.attributes))
        optional = flags[Flag.OPTIONAL] + flags[Flag.OPTIONAL_COMPUTED]
        print(f"| {name} | {optional:,} | {flags[Flag.OPTIONAL_COMPUTED] / optional:.1%} |")


TABLES: dict[str, Callable[[], None]] = {
    "precision": print_precision,
    "left-out": print_left_out,
    "worth": print_worth,
    "shares": print_optional_computed_shares,
}

if __name__ == "__main__":
    for table in sys.argv[1:] or TABLES:
        TABLES[table]()
        print(flush=True)
