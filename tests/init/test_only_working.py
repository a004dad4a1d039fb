"""init --only-working."""

import json

import pytest

from small_specs import crud, obj, openapi

VERDICTS = {
    "POST /ants": {"result": "works"},
    "POST /bees": {"result": "works_except", "attributes": ["name"]},
    "POST /cats": {"result": "fails", "step": "update"},
    "POST /dogs": {"result": "untried"},
}
START = "spec: spec.yaml\nobservations: seen.yaml\n"
CAT = """\
  cat:
    # Mine.
    description: |
      Purrs.
    lag_seconds: 5
"""


@pytest.fixture(autouse=True)
def inputs(save):
    nouns = "ants", "bees", "cats", "dogs", "eels"
    save(openapi({k: v for n in nouns for k, v in crud(f"/{n}", obj("id", "name")).items()}))
    save({"format": 3, "verdicts": VERDICTS}, "seen.yaml")


def names(file, section):
    return [each["name"] for each in json.loads(file.read_text())[section]]


@pytest.mark.parametrize("more", ["", f"discover: true\nresources:\n{CAT}"])
def test_the_others_become_comments_that_say_why(cli, save, tmp_path, more):
    done = cli("init", "-c", save(START + more, "c.yaml"), "--only-working", "--repository", "repo")
    assert done.exit_code == 0, done.output
    model = tmp_path / "repo/model.json"
    assert names(model, "resources") == names(model, "data_sources") == ["ant", "bee"]
    written = (tmp_path / "repo/providergen.yaml").read_text()
    assert "#  cat: {create: {path: /cats, method: POST}} # It failed at update.\n" in written
    assert written.count("# It was not tried.") == 2
    assert ("#    lag_seconds: 5\n" in written) == bool(more)


def test_a_config_that_lists_its_resources_gains_none(cli, save, tmp_path):
    config = save(f"{START}resources:\n{CAT}  ant: {{lag_seconds: 1}}\n  dog: {{}}\n", "c.yaml")
    assert cli("init", "-c", config, "--only-working", "-o", "new.yaml").exit_code == 0
    cli("generate", "-c", "new.yaml", "--target", "model")
    assert names(tmp_path / "out/model.json", "resources") == ["ant"]


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("spec: spec.yaml\n", "finds no resource that works"),
        (START + "resources: {cat: {}}\n", "finds no resource that works"),
        (START + "resources: {ant: {}, cat: {}}\n", "Write each entry out"),
        (START + "resources:\n  cat: &all {lag_seconds: 1}\n  ant: *all\n", "Write each entry out"),
    ],
)
def test_a_refusal_leaves_nothing(cli, save, tmp_path, config, message):
    done = cli("init", "-c", save(config, "c.yaml"), "--only-working", "--repository", "repo")
    assert done.exit_code == 2 and message in done.stderr
    assert not (tmp_path / "repo").exists()
