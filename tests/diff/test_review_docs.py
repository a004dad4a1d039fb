"""The docs' tables are held against the code."""

import re
from pathlib import Path

import yaml

from providergen.diff.kinds import LEVELS

ROOT = Path(__file__).parents[2]


def section(page, title):
    text = (ROOT / "docs" / page).read_text()
    return text.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def test_every_kind_of_change_is_documented_at_its_level():
    documented, level = {}, None
    for first, rules in re.findall(
        r"^\|(.*?)\| (`.*?) \|", section("review.md", "Kinds of change"), re.M
    ):
        level = first.strip(" `") or level
        documented |= dict.fromkeys(re.findall("`(.+?)`", rules), level)
    assert documented == LEVELS


def test_every_input_and_output_of_the_action_is_documented():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    names = [*action["inputs"], *action["outputs"]]
    assert [name for name in names if f"`{name}`" not in section("review.md", "In CI")] == []
