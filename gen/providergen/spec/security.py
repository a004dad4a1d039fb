"""The ways to authenticate that a provider can offer."""

from contextlib import suppress
from typing import Any

from providergen.document import Place
from providergen.spec.api import Auth
from providergen.spec.files import BrokenPart, Files
from providergen.spec.untidy import mapping, text


def auth_schemes(files: Files) -> tuple[Auth, ...]:
    root, at = files.entry.data, files.entry.root
    if "securityDefinitions" in root:
        schemes, at = root["securityDefinitions"], at.child("securityDefinitions")
    else:
        schemes = mapping(root.get("components")).get("securitySchemes")
        at = at.child("components", "securitySchemes")
    found = []
    for name in sorted(mapping(schemes)):
        with suppress(BrokenPart):
            scheme, place = files.follow(schemes[name], at.child(name))
            found.append(_auth(text(name), mapping(scheme), place))
    # A cookie belongs to a browser's session, so it is the last choice.
    return tuple(sorted(filter(None, found), key=lambda auth: auth.location == "cookie"))


def _auth(name: str, scheme: dict[str, Any], at: Place) -> Auth | None:
    kind = text(scheme.get("type")).lower()
    if kind == "http":
        kind = text(scheme.get("scheme")).lower()
    if kind == "apikey":
        return Auth(name, "api_key", at, text(scheme.get("in")), text(scheme.get("name")))
    flow = mapping(mapping(scheme.get("flows")).get("clientCredentials"))
    if flow or scheme.get("flow") == "application":
        return Auth(
            name, "client_credentials", at, token_url=text((flow or scheme).get("tokenUrl"))
        )
    # The other OAuth2 flows need a browser, so the provider takes the token that they give.
    if kind in ("bearer", "oauth2", "openidconnect"):
        return Auth(name, "bearer", at)
    return Auth(name, "basic", at) if kind == "basic" else None
