"""Which inputs are files, and which bodies cannot be sent."""

import pytest

from providergen.model import Flag, Upload
from small_specs import STRING, array, attributes, crud, obj, op, openapi, resource, warnings

MULTIPART = "multipart/form-data"
BINARY = STRING | {"format": "binary"}
THING = obj("name", "logo", id=STRING | {"readOnly": True})


def with_create(create):
    return openapi(crud("/widgets", THING) | {"POST /widgets": create})


def overriding(**override):
    schema = {"attributes": {"overrides": {"logo": override}}}
    return {"resources": {"widget": {"schema": schema}}}


@pytest.mark.parametrize(
    "schema", [BINARY, array(BINARY), {"type": "file"}, {"contentMediaType": "image/png"}]
)
def test_a_binary_part_is_an_upload_that_json_never_carries(build, schema):
    built = build(with_create(op(obj("name", logo=schema), THING, media=MULTIPART)))
    logo = attributes(built)["logo"]
    assert logo.upload == Upload("logo_path", "logo_sha256", "logo_filename")
    assert (logo.type_name, logo.carried_by, logo.replace) == ("string", ("create",), True)
    assert attributes(built)["logo_sha256"].flag is Flag.OPTIONAL_COMPUTED


def test_encoded_content_is_text_unless_the_config_says_otherwise(build):
    text = STRING | {"contentMediaType": "image/png", "contentEncoding": "base64"}
    spec = with_create(op(obj("name", logo=text), THING, media=MULTIPART))
    assert attributes(build(spec))["logo"].upload is None
    assert attributes(build(spec, overriding(file=True)))["logo"].upload


def test_a_required_file_chooses_the_form_over_json(build):
    create = op(obj("name", "logo_path", logo=BINARY, required=["logo"]), THING)
    content = create["requestBody"]["content"]
    content[MULTIPART] = content["application/json"]
    found = resource(build(with_create(create)))
    assert found.operations["create"].encoding == "multipart"
    assert ("exactly_one_of", ("logo", "logo_path_2")) in [
        (each.rule, each.attributes) for each in found.constraints
    ]


def test_a_body_with_no_schema_is_the_file(build):
    create = op(gives=THING) | {"requestBody": {"content": {"image/png": {}}}}
    assert attributes(build(with_create(create)))["content"].upload.file_name == ""


def test_a_body_that_cannot_be_sent_leaves_the_resource_out(build):
    spec = with_create(op(THING, THING, media="application/xml"))
    built = build(spec)
    assert not built.model.resources
    assert "the create takes application/xml" in warnings(built)
    assert resource(build(spec, {"api": {"media_type": "application/json"}}))
