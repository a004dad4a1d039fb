"""What the observations keep of the create that worked."""

import providergen
from providergen.sandbox.first_creates import first_create_of
from providergen.sandbox.minimal_create import Start
from providergen.sandbox.object_maker import CreateCandidate
from providergen.sandbox.parents import Supplier
from providergen.sandbox.plan import Plan
from small_specs import STRING, crud, obj, openapi


def test_no_value_of_the_servers_or_secret_is_kept(save):
    widget = obj(
        *("id", "name", "hook", "region", "password", "key"),
        kind=STRING | {"enum": ["a", "b"]},
        size=STRING | {"example": "small"},
        options={"type": "object", "additionalProperties": STRING},
    )
    spec = openapi(crud("/sites", obj("id"), "siteId") | crud("/sites/{siteId}/widgets", widget))
    built = providergen.build(save(spec))
    sent = {
        "name": "pgabcdek100",
        "hook": "https://pgabcdek101.invalid/",
        "region": "one of the user's",
        "password": "pgabcdek102Aa1!0f0f",
        "key": "ssh-ed25519 AAAA",
        "kind": "b",
        "size": "small",
        "options": {"url": "https://pgabcdek103.invalid/", "pgabcdek104": "pgabcdek105"},
    }
    site = Supplier("site", (("site_id", "id"),), is_switched_on=True)
    candidate = CreateCandidate((site,), Start(sent, "pgabcdek"))
    kept = first_create_of(Plan(built.api, built.config, ()), "site_widget", candidate)
    assert kept.model_dump(mode="json", exclude_defaults=True) == {
        "suppliers": [{"create": "POST /sites", "fills": {"site_id": "id"}, "switched_on": True}],
        "inputs": {
            "name": {},
            "hook": {"text": "https://{name}.invalid/"},
            "region": {},
            "password": {},
            "key": {"text": "{ssh_key}"},
            "kind": {"value": "b"},
            "size": {"value": "small"},
            "options": {"keys": ["url"]},
        },
    }
