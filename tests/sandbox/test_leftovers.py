"""What the probe says of objects that it may have left."""

import pytest

from probing import Refusal, Store
from small_specs import STRING, array, crud, obj, op, openapi, ref, widgets

pytestmark = pytest.mark.targets


class StoresWhatItRefuses(Store):
    """It can show no object that has a note, in an answer or in its list."""

    def answer(self, method, path, query, body):
        answer = super().answer(method, path, query, body)
        if path == "/widgets" and any("note" in stored for stored in self.objects.values()):
            raise Refusal(422 if method == "POST" else 500, "Cannot show it")
        return answer


def test_a_list_that_breaks_during_a_run_is_an_error(probe):
    spec, api = widgets(note=STRING), StoresWhatItRefuses()
    spec["paths"]["/widgets"]["get"] = op(gives=array(ref("Widget")))
    result = probe(spec, api)()
    prefix = result.output.partition("Look for names that begin with ")[2].partition(".")[0]
    assert result.exit_code == 1 and prefix and api.objects
    assert all(stored["name"].startswith(prefix) for stored in api.objects.values())


class HidesWhatHasAZone(Store):
    """Its list has an envelope that the spec lacks, so the probe reads the spec anew."""

    def answer(self, method, path, query, body):
        if method == "GET" and path == "/widgets":
            return 200, {"rows": [held for held in self.objects.values() if "zone" not in held]}
        if method == "GET" and "zone" in self.objects.get(path, {}):
            raise self.missing(path)
        return super().answer(method, path, query, body)


def test_an_object_that_a_made_up_value_hides_is_deleted(probe):
    api, spec = HidesWhatHasAZone(), widgets(note=STRING, zone=STRING)
    spec["paths"]["/widgets"]["get"] = op(gives=array(ref("Widget")))
    result = probe(spec, api)()
    assert (result.exit_code, api.objects) == (0, {})
    assert result.seen["verdicts"]["POST /widgets"]["result"] == "works"


class MakesAWidgetToo(Store):
    def create(self, collection, body):
        if collection == "/zones":
            super().create("/widgets", {"name": f"for-{body.get('name')}"})
        return super().create(collection, body)


def test_a_stray_is_found_in_a_list_that_was_empty_and_is_not_as_the_spec_says(probe):
    thing = obj("name", id=STRING | {"readOnly": True}, required=["name"])
    operations = crud("/widgets", thing) | crud("/zones", thing)
    operations["GET /widgets"] = op(gives=obj(widgets=array(thing)))
    api = MakesAWidgetToo()
    result = probe(openapi(operations), api)("--jobs", "2")
    assert result.seen["settings"]["POST /widgets"]["list_envelope"] == []
    assert api.objects == {}
