"""A setting for the wire has a reason, a certainty and candidates, and `explain` shows them."""

import re
from pathlib import Path

import pytest

from small_specs import STRING, array, crud, obj, op, openapi

SPEC = "spec.yaml"
ID = STRING | {"readOnly": True}
MAP = {"type": "object", "additionalProperties": STRING}
WIDGET = obj(
    *("name", "title", "note", "timeout"),
    id=ID,
    expires=STRING | {"format": "date-time", "nullable": True},
    labels=MAP | {"description": "These are merged."},
    status=ID | {"enum": ["creating", "active"]},
    required=["name"],
)


@pytest.fixture
def explain(cli, save):
    spec = save(openapi(crud("/widgets", WIDGET) | {"GET /widgets": op(gives=array(WIDGET))}), SPEC)

    def run(*arguments, config=""):
        result = cli("explain", spec, *arguments, "-c", save(config, "config.yaml"))
        assert result.exit_code == 0, result.output
        return re.sub(r" +\S+\.(json|yaml):\d+$", "", result.stdout, flags=re.M)

    return run


def override(text):
    return f"resources: {{widget: {{schema: {{attributes: {{overrides: {{{text}}}}}}}}}}}"


@pytest.mark.parametrize(
    ("address", "lines"),
    [
        ("widget.expires", 'compare_as: "timestamp" (stated)\n    Its format is "date-time".'),
        ("widget.expires", 'clear: ["null"] (stated)\n    The update takes null for it.'),
        ("widget.timeout", 'compare_as: "duration" (guessed)\n    It is named like a duration.'),
        ("widget.labels", "merges: true (guessed)\n    Its description speaks of merging."),
        ("widget.note", 'clear: ["empty", "null"] (guessed)\n    The spec does not say how'),
        ("widget", '"ready": ["active"]} (guessed)\n    By its name and its values'),
    ],
)
def test_a_setting_has_its_certainty_and_its_own_reason(explain, address, lines):
    assert lines in explain(address)


def test_the_config_overrules_a_guess_and_may_confirm_one(explain):
    config = override("labels: {merges: false, reason: Tried.}, timeout: {compare_as: duration}")
    overruled = "merges: false (stated)\n    Tried.\n    overruled: Its description speaks"
    assert overruled in explain("widget.labels", config=config)
    confirmed = '"duration" (stated)\n    The config says so.\n    It is named like'
    assert confirmed in explain("widget.timeout", config=config)


def listed(output):
    return set(re.findall(r"^  (\S+)  (\S+): ", output, flags=re.M))


def test_guesses_lists_the_guessed_settings_and_counts_the_checked_defaults(explain):
    output = explain("--guesses")
    assert listed(output) == {
        *(("widget", "match_by"), ("widget", "state")),
        *(("widget.labels", "merges"), ("widget.timeout", "compare_as")),
    }
    assert 'match_by: ["name"]\n    Other candidates: ["title"]\n' in output
    assert "the usual ways to remove 3 attributes" in output
    assert listed(explain("widget.labels", "--guesses")) == {("widget.labels", "merges")}


def test_each_candidate_can_be_given_in_the_config_and_settles_the_guess(explain):
    pattern = r"^  (widget\S*)  (\w+): .*\n    Other candidates: (.*)"
    found = re.findall(pattern, explain("--guesses"), flags=re.M)
    assert len(found) == 4
    for address, key, candidates in found:
        for candidate in candidates.split(" or "):
            entry, attribute = f"{{{key}: {candidate}}}", address.partition(".")[2]
            config = f"resources: {{widget: {entry}}}"
            if attribute:
                config = override(f"{attribute}: {entry}")
            assert (address, key) not in listed(explain("--guesses", config=config))


def test_strict_and_write_leave_settings_out(explain, cli):
    before = listed(explain("--guesses"))
    explain("--guesses", "--write")
    written = Path("config.yaml").read_text()
    assert "Guessed:" in written
    assert listed(explain("--guesses", config=written)) == before != set()
    assert (
        cli("generate", SPEC, "-c", "config.yaml", "--strict", "--target", "listing").exit_code == 0
    )
