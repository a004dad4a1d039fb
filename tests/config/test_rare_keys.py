"""Keys that no other test sets. tests/e2e/runtime/test_rare_wire_keys.py has those for the wire."""

import pytest

import providergen
from small_specs import STRING, attributes, crud, obj, openapi, resource, widgets

UNION = {"oneOf": [obj("path", required=["path"]), obj("url", required=["url"])]}


def overriding(**overrides):
    return {"resources": {"widget": {"schema": {"attributes": {"overrides": overrides}}}}}


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [("computed_optional", "optional_computed"), ("computed",) * 2, ("required",) * 2],
)
def test_computed_optional_required_is_hashicorps_spelling_of_flag(build, theirs, ours):
    config = overriding(size={"computed_optional_required": theirs})
    assert attributes(build(widgets(size=STRING), config))["size"].flag == ours


def test_check_variants_turns_off_the_check_of_an_attribute(build):
    spec, config = widgets(source=UNION), overriding(source={"check_variants": False})
    assert len(attributes(build(spec))["source"].variants) == 2
    assert attributes(build(spec, config))["source"].variants == ()


def test_check_variants_turns_off_the_check_of_a_whole_body(build):
    spec = openapi(crud("/widgets", UNION))
    config = {"resources": {"widget": {"schema": {"check_variants": False}}}}
    assert len(resource(build(spec)).variants) == 2
    assert resource(build(spec, config)).variants == ()


@pytest.mark.parametrize(("at_root", "folder"), [(True, "."), (False, "terraform")])
def test_docs_at_root_moves_the_docs_and_examples(save, tmp_path, at_root, folder):
    config, out = save({"terraform": {"docs_at_root": at_root}}, "config.yaml"), tmp_path / "out"
    providergen.generate(save(widgets()), out, config, targets=["terraform"])
    found = {*out.rglob("docs"), *out.rglob("examples")}
    assert found == {out / folder / "docs", out / folder / "examples"}
