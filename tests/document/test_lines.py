"""The values that a file holds, and the line of each."""

import json

import pytest

from providergen import InputError
from providergen.document import parse


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_json_with_wide_characters_at_every_offset(encoding):
    data = {"a": "x" * 4000, "größe📦": ["€📦é\\" * 2000, {"€": 1}], "z": 2}
    document = parse(json.dumps(data, indent=1, ensure_ascii=False).encode(encoding), "f")
    assert document.data == data
    assert document.line_of(["größe📦", "1", "€"]) == 6
    assert document.line_of(["z"]) == 9


def test_a_backslash_before_a_wide_character_is_not_json():
    with pytest.raises(InputError, match=r"not valid JSON: Invalid \\escape"):
        parse('{"a": "\\€"}'.encode(), "f")


@pytest.mark.parametrize("text", ['{"a": 1,\n"b": 2,\n"a": 3}', "a: 1\nb: 2\na: 3"])
def test_of_two_keys_the_later_gives_the_value_and_the_line(text):
    document = parse(text.encode(), "f")
    assert (document.data["a"], document.line_of(["a"])) == (3, 3)


def test_a_merged_key_has_the_line_of_its_source():
    document = parse(b"base: &base\n  a: 1\n  b: 2\nmine:\n  <<: *base\n  b: 3\n", "f")
    assert document.data["mine"] == {"a": 1, "b": 3}
    assert [document.line_of(["mine", key]) for key in "ab"] == [2, 6]
