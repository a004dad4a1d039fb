"""The ways to authenticate that a provider can offer."""

from contextlib import suppress
from typing import Any

from providergen.document import Place
from providergen.findings import Finding
from providergen.spec.api import SecurityScheme
from providergen.spec.files import BrokenPart, Files
from providergen.spec.leniency import mapping, text

_FLOWS = {
    "password": "password",
    "clientCredentials": "client_credentials",
    "application": "client_credentials",
}


def auth_schemes(files: Files, findings: list[Finding]) -> tuple[SecurityScheme, ...]:
    root, at = files.entry.data, files.entry.root
    if "securityDefinitions" in root:
        schemes, at = root["securityDefinitions"], at.child("securityDefinitions")
    else:
        schemes = mapping(root.get("components")).get("securitySchemes")
        at = at.child("components", "securitySchemes")
    found: list[SecurityScheme] = []
    for name in sorted(mapping(schemes)):
        with suppress(BrokenPart):
            scheme, place = files.follow(schemes[name], at.child(name))
            offered = _auth(text(name), mapping(scheme), place)
            found += offered
            if not offered:
                findings.append(_unsupported(text(name), mapping(scheme), place))
    # A cookie belongs to a browser's session, so it is the last choice.
    return tuple(sorted(found, key=lambda auth: auth.location == "cookie"))


def _auth(name: str, scheme: dict[str, Any], at: Place) -> list[SecurityScheme]:
    kind = text(scheme.get("type")).lower()
    if kind == "http":
        kind = text(scheme.get("scheme")).lower()
    if kind == "apikey":
        return [
            SecurityScheme(name, "api_key", at, text(scheme.get("in")), text(scheme.get("name")))
        ]
    if kind == "basic":
        return [SecurityScheme(name, "basic", at)]
    if kind not in ("bearer", "oauth2", "openidconnect"):
        return []
    flows = mapping(scheme.get("flows")) or {text(scheme.get("flow")): scheme}
    found = [
        SecurityScheme(name, ours, at, token_url=text(mapping(flows[theirs]).get("tokenUrl")))
        for theirs, ours in _FLOWS.items()
        if theirs in flows
    ]
    # The other OAuth2 flows need a browser, so the provider takes the token that they give.
    takes_token = all(auth.kind != "client_credentials" for auth in found)
    return [SecurityScheme(name, "bearer", at), *found] if takes_token else found


def _unsupported(name: str, scheme: dict[str, Any], at: Place) -> Finding:
    if text(scheme.get("type")).lower() == "mutualtls":
        advice = "needs the provider's tls_client_certificate and tls_client_key"
    else:
        advice = "is not supported. Use provider.auth in the config, or a Transport hook"
    return at.warning("security-scheme", f'the security scheme "{name}" {advice}.')
