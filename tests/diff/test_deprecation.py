"""Deprecations from the spec and the config, and a removed attribute that stays as one."""

import json

import pytest

import providergen
import tofu
from providergen.emit import emit
from small_specs import INTEGER, STRING, array, attributes, obj, resource, widgets

GOING = {
    "oldName": STRING,
    "serial": INTEGER | {"readOnly": True},
    "limits": obj("soft", hard=INTEGER, required=["hard"]),
}
OLD = widgets(rules=array(obj("port", "note")), **GOING)
NEW = widgets(rules=array(obj("port")))


def test_the_specs_advice_and_the_configs_text_reach_both_targets(build):
    marked = STRING | {"deprecated": True, "description": "The size.\nDeprecated: use `plan`."}
    overrides = {"plan": {"deprecated": 'Use "tier".'}, "tier": {"deprecated": False}}
    entry = {"deprecated": "Use a gadget.", "schema": {"attributes": {"overrides": overrides}}}
    built = build(widgets(size=marked, plan=STRING, tier=marked), {"resources": {"widget": entry}})
    assert resource(built).deprecated and not attributes(built)["tier"].deprecated

    go = emit(built.model, "terraform")["terraform/resource_widget/schema_gen.go"]
    pulumi = emit(built.model, "pulumi")["pulumi/schema.json"]
    for message in ("Deprecated: use `plan`.", 'Use "tier".', "Use a gadget."):
        assert json.dumps(message) in go and json.dumps(message) in pulumi


@pytest.fixture
def kept(cli, save):
    """The config that diff offers, once the old spec's provider is in `old`."""
    assert cli("generate", save(OLD, "old.yaml"), "-o", "old", "--name", "demo").exit_code == 0
    result = cli("diff", "old", save(NEW, "new.yaml"))
    assert result.exit_code == 1 and "to keep it for a release, as deprecated" in result.stdout
    offer = result.stdout.partition("merge this into the config:\n")[2].strip("\n")
    return save(offer.partition("\n\n")[0] + "\n  provider: {name: demo}", "config.yaml")


def test_the_offer_turns_each_removal_into_a_deprecation(cli, kept):
    result = cli("diff", "old", "new.yaml", "-c", kept)
    assert result.exit_code == 0, result.output
    assert "It is deprecated." in result.stdout


CONFIGURATION = """
resource "demo_widget" "it" {
  name     = "a"
  old_name = "b"
  limits   = { hard = 1 }
  rules    = [{ port = "1", note = "n" }]
}
"""


@pytest.mark.targets
def test_a_kept_attribute_warns_and_is_never_sent(kept, tmp_path, api):
    providergen.generate("new.yaml", tmp_path / "new", kept, targets=["model", "terraform"])
    space = tofu.build(tmp_path / "new").workspace(DEMO_ENDPOINT=api.url)
    space.settle(CONFIGURATION)
    assert any("no longer has this attribute" in w for w in space.outcome("plan").warnings)
    space.settle('resource "demo_widget" "it" {\nname = "a"\nrules = [{ port = "1" }]\n}')
    for body in api.sent("POST") + api.sent("PATCH"):
        assert body | {"name": "a"} == {"name": "a", "rules": [{"port": "1"}]}
