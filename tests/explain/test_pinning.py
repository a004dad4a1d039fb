"""`explain --guesses --write`, on configs as people write them."""

import json
import re
from pathlib import Path

import pytest
import yaml

import providergen
from conftest import ROOT
from small_specs import listing

EXAMPLE = ROOT / "specs/example/spec.yaml"
CREATE = "create: {path: /routers, method: POST}"
OVERRIDES = "resources:\n  router:\n    schema:\n      attributes:\n        overrides:\n"
BLOCKS = {
    "empty": "",
    "only a comment": "# Nothing yet.",
    "no resource": "---\nprovider:\n  name: acme  # ours\n",
    "an empty entry": "resources:\n  router:  # later\n  access_token:\n",
    "comments": f"resources:\n  router:\n    {CREATE}  # x\n\n# Left over:\n#   GET /a\n",
    "four spaces": f"resources:\n    router:\n        {CREATE}\nprovider: {{name: acme}}",
    "a list last": "resources:\n  router:\n    schema:\n      ignores:\n      - package\n",
    "a block of text last": "resources:\n  router:\n    description: |\n      é 😀\n\n# end\n",
    "an override": f"{OVERRIDES}          name:\n            description: Mine.\n",
}
FLOWS = {
    "flow": "resources: {router: {}, access_token: }  # both",
    "a trailing comma": f"resources:\n  router: {{\n    {CREATE},\n  }}\n",
    "null": "resources:\n  router: ~  # later\n",
    "another spelling": f"{OVERRIDES}          account.accountName: {{description: Mine.}}\n",
    "an empty flag": f"{OVERRIDES}          name:\n            flag:\n            reason: Mine.\n",
    "a new name": f"{OVERRIDES}          account: {{name: billing}}\n",
    "json": json.dumps({"resources": {"router": {"description": "#1"}}}, indent="\t"),
}


def write(cli, content, *more):
    config = Path("config.yaml")
    config.write_bytes(content)
    return cli("explain", EXAMPLE, *more, "-c", config, "--guesses", "--write"), config


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("form", BLOCKS | FLOWS)
def test_it_settles_every_guess_and_changes_nothing_else(cli, save, form, encoding):
    text = (BLOCKS | FLOWS)[form]
    before = listing(providergen.build(EXAMPLE, save(text, "before.yaml")))
    result, config = write(cli, text.encode(encoding))
    assert (result.exit_code, "guessed=" in before) == (0, True), result.output
    assert listing(providergen.build(EXAMPLE, config)) == re.sub(r"  guessed=\S+", "", before)
    written = config.read_text(encoding="utf-8")
    assert re.findall("#.*", written) == re.findall("#.*", text) or form == "json"
    if form in BLOCKS:
        lines = iter(written.splitlines())
        assert all(line in lines for line in text.splitlines())


def test_each_override_says_why_unless_it_has_a_reason_already(cli):
    _, config = write(cli, f"{OVERRIDES}          package: {{reason: Mine.}}\n".encode())
    overrides = yaml.safe_load(config.read_text())["resources"]["router"]["schema"]["attributes"]
    assert overrides["overrides"]["package"] == {"reason": "Mine.", "flag": "optional"}
    name = overrides["overrides"]["name"]
    assert name["reason"] == "Guessed: Most APIs need a name."


def test_it_keeps_windows_line_ends_and_json(cli):
    _, config = write(cli, b"resources:\r\n  router:\r\n")
    assert config.read_bytes().count(b"\n") == config.read_bytes().count(b"\r\n") > 2
    _, config = write(cli, FLOWS["json"].encode())
    assert json.loads(config.read_bytes())["resources"]["router"]["description"] == "#1"


def test_it_writes_only_what_is_named_and_a_second_run_writes_nothing(cli):
    result, config = write(cli, b"", "router.name")
    assert re.match(r"Wrote 1 guess to config.yaml; [1-9]\d* left", result.stdout)
    once = config.read_bytes()
    assert write(cli, once, "router.name")[0].stdout == "No guesses.\n"
    assert config.read_bytes() == once


def test_an_entry_that_an_anchor_shares_is_refused(cli):
    text = b"resources:\n  router: &same\n    description: Ours.\n  access_token: *same\n"
    result, config = write(cli, text)
    assert (result.exit_code, "merge them by hand" in result.stderr) == (2, True)
    assert config.read_bytes() == text


@pytest.mark.parametrize("arguments", [["--guesses"], ["router", "-c", "config.yaml"]])
def test_it_needs_guesses_and_a_config(cli, arguments):
    result = cli("explain", EXAMPLE, *arguments, "--write")
    assert (result.exit_code, "needs --guesses and -c" in result.stderr) == (2, True)
