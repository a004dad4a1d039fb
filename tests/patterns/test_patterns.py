import json
import re
import subprocess

import pytest
import re2
from hypothesis import given, settings
from hypothesis import strategies as st

from providergen.emit import emit
from providergen.infer.patterns import go_pattern
from providergen.patterns import matches, values_matching
from providergen.spec import Mark
from providergen.traffic.conformance import Conformance
from small_specs import INTEGER, STRING, attributes, built, warnings, widgets
from tofu import require

KEPT = [r"^[a-z][a-z0-9-]{0,62}$", r"^(?:\d{1,3}\.){3}\d{1,3}$", r"^\p{L}+[\w.\-]*?$", r"a{b}"]
KEPT += [r"^\p{Greek}+$", r"^[\p{L}\p{N}_]{1,1000}$", r"^[[:alpha:]]\\C$", r"(?P<a>b)"]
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
DROPPED += [r"\C", r"[^]a]", r"a{,5}", r"(?P<é>a)", "(" * 1001 + ")" * 1001]
PIECES = [*"ab-^$|()[]*+?{},.\\", "(?:", "[^", r"\d", r"\-", "{2}", "{9,40}", r"\u00e9", "é", r"\b"]
PIECES += [r"\C", r"\Q", r"\E", r"\pL", r"\0", "(?i)", "(?P<a>", "(?<a>", "[:word:]"]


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


@pytest.mark.parametrize("pattern", [*KEPT, r"^[\u4e00-\u9fa5]{2}\Qa.\E(x|y)\t$", "^[]a]+😀$"])
def test_values_are_found_for_a_pattern(pattern):
    assert matches(pattern, next(values_matching(pattern)))
    assert not matches(pattern, "!")


@settings(max_examples=300, derandomize=True, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=7).map("".join))
def test_whatever_value_is_offered_matches(pattern):
    assert all(matches(pattern, value) for value in values_matching(pattern, 5))


def test_a_pattern_that_cannot_run_refuses_nothing_and_has_no_values():
    assert matches("(?!x)a", "\ud83d")
    assert list(values_matching("(?!x)a")) == []


def test_an_example_is_found_for_a_pattern_that_would_backtrack_for_ever(tmp_path):
    code = STRING | {"minLength": 48, "pattern": "^([a-z]+)+[0-9]$"}
    files = emit(built(tmp_path, widgets(name=code)).model, "terraform")
    example = next(text for path, text in files.items() if path.endswith("resource.tf"))
    assert re.search(r'name = "[a-z]{47,}[0-9]"', example)


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
def test_traffic_is_checked_against_patterns_that_would_backtrack_for_ever(tmp_path, version):
    slow, near = "^(a+)+$", "a" * 60 + "!"
    keyed = {"type": "object", "patternProperties": {slow: INTEGER}, "additionalProperties": False}
    spec = widgets(version, code=STRING | {"pattern": slow}, keyed=keyed)
    api = built(tmp_path, spec).api
    read = next(operation for operation in api.operations if operation.method == "GET")
    value = {"name": "n", "code": near, "keyed": {near: 1, "aa": "text"}}
    faults = Conformance(api).of_response(read, value, Mark.WRITE_ONLY)
    expected = {("pattern", ("code",)), ("type", ("keyed", "aa"))}
    # OpenAPI 3.0 has no patternProperties, so there any key will do.
    expected |= {("additionalProperties", ("keyed",))} if version == "3.1.0" else set()
    assert {(fault.keyword, fault.steps) for fault in faults} == expected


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


@pytest.mark.parametrize("pattern", [r"^[\w\s]+$", r"^a\sb$"])
def test_a_space_is_any_of_unicodes(tmp_path, pattern):
    kept, _ = check(tmp_path, pattern)
    assert re2.search(kept, "a\u00a0b")
    assert not re2.search(kept, "a-b")
