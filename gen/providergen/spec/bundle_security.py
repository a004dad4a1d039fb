"""A spec's security schemes, as OpenAPI 3 spells them."""

from contextlib import suppress
from typing import Any

from providergen.spec.bundle_keywords import holds_ref
from providergen.spec.files import BrokenPart, Files
from providergen.spec.leniency import mapping, text

_FLOWS = {"application": "clientCredentials", "accessCode": "authorizationCode"}


def security_schemes(files: Files) -> dict[str, Any]:
    root = mapping(files.entry.data)
    stated = root.get("securityDefinitions") or mapping(root.get("components")).get(
        "securitySchemes"
    )
    found = {}
    for name, data in sorted(mapping(stated).items()):
        with suppress(BrokenPart):
            scheme = mapping(files.follow(data, files.entry.root)[0])
            if "type" in scheme and not holds_ref(scheme):
                found[name] = _modern(scheme)
    return found


def _modern(scheme: dict[str, Any]) -> dict[str, Any]:
    if scheme["type"] == "basic":
        return {"type": "http", "scheme": "basic"}
    if "flow" not in scheme:
        return scheme
    flow = {key: scheme[key] for key in ("authorizationUrl", "tokenUrl") if key in scheme}
    name = _FLOWS.get(text(scheme["flow"]), text(scheme["flow"]))
    return {"type": "oauth2", "flows": {name: flow | {"scopes": mapping(scheme.get("scopes"))}}}
