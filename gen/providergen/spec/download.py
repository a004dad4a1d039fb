"""Fetches the files of a spec that is given by URL."""

import os
import time
from urllib.parse import urlsplit

from providergen import limits
from providergen.findings import unusable
from providergen.urls import shown, with_urls_shown

AUTH_VARIABLE = "PROVIDERGEN_SPEC_AUTH"
_REDIRECTS = 10
_ENCODINGS = ("", "identity", "gzip", "utf-8")


def is_url(location: str) -> bool:
    return location.lower().startswith(("http://", "https://"))


def origin(url: str) -> tuple[str, str | None, int]:
    parts = urlsplit(url)
    return parts.scheme, parts.hostname, parts.port or (443 if parts.scheme == "https" else 80)


def download(
    url: str, allowance: int, *, home: str | None, roam: bool, mirror: str | None = None
) -> tuple[bytes, str]:
    """The content, and the URL that served it.

    Only the origin of `home` gets the auth header. Unless `roam`, no other origin is contacted
    but that of `mirror`, the URL to which the request for `home` was redirected.
    """
    import httpx

    name = shown(url)
    deadline = time.monotonic() + limits.DOWNLOAD_SECONDS
    try:
        for _ in range(_REDIRECTS):
            at_home = home is not None and origin(url) == origin(home)
            if not (at_home or roam or (mirror and origin(url) == origin(mirror))):
                message = "is not on the spec's own origin. Pass --allow-remote-refs to fetch it."
                raise unusable("remote-ref", message, shown(url))
            auth = os.environ.get(AUTH_VARIABLE, "").strip()
            headers = {"Authorization": auth} if auth and at_home else {}
            headers["Accept-Encoding"] = "gzip"
            timeout = limits.DOWNLOAD_SECONDS
            with httpx.stream("GET", url, headers=headers, timeout=timeout) as response:
                if response.next_request:
                    url = str(response.next_request.url)
                    continue
                if not response.is_success:
                    denied = response.status_code in (401, 403)
                    hint = f" Set {AUTH_VARIABLE} to the Authorization header." if denied else ""
                    message = f"the server answered {response.status_code}.{hint}"
                    raise unusable("unreadable", message, name)
                # One layer of gzip bounds what a single chunk can inflate to.
                if response.headers.get("Content-Encoding", "").lower() not in _ENCODINGS:
                    message = "cannot download: the server used an encoding that was not offered."
                    raise unusable("unreadable", message, name)
                content = bytearray()
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > allowance:
                        raise unusable("limit", limits.too_large(), name)
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("timed out")
                return bytes(content), url
    except (httpx.LocalProtocolError, UnicodeEncodeError):
        # The library's own message would quote the header.
        message = f"cannot download: the URL or {AUTH_VARIABLE} holds an illegal character."
        raise unusable("unreadable", message, name) from None
    except (httpx.InvalidURL, ValueError):
        # The library's own message may quote a part of the password.
        message = "cannot download: this is not a valid URL, or it redirects to one that is not."
        raise unusable("unreadable", message, name) from None
    except httpx.HTTPError as error:
        message = f"cannot download: {with_urls_shown(str(error))}."
        raise unusable("unreadable", message, name) from None
    raise unusable("unreadable", f"cannot download: more than {_REDIRECTS} redirects.", name)
