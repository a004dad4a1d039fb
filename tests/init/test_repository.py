"""The files that init --repository writes."""

import json
import re
import shutil

import pytest

from mock_api import MockApi
from repository import commit, git
from small_specs import STRING, crud, obj, openapi, widgets


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def is_up_to_date(cli, folder):
    return cli("generate", "-c", folder / "providergen.yaml", "--check").exit_code == 0


def test_it_stands_alone_with_docs_where_the_registries_look(cli, repository, tmp_path):
    (tmp_path / "spec.yaml").unlink()
    moved = repository.rename(tmp_path / "moved")
    assert is_up_to_date(cli, moved)
    assert 'source = "acme/demo"' in (moved / "docs/index.md").read_text()
    assert (moved / "examples/resources/demo_widget/resource.tf").is_file()
    assert not (moved / "terraform/docs").exists()
    module = (moved / "terraform/go.mod").read_text().splitlines()[0]
    assert module == "module github.com/Acme/terraform-provider-demo/terraform"


def test_verify_takes_its_folder_from_the_config(cli, repository):
    done = cli("verify", "-c", repository / "providergen.yaml", "--resource", "wodget")
    assert done.exit_code == 2 and 'Did you mean "widget"?' in done.stderr


def test_the_users_files_are_written_once(cli, repository):
    for name in ("README.md", ".goreleaser.yml", "providergen.yaml", "docs/guide.md"):
        with (repository / name).open("a") as file:
            file.write("# Mine.\n")
    before = contents(repository)
    (repository / ".gitignore").unlink()
    done = cli("init", "spec.yaml", "--repository", "repo")
    assert done.exit_code == 0 and "Kept your README.md." in done.stdout
    cli("generate", "-c", "repo/providergen.yaml")
    assert contents(repository) == before


def test_a_spec_of_several_files_is_copied_whole_with_its_overlay(cli, save, tmp_path):
    spec = openapi(crud("/widgets", {"$ref": "../common/a widget.yaml"}))
    spec["components"]["schemas"]["Unused"] = {"$ref": "unused.yaml"}
    save(spec, "api/v1/entry.yaml")
    save(obj("a"), "api/v1/unused.yaml")
    save(obj("id", "name"), "api/common/a widget.yaml")
    action = {"target": "$.info", "update": {"title": "Other"}}
    overlay = save({"overlay": "1.0.0", "actions": [action]}, "fix.yaml")
    cli("init", "api/v1/entry.yaml", "--overlay", overlay, "--repository", "repo")
    assert contents(tmp_path / "repo/spec") == contents(tmp_path / "api")
    shutil.rmtree(tmp_path / "api")
    overlay.unlink()
    assert is_up_to_date(cli, tmp_path / "repo")
    assert "other_widget" in (tmp_path / "repo/docs/resources/widget.md").read_text()


def test_a_spec_in_the_repository_stays_where_it_is(cli, save, tmp_path):
    cli("init", save(widgets(), "api/openapi.yaml"), "--repository", ".")
    assert (tmp_path / "providergen.yaml").read_text().startswith("spec: api/openapi.yaml\n")
    assert is_up_to_date(cli, tmp_path) and not (tmp_path / "spec").exists()


def test_credentials_in_a_url_stay_out(cli, tmp_path):
    with MockApi() as api:
        api.on("GET", (200, widgets()))
        assert cli("init", f"{api.url}/api.json?key=hunter2", "--repository", "repo").exit_code == 0
    assert not any(b"hunter2" in content for content in contents(tmp_path / "repo").values())


@pytest.mark.parametrize(
    ("spec", "options", "message"),
    [
        (openapi({}), (), "nothing to generate"),
        (widgets(), ("--namespace", "a/b"), "a GitHub account"),
        (widgets(), ("-o", "config.yaml"), "takes no -o"),
    ],
)
def test_a_refusal_leaves_nothing(cli, save, tmp_path, spec, options, message):
    done = cli("init", save(spec), "--repository", "repo", *options)
    assert done.exit_code == 2 and message in done.stderr
    assert not (tmp_path / "repo").exists()


def test_another_spec_does_not_replace_the_first(cli, save, repository):
    before = contents(repository)
    done = cli("init", save(widgets(colour=STRING)), "--repository", "repo")
    assert done.exit_code == 2 and contents(repository) == before


def test_a_pull_request_shows_only_what_a_person_reads(repository):
    hook, guide = "terraform/internal/provider/hooks.go", "docs/guides/start.md"
    for path in hook, guide:
        (repository / path).parent.mkdir(exist_ok=True)
        (repository / path).touch()
    commit(repository)
    paths = git(repository, "ls-files", ":!.*", ":!:**/go.mod").split()
    marks = git(repository, "check-attr", "linguist-generated", "--", *paths).splitlines()
    assert {line.partition(":")[0] for line in marks if not line.endswith(": set")} == {
        *("CHANGELOG.md", "README.md", "providergen.yaml", "schema.txt", hook, guide),
        "terraform-registry-manifest.json",
    }


def names(folder, section):
    return [each["name"] for each in json.loads((folder / "model.json").read_text())[section]]


@pytest.fixture
def with_reports(save):
    spec = openapi(crud("/widgets", obj("id", "name")) | crud("/gadgets", obj("id", "name")))
    for noun in "reports", "regions":
        item = f"/{noun}/{{id}}"
        reads = openapi(crud(f"/{noun}", obj("id")))["paths"][item]
        spec["paths"][item] = {key: reads[key] for key in reads.keys() & {"get", "parameters"}}
    return save(spec, "api/spec.yaml")


def test_other_data_sources_are_comments_that_can_be_turned_on(cli, with_reports, tmp_path):
    cli("init", with_reports, "--repository", "repo")
    assert names(tmp_path / "repo", "data_sources") == ["gadget", "widget"]
    config = tmp_path / "repo/providergen.yaml"
    config.write_text(config.read_text().replace("#  report:", "  report:"))
    cli("generate", "-c", config, "--target", "model")
    assert names(tmp_path / "repo", "data_sources") == ["gadget", "report", "widget"]


CONFIG = """\
spec: spec.yaml # From the vendor.
overlays:
  - fix.yaml

# What the probe saw.
observations: ../seen.yaml
terraform: {address: registry.terraform.io/acme/demo}
discover: true
resources:
  widget:
    schema: {attributes: {overrides: {name: {sensitive: true}}}} # Mine.
data_sources:
  region: {}
"""


@pytest.fixture
def config(save, with_reports):
    action = {"target": "$.paths['/gadgets'].post", "update": {"description": "Amended."}}
    save({"overlay": "1.0.0", "actions": [action]}, "api/fix.yaml")
    save({"format": 2, "resources": {"POST /gadgets": {"/name": ["required"]}}}, "seen.yaml")
    return save(CONFIG, "api/config.yaml")


def test_a_config_comes_along_with_its_comments_and_files(cli, config, tmp_path):
    cli("generate", "-c", config, "-o", "before", "--target", "model")
    assert cli("init", "-c", config, "--repository", "repo").exit_code == 0
    assert config.read_text() == CONFIG
    shutil.rmtree(tmp_path / "api")
    (tmp_path / "seen.yaml").unlink()

    repo = tmp_path / "repo"
    assert is_up_to_date(cli, repo)
    assert names(repo, "data_sources") == ["gadget", "region", "widget"]
    before, after = (
        json.loads((tmp_path / f / "model.json").read_text()) for f in ("before", repo)
    )
    assert after["resources"] == json.loads(
        json.dumps(before["resources"]).replace("fix.yaml", "1-fix.yaml")
    )
    assert after["terraform"]["import_path"] == "github.com/acme/terraform-provider-demo/terraform"
    written = (repo / "providergen.yaml").read_text()
    assert all(comment in written for comment in re.findall("#.*", CONFIG))
    assert "\n#  report: {read: " in written


def test_a_folder_with_a_config_becomes_the_repository(cli, config, tmp_path):
    config = config.rename(config.with_name("providergen.yaml"))
    assert cli("init", "-c", config, "--repository", "api").exit_code == 0
    assert is_up_to_date(cli, tmp_path / "api") and (tmp_path / "api/docs/index.md").is_file()
    assert config.read_text().startswith("spec: spec.yaml # From the vendor.\noverlays:\n  - fix")


def test_a_released_data_source_stays(cli, save, with_reports, tmp_path):
    cli("generate", with_reports, "-o", "last", "--target", "model")
    config = save(json.dumps({"spec": "api/spec.yaml", "released": "last/model.json"}), "c.json")
    assert cli("init", "-c", config, "--repository", "repo").exit_code == 0
    assert names(tmp_path / "repo", "data_sources") == names(tmp_path / "last", "data_sources")
    assert (tmp_path / "repo/released.json").is_file()


def test_a_data_source_that_an_ephemeral_resource_reads_stays(cli, save, with_reports, tmp_path):
    config = save({"discover": True, "ephemeral_resources": {"report": {}}}, "c.yaml")
    assert cli("init", with_reports, "-c", config, "--repository", "repo").exit_code == 0
    assert names(tmp_path / "repo", "ephemeral_resources") == ["report"]


def test_without_a_repository_the_new_config_finds_the_same_files(cli, config, tmp_path):
    assert cli("init", "-c", config, "-o", "a/b/new.yaml").exit_code == 0
    for path, out in (config, "before"), ("a/b/new.yaml", "after"):
        cli("generate", "-c", path, "-o", out, "--target", "listing")
    assert contents(tmp_path / "before") == contents(tmp_path / "after")
    assert "discover: false" in (tmp_path / "a/b/new.yaml").read_text()


def test_packages_alone_make_no_repository(cli, save, tmp_path):
    config = save({"terraform": {"packages_only": True, "import_path": "a.test/b"}}, "c.yaml")
    done = cli("init", save(widgets()), "-c", config, "--repository", "repo")
    assert done.exit_code == 2 and "no provider to release" in done.stderr
    assert not (tmp_path / "repo").exists()
