"""A spec that is wrong takes a line of config at most."""

import pytest

from providergen import InputError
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
    resource,
    save,
    warnings,
    widgets,
)


def configured(folder, spec, overrides=None, **schema):
    entry = {"schema": schema | {"attributes": {"overrides": overrides or {}}}}
    return built(
        folder, spec, config=save(folder / "config.json", {"resources": {"widget": entry}})
    )


def test_an_enum_is_widened_or_dropped(tmp_path):
    kind = STRING | {"enum": ["a"]}
    overrides = {"wide": {"enum": ["a", "b"]}, "free": {"enum": []}, "each": {"enum": ["c"]}}
    found = attributes(
        configured(tmp_path, widgets(wide=kind, free=kind, each=array(kind)), overrides)
    )
    assert (found["wide"].checks.enum, found["free"].checks.enum) == (("a", "b"), ())
    assert found["each"].element_checks.enum == ("c",)


@pytest.mark.parametrize(
    ("listed", "expected"), [([], [None, None]), (["a", "b", "c"], [("a", "c"), ("b", "c")])]
)
def test_an_enum_that_picks_a_variant_is_widened_or_dropped(tmp_path, listed, expected):
    union = {"oneOf": [obj("id", v, kind={"enum": [v]}) for v in "ab"]}
    result = configured(tmp_path, openapi(crud("/widgets", union)), {"kind": {"enum": listed}})
    assert [variant.values.get("kind") for variant in resource(result).variants] == expected


def test_the_enums_of_a_subtree_are_dropped(tmp_path):
    kind = STRING | {"enum": ["a"]}
    spec = widgets(plan=obj(kind=kind, kept=kind, rows=array(obj(kinds=array(kind)))), other=kind)
    overrides = {"plan": {"enum": [], "subtree": True}, "plan.kept": {"enum": ["b"]}}
    found = attributes(configured(tmp_path, spec, overrides))
    checked = [path for path, a in found.items() if a.checks.enum or a.element_checks.enum]
    assert checked == ["other", "plan.kept"]


def test_what_is_wrongly_read_only_updates_in_place(tmp_path):
    spec = widgets(plan=obj("a", b=STRING | {"readOnly": True}) | {"readOnly": True})
    found = attributes(configured(tmp_path, spec, {"plan": {"flag": "optional", "subtree": True}}))
    assert not any(attribute.replace for attribute in found.values())
    assert found["plan.b"].carried_by == ("create", "update", "read")


def test_an_enum_of_the_wrong_type_is_refused(tmp_path):
    with pytest.raises(InputError, match='"big" is not of type integer'):
        configured(tmp_path, widgets(size=INTEGER), {"size": {"enum": [1, "big"]}})


def test_an_override_reaches_a_subtree_until_a_nearer_one(tmp_path):
    spec = widgets(plan=obj("a", inner=obj("b", "c")), other=obj("d"))
    overrides = {
        "plan": {"sensitive": True, "subtree": True},
        "plan.inner": {"flag": "optional_computed", "replace": True, "subtree": True},
        "plan.inner.c": {"sensitive": False},
        "other": {"sensitive": True},
    }
    found = attributes(configured(tmp_path, spec, overrides))
    hidden = {path for path, attribute in found.items() if attribute.sensitive}
    assert hidden == {"other", "plan", "plan.a", "plan.inner", "plan.inner.b"}
    assert (found["plan.inner.c"].flag, found["plan.inner.c"].replace) == (
        "optional_computed",
        True,
    )


@pytest.mark.parametrize("body", [obj("name"), {"type": "object"}])
def test_inputs_come_from_the_read(tmp_path, body):
    shown = obj(
        "id", "name", "size", "created_at", rule=obj("x", "y", required=["x"]), required=["size"]
    )
    calls = crud("/widgets", shown)
    calls["POST /widgets"] = calls["PATCH /widgets/{id}"] = op(body, shown)
    result = configured(tmp_path, openapi(calls), inputs_from_read=True)
    found = attributes(result)
    assert [path for path in found if found[path].flag == "computed"] == ["created_at", "id"]
    assert "required" not in (found["size"].flag, found["rule.x"].flag)
    assert found["size"].carried_by == found["rule.x"].carried_by == ("create", "update", "read")
    assert warnings(result) == ""


def test_a_colon_marks_a_parameter(tmp_path):
    calls = {
        key.replace("{id}", ":id"): call
        for key, call in crud("/widgets", obj("id", "name")).items()
    }
    config = {"resources": {"widget": {"read": {"method": "GET", "path": "/widgets/:id"}}}}
    found = resource(built(tmp_path, openapi(calls), config=save(tmp_path / "config.json", config)))
    assert (found.operations["delete"].path, found.identity) == ("/widgets/{id}", ("id",))


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (":widget-id", "{widget-id}"),
        (":id.json", "{id}.json"),
        (":id?", "{id}"),
        (r":id(\d+)", "{id}"),
        ("<int:id>", "{id}"),
    ],
)
def test_a_routers_other_ways_to_write_a_parameter(tmp_path, written, read):
    calls = crud("/widgets", obj("id", "name"))
    calls = {key.replace("{id}", written): call for key, call in calls.items()}
    assert resource(built(tmp_path, openapi(calls))).operations["read"].path == f"/widgets/{read}"


def test_one_missing_parameter_is_one_warning(tmp_path):
    calls = crud("/widgets", obj("id", "name"))
    for call in calls.values():
        call["parameters"] = [{"$ref": "#/components/parameters/Trace"}]
    assert len(built(tmp_path, openapi(calls)).warnings) == 1
