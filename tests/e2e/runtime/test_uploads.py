"""Files, as a part of a form and as a whole body, through OpenTofu."""

import hashlib
import json
import os
import sys

import pytest

import providergen
import tofu
from small_specs import INTEGER, STRING, obj, op, openapi, save

pytestmark = pytest.mark.targets

BINARY = STRING | {"format": "binary"}
BLOB = obj("id", size=INTEGER)
NAME = [{"name": "name", "in": "path", "required": True, "schema": STRING}]
DOWNLOAD = {"200": {"description": "", "content": {"text/csv": {"schema": BINARY}}}}
SPEC = openapi(
    {
        "POST /blobs": op(BINARY, BLOB, "201", media="application/octet-stream"),
        "GET /blobs/{id}": op(gives=BLOB),
        "PUT /blobs/{id}": op(BINARY, BLOB, media="application/octet-stream"),
        "DELETE /blobs/{id}": op(status="204"),
        "POST /icons": op(obj("note", image=BINARY), BLOB, "201", media="multipart/form-data"),
        "GET /icons/{id}": op(gives=BLOB),
        "DELETE /icons/{id}": op(status="204"),
        "PUT /tables/{name}": op(STRING, status="201", media="text/csv", parameters=NAME),
        "GET /tables/{name}": op(parameters=NAME) | {"responses": DOWNLOAD},
        "DELETE /tables/{name}": op(status="204", parameters=NAME),
    }
)


def digest(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uploads")
    spec = save(folder / "spec.json", SPEC)
    providergen.generate(spec, folder / "out", name="demo", targets=["model", "terraform"])
    return tofu.build(folder / "out")


@pytest.fixture
def blobs(provider, api):
    def keep(request):
        api.objects["/blobs/1"] = {"id": "1", "size": len(request.content)}
        return 201 if request.method == "POST" else 200, api.objects["/blobs/1"]

    api.on("POST", keep)
    api.on("PUT", keep, path="/blobs/1")
    return provider.workspace(DEMO_ENDPOINT=api.url)


def blob(*lines):
    return "\n".join(['resource "demo_blob" "it" {', *lines, "}"])


def uploaded(api):
    return [request.content for request in api.requests if request.method in ("POST", "PUT")]


def test_a_body_follows_its_file_and_not_the_files_place(blobs, api):
    file = save(blobs.folder / "a.bin", b"\xff\x00one")
    blobs.settle(blob('content_path = "a.bin"'))
    assert blobs.state("demo_blob.it")["content_sha256"] == digest(b"\xff\x00one")

    file.write_bytes(b"second")
    assert blobs.plan()["demo_blob.it"]["after_unknown"] == {"size": True}
    assert blobs.settle(blob('content_path = "a.bin"')) == {"demo_blob.it": "update"}
    assert blobs.state("demo_blob.it")["size"] == 6

    blobs.settle(blob('content = "second"'))
    assert uploaded(api) == [b"\xff\x00one", b"second"]


def test_a_missing_file_stops_only_what_needs_it(blobs, api):
    blobs.configure(blob('content_path = "a.bin"'))
    assert "nothing was sent, since content_path cannot be read" in blobs.apply()[0]
    file = save(blobs.folder / "a.bin", "one")
    assert blobs.apply() == []

    file.unlink()
    planned = blobs.outcome("plan")
    assert planned.actions == {} and "as it was when it was uploaded" in planned.warnings[-1]
    blobs.configure(blob('content_path = "typo.bin"'))
    assert "The file cannot be read" in blobs.apply()[0]
    blobs.configure(blob('content_path = "a.bin"'))
    assert blobs.apply("-destroy") == [] and uploaded(api) == [b"one"]


def test_state_never_has_a_digest_that_was_not_sent(blobs, api):
    file = save(blobs.folder / "a.bin", "one")
    blobs.settle(blob('content_path = "a.bin"'))
    file.write_text("two")
    blobs.configure(blob('content_path = "a.bin"', f'content_sha256 = "{digest(b"other")}"'))
    assert "nothing was sent, since the file has the digest" in blobs.apply()[0]

    api.forget()
    api.on("PUT", (422, {"message": "no"}))
    blobs.configure(blob('content_path = "a.bin"'))
    assert "422" in blobs.apply()[0]
    assert blobs.state("demo_blob.it")["content_sha256"] == digest(b"one")


def icon(line):
    return f'resource "demo_icon" "it" {{\n{line}\n}}'


def test_neither_an_import_nor_state_without_a_digest_is_replaced(provider, api):
    api.objects["/icons/1"] = {"id": "1", "size": 3}
    space = provider.workspace(icon('image = "one"'), DEMO_ENDPOINT=api.url)
    space.seed("demo_icon", {"id": "1", "size": 3, "image": "one"})
    assert space.pending() == {}

    file = save(space.folder / "a.png", "one")
    space.configure(icon('image_path = "a.png"'))
    assert space.pending() == {"demo_icon.it": "update"}
    space.reimport("demo_icon.it", "1")
    assert space.settle(icon('image_path = "a.png"')) == {"demo_icon.it": "update"}
    assert {request.method for request in api.requests} == {"GET"}

    file.write_text("two")
    assert space.pending() == {"demo_icon.it": "replace"}


def test_a_digest_from_elsewhere_plans_a_file_that_the_apply_makes(blobs, api):
    def made(content):
        maker = f"""
            resource "terraform_data" "file" {{
              input            = "{content}"
              triggers_replace = "{content}"
              provisioner "local-exec" {{ command = "printf {content} > a.bin" }}
            }}
        """
        digest = "content_sha256 = sha256(terraform_data.file.output)"
        return maker + blob('content_path = "a.bin"', digest)

    blobs.settle(made("one"))
    blobs.settle(made("two"))
    assert uploaded(api) == [b"one", b"two"]


def test_a_download_shows_that_the_object_exists(provider, api):
    def keep(request):
        api.objects[request.path] = request.content
        return 201, None

    api.on("PUT", keep)
    space = provider.workspace(DEMO_ENDPOINT=api.url)
    space.settle('resource "demo_table" "it" {\nname = "t"\ncontent = "a,b"\n}')
    assert api.objects == {"/tables/t": b"a,b"}
    assert [r.headers["Content-Type"] for r in api.requests if r.method == "PUT"] == ["text/csv"]
    assert space.apply("-destroy") == [] and api.objects == {}


ASSET = """
resource "gitea_asset" "it" {
  owner           = "keeper"
  repo            = "uploads"
  release_id      = %d
  attachment_path = "big.zip"
}
"""
# The provider runs as a child of this, which notes the most memory that it held.
METER = """#!{python}
import resource, subprocess, sys
subprocess.run([{binary!r}, *sys.argv[1:]])
with open({log!r}, "a") as log:
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=log)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="ru_maxrss has another unit elsewhere")
def test_a_large_attachment_is_streamed_to_gitea_and_replaced(gitea, tmp_path):
    api = gitea.client()
    api.post("/user/repos", json={"name": "uploads", "auto_init": True}).raise_for_status()
    release = api.post("/repos/keeper/uploads/releases", json={"tag_name": "v1"}).json()["id"]
    create = {"path": "/repos/{owner}/{repo}/releases/{id}/assets", "method": "POST"}
    auth = [{"kind": "api_key", "parameter": "Authorization", "prefix": "token "}]
    config = {
        "provider": {"name": "gitea", "auth": auth},
        "resources": {"asset": {"create": create}},
    }
    config = save(tmp_path / "config.yaml", json.dumps(config))
    providergen.generate(gitea.spec, tmp_path / "out", config, targets=["model", "terraform"])
    provider = tofu.build(tmp_path / "out")
    served, log = provider.home / "terraform-provider-gitea", tmp_path / "kilobytes"
    binary = served.rename(tmp_path / "provider")
    served.write_text(METER.format(python=sys.executable, binary=str(binary), log=str(log)))
    served.chmod(0o755)

    space = provider.workspace(GITEA_ENDPOINT=gitea.api, GITEA_API_KEY=gitea.token)
    content = os.urandom(1 << 20) * 100
    file = save(space.folder / "big.zip", content)
    assets = f"/repos/keeper/uploads/releases/{release}/assets"

    def on_the_server():
        (asset,) = api.get(assets).json()
        return asset["name"], digest(api.get(asset["browser_download_url"]).content)

    assert space.settle(ASSET % release) == {"gitea_asset.it": "create"}
    assert on_the_server() == ("big.zip", digest(content))
    file.write_bytes(content[::-1])
    assert space.settle(ASSET % release) == {"gitea_asset.it": "replace"}
    assert on_the_server() == ("big.zip", digest(content[::-1]))
    assert 1_000 < max(map(int, log.read_text().split())) < 100_000
    api.delete("/repos/keeper/uploads").raise_for_status()


@pytest.mark.slow
def test_verify_takes_whole_bodies_through_their_life(cli, tmp_path):
    save(tmp_path / "spec.json", SPEC)
    config = save(tmp_path / "config.yaml", {"spec": "spec.json", "provider": {"name": "demo"}})
    assert cli("generate", "-c", config, "-o", "out").exit_code == 0
    assert "3 of 3 resources passed" in cli("verify", "out", "-c", config).stdout
