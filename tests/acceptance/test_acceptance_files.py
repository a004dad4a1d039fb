"""What the acceptance tests of a new repository set, and what they leave to the user."""

import re

import pytest

from small_specs import INTEGER, STRING, crud, obj, op, openapi

BOOLEAN = {"type": "boolean"}
READ_ONLY = STRING | {"readOnly": True}


def thing(*required, **others):
    return obj("name", required=["name", *required], id=READ_ONLY, **others)


def overriding(**overrides):
    return {"resources": {"widget": {"schema": {"attributes": {"overrides": overrides}}}}}


@pytest.fixture
def written(cli, save, tmp_path):
    """The files under acceptance/, with single spaces."""

    def write(operations, config=None, out="."):
        settings = {"out": out, "discover": True, "terraform": {"acceptance_tests": True}}
        config = save(settings | (config or {}), "repo/config.yaml")
        done = cli("generate", save(openapi(operations)), "-c", config, "--target", "terraform")
        assert done.exit_code == 0, done.output
        folder = tmp_path / "repo" / out / "acceptance"
        files = (path for path in folder.rglob("*") if path.is_file())
        return {p.relative_to(folder).as_posix(): " ".join(p.read_text().split()) for p in files}

    return write


def test_a_child_gets_its_parent_and_what_it_refers_to(written):
    operations = crud("/sites", thing(), "siteId") | crud("/plans", thing())
    files = written(operations | crud("/sites/{siteId}/widgets", thing("planId", planId=STRING)))
    assert "site_id = demo_site.needed.id" in files["testdata/site_widget/create.tf"]
    assert "plan_id = demo_plan.needed.id" in files["testdata/site_widget/create.tf"]
    assert files["testdata/site_widget/needs.tf"].count('"needed" { name = "${local.prefix}') == 2


def test_an_id_that_nothing_creates_is_asked_for_and_never_made_up(written):
    files = written(crud("/sites/{siteId}/widgets", thing("ownerId", ownerId=INTEGER)))
    assert "site_id = var.site_widget_site_id" in files["testdata/site_widget/create.tf"]
    variables = 'Variables: []string{"site_widget_owner_id", "site_widget_site_id"}'
    assert variables in files["resource_site_widget_gen_test.go"]


def test_samples_stay_text_and_one_with_an_update_changes(written):
    config = overriding(tier={"sample": "${a}", "sample_update": "`b`"}, zone={"sample": "eu"})
    files = written(crud("/widgets", thing(tier=STRING, zone=STRING, unused=STRING)), config)
    assert r'tier = "$\u007ba}" zone = "eu" }' in files["testdata/widget/create.tf"]
    assert 'tier = "`b`" zone = "eu" }' in files["testdata/widget/update.tf"]
    assert 'ReadsBack("name", "tier", "zone")' in files["resource_widget_gen_test.go"]


@pytest.mark.parametrize(("out", "source"), [(".", "local.config."), ("out", "var.widget_token")])
def test_a_secret_sample_is_in_no_file(written, out, source):
    config = overriding(token={"sample": "hunter2", "sensitive": True})
    files = written(crud("/widgets", thing("password", token=STRING, password=STRING)), config, out)
    assert source in files["testdata/widget/create.tf"]
    assert 'password = "${local.password}' in files["testdata/widget/create.tf"]
    assert not any("hunter2" in text for text in files.values())


def test_what_could_leave_a_trace_runs_only_when_named(written):
    settings = obj("motd")
    operations = {"GET /settings": op(gives=settings), "PUT /settings": op(settings, settings)}
    operations |= {"DELETE /settings": op(status="204")} | crud("/widgets", thing())
    del operations["DELETE /widgets/{id}"]
    files = written(operations)
    (singleton,) = (text for path, text in files.items() if path.startswith("resource_setting"))
    assert 'Caution: "it is a singleton"' in singleton
    assert 't.Skip("The API cannot delete it.' in files["resource_widget_gen_test.go"]


def test_a_new_attribute_or_resource_changes_no_other_value(written):
    members = {"color": STRING, "description": STRING, "key": STRING | {"format": "uuid"}}
    before = written(crud("/widgets", thing("color", "key", **members)))
    more = crud("/widgets", thing("color", "key", age=INTEGER, **members)) | crud("/ants", thing())
    assert before.items() < written(more).items()
    assert before["testdata/widget/create.tf"] != before["testdata/widget/update.tf"]


def test_turning_them_off_removes_them(written):
    operations = crud("/widgets", thing())
    assert written(operations) and not written(operations, {"terraform": {}})


def test_a_test_follows_the_create_that_a_probe_found(written, save):
    site = thing(ready=BOOLEAN, vacant=BOOLEAN)
    widget = thing(
        kind=STRING | {"enum": ["a", "b"]},
        tier=STRING | {"enum": ["x"]},
        hook=STRING,
        options={"type": "object", "additionalProperties": STRING},
        place=STRING,
    )
    first_create = {
        "suppliers": [{"create": "POST /sites", "fills": {"place": "name"}, "switched_on": True}],
        "inputs": {
            "kind": {"value": "b"},
            "tier": {"value": "no longer allowed"},
            "hook": {"text": "ssh://{name}.invalid"},
            "options": {"keys": ["url"]},
        },
    }
    seen = {
        "format": 3,
        "verdicts": {"POST /widgets": {"result": "works", "first_create": first_create}},
        "resources": {"POST /sites": {"/vacant": ["filled_in"]}},
    }
    config = {"observations": str(save(seen, "seen.yaml"))}
    files = written(crud("/sites", site) | crud("/widgets", widget), config)
    assert re.sub(r"\$\{local.prefix}\d+", "N", files["testdata/widget/create.tf"]) == (
        'resource "demo_widget" "test" { hook = "ssh://N.invalid" kind = "b" name = "N" '
        'options = { url = "https://N.invalid/" } place = demo_site.needed.name tier = "x" }'
    )
    assert files["testdata/widget/needs.tf"].endswith("ready = true }")


def test_what_every_update_needs_is_set(written):
    config = overriding(login={"in_every_update": True, "flag": "optional"})
    files = written(crud("/widgets", thing(login=STRING, description=STRING)), config)
    assert "login = " in files["testdata/widget/update.tf"]
