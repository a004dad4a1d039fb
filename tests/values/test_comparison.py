"""The comparison of values, on the examples that the engine is tested with too."""

import json

import pytest

from conftest import ROOT
from providergen.values.comparison import ReadBack, includes, is_masked, read_back_of


def examples(name):
    return json.loads((ROOT / "templates/go/internal/wire/testdata" / name).read_bytes())


def test_the_same_value_is_what_the_engine_takes_for_one():
    pairs = examples("same.json")
    found = [p for p in pairs["same"] + pairs["different"] if includes(p["got"], p["sent"])]
    assert found == pairs["same"]


def test_a_masked_secret_is_what_the_engine_takes_for_one():
    texts = examples("masked.json")
    assert list(filter(is_masked, texts["masked"] + texts["plain"])) == texts["masked"]


@pytest.mark.parametrize(
    ("sent", "got", "read_back"),
    [
        ("60m", 3600, ReadBack.KEPT),
        ("My Name", "my-name", ReadBack.KEPT),
        ("192.0.2.1", "192.0.2.1/32", ReadBack.KEPT),
        (["a", "b"], ["b"], ReadBack.KEPT),
        (False, None, ReadBack.KEPT),
        ("active", "inactive", ReadBack.OTHER),
        (1.5, 15, ReadBack.OTHER),
        ([], ["a"], ReadBack.OTHER),
        ("hush-hush", "hush****", ReadBack.HIDDEN),
        ("/", "", ReadBack.HIDDEN),
        (0, None, ReadBack.ABSENT),
    ],
)
def test_what_a_read_shows_of_whether_the_server_listened(sent, got, read_back):
    assert read_back_of(sent, got) is read_back
