"""What a JSON Patch that lists no paths makes settable."""

import json

import pytest

from small_specs import STRING, array, attributes, built, crud, obj, op, openapi, resource

STEP = obj("op", "path")
SETS_TIER = [{"op": "replace", "path": "/tier", "value": "gold"}]


def spec(body=None, example=None, about="", **operation):
    serial = STRING | {"description": "Output only."}
    shown = obj("id", "name", "tier", "zone", "size", "displayName", serial=serial)
    shown["properties"]["limits"] = obj("cpu", "ram")
    calls = crud("/widgets", shown)
    calls["POST /widgets"] = op(obj("name", limits=obj("cpu")), shown, "201")
    patch = calls["PATCH /widgets/{id}"] = op(body or array(STEP), **operation)
    patch["requestBody"]["description"] = about
    if example:
        patch["requestBody"]["content"]["application/json"]["example"] = example
    return openapi(calls)


def gained(result):
    settable = {path for path, a in attributes(result).items() if a.flag.is_settable}
    return sorted(settable - {"name", "limits", "limits.cpu"})


@pytest.mark.parametrize(
    ("description", "expected"),
    [
        ("Replace /tier to upgrade. You cannot change `zone`. Any size will do.", ["tier"]),
        ("You can change the display name and the tier.", ["display_name", "tier"]),
        ("Patchable fields: tier, zone and serial.", ["tier", "zone"]),
        ("Only the size can be updated.", ["size"]),
        ("Updates a widget in its zone.", []),
        ("Paths:\n\n* /tier\n\nThese cannot be changed:\n\n* zone\n* size", ["tier"]),
        ("| Field | Meaning |\n| --- | --- |\n| tier | The size |\n", ["tier"]),
        ("Change `tier` if you do not want the default, but `zone` is fixed.", ["tier"]),
        ("Send `tier` or any other field except `zone`.", ["tier"]),
        ("Set `/limits/ram` to grow it.", ["limits.ram"]),
        ("Set `limits` to grow it.", []),
    ],
)
def test_what_a_description_names(tmp_path, description, expected):
    assert gained(built(tmp_path, spec(description=description))) == expected


@pytest.mark.parametrize(
    "options",
    [
        {"example": SETS_TIER},
        {"example": json.dumps(SETS_TIER)},
        {"body": array(STEP | {"example": SETS_TIER[0]})},
        {"about": "Steps, such as one for `tier`."},
        {"summary": "Set the tier", "description": "See the guide."},
    ],
)
def test_wherever_it_is_shown_or_said(tmp_path, options):
    assert gained(built(tmp_path, spec(**options))) == ["tier"]


def test_a_patch_beside_a_comment_is_sent_in_its_envelope(tmp_path):
    body = obj("comment", patch=array(STEP), required=["patch"])
    result = built(tmp_path, spec(body, {"patch": SETS_TIER}))
    update = resource(result).operations["update"]
    assert (update.encoding, update.request_envelope) == ("json_patch", ("patch",))
    assert gained(result) == ["tier"]


def test_a_list_of_steps_among_other_fields_is_only_a_field(tmp_path):
    result = built(tmp_path, spec(obj("name", overlay=array(STEP))))
    assert resource(result).operations["update"].encoding == "json"
    assert "overlay.path" in gained(result)
