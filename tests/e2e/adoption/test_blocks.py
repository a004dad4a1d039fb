"""Blocks, through OpenTofu, against a server that adds to them."""

import pytest

import tofu

from .routers import router, with_blocks

pytestmark = pytest.mark.targets

IT = "acme_router.it"
ACCOUNT = "account {\nnumber = 7\nbilled = false\n}"
RULES = "rules { port = 80 }", 'rules {\nport = 22\naction = "deny"\n}'


@pytest.fixture
def built(tmp_path_factory):
    return with_blocks(tmp_path_factory.getbasetemp())


@pytest.fixture
def space(built, api):
    return built[1].workspace(ACME_ENDPOINT=api.url)


def test_the_schema_has_blocks_with_their_sizes(built):
    tofu.assert_formatted(built[0] / "terraform")
    served = built[1].schema()["resource_schemas"]["acme_router"]["block"]
    sizes = {
        name: (block["nesting_mode"], block.get("min_items"), block.get("max_items"))
        for name, block in served["block_types"].items()
    }
    assert sizes == {
        "account": ("list", None, 1),
        "location": ("set", 1, 1),
        "login": ("single", None, None),
        "order": ("set", None, 1),
        "rules": ("set", None, None),
        "timeouts": ("single", None, None),
    }
    assert served["block_types"]["login"]["block"]["attributes"]["user"]["required"]
    assert served["attributes"]["history"]["nested_type"]["nesting_mode"] == "list"


def test_what_the_server_adds_changes_no_plan_and_replaces_nothing(space, api):
    outputs = """output "seen" { value = [
      acme_router.it.account[0].holder, one(acme_router.it.order).tier,
      acme_router.it.history[0].created_by, data.acme_router.it.account.number,
    ] }
    data "acme_router" "it" { id = acme_router.it.id }
    """
    space.settle(router(ACCOUNT, *RULES) + outputs)
    (sent,) = api.sent("POST")
    assert (sent["account"], sent["location"]) == ({"number": 7, "billed": False}, {"metro": "AM"})
    assert sorted(rule["action"] for rule in sent["rules"]) == ["allow", "deny"]
    assert space.tofu("output", "-json", "seen").stdout.strip() == '["Acme","gold","me",7]'

    space.configure(router(ACCOUNT, *RULES, name="core"))
    change = space.plan()[IT]
    moving = {
        name for name, before in change["before"].items() if change["after"].get(name) != before
    }
    # The server fills in the order, so it may derive it from the name.
    assert (change["actions"], moving) == (["update"], {"name", "history", "order"})
    assert change["after_unknown"]["order"] is True
    space.settle(router(ACCOUNT, *RULES, name="core"))
    assert api.sent("PATCH") == [{"name": "core"}]


def test_a_block_is_edited_added_and_removed_in_place(space, api):
    space.settle(router(ACCOUNT, *RULES))
    login = 'login {\nuser = "u"\nlimits { idle = 5 }\n}'
    edited = router(RULES[0], "rules { port = 443 }", login, 'order { reference = "r" }')
    assert space.settle(edited) == {IT: "update"}
    assert not api.only.get("account") and api.only["order"] == {"reference": "r"}
    assert api.only["login"] == {"user": "u", "limits": {"idle": 5}}
    assert sorted(rule["port"] for rule in api.only["rules"]) == [80, 443]
    assert space.settle(router()) == {IT: "update"}
    assert not api.only.get("rules") and api.only["order"] == {"reference": "r"}


def test_drift_and_a_change_to_a_fixed_block_still_show(space, api):
    space.settle(router(ACCOUNT))
    api.only["account"]["number"] = 8
    assert space.pending() == {IT: "update"}
    assert space.settle(router(ACCOUNT, metro="SV")) == {IT: "replace"}


def test_blocks_may_depend_on_what_is_not_known_yet(space, api):
    dynamic = (
        'dynamic "rules" {\nfor_each = terraform_data.p.output\ncontent { port = rules.value }\n}'
    )
    ports = 'resource "terraform_data" "p" { input = [1, 2] }\n'
    space.settle(ports + router(dynamic, "account { number = terraform_data.p.output[1] }"))
    assert (len(api.only["rules"]), api.only["account"]) == (2, {"number": 2})
    changed = ports.replace("2]", "2, 3]") + router(dynamic, "account { number = 2 }")
    assert space.settle(changed)[IT] == "update" and len(api.only["rules"]) == 3


def test_an_import_plans_nothing_and_keeps_what_is_not_configured(space, api):
    space.settle(router(ACCOUNT, *RULES))
    space.reimport(IT, "1")
    space.configure(router(*RULES))
    planned = space.outcome("plan")
    assert planned.actions == {} and "holds account." in planned.warnings[-1]
    space.settle(router(*RULES, name="core"))
    assert api.sent("PATCH") == [{"name": "core"}]
    assert not any("holds account" in warning for warning in space.outcome("plan").warnings)


def test_declared_inputs(space, api):
    space.settle(router('note = "a"', "keep_disk = true"))
    assert api.only["note"] == "a" and "keepDisk" not in api.only
    assert space.settle(router('note = "b"', "keep_disk = false")) == {IT: "update"}
    assert api.sent("PATCH") == [{"note": "b"}]
    del api.only["note"]
    assert space.pending() == {}


def test_a_data_source_fills_its_blocks(space, api):
    api.on("GET", (200, [{"id": "1", "account": {"number": 7}}, {"id": "2"}]), path="/routers")
    space.settle('data "acme_routers" "it" {}')
    found = space.state("data.acme_routers.it")
    assert [[each["number"] for each in one["account"]] for one in found["results"]] == [[7], []]
    assert found["total"] is None


def test_validation(built):
    wrong = {
        "login {\nlimits { idle = 1 }\n}": '"user" is required',
        "account { number = 1 }\naccount { number = 2 }": "Too many account blocks",
        f'{ACCOUNT}\nnote = "a"': "at most one of account.billed and note",
    }
    named = (router(text).replace('"it"', f'"r{i}"') for i, text in enumerate(wrong))
    errors = built[1].errors("".join(named) + 'resource "acme_router" "bare" { name = "a" }')
    for part in (*wrong.values(), "Insufficient location blocks"):
        assert sum(part in error for error in errors) == 1, errors
    assert len(errors) == 4


def test_the_examples_have_blocks(built):
    example = (built[0] / "terraform/examples/resources/acme_router/resource.tf").read_text()
    assert "  location {\n" in example and built[1].errors(example) == []
    page = (built[0] / "terraform/docs/resources/router.md").read_text()
    assert "`location` (Block Set, Max: 1)" in page


def test_other_names_for_the_settings(built, api):
    settings = 'provider "acme" {\napi_token = "t0ken"\nretry { most = 2 }\n}\n'
    built[1].workspace(ACME_ENDPOINT="", OLD_URL=api.url).settle(settings + router())
    assert api.requests[0].headers["Authorization"] == "Bearer t0ken"
