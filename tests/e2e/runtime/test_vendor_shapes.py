"""Nested identities, wrapped patches, unions and calls at a collection, under OpenTofu."""

import json

import jsonpatch
import pytest

import providergen
import tofu
from mock_api import MockApi
from small_specs import INTEGER, STRING, array, obj, op, openapi, save

pytestmark = [pytest.mark.targets, pytest.mark.slow]

PORT = {"oneOf": [INTEGER, STRING | {"enum": ["auto"]}]}
FLAG = obj("name", "tier", port=PORT, sys=obj("id"), project=obj("id"))
PATCH = obj("comment", patch=array(obj("op", "path", value={})), required=["patch"])
LABEL = obj("key", "colour", required=["key"])
BY_KEY = [{"name": "key", "in": "query", "required": True, "schema": STRING}]
SPEC = openapi(
    {
        "POST /projects/{project_id}/flags": op(obj("name", port=PORT), FLAG, "201"),
        "GET /flags/{id}": op(gives=FLAG),
        "PATCH /flags/{id}": op(PATCH, FLAG, description="Change the tier or the port."),
        "DELETE /flags/{id}": op(status="204"),
        "POST /labels": op(LABEL, LABEL, summary="Create or update a label"),
        "GET /labels": op(gives=array(LABEL)),
        "GET /labels/{key}": op(gives=LABEL),
        "DELETE /labels": op(status="204", parameters=BY_KEY),
    }
)
CONFIGURATION = """
resource "acme_flag" "it" {{
  project_id = "p"
  name       = "f"
  port       = {}
  tier       = "{}"
}}
resource "acme_label" "it" {{
  key    = "k"
  colour = "{}"
}}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    made = tmp_path_factory.mktemp("acme")
    config = save(made / "config.json", {"spec": "spec.json", "provider": {"name": "acme"}})
    save(made / "spec.json", SPEC)
    providergen.generate(None, made / "out", config, targets=["model", "terraform"])
    return made


def serve(api):
    def stored(path, body, status=200):
        api.objects[path] = body
        return status, body

    def create_flag(request):
        own = {"sys": {"id": "7"}, "project": {"id": "p"}, "tier": "free"}
        return stored("/flags/7", request.body | own, 201)

    def patch_flag(request):
        before = api.objects[request.path]
        return stored(request.path, jsonpatch.apply_patch(before, request.body["patch"]))

    def delete_label(request):
        del api.objects[f"/labels/{request.query['key']}"]
        return 204, None

    api.lists.add("/labels")
    api.objects["/labels/other"] = {"key": "other"}
    api.on("POST", create_flag, path="/projects/p/flags")
    api.on("PATCH", patch_flag)
    api.on("POST", lambda r: stored(f"/labels/{r.body['key']}", r.body), path="/labels")
    api.on("DELETE", delete_label, path="/labels")


def test_they_live_their_life(folder):
    with MockApi() as api:
        serve(api)
        space = tofu.build(folder / "out").workspace(ACME_ENDPOINT=api.url)
        space.settle(CONFIGURATION.format(80, "gold", "red"))
        assert (api.objects["/flags/7"]["port"], api.objects["/flags/7"]["tier"]) == (80, "gold")

        changes = space.settle(CONFIGURATION.format('"auto"', "gold", "blue"))
        assert changes == {"acme_flag.it": "update", "acme_label.it": "update"}
        assert api.sent("PATCH")[-1]["patch"] == [
            {"op": "replace", "path": "/port", "value": "auto"}
        ]
        assert api.objects["/labels/k"] == {"key": "k", "colour": "blue"}

        space.reimport("acme_flag.it", "7")
        assert (space.state("acme_flag.it")["project_id"], space.pending()) == ("p", {})
        assert space.apply("-destroy") == []
        assert list(api.objects) == ["/labels/other"]


def test_they_pass_verify_against_the_stand_in(folder, cli):
    done = cli("verify", folder / "out", "-c", folder / "config.json", "--format", "json")
    assert [f for f in json.loads(done.stdout)["findings"] if f["severity"] == "error"] == []
