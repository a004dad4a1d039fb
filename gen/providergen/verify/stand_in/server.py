"""The stand-in on a loopback port."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Lock, Thread
from typing import Any
from urllib.parse import urlencode, urlsplit

from providergen.model import Auth, Provider
from providergen.spec import Encoding
from providergen.spec.api import FILE_MEMBER
from providergen.traffic.har import RecordedCall, form, grouped, multipart_fields
from providergen.values.samples.nesting import Values
from providergen.values.samples.sampler import Sampler
from providergen.verify.stand_in.api import StandIn
from providergen.verify.stand_in.places import put
from providergen.verify.stand_in.replies import StandInReply

_TOKEN_PATH = "/.providergen/token"
# Schemas are worked out on first use, and every stand-in shares them.
_LOCK = Lock()


@contextmanager
def serving(stand_in: StandIn, schemes: Sequence[Auth] = ()) -> Iterator[str]:
    """Gives the base URL."""

    class Handler(_Handler):
        api, auth = stand_in, next(iter(schemes), None)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def settings_for(provider: Provider, url: str) -> Values:
    """The provider's configuration, in which every URL is the stand-in's."""
    values, auth = Sampler().sample(provider.attributes), next(iter(provider.auth), None)
    values |= dict.fromkeys(auth.attributes if auth else (), "verify")
    if any(attribute.name == "token_url" for attribute in provider.attributes):
        values["token_url"] = url + _TOKEN_PATH
    return values | dict.fromkeys(("endpoint", *provider.servers.values()), url)


def environment_for(provider: Provider, url: str) -> dict[str, str]:
    """Without the user's credentials, and with the stand-in as the proxy for every other host."""
    return {
        **{k: v for k, v in os.environ.items() if k not in provider.environment.values()},
        **dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"), url),
        **dict.fromkeys(("NO_PROXY", "no_proxy"), "127.0.0.1"),
    }


class _Handler(BaseHTTPRequestHandler):
    api: StandIn
    auth: Auth | None
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        reply = self._reply(self.rfile.read(int(self.headers.get("Content-Length", 0))))
        content = b"" if reply.body is None else json.dumps(reply.body).encode()
        self.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(content))}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_PUT = do_PATCH = do_DELETE = do_CONNECT = do_GET

    def log_message(self, format: str, *args: Any) -> None:
        pass

    def _reply(self, content: bytes) -> StandInReply:
        # The provider has this server as its proxy, so a call to any other host ends here.
        if not self.path.startswith("/"):
            return StandInReply(
                403, {"message": "verify lets the provider call the stand-in alone"}
            )
        url = urlsplit(self.path)
        login, token = self.auth.login if self.auth else None, {"token_type": "Bearer"}
        stated = urlsplit(self.auth.token_url or "").path if self.auth else ""
        if url.path == _TOKEN_PATH or (stated.strip("/") and url.path.endswith(stated)):
            put(token, (login.token_field if login else "access_token").split("."), "verify")
            return StandInReply(200, token)
        headers = {name.lower(): value for name, value in self.headers.items()}
        try:
            sent = _parsed(content, headers.get("content-type", ""))
        except ValueError:
            return StandInReply(415, {"message": "the stand-in reads only JSON, forms and text"})
        origin = headers.get("host", "")
        call = RecordedCall(self.command, origin, url.path, grouped(url.query), headers, sent)
        with _LOCK:
            return self.api.answer(call)


def _parsed(content: bytes, media_type: str) -> Any:
    encoding = Encoding.of(media_type)
    if encoding is Encoding.FORM:
        return form(content.decode())
    if encoding is Encoding.OTHER and media_type:
        return {FILE_MEMBER: content.decode()}
    if encoding is not Encoding.MULTIPART:
        return json.loads(content or b"null")
    return form(urlencode(multipart_fields(content.decode(errors="replace"), media_type)))
