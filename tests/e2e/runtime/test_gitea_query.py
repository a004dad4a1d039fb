"""Existing objects on a real Gitea: `terraform query` imports them, and a name finds one."""

import pytest

import providergen
import tofu

pytestmark = pytest.mark.targets

# No probe, and no override.
CONFIG = """
provider:
  name: gitea
  auth: [{kind: api_key, parameter: Authorization, prefix: "token "}]
resources:
  org: {}
  repository: {create: {path: "/orgs/{org}/repos", method: POST}}
  team: {}
  label: {create: {path: "/repos/{owner}/{repo}/labels", method: POST}}
  milestone: {create: {path: "/repos/{owner}/{repo}/milestones", method: POST}}
data_sources:
  team: {}
"""
QUERY = """
list "gitea_org" "all" {
  provider = gitea
}
locals {
  # Other tests share the server.
  orgs = setintersection(["north", "south"], list.gitea_org.all.data[*].identity.username)
  repos = {
    for repo in flatten([for each in list.gitea_repository.all : each.data]) :
    "${repo.identity.org}/${repo.identity.name}" => repo.identity
  }
}
list "gitea_team" "all" {
  provider = gitea
  for_each = local.orgs
  config { org = each.key }
}
list "gitea_repository" "all" {
  provider = gitea
  for_each = local.orgs
  config { org = each.key }
}
""" + "".join(
    f"""
list "gitea_{kind}" "all" {{
  provider = gitea
  for_each = local.repos
  config {{
    owner = each.value.org
    repo  = each.value.name
  }}
}}
""" for kind in ("label", "milestone")
)


@pytest.fixture(scope="module")
def provider(gitea, tmp_path_factory):
    folder = tmp_path_factory.mktemp("query")
    (folder / "config.yaml").write_text(CONFIG)
    providergen.generate(
        gitea.spec, folder / "out", folder / "config.yaml", targets=["model", "terraform"]
    )
    return tofu.build(folder / "out")


@pytest.fixture(scope="module")
def account(gitea):
    """Two organisations, with 3 teams and 2 repositories each, and 5 objects in a repository."""
    api = gitea.client()

    def post(path, **body):
        return api.post(path, json=body).raise_for_status().json()

    for org in ("north", "south"):
        post("/orgs", username=org, description=f'The "{org}" ${{office}}')
        for name, permission in (("readers", "read"), ("writers", "write")):
            post(f"/orgs/{org}/teams", name=name, permission=permission, units=["repo.code"])
        for repo in ("site", "tools"):
            post(f"/orgs/{org}/repos", name=repo, private=repo == "tools", auto_init=True)
            for name in ("bug", "idea", "ops/on call"):
                post(f"/repos/{org}/{repo}/labels", name=name, color="#00aabb")
            post(f"/repos/{org}/{repo}/milestones", title="v1", due_on="2031-01-02T00:00:00Z")
            post(f"/repos/{org}/{repo}/milestones", title="v2", description="Later.")
    yield api
    for org in ("north", "south"):
        for repo in ("site", "tools"):
            api.delete(f"/repos/{org}/{repo}").raise_for_status()
        api.delete(f"/orgs/{org}").raise_for_status()


def workspace(provider, gitea):
    return provider.workspace(GITEA_ENDPOINT=gitea.api, GITEA_API_KEY=gitea.token)


def test_a_query_writes_a_configuration_that_imports_everything(provider, gitea, account):
    space = workspace(provider.under_terraform(), gitea)
    (space.folder / "all.tfquery.hcl").write_text(QUERY)
    space.tofu("query", "-generate-config-out=imported.tf")
    imported = space.outcome("apply", "-auto-approve")
    assert imported.errors == []
    assert set(imported.actions.values()) == {"import"}, space.tofu("plan", "-no-color").stdout
    kinds = [address.partition(".")[0] for address in imported.actions]
    counts = {kind: kinds.count(f"gitea_{kind}") for kind in ("repository", "team", "label")}
    assert counts == {"repository": 4, "team": 6, "label": 12}
    assert kinds.count("gitea_milestone") == 8
    assert kinds.count("gitea_org") == len(account.get("/orgs").json())
    assert space.pending() == {}


def test_a_team_is_found_by_its_organisation_and_name(provider, gitea, account):
    space = workspace(provider, gitea)
    (team,) = (t for t in account.get("/orgs/south/teams").json() if t["name"] == "writers")
    by_name = 'data "gitea_team" "by_name" {\n org = "south"\n name = "writers"\n}\n'
    space.settle(by_name + f'data "gitea_team" "by_id" {{ id = {team["id"]} }}')
    assert space.state("data.gitea_team.by_name")["id"] == team["id"]
    assert space.state("data.gitea_team.by_name")["organization"]["username"] == "south"
    assert space.state("data.gitea_team.by_id")["name"] == "writers"

    space.configure(by_name.replace("writers", "nobody"))
    (error,) = space.outcome("plan").errors
    assert error.endswith('no gitea_team has name = "nobody" and org = "south"')
