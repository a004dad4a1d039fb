"""`audit`, and the config that `--adopt` writes."""

import json

import pytest
import yaml

import providergen
import tofu
from conftest import ROOT
from corpus import FABRIC
from small_specs import INTEGER, STRING, array, obj
from spec_pairs import READ_ONLY, report, widget, with_gadget

JSON = "--format", "json"
PUBLISHED = "cases/fabric/published-provider-schema.json"


def attribute(flags, kind="string", **more):
    return {"type": kind, **dict.fromkeys(flags.split(), True), **more}


def block(mode, least=0, most=0, **members):
    return {"nesting_mode": mode, "min_items": least, "max_items": most, **body(**members)}


def body(**members):
    blocks = {name: found for name, found in members.items() if "nesting_mode" in found}
    attributes = {name: found for name, found in members.items() if name not in blocks}
    return {"block": {"attributes": attributes, "block_types": blocks}}


def provider(resource="demo_widget", **members):
    usual = {"id": attribute("optional computed"), "name": attribute("required")}
    usual["timeouts"] = block("single", create=attribute("optional"))
    schemas = {"resource_schemas": {resource: body(**usual | members)}}
    return {"provider_schemas": {"example.com/acme/demo": schemas}}


@pytest.fixture
def audit(cli, save):
    def run(spec, published, *options):
        save(json.dumps(published), "schema.json")
        return cli("audit", save(spec).name, "--schema", "schema.json", *options)

    return run


def found_in(result):
    """Without the spec's data sources, which these providers lack."""
    findings = (f for f in report(result)["findings"] if f["rule"] != "missing-resource")
    return {(f["rule"], f.get("attribute", f["resource"])): f for f in findings}


OPTIONAL, FILLED = attribute("optional"), attribute("optional computed")
REQUIRED, PART = attribute("required"), obj("a", required=["a"])
NESTED = {"nested_type": {"nesting_mode": "set", "attributes": {"a": FILLED}}, "optional": True}


@pytest.mark.parametrize(
    ("ours", "theirs", "expected"),
    [
        (STRING, OPTIONAL, []),
        (INTEGER, attribute("optional", "number"), []),
        (array(PART), block("list", a=REQUIRED), []),
        (array(PART), attribute("optional", ["list", ["object", {"a": "string"}]]), []),
        (READ_ONLY, FILLED, ["wrong-flag size"]),
        (array(PART), block("list", 1, a=REQUIRED), ["wrong-flag size"]),
        (STRING, None, ["missing-attribute size"]),
        (None, OPTIONAL, ["surplus-attribute size"]),
        (INTEGER, OPTIONAL, ["different-type size"]),
        (STRING | {"format": "password", "writeOnly": True}, OPTIONAL, ["unmasked-secret size"]),
        (PART, block("set", 0, 1, a=REQUIRED), ["wrapped-object size"]),
        (None, block("set", a=FILLED), ["unstable-set size", "surplus-attribute size"]),
        (array(PART), NESTED, ["unstable-set size", "different-type size", "wrong-flag size.a"]),
    ],
)
def test_findings(audit, ours, theirs, expected):
    spec, published = widget(**{"size": ours} if ours else {}), {"size": theirs} if theirs else {}
    assert list(map(" ".join, found_in(audit(spec, provider(**published), *JSON)))) == expected


def test_a_wrong_flag_cites_the_spec_and_fails(audit, tmp_path):
    spec, published = widget(size=READ_ONLY), provider(size=OPTIONAL)
    result = audit(spec, published, *JSON)
    evidence = found_in(result)["wrong-flag", "size"]["evidence"]
    assert "readOnly" in (tmp_path / evidence["file"]).read_text().split("\n")[evidence["line"] - 1]
    assert result.exit_code == 1
    assert audit(spec, published, "--fail-on", "never").exit_code == 0


def test_a_note_fails_only_on_request(audit):
    assert audit(widget(size=STRING), provider()).exit_code == 0
    assert audit(widget(size=STRING), provider(), "--fail-on", "note").exit_code == 1


def test_resources_pair_by_name_and_attributes(audit):
    alike = found_in(audit(with_gadget(widget()), provider("demo_cloud_widget"), *JSON))
    assert list(alike) == [("different-name", "cloud_widget")]
    unlike = found_in(audit(widget(), provider("demo_invoice"), *JSON))
    assert list(unlike) == [("surplus-resource", "invoice")]


@pytest.mark.parametrize(
    ("published", "message"),
    [
        ({"format_version": "1.0"}, "has no `provider_schemas`"),
        ([], "has no `provider_schemas`"),
        ({"provider_schemas": {"a/b/c": {}, "a/b/d": {}}}, "Choose one with --name"),
        ({"provider_schemas": {"a/b/c": {"resource_schemas": []}}}, "not as `terraform"),
        (provider(size=attribute("optional", ["list"])), "no type that Terraform knows"),
    ],
)
def test_an_unusable_schema(audit, published, message):
    result = audit(widget(), published)
    assert result.exit_code == 2 and message in result.stderr and "schema.json" in result.stderr


def test_a_schema_as_powershell_saves_it(audit, cli, tmp_path):
    clean = audit(widget(size=READ_ONLY), provider(size=OPTIONAL))
    (tmp_path / "wide.json").write_text((tmp_path / "schema.json").read_text(), "utf-16")
    assert cli("audit", "spec.yaml", "--schema", "wide.json").stdout == clean.stdout


@pytest.mark.parametrize(
    ("spec", "theirs", "facts", "at_odds"),
    [
        (widget(size=STRING), attribute("required"), ["omitted"], "provider"),
        (widget(["size"], size=STRING), OPTIONAL, ["omitted", "left_empty"], "spec"),
        (widget(["size"], size=STRING), OPTIONAL, ["omitted", "filled_in"], "both"),
        (widget(size=READ_ONLY), OPTIONAL, ["accepted"], "spec"),
        (widget(size=STRING), attribute("computed"), ["accepted"], "provider"),
        (widget(size=STRING), attribute("required"), ["accepted"], "unknown"),
        (widget(size=STRING), None, ["accepted"], "provider"),
        (widget(), OPTIONAL, [], "spec"),
    ],
)
def test_who_is_at_odds_with_the_api(audit, save, spec, theirs, facts, at_odds):
    seen = {"format": 1, "resources": {"POST /widgets": {"/size": facts}}}
    seen["responses"] = {"GET /widgets/{id}": {} if facts else {"/size": ["undeclared"]}}
    save(seen, "seen.yaml")
    config = save({"observations": "seen.yaml"}, "config.yaml")
    published = provider(**{"size": theirs} if theirs else {})
    (found,) = found_in(audit(spec, published, "-c", config, *JSON)).values()
    assert (found["attribute"], found["at_odds"]) == ("size", at_odds)


ADOPTABLE = widget(
    ["size"],
    size=STRING,
    vlanID=INTEGER,
    rules=array(obj("action", required=["action"])),
    tags=array(STRING),
    site=obj("zone", required=["zone"]),
    pin=STRING,
)
HAND_WRITTEN = provider(
    "demo_cloud_widget",
    size=FILLED,
    vlanid=attribute("computed", "number"),
    rule=block("list", 1, action=OPTIONAL),
    tags=attribute("optional", ["set", "string"]),
    # Terraform could never settle this one's plans, so providergen refuses it.
    site={
        "nested_type": {"attributes": {"zone": attribute("required")}},
        "optional": True,
        "computed": True,
    },
    pin=attribute("optional", sensitive=True),
    legacy=OPTIONAL,
)


def test_adoption_leaves_only_what_cannot_be_adopted(audit, cli, tmp_path):
    assert len(found_in(audit(ADOPTABLE, HAND_WRITTEN, *JSON))) == 10
    edits = found_in(audit(ADOPTABLE, HAND_WRITTEN, "--adopt", "-o", "new/config.yaml", *JSON))
    assert cli("generate", "-c", "new/config.yaml", "--target", "listing").exit_code == 0
    listing = (tmp_path / "out/schema.txt").read_text()
    for line in ("vlanid  integer  computed", "rule.action  string  optional", "tags  set(string)"):
        assert f"\ncloud_widget.{line}" in listing
    assert "\ncloud_widget.pin  string  optional  sensitive" in listing
    left = found_in(cli("audit", "-c", "new/config.yaml", "--schema", "schema.json", *JSON))
    assert left.keys() == {("wrong-flag", "site")}
    assert edits.keys() == left.keys()
    assert "\ncloud_widget.rule  list(object)  required  block" in listing


def test_the_printed_config_is_usable_and_adopting_it_changes_nothing(audit, cli, save):
    printed = audit(ADOPTABLE, HAND_WRITTEN, "--adopt").stdout
    assert "#     legacy: The spec lacks it. It is sent as legacy." in printed
    again = cli("audit", "-c", save(printed, "c.yaml").name, "--schema", "schema.json", "--adopt")
    assert again.stdout == printed


def test_adoption_keeps_the_users_own_config(audit, save):
    shared = {"description": "Mine."}
    schema = {"ignores": ["tags"], "attributes": {"overrides": {"vlanID": shared, "name": shared}}}
    config = save({"resources": {"widget": {"schema": schema}}}, "config.yaml")
    printed = audit(with_gadget(ADOPTABLE), HAND_WRITTEN, "-c", config, "--adopt").stdout
    adopted = yaml.safe_load(printed)
    assert "discover" not in adopted and list(adopted["resources"]) == ["cloud_widget"]
    schema = adopted["resources"]["cloud_widget"]["schema"]
    overrides = schema["attributes"]["overrides"]
    assert (schema["ignores"], overrides["name"]) == (["tags"], shared)
    assert overrides["vlanID"] == shared | {"name": "vlanid", "flag": "computed"}


def test_adoption_keeps_the_schema_version(audit):
    published = provider()
    (schemas,) = published["provider_schemas"].values()
    schemas["resource_schemas"]["demo_widget"]["version"] = 2
    adopted = yaml.safe_load(audit(widget(), published, "--adopt").stdout)
    assert adopted["resources"]["widget"]["schema_version"] == 2


@pytest.mark.parametrize("version", [0, 2])
def test_a_name_that_cannot_be_kept_raises_the_schema_version(audit, cli, save, version):
    # Terraform allows a leading underscore, and providergen does not.
    spec, published = widget(part=obj("_rev")), provider(part=block("single", _rev=OPTIONAL))
    (schemas,) = published["provider_schemas"].values()
    schemas["resource_schemas"]["demo_widget"]["version"] = version
    printed = audit(spec, published, "--adopt").stdout
    entry = yaml.safe_load(printed)["resources"]["widget"]
    assert entry["schema_version"] == version + 1
    assert entry["schema"]["attributes"]["overrides"]["part.rev"]["former_names"] == ["_rev"]
    again = cli("audit", "-c", save(printed, "c.yaml").name, "--schema", "schema.json", "--adopt")
    assert again.stdout == printed


def test_names_that_are_kept_need_no_schema_version(audit):
    assert "schema_version" not in audit(ADOPTABLE, HAND_WRITTEN, "--adopt").stdout


def test_hidden_warnings_are_shown_by_the_option_that_it_names(audit):
    spec = widget(**{name: {"$ref": f"#/{name}"} for name in "abcde"})
    assert "--verbose" in audit(spec, provider()).stderr
    assert audit(spec, provider(), "--verbose").stderr.count("warning:") >= 5


def test_adoption_never_overwrites(audit, save):
    mine = save("# mine\n", "config.yaml")
    result = audit(ADOPTABLE, HAND_WRITTEN, "--adopt", "-o", mine)
    assert result.exit_code == 2 and mine.read_text() == "# mine\n"


def test_fabric(cli, shared):
    result = cli("audit", shared / FABRIC, "--schema", shared / PUBLISHED, *JSON)
    router = [f for f in report(result)["findings"] if f["resource"] == "fabric_cloud_router"]
    sets = [found["attribute"] for found in router if found["rule"] == "unstable-set"]
    assert (sets, result.exit_code) == (["account", "location", "order", "project"], 1)
    (number,) = (found for found in router if found.get("attribute") == "account.account_number")
    assert number["message"].startswith("Published as optional_computed; should be required")


@pytest.mark.corpus
def test_fabric_adopted(cli, shared):
    schema = "--schema", shared / PUBLISHED
    assert cli("audit", shared / FABRIC, *schema, "--adopt", "-o", "config.yaml").exit_code == 0
    left = {
        found["rule"]
        for found in report(cli("audit", "-c", "config.yaml", *schema, *JSON))["findings"]
    }
    assert not left & {"wrapped-object", "wrong-flag", "different-name", "surplus-attribute"}


@pytest.mark.targets
@pytest.mark.corpus
def test_a_generated_provider_passes_its_own_audit(cli, save, request, tmp_path):
    config = "-c", request.config.rootpath / "specs/example/config.yaml"
    cli("generate", *config)
    served = {"provider_schemas": {"example.com/acme/acme": tofu.build(tmp_path / "out").schema()}}
    result = cli("audit", *config, "--schema", save(json.dumps(served), "schema.json"), *JSON)
    assert report(result)["findings"] == []


def test_adopting_generates_only_what_was_published(cli, save):
    router = {"block": {"attributes": {"name": {"type": "string", "required": True}}}}
    published = {"example.com/acme/acme": {"resource_schemas": {"acme_router": router}}}
    schema = save({"provider_schemas": published}, "published.yaml")
    cli("audit", ROOT / "specs/example/spec.yaml", "--schema", schema, "--adopt", "-o", "c.yaml")
    model = providergen.build(config="c.yaml").model
    assert ([resource.name for resource in model.resources], model.data_sources) == (["router"], ())
