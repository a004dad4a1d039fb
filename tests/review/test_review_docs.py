"""The docs' walk-through is run, and their tables are held against the code."""

import re
import shlex
import shutil
from pathlib import Path

import yaml
from repository import commit

from providergen.review.diff.kinds import LEVELS

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/review.md").read_text()


def section(title):
    return PAGE.partition(f"\n## {title}\n")[2].partition("\n## ")[0]


def test_the_walk_through(cli, save, tmp_path):
    shutil.copytree(ROOT / "specs/upgrade", tmp_path, dirs_exist_ok=True)
    cli("generate", "-c", "config.yaml")
    commit(tmp_path)
    statuses = []
    blocks = re.findall(r"```(\w+)\n(.*?)```", section("An upgrade from start to finish"), re.S)
    for language, text in blocks:
        if language == "yaml":
            save(text, "config.yaml")
        for command, printed in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text, re.M):
            program, *arguments = shlex.split(command.removesuffix(" > /dev/null"))
            if program == "cp":
                shutil.copyfile(*arguments)
                continue
            result = cli(*arguments)
            statuses.append(result.exit_code)
            assert command.endswith("/dev/null") or result.stdout == printed
    assert statuses == [0, 1, 0, 0]


def test_every_kind_of_change_is_documented_at_its_level():
    documented, level = {}, None
    for first, rules in re.findall(r"^\|(.*?)\| (`.*?) \|", section("Kinds of change"), re.M):
        level = first.strip(" `") or level
        documented |= dict.fromkeys(re.findall("`(.+?)`", rules), level)
    assert documented == LEVELS


def test_every_input_and_output_of_the_action_is_documented():
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    names = [*action["inputs"], *action["outputs"]]
    assert [name for name in names if f"`{name}`" not in section("In CI")] == []
