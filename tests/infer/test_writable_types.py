"""Types that people can write with no `jsonencode`, and values that come back in another form."""

import pytest

from providergen.model import dumps
from providergen.patterns import matches
from small_specs import (
    INTEGER,
    STRING,
    array,
    attributes,
    built,
    crud,
    obj,
    op,
    openapi,
    ref,
    save,
    widgets,
)

ID = STRING | {"readOnly": True}
UUID_OR_NUMBER = {"oneOf": [STRING | {"format": "uuid"}, INTEGER]}


def site(folder, schema, **schemas):
    return attributes(built(folder, widgets("3.1.0", schemas, site=schema)))["site"]


@pytest.mark.parametrize(
    ("schema", "type_name", "unquoted", "read_from"),
    [
        ({"type": ["number", "string", "null"]}, "string", ("number",), None),
        (array({"anyOf": [INTEGER, STRING]}), "list(string)", ("integer",), None),
        (STRING | {"format": "int-or-string"}, "string", ("integer",), None),
        ({"x-kubernetes-int-or-string": True}, "string", ("integer",), None),
        ({"type": ["boolean", "integer"]}, "string", ("integer", "boolean"), None),
        ({"oneOf": [INTEGER, STRING | {"format": "duration"}]}, "string", ("integer",), None),
        ({"oneOf": [STRING, obj("id", "name")]}, "string", (), "id"),
        ({"oneOf": [INTEGER, obj("name", pk=INTEGER)]}, "integer", (), "pk"),
        ({"oneOf": [STRING, INTEGER, obj(id=UUID_OR_NUMBER)]}, "string", ("integer",), "id"),
        ({"oneOf": [STRING, obj("host", "port")]}, "json", (), None),
        ({"oneOf": [STRING, array(STRING)]}, "json", (), None),
    ],
)
def test_which_unions_are_plain(tmp_path, schema, type_name, unquoted, read_from):
    found = site(tmp_path, schema)
    assert (found.type_name, found.unquoted, found.read_from) == (type_name, unquoted, read_from)


def test_the_config_can_keep_the_quotes(build):
    entry = {"schema": {"attributes": {"overrides": {"site": {"unquoted": []}}}}}
    result = build(widgets(site=UUID_OR_NUMBER), {"resources": {"widget": entry}})
    assert attributes(result)["site"].unquoted == ()


def test_a_union_with_a_few_words_allows_those_and_its_numbers(tmp_path):
    pattern = site(
        tmp_path, {"oneOf": [INTEGER, STRING | {"enum": ["auto", "a.b"]}]}
    ).checks.pattern
    texts = ("auto", "a.b", "12", "axb", "1.5", "manual")
    assert [text for text in texts if matches(pattern, text)] == ["auto", "a.b", "12"]


def test_a_reference_is_read_back_by_an_id_of_either_type(tmp_path):
    calls = crud("/widgets", obj("id", rack=obj("name", id=UUID_OR_NUMBER)))
    calls["POST /widgets"] = calls["PATCH /widgets/{id}"] = op(obj(rack=UUID_OR_NUMBER))
    rack = attributes(built(tmp_path, openapi(calls)))["rack"]
    assert (rack.type, rack.unquoted, rack.read_from) == ("string", ("integer",), "id")


@pytest.mark.parametrize(("name", "meaning"), [("v1.Quantity", "quantity"), ("v1.Label", "")])
def test_a_quantity_is_compared_by_its_value(tmp_path, name, meaning):
    limits = {"type": "object", "additionalProperties": ref(name)}
    assert site(tmp_path, limits, **{name: STRING}).compare_as == meaning


def test_a_list_that_is_named_like_a_set_may_come_back_in_any_order(tmp_path):
    lists = dict.fromkeys(("events", "allowedRoles", "args", "nameservers"), array(STRING))
    found = attributes(built(tmp_path, widgets(groups=array(obj("a")), **lists)))
    assert [path for path, a in found.items() if a.echo.unordered] == ["allowed_roles", "events"]


def apart(sent, shown):
    calls = crud("/widgets", obj("id", "name", **shown))
    calls["POST /widgets"] = calls["PATCH /widgets/{id}"] = op(obj("name", **sent))
    return openapi(calls)


SWITCH = {"type": "boolean"}
ARCHIVING = apart({"archive": SWITCH}, {"archived": SWITCH})


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        (ARCHIVING, {"archived": ()}),
        (apart({"lock": SWITCH}, {"isLocked": SWITCH}), {"is_locked": ()}),
        (apart({"lock": SWITCH}, {"locked": STRING}), {}),
        (apart({"zone": STRING | {"description": "Its ID."}}, {"zoneId": STRING}), {"zone_id": ()}),
        (apart({"zone": STRING | {"description": "Its name."}}, {"zoneId": STRING}), {}),
        (apart({"teamId": STRING}, {"team": obj("id", "name")}), {"team_id": ("team", "id")}),
        (apart({"teamId": STRING}, {"team": obj(id=INTEGER)}), {}),
    ],
)
def test_an_input_is_read_back_under_the_name_that_the_read_gives_it(tmp_path, spec, expected):
    found = attributes(built(tmp_path, spec))
    inputs = {path: a for path, a in found.items() if a.flag.is_settable and path != "name"}
    assert {path: a.read_path for path, a in inputs.items() if "read" in a.carried_by} == expected


def test_an_input_and_an_output_that_were_released_apart_stay_so(tmp_path):
    earlier = apart({"archive": SWITCH}, {"archived": STRING})
    save(tmp_path / "model.json", dumps(built(tmp_path, earlier).model))
    config = save(tmp_path / "config.json", {"released": "model.json"})
    assert {"archive", "archived"} <= set(attributes(built(tmp_path, ARCHIVING, config=config)))


def test_so_do_two_that_a_config_overrides(build):
    overrides = {"archive": {"description": "In."}, "archived": {"description": "Out."}}
    entry = {"schema": {"attributes": {"overrides": overrides}}}
    found = attributes(build(ARCHIVING, {"resources": {"widget": entry}}))
    assert (found["archive"].flag, found["archived"].flag) == ("optional", "computed")
