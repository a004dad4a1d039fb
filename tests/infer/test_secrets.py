"""Which attributes are sensitive."""

from pathlib import Path

import pytest

import providergen
from providergen.model import walk
from small_specs import STRING, array, attributes, built, crud, obj, op, openapi, widgets

FAULTS = Path(__file__).parents[1] / "faults"
ID = STRING | {"readOnly": True}


def secrets(result):
    return {path for r in result.model.resources for path, a in walk(r.attributes) if a.sensitive}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("33-nested-key-not-sensitive", {"key"}),
        ("34-secret-told-by-description", {"key", "uri"}),
        ("55-credential-names", {"privatekey", "authorization_header"}),
    ],
)
def test_the_small_inputs(name, expected):
    found = secrets(providergen.build(FAULTS / f"{name}.yaml"))
    assert {path.rpartition(".")[2] for path in found} == expected


def test_names(tmp_path):
    secret = {"clientsecret", "bindpassword", "bottoken", "sshprivkey", "authorization", "db_pass"}
    plain = {"publickey", "bypass", "nextpagetoken", "secretname", "authorization_url", "monkey"}
    spec = widgets(**dict.fromkeys(secret | plain, STRING))
    assert secrets(built(tmp_path, spec)) == secret


@pytest.mark.parametrize(
    ("description", "is_secret"),
    [
        ("PEM-encoded RSA private key.", True),
        ("The shared secret used to sign each delivery", True),
        ("Password for the SMTP relay.", True),
        ("Connection string, including the credentials.", True),
        ("The broker's URL, such as amqp://user:pass@host.", True),
        ("Store it now. It is shown only once.", True),
        ("The plain value of the access token.", True),
        ("The name of the secret that holds the private key.", False),
        ("The public key that goes with the private key.", False),
        ("The URL to connect to, without the password.", False),
        ("Where users go to reset their password.", False),
        ("How long a token lasts.", False),
    ],
)
def test_descriptions(tmp_path, description, is_secret):
    spec = widgets(material=STRING | {"description": description})
    assert attributes(built(tmp_path, spec))["material"].sensitive == is_secret


@pytest.mark.parametrize(
    ("collection", "expected"),
    [
        ("/tsigkeys", {"spec.details.value", "digest"}),
        ("/access-tokens", {"spec.details.value", "digest"}),
        ("/ssh_keys", set()),
        ("/widgets", set()),
    ],
)
def test_what_the_resource_is(tmp_path, collection, expected):
    schema = obj(
        "name",
        id=ID,
        digest=ID,
        key_prefix=ID,
        created_at=ID,
        spec=obj(details=obj("value")),
        labels=array(obj("key", "value")),
    )
    assert secrets(built(tmp_path, openapi(crud(collection, schema)))) == expected


def test_a_secret_deep_inside_json(tmp_path):
    either = {"oneOf": [STRING, obj(hosts=array(obj(login=obj("user", "password"))))]}
    assert secrets(built(tmp_path, widgets(target=either))) == {"target"}


@pytest.mark.parametrize(
    "reply",
    [
        obj("id", "name", "size", "enrolment", "expires_at", "html_url", owner=obj("id", "bio")),
        obj("id", "enrolment", "secret", "expires_at"),
    ],
)
def test_what_only_the_create_returns_is_kept_and_sensitive(tmp_path, reply):
    calls = crud("/widgets", obj("name", "size", id=ID))
    calls["POST /widgets"] = op(obj("name", "size"), reply, "201")
    result = built(tmp_path, openapi(calls))
    assert secrets(result) - {"secret"} == {"enrolment"}
    assert attributes(result)["enrolment"].returned_once


def test_a_secret_beside_the_envelope_is_kept(tmp_path):
    widget = obj("name", id=ID)
    calls = crud("/widgets", widget)
    calls["POST /widgets"] = op(obj("name"), obj("enrolment", "request_id", widget=widget), "201")
    found = attributes(built(tmp_path, openapi(calls)))
    assert set(found) == {"id", "name", "enrolment"}
    assert found["enrolment"].sensitive
    assert found["enrolment"].returned_once
