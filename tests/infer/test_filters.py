"""Query filters whose names differ only by a sign."""

import pytest

from small_specs import STRING, array, built, obj, op, openapi


@pytest.mark.parametrize(
    "names",
    [
        {"StartTime<": "start_time_less_than", "StartTime>": "start_time_greater_than"},
        {"size<=": "size_at_most", "size": "size", "size>=": "size_at_least", "size!": "size_not"},
        {"StartTime<": "start_time", "EndTime>": "end_time"},
    ],
)
def test_each_filter_has_its_own_attribute(tmp_path, names):
    parameters = [{"name": name, "in": "query", "schema": STRING} for name in names]
    spec = openapi({"GET /calls": op(gives=array(obj("id", "name")), parameters=parameters)})
    (source,) = built(tmp_path, spec).model.data_sources
    (read,) = source.operations.values()
    assert {argument.name: argument.attribute for argument in read.arguments} == names
