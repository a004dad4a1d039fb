"""tests/verify has every kind of mistake, and takes too long for CI."""

import pytest

import tofu
from small_specs import STRING, crud, obj, openapi


@pytest.mark.targets
def test_verify_fails_on_a_wrong_flag_and_only_there(cli, save):
    tofu.require("go"), tofu.require("tofu")
    thing = obj("name", "zone", id=STRING | {"readOnly": True}, required=["zone"])
    spec = save(openapi(crud("/rights", thing) | crud("/wrongs", thing)))
    wrong = {"schema": {"attributes": {"overrides": {"zone": {"flag": "computed"}}}}}
    config = save({"spec": str(spec), "resources": {"right": {}, "wrong": wrong}}, "config.yaml")
    cli("generate", "-c", config, "--target", "model", "--target", "terraform")
    result = cli("verify", "-c", config)
    assert result.exit_code == 1, result.output
    failed = {line.split()[0] for line in result.stdout.splitlines() if "FAILED" in line}
    assert failed == {"wrong"}
    assert "\nwrong.zone: create (minimal; full): POST /wrongs is refused" in result.stdout
