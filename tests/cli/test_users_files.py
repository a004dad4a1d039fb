"""No command replaces a file of the user's, or gives away a credential in a spec's URL."""

import json

import pytest

from providergen.writer.lock import reserved
from small_specs import STRING, widgets

pytestmark = pytest.mark.usefixtures("spec_credentials")

SPEC = widgets(note=STRING)
SECRET = "URLSECRET"
THEIRS = {
    "config.yaml": "spec: spec.yaml\n",
    "next.json": json.dumps(SPEC),
    "notes.md": "# Findings in `Demo`\n\nAsk the vendor about these.\n",
    "index.html": "<!doctype html>\n<title>Demo</title>\n",
    "audit.json": '{"findings": []}',
    "other.sarif": '{"runs": [{"tool": {"driver": {"name": "another"}}}]}',
}
WRITERS = [
    "lint spec.yaml -o",
    "lint spec.yaml --update-baseline --baseline",
    "lint spec.yaml --fix-overlay",
    "init spec.yaml -o",
    "audit spec.yaml --schema schema.json --adopt -o",
    "observe spec.yaml --traffic calls.har -o",
    "probe spec.yaml --endpoint http://127.0.0.1:1 --dry-run -o",
    "generate spec.yaml --target model -o",
]


@pytest.fixture(autouse=True)
def inputs(save):
    save(SPEC)
    block = {"attributes": {"name": {"type": "string", "required": True}}}
    schemas = {"resource_schemas": {"demo_widget": {"block": block}}}
    save(json.dumps({"provider_schemas": {"example.com/demo/demo": schemas}}), "schema.json")
    request = {"method": "GET", "url": "http://127.0.0.1/widgets/1"}
    response = {"status": 200, "content": {"mimeType": "application/json", "text": '{"id": "1"}'}}
    save(
        json.dumps({"log": {"entries": [{"request": request, "response": response}]}}), "calls.har"
    )


@pytest.mark.parametrize("command", WRITERS)
def test_a_file_of_another_kind_is_left_alone(cli, save, command):
    assert cli(*command.split(), "new").exit_code == 0
    for name, text in THEIRS.items():
        file = save(text, name)
        assert (cli(*command.split(), name).exit_code, file.read_text()) == (2, text)


@pytest.mark.parametrize("form", ["text", "json", "markdown", "sarif", "html"])
def test_a_lint_report_replaces_an_earlier_one(cli, save, tmp_path, form):
    save("", "report")
    assert cli("lint", "spec.yaml", "--format", form, "-o", "report").exit_code == 0
    save(SPEC | {"info": {"title": "Later", "version": "2"}})
    assert cli("lint", "spec.yaml", "-o", "report").exit_code == 0
    assert (tmp_path / "report").read_text().startswith("Later: ")


@pytest.mark.parametrize(
    "command", ["observe --traffic calls.har", "probe --endpoint http://127.0.0.1:1 --yes"]
)
def test_observations_that_another_run_has_are_not_written(cli, tmp_path, command):
    (tmp_path / "link.yaml").symlink_to("seen.yaml")
    with reserved(tmp_path / "seen.yaml"):
        results = [cli(*command.split(), "spec.yaml", "-o", o) for o in ("seen.yaml", "link.yaml")]
    assert all(r.exit_code == 2 and "another run" in r.stderr for r in results)
    assert not list(tmp_path.glob("*seen.yaml*"))


@pytest.mark.parametrize(
    "spelling",
    [
        f"http://{{}}/spec?sig={SECRET}",
        f"http://me:{SECRET}@{{}}/spec",
        f"http://{SECRET}@{{}}/spec#{SECRET}",
        f"http://{{}}/missing?{SECRET}",
        f"http://me:{SECRET}/x@{{}}/spec",
        f"htp://me:{SECRET}@{{}}/spec",
    ],
)
def test_a_credential_in_the_url_is_neither_printed_nor_written(cli, home, tmp_path, spelling):
    spec = SPEC | {"info": {"version": "1"}, "servers": [{"url": "/v1"}]}
    home.page("/spec", spec)
    home.page(f"/spec?sig={SECRET}", spec)
    url = spelling.format(f"127.0.0.1:{home.server_port}")
    for command in (
        "generate URL --name demo --target model --target openapi --strict",
        "generate spec.yaml --overlay URL",
        "init URL --name demo -o init.yaml",
        "init URL --name demo --repository repository",
        "audit URL --name demo --schema schema.json --adopt -o adopted.yaml",
        "lint URL -o report.html",
        "lint URL -o report.sarif --fix-overlay fixes.yaml",
        "explain URL --name demo widget.note",
        "explain a b URL",
        "diff spec.yaml URL --format json",
    ):
        result = cli(*(url if word == "URL" else word for word in command.split()))
        assert SECRET not in result.output, command
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert [file for file in files if SECRET.encode() in file.read_bytes()] == []


def test_a_config_keeps_the_parameters_that_choose_the_document(cli, home):
    url = home.page(f"/spec?ref=main&sig={SECRET}", SPEC)
    result = cli("init", url)
    assert "/spec?ref=main" in result.stdout and "PROVIDERGEN_SPEC_AUTH" in result.stderr
