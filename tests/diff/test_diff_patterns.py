"""A changed pattern is breaking only with a value to show for it."""

from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from providergen.diff.patterns import newly_refused
from providergen.model import Checks
from providergen.patterns import matches


@pytest.mark.parametrize(
    ("old", "new", "value"),
    [
        (r"^\d{3}$", "^[0-9][0-9][0-9]$", None),
        ("^(cat|dog)s?$", "^(dogs|cats|dog|cat|eel)$", None),
        ("^(?i)abc$", "^[aA](?i:B)[cC]$", None),
        ("^[a-z]+$", "[a-z]", None),
        ("", ".*", None),
        ("^(a+)+$", "^a{1,}$", None),
        ("^[a-z]{1,64}$", "^[a-z]{1,63}$", "a" * 64),
        ("^[a-z_]+$", "^[a-z]+$", "_"),
        ("^(cat|dog|eel|fox|gnu)$", "^(cat|dog|eel|fox)$", "gnu"),
        ("^(?i)a$", "^a$", "A"),
        ("a", "^a", "ba"),
        (r"^\p{L}$", "^[a-zA-Z]$", "é"),
        (r"^[\x{0100}-\x{0105}]$", r"^[\x{0100}-\x{0104}]$", "\u0105"),
        ("^[a-z-]+$", "^[a-z]+(-[a-z]+)*$", "-"),
        ("", "^x", ""),
    ],
)
def test_the_shortest_value_that_is_now_refused(old, new, value):
    assert newly_refused(Checks(pattern=old), new) == (value, True)


def test_a_value_that_other_checks_refused_does_not_count():
    assert newly_refused(Checks(maximum=8, pattern="^a+$"), "^a{1,8}$") == (None, True)
    assert newly_refused(Checks(minimum=2, pattern="^a*$"), "^a+$") == (None, True)
    assert newly_refused(Checks(enum=("a", "B")), "^[a-z]$").value == "B"


def test_a_search_that_would_not_end_says_so():
    old, new = "a[ab]{40}$", "(a)[ab]{40}$"
    assert newly_refused(Checks(pattern=old), new) == (None, False)


PATTERNS = st.recursive(
    st.sampled_from(["a", "b", "[ab]", "[^a]", "^", "$"]),
    lambda inner: st.builds(
        str.format, st.sampled_from(["{}{}", "({}|{})", "({})*{}", "{}({}){{1,2}}"]), inner, inner
    ),
    max_leaves=5,
)
VALUES = ["".join(each) for length in range(5) for each in product("abc", repeat=length)]


@settings(max_examples=150, deadline=None, derandomize=True)
@given(PATTERNS, PATTERNS)
def test_it_agrees_with_trying_every_short_value(old, new):
    refused = [value for value in VALUES if matches(old, value) and not matches(new, value)]
    found = newly_refused(Checks(pattern=old), new).value
    assert found is None or (matches(old, found) and not matches(new, found))
    assert not refused or len(found) == len(refused[0])
