"""A server on loopback for specs that are read by URL."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

AUTH = "PROVIDERGEN_SPEC_AUTH"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen[self.path] = self.headers.get("Authorization")
        status, headers, body = self.server.pages.get(self.path, (404, {}, b""))
        if status is None:
            self.server.closing.wait()
            return
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Server(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.pages, self.seen, self.closing = {}, {}, threading.Event()

    def page(self, path, body=b"", status=200, headers=None):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.pages[path] = status, headers or {}, body
        return f"http://127.0.0.1:{self.server_port}{path}"

    def redirect(self, path, url):
        return self.page(path, status=302, headers={"Location": url})


def serving():
    with Server() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.closing.set()
        server.shutdown()
