"""A finding says whose claim it rests on, and an example that contradicts it stops it."""

from providergen.lint import lint
from small_specs import built, crud, obj, op, openapi, ref, save


def needs(folder, examples):
    calls = crud("/widgets", obj("id", "account", "size"))
    calls["POST /widgets"] = op(obj("account", "size"), obj("id"), "201")
    media = calls["POST /widgets"]["requestBody"]["content"]["application/json"]
    media["examples"] = {str(number): {"value": each} for number, each in enumerate(examples)}
    entry = {"schema": {"attributes": {"overrides": {"account": {"flag": "required"}}}}}
    config = save(folder / "config.json", {"resources": {"widget": entry}})
    findings = lint(built(folder, openapi(calls), config=config)).findings
    return [each.message for each in findings if each.rule == "missing-required-list"]


def test_a_claim_of_the_config_is_called_so(tmp_path):
    (message,) = needs(tmp_path, [])
    assert "according to a provider's config a create needs `account`" in message


def test_an_example_without_the_field_stops_the_finding(tmp_path):
    assert needs(tmp_path, [{"account": "a"}, {"size": "b"}]) == []


def test_an_output_that_only_the_config_knows_of_is_called_so(tmp_path):
    spec = openapi(crud("/widgets", ref("Widget")), Widget=obj("id", "name", "serial"))
    entry = {"schema": {"attributes": {"overrides": {"serial": {"flag": "computed"}}}}}
    config = save(tmp_path / "config.json", {"resources": {"widget": entry}})
    findings = lint(built(tmp_path, spec, config=config)).findings
    (message,) = (found.message for found in findings if found.rule == "missing-read-only")
    assert "sets `id`, and according to a provider's config also `serial`" in message
