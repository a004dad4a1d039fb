"""A loopback mock (standard library only) and a wrapper round tofu. Needs go and tofu on PATH.

A script exits 1 while its fault is there, 0 once it is gone, and 2 if it could not be set up.
"""

import atexit
import hashlib
import itertools
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import threading
import traceback
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

HERE = Path(__file__).resolve().parent
PROVIDERGEN = shlex.split(sys.argv[1])
if Path(PROVIDERGEN[0]).exists():
    PROVIDERGEN[0] = str(Path(PROVIDERGEN[0]).absolute())
DROP = object()  # As an answer: close the connection.
FAULTS = []
sys.excepthook = lambda *error: (traceback.print_exception(*error), sys.stdout.flush(), os._exit(2))


def scratch():
    folder = tempfile.mkdtemp(prefix="safety-")
    atexit.register(shutil.rmtree, folder, True)
    return Path(folder)


def run(command, cwd=None, env=None, timeout=900):
    done = subprocess.run(
        command,
        cwd=cwd,
        env={**os.environ, **(env or {})},
        timeout=timeout,
        text=True,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if os.environ.get("VERBOSE"):
        print("$", *command[1:], "->", done.returncode, "\n" + done.stdout)
    return done


def providergen(*arguments, cwd=None, env=None):
    return run([*PROVIDERGEN, *map(str, arguments)], cwd, env)


def check(holds, message):
    print("held: " if holds else "FAULT:", message, flush=True)
    FAULTS.extend([] if holds else [message])


def finish():
    sys.exit(1 if FAULTS else 0)


class Mock:
    """A plain REST store. `habit(method, path, body)` may answer first, with (status, body[,
    headers])."""

    def __init__(self, habit=None):
        self.objects, self.calls, self.habit = {}, [], habit
        self.ids, self.lock = (f"{n}" for n in itertools.count(1)), threading.RLock()
        self.request = threading.local()
        mock = self

        class Handler(BaseHTTPRequestHandler):
            protocol_version = "HTTP/1.1"

            def serve(self):
                text = self.rfile.read(int(self.headers.get("Content-Length") or 0))
                body = json.loads(text) if text[:1] in (b"{", b"[") else None
                path, mock.request.headers = urlsplit(self.path).path, self.headers
                mock.calls.append((self.command, path, body))
                answer = (mock.habit and mock.habit(self.command, path, body)) or mock.plain(
                    self.command, path, body
                )
                if answer is DROP:
                    self.close_connection = True
                    return
                status, said, headers = (*answer, {})[:3]
                data = (
                    b""
                    if said is None
                    else said if isinstance(said, bytes) else json.dumps(said).encode()
                )
                self.send_response(status)
                for name, value in {
                    "Content-Type": "application/json",
                    "Content-Length": len(data),
                    **headers,
                }.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(data)

            do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = serve
            disable_nagle_algorithm = True

            def log_message(self, *_):
                pass

        class Server(ThreadingHTTPServer):
            request_queue_size = 256

            def handle_error(self, *_):
                if not isinstance(sys.exc_info()[1], OSError):
                    traceback.print_exc()

        self.server = Server(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, daemon=True).start()

    def add(self, collection, values):
        with self.lock:
            made = {"id": next(self.ids), **values}
            self.objects[(*collection.strip("/").split("/"), str(made["id"]))] = made
            return made

    def all(self, collection):
        with self.lock:
            return [
                v
                for k, v in self.objects.items()
                if list(k[:-1]) == collection.strip("/").split("/")
            ]

    def plain(self, method, path, body):
        key = tuple(map(unquote, path.strip("/").split("/")))
        with self.lock:
            if len(key) % 2:
                if method == "POST":
                    made = self.add(path, body)
                    return 201, None if key == ("notes",) else dict(made)
                return 200, {"items": self.all(path)} if key == ("hooks",) else self.all(path)
            if key not in self.objects:
                return 404, {"message": f"No such {key[-2][:-1]}."}
            if method == "DELETE":
                del self.objects[key]
                return 204, None
            if method == "PUT":
                self.objects[key] = {**body, "id": key[-1]}
            if method == "PATCH":
                self.objects[key] = {
                    k: v for k, v in {**self.objects[key], **body}.items() if v is not None
                }
            return 200, dict(self.objects[key])


def built():
    """The folder with the provider of spec.yaml. A build is kept in the temporary folder, by
    its sources' digest."""
    out = scratch()
    made = providergen("generate", HERE / "spec.yaml", "-o", out, "--target", "terraform")
    assert made.returncode == 0, made.stdout
    digest = hashlib.sha256(
        b"".join(p.read_bytes() for p in sorted(out.rglob("*.go")))
    ).hexdigest()[:16]
    folder = Path(tempfile.gettempdir(), f"safety-provider-{digest}")
    if not (folder / "terraform-provider-mock").exists():
        made = run(
            ["go", "build", "-o", str(folder / "terraform-provider-mock")], out / "terraform"
        )
        assert made.returncode == 0, made.stdout
    return folder


class Tofu:
    provider = None

    def __init__(self, mock):
        Tofu.provider = Tofu.provider or built()
        self.folder = scratch()
        (self.folder / "rc").write_text(
            'provider_installation {\n dev_overrides { "example.com/mock/mock" ='
            f' "{Tofu.provider}" }}\n}}\n'
        )
        self.env = {
            "TF_CLI_CONFIG_FILE": str(self.folder / "rc"),
            "MOCK_ENDPOINT": mock.url,
            "MOCK_TOKEN": "mock-token",
        }

    def write(self, hcl):
        head = (
            'terraform {\n required_providers {\n mock = { source = "example.com/mock/mock" }\n'
            " }\n}\n"
        )
        (self.folder / "main.tf").write_text(head + hcl + "\n", encoding="utf-8")

    def __call__(self, verb, *arguments):
        return run(["tofu", verb, "-no-color", *arguments], self.folder, self.env)

    def apply(self, hcl=None, *arguments, must=False):
        hcl is None or self.write(hcl)
        done = self("apply", "-auto-approve", *arguments)
        assert done.returncode == 0 or not must, done.stdout
        return done

    def destroy(self):
        return self("destroy", "-auto-approve")

    def plan(self):
        """Its status is 0 with no changes, 2 with some, and 1 on an error."""
        return self("plan", "-detailed-exitcode")

    def state(self):
        file = self.folder / "terraform.tfstate"
        resources = (
            json.loads(file.read_text() or "{}").get("resources", []) if file.exists() else []
        )
        return [each["attributes"] for resource in resources for each in resource["instances"]]


def probing(url, out, resource, *more):
    return [
        *PROVIDERGEN,
        "probe",
        str(HERE / "probe_spec.yaml"),
        "--endpoint",
        url,
        "-o",
        str(out),
        "--yes",
        "--rate",
        "500",
        "--resource",
        resource,
        *more,
    ]


def interrupted(command, mock, signal, when):
    """Sends the signal to the command while the mock holds back its answer to the first call
    for which `when` holds."""
    arrived, sent, usual = threading.Event(), threading.Event(), mock.habit

    def habit(method, path, body):
        if not arrived.is_set() and when(method, path, body):
            answer = mock.plain(method, path, body)
            arrived.set()
            sent.wait(60)
            return answer
        return usual and usual(method, path, body)

    mock.habit = habit
    process = subprocess.Popen(
        command,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env={**os.environ, "TMPDIR": str(scratch())},
    )
    assert arrived.wait(600), "the call never came"
    process.send_signal(signal)
    threading.Timer(0.5, sent.set).start()
    process.stdout = process.communicate(timeout=120)[0]
    mock.habit = usual
    return process
