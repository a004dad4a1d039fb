"""What the search finds out about an update."""

import pytest

from probing import Refusal, Store
from small_specs import STRING, widgets

pytestmark = pytest.mark.targets


class WantsItsSize(Store):
    def created(self, body):
        return {"size": "small"} | body

    def updated(self, held, body):
        if "size" not in body:
            raise Refusal(400, "Bad request")
        return super().updated(held, body)


@pytest.mark.parametrize("query", [[], [{"name": "update_mask", "in": "query", "schema": STRING}]])
def test_a_field_that_no_refusal_names_is_sent_along(probe, query):
    spec = widgets(note=STRING, size=STRING)
    spec["paths"]["/widgets/{id}"]["patch"]["parameters"] = query
    result = probe(spec, WantsItsSize())()
    assert "updated" in result.seen["resources"]["POST /widgets"]["/note"]
    assert result.seen["verdicts"]["POST /widgets"]["result"].startswith("works")


class FixesItsFirstTitle(Store):
    """A title from the create cannot change. One that an update has set can."""

    def created(self, body):
        return body | {"is_fixed": "title" in body}

    def updated(self, held, body):
        if held["is_fixed"] and body.get("title", held.get("title")) != held.get("title"):
            raise Refusal(422, "E17")
        return super().updated(held, body)


def test_the_input_behind_a_refusal_that_names_nothing_is_in_the_verdict(probe):
    spec = widgets(note=STRING, size=STRING, title=STRING, colour=STRING)
    verdict = probe(spec, FixesItsFirstTitle())().seen["verdicts"]["POST /widgets"]
    assert verdict["attributes"] == ["title"]
