import pytest

import providergen
from providergen import InputError
from small_specs import (
    INTEGER,
    STRING,
    array,
    attributes,
    crud,
    obj,
    openapi,
    ref,
    resource,
    warnings,
)

WIDGET = obj(
    "name",
    "displayName",
    id=STRING | {"readOnly": True},
    size=INTEGER,
    tags=array(STRING),
    rules=array(obj("action", hits=INTEGER | {"readOnly": True})),
    order=obj("number", "note", required=["number"]),
    stats=obj("total") | {"readOnly": True},
    extra={},
    required=["name"],
)
SPEC = openapi(
    crud("/widgets", ref("Widget")) | crud("/gadgets", ref("Gadget")),
    Widget=WIDGET,
    Gadget=obj("id", "colour"),
    Settings=obj("region", "apiToken", "debug", "version", required=["region"]),
)


def overriding(*lines):
    """The first of these is on line 6."""
    head = "resources:\n  widget:\n    schema:\n      attributes:\n        overrides:\n"
    return head + "".join(f"          {line}\n" for line in lines)


def test_every_decision_can_be_overridden(build):
    override = (
        "{flag: required, name: label, replace: true, sensitive: true, description: D, reason: R}"
    )
    found = attributes(build(SPEC, overriding(f"displayName: {override}")))["label"]
    assert (found.flag, found.certainty, found.wire_name) == ("required", "stated", "displayName")
    assert (found.replace, found.sensitive, found.description) == (True, True, "D")
    assert {r.message for r in found.reasons if r.file == "config"} == {"R"}


@pytest.mark.parametrize("member", ["note: {flag: optional}", "extra: {declare: string}"])
def test_a_member_that_the_config_makes_optional_keeps_its_object_optional(build, member):
    widget = obj("name", id=STRING, style=obj("note", "font") | {"default": {"font": "mono"}})
    spec = openapi(crud("/widgets", widget))
    assert attributes(build(spec))["style"].flag == "optional_computed"
    found = attributes(build(spec, overriding(f"style.{member}")))
    assert (found["style"].flag, found[f"style.{member.split(':')[0]}"].flag) == ("optional",) * 2


@pytest.mark.parametrize(
    ("path", "wanted", "type_name"),
    [
        ("size", "string", "string"),
        ("tags", "set", "set(string)"),
        ("order", "json", "json"),
        ("extra", "map", "map(string)"),
        ("extra", "integer", "integer"),
    ],
)
def test_a_type_can_be_overridden(build, path, wanted, type_name):
    found = attributes(build(SPEC, overriding(f"{path}: {{type: {wanted}}}")))
    assert found[path].type_name == type_name
    assert not found[path].attributes


def test_a_path_may_use_the_name_that_the_config_gives(build):
    found = attributes(build(SPEC, overriding("po.note: {flag: computed}", "order: {name: po}")))
    assert found["po.note"].flag == "computed"


def test_listing_a_resource_leaves_out_the_others_unless_discover_is_on(build):
    listed = "resources:\n  thing: {create: {path: /widgets, method: post}}\n"
    alone, everything = build(SPEC, listed).model, build(SPEC, listed + "discover: true").model
    assert ([r.name for r in alone.resources], alone.data_sources) == (["thing"], ())
    assert [r.name for r in everything.resources] == ["gadget", "thing"]
    assert [r.name for r in everything.data_sources] == ["gadget", "thing"]


def test_a_null_update_makes_every_input_replace(build):
    result = build(SPEC, "resources: {widget: {update: null}}")
    assert resource(result).operations["update"] is None
    assert attributes(result)["name"].replace_certainty == "stated"
    assert all(a.replace for a in attributes(result).values() if a.flag != "computed")


def test_a_config_in_hashicorps_format_works_unchanged(build):
    config = """
provider:
  name: demo
  schema_ref: '#/components/schemas/Settings'
  ignores: [debug]
resources:
  widget:
    create: {path: /widgets, method: POST}
    read: {path: "/widgets/{id}", method: GET}
    update: {path: "/widgets/{id}", method: PATCH}
    delete: {path: "/widgets/{id}", method: DELETE}
    schema:
      ignores: [stats, order.note]
      attributes:
        aliases: {id: name}
        overrides:
          order.number: {description: The order's number.}
data_sources:
  gadget:
    read: {path: "/gadgets/{id}", method: GET}
"""
    result = build(SPEC, config)
    found, settings = attributes(result), {a.name: a for a in result.model.provider.attributes}
    assert not {"stats", "order.note"} & found.keys()
    assert found["order.number"].description == "The order's number."
    assert resource(result).identity == ("name",)
    assert [lookup.name for lookup in result.model.data_sources] == ["gadget"]
    own = [name for name in settings if not name.startswith(("tls_", "extra_"))]
    assert sorted(own) == ["api_token", "demo_version", "endpoint", "region"]
    assert (settings["region"].flag, settings["api_token"].sensitive) == ("required", True)


def test_half_a_surrogate_pair_in_a_description_stops_no_target(save, tmp_path):
    config = save('{"resources": {"widget": {"description": "a\\ud800b"}}}', "config.json")
    providergen.generate(save(SPEC), tmp_path / "out", config)
    assert b'"description": "a b"' in (tmp_path / "out/pulumi/schema.json").read_bytes()


def test_an_ignore_or_alias_that_matches_nothing_is_a_warning(build):
    config = "resources:\n  widget:\n    schema:\n      ignores: [stat]\n"
    warned = warnings(build(SPEC, config + "      attributes: {aliases: {idd: name}}"))
    assert 'config.yaml:4: "stat" matches nothing' in warned
    assert (
        'config.yaml:5: widget: no operation takes a parameter "idd". Did you mean "id"?' in warned
    )


@pytest.mark.parametrize(
    ("config", "line", "message"),
    [
        ("provider: {name: a}\nresorces: {}", 2, 'Did you mean "resources"?'),
        ("resources:\n  widget:\n    overrides: {}", 3, "It belongs under schema.attributes."),
        (overriding("name: {flagg: required}"), 6, 'Did you mean "flag"?'),
        (overriding("name: {flag: requird}"), 6, 'Did you mean "required"?'),
        (overriding("order.numbr: {flag: optional}"), 6, 'Did you mean "number"?'),
        (overriding("extra.a: {flag: optional}"), 6, "It is a JSON string."),
        (overriding("stats.total: {flag: required}"), 6, "while stats is computed"),
        (overriding("order: {flag: optional_computed}"), 6, "while order.number is required"),
        (
            overriding("order: {replace: true}", "order.note: {replace: false}"),
            7,
            "while order replaces",
        ),
        (overriding("rules: {type: set}"), 6, "cannot be a set while rules.hits is computed"),
        (overriding("name: {type: object}"), 6, "cannot change from string to object"),
        (overriding("size: {name: count}"), 6, 'Terraform reserves the name "count"'),
        (overriding("size: {name: displayname}"), 6, "collides with display_name"),
        (overriding("displayName: {}", "display_name: {}"), 7, "line 6 overrides display_name too"),
        ("resources:\n  widgit:", 2, 'Did you mean "widget"?'),
        ("resources:\n  a:\n    create: {path: /widget, method: POST}", 3, '"POST /widgets"?'),
        ("resources:\n  widget:\n  widget:", 3, "appears twice"),
        ("provider: {name: My_API}", 1, "lower-case letters"),
        ("provider:\n  schema_ref: '#/nothing'", 2, "does not exist"),
        ("terraform: {import_path: example.com/vendor/x}", 1, "outside vendor/"),
        ("[a, b]", 1, "expected keys with values"),
        ("overlays:\n  - a.yaml\n  - 3", 3, "overlays: expected text"),
        ("accept:\n  - {change: a}", 2, 'accept needs the key "reason"'),
        (
            "resources:\n  widget:\n    constraints: [{required: [name], when: {size: [1.5]}}]",
            3,
            "size: expected text, a whole number, true or false",
        ),
    ],
)
def test_a_bad_config_gives_one_message_with_its_line(build, config, line, message):
    with pytest.raises(InputError) as raised:
        build(SPEC, config)
    (finding,) = raised.value.findings
    assert (finding.file.endswith("config.yaml"), finding.line) == (True, line)
    assert message in finding.message
