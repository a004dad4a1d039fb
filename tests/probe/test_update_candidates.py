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
