"""The small inputs for discovery, each as it stands. test_pairing.py respells them."""

from pathlib import Path

import pytest

import providergen
from small_specs import attributes, resource, warnings

FAULTS = Path(__file__).parents[1] / "faults"


def fault(name, **options):
    return providergen.build(FAULTS / f"{name}.yaml", **options)


def flags(result, name="widget"):
    return {path: attribute.flag for path, attribute in attributes(result, name).items()}


def test_an_envelope_with_a_sibling():
    (rule,) = fault("02-envelope-with-sibling").model.resources
    assert {a.name: a.replace for a in rule.attributes if a.flag != "computed"} == {
        "label": False,
        "position": False,
    }


def test_a_create_that_takes_an_array():
    result = fault("06-array-create")
    create = resource(result).operations["create"]
    assert (create.method, create.array_body, flags(result)["id"]) == ("POST", True, "computed")


@pytest.mark.parametrize("name", ["action", "search", "bulk-patch", "put-only-updates"])
def test_what_creates_nothing_is_no_resource(name):
    assert [found.name for found in fault(f"07-{name}").model.resources] == ["widget"]


@pytest.mark.parametrize("name", ["parents-delete", "attachment"])
def test_nothing_borrows_the_delete_of_another(name):
    resources = fault(f"08-{name}").model.resources
    assert [found.name for found in resources if found.operations["delete"]] == ["widget"]


def test_a_field_in_two_cases_is_one_attribute():
    (found,) = fault("09-form-case").model.resources
    (name,) = (a for a in found.attributes if a.name.startswith("display_name"))
    assert {"create", "read"} <= set(name.carried_by)


def test_a_union_with_an_empty_object_keeps_its_members():
    found = flags(fault("12-union-with-empty-object"), "backup")
    assert (found["schedule.hour"], found["schedule.weekday"]) == ("optional", "optional")


def test_a_read_at_a_suffix():
    assert resource(fault("13-read-at-suffix")).operations["read"].path == "/widgets/{id}/details"


def test_no_resources_is_said(cli):
    done = cli("generate", FAULTS / "15-no-resources.yaml", "--target", "model")
    assert "no resource" in done.stderr.lower()


def test_https_comes_before_http():
    assert fault("15-http-before-https").model.provider.endpoint == "https://api.example.com"


def test_a_title_with_no_latin_word():
    assert fault("15-non-latin-title").model.provider.name == "oblako"


def test_the_argument_of_a_lookup_has_no_number():
    sources = fault("15-lookup-name").model.data_sources
    assert "user_name" in {a.name for s in sources for a in s.attributes if a.flag == "required"}


def test_mutual_tls_has_a_certificate():
    result = fault("16-mutual-tls")
    assert "tls_client_certificate" in {a.name for a in result.model.provider.attributes}
    assert "staffLogin" in warnings(result)


def test_the_password_flow():
    _, auth = fault("16-password-flow").model.provider.auth
    assert (auth.kind, auth.token_url) == ("password", "https://api.example.com/token")


def test_an_operations_own_server():
    operations = resource(fault("16-operation-server")).operations
    assert (operations["create"].server, operations["read"].server) == (
        "https://intake.example.com",
        None,
    )


def test_media_types_among_the_components():
    assert flags(fault("16-media-types"))["name"] == "required"


def test_an_overlay_that_copies():
    overlay = FAULTS / "16-overlay-copy.overlay.yaml"
    assert "label" in flags(fault("16-overlay-copy", overlays=[overlay]))
