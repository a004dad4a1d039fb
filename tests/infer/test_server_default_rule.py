"""Which optional inputs are taken to have a server default."""

import pytest

from providergen.model import walk
from small_specs import INTEGER, STRING, array, crud, obj, openapi, resource

WIDGET = obj(
    "name",
    "note",
    "displayName",
    "defaultBranch",
    id=STRING | {"readOnly": True},
    paused={"type": "boolean"},
    label=STRING | {"enum": ["red", "green"]},
    password=STRING | {"format": "password"},
    unshown=INTEGER | {"writeOnly": True},
    ciphers=array(STRING),
    tags=array(STRING),
    retry=obj("comment", attempts=INTEGER, delay=INTEGER, required=["attempts"]),
    rules=array(obj("key", weight=INTEGER, required=["key"])),
    required=["name"],
)
USUAL = {"default_branch", "paused", "label", "ciphers", "retry", "retry.delay", "rules.weight"}


@pytest.fixture
def marked(build):
    def run(entry=None, **more):
        create = {"create": {"path": "/widgets", "method": "POST"}}
        config = {"resources": {"widget": create | (entry or {})}} | more
        widget = resource(build(openapi(crud("/widgets", WIDGET)), config))
        found = {path: a for path, a in walk(widget.attributes) if a.has_server_default}
        assert all(attribute.flag == "optional" for attribute in found.values())
        return set(found)

    return run


def test_settings_have_one_and_what_users_write_has_none(marked):
    assert marked() == USUAL


def test_filled_in_all_reaches_what_cannot_be_optional_computed(marked):
    expected = {"retry", "retry.comment", "retry.delay", "rules", "rules.weight"}
    assert marked(api={"filled_in": "all"}) == expected


def test_filled_in_reaches_a_named_object_with_a_required_member(marked):
    assert marked({"filled_in": ["rules"]}) == USUAL | {"rules"}


def test_filled_in_none_leaves_only_what_an_override_says(marked):
    overrides = {"tags": {"has_server_default": True}}
    entry = {"schema": {"attributes": {"overrides": overrides}}}
    assert marked(entry, api={"filled_in": "none"}) == {"tags"}


def test_an_override_takes_it_away(marked):
    entry = {"schema": {"attributes": {"overrides": {"paused": {"has_server_default": False}}}}}
    assert marked(entry) == USUAL - {"paused"}


def test_what_was_seen_to_stay_empty_has_none(marked, save):
    facts = {"POST /widgets": {"/defaultBranch": ["left_empty", "omitted"]}}
    seen = save({"format": 2, "resources": facts}, "observations.yaml")
    assert marked(observations=str(seen)) == USUAL - {"default_branch"}
