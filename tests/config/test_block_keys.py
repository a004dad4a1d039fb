"""The config's keys for blocks, declared attributes and the provider block."""

import pytest

from providergen.findings import InputError
from providergen.model import walk
from small_specs import STRING, array, obj, widgets

SPEC = widgets(
    site=obj("zone", rack=obj("row")),
    rules=array(obj("port")),
    labels={"type": "object", "additionalProperties": obj("text", style=obj("font"))},
    status=obj("phase") | {"readOnly": True},
    tags=array(STRING),
)


def overrides(**more):
    found = {path.replace("__", "."): keys for path, keys in more.items()}
    return {"resources": {"widget": {"schema": {"attributes": {"overrides": found}}}}}


def blocks(built):
    return [path for path, a in walk(built.model.resources[0].attributes) if a.block]


def test_a_new_provider_has_no_blocks(build):
    assert blocks(build(SPEC)) == []


def test_blocks_for_the_whole_provider_leave_out_what_cannot_be_one(build):
    everywhere = {"terraform": {"blocks": True}}
    assert blocks(build(SPEC, everywhere)) == ["rules", "site", "site.rack"]
    assert blocks(build(SPEC, everywhere | overrides(site={"block": False}))) == ["rules"]


def test_pulumi_sees_no_blocks(build):
    from providergen.emit import emit

    wrapped = {"terraform": {"blocks": True}} | overrides(site={"wrapped_in": "set"})
    plain, blocked = (emit(build(SPEC, c).model, "pulumi") for c in (overrides(), wrapped))
    assert plain == blocked


def settings(**attributes):
    return {"provider": {"attributes": attributes}}


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (overrides(tags={"block": True}), "tags cannot be a block: it is of type list"),
        (overrides(labels={"block": True}), "labels cannot be a block: it is of type map"),
        (overrides(site__rack={"block": True}), "inside site, which is not one"),
        (overrides(rules={"wrapped_in": "list"}), "wrapped_in is for one object"),
        (
            overrides(site={"wrapped_in": "set"}, site__zone={"write_only": True}),
            "cannot be write-only",
        ),
        (overrides(extra={"declare": "list(list(object))"}), "expected a type such as"),
        (overrides(extra={"declare": "list(string"}), "expected a type such as"),
        (overrides(name={"sent": False}), "needs `declare`"),
        (overrides(site__extra={"declare": "string", "sent": False}), "only a top-level"),
        (overrides(name__extra={"declare": "string"}), "matches nothing"),
        (settings(url={"sets": "endpont"}), 'Did you mean "endpoint"'),
        (settings(region={}), "needs `sets` or `declare`"),
        (settings(endpoint={"declare": "string"}), 'has "endpoint" already'),
        (settings(alias={"declare": "string"}), "is reserved"),
        (settings(retry={"declare": "string", "block": True}), "need `declare: object`"),
        (settings(**{'a"b': {"declare": "string"}}), "a name has lower-case letters"),
        ({"terraform": {"with_engine": True}}, "needs packages_only"),
    ],
)
def test_a_mistake_is_reported_at_its_line(build, config, message):
    with pytest.raises(InputError) as raised:
        build(SPEC, config)
    (finding,) = raised.value.findings
    assert message in finding.message and finding.file.endswith("config.yaml") and finding.line


def test_a_declaration_gives_way_to_the_spec(build):
    built = build(SPEC, overrides(tags={"declare": "string"}))
    assert dict(walk(built.model.resources[0].attributes))["tags"].type_name == "list(string)"
    assert any("has no effect" in warning.message for warning in built.warnings)
