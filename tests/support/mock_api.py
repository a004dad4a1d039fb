"""A small API on loopback that keeps what it is sent. Each test bends it in one way."""

import copy
import json
import socket
import threading
from dataclasses import dataclass
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl

import jsonpatch

DROP = object()
"""In place of an answer: close the connection."""


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: Message
    body: object
    query_text: str
    content: bytes = b""


class MockApi:
    def __init__(self, tls=None):
        self.objects, self.requests, self._overrides, self._count = {}, [], [], 0
        self.key = "id"
        self.lists = set()
        """The collections that answer a GET with their objects."""
        self.show = lambda held: held
        """What a response makes of a stored object."""
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.api = self
        if tls:
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        self.url = f"http{'s' if tls else ''}://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def on(self, method, answer, times=1000, path=None):
        """`answer` is (status, body[, headers]), DROP, or a function from a request to one."""
        self._overrides.append([method, path, answer, times])

    def forget(self):
        """Undoes every `on`."""
        self._overrides.clear()

    def sent(self, method):
        return [request.body for request in self.requests if request.method == method]

    @property
    def only(self):
        (held,) = self.objects.values()
        return held

    def answer(self, request):
        self.requests.append(request)
        for override in self._overrides:
            method, path, answer, times = override
            if method == request.method and path in (None, request.path) and times:
                override[3] -= 1
                return answer(request) if callable(answer) else answer
        return self.usual(request)

    def usual(self, request):
        path, body = request.path, copy.deepcopy(request.body)
        if request.method == "GET" and path in self.lists:
            inside = (held for at, held in self.objects.items() if at.rpartition("/")[0] == path)
            return 200, [self.show(copy.deepcopy(held)) for held in inside]
        if request.method == "POST":
            self._count += 1
            path = f"{path}/{self._count}"
            self.objects[path] = body | {self.key: str(self._count)}
        elif request.method == "PUT":
            self.objects[path] = body | {self.key: path.rpartition("/")[2]}
        elif path not in self.objects:
            return 404, {"message": "no such thing"}
        elif request.method == "DELETE":
            del self.objects[path]
            return 204, None
        elif isinstance(body, list):
            try:
                self.objects[path] = jsonpatch.apply_patch(self.objects[path], body)
            except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException) as error:
                return 400, {"message": str(error)}
        elif request.method == "PATCH":
            self.objects[path] = {
                k: v for k, v in (self.objects[path] | body).items() if v is not None
            }
        status = 201 if request.method == "POST" else 200
        return status, self.show(copy.deepcopy(self.objects[path]))


class _Handler(BaseHTTPRequestHandler):
    def _serve(self):
        path, _, query = self.path.partition("?")
        content = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        text = content.decode(errors="replace")
        is_json = "json" in self.headers.get("Content-Type", "")
        body = json.loads(text) if is_json else dict(parse_qsl(text)) or None
        request = Request(self.command, path, dict(parse_qsl(query)), self.headers, body, query)
        request.content = content
        answer = self.server.api.answer(request)
        if answer is DROP:
            self.connection.shutdown(socket.SHUT_RDWR)
            return
        status, body, headers = (*answer, {})[:3]
        if not isinstance(body, bytes):
            body = b"" if body is None else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = _serve

    def log_message(self, *_):
        pass
