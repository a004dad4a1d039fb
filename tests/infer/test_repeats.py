"""Reusing the work on an output that recurs changes nothing in the model."""

import pytest

import providergen
from corpus import FABRIC
from providergen.infer import attributes, tree
from providergen.model import walk
from small_specs import STRING, built, crud, obj, op, openapi, ref, save


@pytest.fixture
def with_and_without_reuse(monkeypatch):
    def run(build):
        reusing = build()
        monkeypatch.setattr(tree, "repeat_key", lambda holder: None)
        monkeypatch.setattr(attributes, "_is_plain_output", lambda field: False)
        plain = build()
        assert reusing.model == plain.model
        assert reusing.warnings == plain.warnings
        return reusing

    return run


def test_what_depends_on_the_place_is_decided_in_each(tmp_path, with_and_without_reuse):
    pair = ref("Pair")
    spec = openapi(
        {
            "GET /accounts/{id}": op(gives=obj("id", label=pair, token=pair, zone=pair)),
            "GET /boxes/{id}": op(gives=obj("id", first=ref("Node"), odd=ref("Odd"))),
            "GET /crates/{id}": op(gives=obj("id", a=obj(b=ref("Node")), odd=ref("Odd"))),
            **crud("/widgets", obj("name", id=STRING | {"readOnly": True})),
        },
        Pair=obj("name", "value"),
        Node=obj("name", next=ref("Node"), pair=pair),
        Odd=obj("userName", "user_name", mystery={"type": "mystery"}),
    )
    overrides = {"zone.name": {"sensitive": True}}
    account = {"schema": {"attributes": {"overrides": overrides}}}
    config = save(tmp_path / "c.json", {"discover": True, "data_sources": {"account": account}})
    result = with_and_without_reuse(lambda: built(tmp_path, spec, config=config))
    found = next(source for source in result.model.data_sources if source.name == "account")
    secrets = {path for path, attribute in walk(found.attributes) if attribute.sensitive}
    assert secrets == {"token.value", "zone.name"}


def test_a_vendors_spec(shared, with_and_without_reuse):
    """This fails if a new rule looks above an output's holder, and `repeats` does not know."""
    with_and_without_reuse(lambda: providergen.build(shared / FABRIC))
