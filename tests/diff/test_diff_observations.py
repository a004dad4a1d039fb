"""Observations of an older API must not hide what a newer spec says."""

import pytest

from small_specs import STRING
from spec_pairs import READ_ONLY, report, widget


@pytest.fixture
def outranked(cli, save):
    """The rule of each change that only the observations keep from the provider."""

    def run(old, new, facts, stored=()):
        save({"format": 2, "resources": {"POST /widgets": {"/note": facts}}}, "seen.yaml")
        save({"observations": "seen.yaml"}, "config.yaml")
        sides = {"old": save(old, "old.yaml"), "new": save(new, "new.yaml")}
        for side in stored:
            cli("generate", sides[side], "-c", "config.yaml", "--target", "model", "-o", side)
            sides[side] = side
        found = report(cli("diff", *sides.values(), "-c", "config.yaml", "--format", "json"))
        return [f["rule"] for f in found["findings"] if "observations say" in f["message"]]

    return run


@pytest.mark.parametrize("stored", [(), ("old",), ("old", "new")])
@pytest.mark.parametrize(
    ("new", "facts", "rule"),
    [
        (widget(["note"], note=STRING), ["omitted"], "now-required"),
        (widget(note=READ_ONLY), ["accepted", "updated"], "now-computed"),
        (
            widget(note=STRING | {"x-ms-mutability": ["create", "read"]}),
            ["updated"],
            "now-replaces",
        ),
    ],
)
def test_a_contradiction_is_listed(outranked, new, facts, rule, stored):
    assert outranked(widget(note=STRING), new, facts, stored) == [rule]


def test_a_new_default_is_listed_though_the_old_one_was_wrong(outranked):
    old, new = (widget(note=STRING | {"default": text}) for text in "ab")
    assert outranked(old, new, ["omitted", "filled_in", "wrong_default"]) == ["default-changed"]


@pytest.mark.parametrize("stored", [(), ("old", "new")])
def test_a_spec_that_catches_up_or_stays_wrong_contradicts_nothing_new(outranked, stored):
    wrong = widget(["note"], note=STRING)
    assert outranked(wrong, widget(note=STRING), ["omitted"], stored) == []
    assert outranked(wrong, widget(["note"], note=STRING, size=STRING), ["omitted"], stored) == []
