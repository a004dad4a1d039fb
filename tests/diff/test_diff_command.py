"""The sides that `diff` takes, the config that it reads, and the causes that it names."""

import json
import os

import pytest
import yaml

from corpus import FABRIC
from repository import commit, git
from small_specs import STRING, crud, obj, openapi
from spec_pairs import changes, report, widget, with_gadget

JSON = "--format", "json"
REMOVED = [("attribute-removed", "widget.size")]


def sizes(*values):
    return widget(size=STRING | {"enum": list(values)})


def overrides(resource="widget", **paths):
    return {"resources": {resource: {"schema": {"attributes": {"overrides": paths}}}}}


@pytest.fixture
def diff(cli, save):
    def run(old, new, config=None):
        options = ["-c", save(config, "config.yaml")] if config else []
        return cli("diff", save(old, "old.yaml"), save(new, "new.yaml"), *options, *JSON)

    return run


@pytest.fixture
def generate(cli, save):
    def run(out, spec, config=None, *more):
        options = ["-c", save(config, "config.yaml")] if config else []
        result = cli("generate", save(spec), *options, "-o", out, "--target", "model", *more)
        assert result.exit_code == 0, result.output

    return run


@pytest.mark.parametrize("old", ["out", "spec.yaml"])
def test_an_overlay_applies_to_each_spec(cli, save, generate, old):
    action = {"target": "$..properties.size", "remove": True}
    overlay = save({"overlay": "1.0.0", "actions": [action]}, "overlay.yaml")
    generate("out", widget(size=STRING), None, "--overlay", overlay)
    new = save(sizes("small"), "new.yaml")
    assert cli("diff", old, new, "--overlay", overlay).stdout == "No changes.\n"
    assert cli("diff", old, new).stdout != "No changes.\n"


@pytest.mark.parametrize("old", ["out", "out/model.json", "spec.yaml"])
@pytest.mark.parametrize("revision", ["", "main:", "HEAD:./"])
def test_every_form_of_side(cli, save, generate, tmp_path, old, revision):
    generate("out", widget(size=STRING))
    if revision:
        commit(tmp_path)
        generate("out", widget())
    assert changes(cli("diff", revision + old, save(widget(), "new.yaml"), *JSON)) == REMOVED


def test_a_spec_of_many_files_at_a_revision(cli, save, tmp_path, monkeypatch):
    save(openapi(crud("/widgets", {"$ref": "../shared parts/widget.schema"})), "api/spec.yaml")
    save(obj("id", "name", "size"), "shared parts/widget.schema")
    save("*.schema export-ignore\n", ".gitattributes")
    commit(tmp_path)
    save(obj("id", "name"), "shared parts/widget.schema")
    before = git(tmp_path, "status", "--porcelain")
    monkeypatch.chdir(tmp_path / "api")
    for old in ("main:api/spec.yaml", "main:./spec.yaml"):
        result = cli("diff", old, "spec.yaml", *JSON)
        assert changes(result) == REMOVED
        assert report(result)["findings"][0]["file"] == "main:shared parts/widget.schema"
    assert git(tmp_path, "status", "--porcelain") == before


@pytest.mark.parametrize(
    ("old", "message"),
    [
        ("absent.yaml", "absent.yaml: cannot read this file"),
        ("trunk:spec.yaml", 'git has no revision "trunk"'),
        ("main:absent.yaml", '"main" has no file or folder "absent.yaml"'),
        ("main:../spec.yaml", "inside the repository"),
        ("main:bad.yaml", "main:bad.yaml:2: not valid YAML"),
        ("newer.json", "written by a newer providergen"),
        ("listed", "has no model.json"),
    ],
)
def test_an_unusable_side(cli, save, tmp_path, old, message):
    cli("generate", save(widget()), "-o", "listed", "--target", "listing")
    save("a: [\n", "bad.yaml")
    save('{"format": 99, "provider": {}}', "newer.json")
    commit(tmp_path)
    result = cli("diff", old, "spec.yaml")
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


def test_a_revision_is_never_an_option_of_gits(cli, save, tmp_path):
    save(widget())
    commit(tmp_path)
    result = cli("diff", "--", "--index-output=made:spec.yaml", "spec.yaml")
    assert result.exit_code == 2 and not (tmp_path / "made").exists()


def test_a_file_with_a_colon_in_its_name_is_that_file(cli, save):
    assert cli("diff", save(widget(), "v:1.yaml").name, save(widget())).stdout == "No changes.\n"


def test_a_side_may_be_a_pipe(cli, save):
    reading, writing = os.pipe()
    with os.fdopen(reading, "rb"):
        os.write(writing, json.dumps(widget(size=STRING)).encode())
        os.close(writing)
        assert changes(cli("diff", f"/dev/fd/{reading}", save(widget()), *JSON)) == REMOVED


def test_a_spec_takes_a_stored_models_provider_name(cli, generate):
    generate("out", widget(), None, "--name", "other")
    assert cli("diff", "out", "spec.yaml").stdout == "No changes.\n"


def test_a_broken_reference_is_not_passed_off_as_a_removal(diff):
    broken = with_gadget(widget(), part={"$ref": "absent.yaml"})
    assert "absent.yaml" in diff(with_gadget(widget()), broken).stderr


def test_an_override_need_match_only_one_side(diff):
    config = overrides(size={"sensitive": True}, colour={"flag": "optional"})
    one_line = yaml.safe_dump(config, default_flow_style=True, width=1000)
    result = diff(widget(size=STRING), widget(colour=STRING), one_line)
    assert changes(result) == [*REMOVED, ("attribute-added", "widget.colour")]


def test_an_override_must_match_one_side(diff):
    result = diff(widget(size=STRING), widget(), overrides(sise={"sensitive": True}))
    assert result.exit_code == 2 and 'Did you mean "size"?' in result.stderr


@pytest.mark.parametrize("entry", [{}, {"create": {"path": "/gadgets", "method": "POST"}}])
def test_a_configured_resource_may_come_or_go(diff, entry):
    config = overrides("gadget", label={"flag": "required"}) | {"data_sources": {"gadget": {}}}
    config["resources"]["gadget"] |= entry
    one, both = widget(), with_gadget(widget())
    places = "gadget", "data.gadget"
    gone = diff(both, one, config)
    assert changes(gone) == [("resource-removed", place) for place in places]
    assert report(gone)["findings"][0]["cause"] == ["spec"]
    assert changes(diff(one, both, config)) == [("resource-added", place) for place in places]
    assert diff(one, one, config).exit_code == 2


def test_a_wrong_override_of_a_resource_that_goes_is_an_error(diff):
    result = diff(with_gadget(widget()), widget(), overrides("gadget", lable={"flag": "required"}))
    assert result.exit_code == 2 and '"lable" matches nothing' in result.stderr


def test_a_configured_operation_may_go(diff):
    config = {"resources": {"widget": {"delete": {"path": "/widgets/{id}", "method": "DELETE"}}}}
    without = widget(without=["DELETE"])
    assert changes(diff(widget(), without, config)) == [("operation-removed", "widget")]
    assert "neither spec has" in diff(without, without, config).stderr


def accepting(change, reason="Nobody uses it."):
    return {"accept": [{"change": change, "reason": reason}]}


def test_an_accepted_change_passes_and_is_still_major(diff):
    (found,) = report(diff(sizes(*"sml"), sizes(*"sm")))["findings"]
    result = diff(sizes(*"sml"), sizes(*"sm"), accepting(found["id"]))
    assert result.exit_code == 0
    assert report(result)["findings"][0]["accepted"] == "Nobody uses it."
    assert report(result)["summary"]["bump"] == "major"


def test_an_acceptance_does_not_cover_a_later_change(diff):
    (found,) = report(diff(sizes(*"sml"), sizes(*"sm")))["findings"]
    result = diff(sizes(*"sm"), sizes("s"), accepting(found["id"]))
    assert result.exit_code == 1 and "does not accept the change that is there" in result.stderr


def test_a_whole_kind_can_be_accepted(diff):
    config = accepting("pulumi-output-optional", "We ship no Pulumi SDK.")
    assert diff(widget(["size"], size=STRING), widget(size=STRING), config).exit_code == 0
    assert diff(widget(size=STRING), widget(), config).exit_code == 1


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (accepting("enum-narrowed", " "), "say why"),
        ({"accept": [{"change": "enum-narrowed"}]}, 'needs the key "reason"'),
        (accepting("enum-narowed/widget.size/0"), 'Did you mean "enum-narrowed"?'),
    ],
)
def test_an_unusable_acceptance(diff, config, message):
    result = diff(widget(), widget(), config)
    assert result.exit_code == 2 and message in result.stderr and "config.yaml:" in result.stderr


def test_accepting_leaves_the_output_fresh(cli, save, generate):
    generate("out", widget())
    config = save(accepting("enum-narrowed"), "config.yaml")
    assert cli("generate", "spec.yaml", "-c", config, "--target=model", "--check").exit_code == 0


def causes(result):
    return {found["rule"]: found["cause"] for found in report(result)["findings"]}


def test_spec_and_config_are_told_apart(cli, generate):
    generate("old", sizes(*"sm"))
    generate("new", sizes("s"), {"discover": True} | overrides(size={"flag": "required"}))
    found = causes(cli("diff", "old", "new", *JSON))
    assert found == {"now-required": ["config"], "enum-narrowed": ["spec"]}


def test_the_generators_version_is_a_cause(cli, save, generate, tmp_path):
    generate("new", widget(size=STRING))
    model = json.loads((tmp_path / "new/model.json").read_text())
    model["resources"][0]["attributes"][-1]["replace"] = True
    old = save(json.dumps(model | {"generator_version": "0.0.1"}), "old.json")
    assert causes(cli("diff", old, "new", *JSON)) == {"no-longer-replaces": ["generator"]}


def test_a_cause_has_its_line(cli, generate, tmp_path):
    generate("old", sizes(*"sm"))
    generate("new", sizes("s"), {"spec": "spec.yaml"})
    for new in ("spec.yaml", "new"):
        (found,) = report(cli("diff", "old", new, "-c", "config.yaml", *JSON))["findings"]
        lines = (tmp_path / found["file"]).read_text().splitlines()
        assert lines[found["line"] - 1].strip() == "size:"


def test_fabric(cli, save, shared):
    for out, spec in (("old", FABRIC), ("new", "cases/fabric/spec-4.14.yaml")):
        cli("generate", shared / spec, "-o", out, "--target", "model")
    result = cli("diff", "old", "new")
    lines = result.stdout.splitlines()
    assert result.exit_code == 1 and len(lines) <= 40
    assert lines[0].startswith("1 breaking change,")
    assert lines[4] == '  port.settings.package_type: It no longer accepts "FREE".'
    safe = result.stdout.partition("\nSafe\n")[2]
    for added in ("internet_access", "vpic_interface", "VPIC_INTERFACE", "DELETE /fabric/v4/ports"):
        assert added in safe
    pasted = "\n".join(lines[-2:]).replace("reason: ''", "reason: No port has it.")
    assert cli("diff", "old", "new", "-c", save(pasted, "config.yaml")).exit_code == 0


def test_a_configured_path_that_has_moved_is_pointed_out(cli, save):
    paths = ("/widgets", "/v2/widgets")
    old, new = (save(openapi(crud(path, obj("id", "a"))), f"{len(path)}.yaml") for path in paths)
    config = save("resources: {widget: {create: {path: /widgets, method: POST}}}", "c.yaml")
    assert 'Did you mean "POST /v2/widgets"?' in cli("diff", old, new, "-c", config).stderr
