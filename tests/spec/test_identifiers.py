"""References by `$id` and `$anchor`."""

import json

import pytest

import providergen
from small_specs import STRING, attributes, built, obj, ref, save, warnings, widgets

HOST = "https://schemas.invalid"
PART = obj("colour")
OTHER = obj("weight")


def to(target):
    return {"$ref": target}


def holding(target, id, **definitions):
    """A schema with an `$id`, which is whatever the reference inside it leads to."""
    return {"$id": id, "allOf": [to(target)], "$defs": definitions}


CASES = {
    "an anchor": ("#part", {"A": PART | {"$anchor": "part"}}),
    "a dynamic anchor": ("#part", {"A": PART | {"$dynamicAnchor": "part"}}),
    "an anchor of an old draft": ("#part", {"A": PART | {"$id": "#part"}}),
    "a URL": (f"{HOST}/part", {"A": PART | {"$id": f"{HOST}/part#"}}),
    "a URN": ("urn:demo:part", {"A": PART | {"$id": "urn:demo:part"}}),
    "a relative id": ("part.json", {"A": PART | {"$id": "part.json"}}),
    "a pointer under an id": ("a#/$defs/b", {"A": {"$id": "a", "$defs": {"b": PART}}}),
    "an anchor under an id": (
        "a#part",
        {
            "Z": OTHER | {"$anchor": "part"},
            "A": {"$id": "a", "$defs": {"b": PART | {"$anchor": "part"}}},
        },
    ),
    "an id relative to another": (
        f"{HOST}/v1/a",
        {"A": holding("part", f"{HOST}/v1/a"), "B": PART | {"$id": f"{HOST}/v1/part"}},
    ),
    "a pointer inside an id": ("urn:a", {"A": holding("#/$defs/b", "urn:a", b=PART)}),
    "a pointer that means the document": (
        "a",
        {"A": holding("#/components/schemas/B", "a"), "B": PART},
    ),
    "an id that is also in an example": (
        "a",
        {"Z": STRING | {"example": OTHER | {"$id": "a"}}, "example": PART | {"$id": "a"}},
    ),
    "an id that is no URL": ("#/components/schemas/A", {"A": PART | {"$id": "http://["}}),
}


@pytest.mark.parametrize(("target", "schemas"), CASES.values(), ids=CASES)
def test_a_reference_finds_the_schema(tmp_path, target, schemas):
    result = built(tmp_path, widgets("3.1.0", schemas, part=to(target)))
    assert ("part.colour" in attributes(result), warnings(result)) == (True, "")


def test_one_pointer_under_two_ids_is_two_schemas(tmp_path):
    schemas = {"A": holding("#/$defs/x", "a", x=PART), "B": holding("#/$defs/x", "b", x=OTHER)}
    result = built(tmp_path, widgets("3.1.0", schemas, a=ref("A"), b=ref("B")))
    assert {"a.colour", "b.weight"} <= attributes(result).keys()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_files_are_found_beside_one_another_whatever_their_ids(tmp_path, encoding):
    inner = to("c.json") | {"$anchor": "part"}
    file = {"$id": f"{HOST}/b.json", "$defs": {"b": inner}}
    save(tmp_path / "b.json", json.dumps(file).encode(encoding))
    save(tmp_path / "c.json", PART)
    assert "part.colour" in attributes(built(tmp_path, widgets("3.1.0", part=to("b.json#part"))))


def test_an_anchor_that_an_overlay_adds_is_found(tmp_path):
    action = {"target": "$.components.schemas.A", "update": {"$anchor": "part"}}
    overlay = save(tmp_path / "overlay.json", {"overlay": "1.0.0", "actions": [action]})
    spec = save(tmp_path / "spec.json", widgets("3.1.0", {"A": PART}, part=to("#part")))
    assert "part.colour" in attributes(providergen.build(spec, overlays=[overlay]))


def test_a_missing_anchor_is_named(tmp_path):
    assert '"#part" names no $anchor' in warnings(built(tmp_path, widgets(part=to("#part"))))
