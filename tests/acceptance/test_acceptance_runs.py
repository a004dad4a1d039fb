"""The generated tests under `go test`: they pass on a sound API, and fail on a faulty one."""

import re
import shutil
from pathlib import Path

import pytest

import tofu
from gitea import gitea  # noqa: F401
from mock_api import MockApi
from small_specs import STRING, crud, obj, openapi

pytestmark = [pytest.mark.targets, pytest.mark.slow]
ROOT = Path(__file__).parents[2]


def go_test(repository, *options, **variables):
    """Each test's result, and all that was printed."""
    env = {"TF_ACC": "1", "CHECKPOINT_DISABLE": "1", "GOWORK": "off"} | variables
    arguments = "test", "-C", "acceptance", "-v", "-count=1", *options
    done = tofu.run("go", *arguments, cwd=repository, env=env, check=False)
    results = {name: word for word, name in re.findall(r"--- (\w+): Test(\w+)", done.stdout)}
    return results, done.stdout + done.stderr


@pytest.fixture
def repository(cli, save, tmp_path):
    thing = obj("name", "description", required=["name"], id=STRING | {"readOnly": True})
    operations = crud("/sites", thing, "siteId") | crud("/sites/{siteId}/widgets", thing)
    spec = save(openapi(operations | crud("/zones/{zoneId}/rules", thing)))
    assert cli("init", spec, "--repository", "repo").exit_code == 0
    return tmp_path / "repo"


def test_the_module_is_clean_and_calls_nothing_unasked(repository):
    tofu.assert_clean(repository / "acceptance")
    for module in repository / "acceptance", ROOT / "templates/acceptance":
        tofu.go("mod", "tidy", "-diff", cwd=module)
    tofu.run("tofu", "fmt", "-check", "-diff", "-recursive", cwd=repository / "acceptance")
    results, _ = go_test(repository, TF_ACC="")
    assert results.pop("Schemas") == "PASS" and list(results.values()) == ["SKIP"] * 3
    results, printed = go_test(repository, "-run=Site$", DEMO_ENDPOINT="")
    assert results == {"AccSite": "FAIL"} and "Set DEMO_ENDPOINT" in printed


@pytest.mark.parametrize("program", ["tofu", "terraform-1.15"])
def test_each_step_reaches_the_api_and_nothing_is_left(repository, program):
    tofu.require(program)
    with MockApi() as api:
        variables = {"DEMO_ENDPOINT": api.url, "TF_ACC_TERRAFORM_PATH": shutil.which(program)}
        results, printed = go_test(repository, "-run=Rule|Widget", **variables)
    assert results == {"AccRule": "SKIP", "AccSiteWidget": "PASS"}, printed
    assert [(r.method, r.path) for r in api.requests if r.method != "GET"] == [
        ("POST", "/sites"),
        ("POST", "/sites/1/widgets"),
        ("PATCH", "/sites/1/widgets/2"),
        ("DELETE", "/sites/1/widgets/2"),
        ("DELETE", "/sites/1"),
    ]
    assert api.objects == {}


def test_a_variable_comes_from_the_environment(repository):
    with MockApi() as api:
        api.on("GET", (200, {"name": "there"}), path="/sites")
        _, printed = go_test(
            repository, "-run=Rule", DEMO_ENDPOINT=api.url, TF_VAR_rule_zone_id="z"
        )
    assert ("PATCH", "/zones/z/rules/1") in [(r.method, r.path) for r in api.requests], printed


def test_an_object_that_comes_back_after_its_delete_fails(repository):
    with MockApi() as api:

        def delete_for_one_read(request):
            api.on("GET", (404, {"message": "no such thing"}), times=1, path=request.path)
            return 204, None

        api.on("DELETE", delete_for_one_read)
        results, printed = go_test(repository, "-run=Site$", DEMO_ENDPOINT=api.url)
    assert results == {"AccSite": "FAIL"} and "Step 5/5" in printed, printed


def test_a_value_that_an_import_loses_fails(cli, repository):
    config = repository / "providergen.yaml"
    hidden = "    schema: {attributes: {overrides: {description: {may_be_absent: true}}}}\n"
    config.write_text(config.read_text().replace("  site:\n", f"  site:\n{hidden}", 1))
    tests = {path: path.read_text() for path in (repository / "acceptance").glob("*.go")}
    assert cli("generate", "-c", config).exit_code == 0
    for path, text in tests.items():
        path.write_text(text)
    with MockApi() as api:
        api.show = lambda held: {key: held[key] for key in held.keys() - {"description"}}
        results, printed = go_test(repository, "-run=Site$", DEMO_ENDPOINT=api.url)
    assert results == {"AccSite": "FAIL"} and "description: the import shows []" in printed, printed


def test_against_gitea(cli, gitea, tmp_path):  # noqa: F811
    cli("init", gitea.spec, "-c", ROOT / "specs/gitea/config.yaml", "--repository", "repo")
    variables = {"GITEA_ENDPOINT": gitea.api, "GITEA_API_KEY": gitea.token}
    results, printed = go_test(tmp_path / "repo", **variables)
    assert list(results.values()) == ["PASS"] * 7, printed
    with gitea.client() as client:
        assert client.get("/orgs").json() == client.get("/user/applications/oauth2").json() == []
