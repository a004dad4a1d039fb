"""What is said of a file of observations that has been damaged."""

import pytest

import providergen
from providergen.observations.records import Record
from providergen.observations.verdicts import ProbeVerdict
from providergen.traffic.store import parsed
from small_specs import widgets

FACTS = "format: 1\nresources:\n  POST /w:\n    "
EXPERIMENT = "format: 2\nexperiments:\n  POST /w:\n  - calls: []\n    "


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("log: {}", 1, "not a file of observations"),
        ("format: 4", 1, "reads formats 1 to 3"),
        ("format: 1\nresource: {}", 2, 'unknown key. Did you mean "resources"?'),
        ("format: 1\nresources: [a]", 2, "expected keys with values"),
        (FACTS + "/a: [filled]", 4, 'Did you mean "filled_in"?'),
        (FACTS + "a: [omitted]", 4, 'starts with "/"'),
        (FACTS + "/a: omitted", 4, "expected a list"),
        ("format: 2\nresponses:\n  GET /w:\n    /a: [odd]", 4, "The words are: undeclared"),
        ("format: 2\nsettings:\n  POST /w:\n    endpoint: x", 4, 'unknown key "endpoint"'),
        (EXPERIMENT + "name: guess", 5, "name is one of: least"),
        (EXPERIMENT + "shows: {}", 4, 'the key "name" is missing'),
        (EXPERIMENT + "name: least\n    show: {}", 6, 'Did you mean "shows"?'),
    ],
)
def test_a_damaged_file_is_refused_at_its_line(build, save, text, line, message):
    save(text, "seen.yaml")
    with pytest.raises(providergen.InputError) as refusal:
        build(widgets(), {"observations": "seen.yaml"})
    assert f"seen.yaml:{line}: " in str(refusal.value)
    assert message in str(refusal.value)


def test_a_key_with_nothing_under_it_is_empty(build, save):
    save(
        "format: 2\nhabits:\nsettings:\n  POST /widgets:\nresources:\n  POST /widgets:", "seen.yaml"
    )
    built = build(widgets(), {"observations": "seen.yaml"})
    assert built.observations.resources == {"POST /widgets": {}}


def test_a_digest_that_looks_like_a_number_stays_text():
    verdict = ProbeVerdict(result="works", digest="50e911795540")
    assert parsed({"POST /widgets": Record(verdict=verdict)}).verdicts["POST /widgets"] == verdict
