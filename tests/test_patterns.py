import json
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providergen.infer.patterns import go_pattern
from small_specs import STRING, attributes, built, warnings, widgets
from tofu import require

KEPT = [r"^[a-z][a-z0-9-]{0,62}$", r"^(?:\d{1,3}\.){3}\d{1,3}$", r"^\p{L}+[\w.\-]*?$", r"a{b}"]
DROPPED = [
    r"(?!x)a",
    r"(?<=a)b",
    r"(a)\1",
    r"\cA",
    r"a\Z",
    r"[^]",
    r"\p{Alnum}",
    r"a++",
    r"a{1001}",
]
DROPPED += [r"(a{40}){40}", r"[z-a]", r"(a", r"a)", r"*a", r"[a-\d]", r"/^a$/", r"\ud83d"]
PIECES = [*"ab-^$|()[]*+?{},.\\", "(?:", "[^", r"\d", r"\-", "{2}", "{9,40}", r"\u00e9", "é", r"\b"]


def check(folder, pattern):
    result = built(folder, widgets(code=STRING | {"pattern": pattern}))
    return attributes(result)["code"].checks.pattern, warnings(result)


@pytest.mark.parametrize("pattern", KEPT)
def test_a_pattern_that_go_runs_is_kept(tmp_path, pattern):
    assert check(tmp_path, pattern) == (pattern, "")


@pytest.mark.parametrize("pattern", DROPPED)
def test_any_other_is_dropped_with_a_warning(tmp_path, pattern):
    kept, warned = check(tmp_path, pattern)
    assert kept == ""
    assert "widget.code: Go cannot run this pattern" in warned


def test_unicode_escapes_are_respelt(tmp_path):
    assert check(tmp_path, r"[\u0020-\u007e]\\u0041")[0] == r"[\x{0020}-\x{007e}]\\u0041"


@pytest.mark.targets
def test_go_compiles_whatever_is_kept(tmp_path):
    require("go")
    kept = set(KEPT)

    @settings(max_examples=1500, derandomize=True, database=None, deadline=None)
    @given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join))
    def collect(pattern):
        kept.add(go_pattern(pattern) or "")

    collect()
    assert len(kept) > 200
    calls = "\n".join(f"regexp.MustCompile({json.dumps(pattern)})" for pattern in sorted(kept))
    program = tmp_path / "main.go"
    program.write_text(f'package main\nimport "regexp"\nfunc main() {{\n{calls}\n}}\n')
    run = subprocess.run(["go", "run", program], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
