"""A URL without the credentials that it may hold, for messages and for files."""

import re

# Any parameter may be a credential, whatever it is called, so only these are kept.
_CHOOSE_THE_DOCUMENT = frozenset(
    {"api-version", "at", "branch", "format", "group", "inline", "raw", "ref", "version"}
)
_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://\S+")
_HOST_AND_PORT = re.compile(r"(\[[^\]]*\]|[^:]*)(:\d*)?")


def shown(location: str) -> str:
    """A URL without its user part, query and fragment. A file's path stays as it is."""
    return _split(location)[0]


def storable(location: str) -> str:
    """As `shown`, but with the parameters that say which document is meant."""
    address, query = _split(location)
    pairs = re.split("[&;]", query)
    kept = [pair for pair in pairs if pair.partition("=")[0].lower() in _CHOOSE_THE_DOCUMENT]
    return f"{address}?{'&'.join(kept)}" if kept else address


def with_urls_shown(text: str) -> str:
    return _URL.sub(lambda url: shown(url[0]), text)


def _split(location: str) -> tuple[str, str]:
    scheme, separator, rest = location.partition("://")
    if not separator:
        return location, ""
    authority = re.split("[/?#]", rest)[0]
    host = authority.rpartition("@")[2]
    if _HOST_AND_PORT.fullmatch(host):
        rest = host + rest.removeprefix(authority)
    else:
        # The password has a "/", "?" or "#" that was not escaped.
        rest = rest.rpartition("@")[2]
    address, _, query = rest.partition("#")[0].partition("?")
    return f"{scheme}://{address}", query
