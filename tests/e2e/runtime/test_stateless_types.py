"""Actions and ephemeral resources, run by Terraform and OpenTofu."""

import io
import json
import re
import zipfile

import pytest

import providergen
import tofu
from small_specs import save
from stateless_spec import CONFIG, SPEC

pytestmark = pytest.mark.targets


def generated(folder, spec, config):
    config = save(folder / "config.yaml", json.dumps(config))
    providergen.generate(spec, folder / "out", config, targets=["model", "terraform"])
    return tofu.build(folder / "out")


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stateless")
    return generated(folder, save(folder / "spec.json", SPEC), CONFIG)


@pytest.fixture
def terraform(provider, api):
    return provider.under_terraform("1.15").workspace(DEMO_ENDPOINT=api.url)


def restart(*lines):
    body = "\n".join(lines)
    return f'action "demo_server_restart" "it" {{\nconfig {{\nserver_id = "7"\n{body}\n}}\n}}'


INVOKE = "-invoke=action.demo_server_restart.it"


def test_an_action_waits_for_its_job(terraform, api):
    api.on("POST", (202, {"job_id": "j"}))
    api.on("GET", (200, {"status": "running"}), times=1, path="/jobs/j")
    api.on("GET", (200, {"status": "done"}), times=1, path="/jobs/j")
    variable = 'variable "p" {\nephemeral = true\ndefault = "hush-hush"\n}\n'
    terraform.configure(variable + restart("login = { password = var.p }"))
    assert terraform.apply(INVOKE) == []
    assert api.sent("POST") == [{"delay": 5, "login": {"password": "hush-hush"}}]
    assert [r.path for r in api.requests] == ["/servers/7/restart", "/jobs/j", "/jobs/j"]

    api.on("GET", (200, {"status": "failed", "error": "hush-hush is wrong"}), path="/jobs/j")
    (error,) = terraform.apply(INVOKE)
    assert "is wrong" in error and "hush-hush" not in error


def test_an_action_with_no_clear_answer_is_not_repeated(terraform, api):
    api.on("POST", (503, None))
    terraform.configure(restart())
    assert "may have run the action" in terraform.apply(INVOKE)[0]
    terraform.configure(restart("hard = true", 'zones = ["a"]'))
    assert "at most one of hard and zones" in terraform.apply(INVOKE)[0]
    assert len(api.requests) == 1


def test_a_body_with_no_fields_is_json(terraform, api):
    api.on("POST", (204, None))
    config = 'config {\nserver_id = "7"\nbody = jsonencode(["a", "b"])\n}'
    terraform.configure(f'action "demo_drain" "it" {{\n{config}\n}}')
    assert terraform.apply("-invoke=action.demo_drain.it") == []
    assert [(r.path, r.body) for r in api.requests] == [("/servers/7:drain", ["a", "b"])]


def test_older_programs_load_the_provider(provider, api):
    for program in (provider, provider.under_terraform("1.13")):
        space = program.workspace(DEMO_ENDPOINT=api.url)
        space.settle('resource "demo_server" "it" {\nname = "a"\n}')


KEY = """
ephemeral "demo_key" "it" {
  name = "ci"
}
provider "demo" {
  alias         = "signed_in"
  extra_headers = { X-Key = ephemeral.demo_key.it.secret }
}
resource "demo_server" "it" {
  provider = demo.signed_in
  name     = "a"
}
"""


@pytest.fixture
def keys(api):
    def create(request):
        status, key = api.usual(request)
        return status, key | {"secret": f"secret-{key['id']}"}

    api.lists.add("/keys")
    api.on("POST", create, path="/keys")


def test_opentofu_uses_a_key_and_revokes_it(provider, api, keys):
    space = provider.workspace(KEY, DEMO_ENDPOINT=api.url)
    assert space.apply() == []
    (create,) = [r for r in api.requests if (r.method, r.path) == ("POST", "/servers")]
    assert create.headers["X-Key"].startswith("secret-")
    assert [path for path in api.objects if path.startswith("/keys")] == []


def test_a_key_of_that_name_is_left_alone_and_a_half_made_one_is_revoked(terraform, api, keys):
    api.objects["/keys/theirs"] = {"id": "theirs", "name": "ci"}
    terraform.configure(KEY)
    assert "left alone" in terraform.outcome("plan").errors[0]
    assert {request.method for request in api.requests} == {"GET"}

    api.objects.clear()
    api.on("GET", (401, None), times=1, path="/keys/1")
    assert "has been revoked" in terraform.outcome("plan").errors[0]
    assert api.objects == {}


def test_what_needs_no_revoking_takes_one_call(terraform, api):
    api.on("POST", (200, {"token": "t-123"}))
    api.on("GET", (200, {"password": "p-123"}))
    terraform.configure("""
        ephemeral "demo_session" "it" {}
        ephemeral "demo_password" "it" {
          server_id = "7"
          lifecycle {
            postcondition {
              condition     = "${self.password} ${ephemeral.demo_session.it.token}" == "p-123 t-123"
              error_message = "Wrong."
            }
          }
        }""")
    assert terraform.outcome("plan").errors == []
    assert [request.path for request in api.requests] == ["/sessions", "/servers/7/password"]


GITEA = {
    "provider": {
        "name": "gitea",
        "auth": [
            {"kind": "basic"},
            {"kind": "api_key", "parameter": "Authorization", "prefix": "token "},
        ],
    },
    "resources": {"repo": {}},
    "ephemeral_resources": {"user_token": {}},
    "actions": {
        "repo_avatar": {},
    },
}
ON_GITEA = """
variable "password" {
  ephemeral = true
}
provider "gitea" {
  username = "keeper"
  password = var.password
}
ephemeral "gitea_user_token" "it" {
  username = "keeper"
  name     = "for-one-run"
  scopes   = ["write:repository", "write:user"]
}
provider "gitea" {
  alias   = "by_token"
  api_key = ephemeral.gitea_user_token.it.sha1
}
resource "gitea_repo" "it" {
  provider = gitea.by_token
  name     = "by-token"
  lifecycle {
    action_trigger {
      events  = [after_create]
      actions = [action.gitea_repo_avatar.it]
    }
  }
}
action "gitea_repo_avatar" "it" {
  config {
    owner = "keeper"
    repo  = "by-token"
    image = "R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw=="
  }
}
"""


@pytest.mark.slow
def test_a_token_is_used_on_gitea_and_kept_nowhere_and_an_action_runs(gitea, tmp_path):
    provider = generated(tmp_path, gitea.spec, GITEA).under_terraform("1.15")
    space = provider.workspace(ON_GITEA, GITEA_ENDPOINT=gitea.api, TF_VAR_password=gitea.password)
    # The provisioner is the only place where a test can see the token.
    command = "echo ${ephemeral.gitea_user_token.it.sha1} > token"
    leak = f'provisioner "local-exec" {{\ncommand = "{command}"\n}}'
    space.configure(ON_GITEA.replace("  lifecycle {", f"{leak}\nlifecycle {{"))
    space.tofu("plan", "-out=plan")
    space.tofu("apply", "plan")

    token = (space.folder / "token").read_text().strip()
    with zipfile.ZipFile(io.BytesIO((space.folder / "plan").read_bytes())) as plan:
        stored = [plan.read(name) for name in plan.namelist()]
    stored.append((space.folder / "terraform.tfstate").read_bytes())
    assert len(token) == 40
    # The plan's own token is another, so look for anything of that form.
    assert not any(re.search(rb"\b[0-9a-f]{40}\b", content) for content in stored)

    api = gitea.client()
    assert "/repo-avatars/" in api.get("/repos/keeper/by-token").json()["avatar_url"]
    assert api.get("/user", headers={"Authorization": f"token {token}"}).status_code == 401
    tokens = api.get("/users/keeper/tokens", auth=(gitea.user, gitea.password)).json()
    assert "for-one-run" not in [each["name"] for each in tokens]
    assert space.apply("-destroy") == []
