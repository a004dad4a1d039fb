"""Hand-built models, which reach combinations whatever inference makes of a spec."""

from dataclasses import replace

import hand_built
from hand_built import attribute, resource
from providergen.emit.terraform import emit
from providergen.model import GoModule, Variant, dumps

ADDRESS = "example.com/acme/acme"


def model(*resources, data_sources=(), import_path="example.com/acme/tf", packages_only=False):
    token = attribute("token", sensitive=True)
    usual = hand_built.model(
        *resources, data_sources=data_sources, name="acme", attributes=(token,)
    )
    return replace(usual, terraform=GoModule(import_path, ADDRESS, packages_only))


def write(model, out):
    for path, text in (emit(model) | {"model.json": dumps(model)}).items():
        (out / path).parent.mkdir(parents=True, exist_ok=True)
        (out / path).write_bytes(text.encode())
    return out


PROTOCOLS = (
    Variant("Direct", ("address", "type"), (), {"type": ("DIRECT",)}),
    Variant("BGP", ("asn", "type"), ("asn",), {"type": ("BGP",)}),
)
PROTOCOL = (attribute("address"), attribute("asn", "integer"), attribute("type"))

ROUTER = resource(
    "router",
    attribute("id", flag="computed", stable=True),
    attribute("labels", "map string"),
    attribute(
        "location",
        "object",
        "required",
        attribute("href", flag="computed", stable=True),
        attribute("metro_code", flag="required", replace=True),
        replace=True,
    ),
    attribute("mtu", "integer", "optional_computed", default=1500, replace=True, stable=True),
    attribute("name", flag="required"),
    attribute(
        "order",
        "object",
        "optional",
        attribute("number", flag="computed", stable=True),
        attribute("term", "integer"),
    ),
    attribute("policy", "json"),
    attribute("project", replace=True),
    attribute(
        "routes",
        "list object",
        "optional",
        attribute("id", flag="computed", stable=True),
        attribute("prefix", flag="required"),
    ),
    attribute("updated_at", flag="computed"),
    attribute("weight", "number", "optional_computed", default=0.1, replace=True),
    attribute("zone", flag="optional_computed", replace=True, stable=True),
)
