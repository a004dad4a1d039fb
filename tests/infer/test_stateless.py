"""Actions and ephemeral resources in the model, and in the commands that read it."""

import copy

import pytest
import yaml

from providergen import InputError
from providergen.emit import emit
from stateless_spec import CONFIG, SPEC


def by_name(types):
    return {one.name: one for one in types}


def test_neither_is_generated_unasked(build):
    model = build(SPEC).model
    assert model.resources and not model.actions and not model.ephemeral_resources


def test_an_action_has_only_inputs_and_knows_its_job(build):
    restart = by_name(build(SPEC, CONFIG).model.actions)["server_restart"]
    names = [a.name for a in restart.attributes]
    assert names == ["delay", "hard", "login", "reason", "server_id", "zones"]
    assert not any(a.replace for a in restart.attributes)
    assert (restart.job_read.path, restart.wire.job.id) == ("/jobs/{job_id}", "job_id")


def test_an_ephemeral_resource_has_the_calls_that_it_needs(build):
    found = by_name(build(SPEC, CONFIG).model.ephemeral_resources)
    steps = {name: list(one.operations) for name, one in found.items()}
    assert steps == {
        "key": ["create", "read", "delete"],
        "password": ["read"],
        "session": ["create"],
    }


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"actions": {"server_restrat": {}}}, 'Did you mean "server_restart"'),
        (
            {"ephemeral_resources": {"s": {"open": {"path": "/sessions", "method": "POST"}}}},
            "no call was found that undoes it",
        ),
        ({"ephemeral_resources": {"kye": {}}}, "so it needs `open`"),
    ],
)
def test_a_config_that_cannot_work_is_refused(build, config, message):
    with pytest.raises(InputError, match=message):
        build(SPEC, config)


def test_what_init_suggests_can_be_turned_on(cli, save, build):
    printed = cli("init", save(SPEC)).stdout
    start, end = printed.index("# ephemeral_resources:"), printed.index("# These operations")
    lines = [line[2:] for line in printed[start:end].splitlines() if not line.startswith("# The")]
    model = build(SPEC, yaml.safe_load("\n".join(lines))).model
    assert list(by_name(model.actions)) == ["server_drain", "server_restart", "sessions"]
    assert list(by_name(model.ephemeral_resources)) == ["key"]


def test_explain_uses_the_configs_words(cli, save):
    options = (save(SPEC), "-c", save(CONFIG, "config.yaml"))
    assert "invoke POST /servers/{id}/restart" in cli("explain", *options, "server_restart").stdout
    assert "close  DELETE /keys/{id}" in cli("explain", *options, "ephemeral.key").stdout
    assert "  actions:\n    drain:" in cli("explain", *options, "action.drain.server_id").stdout


def test_diff_compares_them(cli, save):
    new = copy.deepcopy(SPEC)
    del new["paths"]["/sessions"]
    body = new["paths"]["/servers/{id}/restart"]["post"]["requestBody"]
    body["content"]["application/json"]["schema"]["required"] = ["reason"]
    result = cli("diff", save(SPEC), save(new, "new.yaml"), "-c", save(CONFIG, "config.yaml"))
    assert result.exit_code == 1
    assert "action.server_restart.reason" in result.stdout
    assert "ephemeral.session" in result.stdout and "ephemeral resource is removed" in result.stdout


def test_each_has_a_page_and_lines_in_the_listing(build):
    model = build(SPEC, CONFIG).model
    files = emit(model, "terraform")
    assert "  config {\n" in files["terraform/docs/actions/server_restart.md"]
    assert 'ephemeral "demo_key" "example"' in files["terraform/docs/ephemeral-resources/key.md"]
    assert "action:server_restart.delay  integer" in emit(model, "listing")["schema.txt"]
