"""A provider made from Gitea's spec, specs/gitea/config.yaml and a probe, against a real Gitea."""

import shutil
from pathlib import Path

import pytest

import providergen
import tofu

pytestmark = pytest.mark.targets

CONFIG = Path(__file__).parents[3] / "specs/gitea/config.yaml"
KINDS = ("organization", "repository", "label", "team", "webhook", "oauth2_application")
LISTS = ("/orgs", "/repos/search", "/user/applications/oauth2")
ADDRESSES = [f"gitea_{kind}.it" for kind in KINDS]
FIRST = """
variable "url" {}
resource "gitea_organization" "it" {
  username    = "runtime"
  full_name   = "Runtime"
  description = "first"
  location    = "Lisbon"
}
resource "gitea_repository" "it" {
  org         = gitea_organization.it.username
  name        = "tools"
  description = "first"
  website     = "https://example.com"
  auto_init   = true
  has_wiki    = false
}
resource "gitea_label" "it" {
  owner       = gitea_organization.it.username
  repo        = gitea_repository.it.name
  name        = "bug"
  color       = "#FF0000"
  description = "first"
}
resource "gitea_team" "it" {
  org         = gitea_organization.it.username
  name        = "writers"
  description = "first"
  permission  = "write"
  units       = ["repo.pulls", "repo.code", "repo.issues"]
}
resource "gitea_webhook" "it" {
  owner         = gitea_organization.it.username
  repo          = gitea_repository.it.name
  type          = "gitea"
  events        = ["push", "issues"]
  branch_filter = "first"
  config        = { url = var.url, content_type = "json", secret = "hush-hush" }
}
resource "gitea_oauth2_application" "it" {
  name          = "first"
  redirect_uris = [var.url]
}
"""
SECOND = FIRST.replace("first", "second").replace('website     = "https://example.com"', "")


def test_six_resources_through_their_whole_cycle(gitea, tmp_path, cli, monkeypatch):
    monkeypatch.setenv("GITEA_API_KEY", gitea.token)
    config, api = shutil.copy(CONFIG, tmp_path), gitea.client()
    options = ("--endpoint", gitea.api, "-o", "observations.yaml", "--yes", "--rate", "1000")
    before = [api.get(path).json() for path in LISTS]
    probed = cli("probe", gitea.spec, "-c", config, *options)
    assert probed.stdout.startswith("Probed 6 of 6 resources"), probed.output
    assert [api.get(path).json() for path in LISTS] == before

    tmp_path /= "out"
    providergen.generate(gitea.spec, tmp_path, config, targets=["model", "terraform"])
    space = tofu.build(tmp_path).workspace(
        GITEA_ENDPOINT=gitea.api, GITEA_API_KEY=gitea.token, TF_VAR_url=gitea.url
    )

    def each(key):
        return [space.state(address)[key] for address in ADDRESSES]

    assert space.settle(FIRST) == dict.fromkeys(ADDRESSES, "create")
    _, _, label, team, webhook, application = ids = each("id")
    assert api.get("/repos/runtime/tools").json()["has_wiki"] is False
    assert api.get(f"/repos/runtime/tools/labels/{label}").json()["color"] == "ff0000"
    secret = space.state("gitea_oauth2_application.it")["client_secret"]
    assert secret.startswith("gto_")

    assert space.settle(SECOND) == dict.fromkeys(ADDRESSES, "update")
    assert each("id") == ids
    organization = api.get("/orgs/runtime").json()
    assert (organization["description"], organization["location"]) == ("second", "Lisbon")
    repository = api.get("/repos/runtime/tools").json()
    assert (repository["description"], repository["website"]) == ("second", "")
    assert "issues" in api.get(f"/repos/runtime/tools/hooks/{webhook}").json()["events"]
    rotated = space.state("gitea_oauth2_application.it")["client_secret"]
    assert rotated.startswith("gto_") and rotated != secret

    home = "runtime/tools"
    identifiers = ["runtime", home, f"{home}/{label}", team, f"{home}/{webhook}", application]
    space.tofu("state", "rm", *ADDRESSES)
    for address, identifier in zip(ADDRESSES, identifiers, strict=True):
        space.tofu("import", address, identifier)
    assert set(space.settle(SECOND).values()) == {"update"}
    assert each("id") == ids
    assert api.get(f"/repos/{home}").json()["has_issues"] is True

    api.patch(f"/repos/{home}", json={"description": "meddled"}).raise_for_status()
    api.delete(f"/repos/{home}/labels/{label}").raise_for_status()
    assert space.settle(SECOND) == {"gitea_repository.it": "update", "gitea_label.it": "create"}
    assert api.get(f"/repos/{home}").json()["description"] == "second"

    assert space.apply("-destroy") == []
    assert space.instances() == {}
    for path in ("/orgs/runtime", f"/teams/{team}", f"/user/applications/oauth2/{application}"):
        assert api.get(path).status_code == 404
