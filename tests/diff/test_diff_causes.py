"""One entry for one cause, and our own guesses apart from the API's changes."""

import json
from pathlib import Path

import pytest

from corpus import FABRIC
from providergen.document import dig, pointer_steps, read
from repository import commit
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref
from spec_pairs import ID, READ_ONLY, changes, report, widget, with_gadget

FAULTS = Path(__file__).parents[1] / "faults"
JSON = "--format", "json"


@pytest.fixture
def fault(cli):
    def run(name, *more):
        return cli("diff", FAULTS / f"{name}.old.yaml", FAULTS / f"{name}.new.yaml", *JSON, *more)

    return run


@pytest.fixture
def diff(cli, save):
    return lambda old, new, *more: cli("diff", save(old, "old.yaml"), save(new, "new.yaml"), *more)


@pytest.fixture
def accepting(save):
    def config(*ids):
        return "-c", save({"accept": [{"change": i, "reason": "Fine."} for i in ids]}, "c.yaml")

    return config


def with_schemas(spec, **schemas):
    spec["components"]["schemas"] |= schemas
    return spec


@pytest.mark.parametrize("addition", ["example", "description", "endpoint"])
def test_an_addition_that_states_nothing_breaks_nothing(fault, addition):
    result = fault(f"17-new-{addition}")
    assert (result.exit_code, report(result)["summary"]["bump"] == "major") == (0, False)


def test_a_name_that_a_new_path_takes_is_breaking(fault):
    (found,) = report(fault("18-name-taken"))["findings"]
    assert (found["rule"], found["resource"], found["severity"]) == (
        "name-taken",
        "data.label",
        "error",
    )
    assert "GET /labels/{id}" in found["message"] and found["our_guess"]


def test_the_offered_config_gives_a_name_back(fault, save):
    (found,) = report(fault("18-name-taken"))["findings"]
    config = save({"discover": True} | found["keep"], "config.yaml")
    assert fault("18-name-taken", "-c", config).exit_code == 0


def test_a_shared_limit_is_one_entry_at_its_own_line(fault):
    (found,) = report(fault("19-shared-schema"))["findings"]
    assert found["reaches"] == ["gadget.caption", "gadget.title", "widget.alias", "widget.name"]
    assert found["pointer"] == "/components/schemas/ShortText"


def test_an_entrys_identifier_holds_without_the_specs(cli, fault, accepting):
    (found,) = report(fault("19-shared-schema"))["findings"]
    for side in ("old", "new"):
        cli("generate", FAULTS / f"19-shared-schema.{side}.yaml", "-o", side, "--target", "model")
    assert len(changes(cli("diff", "old", "new", *JSON))) == 1
    assert cli("diff", "old", "new", *accepting(found["id"])).exit_code == 0


# As release 0.1.0 printed them.
RELEASED_IDS = {
    "18-name-taken": ["resource-renamed/data.account_label/1569ad"],
    "19-shared-schema": [
        "range-narrowed/gadget.caption/803e5b",
        "range-narrowed/gadget.title/6c10d0",
        "range-narrowed/widget.alias/cf8354",
        "range-narrowed/widget.name/a73897",
    ],
}


def test_identifiers_of_the_last_release_still_accept(fault, accepting):
    name = "19-shared-schema"
    first, *others = RELEASED_IDS[name]
    assert fault(name, *accepting(first, *others)).exit_code == 0
    left, accepted = report(fault(name, *accepting(*others)))["findings"]
    assert left["id"] == first and len(accepted["reaches"]) == len(others)


def test_accepting_a_rename_does_not_accept_a_new_owner_of_the_name(fault, accepting):
    found = report(fault("18-name-taken", *accepting(*RELEASED_IDS["18-name-taken"])))["findings"]
    expected = [("name-taken", "error"), ("resource-renamed", "warning")]
    assert [(each["rule"], each["severity"]) for each in found] == expected


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (INTEGER, INTEGER | {"minimum": 1, "maximum": 9}),
        (STRING, STRING | {"pattern": "^a"}),
        (STRING | {"default": "a"}, STRING | {"default": "b"}),
        (STRING, INTEGER),
        (array(STRING | {"maxLength": 9}), array(STRING | {"maxLength": 8})),
    ],
)
def test_a_shared_schema_is_one_entry_however_it_is_reached(diff, old, new):
    def spec(shared):
        described = {"allOf": [ref("Shared")], "description": "Another."}
        return with_schemas(with_gadget(widget(a=ref("Shared")), b=described), Shared=shared)

    (found,) = [
        f for f in report(diff(spec(old), spec(new), *JSON))["findings"] if f["severity"] == "error"
    ]
    assert {"gadget.b", "widget.a"} <= set(found["reaches"])


def test_like_changes_to_two_schemas_are_two_entries(diff):
    old, new = (widget(a=STRING | {"maxLength": n}, b=STRING | {"maxLength": n}) for n in (9, 8))
    assert changes(diff(old, new, *JSON)) == [("range-narrowed", f"widget.{n}") for n in "ab"]


def test_another_schema_in_a_references_place_is_one_entry(diff):
    schemas = {"Site": obj("a", "b", "c", "d"), "Brief": obj("d", c=INTEGER)}
    old, new = (with_schemas(widget(site=ref(name)), **schemas) for name in schemas)
    (found,) = report(diff(old, new, *JSON))["findings"]
    assert [each["rule"] for each in found["effects"]] == ["attribute-removed", "type-changed"]
    assert "Widget.site refers to Brief in place of Site." in diff(old, new).stdout
    assert "And `widget.site.c`: The type was" in diff(old, new, "--format", "markdown").stdout


def test_a_longer_required_list_is_one_entry(diff):
    old, new = (widget(needed, a=STRING, b=STRING) for needed in ("", "ab"))
    (found,) = [f for f in report(diff(old, new, *JSON))["findings"] if f["severity"] == "error"]
    assert found["reaches"] == ["widget.a", "widget.b"]
    assert found["pointer"] == "/components/schemas/Widget/required"


def test_a_property_that_both_schemas_lose_is_not_put_down_to_a_new_request(diff):
    new = with_schemas(widget(kept=STRING), Request=obj("name", required=["name"]))
    new["paths"]["/widgets"]["post"] = op(ref("Request"), ref("Widget"), "201")
    found = report(diff(widget(kept=STRING, lost=STRING), new, *JSON))["findings"]
    assert found[0]["pointer"] == "/components/schemas/Widget/properties/lost"
    assert "effects" not in found[0]


def test_a_pattern_that_means_the_same_breaks_nothing(fault):
    result = fault("20-equivalent-pattern")
    assert (changes(result), result.exit_code) == ([("pattern-widened", "widget.code")], 0)


def test_a_narrower_pattern_shows_a_value(diff):
    result = diff(*(widget(code=STRING | {"pattern": p}) for p in ("^[a-z_]+$", "^[a-z]+$")))
    assert result.exit_code == 1 and 'It now refuses "_".' in result.stdout


def test_a_value_that_an_output_loses_is_reported(fault):
    (found,) = report(fault("20-output-enum"))["findings"]
    assert (found["reaches"][0], found["severity"]) == ("widget.health", "warning")
    assert '"degraded"' in found["message"]


def test_an_operation_that_moves_to_another_host_is_reported(fault):
    found = {each["rule"]: each for each in report(fault("20-operation-server"))["findings"]}
    assert "https://uploads.example.com" in found["server-changed"]["message"]


def test_a_committed_output_is_traced_to_the_spec_of_its_revision(cli, save, tmp_path):
    def generate(*values):
        save(widget(log=obj(levels=array(STRING | {"enum": list(values)})) | {"readOnly": True}))
        cli("generate", "-c", save({"spec": "spec.yaml"}, "config.yaml"), "--target", "model")

    generate("low", "high")
    commit(tmp_path)
    generate("low")
    result = cli("diff", "main:out", "out", "-c", "config.yaml", *JSON)
    assert changes(result) == [("output-narrowed", "widget.log.levels")]


def test_a_resource_does_not_stop_waiting_unnoticed(cli, fault, tmp_path):
    cli("generate", FAULTS / "20-stops-waiting.new.yaml", "--target", "model")
    (resource,) = json.loads((tmp_path / "out/model.json").read_text())["resources"]
    still_waits = "pending" in resource.get("states", {}).get("pending", ())
    warned = ("stops-waiting", "widget") in changes(fault("20-stops-waiting"))
    assert still_waits != warned


def guessing(description):
    return widget(size=STRING | {"description": description})


def test_our_guess_is_shown_apart_with_the_way_to_hold_it(diff):
    old = guessing("How big.")
    new = widget(
        ["colour"],
        colour=STRING,
        size=STRING | {"description": "Cannot be changed after creation."},
    )
    found = report(diff(old, new, *JSON))["findings"]
    expected = [("required-attribute-added", False), ("now-replaces", True)]
    assert [(f["rule"], f["our_guess"]) for f in found if f["severity"] == "error"] == expected
    text = diff(old, new).stdout
    assert text.startswith("2 breaking changes (1 by providergen's own guess)")
    assert "\nBreaking, by providergen's own guess\n  widget.size" in text
    assert "released: FILE" in " ".join(text.split()) and "size: {replace: false}" in text


def test_a_dropped_list_does_not_ask_for_what_we_then_require(diff):
    members = {"id": ID, "size": STRING | {"description": "Required."}, "colour": STRING}
    old = openapi(crud("/widgets", obj(**members | {"size": STRING}, required=["colour"])))
    found = report(diff(old, openapi(crud("/widgets", obj(**members))), *JSON))["findings"]
    guessed = {f["rule"]: f["our_guess"] for f in found if f["severity"] == "error"}
    assert guessed == {"now-required": True, "pulumi-output-optional": False}


def test_an_object_that_we_stop_spelling_out_is_our_doing(diff):
    site = obj("label", id=ID, place=obj("city"))
    old, new = (with_schemas(widget(site=ref("Site")), Site=site) for _ in range(2))
    site["readOnly"] = True
    new["paths"] |= openapi(crud("/sites", ref("Site")))["paths"]
    (found,) = [f for f in report(diff(old, new, *JSON))["findings"] if f["severity"] == "error"]
    assert (found["rule"], found["attribute"], found["our_guess"]) == (
        "type-changed",
        "site.place",
        True,
    )
    untyped = report(diff(widget(place=obj("city")), widget(place={"type": "object"}), *JSON))
    assert not untyped["findings"][0]["our_guess"]


def test_the_last_release_holds_what_was_called_our_guess(cli, fault, save):
    cli("generate", FAULTS / "18-name-taken.old.yaml", "--target", "model")
    result = fault("18-name-taken", "-c", save({"released": "out/model.json"}, "config.yaml"))
    assert [rule for rule, _ in changes(result)] == ["resource-added"]


def test_every_break_in_a_real_upgrade_is_one_edit_of_the_spec(cli, save, shared):
    specs = shared / FABRIC, shared / "corpus/more/equinix-fabric-4.30/spec.yaml"
    cli("generate", specs[0], "--target", "model")
    config = save({"released": "out/model.json"}, "config.yaml")
    found = report(cli("diff", *specs, "-c", config, *JSON))["findings"]
    pointers = [each["pointer"] for each in found if each["severity"] == "error"]
    assert len(set(pointers)) == len(pointers) > 30
    assert not any(each["our_guess"] for each in found)
    old, new = (read(spec).data for spec in specs)
    assert [p for p in pointers if dig(old, pointer_steps(p)) == dig(new, pointer_steps(p))] == []


def test_what_the_spec_now_states_is_not_our_guess(diff):
    old, new = (openapi(crud("/widgets", obj("name", id=ID, size=s))) for s in (STRING, READ_ONLY))
    text = diff(old, new).stdout
    assert "widget.size: It was optional" in text and "own guess" not in text
