"""Records calls to a real Gitea, and lets the recording correct what its spec leaves unsaid."""

import json
from datetime import UTC, datetime

import pytest
import yaml
from click.testing import CliRunner

import providergen
from providergen.cli import main
from providergen.model import walk

pytestmark = pytest.mark.targets

CREATES = {
    "organization": "/orgs",
    "repository": "/orgs/{org}/repos",
    "label": "/repos/{owner}/{repo}/labels",
    "team": "/orgs/{org}/teams",
    "webhook": "/repos/{owner}/{repo}/hooks",
    "application": "/user/applications/oauth2",
}
HOOK_SECRET = "hook-secret-7c1f09"


def entry(response):
    request = response.request
    return {
        "startedDateTime": datetime.now(UTC).isoformat(),
        "request": {
            "method": request.method,
            "url": str(request.url),
            "headers": [{"name": k, "value": v} for k, v in request.headers.items()],
            "postData": {"mimeType": "application/json", "text": request.content.decode()},
        },
        "response": {
            "status": response.status_code,
            "headers": [{"name": k, "value": v} for k, v in response.headers.items()],
            "content": {"mimeType": "application/json", "text": response.read().decode()},
        },
    }


def use(api):
    """What a person might do in a few minutes. Returns the secret that the server made up."""

    def make(collection, item, **body):
        made = api.post(collection, json=body).raise_for_status().json()
        api.get(item.format(**made)).raise_for_status()
        return made

    repo = "/repos/zebracorp/quagga"
    make("/orgs", "/orgs/{name}", username="zebracorp")
    make("/orgs/zebracorp/repos", repo, name="quagga", auto_init=True)
    api.patch(repo, json={"description": "Striped", "has_wiki": False}).raise_for_status()
    api.get(repo)
    make(f"{repo}/labels", repo + "/labels/{id}", name="okapi", color="#FF0A0B")
    team = {"name": "herders", "permission": "write", "units": ["repo.code"]}
    make("/orgs/zebracorp/teams", "/teams/{id}", **team)
    config = {"url": "http://127.0.0.1/quagga", "content_type": "json", "secret": HOOK_SECRET}
    make(f"{repo}/hooks", repo + "/hooks/{id}", type="gitea", config=config, active=False)
    assert api.post("/orgs", json={"username": "zebracorp"}).status_code == 422
    apps = "/user/applications/oauth2"
    app = make(apps, apps + "/{id}", name="wildebeest", redirect_uris=["http://127.0.0.1/back"])
    return app["client_secret"]


@pytest.fixture(scope="module")
def observed(gitea, tmp_path_factory):
    folder, entries = tmp_path_factory.mktemp("observed"), []
    with gitea.client(event_hooks={"response": [lambda r: entries.append(entry(r))]}) as api:
        client_secret = use(api)
    (folder / "calls.har").write_text(json.dumps({"log": {"entries": entries}}))
    resources = {name: {"create": {"path": p, "method": "POST"}} for name, p in CREATES.items()}
    config = {"spec": str(gitea.spec), "resources": resources}
    (folder / "plain.yaml").write_text(yaml.safe_dump(config))
    (folder / "config.yaml").write_text(yaml.safe_dump(config | {"observations": "seen.yaml"}))
    printed = ""
    for command in (
        ["observe", "--traffic", folder / "calls.har", "-o", folder / "seen.yaml", "-v"],
        ["generate", "-o", folder / "out", "-v"],
        ["explain", "organization"],
    ):
        result = CliRunner().invoke(main, [*map(str, command), "-c", str(folder / "config.yaml")])
        assert result.exit_code == 0, result.output
        printed += result.output
    return folder, printed, [gitea.token, client_secret, HOOK_SECRET]


def flags(config):
    model = providergen.build(config=config).model
    return {f"{r.name}.{p}": a.flag for r in model.resources for p, a in walk(r.attributes)}


def test_the_recording_corrects_flags(observed):
    folder, _, _ = observed
    before, after = flags(folder / "plain.yaml"), flags(folder / "config.yaml")
    for path in ("repository.has_issues", "repository.default_merge_style", "webhook.events"):
        assert (before[path], after[path]) == ("optional", "optional_computed"), path
    assert after["organization.visibility"] == "optional_computed"
    assert after["organization.description"] == "optional"
    assert after["team.permission"] != "computed"


def test_the_file_says_what_gitea_did(observed):
    seen = yaml.safe_load((observed[0] / "seen.yaml").read_text())["resources"]
    assert seen["POST /repos/{owner}/{repo}/labels"]["/color"] == ["accepted", "normalised"]
    assert seen["POST /orgs/{org}/teams"]["/permission"] == ["ignored"]
    assert seen["POST /orgs/{org}/repos"]["/auto_init"] == ["never_returned"]
    assert seen["POST /orgs/{org}/repos"]["/has_wiki"] == ["filled_in", "updated"]


def test_no_secret_or_other_value_is_in_any_output(observed):
    folder, printed, secrets = observed
    recording = (folder / "calls.har").read_text()
    files = [folder / "seen.yaml", *(p for p in (folder / "out").rglob("*") if p.is_file())]
    outputs = printed + "".join(file.read_text() for file in files)
    for value in (*secrets, "zebracorp", "quagga", "okapi", "ff0a0b", "wildebeest"):
        assert value in recording
        assert value not in outputs
