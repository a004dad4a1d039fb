"""The calls in a HAR file. No message here may quote the file: it holds secrets."""

import json
import sys
from base64 import b64decode
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from email import message_from_string
from typing import Any
from urllib.parse import parse_qs, urlencode, urlsplit

from providergen.document.json_stream import json_items
from providergen.findings import unusable
from providergen.spec.leniency import mapping, sequence, text

_DEEPEST = 40
_ADVICE = "Save the recording as a HAR file with content, and unpack it if it is compressed."


@dataclass(frozen=True, eq=False, repr=False)
class RecordedCall:
    method: str
    origin: str
    path: str
    """Still percent-encoded."""
    query: dict[str, list[str]] = field(default_factory=dict)
    headers: dict[str, str] = field(default_factory=dict)
    """Of the request, with names in lower case."""
    sent: Any = None
    """The request's JSON or form; None if it had neither."""
    status: int = 0
    returned: Any = None
    location: str = ""
    started: float = 0

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status < 300


def read_har(path: str) -> list[RecordedCall]:
    """Entries are read one at a time: most of a recording is scripts and images, never kept."""
    try:
        calls = [_call(mapping(entry)) for entry in json_items(path, "log.entries")]
    except ValueError:
        raise unusable("har", f"this is not JSON, or is cut short. {_ADVICE}", path) from None
    if not calls:
        raise unusable("har", f"this has no `log.entries`, or they are empty. {_ADVICE}", path)
    # Browsers write a call down when it ends, and some group them by page.
    return sorted(calls, key=lambda c: c.started) if all(c.started for c in calls) else calls


def grouped(query: str) -> dict[str, list[str]]:
    return parse_qs(query, keep_blank_values=True)


def form(query: str) -> dict[str, Any]:
    return {name: values if values[1:] else values[0] for name, values in grouped(query).items()}


def _call(entry: dict[str, Any]) -> RecordedCall:
    request, response = mapping(entry.get("request")), mapping(entry.get("response"))
    try:
        url = urlsplit(text(request.get("url")))
    except ValueError:
        url = urlsplit("")
    started = 0.0
    with suppress(ValueError, OverflowError):
        started = datetime.fromisoformat(text(entry.get("startedDateTime"))).timestamp()
    status = str(response.get("status")).removesuffix(".0")
    return RecordedCall(
        method=text(request.get("method")).upper(),
        origin=url.netloc.rpartition("@")[2].lower(),
        path=url.path,
        query=grouped(url.query),
        headers=_headers(request),
        sent=_body(mapping(request.get("postData"))),
        status=int(status) if status.isdecimal() else 0,
        returned=_body(mapping(response.get("content"))),
        location=_headers(response).get("location") or text(response.get("redirectURL")),
        started=started,
    )


def _headers(message: dict[str, Any]) -> dict[str, str]:
    headers = map(mapping, sequence(message.get("headers")))
    return {text(header.get("name")).lower(): text(header.get("value")) for header in headers}


def _body(content: dict[str, Any]) -> Any:
    written = text(content.get("text"))
    with suppress(ValueError, RecursionError):
        raw = b64decode(written) if content.get("encoding") == "base64" else written.encode()
        # curl labels JSON as a form unless told otherwise.
        if raw[:1] not in b"{[" and "form-urlencoded" in text(content.get("mimeType")):
            return form(raw.decode())
        return _shallow(json.loads(raw), _DEEPEST)
    params = map(mapping, sequence(content.get("params")))
    fields = [(text(param.get("name")), text(param.get("value"))) for param in params]
    fields = fields or multipart_fields(written, text(content.get("mimeType")))
    return form(urlencode(fields, errors="replace")) or None


def multipart_fields(written: str, media_type: str) -> list[tuple[str, str]]:
    """The names and values of a multipart body."""
    if not media_type.lower().startswith("multipart/"):
        return []
    message = message_from_string(f"Content-Type: {media_type}\r\n\r\n{written}")
    fields = []
    for part in message.walk():
        name, value = part.get_param("name", header="content-disposition"), part.get_payload()
        if isinstance(name, str) and isinstance(value, str):
            fields.append((name, value))
    return fields


def _shallow(value: Any, levels: int) -> Any:
    """Less what lies deeper than any attribute does."""
    if isinstance(value, dict):
        return {
            sys.intern(k): _shallow(member, levels - 1) for k, member in value.items() if levels
        }
    return (
        [_shallow(item, levels - 1) for item in value if levels] if type(value) is list else value
    )
