"""The one pairing of old with new."""

from providergen.values.pairing import pair

EXACT, ANY_CASE = (str, str), (str.lower, str.lower)


def test_a_surer_key_takes_its_match_before_an_earlier_item_can():
    assert pair(["Id", "id"], ["id", "ID"], [EXACT, ANY_CASE]) == [("id", "id"), ("Id", "ID")]


def test_nothing_is_paired_twice():
    assert pair(["A", "a"], ["A"], [ANY_CASE, EXACT, ANY_CASE]) == [("A", "A")]


def test_a_key_of_none_matches_nothing_and_zero_does():
    key = {"a": None, "b": 0}.get
    assert pair("ab", "ab", [(key, key)]) == [("b", "b")]
