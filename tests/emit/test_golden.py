"""After a deliberate change, run `nox -s golden` and read the diff."""

import pytest

import golden


def stale(changes):
    assert changes.unchanged or changes.changed
    return [*changes.created, *changes.changed, *changes.removed]


@pytest.mark.parametrize("case", golden.CASES)
def test_the_committed_output_is_what_the_spec_generates(case):
    assert stale(golden.generate(case, check=True)) == []


def test_the_committed_listing_is_what_fabric_generates(shared):
    assert stale(golden.generate_fabric(shared, check=True)) == []


@pytest.mark.parametrize("name", golden.PAGES)
def test_a_generated_page_is_current(name):
    assert (golden.ROOT / "docs" / name).read_text(encoding="utf-8") == golden.PAGES[name]()
