"""Where the API departs from its spec: each finding has its calls, and the overlay cures it."""

import json

import pytest
from departure_cases import CALLS, DEPARTURES, seen

from small_specs import STRING, widgets

LINT = ("lint", "-c", "config.yaml")
CASES = [(rule, *case) for rule, cases in DEPARTURES.items() for case in cases]


@pytest.fixture
def prepared(save):
    def run(spec, observations):
        save(spec)
        save(observations, "seen.yaml")
        save({"spec": "spec.yaml", "observations": "seen.yaml"}, "config.yaml")

    return run


@pytest.mark.parametrize(
    ("rule", "spec", "observations", "words"), CASES, ids=[case[0] for case in CASES]
)
def test_a_departure_has_proof_and_a_fix(cli, prepared, rule, spec, observations, words):
    def found(*options):
        findings = json.loads(cli(*LINT, "--format", "json", *options).stdout)["findings"]
        return [finding for finding in findings if finding["rule"] == rule]

    prepared(spec, observations)
    (finding,) = found("--fix-overlay", "fixes.yaml")
    assert words in finding["message"]
    assert finding["proof"] == [f"a create with the least: {', '.join(CALLS)}"]
    assert found("--overlay", "fixes.yaml") == []
    prepared(spec, {"format": 2})
    assert found() == []


@pytest.mark.parametrize("form", ["text", "markdown", "html"])
def test_every_report_has_the_section_and_shows_calls_as_text(cli, prepared, form):
    observations = seen("required", "/zone")
    observations["experiments"]["POST /widgets"][0]["calls"] = ["POST /<b>\x1b 400"]
    prepared(widgets(zone=STRING), observations)
    shown = cli(*LINT, "--format", form).stdout
    section = shown.partition("Where the API departs from its spec")[2]
    assert "zone" in section
    assert ("POST /&lt;b&gt;\\x1b 400" if form == "html" else "POST /<b>\\x1b 400") in section
